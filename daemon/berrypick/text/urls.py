"""URL parsing and canonicalisation."""

import re
from functools import lru_cache
from urllib.parse import unquote

_URL_PARTS = re.compile(r"(?:[a-z][a-z0-9+.-]*://)?(?:[^/?#@]*@)?([^/?#]*)([^?#]*)\??([^#]*)", re.I)
_VARIANT_LABEL = re.compile(r"(?:^|(?<=\.))(?:www\d?|m|mobile|amp)\.(?=[^.]+\.)")
_TRACKING_PARAMETER = re.compile(
    r"(?:utm_\w+|mc_[ce]id|(?:[gdy]|fb|ms|tt|tw)cl[k]?id|[gw]braid|igshid|srsltid|ref_src|_ga)=",
    re.I,
)
_INDEX_FILE_SUFFIX = re.compile(r"/(?:index|default)\.(?:html?|php|aspx?)$")
_MAX_LABELS = 8


@lru_cache(maxsize=1024)
def _split_url(url: str) -> tuple[str, str, str]:
    match = _URL_PARTS.match(url)
    assert match, "every part of the pattern is optional"
    authority, path, query = match.groups()
    host = authority.strip().lower().removesuffix(":443").removesuffix(":80").removesuffix(".")
    return _VARIANT_LABEL.sub("", host), path, query


def get_host(url: str) -> str:
    """Return the host of `url`, without `www` and mobile labels."""
    return _split_url(url)[0]


def get_path(url: str) -> str:
    return _split_url(url)[1]


@lru_cache(maxsize=1024)
def canonicalize_url(url: str) -> str:
    """Return a key that ignores scheme, host variant, escapes, tracking and fragment."""
    host, path, query = _split_url(url)
    parameters = sorted(
        pair for pair in query.split("&") if pair and not _TRACKING_PARAMETER.match(pair)
    )
    return (
        host
        + _INDEX_FILE_SUFFIX.sub("", unquote(path).rstrip("/"))
        + ("?" + "&".join(parameters) if parameters else "")
    )


def is_root_url(url: str) -> bool:
    """Whether the canonical form of `url` has no path or query."""
    return canonicalize_url(url) == get_host(url)


def list_parent_domains(host: str) -> list[str]:
    """Return `host` and its parent domains, longest first."""
    labels = host.split(".")[-_MAX_LABELS:]
    return [".".join(labels[start:]) for start in range(len(labels))]
