"""Tokenises text in any script.

Three normalisations exist because they must differ: `casefold_text` keeps accents, for ranking and
stored query keys; `query_terms` removes them, for full-text search; and `normalization` follows the
rules shared with the extension, for exclusions and erasure.
"""

import re
import unicodedata
from functools import lru_cache

# Han, kana, Thai, Lao, Myanmar and Khmer are written without spaces.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
# `\w` leaves out combining marks, which would cut Indic, Arabic and Hebrew words apart.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_TERM = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[{_MARKS}])+(?:[+#]+(?!\w))?)")
_ASCII_TERM = re.compile(r"[a-z0-9]+(?:[+#]+(?!\w))?", re.ASCII)
_ANY_UNSPACED = re.compile(f"[{_UNSPACED}]")
_MAX_KEY_TERMS = 3

# Articles, prepositions, pronouns and question words of the commonest Latin-script languages.
_STOP_WORD_TEXT = """
a about an and are as at be by can did do does for from how i if in is it me my of on or s should
that the this to vs was were what when where which who why will with you your
al como cómo con cual cuál de del el en es la las los para por que qué se un una y
au aux comment d dans des du est et l le les ou pour pourquoi qu quel quelle sur une à
am auf das dem den der die ein eine für im ist mit und von warum wie zu
che da das di dos e em il na o os per um uma é een het hoe van wat
"""
STOP_WORDS = frozenset(_STOP_WORD_TEXT.split())


def casefold_text(text: str) -> str:
    """Return `text` in NFKC, case-folded, with whitespace collapsed."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@lru_cache(maxsize=512)
def tokenize_text(text: str) -> tuple[str, ...]:
    """Return the words of `text` in order, or character bigrams for unspaced scripts."""
    if text.isascii():
        return tuple(_ASCII_TERM.findall(text.lower()))
    terms: list[str] = []
    for unspaced, word in _TERM.findall(casefold_text(text)):
        if word:
            terms.append(word)
        else:
            terms += (unspaced[i : i + 2] for i in range(max(1, len(unspaced) - 1)))
    return tuple(terms)


@lru_cache(maxsize=64)
def get_query_key(query: str) -> str:
    """Return a key that is equal for queries with the same terms in any order."""
    return " ".join(sorted(set(tokenize_text(query)))) or casefold_text(query)


def is_unspaced(text: str) -> bool:
    return bool(_ANY_UNSPACED.search(text))


def extract_content_terms(text: str) -> tuple[str, ...]:
    """Return the terms of `text` without stop words, or all terms if none would remain."""
    terms = tokenize_text(text)
    return tuple(term for term in terms if term not in STOP_WORDS) or terms


def extract_key_terms(query: str) -> list[str]:
    """Return the terms that index `query`: the longest, which tend to be the rarest."""
    return sorted(dict.fromkeys(extract_content_terms(query)), key=len, reverse=True)[
        :_MAX_KEY_TERMS
    ]


@lru_cache(maxsize=32)
def extract_trigrams(text: str) -> frozenset[str]:
    padded = f" {casefold_text(text)} "
    return frozenset(padded[i : i + 3] for i in range(len(padded) - 2))


def compute_jaccard(a: frozenset[str], b: frozenset[str]) -> float:
    shared_count = len(a & b)
    return shared_count / (len(a) + len(b) - shared_count) if shared_count else 0.0
