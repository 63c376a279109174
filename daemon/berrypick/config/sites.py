"""Each search site's rules, as data. docs/sites.md explains every key."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import parse_qsl, urlsplit

import msgspec
from msgspec import Meta, Struct, field

from berrypick.assets import SHARED_DIRECTORY
from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.protocol.blocks import Block
from berrypick.protocol.capture import Signal, Vertical

MAX_RULES_BYTES = 100_000
SCRUB_RULES = msgspec.json.decode((SHARED_DIRECTORY / "scrub.json").read_bytes())

# No port: Firefox ignores a pattern that has one, and a pattern without one covers every port.
_MATCH_PATTERN = re.compile(r"(https?|\*)://(\*\.)?([a-z0-9.-]+)(/\S*)")
# The groups, flags, repeats and anchors that would fail in the browser.
_PYTHON_ONLY = re.compile(r"\(\?[^:=!<]|[*+?}]\+|\\[AZ]")

NonEmptyString = Annotated[str, Meta(min_length=1)]
NonEmptyList = Annotated[list[NonEmptyString], Meta(min_length=1)]


def _validate_regexes(*expressions: str) -> None:
    for expression in expressions:
        try:
            re.compile(expression)
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(f"{expression!r} is not a regular expression: {error}") from error
        if match := _PYTHON_ONLY.search(re.sub(r"\\[^AZ]|\[[^]]*\]", "_", expression)):
            raise ValueError(f"{expression!r} has {match[0]!r}, which only Python understands")


class StrictRules(Struct, kw_only=True, forbid_unknown_fields=True):
    """A base class that rejects unknown keys, so that a misspelt rule is an error."""


class Paging(StrictRules, kw_only=True):
    """URL `parameter` equals `first` on the first page, and increases by `step` per page.

    If the URL has no such parameter, `current` selects the page number in the pager.
    """

    parameter: NonEmptyString
    first: int = 0
    step: Annotated[int, Meta(ge=1)] = 1
    current: list[NonEmptyString] = field(default_factory=list)


class Redirect(StrictRules, kw_only=True):
    """A link that wraps its destination, which is the first group of `pattern`."""

    pattern: NonEmptyString
    encoding: Literal["percent", "base64"] = "percent"

    def __post_init__(self) -> None:
        _validate_regexes(self.pattern)
        if not re.compile(self.pattern).groups:
            raise ValueError(f"{self.pattern!r} has no group, in brackets, for the destination")


class SurfaceRules(StrictRules, kw_only=True):
    """Another tab of the site, identified by `only`. A selector list replaces the site's."""

    surface: Vertical
    only: Annotated[dict[str, str], Meta(min_length=1)]
    container: NonEmptyList | None = None
    result: NonEmptyList | None = None
    exclude: list[NonEmptyString] | None = None
    link: NonEmptyList | None = None
    title: list[NonEmptyString] | None = None
    snippet: list[NonEmptyString] | None = None

    def __post_init__(self) -> None:
        _validate_regexes(*self.only.values())


