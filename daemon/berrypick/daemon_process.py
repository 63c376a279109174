"""Finds, starts, stops and signals a home's daemon from another process.

The native host and `status` import this module on every call, so its imports must be cheap.
"""

import hmac
import secrets
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from os import environ
from pathlib import Path
from typing import Any

import msgspec

from berrypick.config.file_access import retry_while_in_use
from berrypick.config.home import Home, write_private_file
from berrypick.errors import BerrypickError

LOOPBACK = "127.0.0.1"
_TIMEOUT_SECONDS = 60


class DaemonEndpoint(msgspec.Struct):
    """The contents of `daemon.json`. The port and token persist, so pairings survive restarts."""

    pid: int
    port: int
    token: str


def _get_endpoint_path(home: Home) -> Path:
    return home.root / "daemon.json"


def get_lock_path(home: Home) -> Path:
    """Return the path of the file that the daemon locks while it runs."""
    return home.root / "daemon.lock"


def get_stop_marker_path(home: Home) -> Path:
    """Return the path of the file that keeps an idle browser from restarting a stopped daemon."""
    return home.root / "stopped"


def read_endpoint(home: Home) -> DaemonEndpoint | None:
    try:
        content = retry_while_in_use(_get_endpoint_path(home).read_bytes)
        return msgspec.json.decode(content, type=DaemonEndpoint)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def write_endpoint(home: Home, endpoint: DaemonEndpoint) -> None:
    write_private_file(_get_endpoint_path(home), msgspec.json.encode(endpoint))
    get_stop_marker_path(home).unlink(missing_ok=True)


def generate_token() -> str:
    return secrets.token_urlsafe(32)


def compute_proof(endpoint: DaemonEndpoint, challenge: str) -> str:
    """Return the HMAC of `challenge` under the token, which authenticates the port's listener."""
    message = f"{endpoint.port}:{challenge}".encode(errors="replace")
    return hmac.new(endpoint.token.encode(), message, "sha256").hexdigest()


def _send_http_request(
    endpoint: DaemonEndpoint, method: str, path: str, timeout: float, **request_options: Any
) -> dict[str, Any]:
    connection = HTTPConnection(LOOPBACK, endpoint.port, timeout=timeout)
    try:
        connection.request(method, path, **request_options)
        response = connection.getresponse()
        response_body = response.read()
        if response.status != HTTPStatus.OK:
            raise BerrypickError(response_body.decode(errors="replace"))
        return msgspec.json.decode(response_body, type=dict[str, Any] | None) or {}
    except (OSError, HTTPException, msgspec.DecodeError) as error:
        raise BerrypickError(f"The daemon does not answer: {error}") from error
    finally:
        connection.close()


def send_control_request(
    endpoint: DaemonEndpoint, action: str, body: object = None, timeout: float = 5
) -> dict[str, Any]:
    """POST `body` to `/control/<action>` and return the JSON response. `timeout` is in seconds."""
    headers = {"Authorization": f"Bearer {endpoint.token}"}
    encoded = msgspec.json.encode(body)
    return _send_http_request(
        endpoint, "POST", f"/control/{action}", timeout, body=encoded, headers=headers
    )


def _is_locked(path: Path) -> bool:
    from filelock import FileLock, Timeout

    if not path.exists():
        return False
    try:
        with FileLock(path, blocking=False):
            return False
    except Timeout:
        return True


def is_daemon_alive(home: Home) -> bool:
    """Whether a daemon holds the lock, even if it is unresponsive or still starting."""
    return _is_locked(get_lock_path(home))


def _is_upgrading(home: Home) -> bool:
    """Whether a process holds the lock that `upgrade_database` takes on one of the logs."""
    return any(_is_locked(Path(f"{owner.database_path}.lock")) for owner in (home, home.study))


def acquire_daemon_lock(home: Home) -> AbstractContextManager[object]:
    """Acquire the daemon's lock, or raise `BerrypickError` if another process holds it."""
    from filelock import FileLock, Timeout

    try:
        # The timeout allows for `is_daemon_alive`, which briefly takes the lock.
        return FileLock(get_lock_path(home.create())).acquire(timeout=0.2)
    except Timeout:
        raise BerrypickError(f"A daemon already runs for {home.root}.") from None


