"""Evidence from the result page: its signals, hosts and titles."""

from collections import Counter
from functools import lru_cache

from berrypick.intent.evidence import ABSTAIN, create_intent_opinion
from berrypick.intent.parameters import RESULTS
from berrypick.opinion import Opinion
from berrypick.protocol.capture import Result, Signal
from berrypick.tasks.context import EngineContext
from berrypick.tasks.model import Page
from berrypick.tasks.query_similarity import represent_query
from berrypick.text.lexical_similarity import is_site_name
from berrypick.text.terms import extract_content_terms
from berrypick.text.urls import get_host

# Overviews, related questions and news appear for either intent.
_LOOKUP_SIGNALS: dict[Signal, float] = {
    "answer_box": RESULTS.answer_box_evidence,
    "site_links": RESULTS.site_links_evidence,
    "knowledge_panel": RESULTS.knowledge_panel_evidence,
}


def observe_signals(_: EngineContext, page: Page) -> Opinion:
    page_signals = page.latest_search.signals
    return create_intent_opinion(
        lookup=sum(_LOOKUP_SIGNALS.get(signal, 0) for signal in sorted(page_signals))
    )


@lru_cache(maxsize=16)
def _compute_title_agreement(query: str, titles: tuple[str, ...]) -> float:
    """Return the share of `titles` that have the most frequent term not in `query`."""
    query_terms = set(extract_content_terms(query))
    term_counts = Counter(
        term for title in titles for term in set(extract_content_terms(title)) - query_terms
    )
    return max(term_counts.values(), default=0) / len(titles)


def _compute_navigational_evidence(search: Page, top_results: list[Result]) -> float:
    """Return the evidence that the query of `search` is navigational."""
    if top_results and is_site_name(search.query, top_results[0].url):
        return RESULTS.navigational_evidence
    if represent_query(search.query).is_url and len(search.query.split()) == 1:
        return RESULTS.navigational_evidence
    names_site = any(is_site_name(search.query, result.url) for result in top_results)
    hosts = [host for result in top_results if (host := get_host(result.url))]
    same_host = bool(hosts and hosts.count(hosts[0]) >= RESULTS.min_same_host_results)
    return RESULTS.weak_navigational_evidence * (names_site or same_host)


def observe_results(_: EngineContext, page: Page) -> Opinion:
    """Return lookup evidence for one host or similar titles, and exploratory for diverse titles."""
    search = page.latest_search
    if not search.query or search.on_video_site:
        return ABSTAIN
    top_results = [
        search.results[rank]
        for rank in range(1, RESULTS.top_result_count + 1)
        if rank in search.results
    ]
    lookup = _compute_navigational_evidence(search, top_results)
    titles = tuple(result.title for result in top_results if result.title)
    if lookup or len(titles) < RESULTS.top_result_count:
        return create_intent_opinion(lookup=lookup)
    agreement = _compute_title_agreement(search.query, titles)
    return create_intent_opinion(
        lookup=RESULTS.title_agreement_evidence * (agreement >= RESULTS.min_title_agreement),
        exploratory=RESULTS.title_diversity_evidence * (agreement <= 1 / RESULTS.top_result_count),
    )
