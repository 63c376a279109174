"""Describes the recent threads that the user may want to continue."""

from math import inf
from typing import NamedTuple

from berrypick.durations import DAY
from berrypick.store import document_usage, highlights, trails
from berrypick.store.database import Connection
from berrypick.text.terms import get_query_key
from berrypick.text.urls import canonicalize_url

_MAX_AGE_SECONDS = 30 * DAY
_MAX_THREADS = 4
_MAX_THREAD_TASKS = 10


class ResumableThread(NamedTuple):
    """The counts cover the thread's latest tasks. `last_visit` is the last page opened in them."""

    name: str
    last_search: trails.PastSearch
    last_visit: trails.PastVisit | None
    task_count: int
    query_count: int
    kept_count: int
    note: str


def _describe_thread(db: Connection, thread_id: str) -> ResumableThread | None:
    task_ids = trails.get_earlier_tasks(db, thread_id, inf, _MAX_THREAD_TASKS)
    searches = [search for search in trails.get_task_searches(db, task_ids) if search.query]
    if not searches:
        return None
    visits = trails.get_page_visits(db, (search.page for search in searches))
    keeps = trails.get_keep_events(db, task_ids)
    return ResumableThread(
        name=trails.get_task_name(db, task_ids[0]) or searches[0].query,
        last_search=searches[-1],
        last_visit=visits[-1] if visits else None,
        task_count=len(task_ids),
        query_count=len({get_query_key(search.query) for search in searches}),
        kept_count=sum({canonicalize_url(keep.url): keep.kept for _, keep in keeps}.values()),
        note=document_usage.get_latest_note(db, task_ids),
    )


def find_resumable_threads(db: Connection, now: float) -> list[ResumableThread]:
    """Return up to `_MAX_THREADS` threads, the most recently active first."""
    thread_ids = highlights.get_resumable_threads(db, now - _MAX_AGE_SECONDS, _MAX_THREADS)
    return [thread for id_ in thread_ids if (thread := _describe_thread(db, id_))]