def find_running_daemon(home: Home) -> DaemonEndpoint | None:
    """Return the endpoint of the daemon if it responds with a valid proof, or else None."""
    endpoint = read_endpoint(home)
    if endpoint is None:
        return None
    challenge = generate_token()
    try:
        response_body = _send_http_request(
            endpoint, "GET", f"/ping?challenge={challenge}", timeout=2
        )
    except BerrypickError:
        return None
    return endpoint if response_body.get("proof") == compute_proof(endpoint, challenge) else None


def _wait_until(home: Home, predicate: Callable[[], object]) -> None:
    """Poll `predicate` until it is true or the timeout expires.

    The timeout restarts during a database upgrade, whose duration grows with the log.
    """
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while not predicate():
        if _is_upgrading(home):
            deadline = time.monotonic() + _TIMEOUT_SECONDS
        elif time.monotonic() >= deadline:
            return
        time.sleep(0.01)


def _start_process(
    home: Home, arguments: tuple[str, ...], creation_flags: int = 0
) -> subprocess.Popen[bytes]:
    home.create().daemon_log.touch(mode=0o600)
    with home.daemon_log.open("ab") as log:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "berrypick", *arguments],
            env=environ | {"BERRYPICK_HOME": str(home.root)},
            cwd=home.root,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=creation_flags,
        )


def spawn_command(home: Home, *arguments: str) -> subprocess.Popen[bytes]:
    """Start `berrypick <arguments>` for `home` as a detached process."""
    if sys.platform != "win32":
        return _start_process(home, arguments)
    # Not DETACHED_PROCESS: a venv's python.exe starts a child, which would open a console.
    flags = subprocess.CREATE_NO_WINDOW
    try:
        # Firefox kills the native host's whole job object.
        return _start_process(home, arguments, flags | subprocess.CREATE_BREAKAWAY_FROM_JOB)
    except PermissionError:  # The job forbids breakaway.
        return _start_process(home, arguments, flags)


def start_daemon(home: Home) -> DaemonEndpoint:
    """Start the daemon unless it is running, and return its endpoint when it responds."""
    if endpoint := find_running_daemon(home):
        return endpoint
    previous_endpoint = read_endpoint(home)
    process = spawn_command(home, "serve")
    _wait_until(
        home, lambda: read_endpoint(home) != previous_endpoint or process.poll() is not None
    )
    # If `process` exited because another daemon took the lock first, wait for that daemon.
    _wait_until(home, lambda: find_running_daemon(home) or not is_daemon_alive(home))
    if endpoint := find_running_daemon(home):
        return endpoint
    last_log_line = home.daemon_log.read_text(encoding="utf-8", errors="replace").splitlines()[-1:]
    raise BerrypickError(
        f"The daemon did not start. {''.join(last_log_line)} See {home.daemon_log}"
    )


def _wait_for_exit(pid: int) -> None:
    """On Windows, wait for process `pid` to exit, since its open files cannot be deleted."""
    if sys.platform == "win32":
        import _winapi

        with suppress(OSError):  # It has exited already.
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
            _winapi.WaitForSingleObject(handle, _TIMEOUT_SECONDS * 1000)
            _winapi.CloseHandle(handle)


def stop_daemon(home: Home) -> bool:
    """Stop the daemon and wait for its final commit and exit. Return False if none was running."""
    if not is_daemon_alive(home):
        return False
    endpoint = find_running_daemon(home)
    if endpoint is None:
        pid = (stored := read_endpoint(home)) and stored.pid
        raise BerrypickError(f"The daemon does not answer. End its process, {pid}.")
    get_stop_marker_path(home).touch(mode=0o600)
    send_control_request(endpoint, "stop")
    _wait_until(home, lambda: not is_daemon_alive(home))
    _wait_for_exit(endpoint.pid)
    return True


def reload_daemon(home: Home) -> None:
    """Make the daemon, if it is running, reload the settings, the models and the log."""
    if endpoint := find_running_daemon(home):
        send_control_request(endpoint, "reload", timeout=_TIMEOUT_SECONDS)
