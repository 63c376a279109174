"""Stores each task's periods of activity, as `berrypick.activity_periods` defines them."""

from collections.abc import Sequence
from typing import get_args

import msgspec

from berrypick.activity_periods import (
    ActivityEvent,
    Period,
    apply_activity,
    compute_periods,
    sum_active_seconds,
)
from berrypick.protocol.capture import PageViewed
from berrypick.store.database import Connection

_decode_periods = msgspec.json.Decoder(list[Period]).decode
_decode_event = msgspec.json.Decoder(ActivityEvent).decode
_EVENT_TYPES = ", ".join(
    f"'{event_type.__struct_config__.tag}'" for event_type in get_args(ActivityEvent)
)


def encode_period_columns(periods: list[Period]) -> dict[str, float | str]:
    """Return the columns of `derived_tasks` that depend on `periods`, which is not empty."""
    return {
        "started_at": periods[0].start,
        "ended_at": periods[-1].end,
        "active_seconds": sum_active_seconds(periods),
        "periods": msgspec.json.encode([list(map(float, period)) for period in periods]).decode(),
    }


def read_periods(db: Connection, task_id: str) -> list[Period]:
    row = db.execute("select periods from derived_tasks where id = ?", (task_id,)).fetchone()
    return _decode_periods(row[0]) if row else []


def recompute_periods(db: Connection, task_id: str, last_event_id: int) -> list[Period]:
    """Reduce the events of the task's current pages, up to `last_event_id`."""
    rows = db.execute(
        f"""select e.body from derived_pages p join events e on e.page_id = p.id
        where p.task_id = ? and e.id <= ? and e.type in ({_EVENT_TYPES}) order by e.id""",
        (task_id, last_event_id),
    )
    return compute_periods(_decode_event(body) for (body,) in rows)


def record_activity(db: Connection, event: ActivityEvent, previous_seconds: float = 0) -> None:
    """Apply `event` to the task of its page. See `apply_activity` for `previous_seconds`."""
    row = db.execute(
        """select t.id, t.periods from derived_pages p join derived_tasks t on t.id = p.task_id
        where p.id = ?""",
        (event.page,),
    ).fetchone()
    if row is None:
        return
    stored = _decode_periods(row[1])
    periods = apply_activity(stored, event, previous_seconds)
    if periods != stored:
        _update_periods(db, row[0], periods)


def record_view_activity(db: Connection, events: Sequence[PageViewed]) -> None:
    """Apply `events` in order, reading and writing each task once. Call before storing totals."""
    rows = db.execute(
        """select p.id, p.attended_seconds, t.id, t.periods from json_each(?)
        cross join derived_pages p on p.id = value
        cross join derived_tasks t on t.id = p.task_id""",
        (msgspec.json.encode({event.page for event in events}).decode(),),
    ).fetchall()
    pages = {page_id: (seconds, task_id) for page_id, seconds, task_id, _ in rows}
    stored = {task_id: _decode_periods(periods) for _, _, task_id, periods in rows}
    current = dict(stored)
    for event in events:
        if event.page in pages:
            seconds, task_id = pages[event.page]
            current[task_id] = apply_activity(current[task_id], event, seconds)
            pages[event.page] = (max(seconds, event.attended), task_id)
    for task_id, periods in current.items():
        if periods != stored[task_id]:
            _update_periods(db, task_id, periods)


def _update_periods(db: Connection, task_id: str, periods: list[Period]) -> None:
    db.execute(
        """update derived_tasks set ended_at = :ended_at, active_seconds = :active_seconds,
        periods = :periods where id = :task""",
        {"task": task_id, **encode_period_columns(periods)},
    )
