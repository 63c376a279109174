"""The videos that the extension fetched from YouTube, the fetch budget, and retry backoff.

The cache file is in the models directory, so `forget` deletes it.
"""

from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct, field

from berrypick.durations import DAY, HOUR
from berrypick.store.videos import VideoRecord

MAX_DAILY_FETCHES = 60
_MAX_ENTRIES = 80
_MAX_VIDEOS_PER_ENTRY = 15
_INITIAL_BACKOFF_SECONDS = 15 * 60
# This many consecutive failures, at URLs of one endpoint, suspend that endpoint.
_MIN_OUTAGE_FAILURES = 5

FetchKind = Literal["feed", "channel", "topic", "interest"]
FetchFailure = Literal["refused", "redirected", "unreachable", "unreadable"]

_TTL_SECONDS: dict[FetchKind, float] = {
    "feed": 6 * HOUR,
    "channel": DAY,
    "topic": 3 * DAY,
    "interest": 3 * DAY,
}
# Each endpoint has its own format, and fails independently of the others.
_ENDPOINTS: dict[FetchKind, str] = {
    "feed": "feed",
    "channel": "channel",
    "topic": "search",
    "interest": "search",
}
_FAILURE_DESCRIPTIONS: dict[FetchFailure, str] = {
    "refused": "YouTube answered with an error",
    "redirected": "YouTube redirected to another page, as it does to ask for cookie consent",
    "unreachable": "YouTube could not be reached",
    "unreadable": "YouTube's answer could not be read",
}


class FetchEntry(Struct):
    """One URL. `subject` is its channel key, query or interest; `videos` is its last valid list."""

    kind: FetchKind
    subject: str
    videos: list[VideoRecord] = field(default_factory=list)
    asked_at: float = 0
    attempts: int = 0
    failure: FetchFailure | None = None
    failing_since: float | None = None


class _Outage(Struct):
    failure_count: int = 0
    last_asked_at: float = 0


class _CacheFile(Struct):
    sources: dict[str, FetchEntry] = field(default_factory=dict)
    asked_at: list[float] = field(default_factory=list)
    outages: dict[str, _Outage] = field(default_factory=dict)


def _compute_backoff_seconds(failure_count: int) -> float:
    return float(min(DAY, _INITIAL_BACKOFF_SECONDS * 2 ** min(failure_count - 1, 10)))


class FetchCache:
    def __init__(self, directory: Path | None) -> None:
        self._path = directory / "youtube.json" if directory else None
        self._state = _CacheFile()
        if self._path:
            with suppress(OSError, msgspec.DecodeError, UnicodeError):
                self._state = msgspec.json.decode(self._path.read_bytes(), type=_CacheFile)

    def __getitem__(self, url: str) -> FetchEntry | None:
        return self._state.sources.get(url)

    def get_entries(self, *kinds: FetchKind) -> list[FetchEntry]:
        return [entry for entry in self._state.sources.values() if entry.kind in kinds]

    def count_daily_fetches(self, now: float) -> int:
        return sum(now - at < DAY for at in self._state.asked_at)

    def is_backing_off(self, kind: FetchKind, now: float) -> bool:
        """Return whether the endpoint of `kind` is suspended at `now` after repeated failures."""
        outage = self._state.outages.get(_ENDPOINTS[kind], _Outage())
        excess_count = outage.failure_count - _MIN_OUTAGE_FAILURES + 1
        return excess_count > 0 and now - outage.last_asked_at < _compute_backoff_seconds(
            excess_count
        )

    def is_due(self, url: str, now: float) -> bool:
        entry = self[url]
        if entry is None:
            return True
        interval_seconds = (
            _compute_backoff_seconds(entry.attempts) if entry.attempts else _TTL_SECONDS[entry.kind]
        )
        return now - entry.asked_at >= interval_seconds

    def begin_fetch(self, url: str, kind: FetchKind, subject: str, now: float) -> None:
        """Count the fetch before it is made, so that one with no response is not repeated."""
        entries = self._state.sources
        entry = entries[url] = entries.pop(url, FetchEntry(kind, subject))
        entry.subject, entry.asked_at = subject, now
        entry.attempts += 1
        while len(entries) > _MAX_ENTRIES:
            del entries[next(iter(entries))]
        self._state.asked_at = [at for at in self._state.asked_at if now - at < DAY] + [now]
        self._write_file()

    def record_success(self, entry: FetchEntry, videos: list[VideoRecord]) -> None:
        entry.videos = videos[:_MAX_VIDEOS_PER_ENTRY]
        entry.attempts = 0
        self._state.outages.pop(_ENDPOINTS[entry.kind], None)
        entry.failure = entry.failing_since = None
        if entry.kind == "feed":
            # The channel page was only a fallback for this feed.
            self._state.sources = {
                url: other
                for url, other in self._state.sources.items()
                if (other.kind, other.subject) != ("channel", entry.subject)
            }
        self._write_file()

    def record_failure(self, entry: FetchEntry, failure: FetchFailure) -> None:
        entry.failure = failure
        entry.failing_since = entry.failing_since or entry.asked_at
        outage = self._state.outages.setdefault(_ENDPOINTS[entry.kind], _Outage())
        outage.failure_count += 1
        outage.last_asked_at = entry.asked_at
        self._write_file()

    def describe_health(self, now: float) -> str | None:
        """Describe the budget and failures, or return None if nothing was fetched for 7 days."""
        recent = [entry for entry in self._state.sources.values() if now - entry.asked_at < 7 * DAY]
        if not recent:
            return None
        fetch_count = self.count_daily_fetches(now)
        budget_text = f"{fetch_count} of {MAX_DAILY_FETCHES} fetches used in the last 24 hours."
        failing = [(entry.failing_since or now, entry.failure) for entry in recent if entry.failure]
        if not failing:
            return budget_text
        days = int((now - min(failing)[0]) // DAY)
        since = f" for up to {days} day{'s' * (days > 1)}" if days else ""
        causes = "; ".join(
            _FAILURE_DESCRIPTIONS[cause] for cause in dict.fromkeys(c for _, c in failing)
        )
        return (
            f"{budget_text} {len(failing)} of {len(recent)} sources failing{since} ({causes}). "
            "Earlier copies and cards already seen are used meanwhile."
        )

    def _write_file(self) -> None:
        if self._path:
            self._path.parent.mkdir(mode=0o700, exist_ok=True)
            # A file truncated by a crash is read as an empty cache.
            self._path.write_bytes(msgspec.json.encode(self._state))
