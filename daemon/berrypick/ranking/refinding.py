"""Turns re-finding probabilities into evidence, for web and video observers alike."""

from berrypick.personalization.click_rates import estimate_click_rates
from berrypick.personalization.refinding import RefindingCandidate
from berrypick.ranking.context import RankingContext
from berrypick.ranking.fusion import Evidence, EvidenceByRank, compute_weight_for_odds


def explain_refinding(candidate: RefindingCandidate) -> str:
    if candidate.relation != "same":
        searches = "another search" if candidate.click_count == 1 else "other searches"
        return f"You have opened this before, from {searches}."
    if candidate.task_count == 1:
        return "You chose this the last time you searched like this."
    return (
        f"You chose this on {candidate.click_count} of your last {candidate.task_count}"
        " searches like this."
    )


def compute_refinding_evidence(context: RankingContext, wrong_move_cost: float) -> EvidenceByRank:
    """Promote the usual results.

    One passes the site's first result if its odds of a click exceed `wrong_move_cost` times the
    click rate of position 1.
    """
    candidates = [c for c in context.refinding_candidates if c.is_usual]
    if not candidates:
        return {}
    top_rate = estimate_click_rates(context.db, context.page.opened.site, "lookup")[0]
    return {
        candidate.rank: Evidence(
            compute_weight_for_odds(
                candidate.probability / ((1 - candidate.probability) * top_rate * wrong_move_cost),
                context.positions[candidate.rank],
            ),
            explain_refinding(candidate),
        )
        for candidate in candidates
        if candidate.rank
    }
