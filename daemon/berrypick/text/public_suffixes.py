"""Removes public suffixes, such as `com` and `co.uk`, by the bundled Public Suffix List."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

_DOTTED_NAME = re.compile(r"(?<![\w.-])[\w-]+(?:\.[\w-]+)+")
# In a query, these top-level domains are more often file extensions or attributes, as are
# nearly all longer ones (`user.email`).
_AMBIGUOUS_DOMAINS = re.compile(
    r"cc|dot|id|map|md|mk|ml|mov|new|pm|ps|py|rs|run|sh|so|tf|zip|.{4,}"
)


@cache
def _load_suffix_list() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    # Punycode would triple the load time. Such a top-level domain is still removed, as unknown.
    return PublicSuffixList(accept_encoded_idn=False)


@lru_cache(maxsize=1024)
def strip_public_suffix(host: str) -> str:
    """Return `host` without its public suffix: "news.bbc.co.uk" gives "news.bbc".

    An unlisted top-level domain counts as a suffix. A host that is itself a suffix, such as
    "gov.uk", loses only its last label. An IPv4 address or a single label is unchanged.
    """
    name, _, last_label = host.rpartition(".")
    if not name or last_label.isdigit():
        return host
    suffix = _load_suffix_list().publicsuffix(host) or last_label
    return name if suffix == host else host.removesuffix(f".{suffix}")


def _strip_matched_suffix(match: re.Match[str]) -> str:
    name = match[0]
    has_url_prefix = name.startswith("www.") or match.string.endswith("://", 0, match.start())
    is_host = has_url_prefix or (
        not _AMBIGUOUS_DOMAINS.fullmatch(name.rpartition(".")[2])
        and _load_suffix_list().publicsuffix(name, accept_unknown=False)
    )
    return strip_public_suffix(name) if is_host else name


def strip_host_suffixes(text: str) -> str:
    """Return the case-folded `text` without the public suffix of each host that it names.

    "spiegel.de news" gives "spiegel news". "node.js" and "setup.py" are not hosts.
    """
    return _DOTTED_NAME.sub(_strip_matched_suffix, text) if "." in text else text
