"""Access control. Web pages can reach the loopback interface, so every request is checked."""

from secrets import compare_digest

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from berrypick.daemon_process import LOOPBACK
from berrypick.errors import BerrypickError
from berrypick.server.app_keys import ENDPOINT_KEY

# Firefox's extension origin differs by profile, so only the token identifies our extension.
_EXTENSION_SCHEMES = ("chrome-extension://", "moz-extension://")


def is_valid_token(request: web.Request, token: str) -> bool:
    return compare_digest(token.encode(errors="replace"), request.app[ENDPOINT_KEY].token.encode())


@web.middleware
async def enforce_access(request: web.Request, handler: Handler) -> web.StreamResponse:
    port = request.app[ENDPOINT_KEY].port
    # Prevents DNS rebinding: a site that resolves to loopback still sends its own Host header.
    if request.headers.get(hdrs.HOST) not in (f"{LOOPBACK}:{port}", f"localhost:{port}"):
        raise web.HTTPForbidden(text=f"The Host header must be {LOOPBACK}:{port}.")
    origin = request.headers.get(hdrs.ORIGIN)
    is_extension = origin is not None and origin.startswith(_EXTENSION_SCHEMES)
    if not is_extension and origin not in (None, f"http://{request.host}"):
        raise web.HTTPForbidden(text="Requests from a web page's Origin are forbidden.")
    bearer_token = request.headers.get(hdrs.AUTHORIZATION, "").removeprefix("Bearer ")
    if request.path.startswith("/control/") and not is_valid_token(request, bearer_token):
        raise web.HTTPUnauthorized(text="This endpoint requires the token in daemon.json.")
    try:
        response = await handler(request)
    except BerrypickError as error:
        response = web.Response(status=400, text=str(error))
    if origin and is_extension and not response.prepared:
        response.headers[hdrs.ACCESS_CONTROL_ALLOW_ORIGIN] = origin
    return response
