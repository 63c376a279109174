"""Projects pages and their results."""

from berrypick.protocol.capture import ListRead, ListShown, PageOpened
from berrypick.store.database import Connection
from berrypick.store.projections import register_projection
from berrypick.text.terms import get_query_key


@register_projection(PageOpened)
def _insert_page(db: Connection, event: PageOpened, _: int) -> None:
    db.execute(
        """insert or ignore into derived_pages
        (id, opened_at, site, surface, query, query_key, page_number, source_id)
        values (?, ?, ?, ?, ?, ?, ?, ?)""",
        (
            event.page,
            event.at,
            event.site,
            event.surface,
            event.query,
            get_query_key(event.query) if event.query else None,
            event.page_number,
            event.source,
        ),
    )


@register_projection(ListRead)
def _upsert_results(db: Connection, event: ListRead, event_id: int) -> None:
    db.execute(
        """update derived_pages set status = iif(status is 'results', status, ?1),
        reader = coalesce(nullif(?2, 'rules'), reader)
        where id = ?3 and (status is not 'results' or ?2 != 'rules')""",
        (event.status, event.reader, event.page),
    )
    db.executemany(
        """insert into derived_results (page_id, engine_rank, shown_rank, event_id, position)
        values (?, ?, ?, ?, ?) on conflict (page_id, engine_rank)
        do update set event_id = excluded.event_id, position = excluded.position""",
        [
            (event.page, result.rank, result.rank, event_id, index)
            for index, result in enumerate(event.results)
        ],
    )


@register_projection(ListShown)
def _update_shown_ranks(db: Connection, event: ListShown, _: int) -> None:
    # `order` is a permutation, so the shown ranks are its own ranks, sorted.
    rank_pairs = zip(sorted(event.order), event.order, strict=True)
    db.executemany(
        "update derived_results set shown_rank = ? where page_id = ? and engine_rank = ?",
        [(shown_rank, event.page, rank) for shown_rank, rank in rank_pairs],
    )
