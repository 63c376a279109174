"""Commits on a dedicated thread, so that advice never waits for the disk."""

import asyncio
import sqlite3
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import NamedTuple

from berrypick.config.logging_config import log_exception
from berrypick.store.database import Connection, open_transaction

_RETRY_INTERVAL_SECONDS = 0.5


class _PendingWrite(NamedTuple):
    execute: Callable[[Connection], object]
    on_commit: Callable[[], object]


class DatabaseWriter:
    """Executes writes in order, with all queued writes in one transaction.

    A failed transaction (disk full, database locked) is retried until it succeeds. `on_error` is
    called with each error, and with None when a retry succeeds.
    """

    def __init__(self, db: Connection, on_error: Callable[[sqlite3.Error | None], None]) -> None:
        self._db = db
        self._on_error = on_error
        self._loop = asyncio.get_running_loop()
        self._queue: SimpleQueue[_PendingWrite | None] = SimpleQueue()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._process_queue, name="writer", daemon=True)
        self.pending_count = 0
        self._thread.start()

    def submit_write(
        self, execute: Callable[[Connection], object], on_commit: Callable[[], object]
    ) -> None:
        """Queue a write.

        `execute` runs on the writer thread, again on each retry. `on_commit` runs on the loop.
        """
        self.pending_count += 1
        # Deferred, so that queued advice is sent before the thread competes for the GIL.
        self._loop.call_soon(self._queue.put, _PendingWrite(execute, on_commit))

    async def flush_writes(self) -> None:
        """Return when every write submitted so far is committed."""
        flushed = asyncio.Event()
        self.submit_write(lambda _: None, flushed.set)
        await flushed.wait()

    async def close(self) -> None:
        """Stop the thread. A write that fails now was never acknowledged, so it will be resent."""
        self._closing.set()
        self._loop.call_soon(self._queue.put, None)
        await asyncio.to_thread(self._thread.join)
        self._db.close()

    def _process_queue(self) -> None:
        while True:
            items = [self._queue.get()]
            items += (self._queue.get() for _ in range(self._queue.qsize()))
            writes = [write for write in items if write]
            if writes and not self._commit_writes(writes):
                return
            self._loop.call_soon_threadsafe(self._notify_committed, writes)
            if None in items:
                return

    def _commit_writes(self, writes: list[_PendingWrite]) -> bool:
        """Retry the transaction until it commits. Return False if the writer is closed first."""
        has_failed = False
        while True:
            try:
                with open_transaction(self._db):
                    for write in writes:
                        self._execute_write(write)
            except sqlite3.Error as error:
                has_failed = True
                self._loop.call_soon_threadsafe(self._on_error, error)
                if self._closing.wait(_RETRY_INTERVAL_SECONDS):
                    return False
            else:
                if has_failed:
                    self._loop.call_soon_threadsafe(self._on_error, None)
                return True

    def _execute_write(self, write: _PendingWrite) -> None:
        try:
            write.execute(self._db)
        except Exception as error:
            # Storage errors can be transient. Retrying a bug would block every later write.
            if type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError):
                raise
            log_exception(error)

    def _notify_committed(self, writes: list[_PendingWrite]) -> None:
        self.pending_count -= len(writes)
        for write in writes:
            write.on_commit()
