"""The endpoint that commits a staged restore when the daemon is running."""

import asyncio

from aiohttp import web

from berrypick.protocol.messages import Forgotten
from berrypick.server.app_keys import SERVICES_KEY
from berrypick.store.restore import commit_restore

routes = web.RouteTableDef()


@routes.post("/control/restore")
async def handle_restore(request: web.Request) -> web.Response:
    services = request.app[SERVICES_KEY]
    async with services.ingestion.pause_ingestion():
        previous_path = await asyncio.to_thread(commit_restore, services.home, is_open=True)
    # Open tabs refer to pages that the restored log may lack.
    services.connections.broadcast_message(Forgotten())
    await services.reload_state()
    return web.json_response({"previous_path": str(previous_path)})
