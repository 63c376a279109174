"""`berrypick browse`, with shell scripts in place of browsers."""

import subprocess
import sys
from pathlib import Path

import pytest

from berrypick.install import launch
from berrypick.install.profile_locks import is_profile_locked
from berrypick.install.snap import find_snap_directories, find_snap_name
from tests.support import run_cli

# Exits with code 0 and leaves the lock in place, as when the browser is already running.
FORWARD_ARGUMENTS = '/bin/ln -sf host-1 "${1#--user-data-dir=}/SingletonLock"'


@pytest.fixture
def install_browser(tmp_path, monkeypatch):
    """Return a function that puts a script on PATH, and returns the file of its arguments."""
    monkeypatch.setattr(launch, "_EXIT_GRACE_SECONDS", 0)
    (tmp_path / "bin").mkdir()

    def install_script(name, body="", is_snap=False):
        path, arguments_file = tmp_path / "bin" / name, tmp_path / f"{name}.arguments"
        if is_snap:
            path.symlink_to(path.with_name("snap"))
        path.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" > {arguments_file}\n{body}\n')
        path.chmod(0o755)
        return arguments_file

    return install_script


@pytest.mark.parametrize("executable", ["chromium", "firefox", "google-chrome"])
def test_browse_notices_a_browser_that_was_closed(home, install_browser, executable):
    install_browser(executable)
    output = run_cli("browse", "--yes", expected_exit_code=1)
    assert "exited before the extension connected" in output


def test_everyday_notices_a_browser_that_failed(home, install_browser):
    install_browser("chromium", "exit 3")
    output = run_cli("browse", "--yes", "--everyday", "--browser", "chromium", expected_exit_code=1)
    assert "Chromium exited with code 3" in output


def test_browse_says_what_it_waits_for(home, install_browser, monkeypatch):
    monkeypatch.setattr(launch, "_REPORT_DELAY_SECONDS", 0)
    install_browser("chromium", "/bin/sleep 1")
    output = run_cli("browse", "--yes", expected_exit_code=1)
    assert output.count("Waiting up to 45 s for the extension to connect") == 1


def test_only_the_first_run_opens_the_welcome_page(home, install_browser):
    arguments_file = install_browser("chromium", FORWARD_ARGUMENTS)
    assert "welcome page" in run_cli("browse", "--yes")
    assert "http://127.0.0.1:" in arguments_file.read_text()
    assert "is ready" in run_cli("browse")
    assert "http://" not in arguments_file.read_text()


def test_edge_gets_the_guide_at_once(home, install_browser):
    install_browser("microsoft-edge")
    assert "One step is left" in run_cli("browse", "--yes", expected_exit_code=1)


def test_brave_is_registered_in_its_default_directory(home, install_browser, user_directory):
    install_browser("brave-browser", FORWARD_ARGUMENTS)
    run_cli("browse", "--yes")
    hosts = user_directory / ".config/BraveSoftware/Brave-Browser/NativeMessagingHosts"
    assert (hosts / "berrypick.json").exists()


@pytest.mark.parametrize("name", ["chromium", "firefox"])
def test_a_snap_gets_only_paths_that_it_can_read(home, install_browser, user_directory, name):
    arguments_file = install_browser(name, is_snap=True)
    assert "asks for a code" in run_cli("browse", "--yes", expected_exit_code=1)
    values = [line.rpartition("=")[2] for line in arguments_file.read_text().splitlines()]
    paths = [Path(value) for value in values if value.startswith("/")]
    [directory] = find_snap_directories(home)
    assert directory.parent == user_directory / "snap" / name / "common"
    assert [path.is_relative_to(directory) for path in paths] == [True, True]
    assert (directory / "extension/manifest.json").exists()
    run_cli("uninstall", "--delete-data")
    assert not directory.exists()


def test_a_chromium_snap_is_the_last_choice(home, install_browser):
    install_browser("chromium", is_snap=True)
    install_browser("brave-browser", FORWARD_ARGUMENTS)
    assert "Starting Brave" in run_cli("browse", "--yes")


def test_a_wrapper_script_is_recognised_as_a_snap(tmp_path):
    script = tmp_path / "chromium-browser"
    script.write_text('#!/bin/sh\n# Migrates the settings.\nexec /snap/bin/chromium "$@"\n')
    assert find_snap_name(str(script)) == "chromium"
    assert find_snap_name(sys.executable) is None


def test_browse_does_not_wait_for_a_firefox_that_is_running(home, install_browser):
    install_browser("firefox")
    (profile := launch.get_profiles_directory(home) / "firefox").mkdir(parents=True)
    code = "import fcntl; fcntl.lockf(f := open('.parentlock', 'w'), fcntl.LOCK_EX); input('.')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], cwd=profile, **pipes) as process:
        process.stdout.read(1)
        assert "already running" in run_cli("browse", "--yes")
        process.communicate(b"\n")
    assert not is_profile_locked(profile, "firefox")
