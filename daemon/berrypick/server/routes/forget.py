"""The endpoint that `berrypick forget` calls when the daemon is running."""

import msgspec
from aiohttp import web

from berrypick.privacy.forget import decode_scope
from berrypick.server.app_keys import SERVICES_KEY
from berrypick.server.forget_service import forget_history

routes = web.RouteTableDef()


@routes.post("/control/forget")
async def handle_forget(request: web.Request) -> web.Response:
    summary = await forget_history(request.app[SERVICES_KEY], decode_scope(await request.read()))
    return web.json_response(msgspec.to_builtins(summary))
