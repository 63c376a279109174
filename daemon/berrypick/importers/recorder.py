"""Passes imported records to the engine, skipping excluded and duplicate ones."""

from collections.abc import Hashable, Iterable, Iterator

from msgspec.structs import replace

from berrypick.engine import Engine
from berrypick.importers.merging import (
    DUPLICATE_WINDOW_SECONDS,
    PageMatch,
    PageMerger,
    find_result_rank,
    is_same_visit,
)
from berrypick.importers.records import (
    ImportedSearch,
    ImportedVisit,
    ImportReport,
    LogStarted,
    SpoolItem,
)
from berrypick.privacy.exclusions import EXCLUDED, Exclusions, scrub_url
from berrypick.protocol.actions import Noted, PreferenceEvent, SitePreferred
from berrypick.protocol.capture import ListRead, PageOpened, VisitAttended, VisitOpened
from berrypick.protocol.fields import MAX_QUERY, MAX_TIMESTAMP, MAX_TITLE
from berrypick.protocol.ids import create_stable_id
from berrypick.protocol.messages import ClientEvent
from berrypick.protocol.video import WATCH_URL, Played, Subscribed, Watched
from berrypick.search_log.session_to_events import UNKNOWN_SITE, get_page_id
from berrypick.store import imports
from berrypick.store.videos import has_play
from berrypick.tasks.model import VIDEO_SITE
from berrypick.text.terms import casefold_text, get_query_key
from berrypick.text.urls import canonicalize_url

_DUPLICATE = "already in your history"
_MAX_TRAILS = 10_000
_MAX_PENDING_WATCHES = 500
_BOOLEAN_OPERATORS = ("OR", "AND", "NOT")


def _normalize_query(query: str) -> list[str]:
    """Ignore case and spacing, but keep word order, punctuation and operators."""
    return [word if word in _BOOLEAN_OPERATORS else casefold_text(word) for word in query.split()]


