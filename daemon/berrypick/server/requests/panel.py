"""Returns the exploration panel of a page, or its task as Markdown."""

import time

from aiohttp import web

from berrypick.errors import BerrypickError
from berrypick.protocol.requests import GetMarkdown, GetPanel, Panel
from berrypick.recommendations.exploration.markdown import render_task_markdown
from berrypick.recommendations.exploration.panel import build_panel
from berrypick.server.app_keys import SERVICES_KEY
from berrypick.server.requests import handle_request
from berrypick.tasks.context import EngineContext
from berrypick.tasks.model import Page


def _require_page(app: web.Application, page_id: str) -> tuple[EngineContext, Page]:
    engine, page = app[SERVICES_KEY].engines.find_page(page_id)
    if page is None:
        raise BerrypickError("This search is not in the log: it was erased, or never recorded.")
    return engine.context, page


@handle_request.register
async def _get_panel(request: GetPanel, app: web.Application) -> Panel:
    context, page = _require_page(app, request.page)
    panel, services = build_panel(context.db, page, context.pending_preferences), app[SERVICES_KEY]
    if (study := services.engines.study) and (condition := services.engines.get_condition(page)):
        if not condition.next_queries:
            panel.next_queries = []
        if request.is_open:
            commit_showing = study.record_next_queries(page, panel.next_queries, time.time())
            services.writer.submit_write(lambda _: commit_showing(), lambda: None)
    return panel


@handle_request.register
async def _get_markdown(request: GetMarkdown, app: web.Application) -> str:
    context, page = _require_page(app, request.page)
    return render_task_markdown(context.db, page)
