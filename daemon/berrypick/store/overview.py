"""Queries for the dashboard's lists and counts of tasks and watches."""

import json
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from berrypick.protocol.fields import INTENTS, VerdictIntent
from berrypick.store.channels import ChannelIdentity
from berrypick.store.database import Connection

VERDICT_INTENTS: tuple[VerdictIntent, ...] = (*INTENTS, "unsure")


class TaskSummary(NamedTuple):
    """`name` defaults to the first query, then the first video title. `host` is a visited one."""

    id: str
    thread: str
    started_at: float
    ended_at: float
    active_seconds: float
    intent: VerdictIntent
    name: str | None
    site: str
    searches: int
    visits: int
    host: str | None
    videos: int


class WatchSummary(NamedTuple):
    """`seconds` is None for an imported watch."""

    at: float
    url: str
    title: str
    channel: str | None
    seconds: float | None


def get_task_summaries(db: Connection, task_ids: Iterable[str]) -> list[TaskSummary]:
    """Return the summaries of `task_ids`, newest first."""
    visits = "from derived_pages p join derived_visits v on v.page_id = p.id where p.task_id = t.id"
    plays = """from derived_pages p join events e on e.page_id = p.id
        where p.task_id = t.id and p.surface != 'search' and e.type = 'played'"""
    rows = db.execute(
        f"""select t.id, t.thread_id, t.started_at, t.ended_at, t.active_seconds,
            coalesce(t.intent, 'unsure'),
            coalesce(t.name, (select json_extract(e.body, '$.title') {plays}
                order by p.opened_at limit 1)),
            (select site from derived_pages where task_id = t.id order by opened_at limit 1),
            (select count(distinct query) from derived_pages where task_id = t.id),
            (select count(*) {visits}), (select v.host {visits}),
            (select count(distinct json_extract(e.body, '$.video.id')) {plays})
        from tasks t where t.id in (select value from json_each(?))
        order by t.started_at desc, t.id desc""",
        (json.dumps(list(task_ids)),),
    )
    return list(map(TaskSummary._make, rows))


def get_tasks_before(
    db: Connection, before: tuple[float, str], limit: int, intent: VerdictIntent | None = None
) -> dict[str, float]:
    """Return start times by id for `limit` tasks `before` (started_at, id), newest first."""
    rows = db.execute(
        """select id, started_at from derived_tasks where (started_at, id) < (?1, ?2)
        and (?3 is null or coalesce(intent, 'unsure') = ?3)
        order by started_at desc, id desc limit ?4""",
        (*before, intent, limit),
    )
    return dict(rows.fetchall())


def get_tasks_after(db: Connection, after: tuple[float, str], limit: int) -> list[str]:
    rows = db.execute(
        """select id from derived_tasks where (started_at, id) > (?, ?)
        order by started_at, id limit ?""",
        (*after, limit),
    )
    return [task_id for (task_id,) in rows]


def get_thread_tasks(db: Connection, thread: str, timestamp: float, limit: int) -> list[str]:
    """Return the ids of the `limit` tasks in `thread` that started nearest to `timestamp`."""
    rows = db.execute(
        "select id from derived_tasks where thread_id = ? order by abs(started_at - ?) limit ?",
        (thread, timestamp, limit),
    )
    return [task_id for (task_id,) in rows]


def count_thread_tasks(db: Connection, thread: str) -> int:
    row = db.execute("select count(*) from derived_tasks where thread_id = ?", (thread,)).fetchone()
    return int(row[0])


def count_intents_between(db: Connection, start: float, end: float) -> dict[VerdictIntent, int]:
    counts = ", ".join(
        f"count(*) filter (where coalesce(intent, 'unsure') = '{name}')" for name in VERDICT_INTENTS
    )
    row = db.execute(
        f"select {counts} from derived_tasks where started_at >= ? and started_at < ?", (start, end)
    ).fetchone()
    return dict(zip(VERDICT_INTENTS, row, strict=True))


def get_latest_watch_summaries(db: Connection, limit: int) -> list[WatchSummary]:
    rows = db.execute(
        """select started_at, url, title, channel, seconds + background_seconds from plays
        where watched order by started_at desc limit ?""",
        (limit,),
    )
    return list(map(WatchSummary._make, rows))


def find_watch_dates(db: Connection, since: float) -> dict[str, set[date]]:
    """Return, by channel key, the local dates on which it was watched at or after `since`."""
    rows = db.execute(
        """select distinct date(p.started_at, 'unixepoch', 'localtime'), c.name, c.id, c.handle
        from derived_plays p join derived_videos v on v.n = p.video
        join derived_channels c on c.n = v.channel_n where p.watched and p.started_at >= ?""",
        (since,),
    )
    dates: dict[str, set[date]] = {}
    for iso_date, *channel in rows:
        dates.setdefault(ChannelIdentity(*channel).key, set()).add(date.fromisoformat(iso_date))
    return dates
