"""Queries for the exploration panel: the searches, visits and kept results of earlier tasks."""

import json
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from berrypick.protocol.actions import Kept
from berrypick.store.database import Connection

_MAX_SEARCHES_PER_TERM = 30


class PastSearch(NamedTuple):
    page: str
    task: str
    query: str
    at: float


class PastVisit(NamedTuple):
    page: str
    url: str
    title: str
    seconds: float | None


def get_earlier_tasks(db: Connection, thread: str, before: float, limit: int) -> list[str]:
    """Return the last `limit` non-tentative tasks of `thread` before `before`, oldest first."""
    rows = db.execute(
        """select id from (select id, started_at from derived_tasks
            where thread_id = ?1 and started_at < ?2 order by started_at desc limit 5 * ?3) t
        where exists (select 1 from derived_pages where task_id = t.id and not tentative)
        order by started_at desc limit ?3""",
        (thread, before, limit),
    )
    return [task for (task,) in rows][::-1]


def get_task_searches(db: Connection, tasks: Iterable[str]) -> list[PastSearch]:
    rows = db.execute(
        """select p.id, task_id, coalesce(query, ''), opened_at
        from json_each(?) cross join derived_pages p on task_id = value order by opened_at""",
        (json.dumps(list(tasks)),),
    )
    return list(map(PastSearch._make, rows))


def find_searches_sharing_terms(
    db: Connection, terms: Iterable[str], before: float
) -> list[PastSearch]:
    """Return, for each of `terms`, the latest searches that have it as a key term."""
    return [
        PastSearch._make(row)
        for term in terms
        for row in db.execute(
            """select p.id, task_id, query, opened_at
            from derived_query_terms cross join derived_pages p on p.id = page_id
            where term = ? and at < ? and query is not null order by at desc limit ?""",
            (term, before, _MAX_SEARCHES_PER_TERM),
        )
    ]


def get_page_visits(db: Connection, pages: Iterable[str]) -> list[PastVisit]:
    rows = db.execute(
        """select page_id, url, title, attended_seconds
        from json_each(?) cross join derived_visits on page_id = value order by opened_at""",
        (json.dumps(list(pages)),),
    )
    return list(map(PastVisit._make, rows))


def get_keep_events(db: Connection, tasks: Iterable[str]) -> list[tuple[str, Kept]]:
    """Return (task id, event) for each `Kept` event of `tasks`, in log order."""
    rows = db.execute(
        """select task_id, body from json_each(?) cross join derived_pages p on task_id = value
        cross join events e on e.page_id = p.id where e.type = 'keep' order by e.id""",
        (json.dumps(list(tasks)),),
    )
    return [(task, msgspec.json.decode(body, type=Kept)) for task, body in rows]


def get_task_name(db: Connection, task: str) -> str | None:
    row = db.execute("select name from tasks where id = ?", (task,)).fetchone()
    return row[0] if row else None
