"""Dashboard authentication.

A login URL holds a single-use token, so the daemon's token never enters the browser's history.
The login token is exchanged for a session cookie. Browsers send a cookie to every port of a host,
so it is scoped to a random path that other local servers cannot guess. The path, which the history
does keep, grants no access without the cookie.
"""

import secrets
import time
from typing import TypeVar

from aiohttp import web

from berrypick.daemon_process import LOOPBACK, generate_token

COOKIE_NAME = "berrypick"
_LOGIN_TOKEN_LIFETIME_SECONDS = 300
_MAX_ENTRIES = 100

T = TypeVar("T")


def _store_under_random_key(entries: dict[str, T], value: T) -> str:
    """Add `value` to `entries`, evict the oldest beyond `_MAX_ENTRIES`, and return the key."""
    key = secrets.token_urlsafe(16)
    entries[key] = value
    if len(entries) > _MAX_ENTRIES:
        del entries[next(iter(entries))]
    return key


class DashboardAuth:
    """The session token and `base_path` are valid until the daemon stops."""

    def __init__(self, port: int) -> None:
        self.base_path = f"/dashboard/{secrets.token_urlsafe(12)}/"
        self.session_token = generate_token()
        self.forms: dict[str, dict[str, str]] = {}
        self._port = port
        self._login_tokens: dict[str, tuple[float, str]] = {}

    def create_login_url(self, redirect_path: str = "") -> str:
        login_token = _store_under_random_key(
            self._login_tokens, (time.time() + _LOGIN_TOKEN_LIFETIME_SECONDS, redirect_path)
        )
        return f"http://{LOOPBACK}:{self._port}/dashboard/enter?ticket={login_token}"

    def redeem_login_token(self, login_token: str) -> str | None:
        """Consume `login_token`. Return its redirect path, or None if it is unknown or expired."""
        expires_at, redirect_path = self._login_tokens.pop(login_token, (0, ""))
        return self.base_path + redirect_path if time.time() < expires_at else None

    def is_authenticated(self, request: web.Request) -> bool:
        actual = f"/dashboard/{request.match_info['root']}/ {request.cookies.get(COOKIE_NAME)}"
        expected = f"{self.base_path} {self.session_token}"
        return secrets.compare_digest(actual.encode(errors="replace"), expected.encode())

    def store_form(self, form: dict[str, str]) -> str:
        """Return a key that replaces `form` in URLs, to keep its text out of browser history."""
        return _store_under_random_key(self.forms, form)


AUTH_KEY = web.AppKey("dashboard_auth", DashboardAuth)
