"""Projects opened, kept and played items into the documents of the history index."""

from collections.abc import Sequence

import msgspec

from berrypick.protocol.actions import Kept, Note, Noted, Renamed
from berrypick.protocol.capture import Result, VisitLanded, VisitOpened
from berrypick.protocol.video import WATCH_URL, Played, Watched
from berrypick.store.database import Connection
from berrypick.store.document_indexing import (
    QUERY_SOURCE,
    TASK_SOURCE,
    DocumentUse,
    reindex_documents,
    set_passage,
    upsert_documents,
)
from berrypick.store.projections import register_projection, register_run_projection, split_run
from berrypick.text.urls import canonicalize_url

# A task's description is indexed again with each of its documents.
_MAX_DESCRIPTION_LENGTH = 1000

_decode_result = msgspec.json.Decoder(Result).decode


def _get_result(db: Connection, page_id: str, rank: int | None) -> Result | None:
    row = db.execute(
        """select json_extract(e.body, '$.results[' || r.position || ']') from derived_results r
        join events e on e.id = r.event_id where r.page_id = ? and r.engine_rank = ?""",
        (page_id, rank),
    ).fetchone()
    return _decode_result(row[0]) if row else None


def _get_task_description(db: Connection, task_id: str, event_id: int) -> str:
    """Return the task's user-given name and its note as one text, as they were at `event_id`."""
    rows = db.execute(
        """select type, coalesce(json_extract(body, '$.name'), json_extract(body, '$.note'))
        from task_actions where task_id = ? and type in ('rename', 'note') and event_id <= ?
        order by event_id""",
        (task_id, event_id),
    )
    latest = dict(rows.fetchall())
    note = msgspec.json.decode(latest.get("note", "{}"), type=Note)
    parts = (latest.get("rename"), *msgspec.structs.astuple(note))
    description = ". ".join(part for part in parts if part and isinstance(part, str))
    return description[:_MAX_DESCRIPTION_LENGTH]


def _record_use(db: Connection, event_id: int, page_id: str, use: DocumentUse) -> None:
    """Index `use`, with the query and the task description of the page that it came from."""
    if not use.url:
        return
    ((document_id, has_changed),) = upsert_documents(db, [use]).items()
    # A watch page has no query, so it takes that of the list it was opened from.
    page = db.execute(
        """select p.task_id, coalesce(p.query, s.query), coalesce(p.query_key, s.query_key)
        from derived_pages p left join derived_pages s on s.id = p.source_id where p.id = ?""",
        (page_id,),
    ).fetchone()
    task_id, query, query_key = page or ("", "", "")
    if query:
        has_changed |= set_passage(db, document_id, QUERY_SOURCE + query_key, query, use.at)
    if task_id and (description := _get_task_description(db, task_id, event_id)):
        has_changed |= set_passage(db, document_id, TASK_SOURCE + task_id, description, use.at)
    if has_changed:
        reindex_documents(db, [document_id])


def _describe_use(at: float, url: str, title: str, result: Result | None) -> DocumentUse:
    if result is None:
        return DocumentUse(at, url, title)
    title = title or result.title
    if video := result.video:
        return DocumentUse(at, WATCH_URL + video.id, title, video.channel or "", video.id)
    return DocumentUse(at, url, title, result.snippet)


@register_projection(VisitOpened)
def _index_visit(db: Connection, event: VisitOpened, event_id: int) -> None:
    result = _get_result(db, event.page, event.rank)
    if not (event.host_only or (result and result.host_only)):
        _record_use(
            db, event_id, event.page, _describe_use(event.at, event.url, event.title, result)
        )


@register_projection(VisitLanded)
def _index_host_only_visit(db: Connection, event: VisitLanded, event_id: int) -> None:
    if event.hop:
        return
    visit = db.execute(
        "select engine_rank, title, host_only from derived_visits where page_id = ? and id = ?",
        (event.page, event.visit),
    ).fetchone()
    result = _get_result(db, event.page, visit[0]) if visit else None
    if visit and (visit[2] or (result and result.host_only)):
        _record_use(db, event_id, event.page, _describe_use(event.at, event.url, visit[1], result))


@register_projection(Kept)
def _index_keep(db: Connection, event: Kept, event_id: int) -> None:
    if event.kept:
        listed = db.execute(
            "select engine_rank from results where page_id = ? and url = ?", (event.page, event.url)
        ).fetchone()
        result = _get_result(db, event.page, listed[0]) if listed else None
        _record_use(
            db, event_id, event.page, _describe_use(event.at, event.url, event.title, result)
        )
    db.execute(
        "update derived_documents set kept = ? where url_key = ?",
        (event.kept, canonicalize_url(event.url)),
    )


def _describe_play(event: Played | Watched) -> DocumentUse:
    video = event.video
    return DocumentUse(event.at, WATCH_URL + video.id, event.title, video.channel or "", video.id)


@register_projection(Played)
def _index_play(db: Connection, event: Played, event_id: int) -> None:
    _record_use(db, event_id, event.page, _describe_play(event))


@register_run_projection(Watched)
def _index_watches(db: Connection, events: Sequence[Watched]) -> None:
    for batch in split_run(events, lambda event: canonicalize_url(WATCH_URL + event.video.id)):
        is_stale = upsert_documents(db, list(map(_describe_play, batch)))
        reindex_documents(db, [document_id for document_id in is_stale if is_stale[document_id]])


def _index_task_description(db: Connection, event: Noted | Renamed, event_id: int) -> None:
    page = db.execute("select task_id from derived_pages where id = ?", (event.page,)).fetchone()
    if not (page and (task_id := page[0])):
        return
    urls = db.execute(
        """select url from derived_pages p join visits v on v.page_id = p.id where task_id = ?1
        union select url from derived_pages p join plays v on v.page_id = p.id
        where task_id = ?1
        union select json_extract(body, '$.url') from task_actions
        where task_id = ?1 and type = 'keep' and event_id < ?2""",
        (task_id, event_id),
    ).fetchall()
    description = _get_task_description(db, task_id, event_id)
    for (url,) in urls:
        row = db.execute(
            "select id from derived_documents where url_key = ?", (canonicalize_url(url),)
        ).fetchone()
        if row and set_passage(db, row[0], TASK_SOURCE + task_id, description, event.at):
            reindex_documents(db, [row[0]])


register_projection(Noted)(_index_task_description)
register_projection(Renamed)(_index_task_description)
