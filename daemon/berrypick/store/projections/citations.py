"""Projects the sources that AI answers cite."""

from berrypick.protocol.blocks import CitationsRead
from berrypick.store.database import Connection
from berrypick.store.projections import register_projection
from berrypick.text.urls import get_host


@register_projection(CitationsRead)
def _append_citations(db: Connection, event: CitationsRead, _: int) -> None:
    # A view that is restored after Back navigation reports its citations again.
    db.executemany(
        """insert into derived_citations
        select ?1, (select coalesce(max(position), 0) + 1 from derived_citations
            where page_id = ?1), ?2, ?3, ?4
        where not exists (select 1 from derived_citations
            where page_id = ?1 and url = ?2 and (title = ?4 or not ?5))""",
        [
            (event.page, citation.url, get_host(citation.url), citation.title, citation.host_only)
            for citation in event.citations
        ],
    )
