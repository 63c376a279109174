"""Registers and unregisters the native messaging host with browsers."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from berrypick.assets import PACKAGING_DIRECTORY
from berrypick.config.file_access import explain_permission_error
from berrypick.config.home import Home, write_private_file
from berrypick.install.browsers import BROWSERS, Browser
from berrypick.install.launcher import (
    get_launcher_path,
    get_launchers_directory,
    render_launcher_script,
    write_launcher,
)
from berrypick.install.manifest import BrowserFamily, get_extension_id

HOST_NAME = "berrypick"
_HOST_MODULE = "berrypick.install.native_host"


def _get_host_launcher_path(home: Home) -> Path:
    return get_launcher_path(get_launchers_directory(home), "native-host")


def _render_host_manifest(home: Home, family: BrowserFamily) -> bytes:
    ids = [
        get_extension_id(family),
        *json.loads((PACKAGING_DIRECTORY / "store-ids.json").read_bytes())[family],
    ]
    allowed = (
        {"allowed_extensions": ids}
        if family == "firefox"
        else {"allowed_origins": [f"chrome-extension://{id_}/" for id_ in ids]}
    )
    manifest = {"name": HOST_NAME, "description": "Berrypick", "type": "stdio"}
    return json.dumps(
        manifest | {"path": str(_get_host_launcher_path(home))} | allowed, indent=2
    ).encode()


def _get_host_manifest_path(home: Home, browser: Browser, profile: Path | None = None) -> Path:
    if sys.platform == "win32":
        return get_launchers_directory(home) / f"{browser.family}.json"
    if browser.family == "chromium":
        directory = (browser.reads_profile_hosts and profile) or browser.get_user_directory()
        return directory / "NativeMessagingHosts" / f"{HOST_NAME}.json"
    name = "NativeMessagingHosts" if sys.platform == "darwin" else "native-messaging-hosts"
    return browser.get_user_directory() / name / f"{HOST_NAME}.json"


def _get_registry_key(browser: Browser) -> str:
    return rf"Software\{browser.registry_path}\NativeMessagingHosts\{HOST_NAME}"


def _read_manifest_paths(home: Home) -> list[str]:
    with suppress(FileNotFoundError):
        return list(json.loads((get_launchers_directory(home) / "written.json").read_bytes()))
    return []


def register_native_host(home: Home, browser: Browser, profile: Path | None = None) -> None:
    """Register the host of `home` with `browser`.

    If `profile` is given, register with that Chromium user data directory only, where the browser
    and the operating system support that.
    """
    write_launcher(_get_host_launcher_path(home), home, _HOST_MODULE)
    path = _get_host_manifest_path(home, browser, profile).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_private_file(path, _render_host_manifest(home, browser.family))
    manifest_paths = sorted({*_read_manifest_paths(home), str(path)})
    write_private_file(
        get_launchers_directory(home) / "written.json", json.dumps(manifest_paths).encode()
    )
    if sys.platform == "win32":
        import winreg

        winreg.SetValue(
            winreg.HKEY_CURRENT_USER, _get_registry_key(browser), winreg.REG_SZ, str(path)
        )


def register_with_all_browsers(
    home: Home, report: Callable[[str], object] = lambda _: None
) -> list[Browser]:
    """Return the browsers registered with. `report` is told of each that denies access."""
    registered = []
    for browser in BROWSERS:
        try:
            if browser.is_installed():
                register_native_host(home, browser)
                registered.append(browser)
        except PermissionError as error:
            report(f"Not registered with {browser.name}. {explain_permission_error(error)}")
    return registered


def _find_registrations(home: Home) -> list[Path]:
    launcher_json = json.dumps(str(_get_host_launcher_path(home))).encode()
    return [
        p
        for p in map(Path, _read_manifest_paths(home))
        if p.exists() and launcher_json in p.read_bytes()
    ]


def find_working_registrations(home: Home) -> list[Path]:
    """Return the host manifests that lead to `home` and to this Python installation."""
    launcher = _get_host_launcher_path(home)
    expected_script = render_launcher_script(launcher, home, _HOST_MODULE)
    is_current = launcher.exists() and launcher.read_text(encoding="utf-8") == expected_script
    return _find_registrations(home) if is_current else []


def unregister_native_host(home: Home) -> None:
    """Remove the registrations of `home`, except those that another home has overwritten."""
    for path in _find_registrations(home):
        path.unlink()
    if sys.platform == "win32":
        import winreg

        for browser in BROWSERS:
            key = (winreg.HKEY_CURRENT_USER, _get_registry_key(browser))
            with suppress(FileNotFoundError):
                if winreg.QueryValue(*key) == str(_get_host_manifest_path(home, browser)):
                    winreg.DeleteKey(*key)
