"""Selects what an erasure deletes from a log. `store.rebuild` writes the log without it."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from berrypick.protocol.actions import Noted, PreferenceEvent, Renamed
from berrypick.protocol.advice import Advice
from berrypick.protocol.capture import ListRead, PageOpened, VisitLanded, VisitOpened
from berrypick.protocol.decisions import Placed
from berrypick.protocol.fields import PageEvent
from berrypick.protocol.messages import LoggedEvent
from berrypick.protocol.study import Answered
from berrypick.protocol.video import Played, Subscribed
from berrypick.store.database import Connection
from berrypick.store.erasure_actions import TaskAction, TaskActions
from berrypick.store.erasure_counts import MAX_QUERIES_SHOWN, ErasureSelection, count_selection
from berrypick.store.erasure_filters import FilterErasure, Row
from berrypick.store.erasure_index import read_candidate_events
from berrypick.store.erasure_pages import (
    IN_PAGES,
    bind_pages,
    find_descendants,
    get_span,
    select_pages,
)
from berrypick.store.erasure_scope import DeletionSummary, ForgetScope
from berrypick.store.erasure_text import RecordMatcher
from berrypick.store.erasure_videos import VideoReferenceFilter
from berrypick.store.log import decode_event
from berrypick.text.hosts import HostMatcher
from berrypick.text.phrases import PhraseMatcher
from berrypick.text.urls import canonicalize_url

_YOUTUBE = "youtube"
# A time range excludes user actions, and the verdicts that repeat a correction.
_IS_ACTIVITY = """type not in ('placed', 'correction', 'note', 'rename', 'keep', 'preference',
    'channel_preference', 'video_filter', 'dismissed', 'subscribed')
    and (type != 'verdict' or json_extract(body, '$.corrected') is null)"""


def has_history_before(db: Connection, until: float) -> bool:
    (exists,) = db.execute(
        """select exists (select 1 from derived_tasks where started_at < ?1)
        or exists (select 1 from derived_plays
            where watched and started_at < ?1 and page_id is null)""",
        (until,),
    ).fetchone()
    return bool(exists)


class Erasure:
    """The deletions that a `ForgetScope` causes in one log.

    Scan the log to count them. To erase, call `prepare_rewrite`, then `rewrite_event` on each
    event.
    """

    def __init__(
        self, scope: ForgetScope, default_hosts: dict[str, str], *, use_index: bool = False
    ) -> None:
        """`default_hosts` gives, by site id, the host assumed for a page without a stored URL.

        `use_index` is for previews. An erasure reads every event, so it depends on no index.
        """
        self._scope, self._default_hosts, self._use_index = scope, default_hosts, use_index
        self._hosts = HostMatcher(scope.hosts)
        self._default_site_ids = [
            site_id
            for site_id, host in default_hosts.items()
            if self._hosts.matches_url(f"https://{host}/")
        ]
        self._includes_youtube = _YOUTUBE in (*scope.site_ids, *self._default_site_ids)
        self._matcher = RecordMatcher(self._hosts) if scope.hosts else None
        self._substring_matcher = None
        if scope.texts:
            self._matcher = RecordMatcher(
                PhraseMatcher(scope.texts, inside_words=scope.inside_words)
            )
            if not scope.inside_words:
                self._substring_matcher = RecordMatcher(
                    PhraseMatcher(scope.texts, inside_words=True)
                )
        self.summary = DeletionSummary()
        self._selection = ErasureSelection()
        self._actions = TaskActions()
        self._filters = FilterErasure(scope)
        self._video_references = VideoReferenceFilter()
        self._last_scanned_id = self._last_prepared_id = 0
        self._edited_ids: set[int] = set()
        self._dropped_ids: set[int] = set()
        self._erased_url_keys: set[str] = set()
        # Each entry is (page id, query if the record is a search).
        self._substring_matches: list[tuple[str | None, str | None]] = []

    def copy_for_other_log(self) -> "Erasure":
        """Return this scanned erasure for a backup or study log, whose tasks may differ."""
        other = Erasure(self._scope, self._default_hosts, use_index=self._use_index)
        other._substring_matcher = None
        if self._scope.tasks:
            other._selection.pages.update(self._selection.pages)
        return other

    def scan_log(self, db: Connection) -> None:
        """Scan the events logged since the last call. `db` must be in a transaction."""
        (last_id,) = db.execute("select coalesce(max(id), 0) from events").fetchone()
        # Importing a list logs no event.
        self._filters.scan_rules(db)
        self.summary.filter_rules = len(self._filters.erased_rule_keys)
        if last_id == self._last_scanned_id:
            return
        selection = self._selection
        selection.pages |= select_pages(db, self._scope, self._default_site_ids)
        for event_id, event in self._select_by_scope(db):
            self._dropped_ids.add(event_id)
            self._select_parts(db, event_id, event, None)
        if self._matcher:
            for event_id, event in self._select_by_match(db, self._matcher):
                self._edited_ids.add(event_id)
                self._select_parts(db, event_id, event, self._matcher)
        if not self._scope.everything:
            descendants, watches = find_descendants(db, selection.pages)
            selection.pages |= descendants
            self._actions.scan_actions(db, selection.pages)
            for events in (watches, self._actions.erased):
                selection.records.update(events)
                self._dropped_ids.update(events)
        self._last_scanned_id = last_id
        self.summary = self._count_records(db)

    def prepare_rewrite(self, db: Connection) -> None:
        """Scan `db`, and collect the URLs found only on erased pages, to remove from advice."""
        self.scan_log(db)
        if self._last_prepared_id == self._last_scanned_id:
            return
        self._last_prepared_id = self._last_scanned_id
        for view in ("visits", "plays"):
            select = f"select url from {view} where coalesce(page_id, '')"
            rows = db.execute(
                f"{select} {IN_PAGES} except {select} not {IN_PAGES}",
                bind_pages(self._selection.pages),
            )
            self._erased_url_keys.update(canonicalize_url(url) for (url,) in rows)

    def _count_records(self, db: Connection) -> DeletionSummary:
        summary = count_selection(db, self._selection)
        summary.filter_rules = len(self._filters.erased_rule_keys)
        queries = [
            query for page, query in self._substring_matches if page not in self._selection.pages
        ]
        summary.substring_matches = len(queries)
        summary.substring_queries = [*dict.fromkeys(filter(None, queries[::-1]))][
            :MAX_QUERIES_SHOWN
        ]
        return summary

    def select_kept_rows(self, table: str, rows: Iterable[Row]) -> Iterable[Row]:
        """Return the `rows` to copy of `table`, which is not derived from events."""
        return self._filters.select_kept_rows(table, rows)

    def rewrite_event(self, event_id: int, logged: LoggedEvent) -> list[LoggedEvent]:
        """Return the events that replace `logged` in the rewritten log. Call it in log order."""
        return self._video_references.filter_events(logged, self._remove_selected(event_id, logged))

    def _remove_selected(self, event_id: int, logged: LoggedEvent) -> list[LoggedEvent]:
        if self._scope.everything or event_id in self._dropped_ids:
            return []
        event = self._remove_matches(logged) if event_id in self._edited_ids else logged
        if event is None:
            return []
        if isinstance(event, Answered) and event.trial and not event.visit:
            # Earlier releases filed the answers about an assigned task under its first page.
            event = replace(event, page=event.prompt[:64])
        if self._selection.contains(event):
            return self._actions.move_action(event) if isinstance(event, TaskAction) else []
        match event:
            case PageOpened() if event.source in self._selection.pages:
                event = replace(event, source=None)
            case PreferenceEvent() if event.page in self._selection.pages:
                event = replace(event, page=None)
            case Placed():
                return [event, *self._actions.release_deferred(event.page)]
            case Advice() if event.offers:
                offers = [
                    offer
                    for offer in event.offers
                    if canonicalize_url(offer.url) not in self._erased_url_keys
                ]
                event = replace(event, offers=offers)
        return [event]

    def _select_by_scope(self, db: Connection) -> Iterator[tuple[int, LoggedEvent]]:
        """Yield (id, event) for the events that the scope drops regardless of their page."""
        if self._scope.everything:
            condition = """type in ('correction', 'note', 'rename', 'keep', 'preference',
                'channel_preference', 'video_filter', 'watched', 'subscribed')
                or type = 'answer' and page_id not in (select id from derived_pages)"""
        elif self._includes_youtube:
            condition = """page_id is null
                and type in ('watched', 'subscribed', 'channel_preference', 'video_filter')"""
        elif self._scope.since is not None:
            # A page opened before the range loses only its events inside the range.
            condition = f"""at >= :since and at < :until and {_IS_ACTIVITY}
                and (type = 'answer' or not exists (select 1 from derived_pages p
                    where p.id = page_id and p.opened_at >= :since and p.opened_at < :until))"""
        elif self._scope.has_time_range:
            condition = "+at < :until and (type = 'answer' or page_id is null and type = 'watched')"
        else:
            return
        since, until = get_span(self._scope)
        rows = db.execute(
            f"select id, body from events where +id > :after and ({condition})",
            {"after": self._last_scanned_id, "since": since, "until": until},
        )
        yield from ((event_id, decode_event(body)) for event_id, body in rows)

    def _select_by_match(
        self, db: Connection, matcher: RecordMatcher
    ) -> Iterator[tuple[int, LoggedEvent]]:
        # Matching inside words only adds matches, so its prefilter serves both.
        may_match = (self._substring_matcher or matcher).may_match
        patterns = matcher.get_needle_patterns() if self._use_index else None
        for event_id, body in read_candidate_events(db, self._last_scanned_id, patterns):
            if may_match(body):
                event = decode_event(body)
                if isinstance(event, ListRead):
                    # The passes below need only the results that may match.
                    candidates = list(filter(matcher.may_match_record, event.results))
                    event.results = candidates or event.results
                self._collect_substring_matches(event, matcher)
                if matcher.matches(event):
                    yield event_id, event

    def _collect_substring_matches(self, event: LoggedEvent, matcher: RecordMatcher) -> None:
        if not (substring_matcher := self._substring_matcher):
            return
        page_id = event.page if isinstance(event, PageEvent) else None
        query = event.query if isinstance(event, PageOpened) else None
        for record in event.results if isinstance(event, ListRead) else [event]:
            if not matcher.matches(record) and substring_matcher.matches(record):
                self._substring_matches.append((page_id, query))

    def _select_parts(
        self, db: Connection, event_id: int, event: LoggedEvent, matcher: RecordMatcher | None
    ) -> None:
        """Add the erased parts of `event` to the selection: all of it if `matcher` is None."""
        selection = self._selection
        match event:
            case PageOpened() if (
                not matcher
                or not event.query
                or "query" in matcher.find_matching_fields(event)
                or self._hosts.matches_url(event.url or "")
                # The id of a site that the user enabled is its host.
                or ("." in event.site and matcher.matches(event.site))
            ):
                selection.pages.add(event.page)
            case Played() if matcher:
                # The page's URL also identifies the video.
                selection.pages.add(event.page)
            case Played() if not self._was_playing_before_span(db, event):
                selection.plays.add((event.page, event.play))
            case ListRead() if event.results:
                for result in event.results:
                    if fields := (matcher.find_matching_fields(result) if matcher else ["url"]):
                        self._select_result(db, event.page, result.rank, fields != ["snippet"])
            case VisitOpened():
                selection.hops.add((event.page, event.visit, 0))
            case VisitLanded():
                selection.hops.add((event.page, event.visit, event.hop))
            case Subscribed():
                selection.channels.update(
                    channel.name
                    for channel in event.channels
                    if not matcher or matcher.matches(channel)
                )
            case _:
                selection.records[event_id] = event

    def _select_result(self, db: Connection, page_id: str, rank: int, with_visits: bool) -> None:
        self._selection.results.add((page_id, rank))
        if with_visits:
            rows = db.execute(
                "select page_id, id, 0 from derived_visits where page_id = ? and engine_rank = ?",
                (page_id, rank),
            )
            self._selection.hops.update(rows)

    def _was_playing_before_span(self, db: Connection, event: Played) -> bool:
        rows = db.execute(
            """select 1 from events where page_id = ? and type = 'played' and +at < ?
            and json_extract(body, '$.play') = ?""",
            (event.page, self._scope.since, event.play),
        )
        return rows.fetchone() is not None

    def _remove_matches(self, event: LoggedEvent) -> LoggedEvent | None:
        assert self._matcher
        match event:
            case PageOpened():
                return replace(event, url=None)
            case Noted():
                return replace(event, note=self._matcher.clear_matching_fields(event.note))
            case Renamed():
                return self._matcher.clear_matching_fields(event)
        return self._matcher.remove_matching_items(event)
