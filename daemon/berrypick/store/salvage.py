"""Recovers a corrupt database by copying its readable events to a new one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import msgspec

from berrypick.store import log
from berrypick.store.database import Connection, open_database, open_transaction

_FILE_SUFFIXES = ("-wal", "-shm", "")
_MAX_EVENT_ID = 2**40
_TABLES_WITHOUT_EVENTS = ("erased_spans", "filter_lists", "filter_rules")


def is_corruption_error(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _iterate_readable_events(db: Connection) -> Iterator[tuple[Any, ...]]:
    last_id, skip_count = 0, 0
    while last_id + skip_count < _MAX_EVENT_ID:
        try:
            query = "select id, client, cast(body as blob) from events where id > ? order by id"
            # One row per query: a cursor reads ahead, and would lose the last intact row.
            row = db.execute(f"{query} limit 1", (last_id + skip_count,)).fetchone()
        except sqlite3.DatabaseError:
            skip_count += 1 + skip_count // 32
            continue
        if row is None or row[0] <= last_id:
            return
        last_id, skip_count = row[0], 0
        yield row[1:]


def _copy_readable_rows(source: Connection, target: Connection) -> int:
    event_count = 0
    with suppress(sqlite3.DatabaseError):
        # Allows reading a file that is shorter than its header declares.
        source.execute("pragma writable_schema = on")
        for client, seq in source.execute("select id, seq from clients"):
            log.advance_seq(target, client, seq)
    for table in _TABLES_WITHOUT_EVENTS:
        with suppress(sqlite3.DatabaseError):
            rows = source.execute(f"select * from {table}")
            placeholders = ", ".join("?" * len(rows.description))
            target.executemany(f"insert or ignore into {table} values ({placeholders})", rows)
    for client, body in _iterate_readable_events(source):
        try:
            event = log.decode_event(body)
        except (msgspec.DecodeError, UnicodeError, TypeError):
            continue
        log.append_events(target, [event], client)
        if client:
            log.advance_seq(target, client, event.seq)
        event_count += 1
    return event_count


def salvage_database(path: Path, backup_path: Path) -> int:
    """Recover `path`, move the corrupt file to `backup_path`, and return the event count."""
    staging_path = path.with_name(f"{path.name}.salvaged")
    for suffix in _FILE_SUFFIXES:
        Path(f"{staging_path}{suffix}").unlink(missing_ok=True)
    with (
        closing(sqlite3.connect(path)) as source,
        closing(open_database(staging_path)) as target,
        open_transaction(target),
    ):
        event_count = _copy_readable_rows(source, target)
    backup_path.parent.mkdir(exist_ok=True)
    for suffix in _FILE_SUFFIXES:
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").replace(f"{backup_path}{suffix}")
    staging_path.replace(path)
    return event_count
