"""Projects visits to results, and their trails."""

from berrypick.protocol.capture import VisitAttended, VisitLanded, VisitOpened
from berrypick.store.database import Connection
from berrypick.store.projections import register_projection
from berrypick.store.task_activity import record_activity
from berrypick.text.urls import canonicalize_url, get_host

# A hop has no row until its `landed` event, so the reports before that are read from the log.
_FROM_EARLIER_HOP_REPORTS = """from events
    where page_id = :page and id < :event_id and type = 'attended'
    and json_extract(body, '$.visit') = :visit and json_extract(body, '$.hop') = :hop"""


@register_projection(VisitOpened)
def _insert_visit(db: Connection, event: VisitOpened, _: int) -> None:
    url = event.url
    link_columns = (url, canonicalize_url(url), get_host(url), event.block, event.host_only)
    db.execute(
        """insert or ignore into derived_visits
        (page_id, id, opened_at, engine_rank, title, how, url, url_key, host, block, host_only)
        values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (event.page, event.visit, event.at, event.rank, event.title, event.how, *link_columns),
    )
    record_activity(db, event)


@register_projection(VisitLanded)
def _record_landing(db: Connection, event: VisitLanded, event_id: int) -> None:
    if event.hop:
        hop = {"page": event.page, "visit": event.visit, "hop": event.hop, "event_id": event_id}
        db.execute(
            f"""insert or ignore into derived_hops
            (page_id, visit_id, hop, opened_at, origin, attended_seconds, scroll_depth)
            select :page, :visit, :hop, :at, :url,
                coalesce(max(json_extract(body, '$.seconds')), 0),
                max(json_extract(body, '$.scroll_depth')) {_FROM_EARLIER_HOP_REPORTS}""",
            hop | {"at": event.at, "url": event.url},
        )
    elif _is_host_only_link(db, event):
        db.execute(
            "update derived_visits set url = ?, url_key = ?, host = ? where page_id = ? and id = ?",
            (event.url, canonicalize_url(event.url), get_host(event.url), event.page, event.visit),
        )


def _is_host_only_link(db: Connection, event: VisitLanded) -> bool:
    """Whether the link exposed only a host. Other visits keep the URL that lists show."""
    return bool(
        db.execute(
            """select 1 from derived_visits v
            left join derived_results r using (page_id, engine_rank)
            left join events e on e.id = r.event_id
            where v.page_id = ? and v.id = ? and (v.host_only
                or json_extract(e.body, '$.results[' || r.position || '].host_only'))""",
            (event.page, event.visit),
        ).fetchone()
    )


_UPDATE_DWELL = """update {} set attended_seconds = max(coalesce(attended_seconds, 0), :seconds),
    scroll_depth = coalesce(max(scroll_depth, :depth), scroll_depth, :depth)
    where page_id = :page and {}"""
_UPDATE_VISIT_DWELL = _UPDATE_DWELL.format("derived_visits", "id = :visit")
_UPDATE_HOP_DWELL = _UPDATE_DWELL.format("derived_hops", "visit_id = :visit and hop = :hop")
_SELECT_DWELL = "select coalesce(attended_seconds, 0) from {} where page_id = :page and {}"
_SELECT_VISIT_DWELL = _SELECT_DWELL.format("derived_visits", "id = :visit")
_SELECT_HOP_DWELL = f"""select coalesce(
    ({_SELECT_DWELL.format("derived_hops", "visit_id = :visit and hop = :hop")}),
    (select max(json_extract(body, '$.seconds')) {_FROM_EARLIER_HOP_REPORTS}),
    0) from derived_visits where page_id = :page and id = :visit"""


@register_projection(VisitAttended)
def _update_dwell_time(db: Connection, event: VisitAttended, event_id: int) -> None:
    values = {
        "page": event.page,
        "visit": event.visit,
        "hop": event.hop,
        "seconds": event.seconds,
        "depth": event.scroll_depth,
        "event_id": event_id,
    }
    if previous := db.execute(
        _SELECT_HOP_DWELL if event.hop else _SELECT_VISIT_DWELL, values
    ).fetchone():
        record_activity(db, event, previous[0])
        db.execute(_UPDATE_HOP_DWELL if event.hop else _UPDATE_VISIT_DWELL, values)
