"""Counts the records that an erasure deletes, by type."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from berrypick.protocol.actions import (
    Corrected,
    Kept,
    Noted,
    PreferenceEvent,
    Renamed,
    SitePreferred,
)
from berrypick.protocol.capture import VisitAttended, VisitLanded, VisitOpened
from berrypick.protocol.fields import PageEvent
from berrypick.protocol.messages import LoggedEvent
from berrypick.protocol.video import Played, Watched
from berrypick.store.database import Connection
from berrypick.store.erasure_pages import IN_PAGES, bind_pages
from berrypick.store.erasure_scope import DeletionSummary
from berrypick.text.urls import canonicalize_url, get_host

MAX_QUERIES_SHOWN = 8
_ACTION_FIELDS = {Noted: "task_notes", Renamed: "task_names", Corrected: "corrections"}
_PAGE_TABLES = {
    "results": "derived_results",
    "visits": "derived_visits",
    "hops": "derived_hops",
    "plays": "derived_plays",
}


@dataclass
class ErasureSelection:
    """The `pages` that are erased entirely, and the parts erased from other pages.

    `results` holds (page, rank). `hops` holds (page, visit, hop), where hop 0 is the whole visit.
    `records` holds, by event id, every other event that is erased or edited.
    """

    pages: set[str] = field(default_factory=set)
    results: set[tuple[str, int]] = field(default_factory=set)
    hops: set[tuple[str, str, int]] = field(default_factory=set)
    plays: set[tuple[str, str]] = field(default_factory=set)
    channels: set[str] = field(default_factory=set)
    records: dict[int, LoggedEvent] = field(default_factory=dict)

    def contains(self, event: LoggedEvent) -> bool:
        """Whether the event belongs to an erased page, visit, hop or play."""
        if not isinstance(event, PageEvent):
            return False
        if event.page in self.pages:
            return True
        if isinstance(event, VisitOpened | VisitLanded | VisitAttended):
            hops = (0, getattr(event, "hop", 0))
            return any((event.page, event.visit, hop) in self.hops for hop in hops)
        return isinstance(event, Played) and (event.page, event.play) in self.plays


def count_selection(db: Connection, selection: ErasureSelection) -> DeletionSummary:
    parameters = bind_pages(selection.pages)
    summary = DeletionSummary()
    (summary.pages,) = db.execute(
        f"select count(*) from derived_pages where id {IN_PAGES}", parameters
    ).fetchone()
    for field_name, table in _PAGE_TABLES.items():
        query = f"select count(*) from {table} where page_id {IN_PAGES}"
        setattr(summary, field_name, db.execute(query, parameters).fetchone()[0])
    for field_name, keys in _group_partial_deletions(db, selection).items():
        setattr(summary, field_name, getattr(summary, field_name) + len(keys))
    rows = db.execute(
        f"""select query from derived_pages where id {IN_PAGES} and query is not null
        group by query order by max(opened_at) desc limit {MAX_QUERIES_SHOWN}""",
        parameters,
    )
    summary.queries = [query for (query,) in rows]
    return summary


def _get_task_id(db: Connection, page_id: str) -> str:
    row = db.execute("select task_id from derived_pages where id = ?", (page_id,)).fetchone()
    return (row and row[0]) or page_id


def _group_partial_deletions(
    db: Connection, selection: ErasureSelection
) -> dict[str, set[Hashable]]:
    """Return, by `DeletionSummary` field, the keys erased outside `selection.pages`."""
    keys: defaultdict[str, set[Hashable]] = defaultdict(set)
    keys["results"].update(key for key in selection.results if key[0] not in selection.pages)
    keys["plays"].update(play for page, play in selection.plays if page not in selection.pages)
    keys["subscriptions"].update(selection.channels)
    for page_id, visit_id, hop in selection.hops:
        if page_id in selection.pages:
            continue
        if not hop:
            keys["visits"].add((page_id, visit_id))
        rows = db.execute(
            """select page_id, visit_id, hop from derived_hops
            where page_id = ? and visit_id = ? and ? in (0, hop)""",
            (page_id, visit_id, hop),
        )
        keys["hops"].update(rows)
    for event_id, event in selection.records.items():
        match event:
            case Kept():
                keys["kept_results"].add(
                    (_get_task_id(db, event.page), canonicalize_url(event.url))
                )
            case Noted() | Renamed() | Corrected():
                keys[_ACTION_FIELDS[type(event)]].add(_get_task_id(db, event.page))
            case SitePreferred():
                keys["preferences"].add(get_host(event.host))
            case PreferenceEvent():
                keys["video_preferences"].add(event.subject)
            case Watched():
                keys["plays"].add(event.play)
            case _ if not selection.contains(event):
                keys["mentions"].add(event_id)
    return keys
