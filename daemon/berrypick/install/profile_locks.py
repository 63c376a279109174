"""Tells whether a browser is running in a profile, from the lock that it holds there."""

import os
import sys
from pathlib import Path

from berrypick.install.manifest import BrowserFamily


def is_profile_locked(profile: Path, family: BrowserFamily) -> bool:
    if family == "chromium":
        # Chromium removes these on exit. SingletonLock is a dangling symlink.
        return any(os.path.lexists(profile / name) for name in ("SingletonLock", "lockfile"))
    # Firefox leaves its file behind, so the lock itself is tested.
    try:
        if sys.platform == "win32":
            (profile / "parent.lock").open("rb").close()
        else:
            with (profile / ".parentlock").open("r+b") as file:
                os.lockf(file.fileno(), os.F_TEST, 0)
    except FileNotFoundError:
        return False
    except (PermissionError, BlockingIOError):
        return True
    return False
