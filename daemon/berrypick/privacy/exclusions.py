"""The extension's scrubbing and exclusion rules, applied to imports and to browsers' events."""

import re
import time
from urllib.parse import parse_qsl, urlsplit

from msgspec.structs import replace

from berrypick.config.home import Home
from berrypick.config.sites import SCRUB_RULES, get_site_hosts
from berrypick.durations import DAY
from berrypick.errors import BerrypickError
from berrypick.privacy.secrets import compile_rule, contains_secret, scrub_path
from berrypick.protocol.actions import Kept
from berrypick.protocol.blocks import CitationsRead
from berrypick.protocol.capture import (
    ListRead,
    PageOpened,
    SuggestionsRead,
    VisitLanded,
    VisitOpened,
)
from berrypick.protocol.fields import MAX_URL
from berrypick.protocol.history import HistoryCard, HistoryCardShown, HistoryEntryDismissed
from berrypick.protocol.messages import ClientEvent
from berrypick.protocol.settings import Settings
from berrypick.protocol.video import Played
from berrypick.text.hosts import HostMatcher, parse_host
from berrypick.text.phrases import PhraseMatcher

EXCLUDED = "excluded or paused in your settings"

_DROPPED_NAME = compile_rule(SCRUB_RULES["secret_parameter"], SCRUB_RULES["tracking_parameter"])
_AMBIGUOUS_NAME = compile_rule(SCRUB_RULES["ambiguous_parameter"])


def _is_dropped(pair: str) -> bool:
    """Whether the URL-encoded `name=value` in `pair` is a secret or a tracking parameter."""
    return any(
        (value and _DROPPED_NAME.fullmatch(name))
        or (len(value) > SCRUB_RULES["max_page_name_length"] and _AMBIGUOUS_NAME.fullmatch(name))
        or contains_secret(f"{name}={value}" if value else name)
        for name, value in parse_qsl(pair, keep_blank_values=True)
    )


def scrub_url(raw_url: str) -> str | None:
    """Remove credentials, tokens and tracking from `raw_url`. Return None unless it is HTTP(S)."""
    try:
        url = urlsplit(raw_url)
    except ValueError:
        return None
    if url.scheme not in ("http", "https") or not url.hostname:
        return None
    host = url.netloc.rpartition("@")[2].lower()
    path = f"{url.scheme}://{host}{scrub_path(url.path[:MAX_URL]) or '/'}"
    if len(raw_url) >= MAX_URL:
        return path[:MAX_URL]
    query = "&".join(pair for pair in url.query.split("&") if pair and not _is_dropped(pair))
    fragment = url.fragment.partition(":~:")[0]
    if any(map(_is_dropped, re.split("[#?&]", fragment))):
        fragment = ""
    return path + (query and f"?{query}") + (fragment and f"#{fragment}")


def parse_excluded_site(text: str, home: Home) -> str:
    """Return the `excluded_hosts` entry for `text`, which is a site id, a host or a URL."""
    name, site_ids = text.strip().lower(), sorted(get_site_hosts(home))
    if name in site_ids or name == "localhost":
        return name
    # Any other single label, such as "bank", would be stored and never match.
    if (host := parse_host(text)) and ("." in host or re.search("[./]", name)):
        return host.removeprefix("www.")
    raise BerrypickError(
        f"{text.strip()!r} is not a site's name. Write a host like example.com,"
        f" or one of {', '.join(site_ids)}."
    )


class Exclusions:
    def __init__(self, settings: Settings) -> None:
        entries = settings.excluded_hosts
        self._sites = {*settings.paused_sites, *entries}
        implied_hosts = (
            host for entry in entries for host in SCRUB_RULES["site_hosts"].get(entry, ())
        )
        self._hosts = HostMatcher([*entries, *implied_hosts])
        self._sites_on_excluded_hosts = {
            site
            for site, hosts in (get_site_hosts(None) if entries else {}).items()
            if any(map(self._hosts.matches_url, hosts))
        }
        self._words = PhraseMatcher(settings.excluded_words)
        days = settings.retention_days
        self._retention_cutoff = time.time() - days * DAY if days else 0

    def is_excluded(self, url: str | None, *texts: str) -> bool:
        """Whether `url` is on an excluded host, or one of `texts` contains an excluded word."""
        return bool(url and self._hosts.matches_url(url)) or any(map(self._words.matches, texts))

    def _is_site_excluded(self, site: str, url: str | None) -> bool:
        """An imported page may have no `url`; the hosts of its `site` are then tested instead."""
        return site in self._sites or (not url and site in self._sites_on_excluded_hosts)

    def filter_event(self, event: ClientEvent) -> ClientEvent | None:
        """Return `event` without its excluded parts, or None if all of it is excluded."""
        match event:
            case PageOpened() if self.get_rejection_reason(
                event.at, event.site, event.query, event.url
            ):
                return None
            case ListRead() if self._hosts or self._words:
                results = [
                    result
                    for result in event.results
                    if not self.is_excluded(result.url, result.title, result.snippet)
                ]
                return replace(event, results=results)
            case SuggestionsRead() if self._words:
                suggestions = [
                    item for item in event.suggestions if not self.is_excluded(None, item.query)
                ]
                return replace(event, suggestions=suggestions)
            case CitationsRead() if self._hosts or self._words:
                citations = [
                    item for item in event.citations if not self.is_excluded(item.url, item.title)
                ]
                return replace(event, citations=citations)
            case HistoryCardShown() if self._hosts:
                return replace(event, urls=[url for url in event.urls if not self.is_excluded(url)])
            case VisitOpened() | Kept() if self.is_excluded(event.url, event.title):
                return None
            case VisitLanded() | HistoryEntryDismissed() if self.is_excluded(event.url):
                return None
            case Played() if self.is_excluded(None, event.title):
                return None
        return event

    def filter_card(self, card: HistoryCard) -> HistoryCard | None:
        """Return `card` without what was excluded after it was recorded, or None if empty."""
        entries = [e for e in card.entries if not self.is_excluded(e.url, e.title, e.query or "")]
        thread = card.thread
        if thread and self.is_excluded(None, thread.name, thread.last_query, thread.note):
            thread = None
        return HistoryCard(entries=entries, thread=thread) if entries or thread else None

    def get_rejection_reason(
        self, at: float, site: str, query: str | None, url: str | None
    ) -> str | None:
        """Return the reason why a page opened at `at` must not be recorded, or None."""
        query = query or ""
        if self._is_site_excluded(site, url) or self.is_excluded(url, query):
            return EXCLUDED
        if query and contains_secret(query):
            return "the query looks like a secret"
        return "older than your retention setting" if at < self._retention_cutoff else None
