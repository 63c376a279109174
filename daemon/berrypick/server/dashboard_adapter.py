"""Implements `DashboardBackend` on the daemon's services."""

from contextlib import AbstractAsyncContextManager
from typing import Any

from berrypick.protocol.messages import ClientEvent, DaemonMessage
from berrypick.protocol.settings import Settings
from berrypick.server.forget_service import forget_history
from berrypick.server.services import DaemonServices
from berrypick.store.erasure_scope import DeletionSummary, ForgetScope
from berrypick.tasks.context import EngineContext


class DashboardAdapter:
    def __init__(self, services: DaemonServices) -> None:
        self._services = services
        self.home = services.home

    @property
    def settings(self) -> Settings:
        return self._services.settings.current

    @property
    def storage_error(self) -> str | None:
        return self._services.storage.error_message

    @property
    def engine_context(self) -> EngineContext:
        return self._services.engines.main.context

    def update_settings(self, changes: dict[str, Any]) -> None:
        self._services.settings.apply_changes(changes)

    def broadcast_message(self, message: DaemonMessage) -> None:
        self._services.connections.broadcast_message(message)

    def pause_ingestion(self) -> AbstractAsyncContextManager[None]:
        return self._services.ingestion.pause_ingestion()

    async def submit_events(self, events: list[ClientEvent]) -> None:
        await self._services.ingestion.submit_events(events)

    async def flush_writes(self) -> None:
        await self._services.writer.flush_writes()

    async def forget_history(self, scope: ForgetScope) -> DeletionSummary:
        return await forget_history(self._services, scope)
