"""Word search of the events that are not documents: typed text, and result lists."""

from typing import Literal, NamedTuple

import msgspec

from berrypick.durations import DAY
from berrypick.protocol.actions import Noted, Renamed
from berrypick.protocol.capture import ListRead, PageOpened
from berrypick.protocol.fields import Event
from berrypick.store.database import Connection
from berrypick.text.query_terms import QueryTerm, extract_index_terms
from berrypick.text.urls import get_host

IndexName = Literal["typed", "shown"]
_ID_BITS = 28


class IndexedField(NamedTuple):
    """A searchable text in an event. `detail` is a host or a channel name."""

    kind: Literal["Searched", "Noted", "Named", "Shown"]
    text: str
    detail: str = ""
    url: str = ""

    @property
    def searchable_text(self) -> str:
        return f"{self.text} {self.detail}"


class SearchHit(NamedTuple):
    """A matching event, with the task and the query of its page."""

    task_id: str | None
    query: str | None
    body: str


def extract_fields(event: Event) -> list[IndexedField]:
    match event:
        case PageOpened(query=str(query)):
            return [IndexedField("Searched", query)]
        case Noted():
            parts = msgspec.structs.astuple(event.note)
            return [IndexedField("Noted", part) for part in parts if part and isinstance(part, str)]
        case Renamed():
            return [IndexedField("Named", event.name)]
        case ListRead():
            return [
                IndexedField(
                    "Shown",
                    result.title,
                    (result.video.channel or "") if result.video else get_host(result.url),
                    result.url,
                )
                for result in event.results
            ]
    return []


def index_event(db: Connection, index_name: IndexName, event: Event, event_id: int) -> None:
    text = " ".join(field.searchable_text for field in extract_fields(event))
    if terms := extract_index_terms(text):
        # The day comes first in the rowid, so that rowid order is time order after an import.
        db.execute(
            f"insert into derived_words_{index_name} (rowid, terms) values (?, ?)",
            (int(event.at // DAY) << _ID_BITS | event_id, " ".join(terms)),
        )


def search_events(
    db: Connection, index_name: IndexName, query_terms: list[QueryTerm], since: float, limit: int
) -> list[SearchHit]:
    """Return up to `limit` events with all `query_terms`, newest first, from `since` on."""
    if not query_terms:
        return []
    # Terms contain no quotation marks, and FTS5 reads no operators inside a quoted string.
    expression = " ".join(f'"{term}"' + "*" * prefix for term, prefix in query_terms)
    rows = db.execute(
        f"""select p.task_id, p.query, e.body
        from (select rowid as sort_key from derived_words_{index_name}(?)
            where rowid >= ? order by rowid desc limit ?) w
        join events e on e.id = w.sort_key % (1 << {_ID_BITS})
        left join derived_pages p on p.id = e.page_id
        where e.at >= ? order by w.sort_key desc""",
        (expression, int(since // DAY) << _ID_BITS, limit, since),
    )
    return list(map(SearchHit._make, rows))
