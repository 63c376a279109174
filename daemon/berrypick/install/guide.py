"""Serves a page with the manual installation step, and detects when the extension pairs."""

import secrets
import time
from collections.abc import Callable, Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from jinja2 import Environment

from berrypick.assets import PACKAGING_DIRECTORY
from berrypick.config.home import Home
from berrypick.daemon_process import LOOPBACK
from berrypick.install.manifest import BrowserFamily
from berrypick.install.unpack import get_pairing_marker_path

_INSTALL_TIMEOUT_SECONDS = 30 * 60
# Lets an open page poll the final state before the server stops.
_SHUTDOWN_DELAY_SECONDS = 2


def _render_guide(extension_paths: Mapping[BrowserFamily, Path], user_agent: str) -> str:
    source = (PACKAGING_DIRECTORY / "guide.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True).from_string(source)
    if "Firefox/" in user_agent:
        page, path = "about:debugging#/runtime/this-firefox", extension_paths["firefox"]
        return template.render(firefox=True, extensions_page=page, path=path / "manifest.json")
    page = "edge://extensions" if "Edg/" in user_agent else "chrome://extensions"
    return template.render(firefox=False, extensions_page=page, path=extension_paths["chromium"])


def show_install_guide(
    home: Home,
    extension_paths: Mapping[BrowserFamily, Path],
    open_url: Callable[[str], object],
    check_browser: Callable[[], object],
) -> bool:
    """Serve the guide, pass its URL to `open_url`, and wait for the extension to pair.

    `check_browser` is polled meanwhile, and raises to end the wait. Return False on timeout.
    """
    pairing_marker = get_pairing_marker_path(home)
    pairing_marker.unlink(missing_ok=True)
    # The page contains the user's paths, so its URL must be unguessable.
    secret_path = f"/{secrets.token_urlsafe(12)}"

    class GuideRequestHandler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path not in (secret_path, f"{secret_path}/done"):
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            if self.path == secret_path:
                user_agent = self.headers.get("User-Agent", "")
                self.wfile.write(_render_guide(extension_paths, user_agent).encode())
            else:
                self.wfile.write(b"true" if pairing_marker.exists() else b"false")

        def log_message(self, *_: object, **__: object) -> None:
            pass

    with ThreadingHTTPServer((LOOPBACK, 0), GuideRequestHandler) as server:
        server.timeout = 0.2
        open_url(f"http://{LOOPBACK}:{server.server_port}{secret_path}")
        deadline = time.monotonic() + _INSTALL_TIMEOUT_SECONDS
        while time.monotonic() < deadline:
            server.handle_request()
            if pairing_marker.exists():
                deadline = min(deadline, time.monotonic() + _SHUTDOWN_DELAY_SECONDS)
            else:
                check_browser()
    return pairing_marker.exists()
