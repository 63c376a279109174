"""Queries for task segmentation: stored tasks, and earlier searches that a query may resume."""

from sqlite3 import Cursor
from typing import NamedTuple

from berrypick.protocol.capture import ListRead, Result
from berrypick.store.database import Connection
from berrypick.store.log import decode_event

_MAX_SEARCHES_PER_TERM = 3


class EarlierSearch(NamedTuple):
    query: str
    at: float
    page: str
    task: str
    thread: str
    tentative: bool


_SELECT_SEARCH = "select p.query, p.opened_at, p.id, p.task_id, p.thread_id, p.tentative"


def _parse_search_rows(rows: Cursor) -> list[EarlierSearch]:
    return [EarlierSearch._make((*row, bool(tentative))) for *row, tentative in rows]


def get_task_id(db: Connection, page_id: str) -> str | None:
    row = db.execute("select task_id from derived_pages where id = ?", (page_id,)).fetchone()
    return row[0] if row else None


def get_thread_link(db: Connection, task_id: str) -> tuple[str, bool] | None:
    """Return (thread id, whether the link is tentative) for `task_id`, or None if unknown."""
    row = db.execute(
        "select min(thread_id), min(tentative) from derived_pages where task_id = ?", (task_id,)
    ).fetchone()
    return (row[0], bool(row[1])) if row[0] else None


def get_tasks_ending_between(
    db: Connection, earliest: float, latest: float, limit: int
) -> list[str]:
    rows = db.execute(
        """select id from derived_tasks where ended_at between ? and ?
        order by ended_at desc limit ?""",
        (earliest, latest, limit),
    )
    return [task_id for (task_id,) in rows]


def get_last_searches(db: Connection, before: float, limit: int) -> list[EarlierSearch]:
    """Return the last search of each of the last `limit` tasks that ended by `before`."""
    rows = db.execute(
        f"""{_SELECT_SEARCH} from (select id from derived_tasks where ended_at <= ?
            order by ended_at desc limit ?) t
        join derived_pages p on p.id = (select id from derived_pages
            where task_id = t.id and query_key is not null order by opened_at desc limit 1)""",
        (before, limit),
    )
    return _parse_search_rows(rows)


def find_searches_with_term(db: Connection, term: str, before: float) -> list[EarlierSearch]:
    rows = db.execute(
        f"""{_SELECT_SEARCH} from derived_query_terms t join derived_pages p on p.id = t.page_id
        where t.term = ? and t.at <= ? and p.task_id is not null and p.query is not null
        order by t.at desc limit ?""",
        (term, before, _MAX_SEARCHES_PER_TERM),
    )
    return _parse_search_rows(rows)


def get_page_results(db: Connection, page_id: str) -> list[Result]:
    """Return the results that were read together with the top result of `page_id`."""
    row = db.execute(
        """select e.body from derived_results r join events e on e.id = r.event_id
        where r.page_id = ? order by r.engine_rank limit 1""",
        (page_id,),
    ).fetchone()
    return event.results if row and isinstance(event := decode_event(row[0]), ListRead) else []
