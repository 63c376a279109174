"""Erases history while the daemon is running."""

import asyncio

from berrypick.privacy.forget import ForgetOperation
from berrypick.protocol.messages import Forgotten
from berrypick.server.services import DaemonServices
from berrypick.store.erasure_scope import DeletionSummary, ForgetScope


async def forget_history(services: DaemonServices, scope: ForgetScope) -> DeletionSummary:
    """Erase `scope`. Ingestion is paused only while the new log replaces the old one."""
    await services.writer.flush_writes()
    operation = await asyncio.to_thread(ForgetOperation, services.home, scope)
    await asyncio.to_thread(operation.clean_backups)
    try:
        async with services.ingestion.pause_ingestion():
            summary = await asyncio.to_thread(operation.replace_logs)
    finally:
        services.connections.broadcast_message(Forgotten())
        await services.reload_state()
    await asyncio.to_thread(operation.checkpoint_logs)
    return summary
