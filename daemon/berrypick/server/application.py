"""Assembles the aiohttp application from the discovered routes and background services."""

import asyncio
from collections.abc import AsyncIterator

from aiohttp import web

from berrypick.daemon_process import DaemonEndpoint
from berrypick.dashboard.routes import mount_dashboard
from berrypick.server.access import enforce_access
from berrypick.server.app_keys import ENDPOINT_KEY, SERVICES_KEY
from berrypick.server.dashboard_adapter import DashboardAdapter
from berrypick.server.discovery import import_submodules
from berrypick.server.services import DaemonServices

_ROUTE_MODULES = import_submodules("berrypick.server.routes")
_BACKGROUND_MODULES = import_submodules("berrypick.server.background")


async def _run_background_services(app: web.Application) -> AsyncIterator[None]:
    services = app[SERVICES_KEY]
    tasks = [asyncio.create_task(module.run_service(services)) for module in _BACKGROUND_MODULES]
    yield
    for task in tasks:
        task.cancel()


def create_application(services: DaemonServices, endpoint: DaemonEndpoint) -> web.Application:
    app = web.Application(middlewares=[enforce_access])
    app[SERVICES_KEY], app[ENDPOINT_KEY] = services, endpoint
    for module in _ROUTE_MODULES:
        app.add_routes(module.routes)
    mount_dashboard(app, DashboardAdapter(services), endpoint.port)
    app.cleanup_ctx.append(_run_background_services)
    app.on_shutdown.append(lambda _: services.connections.close_sockets())
    return app
