"""Matches a query by its words: BM25 over stems, with prefix and typo expansion."""

import math
from collections import Counter
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from berrypick.store import documents
from berrypick.store.database import Connection
from berrypick.text.query_terms import list_index_words, parse_query_terms
from berrypick.text.stemming import stem_word
from berrypick.text.terms import STOP_WORDS

_MAX_QUERY_WORDS = 24
_MAX_PREFIX_WORDS = 48
_MAX_CORRECTIONS = 3
_MIN_TYPO_LENGTH = 4
_MIN_TYPO_SIMILARITY = 0.8
_EXPANSION_WEIGHT = 0.8
_BM25_K1 = 1.2
_BM25_B = 0.75
# The stem count of a page with a title, a snippet, a URL and one query.
_TYPICAL_DOCUMENT_LENGTH = 50


def parse_ids(id_list: documents.IdList) -> NDArray[np.int64]:
    return np.fromstring(id_list, dtype=np.int64, sep=",")


class QueryWord(NamedTuple):
    """`stem_weights` has each stem that matches the word. `postings` has their documents."""

    stem_weights: dict[str, float]
    postings: NDArray[np.int64]
    idf: float


class WordScore(NamedTuple):
    """Each is a share of the query's total IDF. `coverage` ignores frequency and length."""

    bm25: float
    coverage: float


class WordQuery:
    """With `prefixes`, the last word also matches as a prefix, as does any unknown word.

    With `videos_only`, the result depends on no document other than a video.
    """

    def __init__(
        self, db: Connection, text: str, *, prefixes: bool = True, videos_only: bool = False
    ) -> None:
        self._db, self._videos_only = db, videos_only
        self._document_count = documents.count_documents(db)
        terms = parse_query_terms(text)
        content_terms = [term for term in terms if term.term not in STOP_WORDS] or terms
        self.words = [
            self._expand_word(
                term.term,
                may_be_prefix=prefixes and (term.prefix or term is terms[-1]),
                is_last=term is terms[-1],
            )
            for term in content_terms[:_MAX_QUERY_WORDS]
        ]

    def _expand_word(self, word: str, *, may_be_prefix: bool, is_last: bool) -> QueryWord:
        stem = stem_word(word)
        postings = self._get_postings([stem])
        expansions = []
        if may_be_prefix and (is_last or not postings.size or not word.isascii()):
            expansions = documents.find_words_with_prefix(self._db, word, _MAX_PREFIX_WORDS)
        is_unknown = not (postings.size or expansions)
        if is_unknown and len(word) >= _MIN_TYPO_LENGTH and not any(map(str.isdigit, word)):
            candidates = documents.find_typo_candidates(self._db, word)
            expansions += get_close_matches(
                word, candidates, _MAX_CORRECTIONS, _MIN_TYPO_SIMILARITY
            )
        stem_weights = dict.fromkeys(map(stem_word, expansions), _EXPANSION_WEIGHT) | {stem: 1.0}
        # A word that is indexed keeps its own IDF, however common its completions are.
        frequency = postings.size
        if len(stem_weights) > 1:
            postings = self._get_postings(list(stem_weights))
        frequency = frequency or postings.size
        idf = math.log(1 + (self._document_count - frequency + 0.5) / (max(frequency, 1) + 0.5))
        return QueryWord(stem_weights, postings, 1 if self._videos_only else idf)

    def _get_postings(self, stems: list[str]) -> NDArray[np.int64]:
        return parse_ids(documents.get_postings(self._db, stems, videos_only=self._videos_only))

    def find_candidates(
        self, limit: int, allowed_ids: NDArray[np.int64] | None = None, min_coverage: float = 0
    ) -> list[int]:
        """Return the `limit` documents that cover most of the query, the latest among equals."""
        if not self.words:
            return []
        totals = np.bincount(
            np.concatenate([word.postings for word in self.words]),
            np.concatenate([np.full(word.postings.size, word.idf) for word in self.words]),
        )
        ids = np.flatnonzero(totals)
        if allowed_ids is not None:
            ids = ids[np.isin(ids, allowed_ids)]
        if ids.size > limit:
            ids = ids[np.argpartition(totals[ids] + 1e-9 * ids, -limit)[-limit:]]
        if min_coverage:
            ids = ids[totals[ids] / sum(word.idf for word in self.words) >= min_coverage]
        return [int(document_id) for document_id in ids]

    def score_text(self, text: str) -> WordScore:
        return self.score_stems(" ".join(map(stem_word, list_index_words(text))))

    def score_stems(self, stems: str) -> WordScore:
        """Score the document whose indexed text is `stems`."""
        counts = Counter(stems.split())
        relative_length = counts.total() / _TYPICAL_DOCUMENT_LENGTH
        saturation = _BM25_K1 * (1 - _BM25_B + _BM25_B * relative_length)
        bm25 = coverage = total_idf = 0.0
        for word in self.words:
            total_idf += word.idf
            if matches := word.stem_weights.keys() & counts.keys():
                coverage += word.idf
                bm25 += word.idf * max(
                    word.stem_weights[stem] * counts[stem] / (counts[stem] + saturation)
                    for stem in matches
                )
        return WordScore(bm25 / (total_idf or 1), coverage / (total_idf or 1))
