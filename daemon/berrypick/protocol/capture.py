"""Events that the extension captures. Measurements are running totals, so one may be lost."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from berrypick.protocol.blocks import Block, CitationsRead
from berrypick.protocol.fields import (
    MAX_RANK,
    MAX_RESULTS,
    Count,
    Fraction,
    Id,
    Name,
    PageEvent,
    Query,
    Rank,
    Ranks,
    Record,
    Seconds,
    Text,
    Title,
    Url,
)
from berrypick.protocol.video import Video

MAX_HOPS = 5
MAX_SUGGESTIONS = 32

# A search engine's tabs other than its web results.
Vertical = Literal["news", "videos", "forums", "ai_mode"]
VERTICALS: tuple[Vertical, ...] = get_args(Vertical)
Surface = Literal["search", "home", "watch", "subscriptions", "channel", "shorts", Vertical]
Status = Literal["results", "empty", "challenge", "unreadable"]
Signal = Literal["answer_box", "site_links", "knowledge_panel", "ai_overview", "questions", "news"]
Reader = Literal["rules", "fallback", "structural"]
OpenMethod = Literal["click", "middle", "keyboard", "menu", "offer", "history"]
Hop = Annotated[int, Meta(ge=0, le=MAX_HOPS)]


class Result(Record, kw_only=True):
    """An organic result. With `host_only`, the link hides its destination.

    `url` then has only the displayed host, or is empty if the page displays none.
    """

    rank: Rank
    url: Url
    title: Title = ""
    snippet: Text = ""
    host_only: bool = False
    video: Video | None = None


class PageOpened(PageEvent, kw_only=True, tag="page"):
    """A new view: a load, a page turn or an in-page navigation.

    `page_number` counts the site's result pages. `source` is the view this one was opened from.
    """

    site: Name
    surface: Surface = "search"
    query: Query | None = None
    url: Url | None = None
    page_number: Rank = 1
    source: Id | None = None


class ListRead(PageEvent, kw_only=True, tag="list"):
    """Results in the site's order. A later list adds higher ranks, or replaces equal ones.

    `status` is None for imported history that does not say what the page showed. `reader` is
    `fallback` if the structural reader replaced stale selectors, and `structural` if the site has
    no selectors.
    """

    status: Status | None = "results"
    results: Annotated[list[Result], Meta(max_length=MAX_RESULTS)] = []
    signals: Annotated[list[Signal], Meta(max_length=16)] = []
    reader: Reader = "rules"


class Suggestion(Record, kw_only=True):
    """One of the site's own related searches or questions."""

    query: Query
    kind: Literal["related", "question"] = "related"


class SuggestionsRead(PageEvent, kw_only=True, tag="suggestions"):
    """Further suggestions on the page. They follow the list in the markup, so are read after it."""

    suggestions: Annotated[list[Suggestion], Meta(max_length=MAX_SUGGESTIONS)] = []


class ListShown(PageEvent, kw_only=True, tag="shown"):
    """The `outcome` of advice. `order` holds the site's ranks in their displayed order."""

    outcome: Literal["applied", "offered", "undone"]
    order: Ranks


class PageViewed(PageEvent, kw_only=True, tag="viewed"):
    """Running totals. `seen` gives the seconds on screen of each result, by the site's rank.

    `ai_answer_seconds` is the time on screen of the page's AI answer.
    """

    scroll_depth: Fraction = 0
    attended: Seconds = 0
    cards_passed: Count = 0
    seen: Annotated[dict[Rank, Seconds], Meta(max_length=MAX_RANK)] = {}
    ai_answer_seconds: Seconds = 0


class VisitOpened(PageEvent, kw_only=True, tag="open"):
    """A link was opened. `rank` is the site's rank, and is absent if it is not a listed result.

    `block` is the kind of block that held the link. With `host_only`, a link without a `rank` hid
    its destination, which `VisitLanded` then supplies.
    """

    visit: Id
    url: Url
    rank: Rank | None = None
    title: Title = ""
    how: OpenMethod = "click"
    block: Block | None = None
    host_only: bool = False


class VisitLanded(PageEvent, kw_only=True, tag="landed"):
    """A visit loaded a page. `url` is the full URL at hop 0, and only the origin after that."""

    visit: Id
    url: Url
    hop: Hop = 0


class VisitAttended(PageEvent, kw_only=True, tag="attended"):
    """Total attended `seconds` on one hop of a visit. `left` is true once attention has ended."""

    visit: Id
    seconds: Seconds
    hop: Hop = 0
    scroll_depth: Fraction | None = None
    left: bool = False


CaptureEvent = (
    PageOpened
    | ListRead
    | SuggestionsRead
    | CitationsRead
    | ListShown
    | PageViewed
    | VisitOpened
    | VisitLanded
    | VisitAttended
)
