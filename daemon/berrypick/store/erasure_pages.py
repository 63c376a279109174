"""Selects the pages that are erased entirely: those in the scope, and their descendants."""

import json
from collections.abc import Iterable
from math import inf

from berrypick.protocol.capture import PageOpened
from berrypick.protocol.video import WATCH_URL, Watched
from berrypick.store.database import Connection
from berrypick.store.erasure_scope import ForgetScope
from berrypick.store.log import decode_event
from berrypick.text.urls import canonicalize_url, get_host

IN_PAGES = "in (select value from json_each(:pages))"
# A video that was opened in a background tab loads only when that tab is shown.
_MAX_LOAD_DELAY_SECONDS = 1800
_MAX_CLOCK_SKEW_SECONDS = 5


def bind_pages(page_ids: Iterable[str]) -> dict[str, str]:
    """Return the SQL parameter of `IN_PAGES`. Sorted ids make index lookups sequential."""
    return {"pages": json.dumps(sorted(page_ids))}


def get_span(scope: ForgetScope) -> tuple[float, float]:
    return (
        -inf if scope.since is None else scope.since,
        inf if scope.until is None else scope.until,
    )


def select_pages(db: Connection, scope: ForgetScope, default_site_ids: list[str]) -> set[str]:
    """Return the ids of pages in `scope`, and of URL-less pages of `default_site_ids`."""
    select = "select id from derived_pages p where"
    if scope.texts:
        return set()
    if scope.tasks:
        rows = db.execute(
            f"{select} task_id in (select value from json_each(?))", (json.dumps(scope.tasks),)
        )
    elif scope.sites:
        rows = db.execute(
            f"""{select} site in (select value from json_each(?))
            or site in (select value from json_each(?)) and exists (select 1 from events
                where page_id = p.id and type = 'page' and json_extract(body, '$.url') is null)""",
            (json.dumps(scope.site_ids), json.dumps(default_site_ids)),
        )
    else:
        rows = db.execute(f"{select} opened_at >= ? and opened_at < ?", get_span(scope))
    return {page_id for (page_id,) in rows}


def find_descendants(db: Connection, page_ids: set[str]) -> tuple[set[str], dict[int, Watched]]:
    """Return the page ids and imported watches that descend from searches in `page_ids`.

    Watches are keyed by event id. A chain of videos is followed until the next search, home page or
    subscriptions feed.
    """
    if not page_ids:
        return set(), {}
    searches = {
        page_id
        for (page_id,) in db.execute(
            f"select id from derived_pages where id {IN_PAGES} and query is not null",
            bind_pages(page_ids),
        )
    }
    descendants, watches = _find_opened_videos(db, searches)
    children: dict[str, list[str]] = {}
    for source_id, page_id in db.execute(
        """select source_id, id from derived_pages
        where source_id is not null and surface in ('watch', 'shorts', 'channel')"""
    ):
        children.setdefault(source_id, []).append(page_id)
    pending = [*searches, *descendants]
    while pending:
        child_ids = children.pop(pending.pop(), [])
        descendants.update(child_ids)
        pending += child_ids
    return descendants, watches


def _find_opened_videos(db: Connection, searches: set[str]) -> tuple[set[str], dict[int, Watched]]:
    """Find by URL the videos opened from `searches` whose pages have no `source`."""
    page_ids: set[str] = set()
    watches: dict[int, Watched] = {}
    visits = db.execute(
        f"select url_key, opened_at from derived_visits where host = :host and +page_id {IN_PAGES}",
        bind_pages(searches) | {"host": get_host(WATCH_URL)},
    )
    for key, opened_at in visits.fetchall():
        rows = db.execute(
            """select id, body from events where at between ? and ?
            and type in ('page', 'watched') order by at""",
            (opened_at - _MAX_CLOCK_SKEW_SECONDS, opened_at + _MAX_LOAD_DELAY_SECONDS),
        )
        for event_id, body in rows:
            event = decode_event(body)
            if isinstance(event, PageOpened) and canonicalize_url(event.url or "") == key:
                if event.source is None and not event.query:
                    page_ids.add(event.page)
                break
            if isinstance(event, Watched) and canonicalize_url(WATCH_URL + event.video.id) == key:
                watches[event_id] = event
                break
    return page_ids, watches
