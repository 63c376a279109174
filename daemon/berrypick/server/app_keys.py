"""Keys of the objects that request handlers read from `request.app`."""

from aiohttp import web

from berrypick.daemon_process import DaemonEndpoint
from berrypick.server.services import DaemonServices

ENDPOINT_KEY = web.AppKey("endpoint", DaemonEndpoint)
SERVICES_KEY = web.AppKey("services", DaemonServices)
