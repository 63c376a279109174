"""Queries for intent classification and training: corrections, features and finished tasks."""

from typing import NamedTuple

import msgspec

from berrypick.protocol.decisions import BERRY_PICKING_COLUMNS, Verdict
from berrypick.protocol.fields import Intent
from berrypick.store.database import Connection

_FEATURE_COLUMNS = ", ".join(f"ifnull({column}, 0)" for column in BERRY_PICKING_COLUMNS)
_decode_verdict = msgspec.json.Decoder(Verdict).decode


class CorrectionRecord(NamedTuple):
    """`query` is that of the corrected page, or the one before it in its task, or empty."""

    task: str
    at: float
    site: str
    query: str
    intent: Intent | None


class FinishedTask(NamedTuple):
    """`query` is the first query.

    `opened` counts distinct results, `read` those with long dwell.
    """

    id: str
    started_at: float
    site: str
    query: str
    queries: int
    opened: int
    read: int
    seconds: float
    correction: Intent | None
    verdict: Verdict


def get_latest_corrections(db: Connection, limit: int) -> list[CorrectionRecord]:
    """Return the last `limit` corrections, oldest first."""
    rows = db.execute(
        """select p.task_id, c.at, p.site, ifnull((select query from derived_pages
            where task_id = p.task_id and opened_at <= p.opened_at and query is not null
            order by opened_at desc limit 1), ''), c.intent
        from derived_corrections c cross join derived_pages p on p.id = c.page_id
        order by c.event_id desc limit ?""",
        (limit,),
    )
    return list(map(CorrectionRecord._make, rows))[::-1]


def get_past_features(
    db: Connection, query_key: str, before: float, limit: int
) -> dict[str, dict[str, float]]:
    """Return, by task id, the Berry Picking features of the last `limit` searches for the key."""
    rows = db.execute(
        f"""select task_id, {_FEATURE_COLUMNS} from (select task_id from derived_pages
            where query_key = ? and opened_at < ? order by opened_at desc limit ?)
        left join derived_berry_picking using (task_id) where task_id is not null""",
        (query_key, before, limit),
    )
    return {task: dict(zip(BERRY_PICKING_COLUMNS, row, strict=True)) for task, *row in rows}


def count_training_updates(db: Connection, since: float, limit: int) -> tuple[int, int]:
    """Return the counts of corrections and ended tasks after `since`, each at most `limit`."""
    corrections, tasks = db.execute(
        """select (select count(*) from (select at from derived_corrections
                order by event_id desc limit :limit) where at > :since),
            (select count(*) from (select 1 from derived_tasks
                where ended_at > :since limit :limit))""",
        {"since": since, "limit": limit},
    ).fetchone()
    return corrections, tasks


def get_last_activity_time(db: Connection) -> float:
    (at,) = db.execute(
        """select max(ifnull((select max(ended_at) from derived_tasks), 0),
            ifnull((select max(at) from derived_corrections), 0))"""
    ).fetchone()
    return float(at)


def get_finished_tasks(
    db: Connection, ended_by: float, read_seconds: float, limit: int
) -> list[FinishedTask]:
    """Return the last `limit` tasks ended by `ended_by` and the last `limit` corrected ones.

    They are ordered oldest first. A result counts as read from `read_seconds` of dwell time.
    """
    rows = db.execute(
        """with chosen (id) as (
            select * from (select id from derived_tasks where ended_at <= :ended_by
                order by ended_at desc limit :limit)
            union select * from (select task_id from derived_corrections
                join derived_pages on id = page_id order by event_id desc limit :limit))
        select t.id, t.started_at, min(p.site),
            ifnull((select query from derived_pages where task_id = t.id and query is not null
                order by opened_at limit 1), ''),
            count(distinct p.query_key), count(distinct v.url_key),
            count(distinct iif(v.attended_seconds >= :read, v.url_key, null)),
            t.active_seconds, t.correction,
            (select body from events where id = (
                select max(verdict_id) from derived_pages where task_id = t.id)) as verdict
        from chosen cross join tasks t using (id) join derived_pages p on p.task_id = t.id
        left join derived_visits v on v.page_id = p.id
        group by t.id having verdict is not null order by t.started_at, t.id""",
        {"ended_by": ended_by, "read": read_seconds, "limit": limit},
    )
    return [FinishedTask._make((*row, _decode_verdict(body))) for *row, body in rows]
