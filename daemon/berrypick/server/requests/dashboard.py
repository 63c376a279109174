"""Creates the one-time URL that signs a browser in to the dashboard."""

from urllib.parse import urlencode

from aiohttp import web

from berrypick.dashboard.auth import AUTH_KEY
from berrypick.dashboard.routes import preload_pages
from berrypick.protocol.requests import GetDashboardLink
from berrypick.server.app_keys import SERVICES_KEY
from berrypick.server.requests import handle_request


@handle_request.register
async def _create_dashboard_link(request: GetDashboardLink, app: web.Application) -> str:
    # The import overlaps with the browser's opening of a tab.
    preload_pages()
    page = (
        app[SERVICES_KEY].engines.main.task_cache.get_page(request.page) if request.page else None
    )
    redirect_path = "task?" + urlencode({"id": page.task.id}) if page else ""
    if request.study or request.welcome:
        redirect_path = "study" if request.study else "welcome"
    if request.youtube:
        redirect_path = "youtube#filters"
    return app[AUTH_KEY].create_login_url(redirect_path)
