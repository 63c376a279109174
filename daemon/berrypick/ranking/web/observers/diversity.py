"""Observers that reduce redundancy in an exploratory task."""

from collections import Counter

from berrypick.ranking.fusion import Evidence, EvidenceByRank
from berrypick.ranking.observer import define_observer
from berrypick.ranking.result_text import extract_stems, is_near_duplicate
from berrypick.ranking.web.context import WebRankingContext


def _demote_similar_results(
    context: WebRankingContext, min_similarity: float, reason: str
) -> EvidenceByRank:
    """Demote results similar to a higher one. Query stems, which all share, are ignored."""
    parameters, query_stems = context.parameters.diversity, context.query_stems
    higher_results: list[frozenset[str]] = []
    evidence = {}
    for rank, stems in context.stems.items():
        own_stems, window = stems - query_stems, higher_results[-parameters.duplicate_window :]
        if is_near_duplicate(own_stems, window, min_similarity):
            evidence[rank] = Evidence(parameters.duplicate_weight, reason)
        higher_results.append(own_stems)
    return evidence


@define_observer("duplicate")
def demote_duplicates(context: WebRankingContext) -> EvidenceByRank:
    min_similarity = context.parameters.diversity.min_copy_similarity
    return _demote_similar_results(context, min_similarity, "This is a copy of another result.")


@define_observer("redundant")
def demote_redundant_results(context: WebRankingContext) -> EvidenceByRank:
    min_similarity = context.parameters.diversity.min_redundant_similarity
    reason = "This says much the same as another result."
    return _demote_similar_results(context, min_similarity, reason)


@define_observer("source")
def demote_repeated_hosts(context: WebRankingContext) -> EvidenceByRank:
    """Demote further results from a host, unless the query names that host."""
    parameters = context.parameters.diversity
    host_counts: Counter[str] = Counter()
    evidence = {}
    for rank, host in context.hosts.items():
        if host_counts[host] and not context.query_stems & extract_stems(host.rpartition(".")[0]):
            repeat_count = min(host_counts[host], parameters.max_host_repeats)
            reason = "This site is in the list already, so other sources go first."
            evidence[rank] = Evidence(parameters.weight_per_host_repeat * repeat_count, reason)
        host_counts[host] += 1
    return evidence


@define_observer("novelty")
def promote_novel_results(context: WebRankingContext) -> EvidenceByRank:
    """Promote the first result with stems that several results have and no read result has."""
    if not context.read_stems:
        return {}
    parameters = context.parameters.diversity
    known_stems = set(context.read_stems | context.earlier_query_stems | context.query_stems)
    frequencies = Counter(stem for stems in context.stems.values() for stem in stems - known_stems)
    evidence = {}
    for rank, stems in context.stems.items():
        novel_stems = {stem for stem in stems - known_stems if frequencies[stem] > 1}
        if len(novel_stems) >= parameters.min_novel_stems and rank not in context.earlier_visits:
            reason = "This covers something you have not read about yet."
            evidence[rank] = Evidence(parameters.novelty_weight, reason)
            known_stems |= novel_stems
    return evidence
