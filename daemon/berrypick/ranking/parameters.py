"""Parameters of the reranker that do not depend on the kind of list."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TrustParameters:
    """How an observer's statistics become the opinion that discounts its evidence."""

    # The initial trust counts as at least this much evidence. A trust near 1 needs more.
    min_initial_evidence: float = 12
    # For each click above or below the number that the displayed positions predict.
    evidence_per_click: float = 3
    # Negative evidence for each wrong vote, so that an observer no better than random loses trust.
    evidence_per_error: float = 0.3
    # An observer whose belief falls below this fraction of its initial trust is ignored.
    min_retained_fraction: float = 2 / 3
    # A silent observer is activated once its clicks above expected exceed both this many standard
    # deviations, and this fraction of their variance, which is about the expected number of clicks.
    min_activation_z_score: float = 3
    min_activation_lift: float = 0.3
    # Added to the variance, since the normal approximation fails for a few rare clicks.
    prior_variance: float = 2


@dataclass(frozen=True)
class RerankerParameters:
    # Evidence must change a result's odds by more than this factor to have any effect.
    odds_margin: float = 1.15
    max_votes_per_observer: int = 5
    trust: TrustParameters = TrustParameters()
