"""Projects tasks, which aggregate their pages."""

from berrypick.activity_periods import Period, apply_activity
from berrypick.protocol.actions import Corrected
from berrypick.protocol.capture import PageOpened
from berrypick.protocol.decisions import BERRY_PICKING_COLUMNS, Placed, Verdict
from berrypick.store.database import Connection
from berrypick.store.projections import register_projection
from berrypick.store.task_activity import encode_period_columns, read_periods, recompute_periods
from berrypick.text.terms import extract_key_terms

_UPSERT_FEATURES = f"""insert or replace into derived_berry_picking
    select task_id{", ?" * len(BERRY_PICKING_COLUMNS)} from derived_pages
    where id = ? and task_id is not null"""


def _write_task(db: Connection, task_id: str, periods: list[Period]) -> None:
    """Replace the row of a task that gained or lost pages, or delete it if none is left."""
    db.execute("delete from derived_tasks where id = ?", (task_id,))
    if periods:
        db.execute(
            """insert into derived_tasks
            (id, thread_id, started_at, ended_at, active_seconds, periods, intent)
            select task_id, min(thread_id), :started_at, :ended_at, :active_seconds, :periods,
                (select json_extract(e.body, '$.intent') from events e where e.id = (
                    select max(verdict_id) from derived_pages where task_id = :task))
            from derived_pages where task_id = :task group by task_id""",
            {"task": task_id, **encode_period_columns(periods)},
        )


@register_projection(PageOpened)
def _index_query_terms(db: Connection, event: PageOpened, _: int) -> None:
    if event.query and event.page_number == 1:
        db.executemany(
            "insert or ignore into derived_query_terms values (?, ?, ?)",
            [(term, int(event.at), event.page) for term in extract_key_terms(event.query)],
        )


@register_projection(Placed)
def _assign_page(db: Connection, event: Placed, event_id: int) -> None:
    page = db.execute(
        "select task_id, opened_at, site from derived_pages where id = ?", (event.page,)
    ).fetchone()
    if page is None:
        return
    previous_task, opened_at, site = page
    db.execute(
        "update derived_pages set task_id = ?, thread_id = ?, tentative = ? where id = ?",
        (event.task, event.thread, event.tentative, event.page),
    )
    if previous_task in (None, event.task):
        opened = PageOpened(at=opened_at, page=event.page, site=site)
        _write_task(db, event.task, apply_activity(read_periods(db, event.task), opened))
        return
    for task_id in (previous_task, event.task):
        _write_task(db, task_id, recompute_periods(db, task_id, event_id))
        # The features describe the previous pages. The next verdict replaces them.
        db.execute("delete from derived_berry_picking where task_id = ?", (task_id,))


@register_projection(Verdict)
def _apply_verdict(db: Connection, event: Verdict, event_id: int) -> None:
    db.execute(
        "update derived_pages set intent = ?, verdict_id = ? where id = ?",
        (event.intent, event_id, event.page),
    )
    db.execute(
        """update derived_tasks set intent = ?
        where id = (select task_id from derived_pages where id = ?)""",
        (event.intent, event.page),
    )
    if event.berry_picking:
        db.execute(_UPSERT_FEATURES, (*event.berry_picking, event.page))


@register_projection(Corrected)
def _insert_correction(db: Connection, event: Corrected, event_id: int) -> None:
    db.execute(
        "insert or replace into derived_corrections values (?, ?, ?, ?)",
        (event_id, event.page, event.at, event.intent),
    )
