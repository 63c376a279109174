"""Queries on past clicks. Each is bounded and uses an index.

`before` is an exclusive Unix time. A `site` of None selects every site.
"""

import json
from collections.abc import Iterable
from typing import NamedTuple

from berrypick.store.database import Connection

_MAX_SEARCHES_PER_QUERY = 16
_MAX_VISITS_PER_URL = 6
_MAX_VISITS_PER_HOST = 20


class ClickRecord(NamedTuple):
    """A result that was opened, with the search it was opened from."""

    page_id: str
    at: float
    url: str
    url_key: str
    title: str
    seconds: float | None
    rank: int | None
    query: str | None
    query_key: str | None
    site: str


class HostVisitCounts(NamedTuple):
    """The number of recent `visits` to a host, and how many were `long` and `brief`."""

    visits: int
    long: int
    brief: int


_CLICK_COLUMNS = """p.id, v.opened_at, v.url, v.url_key, v.title, v.attended_seconds, v.engine_rank,
    p.query, p.query_key, p.site"""


def _build_site_filter(site: str | None) -> str:
    return "" if site is None else "and site = :site"


def get_clicks_for_query(
    db: Connection, query_key: str, before: float, site: str | None = None
) -> list[ClickRecord]:
    """Return the clicks on the latest searches for `query_key`, newest search first."""
    rows = db.execute(
        f"""select {_CLICK_COLUMNS} from (
            select * from derived_pages
            where query_key = :key and opened_at < :before {_build_site_filter(site)}
            order by opened_at desc, id desc limit :limit) p
        cross join derived_visits v on v.page_id = p.id where v.opened_at < :before
        order by p.opened_at desc, p.id desc, v.opened_at, v.id limit 4 * :limit""",
        {"key": query_key, "before": before, "limit": _MAX_SEARCHES_PER_QUERY, "site": site},
    )
    return list(map(ClickRecord._make, rows))


def _get_latest_clicks(
    db: Connection, condition: str, keys: object, before: float, site: str | None
) -> list[ClickRecord]:
    rows = db.execute(
        f"""select {_CLICK_COLUMNS} from json_each(:keys) lookup
        cross join derived_visits v on (v.page_id, v.id) in (
            select page_id, id from derived_visits
            where {condition} and opened_at < :before {_build_site_filter(site)}
            order by opened_at desc, page_id desc, id desc limit :limit)
        cross join derived_pages p on p.id = v.page_id""",
        {"keys": json.dumps(keys), "before": before, "limit": _MAX_VISITS_PER_URL, "site": site},
    )
    return list(map(ClickRecord._make, rows))


def get_clicks_for_urls(
    db: Connection, url_keys: Iterable[str], before: float, site: str | None = None
) -> list[ClickRecord]:
    """Return the latest clicks on each of `url_keys`, from any query."""
    return _get_latest_clicks(db, "url_key = lookup.value", sorted(url_keys), before, site)


def get_clicks_for_titles(
    db: Connection,
    hosts_and_titles: Iterable[tuple[str, str]],
    before: float,
    site: str | None = None,
) -> list[ClickRecord]:
    """Return the latest clicks on each (host, title), for links that expose only a host."""
    condition = """host = json_extract(lookup.value, '$[0]')
        and title = json_extract(lookup.value, '$[1]')"""
    return _get_latest_clicks(db, condition, sorted(hosts_and_titles), before, site)


def get_recent_page_ids(
    db: Connection, site: str, start: float, end: float, limit: int
) -> list[str]:
    """Return the last `limit` pages opened on `site` in [`start`, `end`), oldest first."""
    rows = db.execute(
        """select id from derived_pages where site = ? and opened_at >= ? and opened_at < ?
        order by opened_at desc, id desc limit ?""",
        (site, start, end, limit),
    )
    return [page_id for (page_id,) in rows][::-1]


def count_host_visits(
    db: Connection,
    site: str,
    hosts: Iterable[str],
    before: float,
    brief_seconds: float,
    long_seconds: float,
) -> dict[str, HostVisitCounts]:
    """Count recent visits from `site` to each of `hosts`. Unvisited hosts are omitted.

    A visit is brief below `brief_seconds`, and long from `long_seconds`.
    """
    rows = db.execute(
        """select value, (
            select count(*) || ' ' || count(case when seconds >= :long then 1 end)
                || ' ' || count(case when seconds < :brief then 1 end)
            from (select attended_seconds as seconds from derived_visits
                where site = :site and host = value and opened_at < :before
                order by opened_at desc, attended_seconds desc limit :limit))
        from json_each(:hosts)
        where exists (select 1 from derived_visits
            where site = :site and host = value and opened_at < :before)""",
        {
            "site": site,
            "hosts": json.dumps(sorted(hosts)),
            "before": before,
            "brief": brief_seconds,
            "long": long_seconds,
            "limit": _MAX_VISITS_PER_HOST,
        },
    )
    return {host: HostVisitCounts(*map(int, counts.split())) for host, counts in rows}


def get_latest_clicked_tasks(db: Connection, limit: int) -> list[str]:
    """Return the ids of the last `limit` tasks with a click on a web result, newest first."""
    rows = db.execute(
        """select id from derived_tasks t where exists (
            select 1 from derived_pages p join derived_visits v on v.page_id = p.id
            where p.task_id = t.id and p.site != 'youtube')
        order by ended_at desc, id desc limit ?""",
        (limit,),
    )
    return [task for (task,) in rows]
