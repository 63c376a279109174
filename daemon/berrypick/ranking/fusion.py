"""Fuses the observers' evidence into an order, with a reason for every move.

A result's usefulness is an opinion whose base rate depends on its position in the site's list.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from berrypick.opinion import (
    PRIOR_WEIGHT,
    Opinion,
    apply_recommendation,
    create_binomial_opinion,
    fuse_by_averaging,
    fuse_by_consensus,
)
from berrypick.protocol.advice import Move
from berrypick.ranking.parameters import RerankerParameters


class Evidence(NamedTuple):
    """One observer's evidence for or against one result, and the `reason` shown to the user.

    At full trust, a `weight` of +w multiplies the result's odds by 1 + w, and -w divides them by
    1 + w. The prior odds at position n are 1/n, so +1 moves a result about half way to the top.
    `recommendation` is another observer's opinion of this one, and discounts the evidence.
    """

    weight: float
    reason: str
    recommendation: Opinion | None = None


EvidenceByRank = dict[int, Evidence]
"""Keyed by the site's rank. An observer abstains on the results that it omits."""


class ObserverOutput(NamedTuple):
    """Outputs with the same `correlation_group` are averaged, so that no signal counts twice."""

    observer_id: str
    correlation_group: str
    trust: Opinion
    evidence_by_rank: EvidenceByRank


class Ranking(NamedTuple):
    order: list[int]
    moves: list[Move]


_ResultOpinions = Sequence[tuple[ObserverOutput, Opinion]]


def compute_weight_for_odds(odds: float, position: int) -> float:
    """Return the weight that raises the result at `position` to `odds`. Position 1 has odds 1."""
    return max(0.0, odds * position - 1)


def _create_opinion(evidence: Evidence, trust: Opinion, base_rate: float) -> Opinion:
    # Scaling by the base rate makes equal positive and negative weights cancel in the expectation.
    amount = PRIOR_WEIGHT * evidence.weight
    opinion = create_binomial_opinion(
        max(0, amount) * base_rate, max(0, -amount) * (1 - base_rate), base_rate
    )
    if evidence.recommendation:
        opinion = apply_recommendation(evidence.recommendation, opinion)
    return apply_recommendation(trust, opinion)


def _fuse_opinions(opinions: _ResultOpinions) -> Opinion:
    groups = defaultdict(list)
    for output, opinion in opinions:
        groups[output.correlation_group].append(opinion)
    averages = [fuse_by_averaging(group) if group[1:] else group[0] for group in groups.values()]
    return fuse_by_consensus(averages) if averages[1:] else averages[0]


def _explain_move(rank: int, opinions: _ResultOpinions, *, promoted: bool) -> Move:
    """Attribute the move by each observer's share of the belief, or if demoted the disbelief."""
    belief_index = 0 if promoted else 1
    informative = [(output, opinion) for output, opinion in opinions if not opinion.is_vacuous]
    groups = [output.correlation_group for output, _ in informative]
    amounts = [
        opinion.beliefs[belief_index] / opinion.uncertainty / groups.count(output.correlation_group)
        for output, opinion in informative
    ]
    strongest, _ = informative[amounts.index(max(amounts))]
    shares = {
        output.observer_id: share
        for (output, _), amount in zip(informative, amounts, strict=True)
        if (share := round(amount / sum(amounts), 2))
    }
    return Move(rank=rank, reason=strongest.evidence_by_rank[rank].reason, shares=shares)


def fuse_evidence(
    ranks: Sequence[int],
    outputs: Sequence[ObserverOutput],
    odds_margin: float = RerankerParameters.odds_margin,
) -> Ranking:
    """Sort `ranks` by posterior odds. A result that was only displaced by another has no move."""
    positions = {rank: position for position, rank in enumerate(ranks, 1)}
    opinions_by_rank = defaultdict(list)
    for output in outputs:
        for rank, evidence in output.evidence_by_rank.items():
            if rank in positions:
                opinion = _create_opinion(evidence, output.trust, 1 / (1 + positions[rank]))
                opinions_by_rank[rank].append((output, opinion))
    odds_ratios = {}
    for rank, opinions in opinions_by_rank.items():
        useful, useless = _fuse_opinions(opinions).expectations
        ratio = positions[rank] * useful / useless
        odds_ratios[rank] = min(max(1.0, ratio / odds_margin), ratio * odds_margin)
    order = sorted(ranks, key=lambda rank: positions[rank] / odds_ratios.get(rank, 1))
    moves = [
        _explain_move(rank, opinions_by_rank[rank], promoted=position < positions[rank])
        for position, rank in enumerate(order, 1)
        if (positions[rank] - position) * (odds_ratios.get(rank, 1) - 1) > 0
    ]
    return Ranking(order, moves)


def move_to_top(ranking: Ranking, reasons: Mapping[int, str], observer_id: str) -> Ranking:
    """Put the ranks in `reasons` first, and drop the moves that this cancels or reverses."""
    order = sorted(ranking.order, key=lambda rank: rank not in reasons)
    site_indexes = {rank: index for index, rank in enumerate(sorted(order))}
    forced_moves = [
        Move(rank=rank, reason=reasons[rank], shares={observer_id: 1})
        for index, rank in enumerate(order[: len(reasons)])
        if index < site_indexes[rank]
    ]
    new_shifts = {rank: site_indexes[rank] - index for index, rank in enumerate(order)}
    old_shifts = {rank: site_indexes[rank] - index for index, rank in enumerate(ranking.order)}
    remaining_moves = [
        move
        for move in ranking.moves
        if move.rank not in reasons and new_shifts[move.rank] * old_shifts[move.rank] > 0
    ]
    return Ranking(order, forced_moves + remaining_moves)
