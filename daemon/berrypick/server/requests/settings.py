"""Applies settings changes from the popup or a page."""

from aiohttp import web

from berrypick.protocol.requests import ChangeSettings
from berrypick.protocol.settings import Settings
from berrypick.server.app_keys import SERVICES_KEY
from berrypick.server.requests import handle_request


@handle_request.register
async def _change_settings(request: ChangeSettings, app: web.Application) -> Settings:
    return app[SERVICES_KEY].settings.apply_changes(request.changes, request.at)
