import json
import plistlib
import shlex
import struct
import subprocess
import sys
from unittest.mock import MagicMock

import pytest

from berrypick import daemon_process
from berrypick.config.home import Home
from berrypick.install import autostart, registration
from berrypick.install.browsers import BROWSERS
from berrypick.install.launch import get_profiles_directory
from tests.support import run_cli

CHROMIUM, FIREFOX = BROWSERS[:2]


def call_native_host(manifest, **request):
    body = json.dumps(request).encode()
    path = json.loads(manifest.read_text())["path"]
    message = struct.pack("=I", len(body)) + body
    reply = subprocess.run([path], input=message, env={}, capture_output=True, check=True).stdout
    assert struct.unpack("=I", reply[:4]) == (len(reply) - 4,)
    return json.loads(reply[4:])


@pytest.mark.parametrize(
    ("user_input", "expected_message"), [("n\n", "Nothing was set up"), ("", "--yes")]
)
def test_nothing_is_written_without_consent(home, user_input, expected_message):
    output = run_cli("setup", expected_exit_code=1, input=user_input)
    assert "your searches" in output
    assert expected_message in output
    assert not home.root.exists()


def test_setup_registers_with_the_browsers_found(home, user_directory):
    (user_directory / ".config/google-chrome").mkdir(parents=True)
    (user_directory / ".mozilla").mkdir()
    assert "Firefox, Chrome" in run_cli("setup", input="y\n")
    assert home.load_settings().consented
    assert {path.parent for path in registration.find_working_registrations(home)} == {
        user_directory / ".config/google-chrome/NativeMessagingHosts",
        user_directory / ".mozilla/native-messaging-hosts",
    }


def test_setup_with_profile_registers_only_that_profile(home, user_directory, tmp_path):
    (user_directory / ".mozilla").mkdir()
    run_cli("setup", "--yes", "--profile", tmp_path / "profile")
    assert [path.parts[-3] for path in tmp_path.rglob("berrypick.json")] == ["profile"]


def test_the_host_starts_its_own_home_and_respects_stop(tmp_path, monkeypatch):
    home = Home(tmp_path / "it's my $HOME {é}")
    monkeypatch.setenv("BERRYPICK_HOME", str(home.root))
    run_cli("setup", "--yes", "--profile", tmp_path / "profile")
    [manifest] = registration.find_working_registrations(home)
    try:
        reply = call_native_host(manifest)
        endpoint = daemon_process.find_running_daemon(home)
        assert reply == {"port": endpoint.port, "token": endpoint.token}
        run_cli("stop")
        assert "stopped" in call_native_host(manifest)["problem"]
        assert not daemon_process.is_daemon_alive(home)
        assert call_native_host(manifest, needed=True)["token"] == endpoint.token
    finally:
        daemon_process.stop_daemon(home)


def test_registration_on_macos(home, user_directory, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    for browser in (CHROMIUM, FIREFOX):
        registration.register_native_host(home, browser)
    support = user_directory / "Library/Application Support"
    assert registration.find_working_registrations(home) == [
        support / name / "NativeMessagingHosts/berrypick.json" for name in ("Chromium", "Mozilla")
    ]
    autostart.enable_autostart(home)
    [executable] = plistlib.loads(autostart.get_entry_path().read_bytes())["ProgramArguments"]
    assert executable.startswith(str(home.root))
    monkeypatch.undo()


def test_registration_on_windows(home, monkeypatch):
    winreg = MagicMock()
    monkeypatch.setitem(sys.modules, "winreg", winreg)
    monkeypatch.setattr(sys, "platform", "win32")
    registration.register_native_host(home, FIREFOX)
    _, key, _, manifest = winreg.SetValue.call_args.args
    assert key == r"Software\Mozilla\NativeMessagingHosts\berrypick"
    assert [str(path) for path in registration.find_working_registrations(home)] == [manifest]
    winreg.QueryValue.side_effect = lambda _, queried_key: (
        manifest if queried_key == key else "another's"
    )
    registration.unregister_native_host(home)
    winreg.DeleteKey.assert_called_once_with(winreg.HKEY_CURRENT_USER, key)
    monkeypatch.undo()


def test_autostart_starts_the_daemon(home):
    assert "is on" in run_cli("autostart", "on")
    lines = dict(
        line.split("=", 1) for line in autostart.get_entry_path().read_text().splitlines()[1:]
    )
    subprocess.run(shlex.split(lines["Exec"]), env={}, check=True)
    assert daemon_process.find_running_daemon(home)
    assert "is off" in run_cli("autostart", "off")
    assert not autostart.get_entry_path().exists()


def test_browse_fails_without_a_browser(home):
    assert "No browser was found" in run_cli("browse", "--yes", expected_exit_code=1)


def test_browse_reports_the_log_of_a_failed_browser(home, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/chromium").write_text("#!/bin/sh\necho Missing X server >&2\nexit 1\n")
    (tmp_path / "bin/chromium").chmod(0o755)
    assert "Chromium did not start.\nMissing X server" in run_cli(
        "browse", "--yes", expected_exit_code=1
    )


def install_everything(home, user_directory):
    (user_directory / ".mozilla").mkdir()
    for command in (["setup", "--yes"], ["autostart", "on"], ["start"]):
        run_cli(*command)
    get_profiles_directory(home).mkdir()


def test_uninstall_can_keep_the_data(home, user_directory):
    install_everything(home, user_directory)
    assert "--keep-data" in run_cli("uninstall", expected_exit_code=1, input="")
    assert daemon_process.find_running_daemon(home)
    run_cli("uninstall", input="\n")
    assert not daemon_process.is_daemon_alive(home)
    assert not [path for path in user_directory.rglob("*") if path.is_file()]
    assert home.database_path.exists()
    assert not home.load_settings().consented


def test_uninstall_can_delete_everything(home, user_directory):
    install_everything(home, user_directory)
    home.transfers_directory.mkdir()
    (home.transfers_directory / "takeout.zip").write_text("left by a killed job")
    (home.root / ".settings.json.123").write_text("left by a killed write")
    run_cli("uninstall", input="y\n")
    assert not home.root.exists()
    assert not get_profiles_directory(home).exists()


def test_uninstall_keeps_unrelated_files_and_registrations(home, user_directory, tmp_path):
    install_everything(home, user_directory)
    (home.root / "thesis.txt").write_text("mine")
    other = Home(tmp_path / "other")
    registration.register_native_host(other, FIREFOX)
    assert "thesis.txt" in run_cli("uninstall", "--delete-data")
    assert [path.name for path in home.root.iterdir()] == ["thesis.txt"]
    assert registration.find_working_registrations(other)
