"""The scope of an erasure, and the summary of what it deletes."""

import time

from msgspec import Struct, field

from berrypick.errors import BerrypickError
from berrypick.protocol.fields import MAX_TIMESTAMP, MAX_URL
from berrypick.text.hosts import parse_ascii_host

_COUNT_LABELS = {
    "pages": "page",
    "results": "listed result",
    "visits": "visit",
    "hops": "followed link",
    "plays": "video play",
    "kept_results": "kept result",
    "task_notes": "note",
    "task_names": "task name",
    "corrections": "correction",
    "preferences": "site preference",
    "video_preferences": "YouTube preference",
    "filter_rules": "filter rule",
    "subscriptions": "subscription",
    "interests": "YouTube interest",
    "mentions": "other record",
}


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _format_time(timestamp: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(min(max(timestamp, 0), MAX_TIMESTAMP)))


class ForgetScope(Struct, kw_only=True, frozen=True, forbid_unknown_fields=True):
    """Exactly one of `texts`, `sites`, `tasks`, a range of Unix time, or `everything`.

    An entry of `sites` is a host, including its subdomains, or a site id if it has no dot. With
    `inside_words`, `texts` also match inside longer words.
    """

    texts: tuple[str, ...] = ()
    sites: tuple[str, ...] = ()
    tasks: tuple[str, ...] = ()
    since: float | None = None
    until: float | None = None
    everything: bool = False
    inside_words: bool = False

    def __post_init__(self) -> None:
        if (
            sum(
                map(
                    bool, (self.texts, self.sites, self.tasks, self.has_time_range, self.everything)
                )
            )
            != 1
        ):
            raise BerrypickError(
                "Name one thing to forget: a text, site, task, time or everything."
            )
        for value in (*self.texts, *self.sites, *self.tasks):
            if not 0 < len(value.strip()) <= MAX_URL:
                raise BerrypickError(f"What to forget must have 1 to {MAX_URL:,} characters.")
        if self.since is not None and self.until is not None and self.since >= self.until:
            raise BerrypickError("The time to forget ends before it begins.")
        if self.inside_words and not self.texts:
            raise BerrypickError("Matching inside words applies only to a text (--match).")

    @property
    def has_time_range(self) -> bool:
        return self.since is not None or self.until is not None

    @property
    def hosts(self) -> list[str]:
        return [
            host.removeprefix("www.") for host in map(parse_ascii_host, self.sites) if "." in host
        ]

    @property
    def site_ids(self) -> list[str]:
        return [name for name in map(parse_ascii_host, self.sites) if "." not in name]

    def describe_span(self) -> str:
        """Format `since` and `until` in local time."""
        if self.since is None:
            return f"before {_format_time(self.until or 0)}"
        end = "now" if self.until is None else _format_time(self.until)
        return f"from {_format_time(self.since)} to {end}"


class DeletionSummary(Struct, kw_only=True):
    """How many records of each kind are erased. `queries` holds the latest few of `pages`.

    `mentions` are the remaining records of pages that stay, such as advice and measurements.
    `substring_matches` have the text only inside longer words, and stay; `substring_queries`
    holds a few of them. `notes` are sentences on what else is affected, and what is not.
    """

    pages: int = 0
    results: int = 0
    visits: int = 0
    hops: int = 0
    plays: int = 0
    kept_results: int = 0
    task_notes: int = 0
    task_names: int = 0
    corrections: int = 0
    preferences: int = 0
    video_preferences: int = 0
    filter_rules: int = 0
    subscriptions: int = 0
    interests: int = 0
    mentions: int = 0
    other_logs: int = 0
    queries: list[str] = field(default_factory=list)
    substring_matches: int = 0
    substring_queries: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.other_logs) or any(getattr(self, name) for name in _COUNT_LABELS)

    def __str__(self) -> str:
        parts = [
            format_count(count, label)
            for name, label in _COUNT_LABELS.items()
            if (count := getattr(self, name))
        ]
        if self.other_logs:
            parts.append(f"what matches in {format_count(self.other_logs, 'other database')}")
        return ", ".join(parts) or "nothing"
