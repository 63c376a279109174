"""Observers of the sites that the user has named, in a preference or in the query."""

from berrypick.ranking.fusion import Evidence, EvidenceByRank, compute_weight_for_odds
from berrypick.ranking.observer import define_observer
from berrypick.ranking.web.context import WebRankingContext
from berrypick.text.urls import get_host, is_root_url


@define_observer("preference")
def apply_site_preferences(context: WebRankingContext) -> EvidenceByRank:
    """Apply "raise" and "lower". "pin" and "hide" are constraints, applied after fusion."""
    parameters = context.parameters.site_preferences
    evidence_by_level = {
        "raise": Evidence(parameters.raise_weight, "You asked to raise this site."),
        "lower": Evidence(parameters.lower_weight, "You asked to lower this site."),
    }
    return {
        rank: evidence_by_level[level]
        for rank, level in context.preference_levels.items()
        if level in evidence_by_level
    }


@define_observer("address")
def promote_named_site(context: WebRankingContext) -> EvidenceByRank:
    """Promote the root URL of the host that the query spells out, such as "example.com".

    A phrase that only resembles a host is no evidence. Abstain if that host is first already, or
    if the query has a usual result.
    """
    query = context.page.query.strip()
    if "." not in query or not is_root_url(query):
        return {}
    if any(candidate.is_usual for candidate in context.refinding_candidates):
        return {}
    odds, host = context.parameters.site_preferences.named_site_odds, get_host(query)
    for position, result in enumerate(context.results, 1):
        if (position == 1 or is_root_url(result.url)) and get_host(result.url) == host:
            weight = compute_weight_for_odds(odds, position)
            reason = "This is the address that you typed."
            return {result.rank: Evidence(weight, reason)} if position > 1 else {}
    return {}
