"""Tracks database errors and reports them to clients."""

import asyncio
import sqlite3

from berrypick.config.logging_config import logger
from berrypick.protocol.messages import Problem
from berrypick.server.connections import ConnectionRegistry
from berrypick.store.salvage import is_corruption_error


class StorageHealth:
    """`error_message` is shown by `berrypick status` and the dashboard.

    A corruption error sets `is_corrupt` and `stop_event`, so that the daemon restarts on a
    salvaged database.
    """

    def __init__(self, connections: ConnectionRegistry, stop_event: asyncio.Event) -> None:
        self._connections = connections
        self._stop_event = stop_event
        self.error_message: str | None = None
        self.is_corrupt = False

    def set_error(self, error: sqlite3.Error | None) -> None:
        """Record `error` and broadcast it if it is new. None means that commits succeed again."""
        if error is None:
            self.error_message = None
            return
        if is_corruption_error(error):
            self.is_corrupt = True
            self._stop_event.set()
        message = (
            f"Events cannot be saved: {error}. The browser keeps them until they can. "
            "`berrypick doctor` says what to do."
        )
        if message != self.error_message:
            logger.warning("%s", message)
            self._connections.broadcast_message(Problem(code="storage", message=message))
        self.error_message = message
