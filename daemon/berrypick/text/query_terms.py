"""Terms for full-text search, in any script, insensitive to case and accents."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from berrypick.text.terms import tokenize_text

_ACCENTS = re.compile("[\u0300-\u036f]")
_SYMBOLS = re.compile("[\u2600-\u27bf\U0001f300-\U0001faff]")
# A prefix query scans all its postings, while an exact term stops at the result limit.
_MIN_PREFIX_LENGTH = 3
_MAX_PREFIX_TERMS = 4


class QueryTerm(NamedTuple):
    """With `prefix`, `term` matches any indexed term that starts with it."""

    term: str
    prefix: bool


def _strip_accents(text: str) -> str:
    if text.isascii():
        return text
    stripped = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", stripped)


def _extract_terms(text: str) -> list[str]:
    # Bypasses the cache, which is sized for the queries of active tasks.
    symbols = () if text.isascii() else _SYMBOLS.findall(text)
    return [*tokenize_text.__wrapped__(_strip_accents(text)), *symbols]


def _is_wide(character: str) -> bool:
    """Whether `character` is Chinese, Japanese or Korean, where one can be a word."""
    return unicodedata.east_asian_width(character) == "W"


def list_index_words(text: str) -> list[str]:
    """Return the terms to index, with repetitions.

    Each wide character starts one, so it matches as a prefix.
    """
    terms = _extract_terms(text)
    if not text.isascii():
        last_characters = {term[-1] for term in terms if _is_wide(term[-1])}
        terms += sorted(last_characters - {term[0] for term in terms})
    return terms


def extract_index_terms(text: str) -> set[str]:
    return set(list_index_words(text))


def parse_query_terms(query: str) -> list[QueryTerm]:
    terms = list(dict.fromkeys(_extract_terms(query)))
    prefix_terms = [term for term in terms if len(term) >= _MIN_PREFIX_LENGTH][-_MAX_PREFIX_TERMS:]
    return [QueryTerm(term, term in prefix_terms or _is_wide(term[0])) for term in terms]


@lru_cache(maxsize=2048)
def _fold_character(character: str) -> str:
    return _strip_accents(character).casefold()


def _build_term_pattern(query_term: QueryTerm) -> str:
    term = re.escape(query_term.term)
    if (
        len(query_term.term) <= 2
        and not query_term.term.isascii()
        and query_term.term.upper() == query_term.term
    ):
        # Scripts without case include all those written without spaces.
        return term
    return rf"(?<![a-z0-9]){term}" + ("" if query_term.prefix else r"(?![a-z0-9])")


def highlight_matches(text: str, query_terms: list[QueryTerm]) -> list[tuple[str, bool]]:
    """Split `text` into (substring, whether it matches one of `query_terms`)."""
    pieces = list(map(_fold_character, text))
    folded = "".join(pieces)
    source_indexes = [index for index, piece in enumerate(pieces) for _ in piece]
    matched_indexes = {
        index
        for query_term in query_terms
        for match in re.finditer(_build_term_pattern(query_term), folded)
        for index in range(source_indexes[match.start()], source_indexes[match.end() - 1] + 1)
    }
    runs = groupby(enumerate(text), lambda pair: pair[0] in matched_indexes)
    return [("".join(character for _, character in run), hit) for hit, run in runs]


def count_matches(text: str, query_terms: list[QueryTerm]) -> int:
    folded = _strip_accents(text).casefold()
    return sum(
        bool(re.search(_build_term_pattern(query_term), folded)) for query_term in query_terms
    )
