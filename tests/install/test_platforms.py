"""Behaviour on other operating systems and Pythons, with the differences simulated."""

import errno
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath
from unittest.mock import Mock

import pytest

from berrypick import daemon_process
from berrypick.config.home import write_private_file
from berrypick.importers.browser_profiles import find_browser_histories, list_access_problems
from berrypick.install import registration
from berrypick.store.uris import build_database_uri
from tests.support import run_cli


@pytest.fixture
def set_platform(home):
    """Return a function that sets `sys.platform`, which is restored before `home` is torn down."""
    with pytest.MonkeyPatch.context() as patch:
        yield lambda name: patch.setattr(sys, "platform", name)


def deny_access(monkeypatch, method_name, directory):
    original = getattr(Path, method_name)

    def call_unless_denied(path, *arguments, **options):
        if path.is_relative_to(directory):
            raise PermissionError(errno.EPERM, "Operation not permitted", str(path))
        return original(path, *arguments, **options)

    monkeypatch.setattr(Path, method_name, call_unless_denied)


def test_an_old_sqlite_is_refused_at_once(home, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert "needs 3.37 or later" in run_cli("serve", expected_exit_code=1)
    assert not home.root.exists()
    run_cli("uninstall", "--keep-data")


def test_the_microsoft_store_python_is_refused_at_once(home, set_platform, monkeypatch):
    run_cli("setup", "--help")  # Imports the command on the real platform.
    prefix = r"C:\Program Files\WindowsApps\PythonSoftwareFoundation.Python.3.12_x64"
    monkeypatch.setattr(sys, "base_prefix", prefix)
    set_platform("win32")
    assert "Microsoft Store" in run_cli("setup", "--yes", expected_exit_code=1)
    assert not home.root.exists()


def test_redirected_output_is_utf8_whatever_the_code_page(home, tmp_path):
    results = [{"rank": 1, "url": "https://a.example/", "title": "潮汐表"}]
    clicks = [{"rank": 1, "url": "https://a.example/", "t": 1, "dwell": 60}]
    interaction = {"t": 0, "query": "潮汐表", "results": results, "clicks": clicks}
    log = tmp_path / "log.jsonl"
    log.write_text(json.dumps({"id": "s", "start": 1767225600, "interactions": [interaction]}))
    run_cli("import", log)
    output = subprocess.check_output(
        [sys.executable, "-m", "berrypick", "sql", "select query from pages"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert "潮汐表" in output.decode()


def test_the_daemon_gets_no_console_on_windows(home, set_platform, monkeypatch):
    no_window, breakaway = 0x08000000, 0x01000000
    monkeypatch.setattr(subprocess, "CREATE_NO_WINDOW", no_window, raising=False)
    monkeypatch.setattr(subprocess, "CREATE_BREAKAWAY_FROM_JOB", breakaway, raising=False)
    monkeypatch.setattr(subprocess, "Popen", popen := Mock(side_effect=[PermissionError, None]))
    set_platform("win32")
    daemon_process.spawn_command(home, "serve")
    flags = [call.kwargs["creationflags"] for call in popen.call_args_list]
    assert flags == [no_window | breakaway, no_window]


def test_replacing_an_open_file_is_retried_only_on_windows(set_platform, tmp_path, monkeypatch):
    replace = Mock(side_effect=[PermissionError, PermissionError, None])
    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(PermissionError):
        write_private_file(tmp_path / "daemon.json", b"{}")
    set_platform("win32")
    write_private_file(tmp_path / "daemon.json", b"{}")
    assert replace.call_count == 3


@pytest.mark.parametrize(
    ("path", "expected_uri"),
    [
        (r"\\server\share\a b.db", "file:////server/share/a%20b.db?mode=ro"),
        (r"C:\Users\é\a.db", "file:///C:/Users/%C3%A9/a.db?mode=ro"),
    ],
)
def test_windows_database_uris_have_no_authority(path, expected_uri):
    assert build_database_uri(PureWindowsPath(path), "ro") == expected_uri


def test_sqlite_opens_a_uri_with_reserved_characters(tmp_path):
    (path := tmp_path / "50% ?#é.db").touch()
    with closing(sqlite3.connect(build_database_uri(Path(f"/{path}"), "rw"), uri=True)) as db:
        db.execute("create table numbers (value)")
    assert path.stat().st_size


@pytest.mark.parametrize(
    ("platform", "directory"),
    [
        ("linux", ".var/app/org.mozilla.firefox/config/mozilla/firefox"),
        (
            "win32",
            "AppData/Local/Packages/Mozilla.Firefox_n80bbvh6b1yt2"
            "/LocalCache/Roaming/Mozilla/Firefox/Profiles",
        ),
    ],
)
def test_packaged_firefox_profiles_are_found(user_directory, set_platform, platform, directory):
    history = user_directory / directory / "main/places.sqlite"
    history.parent.mkdir(parents=True)
    history.touch()
    set_platform(platform)
    assert find_browser_histories() == {history: "Firefox (main)"}


def test_a_protected_browser_on_macos_is_explained(home, user_directory, set_platform, monkeypatch):
    support = user_directory / "Library/Application Support"
    for name in ("Google/Chrome", "Mozilla"):
        (support / name).mkdir(parents=True)
    for method_name in ("iterdir", "mkdir"):
        deny_access(monkeypatch, method_name, support / "Google")
    set_platform("darwin")
    [problem] = list_access_problems()
    assert problem.startswith("Chrome cannot be read")
    assert "Full Disk Access" in problem
    problems = []
    [browser] = registration.register_with_all_browsers(home, problems.append)
    assert browser.id == "firefox"
    assert "Full Disk Access" in problems[-1]


def test_setup_warns_of_a_protected_directory_on_macos(user_directory, set_platform, monkeypatch):
    run_cli("setup", "--help")  # Imports the command on the real platform.
    monkeypatch.setattr(sys, "prefix", str(user_directory / "Downloads/berrypick/.venv"))
    set_platform("darwin")
    assert "start a program in Downloads" in run_cli("setup", input="n\n", expected_exit_code=1)
