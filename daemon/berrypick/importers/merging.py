"""Merges a search log's events into a page that is already stored."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import replace

from berrypick.protocol.actions import Corrected, Kept, Noted, Renamed
from berrypick.protocol.capture import ListRead, PageOpened, VisitAttended, VisitLanded, VisitOpened
from berrypick.protocol.fields import MAX_TIMESTAMP, Event
from berrypick.protocol.ids import create_stable_id
from berrypick.protocol.messages import ClientEvent
from berrypick.protocol.video import Dismissed, Played, Previewed
from berrypick.store import imports, log
from berrypick.tasks.model import Page, Visit
from berrypick.tasks.task_cache import TaskCache
from berrypick.text.urls import canonicalize_url

# The extension, the browser and Google each record one action at a slightly different time.
DUPLICATE_WINDOW_SECONDS = 60
_CACHED_PAGE_COUNT = 256


def is_same_visit(visit: Visit, url: str, at: float) -> bool:
    return abs(visit.opened.at - at) <= DUPLICATE_WINDOW_SECONDS and _has_url(visit, url)


def find_result_rank(page: Page, url: str) -> int | None:
    key = canonicalize_url(url)
    return next(
        (rank for rank, result in page.results.items() if canonicalize_url(result.url) == key), None
    )


def _has_url(visit: Visit, url: str) -> bool:
    return url == visit.opened.url or canonicalize_url(url) in map(
        canonicalize_url, (visit.url, visit.opened.url)
    )


def _get_state_key(event: Event) -> tuple[object, ...]:
    """Of two events with equal keys, the later supersedes the earlier."""
    match event:
        case VisitLanded():
            return VisitLanded, event.visit, event.hop
        case Played():
            return Played, event.play
        case Kept():
            return Kept, event.url
        case Previewed() | Dismissed():
            return type(event), event.video
    return (type(event),)


class _EventIndex:
    def __init__(self, events: Iterable[Event]) -> None:
        self._encoded: set[bytes] = set()
        self._latest: dict[tuple[object, ...], Event] = {}
        for event in events:
            self.add_event(event)

    def add_event(self, event: Event) -> None:
        event = replace(event, seq=0)
        self._encoded.add(msgspec.json.encode(event))
        key = _get_state_key(event)
        if event.at >= self._latest.get(key, event).at:
            self._latest[key] = event

    def is_new(self, event: Event) -> bool:
        """False if `event` is stored, is superseded, or repeats the current state."""
        latest = self._latest.get(_get_state_key(event))
        return latest is None or (
            event.at >= latest.at
            and replace(event, at=latest.at) != latest
            and msgspec.json.encode(event) not in self._encoded
        )


class PageMatch:
    """The stored page that a logged page duplicates, and the stored id of each logged visit."""

    __slots__ = ("has_same_id", "page_id", "time_offset", "visit_ids")

    def __init__(self, logged: PageOpened, stored: PageOpened) -> None:
        self.page_id = stored.page
        self.has_same_id = logged.page == stored.page
        # Nonzero for a line with no `start`, whose estimated time varies between imports.
        self.time_offset = stored.at - logged.at if self.has_same_id else 0
        self.visit_ids: dict[str, str] = {}


class PageMerger:
    def __init__(self, task_cache: TaskCache) -> None:
        self._task_cache = task_cache
        self._get_index = lru_cache(_CACHED_PAGE_COUNT)(self._load_index)

    def merge_event(self, match: PageMatch, logged: ClientEvent) -> ClientEvent | None:
        """Return `logged` with the stored page's ids, or None if it adds nothing to that page."""
        if (page := self._task_cache.get_page(match.page_id)) is None:
            return None
        at = min(max(logged.at + match.time_offset, page.opened.at), MAX_TIMESTAMP)
        changes: dict[str, Any] = {"page": page.id, "at": at}
        if isinstance(logged, VisitLanded | VisitAttended):
            changes["visit"] = match.visit_ids.get(logged.visit, logged.visit)
        match event := replace(logged, **changes):
            case ListRead():
                results = [result for result in event.results if result.rank not in page.results]
                is_same_list = match.has_same_id or not page.results
                return replace(event, results=results) if results and is_same_list else None
            case VisitOpened():
                return _merge_visit(match, page, event)
            case VisitAttended():
                visit = page.visits.get(event.visit)
                return event if visit and event.seconds > visit.seconds.get(event.hop, -1) else None
            case Noted() if event.note == page.task.note:
                return None
        index = self._get_index(page.id)
        if not index.is_new(event) or self._is_superseded_in_task(page, event):
            return None
        index.add_event(event)
        return event

    def _load_index(self, page_id: str) -> _EventIndex:
        return _EventIndex(imports.read_page_events(self._task_cache.db, page_id))

    def _is_superseded_in_task(self, page: Page, event: ClientEvent) -> bool:
        """An edit applies to the whole task, so a later edit on any of its pages takes priority."""
        return isinstance(event, Noted | Corrected | Renamed | Kept) and any(
            stored.at > event.at and _get_state_key(stored) == _get_state_key(event)
            for stored in log.get_task_events(self._task_cache.db, page.task.id)
        )


def _merge_visit(match: PageMatch, page: Page, event: VisitOpened) -> VisitOpened | None:
    """Each stored visit matches one logged click at most, so that repeated clicks all count."""
    matched_ids = set(match.visit_ids.values())
    stored = page.visits.get(event.visit)
    if not stored or event.visit in matched_ids or not _has_url(stored, event.url):
        unmatched = (visit for key, visit in page.visits.items() if key not in matched_ids)
        stored = next((v for v in unmatched if is_same_visit(v, event.url, event.at)), None)
    if stored:
        match.visit_ids[event.visit] = stored.opened.visit
        return None
    # A generated id is the click's index, which another click may have had in an earlier export.
    is_id_used = event.visit in page.visits
    visit_id = create_stable_id(event.at, event.visit, event.url) if is_id_used else event.visit
    match.visit_ids[event.visit] = visit_id
    # Another source may have listed the results in another order.
    keeps_rank = match.has_same_id or not (event.rank and event.url and page.results)
    rank = event.rank if keeps_rank else find_result_rank(page, event.url)
    return replace(event, visit=visit_id, rank=rank)
