"""Passes live events through the admission filter and the engines, and into the log."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager

from berrypick.config.logging_config import log_exception
from berrypick.privacy.admission import AdmissionFilter
from berrypick.protocol.advice import Advice
from berrypick.protocol.decisions import Decision, Verdict
from berrypick.protocol.messages import Ack, ClientEvent, Followed, LoggedEvent
from berrypick.server.connections import ClientConnection, ConnectionRegistry
from berrypick.server.engines import EngineManager
from berrypick.server.writer import DatabaseWriter
from berrypick.store import log
from berrypick.store.database import Connection
from berrypick.store.salvage import is_corruption_error

_MAX_PENDING_WRITES = 1000
# A long batch yields to the event loop this often, so that other clients still get advice.
_TIME_SLICE_SECONDS = 0.004
_PAGE_MESSAGE_TYPES = (Advice, Verdict)


class IngestionService:
    """`commit_listeners` are called on the event loop with the events of each committed write."""

    def __init__(
        self,
        db: Connection,
        writer: DatabaseWriter,
        engines: EngineManager,
        connections: ConnectionRegistry,
        create_admission_filter: Callable[[], AdmissionFilter],
    ) -> None:
        self._db, self._writer = db, writer
        self._engines, self._connections = engines, connections
        self._create_admission_filter = create_admission_filter
        self.reload_admission_filter()
        self.commit_listeners: list[Callable[[list[LoggedEvent]], None]] = []
        self._last_seq_by_client: dict[str, int] = {}
        self._resumed = asyncio.Event()
        self._resumed.set()
        self._pause_lock = asyncio.Lock()

    def reload_admission_filter(self) -> None:
        self.admission_filter = self._create_admission_filter()

    async def ingest_batch(
        self, connection: ClientConnection, client_id: str, events: list[ClientEvent], last_seq: int
    ) -> None:
        """Send advice for `events` immediately, and acknowledge `last_seq` after their commit.

        An event whose `seq` was already received from `client_id` is skipped.
        """
        if self._writer.pending_count >= _MAX_PENDING_WRITES:
            await self._writer.flush_writes()
        if client_id not in self._last_seq_by_client:
            self._last_seq_by_client[client_id] = log.get_last_seq(self._db, client_id)
        remaining, scanned_filter = iter(events), None
        while True:
            await self._wait_until_resumed()
            # An erasure or a change of settings replaces the filter between two time slices.
            if connection.is_browser and scanned_filter is not self.admission_filter:
                scanned_filter = self.admission_filter
                scanned_filter.scan_batch(events)
            logged, is_exhausted = self._process_time_slice(connection, client_id, remaining)
            if is_exhausted:
                break
            self._submit_write(client_id, logged, lambda: None)
            await asyncio.sleep(0)
        self._last_seq_by_client[client_id] = max(self._last_seq_by_client[client_id], last_seq)
        ack = Ack(client=client_id, seq=last_seq)
        self._submit_write(client_id, logged, lambda: connection.send_message(ack))

    async def submit_events(self, events: list[ClientEvent]) -> None:
        """Ingest `events` that originate in the daemon, and return after their commit."""
        await self._wait_until_resumed()
        logged = [
            entry
            for event in events
            for entry in self._process_event(event, None, self._connections)
        ]
        self._writer.submit_write(
            lambda db: log.append_events(db, logged), lambda: self._notify_listeners(logged)
        )
        await self._writer.flush_writes()

    @asynccontextmanager
    async def pause_ingestion(self) -> AsyncIterator[None]:
        """Block ingestion while the caller modifies the database, then recreate the engines."""
        async with self._pause_lock:
            self._resumed.clear()
            try:
                await self._writer.flush_writes()
                yield
            finally:
                self._resumed.set()
                self._engines.recreate_engines()
                self.reload_admission_filter()

    async def _wait_until_resumed(self) -> None:
        while not self._resumed.is_set():
            await self._resumed.wait()

    def _process_time_slice(
        self, connection: ClientConnection, client_id: str, events: Iterable[ClientEvent]
    ) -> tuple[list[LoggedEvent], bool]:
        """Return the events to log, and whether `events` was exhausted within the time slice."""
        logged: list[LoggedEvent] = []
        deadline = time.perf_counter() + _TIME_SLICE_SECONDS
        is_browser, recipients = connection.is_browser, (connection,)
        for event in events:
            if event.seq > self._last_seq_by_client[client_id]:
                self._last_seq_by_client[client_id] = event.seq
                # Scripts are not filtered, because they may add past events on purpose.
                admitted = self.admission_filter.filter_event(event) if is_browser else event
                if admitted:
                    logged += self._process_event(admitted, client_id, recipients)
                if time.perf_counter() > deadline:
                    return logged, False
        return logged, True

    def _process_event(
        self, event: ClientEvent, client_id: str | None, recipients: Iterable[ClientConnection]
    ) -> list[LoggedEvent]:
        """Run the engines on `event`, send decisions to `recipients`, and return what to log."""
        started_at, study = time.perf_counter(), self._engines.study
        try:
            study_logged = study.handle_event(event, client_id) if study else None
            logged = self._engines.main.handle_event(event, advising=study_logged is None)
        except Exception as error:
            if is_corruption_error(error):
                raise
            # An engine bug must neither lose this event nor block the following ones.
            log_exception(error)
            return [event]
        milliseconds = (time.perf_counter() - started_at) * 1000
        # Reversed, because the page is waiting for the advice, which is the last entry.
        for entry in reversed(logged if study_logged is None else study_logged):
            if isinstance(entry, _PAGE_MESSAGE_TYPES):
                for connection in recipients:
                    connection.send_message(entry)
        for connection in self._connections:
            if connection.hello.follow and logged:
                decisions = [entry for entry in logged if isinstance(entry, Decision)]
                connection.send_message(
                    Followed(event=event, decisions=decisions, milliseconds=milliseconds)
                )
        return logged

    def _submit_write(
        self, client_id: str, logged: list[LoggedEvent], on_commit: Callable[[], None]
    ) -> None:
        seq, study = self._last_seq_by_client[client_id], self._engines.study
        commit_study = study.prepare_commit(client_id, seq) if study else lambda: None

        def write_events(db: Connection) -> None:
            commit_study()
            log.advance_seq(db, client_id, seq)
            log.append_events(db, logged, client_id)

        def handle_commit() -> None:
            on_commit()
            if not self._writer.pending_count:
                for engine in self._engines:
                    engine.task_cache.evict_oldest()
            self._notify_listeners(logged)

        self._writer.submit_write(write_events, handle_commit)

    def _notify_listeners(self, committed: list[LoggedEvent]) -> None:
        for listener in self.commit_listeners:
            listener(committed)
