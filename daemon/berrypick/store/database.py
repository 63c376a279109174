"""Opens a database and upgrades its schema. Each file in `migrations/` runs once."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from berrypick.errors import BerrypickError

if TYPE_CHECKING:
    from sqlite_utils import Database

Connection = sqlite3.Connection

_MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
_MAX_RETAINED_WAL_BYTES = 4 * 1024 * 1024
# Keeps the WAL below that limit: a commit that grows the file also has to sync its metadata.
_CHECKPOINT_PAGE_COUNT = 400
_BULK_CACHE_PAGE_COUNT = 4096


def open_database(
    path: Path | None, *, timeout_seconds: float = 30, cache_page_count: int = 256
) -> Connection:
    """Open and upgrade the database at `path`, or an in-memory one if `path` is None.

    `timeout_seconds` is the busy timeout for locks.
    """
    if path and not path.exists():
        # SQLite gives the WAL the mode of this file.
        path.touch(mode=0o600)
    db = sqlite3.connect(
        path or ":memory:", timeout=timeout_seconds, isolation_level=None, check_same_thread=False
    )
    try:
        if not is_up_to_date(db):
            upgrade_database(db, path)
        db.execute("pragma synchronous = full")
        db.execute(f"pragma cache_size = {cache_page_count}")
        db.execute(f"pragma journal_size_limit = {_MAX_RETAINED_WAL_BYTES}")
        db.execute(f"pragma wal_autocheckpoint = {_CHECKPOINT_PAGE_COUNT}")
    except BaseException:
        db.close()
        raise
    return db


def use_bulk_settings(db: Connection) -> None:
    """Spend memory to speed up a long write. Call outside a transaction."""
    db.execute(f"pragma cache_size = {_BULK_CACHE_PAGE_COUNT}")
    db.execute("pragma temp_store = memory")


def _get_schema_version(db: Connection) -> int:
    return int(db.execute("pragma user_version").fetchone()[0])


def _get_migration_version(script: Path) -> int:
    """Return the schema version after `script`: the number that starts its file name."""
    return int(script.name.partition("_")[0])


def _is_rebuild_pending(db: Connection) -> bool:
    return db.execute("select 1 from pending_rebuild").fetchone() is not None


def is_up_to_date(db: Connection) -> bool:
    return _get_schema_version(db) == _get_migration_version(
        _MIGRATIONS[-1]
    ) and not _is_rebuild_pending(db)


def needs_upgrade(db: Connection) -> bool:
    """Whether `db` is an event log from an earlier release, or one whose upgrade is incomplete."""
    columns = db.execute("select name from pragma_table_info('events')").fetchall()
    is_known_version = 0 < _get_schema_version(db) <= _get_migration_version(_MIGRATIONS[-1])
    return ("body",) in columns and is_known_version and not is_up_to_date(db)


def upgrade_database(db: Connection, path: Path | None) -> None:
    """Apply the pending migrations, then rebuild the projections if any of them requested it.

    Other processes that open `path` block on its lock file until both steps are complete.
    """
    # Imported here because they would add a third to the daemon's start-up time.
    from filelock import FileLock
    from sqlite_utils import Database, Migrations

    from berrypick.store.reprojection import rebuild_projections

    if _get_schema_version(db) > _get_migration_version(_MIGRATIONS[-1]):
        raise BerrypickError(f"{path} was written by a newer Berrypick. Upgrade to open it.")
    migrations = Migrations("berrypick")
    for script in _MIGRATIONS:

        @migrations(name=script.stem)
        def apply_script(database: "Database", script: Path = script) -> None:
            database.executescript(script.read_text(encoding="utf-8"))
            database.execute(f"pragma user_version = {_get_migration_version(script)}")

    database = Database(db, recursive_triggers=False, execute_plugins=False)
    with FileLock(f"{path}.lock") if path else nullcontext():
        if path:
            # A result list is one row of about 4 kB, which fits 4 kB pages badly.
            db.execute("pragma page_size = 8192")
            db.execute("pragma journal_mode = wal")
        migrations.apply(database)
        if _is_rebuild_pending(db):
            rebuild_projections(db)


@contextmanager
def open_transaction(db: Connection, *, commit: bool = True) -> Iterator[None]:
    """Run the block atomically, and roll it back if `commit` is false.

    The write lock is acquired first, so that no later statement fails on it.
    """
    db.execute("begin immediate")
    try:
        yield
        if commit:
            db.commit()
    finally:
        db.rollback()
