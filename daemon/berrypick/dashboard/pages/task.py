"""The page of one task: its queries and visits, its verdicts, and its thread."""

from berrypick.dashboard import trail
from berrypick.dashboard.pages import NotFoundError, PageRequest, TemplateValues, register_page
from berrypick.dashboard.pages.sites import get_site_names
from berrypick.intent.fusion import SOURCES
from berrypick.protocol.decisions import Verdict
from berrypick.protocol.video import WATCH_URL
from berrypick.store import log, overview
from berrypick.tasks.model import Task
from berrypick.tasks.task_cache import TaskCache

_NEIGHBOUR_COUNT = 6
_MAX_THREAD_TASKS = 8


def load_task(task_cache: TaskCache, task_id: str) -> Task:
    # A task's id is that of its first page, which locates the task after a merge.
    first_page = task_cache.get_page(task_id)
    if task := task_cache.get_task(task_id) or (first_page and first_page.task):
        return task
    raise NotFoundError("That task is not here. It may have been forgotten.")


@register_page("task")
def _build_task_page(request: PageRequest) -> TemplateValues:
    db = request.db
    task = load_task(TaskCache(db), request.parameters.get("id", ""))
    (summary,) = overview.get_task_summaries(db, [task.id])
    pages = trail.sort_pages(task)
    verdicts = [event for event in log.get_task_events(db, task.id) if isinstance(event, Verdict)]
    verdicts.sort(key=lambda verdict: verdict.at)
    cursor = (summary.started_at, task.id)
    thread = overview.get_thread_tasks(db, task.thread, summary.started_at, _MAX_THREAD_TASKS)
    neighbours = [
        *overview.get_tasks_before(db, cursor, _NEIGHBOUR_COUNT),
        *overview.get_tasks_after(db, cursor, _NEIGHBOUR_COUNT),
    ]
    return {
        "section": "tasks",
        "task": task,
        "summary": summary,
        "steps": list(trail.build_steps(pages)),
        "verdicts": verdicts,
        "verdict_chart": trail.build_verdict_chart(pages, verdicts, summary.ended_at)
        if verdicts
        else None,
        "thread": overview.get_task_summaries(db, thread),
        "thread_size": overview.count_thread_tasks(db, task.thread),
        "mergeable": overview.get_task_summaries(db, {*thread, *neighbours} - {task.id}),
        "site_names": get_site_names(request.home),
        "watch_url": WATCH_URL,
        "observers": {name: source.label for name, source in SOURCES.items()},
    }
