"""Matches phrases and hosts by keyed digests, so that the rules file holds no erased text."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b

from msgspec import Struct

from berrypick.text.hosts import parse_host
from berrypick.text.normalization import get_word_sequences, normalize_text
from berrypick.text.phrases import contains_pattern, get_phrase_patterns


class HashedPhrase(Struct, kw_only=True, frozen=True, omit_defaults=True):
    """Either `pattern`, the digests of each word's forms, or a substring's digest and length."""

    pattern: tuple[frozenset[str], ...] = ()
    substring_digest: str = ""
    substring_length: int = 0


class Hasher:
    def __init__(self, key: bytes) -> None:
        self._key = key
        self.hash_value = lru_cache(maxsize=4096)(self._compute_digest)

    def _compute_digest(self, value: str) -> str:
        return blake2b(value.encode(errors="replace"), key=self._key, digest_size=8).hexdigest()

    def hash_values(self, values: Iterable[str]) -> frozenset[str]:
        return frozenset(map(self.hash_value, values))

    def hash_hosts(self, hosts: Iterable[str]) -> frozenset[str]:
        return self.hash_values(filter(None, map(parse_host, hosts)))

    def hash_phrases(
        self, phrases: Iterable[str], *, inside_words: bool = False
    ) -> tuple[HashedPhrase, ...]:
        """The hashed equivalent of `PhraseMatcher(phrases, inside_words=inside_words)`."""
        hashed: list[HashedPhrase] = []
        for phrase in phrases:
            patterns = get_phrase_patterns(phrase)
            hashed += (HashedPhrase(pattern=tuple(map(self.hash_values, p))) for p in patterns)
            if not patterns:
                substrings = [normalize_text(phrase).strip()]
            else:
                substrings = [" ".join(w) for w in get_word_sequences(phrase) if inside_words]
            hashed += (
                HashedPhrase(substring_digest=self.hash_value(text), substring_length=len(text))
                for text in substrings
                if text
            )
        return tuple(hashed)

    def matches_host(self, digests: frozenset[str], url: str) -> bool:
        """Whether the host of `address`, or one of its parent domains, is in `digests`."""
        labels = (parse_host(url) or "").split(".") if digests else []
        return any(self.hash_value(".".join(labels[i:])) in digests for i in range(len(labels)))

    def matches_phrase(self, phrases: Sequence[HashedPhrase], text: str) -> bool:
        if not phrases:
            return False
        sequences = get_word_sequences(text)
        hashed_sequences = [list(map(self.hash_value, words)) for words in sequences]
        return any(
            any(contains_pattern(words, phrase.pattern) for words in hashed_sequences)
            if phrase.pattern
            else self._contains_substring(phrase, [normalize_text(text), *map(" ".join, sequences)])
            for phrase in phrases
        )

    def _contains_substring(self, phrase: HashedPhrase, texts: list[str]) -> bool:
        length = phrase.substring_length
        return any(
            self._compute_digest(text[start : start + length]) == phrase.substring_digest
            for text in texts
            for start in range(len(text) - length + 1)
        )
