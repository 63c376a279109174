"""Tells the popup which text model is unavailable."""

from aiohttp import web

from berrypick.protocol.models import GetModelNotice
from berrypick.server.requests import handle_request
from berrypick.text.model_health import list_model_problems


@handle_request.register
async def _get_model_notice(_request: GetModelNotice, _app: web.Application) -> str:
    problems = list(list_model_problems())
    return " ".join(dict.fromkeys([*(p.text for p in problems), *(p.fix for p in problems)]))
