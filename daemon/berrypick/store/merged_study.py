"""The merged study database: all participants' rows, under the same views as a home."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

from berrypick.errors import BerrypickError
from berrypick.store.bundle_tables import TABLES
from berrypick.store.database import Connection, open_transaction
from berrypick.store.read_only import open_snapshot
from berrypick.store.study_views import replace_measure_views

PageRow = tuple[str, float, str, str | None]

_APPLICATION_ID = int.from_bytes(b"BPst")
# Raised whenever a table, column or view is added.
_SCHEMA_VERSION = 2
_KEY_COLUMNS = {
    "tasks": "id",
    "berry_picking_tasks": "task_id",
    "trials": "trial",
    "answers": "question",
}
PARTICIPANT_COLUMNS = (
    {"participant": "text", "bundle": "integer"}
    | dict.fromkeys(("study", "title", "study_version", "study_digest", "text", "design"), "text")
    | dict.fromkeys(("all_conditions", "conditions", "berrypick", "model", "site_rules"), "text")
    | {"consented_at": "real", "ended_at": "real", "withdrawn": "integer", "exported_at": "real"}
    | {"paused_seconds": "real", "left_out": "integer", "clock_jumps": "integer", "collect": "text"}
)


def is_merged(db: Connection) -> bool:
    return bool(db.execute("pragma application_id").fetchone()[0] == _APPLICATION_ID)


def _get_schema_version(db: Connection) -> int:
    return int(db.execute("pragma user_version").fetchone()[0])


def _upgrade_schema(db: Connection) -> None:
    """Add the tables, columns and views that are missing, which is all of them in a new file."""
    columns_by_table: dict[str, Iterable[str]] = {"participants": PARTICIPANT_COLUMNS}
    columns_by_table |= {name: table.columns for name, table in TABLES.items()}
    with open_transaction(db):
        db.execute(f"pragma application_id = {_APPLICATION_ID}")
        db.execute(f"pragma user_version = {_SCHEMA_VERSION}")
        for name, columns in columns_by_table.items():
            constraint = "primary key" if name == "participants" else ""
            db.execute(f"create table if not exists merged_{name} (participant {constraint})")
            existing = {row[1] for row in db.execute(f"pragma table_info(merged_{name})")}
            for column in columns:
                if column not in existing:
                    db.execute(f"alter table merged_{name} add column {column}")
            db.execute(f"create view if not exists {name} as select * from merged_{name}")
        for name, table in TABLES.items():
            key = f"participant, {table.page or _KEY_COLUMNS[name]}"
            db.execute(f"create index if not exists {name}_by_key on merged_{name} ({key})")
        replace_measure_views(db)


@contextmanager
def open_merged_snapshot(path: Path) -> Iterator[Connection]:
    """Open `path` for reading. A file of an earlier release is read through an upgraded copy."""
    with open_snapshot(path) as db:
        if not (is_merged(db) and get_study_id(db)):
            raise BerrypickError(
                f"{path} is not a merged study. `berrypick study merge` makes one."
            )
        if _get_schema_version(db) >= _SCHEMA_VERSION:
            yield db
            return
        with closing(sqlite3.connect("", isolation_level=None)) as copy:
            db.backup(copy)
            _upgrade_schema(copy)
            yield copy


@contextmanager
def open_merged_database(path: Path) -> Iterator[Connection]:
    """Open or create the merged database at `path`. Any other file is an error."""
    if not path.exists():
        path.touch(mode=0o600)
    with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as db:
        try:
            if not path.stat().st_size:
                _upgrade_schema(db)
            is_merged_study = is_merged(db)
        except sqlite3.DatabaseError as error:
            raise BerrypickError(f"{path} cannot hold a merged study: {error}.") from error
        if not is_merged_study:
            raise BerrypickError(f"{path} is not a merged study. Choose another name.")
        if _get_schema_version(db) > _SCHEMA_VERSION:
            raise BerrypickError(f"{path} was written by a newer Berrypick. Upgrade to add to it.")
        if _get_schema_version(db) < _SCHEMA_VERSION:
            _upgrade_schema(db)
        # Rows omitted from a later bundle must not remain in free pages.
        db.execute("pragma secure_delete = on")
        try:
            yield db
        finally:
            with open_transaction(db):
                replace_measure_views(db)


def get_study_id(db: Connection) -> str | None:
    row = db.execute("select study from participants").fetchone()
    return str(row[0]) if row else None


def get_latest_bundle_number(db: Connection, participant: str) -> int:
    row = db.execute("select bundle from participants where participant = ?", (participant,))
    return int((row.fetchone() or [0])[0])


def replace_participant(
    db: Connection,
    participant_row: dict[str, Any],
    chunks: Iterable[tuple[str, Sequence[tuple[Any, ...]]]],
) -> None:
    """Atomically replace a participant's rows. Each of `chunks` is (table name, rows)."""
    participant = participant_row["participant"]
    with open_transaction(db):
        for name in ("participants", *TABLES):
            db.execute(f"delete from merged_{name} where participant = ?", (participant,))
        placeholders = ", ".join(f":{column}" for column in participant_row)
        columns = ", ".join(participant_row)
        db.execute(
            f"insert into merged_participants ({columns}) values ({placeholders})",
            participant_row,
        )
        for name, rows in (chunk for chunk in chunks if chunk[1]):
            # Rows of an earlier bundle format lack the last columns.
            columns = ", ".join(list(TABLES[name].columns)[: len(rows[0])])
            db.executemany(
                f"insert into merged_{name} (participant, {columns}) "
                f"values (?{', ?' * len(rows[0])})",
                ((participant, *row) for row in rows),
            )


def group_pages_by_task(db: Connection) -> Iterator[tuple[str, str, list[PageRow]]]:
    """Yield (participant, task id, pages) by start time. A page is (id, time, site, query)."""
    rows = db.execute(
        """select participant, task_id, id, opened_at, site, query from pages order by participant,
        min(opened_at) over (partition by participant, task_id), task_id, opened_at"""
    )
    for (participant, task), pages in groupby(rows, lambda row: row[:2]):
        yield participant, task, [page[2:] for page in pages]


def get_page_results(db: Connection, participant: str, page: str) -> sqlite3.Cursor:
    return db.execute(
        """select engine_rank, url, title, snippet from results
        where participant = ? and page_id = ? order by 1""",
        (participant, page),
    )


def get_page_visits(db: Connection, participant: str, page: str) -> sqlite3.Cursor:
    return db.execute(
        """select engine_rank, url, opened_at, attended_seconds from visits
        where participant = ? and page_id = ? order by 3""",
        (participant, page),
    )
