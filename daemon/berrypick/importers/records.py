"""The records that importers produce, and the summary report of an import."""

from collections import Counter
from dataclasses import dataclass, field

from berrypick.protocol.fields import MAX_TIMESTAMP, Tagged
from berrypick.protocol.messages import ClientEvent


class ImportedSearch(Tagged, kw_only=True, tag="searched"):
    """A search, to which later visits with the same `trail_id` are attributed.

    With an empty `query` it is not stored, and only ends the previous search's trail.
    """

    at: float
    trail_id: str
    site: str = ""
    query: str = ""
    url: str = ""


class ImportedVisit(Tagged, kw_only=True, tag="opened"):
    """A visit, stored if its trail's search was at most `max_delay_seconds` earlier.

    `is_inferred` marks a watch that is linked to the search by time alone. It ends the trail.
    """

    at: float
    trail_id: str
    url: str
    title: str = ""
    dwell: float | None = None
    max_delay_seconds: float = MAX_TIMESTAMP
    is_inferred: bool = False


class LogStarted(Tagged, kw_only=True, tag="log_started"):
    """Precedes a search log's events. Pages of one log are never duplicates of each other."""

    page_ids: set[str]


ImportRecord = ImportedSearch | ImportedVisit | ClientEvent
SpoolItem = ImportRecord | LogStarted

_PLURALS = {"search": "searches", "watch": "watches"}


@dataclass
class ImportReport:
    """`added` counts records by type, and `skipped` by reason."""

    added: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def add_note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def format_lines(self) -> list[str]:
        added = ", ".join(
            f"{count:,} {kind if count == 1 else _PLURALS.get(kind, f'{kind}s')}"
            for kind, count in sorted(self.added.items())
            if count
        )
        return [
            f"Added {added or 'nothing'}.",
            *(
                f"Skipped {count:,}: {reason}."
                for reason, count in self.skipped.most_common()
                if count
            ),
            *self.notes,
        ]
