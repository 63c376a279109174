"""Starts a browser in a dedicated persistent profile, with the extension loaded."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from berrypick import daemon_process
from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.install.browsers import Browser
from berrypick.install.firefox import (
    PREFERENCES,
    RemoteConnection,
    install_temporary_addon,
    write_preferences,
)
from berrypick.install.manifest import get_extension_id
from berrypick.install.profile_locks import is_profile_locked
from berrypick.install.registration import register_native_host
from berrypick.install.snap import copy_extension_to_snap, create_snap_directory, find_snap_name

_START_TIMEOUT_SECONDS = 45
_SNAP_TIMEOUT_SECONDS = 300
_REPORT_DELAY_SECONDS = 3
# A wrapper script can exit before the browser that it started has locked the profile.
_EXIT_GRACE_SECONDS = 2
_Result = TypeVar("_Result")


def get_profiles_directory(home: Home) -> Path:
    """Return the profiles' directory: outside `home`, as `forget` cannot erase browser history."""
    return home.root.with_name(f"{home.root.name}-browser")


def enable_developer_mode(profile: Path) -> None:
    """Enable developer mode in a new Chromium `profile`.

    Without it, Chromium disables an unpacked extension that reloads itself.
    """
    preferences = profile / "Default" / "Preferences"
    if not preferences.exists():
        preferences.parent.mkdir(parents=True, exist_ok=True)
        preferences.write_text(json.dumps({"extensions": {"ui": {"developer_mode": True}}}))


