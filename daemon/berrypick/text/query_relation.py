"""Classifies how a query relates to an earlier one. Only "same" means the same need."""

from functools import lru_cache
from itertools import pairwise
from typing import Literal

from berrypick.text.lexical_similarity import (
    compute_lexical_similarity,
    count_edits,
    strip_non_alphanumeric,
)
from berrypick.text.terms import STOP_WORDS, is_unspaced, tokenize_text

QueryRelation = Literal["same", "adds", "removes", "overlaps", "unrelated"]

# Swapping the terms around one of these changes the meaning: "london to paris".
_DIRECTION_WORD_TEXT = """
to from into in for than before after over without not
nach von zu à a vers en de para da naar van в из на
"""
_DIRECTION_WORDS = frozenset(_DIRECTION_WORD_TEXT.split())
_ARTICLES = frozenset({"the"})
_MIN_TYPO_SIMILARITY = 0.9
# "vitamin c" and "vitamin d", or "app" and "api", differ by one edit, but not by a typo.
_MIN_CHANGED_TERM_LENGTH = 4
_CHARACTERS_PER_EXTRA_EDIT = 8


def _has_reversed_direction(terms: tuple[str, ...], earlier_terms: tuple[str, ...]) -> bool:
    """Whether a direction word of both queries precedes a different one of their shared terms."""
    objects, earlier_objects = (
        {pair for pair in pairwise(sequence) if pair[0] in _DIRECTION_WORDS}
        for sequence in (terms, earlier_terms)
    )
    return any(
        word == earlier_word and (term in earlier_terms or earlier_term in terms)
        for word, term in objects - earlier_objects
        for earlier_word, earlier_term in earlier_objects - objects
    )


def _is_misspelled_term(term: str, other: str) -> bool:
    length = max(len(term), len(other))
    if length < _MIN_CHANGED_TERM_LENGTH:
        return sorted(term) == sorted(other)
    return count_edits(term, other) <= 1 + length // _CHARACTERS_PER_EXTRA_EDIT


def _is_misspelling(query: str, earlier: str, added: list[str], removed: list[str]) -> bool:
    """Whether the `added` terms are the `removed` ones with a typo."""
    if not (added and removed) or compute_lexical_similarity(query, earlier) < _MIN_TYPO_SIMILARITY:
        return False
    # A long query tolerates several edits, which must not add up to another word.
    if len(added) == len(removed):
        return all(map(_is_misspelled_term, added, removed))
    return _is_misspelled_term(
        strip_non_alphanumeric(" ".join(added)), strip_non_alphanumeric(" ".join(removed))
    )


def _is_truncation(query: str, earlier: str) -> bool:
    """Whether `query` is the start of `earlier`, and does not end in a number or a short term."""
    text, last_term = strip_non_alphanumeric(query), tokenize_text(query)[-1]
    return (
        len(text) >= _MIN_CHANGED_TERM_LENGTH
        and len(last_term) >= _MIN_CHANGED_TERM_LENGTH - 1
        and last_term.isalpha()
        and strip_non_alphanumeric(earlier).startswith(text)
    )


@lru_cache(maxsize=1024)
def classify_query_relation(query: str, earlier: str) -> QueryRelation:
    """Return "same" if the queries differ only in typos, spacing, URL syntax or neutral order."""
    terms, earlier_terms = tokenize_text(query), tokenize_text(earlier)
    if _has_reversed_direction(terms, earlier_terms):
        return "overlaps"
    if compute_lexical_similarity(query, earlier) == 1:
        return "same"
    shared = set(terms) & set(earlier_terms)
    added = [term for term in terms if term not in shared]
    removed = [term for term in earlier_terms if term not in shared]
    if shared and _ARTICLES.issuperset(added + removed):
        return "same"
    # In a script without spaces, one character is a word.
    if not is_unspaced(query) and (
        _is_misspelling(query, earlier, added, removed)
        or (len(added) == len(removed) == 1 and _is_truncation(query, earlier))
    ):
        return "same"
    if not shared - STOP_WORDS:
        return "unrelated"
    if added and removed:
        return "overlaps"
    return "adds" if added else "removes"
