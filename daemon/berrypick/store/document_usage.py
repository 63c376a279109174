"""Queries on how documents were used: visits, plays, and dismissals from the history card."""

from typing import NamedTuple

from berrypick.store.database import Connection
from berrypick.store.documents import Document

_MAX_VISITS = 8
_DWELL = """(v.attended_seconds + (select total(h.attended_seconds) from derived_hops h
    where h.page_id = v.page_id and h.visit_id = v.id))"""


class DocumentVisit(NamedTuple):
    """One visit or play. `seconds` includes the trail after the page, and is None if unknown.

    `is_last` is true if no other page or video was opened later in the task.
    """

    at: float
    seconds: float | None
    query: str | None
    task_id: str | None
    is_last: bool


def get_document_visits(db: Connection, document: Document) -> list[DocumentVisit]:
    """Return the latest visits or plays of `document`, latest first."""
    rows = []
    if document.video_id:
        rows = db.execute(
            """select v.started_at, v.media_seconds, coalesce(p.query, s.query), p.task_id,
                p.task_id is not null and not exists (select 1 from derived_pages q
                    cross join derived_plays w on w.page_id = q.id
                    where q.task_id = p.task_id and w.started_at > v.started_at)
            from derived_videos d cross join derived_plays v on v.video = d.n
            left join derived_pages p on p.id = v.page_id
            left join derived_pages s on s.id = p.source_id
            where d.id = ? order by v.started_at desc limit ?""",
            (document.video_id, _MAX_VISITS),
        ).fetchall()
    if not rows:
        rows = db.execute(
            f"""select v.opened_at, {_DWELL}, p.query, p.task_id,
                not exists (select 1 from derived_pages q
                    cross join derived_visits w on w.page_id = q.id
                    where q.task_id = p.task_id and w.opened_at > v.opened_at)
            from derived_visits v cross join derived_pages p on p.id = v.page_id
            where v.url_key = ? order by v.opened_at desc limit ?""",
            (document.url_key, _MAX_VISITS),
        ).fetchall()
    return list(map(DocumentVisit._make, rows))


def find_final_url_key(db: Connection, task_id: str, min_seconds: float) -> str | None:
    """Return the URL key of the task's last visit that is not shorter than `min_seconds`."""
    row = db.execute(
        f"""select v.url_key from derived_pages p cross join derived_visits v on v.page_id = p.id
        where p.task_id = ?1 and coalesce({_DWELL}, ?2) >= ?2 order by v.opened_at desc limit 1""",
        (task_id, min_seconds),
    ).fetchone()
    return row[0] if row else None


def get_dismissals(db: Connection, url_key: str) -> list[tuple[str, str | None, str]]:
    """Return (task id, thread id, query) of each page on which `url_key` was dismissed.

    The thread id is None if it is tentative. An empty `url_key` selects dismissals of threads.
    """
    return db.execute(
        """select task_id, iif(tentative, null, thread_id), coalesce(query, '')
        from derived_card_entries c cross join derived_pages p on p.id = c.page_id
        where dismissed and url_key = ?""",
        (url_key,),
    ).fetchall()


def get_latest_note(db: Connection, task_ids: list[str]) -> str:
    """Return the `what` of the note of the last of `task_ids` that has one."""
    query = "select json_extract(note, '$.what') from tasks where id = ?"
    notes = (note for task_id in reversed(task_ids) for (note,) in db.execute(query, (task_id,)))
    return next(filter(None, notes), "")
