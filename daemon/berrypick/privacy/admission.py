"""Filters events that a browser sent before it received an erasure, pause or exclusion."""

import time

from berrypick.backlog.filtering import BacklogFilter
from berrypick.backlog.rules import read_rules
from berrypick.config.home import Home
from berrypick.privacy.exclusions import Exclusions
from berrypick.protocol.capture import PageOpened
from berrypick.protocol.messages import ClientEvent
from berrypick.protocol.settings import Settings
from berrypick.store import log
from berrypick.store.database import Connection


class AdmissionFilter:
    def __init__(self, home: Home, db: Connection, settings: Settings) -> None:
        self._backlog_filter = BacklogFilter(read_rules(home.backlog_rules_file))
        # Written by earlier releases only.
        self._erased_spans = log.get_erased_spans(db)
        self.exclusions = Exclusions(settings)
        self._paused_until = settings.paused_until
        # The backlog rules cover events from before this time.
        self._settings_mtime = home.get_settings_mtime()

    def scan_batch(self, events: list[ClientEvent]) -> None:
        """Call this before `filter_event` on each of `events`."""
        self._backlog_filter.scan_plays(events)

    def filter_event(self, event: ClientEvent) -> ClientEvent | None:
        """Return the part of `event` that may be recorded, or None if there is none."""
        if isinstance(event, PageOpened) and self._was_erased(event.at):
            return None
        filtered = self._backlog_filter.filter_event(event)
        if filtered is None or event.at < self._settings_mtime:
            return filtered
        return None if event.at < self._paused_until else self.exclusions.filter_event(filtered)

    def _was_erased(self, at: float) -> bool:
        """Whether `at` is in an erased span. One ending in the future (clock change) is ignored."""
        return any(since <= at < until <= time.time() for since, until in self._erased_spans)
