"""The phrase matcher of erasure, exclusions and studies. extension/common/phrases.js mirrors it."""

import re
from collections.abc import Container, Iterable, Sequence
from functools import cached_property

from berrypick.text.normalization import RULES, get_word_sequences, normalize_text
from berrypick.text.prefilter import NeedlePattern, Prefilter

# For each word of a phrase, in order, the forms that it accepts.
PhrasePattern = tuple[frozenset[str], ...]
_Rules = list[tuple[re.Pattern[str], list[str]]]

_UNINFLECTED = frozenset(RULES["uninflected"])


def _compile_rules(name: str) -> _Rules:
    return [
        (re.compile(pattern), re.sub(r"\$(\d)", r"{\1}", templates).split())
        for pattern, templates in RULES[name]
    ]


_LEMMAS, _INFLECTIONS = _compile_rules("lemmas"), _compile_rules("inflections")


def _apply_rules(rules: _Rules, words: set[str]) -> set[str]:
    return words | {
        template.format(word, *match.groups())
        for word in words - _UNINFLECTED
        for pattern, templates in rules
        if (match := pattern.fullmatch(word))
        for template in templates
    }


def get_word_forms(word: str) -> frozenset[str]:
    """Return the normalised `word`, its lemmas, and the inflections of both."""
    forms = _apply_rules(_INFLECTIONS, _apply_rules(_LEMMAS, {word}))
    return frozenset(forms - _UNINFLECTED | {word})


def get_phrase_patterns(phrase: str) -> list[PhrasePattern]:
    """Return one pattern per tokenisation of `phrase`, or none if it is only punctuation."""
    return [tuple(map(get_word_forms, words)) for words in get_word_sequences(phrase) if words]


def contains_pattern(words: Sequence[object], pattern: Sequence[Container[object]]) -> bool:
    """Whether consecutive `words` are in the sets of `pattern`. Both may hold hashes of words."""
    return any(
        all(words[start + offset] in forms for offset, forms in enumerate(pattern))
        for start in range(len(words) - len(pattern) + 1)
        if words[start] in pattern[0]
    )


class PhraseMatcher:
    """Matches any of `phrases` as whole words or their inflections, also in URL-encoded text.

    With `inside_words`, it also matches a phrase as a substring of longer words.
    """

    def __init__(self, phrases: Iterable[str], *, inside_words: bool = False) -> None:
        self._patterns: list[PhrasePattern] = []
        self._substrings: list[str] = []
        # A phrase with no word, such as "???", is matched literally.
        self._literals: list[str] = []
        for phrase in phrases:
            if patterns := get_phrase_patterns(phrase):
                self._patterns += patterns
                if inside_words:
                    self._substrings += map(" ".join, get_word_sequences(phrase))
            elif literal := normalize_text(phrase).strip():
                self._literals.append(literal)
        self._first_words = frozenset(form for pattern in self._patterns for form in pattern[0])

    def __bool__(self) -> bool:
        return bool(self._patterns or self._literals)

    def matches(self, text: str) -> bool:
        if self._literals and any(map(normalize_text(text).__contains__, self._literals)):
            return True
        return bool(self._patterns) and any(map(self._matches_words, get_word_sequences(text)))

    def may_match(self, json_bytes: bytes) -> bool:
        """False only if no string in the UTF-8 document `json_bytes` matches."""
        return bool(self._literals) or self._prefilter.may_match(json_bytes)

    def get_needle_patterns(self) -> list[NeedlePattern]:
        """Return what `may_match` tests. A literal has no word, so any text may match it."""
        return [[]] if self._literals else self._prefilter.needle_patterns

    @cached_property
    def _prefilter(self) -> Prefilter:
        return Prefilter(self._patterns)

    def _matches_words(self, words: tuple[str, ...]) -> bool:
        if self._substrings and any(map(" ".join(words).__contains__, self._substrings)):
            return True
        return not self._first_words.isdisjoint(words) and any(
            contains_pattern(words, pattern) for pattern in self._patterns
        )
