"""Query features: shape, cues and embeddings.

All coefficients share one penalty, so each part's scale limits its influence. Shape and cues are
favoured, because a model that learns topics does not generalize to other users' topics.
"""

import math
import re

import numpy as np

from berrypick.intent.parameters import QUERY_MODEL
from berrypick.intent.query.cues import find_cues, load_cue_groups
from berrypick.text.terms import casefold_text, tokenize_text
from berrypick.text.vectors import DIMENSIONS, Vector, embed_text

_DIGIT = re.compile(r"\d")
_INFIX_PUNCTUATION = re.compile(r"\w[./_:]\w")  # URLs, paths, versions and identifiers.
_SUFFIX_GROUPS = (
    ("s",),
    ("ing",),
    ("tion", "tions", "ism", "ment", "ity", "ogy", "ics", "ness", "ence", "ance"),
    ("al", "ic", "ive", "ous"),
)


def _extract_shape_features(text: str, words: tuple[str, ...]) -> list[float]:
    word_count = len(words)
    return [
        *(min(word_count, 6) in lengths for lengths in ((1,), (2,), (3,), (4, 5), (6,))),
        math.log1p(min(word_count, 20)),
        sum(min(len(word), 12) for word in words) / word_count / 4,
        word_count == 1 and len(words[0]) < 6,
        bool(_DIGIT.search(text)),
        bool(_INFIX_PUNCTUATION.search(text)),
        text.isascii(),
        # Plurals and abstract nouns tend to name a broad topic.
        words[-1].endswith("s"),
        *(
            sum(word.endswith(suffixes) for word in words) / word_count
            for suffixes in _SUFFIX_GROUPS
        ),
    ]


FORM_FEATURE_COUNT = len(_extract_shape_features("", ("",))) + len(load_cue_groups())
FEATURE_COUNT = FORM_FEATURE_COUNT + 3 * DIMENSIONS


def extract_query_features(query: str) -> Vector:
    """Return `FEATURE_COUNT` features of `query`, each with a magnitude below 2."""
    text = casefold_text(query)
    words = tokenize_text(query) or (text,)
    cue_groups = find_cues(query)
    return np.concatenate(
        [
            np.array(_extract_shape_features(text, words)) * QUERY_MODEL.shape_scale,
            [QUERY_MODEL.cue_scale * (group in cue_groups) for group in load_cue_groups()],
            embed_text(query) * QUERY_MODEL.embedding_scale,
            embed_text(words[0]) * QUERY_MODEL.boundary_word_scale,
            embed_text(words[-1]) * QUERY_MODEL.boundary_word_scale,
        ],
        dtype=np.float32,
    )
