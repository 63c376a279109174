"""Static text embeddings: Model2Vec for Latin script, and hashed n-grams for other text.

The model splits other scripts into single letters, so unrelated Russian or Korean texts would have
a cosine near 0.8. Hashing also replaces the model when that is not installed.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import sqrt
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from berrypick.text.terms import casefold_text, extract_content_terms, is_unspaced
from berrypick.text.word_vectors import load_word_vectors

Vector = NDArray[np.float32]
DIMENSIONS = 256
# Greek to Southeast Asian scripts, Greek Extended, and CJK to Hangul.
_NON_LATIN = re.compile("[\u0370-\u1cff\u1f00-\u1fff\u2e80-\ud7ff]+")
_MAX_HASHED_CHARACTERS = 1000


def _normalize_vector(vector: Vector) -> Vector:
    return vector / np.float32(sqrt(vector @ vector) or 1)


def _list_ngrams(term: str) -> list[str]:
    if is_unspaced(term):
        return [term, term[0]]
    padded = f" {term} "
    return [padded[index : index + 3] for index in range(len(term))]


def _hash_terms(terms: Sequence[str]) -> Vector:
    """Return the unit-length signed feature hash of the character n-grams of `terms`."""
    buckets = [crc32(g.encode()) % (2 * DIMENSIONS) for term in terms for g in _list_ngrams(term)]
    counts = np.bincount(buckets, minlength=2 * DIMENSIONS).astype(np.float32)
    return _normalize_vector(counts[:DIMENSIONS] - counts[DIMENSIONS:])


def _compute_embedding(text: str) -> Vector:
    model = load_word_vectors()
    if model and not _NON_LATIN.search(text):
        return model.encode(text, normalize=True)
    terms = extract_content_terms(text[:_MAX_HASHED_CHARACTERS])
    if not model:
        return _hash_terms(terms)
    non_latin = [term for term in terms if _NON_LATIN.search(term)]
    latin = [term for term in terms if not _NON_LATIN.search(term)]
    # The two parts are nearly orthogonal, so these weights give every term an equal share.
    return _normalize_vector(
        _hash_terms(non_latin) * sqrt(len(non_latin))
        + model.encode(" ".join(latin), normalize=True) * sqrt(len(latin))
    )


@lru_cache(maxsize=1024)
def embed_text(text: str) -> Vector:
    """Return the unit-length embedding of `text`, or zeros if it has no known token."""
    embedding = _compute_embedding(casefold_text(text))
    embedding.flags.writeable = False
    return embedding
