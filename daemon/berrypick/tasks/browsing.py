"""Task assignment for pages without a query, which are mostly YouTube's."""

from berrypick.protocol.capture import PageOpened
from berrypick.tasks.model import Task
from berrypick.tasks.parameters import SEGMENTATION
from berrypick.tasks.task_cache import TaskCache
from berrypick.text.urls import canonicalize_url

# Opening one of these surfaces ends a search task, regardless of the source page.
_ENTRY_SURFACES = ("home", "subscriptions")


def _is_browsing_task(task: Task, site: str) -> bool:
    return all(page.opened.site == site and not page.query for page in task.pages)


def _has_recent_visit(task: Task, url: str | None) -> bool:
    return bool(
        url
        and any(
            canonicalize_url(visit.url) == canonicalize_url(url)
            for visit in task.visits[-SEGMENTATION.max_compared_visits :]
        )
    )


def find_browsing_task(
    task_cache: TaskCache, opened: PageOpened, open_tasks: list[Task]
) -> Task | None:
    """Return the task that the queryless page `opened` continues. `open_tasks` is latest first."""
    if opened.surface == "search":
        return next(iter(open_tasks), None)
    if opened.surface not in _ENTRY_SURFACES:
        if opened.source and (source := task_cache.get_page(opened.source)):
            return source.task
        if opener := next(
            (task for task in open_tasks if _has_recent_visit(task, opened.url)), None
        ):
            return opener
    return next((task for task in open_tasks if _is_browsing_task(task, opened.site)), None)


def find_entry_page_task(opened: PageOpened, open_tasks: list[Task]) -> Task | None:
    """Return the task of a home page that was opened only to submit the search `opened`."""
    for task in open_tasks[:1]:
        unused = not task.correction and not any(p.plays or p.visits for p in task.pages)
        is_recent = opened.at - task.started_at <= SEGMENTATION.max_entry_page_seconds
        if unused and is_recent and _is_browsing_task(task, opened.site):
            return task
    return None
