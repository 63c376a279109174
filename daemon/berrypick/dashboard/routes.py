"""The dashboard's routes. The pages and Jinja2 are imported on first use."""

import asyncio
import importlib
from http import HTTPStatus
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from aiohttp import hdrs, web

from berrypick.dashboard.auth import AUTH_KEY, COOKIE_NAME, DashboardAuth
from berrypick.dashboard.backend import BACKEND_KEY, DashboardBackend

if TYPE_CHECKING:
    from berrypick.dashboard.request_handler import RequestHandler

_CONTENT_POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self'; frame-src 'self'; "
    "form-action 'self'; base-uri 'none'"
)
_SECURITY_HEADERS = {
    "Content-Security-Policy": f"{_CONTENT_POLICY}; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    # With "no-referrer", browsers would send `Origin: null` with the dashboard's own forms.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "X-Frame-Options": "DENY",
}
# The one page that the dashboard frames. It has a progress bar, and no link or form.
_FRAMED_PAGE = "encoding"
_FRAMED_PAGE_HEADERS = {
    "Content-Security-Policy": f"{_CONTENT_POLICY}; frame-ancestors 'self'",
    "X-Frame-Options": "SAMEORIGIN",
}


def preload_pages() -> asyncio.Future[ModuleType]:
    """Start importing the pages and compiling the templates in a thread, unless already done."""
    loop = asyncio.get_running_loop()
    return loop.run_in_executor(None, importlib.import_module, f"{__package__}.request_handler")


async def _create_handler(request: web.Request) -> "RequestHandler":
    handler: RequestHandler = (await preload_pages()).RequestHandler(request)
    return handler


async def _render_signed_out(request: web.Request) -> web.Response:
    return await (await _create_handler(request)).render_standalone(
        "signed_out", HTTPStatus.UNAUTHORIZED
    )


async def _handle_login(request: web.Request) -> web.Response:
    auth = request.app[AUTH_KEY]
    redirect_path = auth.redeem_login_token(request.query.get("ticket", ""))
    if redirect_path is None:
        return await _render_signed_out(request)
    response = web.Response(status=HTTPStatus.SEE_OTHER, headers={hdrs.LOCATION: redirect_path})
    # With "Strict", the redirect would lack the cookie when the extension opens the login URL.
    response.set_cookie(
        COOKIE_NAME, auth.session_token, path=auth.base_path, httponly=True, samesite="Lax"
    )
    return response


async def _handle_get(request: web.Request) -> web.StreamResponse:
    if not request.app[AUTH_KEY].is_authenticated(request):
        return await _render_signed_out(request)
    return await (await _create_handler(request)).render_page(
        request.match_info["name"], dict(request.query)
    )


async def _handle_post(request: web.Request) -> web.StreamResponse:
    if not request.app[AUTH_KEY].is_authenticated(request):
        return await _render_signed_out(request)
    if request.headers.get(hdrs.ORIGIN) != f"http://{request.host}":
        raise web.HTTPForbidden(text="Only the dashboard's own forms may post here.")
    return await (await _create_handler(request)).submit_form(request.match_info["name"])


async def _add_security_headers(request: web.Request, response: web.StreamResponse) -> None:
    if request.path == "/" or request.path.startswith("/dashboard/"):
        response.headers.update(_SECURITY_HEADERS)
        if request.path == request.app[AUTH_KEY].base_path + _FRAMED_PAGE:
            response.headers.update(_FRAMED_PAGE_HEADERS)


def mount_dashboard(app: web.Application, backend: DashboardBackend, port: int) -> None:
    app[AUTH_KEY], app[BACKEND_KEY] = DashboardAuth(port), backend
    app.router.add_static("/dashboard/static", Path(__file__).parent / "static")
    app.router.add_get("/", _render_signed_out)
    app.router.add_get("/dashboard/enter", _handle_login, allow_head=False)
    app.router.add_get("/dashboard/{root}/{name:[a-z-]*}", _handle_get)
    app.router.add_post("/dashboard/{root}/{name:[a-z-]*}", _handle_post)
    app.on_response_prepare.append(_add_security_headers)
