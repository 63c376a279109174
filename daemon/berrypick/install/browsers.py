"""The common browsers: where each is installed, and where it looks for native hosts."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_config_path

from berrypick.install.manifest import BrowserFamily


@dataclass(frozen=True, kw_only=True)
class Browser:
    """A browser's executables and per-user directories on each operating system.

    `can_load_unpacked` is true if the process that starts it can load an unpacked extension.
    `reads_profile_hosts` is true if it looks for native hosts in the `--user-data-dir` directory.
    `registry_path` is its key below `HKCU/Software` on Windows.
    """

    id: str
    name: str
    family: BrowserFamily = "chromium"
    can_load_unpacked: bool = True
    reads_profile_hosts: bool = True
    commands: tuple[str, ...]
    mac_executable: str
    windows_executable: str
    linux_directory: str
    mac_directory: str
    windows_directory: str
    registry_path: str

    def find_executable(self) -> str | None:
        candidates = list(self.commands)
        if sys.platform == "darwin":
            roots = [Path("/"), Path.home()]
            candidates += [str(root / "Applications" / self.mac_executable) for root in roots]
        if sys.platform == "win32":
            variables = ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)")
            candidates += [
                str(Path(os.environ.get(name, ""), self.windows_executable)) for name in variables
            ]
        return next(filter(None, map(shutil.which, candidates)), None)

    def get_user_directory(self) -> Path:
        if sys.platform == "darwin":
            return Path.home() / "Library/Application Support" / self.mac_directory
        if sys.platform == "win32":
            return Path.home() / "AppData" / self.windows_directory
        return (
            Path.home() if self.family == "firefox" else user_config_path()
        ) / self.linux_directory

    def is_installed(self) -> bool:
        return self.find_executable() is not None or self.get_user_directory().is_dir()


# In the order that `browse` tries them: those that need no manual installation come first.
BROWSERS = (
    Browser(
        id="chromium",
        name="Chromium",
        commands=("chromium", "chromium-browser"),
        mac_executable="Chromium.app/Contents/MacOS/Chromium",
        windows_executable="Chromium/Application/chrome.exe",
        linux_directory="chromium",
        mac_directory="Chromium",
        windows_directory="Local/Chromium/User Data",
        registry_path="Chromium",
    ),
    Browser(
        id="firefox",
        name="Firefox",
        family="firefox",
        commands=("firefox", "firefox-esr"),
        mac_executable="Firefox.app/Contents/MacOS/firefox",
        windows_executable="Mozilla Firefox/firefox.exe",
        linux_directory=".mozilla",
        mac_directory="Mozilla",
        windows_directory="Roaming/Mozilla",
        registry_path="Mozilla",
    ),
    Browser(
        id="brave",
        name="Brave",
        reads_profile_hosts=False,
        commands=("brave-browser", "brave"),
        mac_executable="Brave Browser.app/Contents/MacOS/Brave Browser",
        windows_executable="BraveSoftware/Brave-Browser/Application/brave.exe",
        linux_directory="BraveSoftware/Brave-Browser",
        mac_directory="Google/Chrome",  # Brave reads Chrome's native hosts there, and on Windows.
        windows_directory="Local/BraveSoftware/Brave-Browser/User Data",
        registry_path=r"Google\Chrome",
    ),
    Browser(
        id="vivaldi",
        name="Vivaldi",
        commands=("vivaldi", "vivaldi-stable"),
        mac_executable="Vivaldi.app/Contents/MacOS/Vivaldi",
        windows_executable="Vivaldi/Application/vivaldi.exe",
        linux_directory="vivaldi",
        mac_directory="Vivaldi",
        windows_directory="Local/Vivaldi/User Data",
        registry_path=r"Google\Chrome",
    ),
    Browser(
        id="edge",
        name="Edge",
        can_load_unpacked=False,
        commands=("microsoft-edge", "microsoft-edge-stable"),
        mac_executable="Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
        windows_executable="Microsoft/Edge/Application/msedge.exe",
        linux_directory="microsoft-edge",
        mac_directory="Microsoft Edge",
        windows_directory="Local/Microsoft/Edge/User Data",
        registry_path=r"Microsoft\Edge",
    ),
    Browser(
        id="chrome",
        name="Chrome",
        can_load_unpacked=False,
        commands=("google-chrome", "google-chrome-stable"),
        mac_executable="Google Chrome.app/Contents/MacOS/Google Chrome",
        windows_executable="Google/Chrome/Application/chrome.exe",
        linux_directory="google-chrome",
        mac_directory="Google/Chrome",
        windows_directory="Local/Google/Chrome/User Data",
        registry_path=r"Google\Chrome",
    ),
)
