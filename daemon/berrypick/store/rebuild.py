"""Applies long changes to a staging database, which replaces the original in one commit.

The daemon keeps recording meanwhile, and a failure or crash changes nothing. A staging database
filled from the log never contains the omitted events, in any index or free page.
"""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from filelock import FileLock, Timeout

from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.protocol.history import HistoryCardShown, HistoryEntryDismissed
from berrypick.protocol.messages import LoggedEvent
from berrypick.store import log
from berrypick.store.database import Connection, open_database, open_transaction, use_bulk_settings
from berrypick.store.documents import find_document_id
from berrypick.store.erasure import Erasure
from berrypick.store.vectors import copy_vectors
from berrypick.text.urls import canonicalize_url

_LOCK_TIMEOUT_SECONDS = 5
_CHECKPOINT_TIMEOUT_SECONDS = 10
# Below any database's page count, so that the first backup step is never the last.
_BACKUP_STEP_PAGE_COUNT = 8


@contextmanager
def lock_staging_directory(home: Home) -> Iterator[Path]:
    """Yield the empty staging directory, locked so that no operation overwrites another's."""
    staging_directory = home.create().root / "drafts"
    try:
        lock = FileLock(f"{staging_directory}.lock", thread_local=False).acquire(
            _LOCK_TIMEOUT_SECONDS
        )
    except Timeout:
        raise BerrypickError(
            "An import, erasure, backup or rebuild is under way. Try again when it is done."
        ) from None
    with lock:
        shutil.rmtree(staging_directory, ignore_errors=True)
        staging_directory.mkdir(mode=0o700)
        try:
            yield staging_directory
        finally:
            shutil.rmtree(staging_directory)


def _remove_erased_card_entries(db: Connection, events: list[LoggedEvent]) -> Iterator[LoggedEvent]:
    """Yield `events` without the history card's references to pages that `db` does not have."""

    def is_indexed(url: str) -> bool:
        return find_document_id(db, canonicalize_url(url)) is not None

    for event in events:
        if isinstance(event, HistoryCardShown):
            yield msgspec.structs.replace(event, urls=list(filter(is_indexed, event.urls)))
        elif not (isinstance(event, HistoryEntryDismissed) and event.url) or is_indexed(event.url):
            yield event


class StagingDatabase:
    """`db` starts empty. Fill it with `copy_original` or `copy_new_events`."""

    def __init__(self, original: Connection, db: Connection, erasure: Erasure | None) -> None:
        self.db = db
        self._original = original
        self._erasure = erasure
        self._last_event_id = 0

    def copy_original(self) -> None:
        self._original.backup(self.db)
        (self._last_event_id,) = self.db.execute(
            "select coalesce(max(id), 0) from events"
        ).fetchone()

    def copy_new_events(self) -> None:
        """Append and project the events that the original gained since the last copy."""
        is_first_copy = not self._last_event_id
        self._original.execute("begin")
        try:
            if self._erasure:
                self._erasure.prepare_rewrite(self._original)
            with open_transaction(self.db):
                self._copy_events()
                self._copy_other_tables()
                if is_first_copy:
                    copy_vectors(self._original, self.db)
        finally:
            self._original.rollback()

    def replace_original(self, path: Path) -> None:
        """Overwrite every page of the original at `path`, keeping events logged meanwhile."""
        has_copied_new_events = False

        def handle_progress(status: int, _remaining: int, _total: int) -> None:
            # The first step takes the write lock, and SQLite carries later changes across.
            nonlocal has_copied_new_events
            if status == sqlite3.SQLITE_OK and not has_copied_new_events:
                has_copied_new_events = True
                self.copy_new_events()

        with closing(open_database(path)) as target:
            self.db.backup(target, pages=_BACKUP_STEP_PAGE_COUNT, progress=handle_progress)

    def _copy_events(self) -> None:
        rows = self._original.execute(
            "select id, client, body from events where id > ? order by id", (self._last_event_id,)
        )
        for event_id, client, body in rows:
            try:
                event = log.decode_event(body)
            except msgspec.DecodeError as error:
                raise BerrypickError(f"Row {event_id} of `events` is damaged: {error}") from error
            events = [event]
            if self._erasure:
                rewritten = self._erasure.rewrite_event(event_id, event)
                events = list(_remove_erased_card_entries(self.db, rewritten))
            log.append_events(self.db, events, client)
            self._last_event_id = event_id

    def _copy_other_tables(self) -> None:
        tables = self.db.execute(
            """select name from sqlite_schema where type = 'table' and name != 'events'
            and name not glob 'derived_*' and name not glob '*sqlite_*'"""
        )
        for (table,) in tables.fetchall():
            rows = self._original.execute(f'select * from "{table}"')
            placeholders = ", ".join("?" * len(rows.description))
            self.db.execute(f'delete from "{table}"')
            kept_rows = self._erasure.select_kept_rows(table, rows) if self._erasure else rows
            self.db.executemany(f'insert into "{table}" values ({placeholders})', kept_rows)


@contextmanager
def open_staging_database(
    path: Path, staging_directory: Path, erasure: Erasure | None = None
) -> Iterator[StagingDatabase]:
    with (
        TemporaryDirectory(dir=staging_directory) as temporary_directory,
        closing(open_database(path)) as original,
        closing(open_database(Path(temporary_directory) / "draft")) as db,
    ):
        # Without a WAL, the original could not be read while it is being replaced.
        original.execute("pragma journal_mode = wal")
        db.execute("pragma journal_mode = truncate")
        db.execute("pragma synchronous = off")
        use_bulk_settings(db)
        yield StagingDatabase(original, db, erasure)


def truncate_wal(path: Path) -> bool:
    """Checkpoint and truncate the WAL. Return False on timeout: readers still pin old pages."""
    deadline = time.monotonic() + _CHECKPOINT_TIMEOUT_SECONDS
    # Polled, since SQLite's busy handler would hold the write lock while it waits for readers.
    with closing(sqlite3.connect(path, timeout=0)) as db:
        while db.execute("pragma wal_checkpoint(truncate)").fetchone()[0]:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.05)
    return True


def rebuild_database(home: Home) -> int:
    """Recreate every projection from the log, and return the event count."""
    with (
        lock_staging_directory(home) as staging_directory,
        open_staging_database(home.database_path, staging_directory) as staging,
    ):
        staging.copy_new_events()
        staging.replace_original(home.database_path)
        (event_count,) = staging.db.execute("select count(*) from events").fetchone()
    truncate_wal(home.database_path)
    return int(event_count)


def create_backup(home: Home, path: Path) -> None:
    """Atomically write a compacted snapshot to `path`, which must not exist."""
    if path.exists():
        raise BerrypickError(f"{path} exists already. Choose another name.")
    # The lock prevents a copy that a concurrent erasure would miss.
    with lock_staging_directory(home), closing(open_database(home.database_path)) as db:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".berrypick-", dir=path.parent) as temporary_directory:
            copy = Path(temporary_directory, "copy")
            copy.touch(mode=0o600)
            db.execute("vacuum into ?", (str(copy),))
            with closing(open_database(copy)) as copy_db:
                copy_db.execute("pragma journal_mode = wal")
            copy.replace(path)
