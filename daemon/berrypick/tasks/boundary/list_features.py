"""Features that compare two searches through their result lists."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from berrypick.protocol.capture import Result
from berrypick.text.terms import extract_content_terms

# Maps the URL of each result that matches its query to its lowercased title and snippet.
ListSummary = Mapping[str, str]

_MAX_RESULTS = 10
_MAX_TERMS = 12
_MAX_SHARED_RESULTS = 2
_MIN_ASCII_TERM_LENGTH = 3
# A prefix stands in for the stem, so that a substring search can replace tokenizing the list.
_PREFIX_LENGTH = 6


@lru_cache(maxsize=192)
def _extract_prefixes(query: str) -> frozenset[str]:
    return frozenset(
        term[:_PREFIX_LENGTH]
        for term in extract_content_terms(query)[:_MAX_TERMS]
        if len(term) >= _MIN_ASCII_TERM_LENGTH or not term.isascii()
    )


def summarize_list(query: str, results: Iterable[Result]) -> ListSummary:
    """Summarize the top `results` that contain a term of `query`.

    The others, such as promoted or trending items, also recur under unrelated queries.
    """
    prefixes, summary = _extract_prefixes(query), {}
    for result in results:
        if result.rank > _MAX_RESULTS or result.host_only:
            continue
        text = f"{result.title or ''} {result.snippet or ''}".lower()
        for prefix in prefixes:
            if prefix in text:
                summary[result.url] = text
                break
    return summary


def measure_mention(query: str, other_query: str, other_list: ListSummary) -> float:
    """Return 1 if a result in `other_list` has every term that `query` adds to `other_query`.

    A single term may occur by chance, and gives 0.5. One in the result's own host, such as
    "wikipedia", gives 0.
    """
    if not other_list:
        return 0.0
    prefixes = _extract_prefixes(query) - _extract_prefixes(other_query)
    first = min(prefixes, default="")
    for url, text in other_list.items() if first else ():
        if first in text and all(prefix in text for prefix in prefixes):
            origin = "/".join(url.split("/", 3)[:3])
            if not any(prefix in origin for prefix in prefixes):
                return 1.0 if len(prefixes) > 1 else 0.5
    return 0.0


def measure_overlap(first: ListSummary, second: ListSummary) -> float:
    """Return 0 if the lists share no URL, rising to 1 at `_MAX_SHARED_RESULTS` shared URLs."""
    return min(len(first.keys() & second.keys()), _MAX_SHARED_RESULTS) / _MAX_SHARED_RESULTS
