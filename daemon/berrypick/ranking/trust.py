"""The trust in an observer, and the votes from which it is learned."""

from collections.abc import Sequence
from math import sqrt

from berrypick.opinion import PRIOR_WEIGHT, Opinion, create_binomial_opinion
from berrypick.ranking.fusion import ObserverOutput
from berrypick.ranking.observer import SILENT
from berrypick.ranking.parameters import RerankerParameters, TrustParameters
from berrypick.store.feedback import ObserverStatistics

_VACUOUS_OPINION = create_binomial_opinion(0, 0)


def _compute_earned_trust(
    clicks_above_expected: float, variance: float, parameters: TrustParameters
) -> Opinion:
    """Return a vacuous opinion unless `clicks_above_expected` is both significant and large."""
    threshold = max(
        parameters.min_activation_z_score * sqrt(variance + parameters.prior_variance),
        parameters.min_activation_lift * variance,
    )
    if clicks_above_expected < threshold:
        return _VACUOUS_OPINION
    return create_binomial_opinion(parameters.evidence_per_click * clicks_above_expected, variance)


def compute_trust(
    initial_trust: float,
    statistics: ObserverStatistics | None = None,
    parameters: TrustParameters = RerankerParameters.trust,
) -> Opinion:
    """Return the opinion of an observer. Without `statistics`, its belief is `initial_trust`.

    The opinion is vacuous if the belief is below `min_retained_fraction` of `initial_trust`.
    """
    clicks_above_expected, error_count, variance = statistics or (0, 0, 0)
    if initial_trust == SILENT:
        return _compute_earned_trust(clicks_above_expected, variance, parameters)
    initial_evidence = max(parameters.min_initial_evidence, PRIOR_WEIGHT / (1 - initial_trust))
    trust = create_binomial_opinion(
        initial_trust * initial_evidence
        + parameters.evidence_per_click * max(0, clicks_above_expected),
        max(0, (1 - initial_trust) * initial_evidence - PRIOR_WEIGHT)
        + parameters.evidence_per_click * max(0, -clicks_above_expected)
        + parameters.evidence_per_error * error_count,
    )
    is_retained = trust.beliefs[0] >= initial_trust * parameters.min_retained_fraction
    return trust if is_retained else _VACUOUS_OPINION


def collect_votes(
    outputs: Sequence[ObserverOutput], ranks: Sequence[int], limit: int
) -> dict[str, list[int]]:
    """Return each observer's `limit` strongest votes: a rank, negated for a vote against.

    Silent observers vote too, so that they can gain trust. A vote for the first of `ranks`, or
    against the last, predicts nothing and is omitted.
    """
    votes = {}
    for output in outputs:
        weights = {
            rank: evidence.weight
            for rank, evidence in output.evidence_by_rank.items()
            if evidence.weight and rank != ranks[0 if evidence.weight > 0 else -1]
        }
        if strongest := sorted(weights, key=lambda rank: -abs(weights[rank]))[:limit]:
            votes[output.observer_id] = [rank if weights[rank] > 0 else -rank for rank in strongest]
    return votes
