"""The rules file: which past events are rejected, and which browsers may still deliver some."""

import secrets
import time
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from berrypick.backlog.digests import HashedPhrase, Hasher
from berrypick.durations import DAY
from berrypick.errors import BerrypickError
from berrypick.protocol.settings import Settings

DIGEST_LIFETIME_SECONDS = 90 * DAY
BROWSER_LIFETIME_SECONDS = 365 * DAY
# Upper bound on the time between writing the rules file and writing the settings file.
_MAX_GAP_SECONDS = 1


class BacklogRule(Struct, kw_only=True, omit_defaults=True):
    """Applies to events with `since <= at < until`. The sets and `phrases` hold keyed digests.

    An erasure matches every text of an event; an exclusion only queries, titles and snippets.
    `matches_all` spares the user's preferences and edits to tasks, unless `includes_actions`.
    """

    since: float
    until: float
    created_at: float
    is_erasure: bool = False
    matches_all: bool = False
    includes_actions: bool = False
    site_ids: frozenset[str] = frozenset()
    hosts: frozenset[str] = frozenset()
    phrases: tuple[HashedPhrase, ...] = ()
    query_keys: frozenset[str] = frozenset()
    page_ids: frozenset[str] = frozenset()


class KnownBrowser(Struct, kw_only=True):
    """`seen_at` is its last connection or disconnection; `drained_at` its last `drained`."""

    seen_at: float
    drained_at: float = 0


class BacklogRules(Struct, kw_only=True):
    key: bytes = field(default_factory=lambda: secrets.token_bytes(32))
    rules: list[BacklogRule] = []
    browsers: dict[str, KnownBrowser] = {}

    def add_expired_settings(self, settings: Settings, since: float) -> None:
        """Keep the restrictions of `settings`, which were in force from `since` until now."""
        now, hasher = time.time(), Hasher(self.key)
        template = BacklogRule(since=since, until=now, created_at=now)
        rules = [replace(template, until=min(settings.paused_until, now), matches_all=True)]
        if site_ids := hasher.hash_values(settings.paused_sites):
            rules.append(replace(template, site_ids=site_ids))
        hosts = hasher.hash_hosts(settings.excluded_hosts)
        phrases = hasher.hash_phrases(settings.excluded_words)
        if hosts or phrases:
            # `excluded_hosts` may hold site ids as well.
            site_ids = hasher.hash_values(settings.excluded_hosts)
            rules.append(replace(template, site_ids=site_ids, hosts=hosts, phrases=phrases))
        for rule in rules:
            if rule.since < rule.until:
                self._merge_rule(rule)

    def _merge_rule(self, rule: BacklogRule) -> None:
        """Extend an adjacent equal rule: a change to another setting does not split a pause."""
        for index, earlier in enumerate(self.rules):
            merged = replace(earlier, until=rule.until, created_at=rule.created_at)
            is_adjacent = abs(rule.since - earlier.until) < _MAX_GAP_SECONDS
            if is_adjacent and merged == replace(rule, since=earlier.since):
                self.rules[index] = merged
                return
        self.rules.append(rule)

    def end_pauses(self, changes: dict[str, Any], ended_at: float) -> None:
        """Shorten the pauses that a disconnected browser lifted at `ended_at` with `changes`."""
        paused_site_ids = Hasher(self.key).hash_values(changes.get("paused_sites", ()))
        for rule in list(self.rules):
            if rule.is_erasure or rule.hosts or not rule.since <= ended_at < rule.until:
                continue
            if rule.matches_all and "paused_until" in changes:
                rule.until = ended_at
            elif rule.site_ids and "paused_sites" in changes:
                if site_ids := rule.site_ids & paused_site_ids:
                    self.rules.append(replace(rule, site_ids=site_ids))
                rule.until = ended_at

    def prune(self, now: float) -> None:
        """Delete the rules that no known browser needs, and digests past their lifetime."""
        self.browsers = {
            browser_id: browser
            for browser_id, browser in self.browsers.items()
            if now - browser.seen_at < BROWSER_LIFETIME_SECONDS
        }
        drained_at = min((browser.drained_at for browser in self.browsers.values()), default=0)
        self.rules = [
            _strip_digests(rule) if now - rule.created_at > DIGEST_LIFETIME_SECONDS else rule
            for rule in self.rules
            if rule.created_at > max(drained_at, now - BROWSER_LIFETIME_SECONDS)
        ]


def _strip_digests(rule: BacklogRule) -> BacklogRule:
    """Without digests, only rejecting the whole interval keeps erased text out."""
    return BacklogRule(
        since=rule.since,
        until=rule.until,
        created_at=rule.created_at,
        is_erasure=rule.is_erasure,
        matches_all=True,
        includes_actions=rule.includes_actions,
    )


def read_rules(path: Path) -> BacklogRules:
    try:
        return msgspec.json.decode(path.read_bytes(), type=BacklogRules)
    except FileNotFoundError:
        return BacklogRules()
    except msgspec.DecodeError as error:
        raise BerrypickError(f"{path} is corrupt: {error}. Delete it.") from error
