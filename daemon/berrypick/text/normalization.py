"""Normalises and tokenises text for phrase matching, by the rules in shared/phrases.json."""

import json
import re
import unicodedata
from functools import lru_cache
from urllib.parse import unquote

from berrypick.assets import SHARED_DIRECTORY

RULES = json.loads((SHARED_DIRECTORY / "phrases.json").read_bytes())

_REPLACEMENTS = {
    old: new for new, characters in RULES["replacements"].items() for old in characters
}
_REPLACED = re.compile(f"[{''.join(_REPLACEMENTS)}]|{RULES['ignored']}")
_PERCENT_ENCODED = re.compile(RULES["percent_encoded"], re.IGNORECASE | re.ASCII)
_JOINERS = [re.compile(pattern) for pattern in RULES["joiners"]]

WORD_CHARACTER = rf"(?:[^\W_{RULES['unspaced']}]|[{RULES['word_marks']}])"
_WORD = re.compile(f"{RULES['symbol_word']}|{WORD_CHARACTER}+|[{RULES['unspaced']}]")


@lru_cache(maxsize=4096)
def _decode_character(encoded: str) -> str:
    try:
        return unquote(encoded, errors="strict")
    except UnicodeDecodeError:
        return encoded


def decode_percent(text: str) -> str:
    """Decode the valid UTF-8 escapes in `text` repeatedly: a nested URL is encoded twice."""
    for _ in range(RULES["max_decode_count"]):
        if "%" not in text:
            break
        text = _PERCENT_ENCODED.sub(lambda match: _decode_character(match[0]), text)
    return text


def _replace_characters(text: str) -> str:
    return _REPLACED.sub(lambda match: _REPLACEMENTS.get(match[0], ""), text)


def decompose_text(text: str) -> str:
    """Return `text` in NFKD and lower case, without diacritics, with ASCII punctuation."""
    if text.isascii():
        return text.lower().replace("`", "'")
    # NFKD would turn an acute accent used as an apostrophe into a space, and ™ into letters.
    return _replace_characters(unicodedata.normalize("NFKD", _replace_characters(text)).lower())


def normalize_text(text: str) -> str:
    """Return `text` percent-decoded and folded. NFC restores Hangul and voiced kana."""
    return unicodedata.normalize("NFC", decompose_text(decode_percent(text)))


def get_word_sequences(text: str) -> list[tuple[str, ...]]:
    """Return the distinct tokenisations of `text`: split at apostrophes and hyphens, or joined.

    Each character of a script without spaces is one word, so word runs are substrings there.
    """
    normalized = normalize_text(text)
    variants = [normalized]
    if "'" in normalized or "-" in normalized:
        variants += (joiner.sub("", normalized) for joiner in _JOINERS)
    return list(dict.fromkeys(tuple(_WORD.findall(variant)) for variant in dict.fromkeys(variants)))
