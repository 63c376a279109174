"""Encodes the new texts of the history index, on a thread, in the main log and a study's."""

import asyncio
import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from berrypick.config.logging_config import log_exception
from berrypick.errors import BerrypickError
from berrypick.protocol.actions import Kept, Noted, Renamed
from berrypick.protocol.capture import VisitLanded, VisitOpened
from berrypick.protocol.messages import LoggedEvent
from berrypick.protocol.video import Played
from berrypick.retrieval.history_index import encode_next_batch, preload_index
from berrypick.server.services import DaemonServices

# Lets start-up, or the page that caused an event, finish first.
_START_DELAY_SECONDS = 2
_INDEXED_EVENTS = (VisitOpened, VisitLanded, Kept, Noted, Renamed, Played)


async def _encode_backlog(database_path: Path) -> None:
    """Encode every pending text, using at most half of one core."""
    await asyncio.to_thread(preload_index, database_path)
    while True:
        started_at = time.monotonic()
        if not await asyncio.to_thread(encode_next_batch, database_path):
            return
        await asyncio.sleep(time.monotonic() - started_at)


async def run_service(services: DaemonServices) -> None:
    has_work = asyncio.Event()

    def observe_events(committed: list[LoggedEvent]) -> None:
        if any(isinstance(event, _INDEXED_EVENTS) for event in committed):
            has_work.set()

    services.ingestion.commit_listeners.append(observe_events)
    # An import, a rebuild or an erasure ends with a reload of the settings.
    services.settings.load_listeners.append(has_work.set)
    while True:
        await asyncio.sleep(_START_DELAY_SECONDS)
        has_work.clear()
        try:
            # A locked or deleted database is tried again after the next event or reload.
            with suppress(sqlite3.OperationalError, BerrypickError):
                if services.engines.study:
                    await _encode_backlog(services.home.study.database_path)
                await _encode_backlog(services.home.database_path)
                await asyncio.to_thread(preload_index, services.home.database_path)
        except Exception as error:
            log_exception(error)
        await has_work.wait()
