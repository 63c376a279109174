"""The text and stems of a result, as the observers and the panel compare them."""

from functools import lru_cache

from berrypick.protocol.capture import Result
from berrypick.tasks.model import Page
from berrypick.text.stemming import stem_word
from berrypick.text.terms import STOP_WORDS, compute_jaccard, tokenize_text
from berrypick.text.urls import canonicalize_url, get_path, is_root_url

_MAX_CHARACTERS = 400
_MIN_DUPLICATE_STEMS = 5


def get_result_text(result: Result) -> str:
    return f"{result.title} {result.snippet}"[:_MAX_CHARACTERS]


def get_text_with_path(result: Result) -> str:
    """Return the result's text and the tokens of its URL path, which often names the topic."""
    path_tokens = tokenize_text(get_path(result.url)[:_MAX_CHARACTERS])
    return " ".join((get_result_text(result), *path_tokens))


def get_read_texts(page: Page) -> list[str]:
    """Return the title and snippet of each result opened from `page` without a bounce."""
    return [
        get_result_text(page.results[rank]) if rank in page.results else visit.opened.title
        for visit in page.visits.values()
        if not visit.bounced
        for rank in [visit.opened.rank or 0]
    ]


def get_result_key(result: Result) -> str:
    """Return a key that is equal for the same document in different lists."""
    return f"{canonicalize_url(result.url)} {result.title if is_root_url(result.url) else ''}"


@lru_cache(maxsize=192)
def extract_stems(text: str) -> frozenset[str]:
    """Return the stems of the terms in `text`, without stop words."""
    return frozenset(map(stem_word, set(tokenize_text(text)) - STOP_WORDS))


def is_near_duplicate(
    stems: frozenset[str], others: list[frozenset[str]], min_similarity: float = 0.5
) -> bool:
    """Whether `stems` has a Jaccard similarity of `min_similarity` or more with one of `others`."""
    return len(stems) >= _MIN_DUPLICATE_STEMS and any(
        compute_jaccard(stems, other) >= min_similarity for other in others
    )
