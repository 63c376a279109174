"""The interface through which the dashboard uses the running daemon."""

from contextlib import AbstractAsyncContextManager
from typing import Any, Protocol

from aiohttp import web

from berrypick.config.home import Home
from berrypick.protocol.messages import ClientEvent, DaemonMessage
from berrypick.protocol.settings import Settings
from berrypick.store.erasure_scope import DeletionSummary, ForgetScope
from berrypick.tasks.context import EngineContext


class DashboardBackend(Protocol):
    """Only `home`, `settings` and `storage_error` may be used outside the event loop."""

    @property
    def home(self) -> Home: ...

    @property
    def settings(self) -> Settings: ...

    @property
    def storage_error(self) -> str | None: ...

    @property
    def engine_context(self) -> EngineContext:
        """The main engine's task cache and database connection, for reading."""

    def update_settings(self, changes: dict[str, Any]) -> None:
        """Save `changes` and notify the clients."""

    def broadcast_message(self, message: DaemonMessage) -> None:
        """Send `message` to every connected client."""

    def pause_ingestion(self) -> AbstractAsyncContextManager[None]:
        """Block ingestion while the caller modifies the database, then recreate the engines."""

    async def submit_events(self, events: list[ClientEvent]) -> None:
        """Ingest `events`, and return after their commit."""

    async def flush_writes(self) -> None:
        """Return when every event ingested so far is committed."""

    async def forget_history(self, scope: ForgetScope) -> DeletionSummary:
        """Erase `scope`, and return the counts of the erased records."""


BACKEND_KEY = web.AppKey[DashboardBackend]("dashboard_backend")
