"""The inputs that the observers of every kind of list share."""

from dataclasses import dataclass
from functools import cached_property

from berrypick.personalization.refinding import RefindingCandidate, get_candidates
from berrypick.protocol.capture import Result
from berrypick.protocol.fields import Event
from berrypick.store.database import Connection
from berrypick.tasks.model import Page


@dataclass
class RankingContext:
    """One list to rerank. Derived values are computed on first use.

    `results` are the movable results in the site's order, and `cause` is the event that triggered
    the reranking. A result's rank is the site's number for it; its position is its 1-based index
    in `results`.
    """

    db: Connection
    page: Page
    results: list[Result]
    cause: Event

    @cached_property
    def positions(self) -> dict[int, int]:
        return {result.rank: position for position, result in enumerate(self.results, 1)}

    @property
    def all_ranks(self) -> list[int]:
        """The sorted ranks that the advice covers, including those that cannot move."""
        return list(self.positions)

    @property
    def pinned_ranks(self) -> list[int]:
        """The ranks that the user has put first, whatever the evidence."""
        return []

    def explain_pin(self, rank: int) -> str:
        return "You pinned this site."

    @cached_property
    def refinding_candidates(self) -> list[RefindingCandidate]:
        """The listed results that the user is likely to click again, from this site's history."""
        candidates = get_candidates(self.db, self.page, self.page.opened.site)
        return [candidate for candidate in candidates if candidate.rank in self.positions]
