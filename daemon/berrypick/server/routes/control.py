"""Endpoints through which the command line finds, inspects, reloads and stops the daemon."""

from aiohttp import web

from berrypick import __version__
from berrypick.daemon_process import compute_proof
from berrypick.server.app_keys import ENDPOINT_KEY, SERVICES_KEY

routes = web.RouteTableDef()


@routes.get("/ping")
async def handle_ping(request: web.Request) -> web.Response:
    """Prove possession of the token, so that a client can authenticate the daemon first."""
    challenge = request.query.get("challenge", "")
    return web.json_response({"proof": compute_proof(request.app[ENDPOINT_KEY], challenge)})


@routes.post("/control/status")
async def handle_status(request: web.Request) -> web.Response:
    services = request.app[SERVICES_KEY]
    clients = [
        {"agent": connection.hello.agent, "version": connection.hello.version}
        for connection in services.connections
    ]
    return web.json_response(
        {"version": __version__, "clients": clients, "problem": services.storage.error_message}
    )


@routes.post("/control/reload")
async def handle_reload(request: web.Request) -> web.Response:
    await request.app[SERVICES_KEY].reload_state()
    return web.json_response(None)


@routes.post("/control/stop")
async def handle_stop(request: web.Request) -> web.Response:
    request.app[SERVICES_KEY].stop_event.set()
    return web.json_response(None)
