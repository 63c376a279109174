"""Measures how often each site's pages fail to parse, or parse only without its rules."""

from typing import Literal, NamedTuple

from berrypick.protocol.capture import Status
from berrypick.store.database import Connection

HEALTH_WINDOW_PAGE_COUNT = 50
_CONSECUTIVE_FAILURE_COUNT = 3
_MAX_UNREADABLE_FRACTION = 0.1

# `stale`: the site's selectors missed the results, and the structural reader found them.
HealthStatus = Status | Literal["stale"]


class SiteHealth(NamedTuple):
    """`statuses` are those of the site's latest pages, newest first."""

    site: str
    last_at: float
    statuses: list[HealthStatus]

    @property
    def unreadable(self) -> int:
        return self.statuses.count("unreadable")

    @property
    def is_broken(self) -> bool:
        """Whether the site's markup has probably changed. Challenge pages are ignored."""
        statuses = [status for status in self.statuses if status != "challenge"]
        return set(statuses[:_CONSECUTIVE_FAILURE_COUNT]) == {"unreadable"} and self.unreadable > 1

    @property
    def has_stale_rules(self) -> bool:
        """Whether most of the latest lists needed the structural reader."""
        statuses = [status for status in self.statuses if status in ("results", "stale")]
        latest = statuses[:_CONSECUTIVE_FAILURE_COUNT]
        return latest.count("stale") > len(latest) / 2

    @property
    def is_intermittent(self) -> bool:
        failure_count = self.unreadable + self.statuses.count("stale")
        return failure_count > _MAX_UNREADABLE_FRACTION * len(self.statuses)


def get_site_health(db: Connection) -> list[SiteHealth]:
    """Return the health of each site with a parsed page, most recently used first."""
    sites: list[SiteHealth] = []
    next_site_query = "select min(site) from derived_pages where status is not null and site > ?"
    # A skip scan: `distinct` would read the whole index.
    while site := db.execute(next_site_query, (sites[-1].site if sites else "",)).fetchone()[0]:
        rows = db.execute(
            """select opened_at, iif(reader is 'fallback', 'stale', status) from derived_pages
            where site = ? and status is not null order by opened_at desc limit ?""",
            (site, HEALTH_WINDOW_PAGE_COUNT),
        ).fetchall()
        sites.append(SiteHealth(site, rows[0][0], [status for _, status in rows]))
    return sorted(sites, key=lambda health: health.last_at, reverse=True)
