"""An observer is a function that gives evidence for or against the results of one list."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from berrypick.ranking.fusion import EvidenceByRank

ContextT = TypeVar("ContextT")


@dataclass(frozen=True)
class RankingObserver(Generic[ContextT]):
    """`id` is stored in advice events and keys the learned trust, so it must never change."""

    id: str
    compute_evidence: Callable[[ContextT], EvidenceByRank]


SILENT = 0.0
"""The initial trust of an observer that moves nothing until the user's clicks confirm its votes."""

Policy = Sequence[Mapping[RankingObserver[ContextT], float]]
"""Correlation groups, each mapping its observers to an initial trust in [0, 1).

Opinions are averaged within a group, and the groups are fused by consensus.
"""


def define_observer(
    observer_id: str,
) -> Callable[[Callable[[ContextT], EvidenceByRank]], RankingObserver[ContextT]]:
    """Return a decorator that makes a function the observer stored as `observer_id`."""
    return lambda function: RankingObserver(observer_id, function)


def get_initial_trusts(policy: Policy[ContextT]) -> dict[str, float]:
    """Return the initial trust of each observer in `policy`, by observer id."""
    return {observer.id: trust for group in policy for observer, trust in group.items()}
