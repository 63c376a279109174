"""Lexical similarity of two queries, tolerant of typos, word order and URL syntax."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from berrypick.text.public_suffixes import strip_host_suffixes, strip_public_suffix
from berrypick.text.terms import casefold_text, compute_jaccard, extract_trigrams, tokenize_text
from berrypick.text.urls import get_host

# Includes typos, such as "ww example com", which are not hosts.
_URL_AFFIXES = re.compile(r"^(?:https?\W*)?(?:w{2,4}[. ]+|www)?| (?:com?|org|net|gov|edu)/?$")
_NUMBERS = re.compile(r"\d+")
_MIN_PREFIX_LENGTH = 3
_MAX_COMPARED_LENGTH = 80


@lru_cache(maxsize=1024)
def strip_non_alphanumeric(query: str) -> str:
    """Return the letters and digits of `query`: "www.Tide-Times.com" gives "tidetimes"."""
    text = strip_host_suffixes(casefold_text(query))
    return "".join(filter(str.isalnum, _URL_AFFIXES.sub("", text)))


@lru_cache(maxsize=256)
def _get_site_names(host: str) -> tuple[str, ...]:
    return tuple("".join(filter(str.isalnum, form)) for form in (host, strip_public_suffix(host)))


def is_site_name(query: str, url: str) -> bool:
    """Whether `query` is the host of `url`, with or without its public suffix."""
    name = strip_non_alphanumeric(query)
    return len(name) >= _MIN_PREFIX_LENGTH and name in _get_site_names(get_host(url))


def count_edits(a: str, b: str) -> int:
    """Return the unmatched characters of the longer string. A transposition counts as one."""
    matching_count = sum(block.size for block in SequenceMatcher(None, a, b).get_matching_blocks())
    return max(len(a), len(b)) - matching_count


def _is_typo(a: str, b: str) -> bool:
    """Whether `a` and `b` differ by at most one edit, plus one per 12 characters."""
    max_edits = 1 + len(a) // 12
    if min(len(a), len(b)) < 5 or abs(len(a) - len(b)) > max_edits or len(a) > _MAX_COMPARED_LENGTH:
        return False
    if len(set(a) ^ set(b)) > 2 * max_edits:
        return False
    return count_edits(a, b) <= max_edits


@lru_cache(maxsize=1024)
def compute_lexical_similarity(query: str, earlier: str) -> float:
    """Return a score from 0 to 1. Terms added to `earlier` cost more than terms removed."""
    terms, earlier_terms = frozenset(tokenize_text(query)), frozenset(tokenize_text(earlier))
    if not terms or not earlier_terms:
        return float(casefold_text(query) == casefold_text(earlier) != "")
    a, b = strip_non_alphanumeric(query), strip_non_alphanumeric(earlier)
    if terms == earlier_terms or (a == b != "" and not {"+", "#"} & set(query + earlier)):
        return 1.0
    numbers, earlier_numbers = _NUMBERS.findall(a), _NUMBERS.findall(b)
    if numbers and earlier_numbers and numbers != earlier_numbers:
        return 0.0
    if _is_typo(a, b):
        return 0.9
    if terms < earlier_terms or (len(a) >= _MIN_PREFIX_LENGTH and b.startswith(a)):
        return 0.6 + 0.3 * min(1, len(a) / max(1, len(b)))
    return 0.9 * max(
        compute_jaccard(terms, earlier_terms),
        compute_jaccard(extract_trigrams(query), extract_trigrams(earlier)),
    )
