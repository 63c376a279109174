"""Actions that edit a task: correct its intent, rename it, merge it and split it."""

import asyncio
import time
from collections.abc import Callable
from contextlib import closing
from urllib.parse import urlencode

from msgspec import Struct

from berrypick.dashboard import task_regrouping
from berrypick.dashboard.backend import DashboardBackend
from berrypick.dashboard.pages import Form, NotFoundError, parse_form, register_action
from berrypick.dashboard.pages.task import load_task
from berrypick.protocol.actions import Corrected, Renamed
from berrypick.protocol.decisions import Verdict
from berrypick.protocol.fields import Id, Intent, Title
from berrypick.store.database import open_database, open_transaction
from berrypick.tasks.context import EngineContext
from berrypick.tasks.task_cache import TaskCache

# Short, because ingestion is paused while the edit waits for the database lock.
_LOCK_TIMEOUT_SECONDS = 2


class _TaskEditForm(Struct):
    task: Id
    intent: Intent | None = None
    name: Title = ""


def _build_task_url(task_id: str, notice: str) -> str:
    return "task?" + urlencode({"id": task_id, "done": notice})


@register_action("correct")
async def _correct_intent(backend: DashboardBackend, form: Form) -> str:
    edit = parse_form(form, _TaskEditForm)
    task = load_task(backend.engine_context.task_cache, edit.task)
    # Logged under the latest page, whose tab may still be open and can receive new advice.
    await backend.submit_events(
        [Corrected(at=time.time(), page=task.pages[-1].id, intent=edit.intent)]
    )
    return _build_task_url(task.id, "corrected" if edit.intent else "withdrawn")


@register_action("rename")
async def _rename_task(backend: DashboardBackend, form: Form) -> str:
    edit = parse_form(form, _TaskEditForm)
    task = load_task(backend.engine_context.task_cache, edit.task)
    await backend.submit_events([Renamed(at=time.time(), page=task.pages[0].id, name=edit.name)])
    return _build_task_url(task.id, "renamed")


async def _run_regrouping(
    backend: DashboardBackend, edit: Callable[[EngineContext], list[Verdict]]
) -> str:
    """Run `edit` in a transaction, with ingestion paused. Return the last resulting task's id."""

    def write_edit() -> list[Verdict]:
        home = backend.home
        with (
            closing(open_database(home.database_path, timeout_seconds=_LOCK_TIMEOUT_SECONDS)) as db,
            open_transaction(db),
        ):
            return edit(EngineContext(db, TaskCache(db), backend.settings, home.models_directory))

    async with backend.pause_ingestion():
        verdicts = await asyncio.to_thread(write_edit)
    for verdict in verdicts:
        backend.broadcast_message(verdict)
    return verdicts[-1].task


@register_action("merge")
async def _merge_tasks(backend: DashboardBackend, form: Form) -> str:
    def apply_merge(context: EngineContext) -> list[Verdict]:
        first, second = (
            load_task(context.task_cache, form.get(key, "")) for key in ("task", "other")
        )
        return task_regrouping.merge_tasks(context, first, second, time.time())

    return _build_task_url(await _run_regrouping(backend, apply_merge), "merged")


@register_action("split")
async def _split_task(backend: DashboardBackend, form: Form) -> str:
    def apply_split(context: EngineContext) -> list[Verdict]:
        if page := context.task_cache.get_page(form.get("page", "")):
            return task_regrouping.split_task(context, page, time.time())
        raise NotFoundError("That page is not here. It may have been forgotten.")

    return _build_task_url(await _run_regrouping(backend, apply_split), "split")
