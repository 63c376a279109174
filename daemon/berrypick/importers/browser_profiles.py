"""Locates the history databases of common browsers."""

import sys
from contextlib import suppress
from pathlib import Path

from platformdirs import user_config_path

from berrypick.config.file_access import explain_permission_error
from berrypick.importers.source_files import find_history_files

# The directory that contains each browser's profiles on Linux, macOS and Windows.
_PROFILE_DIRECTORIES = {
    "Chromium": ("chromium", "Chromium", "Local/Chromium/User Data"),
    "Chrome": ("google-chrome", "Google/Chrome", "Local/Google/Chrome/User Data"),
    "Edge": ("microsoft-edge", "Microsoft Edge", "Local/Microsoft/Edge/User Data"),
    "Brave": (
        "BraveSoftware/Brave-Browser",
        "BraveSoftware/Brave-Browser",
        "Local/BraveSoftware/Brave-Browser/User Data",
    ),
    "Vivaldi": ("vivaldi", "Vivaldi", "Local/Vivaldi/User Data"),
    "Firefox": ("mozilla/firefox", "Firefox/Profiles", "Roaming/Mozilla/Firefox/Profiles"),
}
# Relative to the home directory: Firefox's legacy location, Snap and Flatpak.
_LINUX_HOME_DIRECTORIES = {
    "Firefox": (
        ".mozilla/firefox",
        "snap/firefox/common/.mozilla/firefox",
        ".var/app/org.mozilla.firefox/.mozilla/firefox",
        ".var/app/org.mozilla.firefox/config/mozilla/firefox",
    ),
    "Chromium": ("snap/chromium/common/chromium", ".var/app/org.chromium.Chromium/config/chromium"),
    "Chrome": (".var/app/com.google.Chrome/config/google-chrome",),
    "Brave": (".var/app/com.brave.Browser/config/BraveSoftware/Brave-Browser",),
}
_MICROSOFT_STORE_DIRECTORIES = {
    "Firefox": (
        "Local/Packages/Mozilla.Firefox_n80bbvh6b1yt2/LocalCache/Roaming/Mozilla/Firefox/Profiles",
    ),
}
_IGNORED_PROFILES = ("System Profile", "Guest Profile")


def _get_profile_directories(browser: str) -> list[Path]:
    linux, mac, windows = _PROFILE_DIRECTORIES[browser]
    if sys.platform == "darwin":
        return [Path.home() / "Library/Application Support" / mac]
    if sys.platform == "win32":
        return [
            Path.home() / "AppData" / name
            for name in (windows, *_MICROSOFT_STORE_DIRECTORIES.get(browser, ()))
        ]
    return [
        user_config_path() / linux,
        *(Path.home() / name for name in _LINUX_HOME_DIRECTORIES.get(browser, ())),
    ]


def _scan_profiles() -> tuple[dict[Path, str], list[str]]:
    histories, problems = {}, []
    for browser in _PROFILE_DIRECTORIES:
        for directory in _get_profile_directories(browser):
            try:
                # `glob` would report a directory that cannot be listed as empty.
                with suppress(FileNotFoundError, NotADirectoryError):
                    next(directory.iterdir(), None)
                for path in find_history_files(directory):
                    if path.parent.name not in _IGNORED_PROFILES:
                        histories[path] = f"{browser} ({path.parent.name})"
            except PermissionError as error:
                problems.append(f"{browser} cannot be read. {explain_permission_error(error)}")
    return histories, problems


def find_browser_histories() -> dict[Path, str]:
    """Map the path of each profile's history database to a display name."""
    return _scan_profiles()[0]


def list_access_problems() -> list[str]:
    """Return an explanation for each browser whose profiles this process may not read."""
    return _scan_profiles()[1]
