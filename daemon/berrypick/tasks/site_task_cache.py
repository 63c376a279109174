"""Segments one site's pages into tasks, as if no other site had been used.

A site can read its own layout, so ranking uses these tasks. Filtering the stored tasks by site
would still leak: a query on another site can decide whether two of this site's pages share a task.
"""

from copy import copy, deepcopy
from dataclasses import fields
from heapq import nlargest
from operator import attrgetter

from berrypick.activity_periods import IDLE_SECONDS
from berrypick.protocol.capture import PageOpened, VisitAttended
from berrypick.protocol.decisions import Placed
from berrypick.protocol.fields import Event
from berrypick.store.history import get_recent_page_ids
from berrypick.tasks.model import Page, Task
from berrypick.tasks.reducer import apply_event
from berrypick.tasks.segmentation import MAX_TASK_PAGES, assign_task, revise_assignment
from berrypick.tasks.task_cache import TaskCache

_RECENT_TASK_COUNT = 8
_RESTORE_WINDOW_SECONDS = 4 * IDLE_SECONDS


class SiteTask(Task):
    """A task whose pages are all on one site. History lookups for it are limited to that site."""

    __slots__ = ()


def get_site_scope(page: Page) -> str | None:
    """Return the site that history lookups for `page` are limited to, or None for all sites."""
    return page.opened.site if isinstance(page.task, SiteTask) else None


def _list_activity_events(page: Page) -> list[Event]:
    """Return events that reproduce how long `page` kept its task open, in time order."""
    events: list[Event] = [*page.plays.values(), *filter(None, [page.viewed])]
    for visit in page.visits.values():
        opened, dwell = visit.opened, visit.dwell or 0
        end = VisitAttended(at=opened.at + dwell, page=page.id, visit=opened.visit, seconds=dwell)
        events += [opened, end]
    return sorted(events, key=attrgetter("at"))


class SiteTaskCache(TaskCache):
    """Holds copies of one site's pages in memory. Its tasks are never stored."""

    def __init__(self, task_cache: TaskCache, site: str, at: float, since: float) -> None:
        """Restore the site's pages opened shortly before `at`, for example before a restart."""
        super().__init__(task_cache.db)
        start = at - _RESTORE_WINDOW_SECONDS
        for page_id in get_recent_page_ids(self.db, site, start, at, MAX_TASK_PAGES):
            if page := task_cache.get_page(page_id):
                self.get_site_page(page, since if page.opened.at >= since else 0)

    def get_page(self, page_id: str) -> Page | None:
        return self._pages.get(page_id)

    def get_task(self, task_id: str) -> Task | None:
        return self._tasks.get(task_id)

    def get_recent_tasks(self, at: float) -> list[Task]:
        started = (task for task in self._tasks.values() if task.started_at <= at)
        return nlargest(_RECENT_TASK_COUNT, started, key=attrgetter("active_at", "id"))

    def add_page(self, opened: PageOpened, assignment: Placed) -> Page:
        page = super().add_page(opened, assignment)
        if not isinstance(page.task, SiteTask):
            values = {field.name: getattr(page.task, field.name) for field in fields(Task)}
            page.task = self._tasks[assignment.task] = SiteTask(**values)
        return page

    def get_site_page(self, page: Page, since: float) -> Page:
        """Return the copy of `page`, creating it if needed. `since` is as in `assign_task`."""
        site_page = self.get_page(page.id) or self._copy_page(page, since)
        # These are the user's own requests, so they apply on every site of the task.
        site_page.task.note, site_page.task.correction = page.task.note, page.task.correction
        return site_page

    def _copy_page(self, page: Page, since: float) -> Page:
        self.evict_oldest()
        site_page = self.add_page(
            page.opened, assign_task(self, page.opened, since, use_store=False)
        )
        if page.results:
            site_page.results = page.results
            revise_assignment(self, site_page, page.opened.at)
        for event in _list_activity_events(page):
            apply_event(site_page, event)
        for field in fields(Page):
            if field.name not in ("task", "classified_totals"):
                setattr(site_page, field.name, copy(getattr(page, field.name)))
        site_page.visits = deepcopy(page.visits)
        task = site_page.task
        task.kept |= {url: kept for url, kept in page.task.kept.items() if kept.page == page.id}
        return site_page
