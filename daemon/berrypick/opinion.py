"""Subjective logic operators, which combine the evidence of all observers.

Equation numbers are those of Lioma et al., "A Subjective Logic Formalisation of the Principle of
Polyrepresentation for Information Needs". They are extended from two states to any number.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

PRIOR_WEIGHT = 2.0


class Opinion(NamedTuple):
    """Beliefs and uncertainty sum to 1. With two states, `beliefs` is (belief, disbelief)."""

    beliefs: tuple[float, ...]
    uncertainty: float
    base_rates: tuple[float, ...]

    @property
    def expectations(self) -> tuple[float, ...]:
        pairs = zip(self.beliefs, self.base_rates, strict=True)
        return tuple(belief + rate * self.uncertainty for belief, rate in pairs)

    @property
    def is_vacuous(self) -> bool:
        return self.uncertainty >= 1


def create_opinion(evidence: Sequence[float], base_rates: tuple[float, ...]) -> Opinion:
    """Return the opinion with the given amount of `evidence` for each state (equation 3)."""
    total = sum(evidence) + PRIOR_WEIGHT
    return Opinion(tuple(amount / total for amount in evidence), PRIOR_WEIGHT / total, base_rates)


def create_binomial_opinion(support: float, against: float, base_rate: float = 0.5) -> Opinion:
    return create_opinion((support, against), (base_rate, 1 - base_rate))


def _pool_evidence(opinions: Sequence[Opinion], share: float) -> Opinion:
    """Return the opinion that has the fraction `share` of the total evidence of `opinions`."""
    if not all(opinion.uncertainty for opinion in opinions):
        raise ValueError("An opinion with uncertainty=0 overrides the others and cannot be fused")
    states = range(len(opinions[0].beliefs))
    evidence = [PRIOR_WEIGHT * sum(o.beliefs[i] / o.uncertainty for o in opinions) for i in states]
    # Equation 7 weights each base rate by its opinion's evidence.
    weights = [1 / opinion.uncertainty - 1 for opinion in opinions]
    if not any(weights):
        weights = [1.0] * len(opinions)
    rates = tuple(
        sum(o.base_rates[i] * w for o, w in zip(opinions, weights, strict=True)) / sum(weights)
        for i in states
    )
    return create_opinion([amount * share for amount in evidence], rates)


def fuse_by_consensus(opinions: Sequence[Opinion]) -> Opinion:
    """Fuse independent `opinions` by summing their evidence (equations 4 to 7)."""
    return _pool_evidence(opinions, 1)


def fuse_by_averaging(opinions: Sequence[Opinion]) -> Opinion:
    """Fuse correlated `opinions` by averaging their evidence. This is not associative."""
    return _pool_evidence(opinions, 1 / max(1, sum(not opinion.is_vacuous for opinion in opinions)))


def apply_recommendation(trust: Opinion, opinion: Opinion) -> Opinion:
    """Return `opinion` discounted by the belief in `trust` (equations 8 to 11)."""
    scale = trust.beliefs[0]
    beliefs = tuple(scale * belief for belief in opinion.beliefs)
    return Opinion(beliefs, 1 - scale * (1 - opinion.uncertainty), opinion.base_rates)


def measure_conflict(opinions: Iterable[Opinion]) -> float:
    """Return the maximum pairwise conflict among `opinions`, from 0 to 1.

    Conflict is the total variation distance between expectations, scaled by both certainties.
    """

    def compute_pair_conflict(a: Opinion, b: Opinion) -> float:
        distance = sum(abs(x - y) for x, y in zip(a.expectations, b.expectations, strict=True)) / 2
        return distance * (1 - a.uncertainty) * (1 - b.uncertainty)

    return max((compute_pair_conflict(a, b) for a, b in combinations(opinions, 2)), default=0.0)
