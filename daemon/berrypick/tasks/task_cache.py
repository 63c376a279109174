"""An in-memory cache of tasks. On a miss, a task is rebuilt from the event log."""

from bisect import insort
from dataclasses import dataclass
from heapq import nlargest
from operator import attrgetter

from berrypick.activity_periods import IDLE_SECONDS, apply_activity
from berrypick.protocol.capture import PageOpened
from berrypick.protocol.decisions import Placed
from berrypick.protocol.fields import PageEvent
from berrypick.store import log, tasks
from berrypick.store.database import Connection
from berrypick.tasks.boundary.list_features import ListSummary
from berrypick.tasks.model import Page, Task
from berrypick.tasks.reducer import apply_event

_MAX_CACHED_TASKS = 32
_MAX_RECENT_TASKS = 8
_MAX_PAGES_AWAITING_LIST = 8


@dataclass(slots=True)
class LinkCandidate:
    """An earlier search that a new one may continue. `summary` is None if it is not compared."""

    search: tasks.EarlierSearch
    query_score: float
    is_open: bool
    summary: ListSummary | None = None


class TaskCache:
    def __init__(self, db: Connection) -> None:
        self.db = db
        self._tasks: dict[str, Task] = {}
        self._pages: dict[str, Page] = {}
        self._link_candidates: dict[str, list[LinkCandidate]] = {}

    def get_cached_page(self, page_id: str) -> Page | None:
        return self._pages.get(page_id)

    def get_page(self, page_id: str) -> Page | None:
        """Return the page with `page_id`, or None if it is unknown or erased."""
        if page_id not in self._pages and (task_id := tasks.get_task_id(self.db, page_id)):
            self.get_task(task_id)
        return self._pages.get(page_id)

    def get_task(self, task_id: str) -> Task | None:
        # A cached page whose task is not cached has moved, though the store may not know it yet.
        is_unknown = task_id not in self._tasks and task_id not in self._pages
        if is_unknown and (link := tasks.get_thread_link(self.db, task_id)):
            thread, tentative = link
            assignment = Placed(
                at=0, page=task_id, task=task_id, thread=thread, tentative=tentative
            )
            for event in log.get_task_events(self.db, task_id):
                if isinstance(event, PageOpened):
                    self.add_page(event, assignment)
                elif isinstance(event, PageEvent):
                    apply_event(self._pages[event.page], event)
        return self._tasks.get(task_id)

    def get_recent_tasks(self, at: float) -> list[Task]:
        """Return the most recently active tasks started by `at` (Unix time), latest first."""
        for task_id in tasks.get_tasks_ending_between(
            self.db, at - IDLE_SECONDS, at + IDLE_SECONDS, _MAX_RECENT_TASKS
        ):
            self.get_task(task_id)
        started = (task for task in self._tasks.values() if task.started_at <= at)
        return nlargest(_MAX_RECENT_TASKS, started, key=attrgetter("active_at", "id"))

    def add_page(self, opened: PageOpened, assignment: Placed) -> Page:
        task = self._tasks.pop(assignment.task, None) or Task(
            assignment.task, assignment.thread, [], assignment.tentative
        )
        # Reinsert the task, so that the dictionary is in least recently used order.
        self._tasks[task.id] = task
        page = self._pages[opened.page] = Page(opened, task)
        task.pages.append(page)
        task.periods = apply_activity(task.periods, opened)
        return page

    def move_page(self, page: Page, assignment: Placed) -> None:
        """Apply `assignment` to `page`, which must be the only page of its task."""
        task = page.task
        if assignment.task == task.id:
            task.thread, task.tentative = assignment.thread, assignment.tentative
            return
        del self._tasks[task.id]
        page.task = self._tasks[assignment.task]
        insort(page.task.pages, page, key=attrgetter("opened.at"))
        page.task.periods = apply_activity(page.task.periods, page.opened)

    def set_link_candidates(self, page_id: str, candidates: list[LinkCandidate]) -> None:
        """Keep `candidates` until the list of `page_id` arrives."""
        self._link_candidates[page_id] = candidates
        if len(self._link_candidates) > _MAX_PAGES_AWAITING_LIST:
            del self._link_candidates[next(iter(self._link_candidates))]

    def pop_link_candidates(self, page_id: str) -> list[LinkCandidate]:
        return self._link_candidates.pop(page_id, [])

    def evict_oldest(self) -> None:
        """Evict the least recently used tasks. All their events must already be in the store."""
        while len(self._tasks) > _MAX_CACHED_TASKS:
            for page in self._tasks.pop(next(iter(self._tasks))).pages:
                del self._pages[page.id]
