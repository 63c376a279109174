"""Stems words with Snowball. The word's script selects the algorithm.

Queries are too short to identify their language, and a word must get the same stem in a query
and in a title. So one algorithm serves each script, and the stem's length is capped, which
conflates the inflections of the other languages written in that script.
"""

import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from threading import Lock

_ALGORITHM_BY_SCRIPT = {
    "LATIN": "english",
    "CYRILLIC": "russian",
    "GREEK": "greek",
    "ARABIC": "arabic",
    "ARMENIAN": "armenian",
    "DEVANAGARI": "hindi",
    "TAMIL": "tamil",
}
MAX_STEM_LENGTH = 6
_MAX_WORD_LENGTH = 40
# A Snowball stemmer keeps the current word in its own state.
_stemmer_lock = Lock()


@cache
def _load_stemmer(algorithm: str) -> Callable[[str], str]:
    # Imported on first use. It delegates to PyStemmer's C build where that is installed.
    import snowballstemmer

    stem: Callable[[str], str] = snowballstemmer.stemmer(algorithm).stemWord
    return stem


@lru_cache(maxsize=16_384)
def stem_word(word: str) -> str:
    """Return the stem of `word`, a case-folded term from `tokenize_text`. Thread-safe.

    The stem is a key for comparison, not for display.
    """
    script = unicodedata.name(word[0], "").partition(" ")[0] if word else ""
    if algorithm := _ALGORITHM_BY_SCRIPT.get(script):
        with _stemmer_lock:
            word = _load_stemmer(algorithm)(word[:_MAX_WORD_LENGTH]) or word
    return word[:MAX_STEM_LENGTH]
