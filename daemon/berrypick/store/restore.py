"""Replaces the database with a backup, in two steps of which only the second pauses ingestion."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.store import log
from berrypick.store.database import Connection, open_database, open_transaction
from berrypick.store.erasure_files import list_model_files
from berrypick.store.read_only import is_event_log, passes_integrity_check
from berrypick.store.rebuild import lock_staging_directory

_RESTORED_PATH = "drafts/restored"
_PREVIOUS_PATH = "drafts/previous"


def choose_backup_path(directory: Path, prefix: str = "berrypick") -> Path:
    """Return an unused path in `directory`, named after the current time."""
    stem = time.strftime(f"{prefix}-%Y-%m-%d-%H%M%S")
    paths = (directory / (f"{stem}-{n}.db" if n > 1 else f"{stem}.db") for n in count(1))
    return next(path for path in paths if not path.exists())


def _copy_database(source: Connection, target_path: Path) -> None:
    target_path.touch(mode=0o600)
    with closing(sqlite3.connect(target_path)) as target:
        source.backup(target)


def _get_last_event_id(db: Connection) -> int:
    return int(db.execute("select coalesce(max(id), 0) from events").fetchone()[0])


@contextmanager
def stage_restore(home: Home, backup_path: Path) -> Iterator[int]:
    """Stage an upgraded copy of `backup_path` and one of the database. Yield its event count.

    `backup_path` is not modified. Call `commit_restore` inside the block, from any process.
    """
    with lock_staging_directory(home):
        restored_path = home.root / _RESTORED_PATH
        restored_path.touch(mode=0o600)
        # SQLite would create files beside the backup, which a read-only disk forbids.
        shutil.copyfile(backup_path, restored_path)
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{backup_path}-wal", f"{restored_path}-wal")
        if not (is_event_log(restored_path) and passes_integrity_check(restored_path)):
            raise BerrypickError(f"{backup_path} is not a Berrypick backup, or is damaged.")
        try:
            with closing(open_database(restored_path)) as restored:
                (event_count,) = restored.execute("select count(*) from events").fetchone()
        except BerrypickError as error:
            message = str(error).replace(str(restored_path), str(backup_path))
            raise BerrypickError(message) from error
        if passes_integrity_check(home.database_path):
            with closing(open_database(home.database_path)) as current:
                _copy_database(current, home.root / _PREVIOUS_PATH)
        yield event_count


def _copy_delivery_state(current: Connection, restored: Connection) -> None:
    """Keep what stops a browser's outbox from delivering stored or erased events again."""
    with open_transaction(restored):
        for client, seq in current.execute("select id, seq from clients"):
            log.advance_seq(restored, client, seq)
        spans = set(log.get_erased_spans(current)) - set(log.get_erased_spans(restored))
        restored.executemany("insert into erased_spans (since, until) values (?, ?)", spans)


def _keep_intact_database(home: Home, current: Connection) -> Path:
    previous_path = home.root / _PREVIOUS_PATH
    with closing(open_database(previous_path)) as previous:
        if _get_last_event_id(previous) != _get_last_event_id(current):
            current.backup(previous)
    return previous_path.replace(choose_backup_path(home.backups_directory))


def _overwrite_database(home: Home, is_intact: bool) -> Path:
    """Replace every page in one transaction, which other connections see."""
    with (
        closing(open_database(home.database_path)) as current,
        closing(open_database(home.root / _RESTORED_PATH)) as restored,
    ):
        if is_intact:
            kept_path = _keep_intact_database(home, current)
            _copy_delivery_state(current, restored)
        else:
            kept_path = choose_backup_path(home.backups_directory, "damaged")
            _copy_database(current, kept_path)
        restored.backup(current)
    return kept_path


def _replace_damaged_file(home: Home) -> Path | None:
    kept_path = choose_backup_path(home.backups_directory, "damaged")
    for suffix in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            Path(f"{home.database_path}{suffix}").replace(f"{kept_path}{suffix}")
    (home.root / _RESTORED_PATH).replace(home.database_path)
    return kept_path if kept_path.exists() else None


def commit_restore(home: Home, *, is_open: bool) -> Path | None:
    """Replace the database with the staged one. Return the backup of the old one, if it existed.

    `is_open` says that a daemon has the file open; its engines must be paused. The models are
    deleted, since the old history trained them.
    """
    if not (home.root / _RESTORED_PATH).exists():
        raise BerrypickError("No backup is staged. Use `berrypick restore FILE`.")
    home.backups_directory.mkdir(mode=0o700, exist_ok=True)
    is_intact = (home.root / _PREVIOUS_PATH).exists()
    kept_path = (
        _overwrite_database(home, is_intact)
        if is_intact or is_open
        else _replace_damaged_file(home)
    )
    for path in list_model_files(home):
        path.unlink(missing_ok=True)
    return kept_path
