"""Periodically erases history that is older than the `retention_days` setting."""

import asyncio
import time

from berrypick.config.logging_config import log_exception
from berrypick.privacy.retention import find_expired_scope
from berrypick.server.forget_service import forget_history
from berrypick.server.services import DaemonServices

_CHECK_INTERVAL_SECONDS = 600


async def _erase_expired_history(services: DaemonServices) -> None:
    if days := services.settings.current.retention_days:
        scope = await asyncio.to_thread(find_expired_scope, services.home, days, time.time())
        if scope is not None:
            await forget_history(services, scope)


async def run_service(services: DaemonServices) -> None:
    while True:
        try:
            await _erase_expired_history(services)
        except Exception as error:
            log_exception(error)
        await asyncio.sleep(_CHECK_INTERVAL_SECONDS)
