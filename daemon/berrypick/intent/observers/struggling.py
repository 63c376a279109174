"""Detects struggling: a lookup that has not succeeded yet (Hassan et al., 2014).

Exploring and struggling both take many queries and clicks. A struggling user's queries stay close
to one another, and the visits are short.
"""

import re
from itertools import pairwise

from berrypick.intent.evidence import ABSTAIN, create_intent_opinion
from berrypick.intent.parameters import BEHAVIOUR, STRUGGLING
from berrypick.opinion import Opinion
from berrypick.tasks.context import EngineContext
from berrypick.tasks.model import Page
from berrypick.tasks.query_similarity import compare_queries
from berrypick.text.terms import extract_content_terms
from berrypick.text.vectors import embed_text

_MAX_TERMS = 12
# Error words, and identifiers in snake case or camel case.
_ERROR_PATTERN = re.compile(
    r"(?i:(?:error|exception|errno)\b|\b(?:traceback|segfault|fail(?:ed|s)|denied|refused"
    r"|undefined|cannot|can['’]?t|won['’]?t|unable to|not (?:found|defined|working|been))\b"
    r"|报错|错误|エラー|오류|fehler|erreur|ошибк)|[a-z]_[a-z]|\b[A-Z][a-z]{3,}[A-Z][a-z]{3}"
)


def is_error_query(query: str) -> bool:
    return bool(_ERROR_PATTERN.search(query))


def _is_error_rewording(query: str, earlier: str) -> bool:
    comparison = compare_queries(query, earlier)
    return max(comparison.cosine, comparison.containment) >= STRUGGLING.min_error_similarity


def _is_rewording(query: str, first: str) -> bool:
    """Return whether `query` has only terms of `first` and their synonyms, so no new aspect."""
    first_terms = extract_content_terms(first)[:_MAX_TERMS]
    return all(
        any(
            embed_text(term) @ embed_text(other) >= STRUGGLING.min_term_cosine
            for other in first_terms
        )
        for term in extract_content_terms(query)[:_MAX_TERMS]
    )


def observe_struggling(_: EngineContext, page: Page) -> Opinion:
    """Return lookup evidence if the task's web queries are close rewordings with short visits."""
    task = page.task
    searches = [p for p in task.pages if p.query and not p.on_video_site]
    queries = list(dict.fromkeys(search.query for search in searches))
    if len(queries) < 2 or task.kept or task.note:
        return ABSTAIN
    is_error = any(map(is_error_query, queries))
    max_short_seconds = (
        STRUGGLING.max_short_error_seconds if is_error else BEHAVIOUR.min_read_seconds
    )
    visits = [visit for search in searches for visit in search.visits.values()]
    long_count = len({v.url for v in visits if (v.dwell or 0) >= max_short_seconds})
    short_count = sum(
        v.left and v.dwell is not None and v.dwell < max_short_seconds for v in visits
    )
    # Without an error message, only repeated failures distinguish it from a slow start.
    has_failed = is_error or (
        len(queries) >= STRUGGLING.min_queries and short_count >= STRUGGLING.min_short_visits
    )
    # One long visit may be the page that solves the problem.
    if not has_failed or long_count > max(1, short_count // STRUGGLING.short_visits_per_long):
        return ABSTAIN
    pairs = list(pairwise(queries))[-STRUGGLING.max_reformulations :]
    rewording_count = sum(
        # Rewordings of an error often quote different parts of it.
        _is_error_rewording(query, queries[0]) or _is_error_rewording(query, previous)
        if is_error
        else _is_rewording(query, queries[0])
        for previous, query in pairs
    )
    if rewording_count < STRUGGLING.min_rewording_share * len(pairs):
        return ABSTAIN
    evidence = STRUGGLING.evidence_per_attempt * (rewording_count + short_count)
    return create_intent_opinion(lookup=min(STRUGGLING.max_evidence, evidence))
