"""Detects Python installations on which Berrypick cannot work, and explains the remedy."""

import sqlite3
import sys
from pathlib import Path

from berrypick.errors import BerrypickError

# The newest feature in use is `pragma table_list`.
_MIN_SQLITE_VERSION = (3, 37)
_MACOS_PROTECTED_DIRECTORIES = ("Desktop", "Documents", "Downloads")
LOCATION_FIX = "Install it as a tool, as the README describes, and run `berrypick setup` again."


def require_supported_sqlite() -> None:
    if sqlite3.sqlite_version_info < _MIN_SQLITE_VERSION:
        raise BerrypickError(
            f"This Python uses SQLite {sqlite3.sqlite_version}, and Berrypick needs "
            f"{'.'.join(map(str, _MIN_SQLITE_VERSION))} or later. Reinstall Berrypick on a Python "
            "with a newer SQLite, such as one from `uv python install`."
        )


def require_unpackaged_python() -> None:
    """Raise on the Microsoft Store's Python, whose writes Windows redirects to private copies."""
    if sys.platform == "win32" and "\\windowsapps\\" in sys.base_prefix.lower():
        raise BerrypickError(
            "This Python is from the Microsoft Store. Windows hides the files and registry keys "
            "that it writes, so no browser could find Berrypick. Reinstall Berrypick on a Python "
            "from python.org or from `uv python install`."
        )


def find_location_problem() -> str | None:
    """Return a warning if macOS may deny a browser's native host access to this installation."""
    if sys.platform == "darwin":
        for name in _MACOS_PROTECTED_DIRECTORIES:
            if Path(sys.prefix).is_relative_to(Path.home() / name):
                return (
                    f"Berrypick is installed in {sys.prefix}, and macOS may not let a browser "
                    f"start a program in {name}."
                )
    return None
