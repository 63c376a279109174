"""The daemon's ranking of a result list."""

from typing import Literal

from berrypick.protocol.fields import PageEvent, Record, VerdictIntent
from berrypick.protocol.video import Video

Team = Literal["ours", "site", "both"]


class Move(Record, kw_only=True):
    """Why the result at the site's `rank` moved, and each observer's share of the belief."""

    rank: int
    reason: str
    shares: dict[str, float] = {}


class Offer(Record, kw_only=True):
    """A recommendation shown beside the list. It has a `rank` if it is also in the list.

    A `cross_site` offer depends on other sites' history. It is shown only after the user opens
    the control, and must change nothing that the page can measure.
    """

    url: str
    title: str
    reason: str
    rank: int | None = None
    video: Video | None = None
    cross_site: bool = False


class Advice(PageEvent, kw_only=True, tag="advice"):
    """A reranking of a list. `order` holds the site's ranks in their new order.

    `opened` and `hidden` are ranks to mark as visited and to collapse. `asked` advice responds to a
    user action, so it is applied even when the list is visible. `blind` advice is applied without
    any Berrypick UI. In a self-test, `teams` gives the interleaving team of each entry of `order`.
    `votes` holds the ranks that each observer voted for, negated for a vote against; trust is
    learned from them. `hidden_reasons` explains, by rank, why a video is hidden.
    """

    intent: VerdictIntent
    order: list[int]
    moves: list[Move] = []
    offers: list[Offer] = []
    opened: list[int] = []
    hidden: list[int] = []
    hidden_reasons: dict[int, str] = {}
    teams: list[Team] = []
    votes: dict[str, list[int]] = {}
    asked: bool = False
    blind: bool = False


RankingDecision = Advice