class BrowserLaunch:
    """Launches one browser in its dedicated profile. `report` receives progress messages."""

    def __init__(
        self, home: Home, browser: Browser, executable: str, report: Callable[[str], object]
    ) -> None:
        self._home, self._browser, self._executable = home, browser, executable
        self._report = report
        self.snap_name = find_snap_name(executable)
        if self.snap_name:
            self._directory = create_snap_directory(home, self.snap_name)
            self.extension_path = copy_extension_to_snap(home, browser.family, self.snap_name)
        else:
            self._directory = get_profiles_directory(home)
            self._directory.mkdir(mode=0o700, exist_ok=True)
            self.extension_path = home.get_extension_path(browser.family)
        self._profile = self._directory / browser.id
        self._log_path = self._directory / f"{browser.id}.log"
        self._processes: list[subprocess.Popen[bytes]] = []
        self._last_running_at = time.monotonic()
        register_native_host(home, browser, self._profile)

    def needs_manual_install(self) -> bool:
        """Return whether the user still has to add the extension to the profile."""
        extension_id = get_extension_id("chromium").encode()
        files = self._profile.glob("Default/*Preferences")
        return not self._browser.can_load_unpacked and not any(
            extension_id in file.read_bytes() for file in files
        )

    def start_process(self, *arguments: str) -> None:
        """Start a detached browser process with the extra command-line `arguments`.

        If the browser is already running, the new process opens a window and exits.
        """
        if self._browser.family == "firefox":
            flags = ["--profile", str(self._profile)]
            # Otherwise the first process exits as soon as it has started the real one.
            flags += ["--wait-for-browser"] * (sys.platform == "win32")
        else:
            enable_developer_mode(self._profile)
            flags = [f"--user-data-dir={self._profile}", "--no-first-run"]
            flags += ["--no-default-browser-check", f"--load-extension={self.extension_path}"]
            # Chromium refuses to start as root with its sandbox.
            flags += ["--no-sandbox"] * (sys.platform == "linux" and os.geteuid() == 0)
        with self._log_path.open("wb") as log:
            process = subprocess.Popen(
                [self._executable, *flags, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._processes.append(process)
        self._last_running_at = time.monotonic()

    def start(self, *urls: str) -> bool:
        """Start the browser. Return whether the extension connected or the browser already ran."""
        if self._browser.family == "firefox" and is_profile_locked(self._profile, "firefox"):
            # A second Firefox never opens the debugger, and may show a dialog instead of exiting.
            self._report("Firefox is already running in this profile.")
            self.start_process(*urls)
            return True
        initial_count = self._count_clients()
        if self._browser.family == "firefox":
            self._open_firefox(*urls)
        else:
            self.start_process(*urls)
        # A Snap's user may have to type a pairing code, or answer the desktop's permission prompt.
        timeout_seconds = _SNAP_TIMEOUT_SECONDS if self.snap_name else _START_TIMEOUT_SECONDS
        is_ready = self._wait_until(
            lambda: self._count_clients() > initial_count or self._has_forwarded_arguments(),
            "the extension to connect",
            timeout_seconds,
        )
        if self.snap_name and not is_ready:
            raise BerrypickError(f"{self._browser.name} was not paired. Run `berrypick pair`.")
        return bool(is_ready)

    def require_running(self) -> None:
        """Raise `BerrypickError` if the browser has failed or has been closed."""
        exit_code = self._processes[0].poll()
        if exit_code is None or self._has_forwarded_arguments():
            self._last_running_at = time.monotonic()
        elif exit_code or time.monotonic() - self._last_running_at > _EXIT_GRACE_SECONDS:
            problem = "did not start" if exit_code else "exited before the extension connected"
            log = self._log_path.read_text(encoding="utf-8", errors="replace")
            log_tail = log.strip().splitlines()[-2:]
            raise BerrypickError("\n".join([f"{self._browser.name} {problem}.", *log_tail]))

    def _has_forwarded_arguments(self) -> bool:
        """Whether our process passed its arguments to a browser that was running, and exited."""
        return self._processes[0].poll() == 0 and is_profile_locked(
            self._profile, self._browser.family
        )

    def _count_clients(self) -> int:
        clients = daemon_process.send_control_request(
            daemon_process.start_daemon(self._home), "status"
        )["clients"]
        return sum(client["agent"] == self._browser.family for client in clients)

    def _wait_until(
        self, predicate: Callable[[], _Result | None], subject: str, timeout_seconds: float
    ) -> _Result | None:
        """Poll `predicate` until it is truthy or times out. Raise if the browser exits first."""
        started_at, has_reported = time.monotonic(), False
        while not (result := predicate()):
            self.require_running()
            elapsed_seconds = time.monotonic() - started_at
            if elapsed_seconds > timeout_seconds:
                break
            if elapsed_seconds > _REPORT_DELAY_SECONDS and not has_reported:
                self._report(f"Waiting up to {timeout_seconds:g} s for {subject}. Ctrl-C cancels.")
                has_reported = True
            time.sleep(0.05)
        return result

    def _open_firefox(self, *urls: str) -> None:
        write_preferences(self._profile, PREFERENCES)
        # The debugger gives full control of the browser, so it listens on a Unix socket in a
        # private temporary directory. Windows supports only a TCP port.
        parent = self._directory if self.snap_name else None
        with tempfile.TemporaryDirectory(dir=parent) as directory:
            debugger_address = (
                str(_find_free_port()) if sys.platform == "win32" else f"{directory}/debugger"
            )
            self.start_process("--start-debugger-server", debugger_address, *urls)
            connection = self._wait_until(
                lambda: _connect_to_debugger(debugger_address) or self._has_forwarded_arguments(),
                "Firefox to start",
                _START_TIMEOUT_SECONDS,
            )
            if isinstance(connection, socket.socket):
                with closing(RemoteConnection(connection)) as debugger:
                    install_temporary_addon(debugger, self.extension_path)


def _find_free_port() -> int:
    with socket.create_server((daemon_process.LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])


def _connect_to_debugger(debugger_address: str) -> socket.socket | None:
    is_tcp = debugger_address.isdigit()
    connection = socket.socket(socket.AF_INET if is_tcp else socket.AF_UNIX)
    connection.settimeout(_START_TIMEOUT_SECONDS)
    with suppress(OSError):
        connection.connect(
            (daemon_process.LOOPBACK, int(debugger_address)) if is_tcp else debugger_address
        )
        return connection
    connection.close()
    return None
