"""Supports Snap browsers, which can read neither hidden directories nor the system's /tmp."""

import re
import shutil
import zlib
from pathlib import Path

from berrypick.config.home import Home
from berrypick.install.manifest import BrowserFamily

_MAX_WRAPPER_BYTES = 8192


def find_snap_name(executable: str) -> str | None:
    """Return the name of the Snap that `executable` runs, or None.

    `/snap/bin` holds symlinks to `snap`. Ubuntu's `/usr/bin` holds scripts that run those.
    """
    path = Path(executable)
    if path.resolve().name == "snap":
        return path.name.partition(".")[0]
    try:
        with path.open("rb") as file:
            head = file.read(_MAX_WRAPPER_BYTES)
    except OSError:
        return None
    match = re.search(rb"^\s*exec\s+\"?/snap/bin/([\w-]+)", head, re.MULTILINE)
    return match[1].decode() if match else None


def _get_directory_name(home: Home) -> str:
    return f"berrypick-{zlib.crc32(bytes(home.root)):08x}"


def create_snap_directory(home: Home, snap_name: str) -> Path:
    """Create and return a private directory for `home` that the Snap can read and write."""
    directory = Path.home() / "snap" / snap_name / "common" / _get_directory_name(home)
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    return directory


def find_snap_directories(home: Home) -> list[Path]:
    return sorted(Path.home().glob(f"snap/*/common/{_get_directory_name(home)}"))


def copy_extension_to_snap(home: Home, family: BrowserFamily, snap_name: str) -> Path:
    """Copy the unpacked extension to where the Snap can read it, and return the copy's path."""
    destination = create_snap_directory(home, snap_name) / "extension"
    return shutil.copytree(home.get_extension_path(family), destination, dirs_exist_ok=True)
