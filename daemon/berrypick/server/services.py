"""Constructs and connects the services that the daemon's handlers share."""

import asyncio

from berrypick.config.home import Home
from berrypick.privacy.admission import AdmissionFilter
from berrypick.server.connections import ConnectionRegistry
from berrypick.server.engines import EngineManager
from berrypick.server.ingestion import IngestionService
from berrypick.server.settings_service import SettingsService
from berrypick.server.storage_health import StorageHealth
from berrypick.server.writer import DatabaseWriter
from berrypick.store.database import open_database

_LOCK_TIMEOUT_SECONDS = 2
# Every commit of the writer invalidates the reader's cache, so it need only hold one search.
_READER_CACHE_PAGE_COUNT = 48


class DaemonServices:
    """`db` is for reads on the event loop only. Setting `stop_event` shuts the daemon down."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self.stop_event = asyncio.Event()
        self.connections = ConnectionRegistry()
        self.settings = SettingsService(home, self.connections)
        self.storage = StorageHealth(self.connections, self.stop_event)
        self.db = open_database(home.database_path, cache_page_count=_READER_CACHE_PAGE_COUNT)
        self.writer = DatabaseWriter(
            open_database(home.database_path, timeout_seconds=_LOCK_TIMEOUT_SECONDS),
            self.storage.set_error,
        )
        self.engines = EngineManager(home, self.db, self.settings, self.storage)
        self.ingestion = IngestionService(
            self.db,
            self.writer,
            self.engines,
            self.connections,
            lambda: AdmissionFilter(home, self.db, self.settings.current),
        )
        # The backlog rules can change while the settings stay equal.
        self.settings.load_listeners.append(self.ingestion.reload_admission_filter)

    async def reload_state(self) -> None:
        """Read the settings, the models and the log again, after another process changed them."""
        self.settings.reload_file()
        # Flushing before the pause lets advice continue while the database is locked.
        await self.writer.flush_writes()
        async with self.ingestion.pause_ingestion():
            pass

    async def close(self) -> None:
        await self.writer.close()
        self.db.close()
        self.engines.close_study()
