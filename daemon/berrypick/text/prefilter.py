"""A fast substring test on a record's JSON, which avoids decoding most of the log."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import takewhile

from berrypick.text.normalization import RULES, decode_percent, decompose_text

# For each word of a phrase, the substrings of which a matching text contains at least one.
NeedlePattern = list[list[str]]

_ASCII = bytes(range(128))
_JOINERS = "'`-"
_JOINER_BYTES = _JOINERS.encode()
_MIN_PREFIX_LENGTH = 3
_ASCII_SEPARATORS = bytes(code for code in _ASCII if not chr(code).isalnum())
_SEPARATORS_TO_SPACES = bytes.maketrans(_ASCII_SEPARATORS, b" " * len(_ASCII_SEPARATORS))
_UNSPACED_CHARACTER = re.compile(f"([{RULES['unspaced']}])")


def separate_tokens(text: str) -> str:
    """Fold `text` as `Prefilter` does, and put spaces between tokens by character class alone.

    So if `text` contains a needle, each token of the needle is inside a token of `text`.
    """
    folded = decompose_text(decode_percent(text))
    if not folded.isascii():
        folded = " ".join(_UNSPACED_CHARACTER.split(folded))
    return folded.encode().translate(_SEPARATORS_TO_SPACES, _JOINER_BYTES).decode()


def _get_needles(forms: Iterable[str]) -> list[str]:
    """Return substrings such that each of `forms` contains at least one."""
    # Normalisation reorders combining marks, so a needle ends before the first one.
    needles = {
        "".join(takewhile(lambda c: not unicodedata.combining(c), decompose_text(form)))
        for form in forms
    }
    prefix = min(needles)
    while not max(needles).startswith(prefix):
        prefix = prefix[:-1]
    if len(prefix) >= _MIN_PREFIX_LENGTH:
        return [prefix]
    return [a for a in needles if not any(b in a for b in needles - {a})]


class Prefilter:
    """Passes UTF-8 JSON that contains a form of every word of one pattern, in any order.

    Most text is nearly all ASCII, so it works on bytes and folds only the relevant characters.
    """

    def __init__(self, patterns: Iterable[Iterable[Iterable[str]]]) -> None:
        needles = [[_get_needles(forms) for forms in pattern] for pattern in patterns]
        self.needle_patterns: list[NeedlePattern] = needles
        self._patterns = [[[n.encode() for n in word] for word in pattern] for pattern in needles]
        self._alphabet = {c for pattern in needles for word in pattern for c in "".join(word)}
        self._alphabet.update(_JOINERS)
        self._seen: set[str] = set()
        self._replacements: dict[str, tuple[bytes, bytes]] = {}

    def may_match(self, body: bytes) -> bool:
        if b"\\u" in body:
            return bool(self._patterns)
        if b"%" in body:
            body = decode_percent(body.decode(errors="replace")).encode()
        if not body.isascii():
            body = self._fold_characters(body)
        contains = body.lower().translate(None, _JOINER_BYTES).__contains__
        for pattern in self._patterns:
            for needles in pattern:
                if not any(map(contains, needles)):
                    break
            else:
                return True
        return False

    def _fold_characters(self, body: bytes) -> bytes:
        characters = set(body.translate(None, _ASCII).decode(errors="ignore"))
        for character in characters - self._seen:
            folded = decompose_text(character)
            if folded != character and (not folded or not self._alphabet.isdisjoint(folded)):
                self._replacements[character] = (character.encode(), folded.encode())
            self._seen.add(character)
        for character in self._replacements.keys() & characters:
            body = body.replace(*self._replacements[character])
        return body
