"""Handles the file access errors that are specific to Windows and macOS."""

import sys
import time
from collections.abc import Callable
from typing import TypeVar

_SHARING_TIMEOUT_SECONDS = 5
_Result = TypeVar("_Result")


def retry_while_in_use(operation: Callable[[], _Result]) -> _Result:
    """Call `operation`, and on Windows retry it for a few seconds on `PermissionError`.

    Windows cannot delete or replace a file that another process has open, such as a reader, a
    virus scanner or a daemon that is exiting.
    """
    deadline = time.monotonic() + _SHARING_TIMEOUT_SECONDS
    while True:
        try:
            return operation()
        except PermissionError:
            if sys.platform != "win32" or time.monotonic() > deadline:
                raise
        time.sleep(0.02)


def explain_permission_error(error: PermissionError) -> str:
    message = f"Access to {error.filename} was denied."
    if sys.platform == "darwin":
        message += (
            " Give your terminal Full Disk Access, in System Settings > Privacy & Security."
            " Then run `berrypick stop` and `berrypick start` in it, and try again."
        )
    return message
