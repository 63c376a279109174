"""Applies backlog rules to events."""

import re
import time
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import asdict, replace

from berrypick.backlog.digests import Hasher
from berrypick.backlog.rules import BacklogRule, BacklogRules
from berrypick.protocol.actions import Corrected, Noted, PreferenceEvent, Renamed
from berrypick.protocol.blocks import Citation, CitationsRead
from berrypick.protocol.capture import ListRead, PageOpened, SuggestionsRead, VisitOpened
from berrypick.protocol.history import HistoryCardShown
from berrypick.protocol.messages import ClientEvent
from berrypick.protocol.video import WATCH_URL, Played, Previewed
from berrypick.protocol.video_preferences import VideoPreferenceEvent
from berrypick.text.normalization import decode_percent
from berrypick.text.terms import get_query_key

_EXCLUSION_FIELDS = frozenset({"query", "title", "snippet"})
_ERASURE_FIELDS = (
    _EXCLUSION_FIELDS
    | {"url", "host", "name", "channel", "channel_handle", "category", "words"}
    | {"what", "why", "background", "ideal_answer", "keywords"}
)
_HOST_PATTERN = re.compile(r"(?<![\w-])[\w-]+(?:\.[\w-]+)+")


def _iter_texts(record: Struct, field_names: frozenset[str]) -> Iterator[str]:
    for name, value in asdict(record).items():
        if isinstance(value, Struct):
            yield from _iter_texts(value, field_names)
        elif value and name in field_names:
            yield decode_percent(value) if name == "url" else value


class BacklogFilter:
    def __init__(self, state: BacklogRules) -> None:
        self._rules = state.rules
        self._hasher = Hasher(state.key)
        self._rejected_page_ids: set[str] = set()
        self._rejected_ranks: set[tuple[str, int | None]] = set()
        self._rejected_video_ids: set[str] = set()
        self._is_play_rejected_by_page: dict[str, bool] = {}

    def scan_plays(self, events: list[ClientEvent]) -> None:
        """Read ahead in a batch: a video's title arrives after its page, whose URL names it."""
        plays = (event for event in events if isinstance(event, Played)) if self._rules else ()
        for play in plays:
            rules = [rule for rule in self._select_rules(play) if rule.phrases]
            if rules and not self._is_play_rejected_by_page.get(play.page):
                is_rejected = any(self._matches_record(rule, play) for rule in rules)
                self._is_play_rejected_by_page[play.page] = is_rejected

    def _select_rules(self, event: ClientEvent) -> list[BacklogRule]:
        # `until` is in the future only if the clock was set back.
        return [rule for rule in self._rules if rule.since <= event.at < rule.until <= time.time()]

    def filter_event(self, event: ClientEvent) -> ClientEvent | None:
        """`event` without what the rules reject, or None if they reject all of it."""
        if isinstance(event, PageOpened) and self._is_play_rejected_by_page.get(event.page):
            return None
        for rule in self._select_rules(event):
            if (filtered := self._apply_rule(rule, event)) is None:
                if rule.is_erasure and isinstance(event, PageOpened):
                    self._rejected_page_ids.add(event.page)
                return None
            event = filtered
        return event

    def _apply_rule(self, rule: BacklogRule, event: ClientEvent) -> ClientEvent | None:
        if rule.matches_all:
            is_action = isinstance(event, PreferenceEvent | Corrected | Noted | Renamed)
            return event if is_action and not rule.includes_actions else None
        match event:
            case PageOpened():
                return self._filter_page(rule, event)
            case ListRead():
                return self._filter_list(rule, event)
            case VisitOpened() if (event.page, event.rank) in self._rejected_ranks:
                return None
            case Previewed() if event.video in self._rejected_video_ids:
                return None
            case HistoryCardShown():
                urls = [url for url in event.urls if not self._matches_url(rule, url)]
                return replace(event, urls=urls)
            case SuggestionsRead():
                suggestions = [
                    item for item in event.suggestions if not self._matches_record(rule, item)
                ]
                return replace(event, suggestions=suggestions)
            case CitationsRead():
                citations = [
                    item for item in event.citations if not self._matches_record(rule, item)
                ]
                return replace(event, citations=citations)
        if isinstance(event, VideoPreferenceEvent) and self._erases_youtube(rule):
            return None
        return None if self._matches_record(rule, event) else event

    def _erases_youtube(self, rule: BacklogRule) -> bool:
        return rule.is_erasure and (
            self._hasher.hash_value("youtube") in rule.site_ids
            or self._hasher.matches_host(rule.hosts, WATCH_URL)
        )

    def _filter_list(self, rule: BacklogRule, event: ListRead) -> ListRead:
        results = []
        for result in event.results:
            if not self._matches_record(rule, result):
                results.append(result)
            # As in the log, a match in the snippet alone spares the visit.
            elif self._matches_record(rule, replace(result, snippet="")):
                self._rejected_ranks.add((event.page, result.rank))
                self._rejected_video_ids.update([result.video.id] if result.video else ())
        return replace(event, results=results)

    def _matches_url(self, rule: BacklogRule, url: str) -> bool:
        return self._matches_record(rule, Citation(url=url))

    def _filter_page(self, rule: BacklogRule, page: PageOpened) -> PageOpened | None:
        hasher = self._hasher
        if (
            hasher.hash_value(page.site) in rule.site_ids
            or (page.url and hasher.matches_host(rule.hosts, page.url))
            or (page.source and hasher.hash_value(page.source) in rule.page_ids)
            or (page.query and hasher.hash_value(get_query_key(page.query)) in rule.query_keys)
            # A video opened from an erased search is erased with it.
            or (not page.query and page.source in self._rejected_page_ids)
            # The id of a site that the user enabled is its host.
            or (rule.is_erasure and "." in page.site and self._matches_url(rule, page.site))
        ):
            return None
        if not self._matches_record(rule, page):
            # The title may arrive in a later batch, and match.
            is_title_unknown = (
                page.surface in ("watch", "shorts")
                and page.page not in self._is_play_rejected_by_page
            )
            is_url_unsafe = rule.is_erasure and rule.phrases and is_title_unknown
            return replace(page, url=None) if is_url_unsafe else page
        without_url = replace(page, url=None)
        return without_url if page.query and not self._matches_record(rule, without_url) else None

    def _matches_record(self, rule: BacklogRule, record: Struct) -> bool:
        texts = list(_iter_texts(record, _ERASURE_FIELDS if rule.is_erasure else _EXCLUSION_FIELDS))
        if rule.hosts:
            urls = [getattr(record, "url", None)]
            if rule.is_erasure:
                urls += [host for text in texts for host in _HOST_PATTERN.findall(text)]
            if any(url and self._hasher.matches_host(rule.hosts, url) for url in urls):
                return True
        return any(self._hasher.matches_phrase(rule.phrases, text) for text in texts)
