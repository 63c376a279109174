"""Cues: words and phrases that indicate the expected answer type. cues.toml lists them."""

import tomllib
from functools import cache
from pathlib import Path

from berrypick.text.terms import tokenize_text

_START = "^"
_MAX_CUE_WORDS = 5

Phrase = tuple[str, ...]


@cache
def load_cue_groups() -> dict[str, list[Phrase]]:
    cues_by_group = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
    return {
        group: [(_START,) * (_START in cue) + tokenize_text(cue) for cue in cues.split(",")]
        for group, cues in cues_by_group.items()
    }


@cache
def _build_phrase_index() -> dict[Phrase, str]:
    return {phrase: group for group, phrases in load_cue_groups().items() for phrase in phrases}


def find_cues(query: str) -> set[str]:
    """Return the groups that have a cue in `query`. A cue inside a longer cue does not count."""
    group_by_phrase, words = _build_phrase_index(), (_START, *tokenize_text(query))
    groups, matched_end = set(), 0
    for start in range(len(words)):
        for end in range(min(start + _MAX_CUE_WORDS, len(words)), max(start, matched_end), -1):
            if group := group_by_phrase.get(words[start:end]):
                groups.add(group)
                matched_end = end
                break
    return groups
