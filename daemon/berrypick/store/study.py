"""Queries on a participant's study log."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import msgspec

from berrypick.protocol.messages import LoggedEvent
from berrypick.protocol.study import Answered
from berrypick.store.database import Connection
from berrypick.store.erasure_files import delete_database
from berrypick.store.log import decode_event
from berrypick.store.read_only import get_column_names, open_snapshot, select_view_rows

Row = dict[str, Any]

_MAX_CLOCK_SKEW_SECONDS = 60
_decode_answer = msgspec.json.Decoder(Answered).decode


def iterate_view_rows(db: Connection, view: str) -> Iterator[Row]:
    rows = select_view_rows(db, view)
    names = get_column_names(rows)
    return (dict(zip(names, row, strict=True)) for row in rows)


def iterate_events(db: Connection) -> Iterator[LoggedEvent]:
    return (decode_event(body) for (body,) in db.execute("select body from events order by id"))


def copy_log(source_path: Path, target_path: Path) -> None:
    """Replace the database at `target_path` with a snapshot of `source_path`."""
    with open_snapshot(source_path) as source:
        delete_database(target_path)
        target_path.touch(mode=0o600)
        with closing(sqlite3.connect(target_path)) as target:
            source.backup(target)


def get_item_ids(db: Connection) -> dict[str, set[str]]:
    """Return the ids of the log's pages, visits and answers, by the noun that counts them."""
    return {
        "page": {page for (page,) in db.execute("select id from pages")},
        "opened result": {key for (key,) in db.execute("select page_id || ' ' || id from visits")},
        "answer": set(get_answers(db)),
    }


def get_visit_titles(db: Connection) -> dict[tuple[str, str], str]:
    """Return the title, or else the URL, of each visit, by (page id, visit id)."""
    rows = db.execute("select page_id, id, title, url from visits")
    return {(page, visit): title or url for page, visit, title, url in rows}


def get_assignments(db: Connection) -> dict[str, tuple[str | None, int | None]]:
    """Return (condition, trial) by page id."""
    rows = db.execute(
        """select page_id, json_extract(body, '$.condition'), json_extract(body, '$.trial')
        from events where type = 'assigned'"""
    )
    return {page: (condition, trial) for page, condition, trial in rows}


def get_event_page_ids(db: Connection, event_type: str) -> set[str]:
    rows = db.execute("select page_id from events where type = ?", (event_type,))
    return {page for (page,) in rows}


def get_trial_pages(db: Connection, trial: int, started_at: float) -> list[str]:
    rows = db.execute(
        """select page_id from events where at >= ? and type = 'assigned'
        and json_extract(body, '$.trial') = ? order by id""",
        (started_at, trial),
    )
    return [page for (page,) in rows]


def get_answers(db: Connection) -> dict[str, Answered]:
    """Return the answers by prompt id."""
    rows = db.execute("select body from events indexed by answers_given where type = 'answer'")
    return {answer.prompt: answer for answer in (_decode_answer(body) for (body,) in rows)}


def get_shown_ranks(db: Connection) -> dict[tuple[str, str], int]:
    """Return the displayed rank of each visited result, by (page id, visit id)."""
    rows = db.execute(
        """select page_id, id, shown_rank
        from derived_visits join derived_results using (page_id, engine_rank)"""
    )
    return {(page, visit): rank for page, visit, rank in rows}


def count_clock_jumps(db: Connection) -> int:
    """Count backward jumps in each client's page times. A forward jump looks like idleness."""
    (jump_count,) = db.execute(
        """select count(*) from (select lag(at) over (partition by client order by seq) - at as back
        from events where type = 'page') where back > ?""",
        (_MAX_CLOCK_SKEW_SECONDS,),
    ).fetchone()
    return int(jump_count)
