"""Observers of the user's earlier clicks and visits, in this task and before it."""

from berrypick.ranking.fusion import Evidence, EvidenceByRank
from berrypick.ranking.observer import define_observer
from berrypick.ranking.refinding import compute_refinding_evidence, explain_refinding
from berrypick.ranking.web.context import WebRankingContext
from berrypick.store.history import count_host_visits
from berrypick.tasks.model import BOUNCE_SECONDS


@define_observer("habit")
def promote_usual_results(context: WebRankingContext) -> EvidenceByRank:
    """Promote the usual results for this need."""
    cost = context.parameters.history.wrong_move_cost
    return compute_refinding_evidence(context, cost)


@define_observer("revisit")
def promote_visited_results(context: WebRankingContext) -> EvidenceByRank:
    """Promote the other results that were clicked before, mostly for other needs."""
    weight = context.parameters.history.revisit_weight
    return {
        candidate.rank: Evidence(weight, explain_refinding(candidate))
        for candidate in context.refinding_candidates
        if candidate.rank and not candidate.is_usual
    }


@define_observer("site")
def score_host_dwell(context: WebRankingContext) -> EvidenceByRank:
    """Promote hosts whose visits are mostly long, and demote those with mostly bounces."""
    parameters, page = context.parameters.history, context.page
    hosts = dict(list(context.hosts.items())[: parameters.max_host_results])
    counts_by_host = count_host_visits(
        context.db,
        page.opened.site,
        set(hosts.values()),
        page.task.started_at,
        BOUNCE_SECONDS,
        parameters.min_read_seconds,
    )
    evidence = {}
    for rank, host in hosts.items():
        if (counts := counts_by_host.get(host)) and counts.visits >= parameters.min_host_visits:
            balance = counts.long - parameters.host_bounce_penalty * counts.brief
            score = balance / (counts.visits + parameters.min_host_visits)
            if score >= parameters.min_promoted_host_score:
                evidence[rank] = Evidence(score, "You often stay to read this site.")
            elif score <= parameters.max_demoted_host_score:
                evidence[rank] = Evidence(score, "You usually leave this site within seconds.")
    return evidence


@define_observer("bounce")
def demote_bounced_results(context: WebRankingContext) -> EvidenceByRank:
    """Demote results that the user bounced from before reformulating the query."""
    weight = context.parameters.history.bounce_weight
    return {
        rank: Evidence(weight, "You left this within seconds, then searched again.")
        for rank, visit in context.earlier_visits.items()
        if visit.bounced
    }
