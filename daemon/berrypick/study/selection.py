"""Selects the events of a study log that a participant shares. A bundle derives from them alone."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from berrypick.privacy.exclusions import Exclusions
from berrypick.protocol.actions import Kept, Noted
from berrypick.protocol.blocks import Citation, CitationsRead
from berrypick.protocol.capture import (
    VERTICALS,
    ListRead,
    PageOpened,
    Result,
    VisitAttended,
    VisitLanded,
    VisitOpened,
)
from berrypick.protocol.decisions import Placed
from berrypick.protocol.history import HistoryCardShown, HistoryEntryDismissed
from berrypick.protocol.messages import LoggedEvent
from berrypick.protocol.settings import Settings
from berrypick.protocol.study import Answered
from berrypick.protocol.video import WATCH_URL, Played
from berrypick.store.erasure_text import RecordMatcher
from berrypick.study.enrolment import Enrolment
from berrypick.text.phrases import PhraseMatcher
from berrypick.text.urls import canonicalize_url

_WORDED_ANSWER_KINDS = ("need", "text", "choice")
# The event types whose text each entry of `Study.collect` shares.
_SHARED_EVENT_TYPES: dict[str, tuple[type, ...]] = {
    "results": (ListRead,),
    "visits": (VisitOpened, VisitLanded),
    "trails": (VisitLanded,),
    "playback": (Played,),
    "notes": (Noted,),
    "blocks": (CitationsRead,),
}


class Omission(NamedTuple):
    """Why a page or answer is not shared. `word` is the left-out word that it mentions."""

    reason: str
    word: str | None = None


CHOSEN = Omission("Left out")
_EXCLUDED = Omission("Left out by your exclusions")
_WITH_PAGE = Omission("Left out with what it is about")


def _create_matcher(words: Iterable[str]) -> RecordMatcher:
    return RecordMatcher(PhraseMatcher(words))


class EventSelection:
    """Applies a participant's choices and exclusions to `events`, which are in log order.

    `pages` and `answers` hold every item by id, and `omissions` the ids of those not shared.
    `shared_events` and `shared_answers` hold what remains.
    """

    def __init__(
        self, events: Iterable[LoggedEvent], enrolment: Enrolment, settings: Settings
    ) -> None:
        self._enrolment = enrolment
        self._includes_blocks = "blocks" in enrolment.study.collect
        # A pause or retention period stops recording, but withholds nothing that was recorded.
        self._exclusions = Exclusions(
            Settings(excluded_hosts=settings.excluded_hosts, excluded_words=settings.excluded_words)
        )
        self._excluded_words = _create_matcher(settings.excluded_words)
        self._has_exclusions = bool(settings.excluded_hosts or settings.excluded_words)
        self._word_matchers = {word: _create_matcher([word]) for word in enrolment.left_out_words}
        self.pages: dict[str, PageOpened] = {}
        self.answers: dict[str, Answered] = {}
        self.omissions: dict[str, Omission] = {}
        self._task_ids: dict[str, str] = {}
        self._events = list(self._iterate_page_events(events))
        self._current_notes = {
            self._task_ids.get(event.page): event
            for _, event in self._events
            if isinstance(event, Noted)
        }
        self._omit_pages()
        self._hidden_videos = self._find_hidden_videos()
        self._hidden_hops = self._find_hidden_hops()
        self._shared_url_keys = self._find_shared_url_keys()
        self._hidden_hops |= self._find_hidden_card_visits()
        self.shared_events = list(self._iterate_shared_events())
        for answer in self.answers.values():
            if omission := self._find_answer_omission(answer):
                self.omissions[answer.prompt] = omission
        self.shared_answers = [a for a in self.answers.values() if a.prompt not in self.omissions]

    @property
    def shared_page_ids(self) -> list[str]:
        return [page_id for page_id in self.pages if page_id not in self.omissions]

    def count_mentions(self, word: str) -> int:
        """Return the number of pages and answers that are left out because of `word`."""
        return sum(omission.word == word for omission in self.omissions.values())

    def _iterate_page_events(
        self, events: Iterable[LoggedEvent]
    ) -> Iterator[tuple[str, LoggedEvent]]:
        """Yield (page id, event), and fill `pages`, `answers` and `_task_ids`."""
        for event in events:
            match event:
                case Answered():
                    self.answers[event.prompt] = event
                    continue
                case PageOpened() if event.surface in VERTICALS and not self._includes_blocks:
                    continue
                # Checked again, since the daemon may reload late after a pause or a withdrawal.
                case PageOpened() if self._enrolment.is_active_at(event.at):
                    self.pages[event.page] = event
                case Placed():
                    self._task_ids[event.page] = event.task
            if (page_id := getattr(event, "page", "")) in self.pages:
                yield page_id, event

    def _is_superseded_note(self, event: LoggedEvent) -> bool:
        return (
            isinstance(event, Noted)
            and self._current_notes[self._task_ids.get(event.page)] is not event
        )

    def _find_mention(self, value: object) -> Omission | None:
        for word, matcher in self._word_matchers.items():
            if matcher.matches(value):
                return Omission(f"Left out for “{word}”", word)
        return None

    def _omit_pages(self) -> None:
        collect = self._enrolment.study.collect
        shared_types = tuple(t for part in collect for t in _SHARED_EVENT_TYPES[part])
        for page_id, event in self._events:
            if page_id in self.omissions or self._is_superseded_note(event):
                continue
            omission = None
            if isinstance(event, PageOpened | Played) and self._is_page_excluded(event):
                omission = _EXCLUDED
            elif isinstance(event, PageOpened):
                is_chosen = page_id in self._enrolment.left_out
                omission = CHOSEN if is_chosen else self._find_mention(event.query)
            elif isinstance(event, shared_types):
                omission = self._find_mention(event)
            if omission:
                self.omissions[page_id] = omission

    def _is_page_excluded(self, event: PageOpened | Played) -> bool:
        if isinstance(event, Played):
            return self._has_exclusions and self._excluded_words.matches(event)
        return self._exclusions.filter_event(event) is None

    def _find_hidden_videos(self) -> set[str]:
        """Return the canonical URLs of the videos that were opened only on omitted pages."""
        omitted_urls: set[str] = set()
        shared_urls: set[str] = set()
        for page_id, event in self._events:
            urls = omitted_urls if page_id in self.omissions else shared_urls
            if isinstance(event, Played):
                urls.add(canonicalize_url(WATCH_URL + event.video.id))
            elif isinstance(event, PageOpened) and event.surface in ("watch", "shorts"):
                urls.add(canonicalize_url(event.url or ""))
        return omitted_urls - shared_urls

    def _is_hidden(self, item: Result | Citation | Kept | VisitOpened | VisitLanded) -> bool:
        if self._hidden_videos:
            video = item.video if isinstance(item, Result) else None
            urls = [item.url, WATCH_URL + video.id] if video else [item.url]
            if not self._hidden_videos.isdisjoint(map(canonicalize_url, urls)):
                return True
        return self._has_exclusions and (
            self._exclusions.is_excluded(item.url) or self._excluded_words.matches(item)
        )

    def _find_hidden_hops(self) -> set[tuple[str, str, int]]:
        """Return (page id, visit id, hop) for each hidden hop. Hop 0 is the whole visit."""
        hidden_ranks: set[tuple[str, int | None]] = set()
        hidden_hops = set()
        for page_id, event in self._events:
            match event:
                case ListRead():
                    hidden_ranks |= {(page_id, r.rank) for r in event.results if self._is_hidden(r)}
                case VisitOpened() if (page_id, event.rank) in hidden_ranks or (
                    event.block and event.rank is None and not self._includes_blocks
                ):
                    hidden_hops.add((page_id, event.visit, 0))
                case VisitOpened() | VisitLanded() if self._is_hidden(event):
                    hidden_hops.add((page_id, event.visit, getattr(event, "hop", 0)))
        return hidden_hops

    def _find_shared_url_keys(self) -> set[str]:
        """Return the canonical URLs that a shared page put into the history.

        Any other URL on a history card would reveal a search that was left out or forgotten.
        """
        urls, shared_visits = [], set()
        for page_id, event in self._events:
            if page_id in self.omissions:
                continue
            match event:
                case VisitOpened() if event.how != "history":
                    if (page_id, event.visit, 0) not in self._hidden_hops:
                        shared_visits.add((page_id, event.visit))
                        urls.append(event.url)
                case VisitLanded(hop=0) if (page_id, event.visit) in shared_visits:
                    urls.append(event.url)
                case Kept() if not (self._is_hidden(event) or self._find_mention(event)):
                    urls.append(event.url)
                case Played():
                    urls.append(WATCH_URL + event.video.id)
        return set(map(canonicalize_url, urls))

    def _is_card_url_shared(self, url: str) -> bool:
        return canonicalize_url(url) in self._shared_url_keys and not (
            self._exclusions.is_excluded(url, url) or self._find_mention(url)
        )

    def _find_hidden_card_visits(self) -> set[tuple[str, str, int]]:
        return {
            (page_id, event.visit, 0)
            for page_id, event in self._events
            if isinstance(event, VisitOpened)
            and event.how == "history"
            and not self._is_card_url_shared(event.url)
        }

    def _iterate_shared_events(self) -> Iterator[LoggedEvent]:
        # A note describes its whole task, so it may describe an omitted page.
        partial_task_ids = {self._task_ids.get(page_id) for page_id in self.omissions}
        shared_page_ids = set(self.shared_page_ids)
        for page_id, event in self._events:
            if page_id not in shared_page_ids:
                continue
            match event:
                case PageOpened() if event.source not in shared_page_ids:
                    event = replace(event, source=None)
                case ListRead():
                    results = [result for result in event.results if not self._is_hidden(result)]
                    event = replace(event, results=results)
                case CitationsRead():
                    citations = [item for item in event.citations if not self._is_hidden(item)]
                    event = replace(event, citations=citations)
                case HistoryCardShown():
                    event = replace(event, urls=list(filter(self._is_card_url_shared, event.urls)))
                case HistoryEntryDismissed() if event.url and not self._is_card_url_shared(
                    event.url
                ):
                    continue
                case VisitOpened() | VisitLanded() | VisitAttended() if any(
                    (page_id, event.visit, hop) in self._hidden_hops
                    for hop in (0, getattr(event, "hop", 0))
                ):
                    continue
                case Noted() if (
                    self._is_superseded_note(event)
                    or self._task_ids.get(page_id) in partial_task_ids
                    or self._excluded_words.matches(event)
                ):
                    continue
            yield event

    def _find_answer_omission(self, answer: Answered) -> Omission | None:
        is_page_omitted = answer.page in self.pages and answer.page in self.omissions
        if is_page_omitted or (answer.page, answer.visit, 0) in self._hidden_hops:
            return _WITH_PAGE
        words = answer.value if answer.kind in _WORDED_ANSWER_KINDS else None
        if self._excluded_words.matches(words):
            return _EXCLUDED
        return CHOSEN if answer.prompt in self._enrolment.left_out else self._find_mention(words)
