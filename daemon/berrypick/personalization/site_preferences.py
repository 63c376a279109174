"""The level (pin, raise, lower or hide) that the user has set for a host, or by a filter list."""

from collections.abc import Sequence

from berrypick.filter_lists.matching import match_filter_lists
from berrypick.protocol.actions import Level
from berrypick.protocol.capture import PageOpened, Result
from berrypick.store.database import Connection
from berrypick.store.feedback import get_host_preferences
from berrypick.text.urls import get_host, list_parent_domains


def _resolve_nearest_levels(
    db: Connection, hosts: set[str], pending_preferences: dict[str, Level]
) -> dict[str, Level]:
    domains_by_host = {host: list_parent_domains(host) for host in hosts}
    all_domains = {domain for domains in domains_by_host.values() for domain in domains}
    levels = get_host_preferences(db, all_domains) | pending_preferences
    return {
        host: levels[domain]
        for host, domains in domains_by_host.items()
        for domain in reversed(domains)
        if domain in levels
    }


def resolve_site_preferences(
    db: Connection, hosts: set[str], pending_preferences: dict[str, Level]
) -> dict[str, Level]:
    """Return each host's own level, or else that of its nearest parent domain, unless "normal".

    `pending_preferences` override the stored ones.
    """
    levels = _resolve_nearest_levels(db, hosts, pending_preferences)
    return {host: level for host, level in levels.items() if level != "normal"}


def resolve_result_levels(
    db: Connection,
    results: Sequence[Result],
    page: PageOpened,
    pending_preferences: dict[str, Level],
) -> dict[int, Level]:
    """Return each result's level by rank. A site preference, even "normal", overrides the lists."""
    hosts = {result.rank: host for result in results if (host := get_host(result.url))}
    levels = _resolve_nearest_levels(db, set(hosts.values()), pending_preferences)
    actions = match_filter_lists(db, results, page)
    return {
        rank: level
        for rank, host in hosts.items()
        if (level := levels.get(host) or actions.get(rank))
    }
