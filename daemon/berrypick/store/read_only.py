"""Read-only access to a home's database, a backup or a merged study."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from berrypick.errors import BerrypickError
from berrypick.store.database import Connection, needs_upgrade, upgrade_database
from berrypick.store.uris import build_database_uri


@contextmanager
def open_snapshot(path: Path) -> Iterator[Connection]:
    """Yield a consistent read-only snapshot of the database at `path`.

    A log from an earlier release, such as a backup, is read through an upgraded temporary copy.
    """
    with open_read_only(path) as db:
        if not needs_upgrade(db):
            yield db
            return
        # SQLite unlinks the file of an unnamed database as soon as it has opened it.
        with closing(sqlite3.connect("", isolation_level=None)) as copy:
            db.backup(copy)
            db.rollback()
            upgrade_database(copy, None)
            _forbid_writes(copy)
            yield copy


@contextmanager
def open_read_only(path: Path) -> Iterator[Connection]:
    """Open a read transaction on the file as it is stored, whatever its schema version."""
    uri = build_database_uri(path.absolute(), "ro")
    with closing(sqlite3.connect(uri, timeout=30, isolation_level=None, uri=True)) as db:
        try:
            _forbid_writes(db)
            has_pages_view = "pages" in get_view_names(db)
        except sqlite3.DatabaseError as error:
            raise BerrypickError(f"{path} cannot be read: {error}.") from error
        if not has_pages_view:
            raise BerrypickError(f"{path} is not a Berrypick database.")
        yield db


def _forbid_writes(db: Connection) -> None:
    # A read-only connection could still write another file by attaching it.
    db.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    db.execute("pragma query_only = on")
    db.execute("begin")


def get_view_names(db: Connection) -> list[str]:
    rows = db.execute("select name from sqlite_schema where type = 'view' order by name")
    return [name for (name,) in rows]


def _quote_identifier(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def select_view_rows(db: Connection, view: str) -> sqlite3.Cursor:
    return db.execute(f"select * from {_quote_identifier(view)}")


def get_column_names(rows: sqlite3.Cursor) -> list[str]:
    return [column[0] for column in rows.description or ()]


def get_column_types(db: Connection, view: str) -> dict[str, set[str]]:
    """Return the storage classes in each column of `view`, whose expressions declare no type."""
    names = get_column_names(db.execute(f"select * from {_quote_identifier(view)} limit 0"))
    type_expressions = ", ".join(f"typeof({_quote_identifier(name)})" for name in names)
    rows = db.execute(
        f"select distinct {type_expressions} from {_quote_identifier(view)}"
    ).fetchall()
    return {name: {row[i] for row in rows} - {"null"} for i, name in enumerate(names)}


def passes_integrity_check(path: Path) -> bool:
    try:
        with open_read_only(path) as db:
            return bool(db.execute("pragma quick_check(1)").fetchone() == ("ok",))
    except (BerrypickError, sqlite3.DatabaseError):
        return False


def is_event_log(path: Path) -> bool:
    """Whether `path` is an event log, rather than a merged study or another program's file."""
    try:
        with open_read_only(path) as db:
            columns = db.execute("select name from pragma_table_info('events')")
            return ("body",) in columns.fetchall()
    except (BerrypickError, sqlite3.DatabaseError):
        return False


def iterate_events_by_time(db: Connection) -> Iterator[str]:
    """Yield event bodies by time. No event precedes its page, even if the clock went back."""
    rows = db.execute(
        """select id from events order by iif(page_id is null, at,
            max(at, first_value(at) over (partition by page_id order by id))), id"""
    )
    # Bodies are fetched separately, to keep them out of the sort.
    for (event_id,) in rows:
        yield db.execute("select body from events where id = ?", (event_id,)).fetchone()[0]
