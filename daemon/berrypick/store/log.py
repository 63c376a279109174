"""Appends to and reads the event log."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice

import msgspec

from berrypick.protocol import MAX_BATCH_EVENTS
from berrypick.protocol.fields import PageEvent
from berrypick.protocol.messages import LoggedEvent
from berrypick.store.database import Connection
from berrypick.store.erasure_index import index_complete_blocks
from berrypick.store.projections import get_run_projections, project_event

_INSERT_EVENT = """insert into events (at, type, page_id, client, seq, body)
    values (?, ?, ?, ?, ?, ?)"""
_encode_event = msgspec.json.Encoder().encode
decode_event = msgspec.json.Decoder(LoggedEvent).decode


def _build_rows(events: list[LoggedEvent], client: str | None) -> list[tuple[object, ...]]:
    """Return the rows of `events`, which all have the same type."""
    tag = events[0].__struct_config__.tag
    return [
        (
            event.at,
            tag,
            event.page if isinstance(event, PageEvent) else None,
            client if event.seq else None,
            event.seq or None,
            _encode_event(event).decode(),
        )
        for event in events
    ]


def append_events(db: Connection, events: Iterable[LoggedEvent], client: str | None = None) -> None:
    """Append `events` and update the projections. `db` must be in a transaction."""
    for event_type, run in groupby(events, type):
        if run_projections := get_run_projections(event_type):
            while chunk := list(islice(run, MAX_BATCH_EVENTS)):
                db.executemany(_INSERT_EVENT, _build_rows(chunk, client))
                for run_projection in run_projections:
                    run_projection(db, chunk)
        else:
            for event in run:
                cursor = db.execute(_INSERT_EVENT, _build_rows([event], client)[0])
                project_event(db, event, cursor.lastrowid or 0)
    index_complete_blocks(db)


def get_last_seq(db: Connection, client: str) -> int:
    row = db.execute("select seq from clients where id = ?", (client,)).fetchone()
    return int(row[0]) if row else 0


def advance_seq(db: Connection, client: str, seq: int) -> None:
    db.execute(
        """insert into clients (id, seq) values (?, ?)
        on conflict (id) do update set seq = excluded.seq where excluded.seq > seq""",
        (client, seq),
    )


def get_erased_spans(db: Connection) -> list[tuple[float, float]]:
    return db.execute("select since, until from erased_spans").fetchall()


def get_task_pages(db: Connection, task_id: str) -> list[tuple[str, float, str | None]]:
    """Return (id, opened_at, query) for each page of `task_id`."""
    query = "select id, opened_at, query from derived_pages where task_id = ?"
    return db.execute(query, (task_id,)).fetchall()


def get_task_events(db: Connection, task_id: str) -> Iterator[LoggedEvent]:
    """Yield the events of the pages currently in `task_id`, in log order."""
    rows = db.execute(
        """select e.body from derived_pages p join events e on e.page_id = p.id
        where p.task_id = ? order by e.id""",
        (task_id,),
    )
    return (decode_event(body) for (body,) in rows.fetchall())
