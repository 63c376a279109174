"""Projects queries, notes, task names and result lists into the event indexes."""

from berrypick.protocol.actions import Noted, Renamed
from berrypick.protocol.capture import ListRead, PageOpened
from berrypick.protocol.fields import Event
from berrypick.store.database import Connection
from berrypick.store.full_text_search import index_event
from berrypick.store.projections import register_projection


def _index_typed_text(db: Connection, event: Event, event_id: int) -> None:
    index_event(db, "typed", event, event_id)


for _event_type in (PageOpened, Noted, Renamed):
    register_projection(_event_type)(_index_typed_text)


@register_projection(ListRead)
def _index_results(db: Connection, event: ListRead, event_id: int) -> None:
    index_event(db, "shown", event, event_id)