class ImportRecorder:
    def __init__(self, engine: Engine, report: ImportReport) -> None:
        self._engine, self._report = engine, report
        self._db = engine.context.db
        self._exclusions = Exclusions(engine.context.settings)
        self._merger = PageMerger(engine.task_cache)
        # State of the current search log; `LogStarted` resets it.
        self._play_ids: dict[str, str] = {}
        self._matched_play_ids: set[str] = set()
        self._new_page_ids: set[str] = set()
        self._page_matches: dict[str, PageMatch] = {}
        self._reserved_page_ids: set[str] = set()
        # Maps a trail id to its latest search: (time, page id, reason for skipping).
        self._trails: dict[str, tuple[float, str | None, str]] = {}
        # By video id. They are recorded as one run, before any record that could read them.
        self._pending_watches: dict[str, Watched] = {}
        self._preferred_at: dict[Hashable, float] = {}
        self._channel_keys: set[str] = set()
        for event in imports.get_preference_events(self._db):
            if isinstance(event, PreferenceEvent):
                self._preferred_at[event.subject] = event.at
            elif isinstance(event, Subscribed):
                self._channel_keys.update(channel.id or channel.name for channel in event.channels)

    def add_records(self, records: Iterable[SpoolItem]) -> None:
        for record in records:
            self._add_record(record)
        self._flush_watches()

    def _flush_watches(self) -> None:
        if self._pending_watches:
            self._engine.record_watches(list(self._pending_watches.values()))
            self._pending_watches.clear()

    def _add_record(self, record: SpoolItem) -> None:
        if not isinstance(record, Watched | ImportedVisit):
            self._flush_watches()
        match record:
            case ImportedSearch():
                self._trails.pop(record.trail_id, None)
                self._trails[record.trail_id] = (record.at, *self._record_search(record))
                if len(self._trails) > _MAX_TRAILS:
                    del self._trails[next(iter(self._trails))]
            case ImportedVisit():
                reason = self._record_visit(record)
                if not (reason and record.is_inferred):
                    self._count_record("opened result", reason)
            case LogStarted():
                self._new_page_ids, self._page_matches = set(), {}
                self._play_ids, self._matched_play_ids = {}, set()
                self._reserved_page_ids = record.page_ids
            case Watched():
                self._record_watch(record)
            case Subscribed():
                self._record_subscriptions(record)
            case PreferenceEvent():
                is_duplicate = self._preferred_at.get(record.subject, -1) >= record.at
                scope = "site" if isinstance(record, SitePreferred) else "YouTube"
                if self._count_record(f"{scope} preference", _DUPLICATE if is_duplicate else None):
                    self._engine.record_event(
                        replace(record, page=self._get_stored_id(record.page))
                    )
            case PageOpened():
                self._record_page(record)
            case _:
                self._record_page_event(record)

    def _get_stored_id(self, page_id: str | None) -> str | None:
        match = self._page_matches.get(page_id or "")
        return match.page_id if match else page_id

    def _find_duplicates(self, site: str, query: str, at: float) -> Iterator[tuple[str, int]]:
        """Yield (id, page_number) of the stored pages of the same search, nearest to `at` first."""
        rows = imports.find_searches(self._db, get_query_key(query), at, DUPLICATE_WINDOW_SECONDS)
        for page_id, stored_site, stored_query, page_number in rows:
            sites = {site, stored_site}
            is_same_site = len(sites) == 1 or (UNKNOWN_SITE in sites and VIDEO_SITE not in sites)
            if is_same_site and _normalize_query(stored_query) == _normalize_query(query):
                yield page_id, page_number

    def _record_page(self, event: PageOpened) -> None:
        reason = self._exclusions.get_rejection_reason(event.at, event.site, event.query, event.url)
        stored = self._engine.task_cache.get_page(event.page)
        if not stored and event.query:
            for page_id, page_number in self._find_duplicates(event.site, event.query, event.at):
                if page_number == event.page_number and page_id not in self._reserved_page_ids:
                    self._reserved_page_ids.add(page_id)
                    stored = self._engine.task_cache.get_page(page_id)
                    break
        if self._count_record(
            "search" if event.query else "page", _DUPLICATE if stored else reason
        ):
            self._new_page_ids.add(event.page)
            self._engine.record_event(replace(event, source=self._get_stored_id(event.source)))
        elif stored and not reason:
            self._page_matches[event.page] = PageMatch(event, stored.opened)

    def _record_page_event(self, logged: ClientEvent) -> None:
        page_id = get_page_id(logged) or ""
        match = self._page_matches.get(page_id)
        if not match and page_id not in self._new_page_ids:
            return
        if not (event := self._exclusions.filter_event(logged)):
            self._report.skipped[EXCLUDED] += 1
            return
        if isinstance(event, Played):
            event = replace(event, play=self._resolve_play_id(event))
        if match and not (event := self._merger.merge_event(match, event)):
            return
        if isinstance(event, VisitOpened):
            self._report.added["opened result"] += 1
        elif match and isinstance(event, Noted):
            self._report.added["note"] += 1
        elif match:
            self._report.added["page update"] += 1
        self._engine.record_event(event)

    def _resolve_play_id(self, event: Played) -> str:
        """Return the id of the Takeout watch that `event` duplicates, or else its own id."""
        if event.play not in self._play_ids:
            started_at = event.at - event.seconds - event.background_seconds
            plays = imports.find_plays(
                self._db, event.video.id, started_at, DUPLICATE_WINDOW_SECONDS
            )
            # A watch has no page until a log completes it.
            candidates = (
                play_id
                for play_id, page_id in plays
                if page_id in (None, event.page) and play_id not in self._matched_play_ids
            )
            is_stored = has_play(self._db, event.play)
            self._play_ids[event.play] = event.play if is_stored else next(candidates, event.play)
            self._matched_play_ids.add(self._play_ids[event.play])
        return self._play_ids[event.play]

    def _count_record(self, kind: str, reason_to_skip: str | None) -> bool:
        if reason_to_skip:
            self._report.skipped[reason_to_skip] += 1
        else:
            self._report.added[kind] += 1
        return not reason_to_skip

    def _record_search(self, record: ImportedSearch) -> tuple[str | None, str]:
        at, site, query = record.at, record.site, record.query[:MAX_QUERY]
        page_id = None
        if not query or not 0 < at < MAX_TIMESTAMP:
            reason = "not a web or YouTube search" if not query else "records with no readable date"
        elif not (
            reason := self._exclusions.get_rejection_reason(at, site, query, record.url) or ""
        ):
            page_id, _ = next(self._find_duplicates(site, query, at), (None, 0))
            reason = _DUPLICATE if page_id else ""
        if self._count_record("search", reason):
            page_id = create_stable_id(at, site, query)
            self._engine.record_event(PageOpened(at=at, page=page_id, site=site, query=query))
            self._engine.record_event(ListRead(at=at, page=page_id, status=None))
        return page_id, reason

    def _record_visit(self, record: ImportedVisit) -> str | None:
        """Record the visit and return None, or return the reason for skipping it."""
        at = record.at
        searched_at, page_id, reason = self._trails.get(record.trail_id, (-MAX_TIMESTAMP, None, ""))
        if record.is_inferred:
            self._trails.pop(record.trail_id, None)
        if (
            at - searched_at > record.max_delay_seconds
            or at >= MAX_TIMESTAMP
            or not (url := scrub_url(record.url))
        ):
            return "other browsing"
        self._flush_watches()
        page = self._engine.task_cache.get_page(page_id) if page_id else None
        if page is None:
            return reason or "other browsing"
        if self._exclusions.is_excluded(url, record.title):
            return EXCLUDED
        if any(is_same_visit(visit, url, at) for visit in page.visits.values()):
            return _DUPLICATE
        # A page with results has its own clicks, perhaps under other URLs or on a later view of
        # the same search. Only a listed result that no page has a visit to is certainly new.
        rank = find_result_rank(page, url) if page.results else None
        if page.results and (
            not rank
            or record.is_inferred
            or imports.has_visit_near(self._db, canonicalize_url(url), at, DUPLICATE_WINDOW_SECONDS)
        ):
            return _DUPLICATE
        visit, title = create_stable_id(at, url), record.title[:MAX_TITLE]
        self._engine.record_event(
            VisitOpened(at=at, page=page.id, visit=visit, url=url, rank=rank, title=title)
        )
        if (dwell := record.dwell) is not None:
            left_at = min(at + dwell, MAX_TIMESTAMP)
            self._engine.record_event(
                VisitAttended(at=left_at, page=page.id, visit=visit, seconds=dwell, left=True)
            )
        return None

    def _record_watch(self, event: Watched) -> None:
        video = event.video.id
        if video in self._pending_watches or len(self._pending_watches) >= _MAX_PENDING_WATCHES:
            self._flush_watches()
        reason = self._exclusions.get_rejection_reason(
            event.at, VIDEO_SITE, None, WATCH_URL + video
        )
        reason = EXCLUDED if self._exclusions.is_excluded(None, event.title) else reason
        duplicates = imports.find_plays(self._db, video, event.at, DUPLICATE_WINDOW_SECONDS)
        if self._count_record("watch", _DUPLICATE if duplicates else reason):
            self._pending_watches[video] = event

    def _record_subscriptions(self, event: Subscribed) -> None:
        rejection_reason = self._exclusions.get_rejection_reason(
            MAX_TIMESTAMP, VIDEO_SITE, None, WATCH_URL
        )
        new_channels = []
        for channel in event.channels:
            key = channel.id or channel.name
            if self._count_record(
                "subscription", _DUPLICATE if key in self._channel_keys else rejection_reason
            ):
                self._channel_keys.add(key)
                new_channels.append(channel)
        if new_channels:
            self._engine.record_event(replace(event, channels=new_channels))
