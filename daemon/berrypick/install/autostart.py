"""Starts the daemon at login. Only a browser that cannot reach the native host needs this."""

import plistlib
import re
import sys
from pathlib import Path

from platformdirs import user_config_path

from berrypick.assets import PACKAGING_DIRECTORY
from berrypick.config.home import Home
from berrypick.install.launcher import get_launcher_path, get_launchers_directory, write_launcher


def get_entry_path() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/LaunchAgents/berrypick.plist"
    if sys.platform == "win32":
        programs = user_config_path(roaming=True) / "Microsoft/Windows/Start Menu/Programs"
        return programs / "Startup/berrypick.bat"
    return user_config_path() / "autostart/berrypick.desktop"


def _render_entry(launcher: Path) -> bytes:
    if sys.platform == "darwin":
        job = {"Label": "berrypick", "ProgramArguments": [str(launcher)], "RunAtLoad": True}
        return plistlib.dumps(job | {"AbandonProcessGroup": True})
    if sys.platform == "win32":
        return f'@chcp 65001 >nul\r\n@"{str(launcher).replace("%", "%%")}"\r\n'.encode()
    # A desktop entry unescapes twice: once as a string, and once as a command line.
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", str(launcher)).replace("\\", "\\\\").replace("%", "%%")
    template = (PACKAGING_DIRECTORY / "autostart.desktop").read_text(encoding="utf-8")
    return template.format(launcher=quoted).encode()


def _get_start_launcher_path(home: Home) -> Path:
    return get_launcher_path(get_launchers_directory(home), "start")


def is_enabled(home: Home) -> bool:
    """Return whether the autostart entry exists and starts the daemon of this `home`."""
    return get_entry_path().exists() and get_entry_path().read_bytes() == _render_entry(
        _get_start_launcher_path(home)
    )


def enable_autostart(home: Home) -> None:
    write_launcher(_get_start_launcher_path(home.create()), home, "berrypick start")
    get_entry_path().parent.mkdir(parents=True, exist_ok=True)
    get_entry_path().write_bytes(_render_entry(_get_start_launcher_path(home)))


def disable_autostart(home: Home) -> None:
    if is_enabled(home):
        get_entry_path().unlink()
