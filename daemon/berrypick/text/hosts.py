"""Parses host names as browsers do, and matches them in URLs and in free text."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from urllib.parse import urlsplit

import idna

from berrypick.errors import BerrypickError
from berrypick.text.normalization import WORD_CHARACTER, decode_percent, get_word_sequences
from berrypick.text.prefilter import NeedlePattern, Prefilter


def _encode_host(host: str) -> str:
    """Encode `host` by IDNA 2008 and UTS 46. Unlike `idna.encode`, accept `_` and emoji."""
    if host.isascii():
        return host
    labels = idna.uts46_remap(host, std3_rules=False).split(".")
    return ".".join(
        label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels
    )


@lru_cache(maxsize=1024)
def parse_host(text: str) -> str | None:
    """Return the ASCII host of `text`, a host name or URL, or None if it has no valid host."""
    authority = text.strip()
    try:
        host = urlsplit(authority if "://" in authority else f"//{authority}").hostname or ""
        host = _encode_host(decode_percent(host).lower().removeprefix("*.")).strip(".")
    except ValueError:
        return None
    return host if len(host) <= 255 and re.fullmatch(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*", host) else None


def parse_ascii_host(text: str) -> str:
    """Return `parse_host(text)`, or raise `BerrypickError` if there is no valid host."""
    if not (host := parse_host(text)):
        raise BerrypickError(f"{text!r} is not a site's name. Write it like example.com.")
    return host


def _fold_host_text(text: str) -> str:
    """Normalise `text`, keeping diacritics: bücher.example is not bucher.example."""
    return unicodedata.normalize("NFKC", decode_percent(text)).lower().replace("ς", "σ")


class HostMatcher:
    """Matches `hosts` and their subdomains. Entries that are not valid hosts are ignored."""

    def __init__(self, hosts: Iterable[str]) -> None:
        self.hosts = tuple(dict.fromkeys(filter(None, map(parse_host, hosts))))
        self._suffixes = tuple(f".{host}" for host in self.hosts)

    def __bool__(self) -> bool:
        return bool(self.hosts)

    def matches_url(self, url: str) -> bool:
        """Whether the host of `url` matches. Its path and query are not read."""
        return bool(self.hosts) and f".{parse_host(url) or ''}".endswith(self._suffixes)

    def matches(self, text: str) -> bool:
        """Whether `text` names a matching host anywhere, also URL-encoded or in Unicode."""
        return bool(self.hosts and self._pattern.search(_fold_host_text(text)))

    def may_match(self, json_bytes: bytes) -> bool:
        """False only if no string in the UTF-8 document `json_bytes` matches."""
        return self._prefilter.may_match(json_bytes)

    def get_needle_patterns(self) -> list[NeedlePattern]:
        """Return what `may_match` tests."""
        return self._prefilter.needle_patterns

    @cached_property
    def _spellings(self) -> list[str]:
        spellings = list(self.hosts)
        for host in self.hosts:
            with suppress(UnicodeError):
                spellings.append(_fold_host_text(idna.decode(host)))
        return list(dict.fromkeys(spellings))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        names = "|".join(map(re.escape, self._spellings))
        boundary = f"{WORD_CHARACTER}|-"
        return re.compile(rf"(?<!{boundary})(?:{names})(?!{boundary}|\.{WORD_CHARACTER})")

    @cached_property
    def _prefilter(self) -> Prefilter:
        return Prefilter([[word] for word in get_word_sequences(s)[0]] for s in self._spellings)
