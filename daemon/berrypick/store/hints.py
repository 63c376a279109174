"""Queries for ranking hints, which have no result list to look clicks up by."""

from berrypick.protocol.actions import Level
from berrypick.store.database import Connection


def get_clicked_queries(db: Connection, site: str, page_count: int) -> dict[str, str]:
    """Return the queries with a click among the last `page_count` pages of `site`, by query key."""
    rows = db.execute(
        """select query_key, query from (
            select id, query_key, query from derived_pages where site = ?
            order by opened_at desc limit ?) p
        where query_key is not null
        and exists (select 1 from derived_visits where page_id = p.id)""",
        (site, page_count),
    )
    return dict(rows)


def get_stored_preferences(db: Connection) -> dict[str, Level]:
    """Return each host's level. "normal" is included, since it overrides a parent domain's."""
    return dict(db.execute("select host, level from derived_preferences"))
