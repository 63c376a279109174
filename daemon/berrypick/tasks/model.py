"""The in-memory state of tasks, their pages and their visits."""

from dataclasses import dataclass, field

from berrypick.activity_periods import IDLE_SECONDS, Period
from berrypick.protocol.actions import Kept, Note
from berrypick.protocol.advice import Advice
from berrypick.protocol.capture import (
    VERTICALS,
    PageOpened,
    PageViewed,
    Result,
    Signal,
    Suggestion,
    VisitOpened,
)
from berrypick.protocol.decisions import Verdict
from berrypick.protocol.fields import Intent
from berrypick.protocol.video import Played

BOUNCE_SECONDS = 10
VIDEO_SITE = "youtube"


@dataclass(slots=True)
class Visit:
    """A result that was opened. `seconds` holds attended time by hop, and is empty if unknown."""

    opened: VisitOpened
    url: str
    seconds: dict[int, float] = field(default_factory=dict)
    scroll_depth: float | None = None
    left: bool = False

    @property
    def dwell(self) -> float | None:
        """Attended time on the result and on the trail after it."""
        return sum(self.seconds.values()) if self.seconds else None

    @property
    def bounced(self) -> bool:
        return self.left and self.dwell is not None and self.dwell < BOUNCE_SECONDS


@dataclass(slots=True, eq=False)
class Page:
    """One view of a search or YouTube page. `results` and `shown_ranks` are keyed by engine rank.

    `classified_totals` has the stage of each running total when it was last classified.
    `is_structural` is true if the structural reader read the list, which must not be reordered.
    """

    opened: PageOpened
    task: "Task"
    results: dict[int, Result] = field(default_factory=dict)
    shown_ranks: dict[int, int] = field(default_factory=dict)
    signals: set[Signal] = field(default_factory=set)
    suggestions: list[Suggestion] = field(default_factory=list)
    is_structural: bool = False
    viewed: PageViewed | None = None
    visits: dict[str, Visit] = field(default_factory=dict)
    plays: dict[str, Played] = field(default_factory=dict)
    previews: dict[str, float] = field(default_factory=dict)
    dismissed: set[str] = field(default_factory=set)
    first_play_at: float | None = None
    advice: Advice | None = None
    classified_totals: dict[str, object] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return self.opened.page

    @property
    def query(self) -> str:
        return self.opened.query or ""

    @property
    def on_video_site(self) -> bool:
        return self.opened.site == VIDEO_SITE

    @property
    def is_vertical(self) -> bool:
        return self.opened.surface in VERTICALS

    @property
    def latest_search(self) -> "Page":
        """The task's last page with a query up to this one, or this page if there is none."""
        if self.query:
            return self
        earlier = self.task.pages[: self.task.pages.index(self)]
        return next((page for page in reversed(earlier) if page.query), self)


@dataclass(slots=True, eq=False)
class Task:
    """One continuous period spent on one need. If `tentative`, only timing links it to `thread`."""

    id: str
    thread: str
    periods: list[Period]
    tentative: bool = False
    pages: list[Page] = field(default_factory=list)
    correction: Intent | None = None
    name: str = ""
    note: Note | None = None
    kept: dict[str, Kept] = field(default_factory=dict)
    verdict: Verdict | None = None

    @property
    def started_at(self) -> float:
        return self.periods[0].start

    @property
    def active_at(self) -> float:
        return self.periods[-1].end

    @property
    def visits(self) -> list[Visit]:
        return [visit for page in self.pages for visit in page.visits.values()]

    @property
    def queries(self) -> list[str]:
        """The distinct queries, ordered by their last occurrence."""
        latest_first = dict.fromkeys(page.query for page in reversed(self.pages) if page.query)
        return list(latest_first)[::-1]

    def is_open(self, at: float) -> bool:
        return at <= self.active_at + IDLE_SECONDS
