"""Observers of the task: the current query, the earlier queries, and the results read."""

from collections import defaultdict
from heapq import nlargest
from itertools import islice
from statistics import fmean

from berrypick.ranking.fusion import Evidence, EvidenceByRank
from berrypick.ranking.observer import define_observer
from berrypick.ranking.result_text import get_result_key
from berrypick.ranking.web.context import WebRankingContext
from berrypick.tasks.model import Page


def _promote_highest_overlap(
    context: WebRankingContext, target_stems: frozenset[str], reason: str
) -> EvidenceByRank:
    """Promote the unvisited results that have far more of `target_stems` than the mean."""
    if not (target_stems and context.stems):
        return {}
    parameters = context.parameters.task_context
    overlaps = {rank: len(stems & target_stems) for rank, stems in context.stems.items()}
    threshold = parameters.min_overlap_ratio * fmean(overlaps.values())
    return {
        rank: Evidence(parameters.overlap_weight, reason)
        for rank in nlargest(parameters.max_overlap_results, overlaps, key=overlaps.__getitem__)
        if overlaps[rank] > threshold and rank not in context.earlier_visits
    }


@define_observer("query")
def match_current_query(context: WebRankingContext) -> EvidenceByRank:
    reason = "This has more of your query's words."
    return _promote_highest_overlap(context, context.query_stems, reason)


@define_observer("task")
def match_earlier_queries(context: WebRankingContext) -> EvidenceByRank:
    stems = context.earlier_query_stems - context.query_stems
    reason = "This also fits your other queries in this task."
    return _promote_highest_overlap(context, stems, reason)


@define_observer("reading")
def match_read_results(context: WebRankingContext) -> EvidenceByRank:
    stems = context.read_stems - context.earlier_query_stems - context.query_stems
    return _promote_highest_overlap(context, stems, "This is like what you have been reading.")


def _find_examined_ranks(page: Page) -> set[int]:
    """Return the ranks displayed down to one position below the lowest click on `page`."""
    positions = {rank: page.shown_ranks.get(rank, rank) for rank in page.results}
    clicked = [positions[v.opened.rank] for v in page.visits.values() if v.opened.rank in positions]
    last_examined = max(clicked) + 1 if clicked else 0
    return {rank for rank, position in positions.items() if position <= last_examined}


@define_observer("recurring")
def promote_recurring_results(context: WebRankingContext) -> EvidenceByRank:
    """Promote results that the task's earlier queries also returned, unless examined there."""
    parameters = context.parameters.task_context
    top_weight = (
        parameters.recurrence_weight_with_note if context.has_note else parameters.recurrence_weight
    )
    weights: defaultdict[str, float] = defaultdict(float)
    for page in {page.query or page.id: page for page in context.earlier_pages}.values():
        for result in islice(page.results.values(), parameters.max_recurrence_results):
            if result.url:
                discount = result.rank**parameters.recurrence_rank_exponent
                weights[get_result_key(result)] += top_weight / discount
    if not weights:
        return {}
    for page in context.earlier_pages:
        for rank in _find_examined_ranks(page):
            weights.pop(get_result_key(page.results[rank]), None)
    return {
        result.rank: Evidence(weights[key], "This came up for your other queries too.")
        for result in context.results
        if (key := get_result_key(result)) in weights and result.rank not in context.earlier_visits
    }
