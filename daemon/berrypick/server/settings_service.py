"""The settings in force in the running daemon."""

from collections.abc import Callable
from typing import Any

from berrypick.config.home import Home
from berrypick.protocol.messages import SettingsChanged
from berrypick.protocol.settings import Settings
from berrypick.server.connections import ConnectionRegistry


class SettingsService:
    """Caches `settings.json` as `current`.

    `load_listeners` are called after every load or update, even if the settings are equal.
    `change_listeners` are called, and clients are notified, only if they differ.
    """

    def __init__(self, home: Home, connections: ConnectionRegistry) -> None:
        self._home = home
        self._connections = connections
        self.current = home.load_settings()
        self.load_listeners: list[Callable[[], None]] = []
        self.change_listeners: list[Callable[[Settings], None]] = []

    def reload_file(self) -> None:
        self._set_current(self._home.load_settings())

    def apply_changes(self, changes: dict[str, Any], changed_at: float | None = None) -> Settings:
        """Save `changes`, made at `changed_at` (Unix time; None for now), and return the result."""
        self._set_current(self._home.update_settings(changed_at, **changes))
        return self.current

    def _set_current(self, settings: Settings) -> None:
        previous, self.current = self.current, settings
        for load_listener in self.load_listeners:
            load_listener()
        if settings != previous:
            for change_listener in self.change_listeners:
                change_listener(settings)
            self._connections.broadcast_message(SettingsChanged(settings=settings))
