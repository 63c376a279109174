"""Lexical and semantic similarity of two queries."""

import re
from functools import lru_cache
from typing import NamedTuple

from berrypick.tasks.parameters import QUERY_SIMILARITY
from berrypick.text.lexical_similarity import compute_lexical_similarity
from berrypick.text.public_suffixes import strip_host_suffixes
from berrypick.text.terms import (
    casefold_text,
    extract_content_terms,
    extract_trigrams,
    is_unspaced,
)
from berrypick.text.vectors import Vector, embed_text

# The scheme, "www" and a final "com", including their common typos.
_URL_AFFIXES = re.compile(r"https?[:/ ]+|\bw{2,4}[., ]|(?<=\w)[ ,]com$")


class QueryRepresentation(NamedTuple):
    """Features of a query after removing stop words and URL affixes such as "www." and ".com"."""

    letter_count: int
    ngrams: frozenset[str]
    embedding: Vector
    is_url: bool


@lru_cache(maxsize=192)
def represent_query(query: str) -> QueryRepresentation:
    normalized = casefold_text(query)
    stripped = _URL_AFFIXES.sub(" ", strip_host_suffixes(normalized))
    words = extract_content_terms(stripped) or (normalized,)
    text = " ".join(words)
    unspaced = is_unspaced(stripped)
    return QueryRepresentation(
        letter_count=sum(map(len, words)),
        ngrams=frozenset(words) if unspaced else extract_trigrams(text),
        embedding=embed_text(stripped if unspaced else text),
        is_url=stripped != normalized,
    )


class QueryComparison(NamedTuple):
    """`containment` is the share of the shorter query's n-grams that the longer one has too."""

    jaccard: float
    cosine: float
    containment: float


def compare_queries(query: str, other: str) -> QueryComparison:
    a, b = represent_query(query), represent_query(other)
    cosine = float(a.embedding @ b.embedding)
    if not (shared_count := len(a.ngrams & b.ngrams)):
        return QueryComparison(0, cosine, 0)
    shorter_count = min(len(a.ngrams), len(b.ngrams))
    comparison = QueryComparison(
        shared_count / (len(a.ngrams) + len(b.ngrams) - shared_count),
        cosine,
        shared_count / max(shorter_count, QUERY_SIMILARITY.min_containment_ngrams),
    )
    # A typo changes the tokens, and therefore the embedding.
    if (
        abs(a.letter_count - b.letter_count) <= QUERY_SIMILARITY.typo_max_length_difference
        and compute_lexical_similarity(query, other) >= QUERY_SIMILARITY.typo_min_lexical_similarity
    ):
        floor = QUERY_SIMILARITY.typo_similarity_floor
        return QueryComparison._make(max(measure, floor) for measure in comparison)
    return comparison


def compute_query_similarity(query: str, other: str) -> float:
    """Return about 0 for unrelated queries, 3 if they share a main term, and at most 10.2."""
    jaccard, cosine, _ = compare_queries(query, other)
    return QUERY_SIMILARITY.ngram_weight * jaccard + QUERY_SIMILARITY.cosine_weight * cosine
