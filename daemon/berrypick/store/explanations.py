"""Queries for `berrypick explain`: a page, and the decisions logged for it."""

from berrypick.protocol.messages import LoggedEvent
from berrypick.store.database import Connection
from berrypick.store.log import decode_event
from berrypick.text.terms import get_query_key

_RECENT_TASK_CONDITION = "task_id in (select id from derived_tasks order by ended_at desc limit 20)"
_SELECTOR_CONDITIONS = (
    "id = :selector",
    "task_id = :selector",
    "query_key = :key",
    "instr(lower(query), lower(:selector))",
)


def find_page(db: Connection, selector: str | None) -> str | None:
    """Return the id of the newest page with a verdict that matches `selector`.

    `selector` is a page id, a task id, a query or part of one. None matches any recent page.
    """
    for condition in _SELECTOR_CONDITIONS if selector else (_RECENT_TASK_CONDITION,):
        row = db.execute(
            f"""select id from derived_pages where {condition} and verdict_id is not null
            order by opened_at desc limit 1""",
            {"selector": selector, "key": get_query_key(selector or "")},
        ).fetchone()
        if row:
            return str(row[0])
    return None


def get_page_decisions(db: Connection, page_id: str) -> list[LoggedEvent]:
    """Return the verdicts and advice of `page_id`, oldest first."""
    rows = db.execute(
        "select body from events where page_id = ? and type in ('verdict', 'advice') order by id",
        (page_id,),
    )
    return [decode_event(body) for (body,) in rows]