class SiteRules(StrictRules, kw_only=True):
    """A site's search URLs, and the selectors for parsing and reordering its results.

    Without `container`, `result` and `link`, the site is read by the structural reader alone.
    """

    id: Annotated[str, Meta(pattern="^[a-z0-9][a-z0-9_-]*\\Z", max_length=64)]
    name: NonEmptyString
    matches: NonEmptyList
    path: str = ".*"
    only: dict[str, str] = field(default_factory=dict)
    query: NonEmptyList
    search_box: list[NonEmptyString] = field(default_factory=list)
    paging: Paging | None = None

    container: list[NonEmptyString] = field(default_factory=list)
    result: list[NonEmptyString] = field(default_factory=list)
    exclude: list[NonEmptyString] = field(default_factory=list)
    link: list[NonEmptyString] = field(default_factory=list)
    title: list[NonEmptyString] = field(default_factory=list)
    snippet: list[NonEmptyString] = field(default_factory=list)
    noise: list[NonEmptyString] = field(default_factory=list)
    related_searches: list[NonEmptyString] = field(default_factory=list)
    related_questions: list[NonEmptyString] = field(default_factory=list)

    same_host_results: bool = False
    redirects: list[Redirect] = field(default_factory=list)
    ad_links: list[NonEmptyString] = field(default_factory=list)
    opaque_links: list[NonEmptyString] = field(default_factory=list)
    address_attribute: NonEmptyString | None = None
    address: list[NonEmptyString] = field(default_factory=list)

    empty: list[NonEmptyString] = field(default_factory=list)
    challenge: list[NonEmptyString] = field(default_factory=list)
    signals: dict[Signal, NonEmptyList] = field(default_factory=dict)
    blocks: dict[Block, NonEmptyList] = field(default_factory=dict)
    ignored: list[NonEmptyString] = field(default_factory=list)
    outward_links: list[NonEmptyString] = field(default_factory=list)
    surfaces: list[SurfaceRules] = field(default_factory=list)
    reorder: Literal["move", "css", "offer"] = "move"

    def __post_init__(self) -> None:
        for pattern in self.matches:
            if not _MATCH_PATTERN.fullmatch(pattern):
                raise ValueError(
                    f"{pattern!r} in `matches` is not like https://search.example/*"
                    " (a lower-case host, no port, then a path)"
                )
        selectors = {"container": self.container, "result": self.result, "link": self.link}
        if any(selectors.values()) and (missing := [k for k, v in selectors.items() if not v]):
            raise ValueError(
                f"`{missing[0]}` is missing or empty: give all of `container`, `result` and `link`,"
                " or none of them to use the structural reader"
            )
        _validate_regexes(self.path, *self.only.values(), *self.ad_links, *self.opaque_links)
        _validate_regexes(*self.outward_links)


def read_site_rules(path: Path) -> SiteRules:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_RULES_BYTES + 1)
        if len(content) > MAX_RULES_BYTES:
            raise BerrypickError(f"{path}: a rules file may hold at most {MAX_RULES_BYTES} bytes.")
        return msgspec.json.decode(content.decode("utf-8-sig"), type=SiteRules)
    except OSError as error:
        raise BerrypickError(f"{path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise BerrypickError(f"{path}: not UTF-8 text. Save it as UTF-8.") from error
    except msgspec.DecodeError as error:
        raise BerrypickError(f"{path}: {error}") from error


def load_site_rules(home: Home | None) -> list[SiteRules]:
    """Return the bundled rules, then those in `home`, which override them by id."""
    sites: dict[str, SiteRules] = {}
    for directory in [SHARED_DIRECTORY / "sites", *([home.sites_directory] if home else [])]:
        for path in sorted(directory.glob("[!.]*.json")):
            site = read_site_rules(path)
            if site.id != path.stem:
                raise BerrypickError(f"{path}: its id is {site.id!r}, so name it {site.id}.json.")
            sites[site.id] = site
    return list(sites.values())


def get_site_hosts(home: Home | None) -> dict[str, list[str]]:
    """Return the hosts of each site id, including YouTube."""
    other_hosts: dict[str, list[str]] = SCRUB_RULES["site_hosts"]
    return other_hosts | {
        site.id: [host for _, _, host, _ in _MATCH_PATTERN.findall(" ".join(site.matches))]
        for site in load_site_rules(home)
    }


@cache
def _compile_match_patterns(patterns: tuple[str, ...]) -> re.Pattern[str]:
    alternatives = (
        scheme.replace("*", "https?")
        + ("://(?:[^/]*\\.)?" if subdomains else "://")
        + re.escape(host + path).replace("\\*", ".*")
        for pattern in patterns
        for scheme, subdomains, host, path in _MATCH_PATTERN.findall(pattern)
    )
    return re.compile("|".join(alternatives))


def parse_search_url(url: str, sites: Iterable[SiteRules]) -> tuple[str, str] | None:
    """Return (site id, query) if `url` is a search on one of `sites`, else None."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    if not parts.query:
        return None
    normalized_url = f"{parts.scheme}://{parts.hostname}{parts.path or '/'}?{parts.query}"
    for site in sites:
        if _compile_match_patterns(tuple(site.matches)).fullmatch(normalized_url) and re.fullmatch(
            site.path, parts.path or "/"
        ):
            # Reversed, so that the first of a repeated parameter counts, as in the browser.
            values = dict(reversed(parse_qsl(parts.query)))
            if all(re.fullmatch(rule, values.get(name, "")) for name, rule in site.only.items()):
                queries = (" ".join(values.get(name, "").split()) for name in site.query)
                if query := next(filter(None, queries), None):
                    return site.id, query
    return None
