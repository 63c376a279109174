"""Returns a study's prompts and stores the participant's responses."""

import asyncio
import time
from typing import TYPE_CHECKING

from aiohttp import web

from berrypick.protocol.study import Prompt, StudyStep
from berrypick.server.app_keys import SERVICES_KEY
from berrypick.server.requests import handle_request
from berrypick.server.services import DaemonServices

if TYPE_CHECKING:
    from berrypick.study.prompts import DuePrompt


def _find_due_prompt(services: DaemonServices, page_id: str) -> "DuePrompt | None":
    page = services.engines.main.task_cache.get_page(page_id) if services.engines.study else None
    if not (page and services.engines.study):
        return None
    from berrypick.study.prompts import Prompter

    return Prompter(services.engines.study, time.time()).get_due_prompt(page_id, page.opened.site)


@handle_request.register
async def _handle_study_step(request: StudyStep, app: web.Application) -> Prompt | None:
    services = app[SERVICES_KEY]
    due = _find_due_prompt(services, request.page)
    # A response is ignored if another tab has already answered the prompt.
    if due and due.prompt.id == request.prompt:
        from berrypick.study.prompts import apply_response

        async with services.ingestion.pause_ingestion():
            await asyncio.to_thread(apply_response, services.home, due, request.answer, time.time())
        due = _find_due_prompt(services, request.page)
    return due.prompt if due else None
