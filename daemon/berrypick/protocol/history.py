"""History search, and the history card of a search page."""

from typing import Annotated, Literal

from msgspec import Meta

from berrypick.protocol.fields import Id, PageEvent, Query, Record, Tagged, Url

MAX_CARD_ENTRIES = 3

HistoryKind = Literal["opened", "kept", "watched", "listed"]


class HistoryEntry(Record, kw_only=True):
    """A page or video in the history. A `listed` one appeared in results and was never opened.

    `at` is the Unix time of its latest use, `seconds` its total dwell time, if known, and `query`
    the search that led to it. `ended_task` is true if a task ended at it.
    """

    url: str
    title: str
    kind: HistoryKind
    at: float
    seconds: float | None = None
    query: str | None = None
    visit_count: int = 0
    ended_task: bool = False
    channel: str | None = None


class ResumedThread(Record, kw_only=True):
    """Where an earlier task of the page's thread stopped: its `last_query`, at time `at`.

    `page` is the view of that query, for `dashboard_link`. The counts cover all earlier tasks.
    """

    name: str
    page: str
    at: float
    last_query: str
    query_count: int
    kept_count: int = 0
    note: str = ""


class HistoryCard(Record, kw_only=True):
    """Up to `MAX_CARD_ENTRIES` related pages, best first. `entries` may be empty with `thread`."""

    entries: list[HistoryEntry]
    thread: ResumedThread | None = None


class HistorySearchResults(Record, kw_only=True):
    """Matches, best first. `notice` says how to enable search by meaning, if it is unavailable.

    If a study has `disabled` the search, there are no entries and `notice` says so.
    """

    entries: list[HistoryEntry]
    notice: str | None = None
    disabled: bool = False


class SearchHistory(Tagged, kw_only=True, tag="search_history"):
    """The reply is `HistorySearchResults`. The last word of `text` also matches as a prefix."""

    text: Query
    limit: Annotated[int, Meta(ge=1, le=100)] = 8


class GetHistoryCard(Tagged, kw_only=True, tag="history_card"):
    """The reply is the `HistoryCard` for the query of `page`, or null if there is none to show.

    It needs the `page` event alone, and never depends on the listed results.
    """

    page: Id


class HistoryCardShown(PageEvent, kw_only=True, tag="history_shown"):
    """The card was drawn with the entries `urls`, and with a resumed thread if `thread` is true.

    A click on an entry is an `open` event whose `how` is `history`.
    """

    urls: Annotated[list[Url], Meta(max_length=MAX_CARD_ENTRIES)] = []
    thread: bool = False


class HistoryEntryDismissed(PageEvent, kw_only=True, tag="history_dismissed"):
    """The user dismissed `url` for the page's need. A null `url` dismisses the resumed thread."""

    url: Url | None = None


HistoryEvent = HistoryCardShown | HistoryEntryDismissed
HistoryRequest = SearchHistory | GetHistoryCard
