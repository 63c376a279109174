"""Runs a search log through the engine, in a temporary in-memory database."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import NamedTuple, TypeVar

from berrypick.engine import Engine
from berrypick.protocol.advice import Advice
from berrypick.protocol.capture import ListRead
from berrypick.protocol.decisions import Verdict
from berrypick.protocol.history import HistoryCard
from berrypick.protocol.settings import Settings
from berrypick.recommendations.history_card import build_history_card, create_card_context
from berrypick.retrieval.vector_index import VectorIndex, encode_pending_texts
from berrypick.search_log.format import Session
from berrypick.search_log.session_to_events import SessionConverter
from berrypick.store.database import Connection, open_database, open_transaction
from berrypick.store.documents import has_document_before
from berrypick.store.vectors import store_vectors
from berrypick.tasks.model import Page
from berrypick.text.sentence_encoder import load_sentence_encoder

SessionT = TypeVar("SessionT", bound=Session)


class ReplayResult(NamedTuple):
    """The verdict, advice and card when a list appeared. `page` also reflects later events."""

    page: Page
    verdict: Verdict
    advice: Advice
    card: HistoryCard | None = None


def _build_card(db: Connection, vector_index: VectorIndex, page: Page) -> HistoryCard | None:
    """Return the card of `page`, after encoding the texts that the daemon would have by now."""
    context = create_card_context(page)
    if context is None or not has_document_before(db, context.task_started_at):
        return None
    if encoder := load_sentence_encoder():
        store_vectors(db, encode_pending_texts(db, encoder, limit=-1))
    return build_history_card(db, vector_index, context)


def replay_session(
    engine: Engine,
    converter: SessionConverter,
    session: Session,
    vector_index: VectorIndex | None = None,
) -> list[ReplayResult]:
    """Return one result for each interaction. Cards are built only if `vector_index` is given."""
    events, page_ids = converter.convert_session(session)
    results: dict[str, ReplayResult] = {}
    for event in events:
        engine.record_event(event)
        if isinstance(event, ListRead) and event.page not in results:
            page = engine.task_cache.get_page(event.page)
            if page and (verdict := page.task.verdict):
                order = [result.rank for result in event.results]
                unchanged_order = Advice(
                    at=event.at, page=page.id, intent=verdict.intent, order=order
                )
                card = _build_card(engine.context.db, vector_index, page) if vector_index else None
                results[page.id] = ReplayResult(page, verdict, page.advice or unchanged_order, card)
    return [results[page_id] for page_id in page_ids]


def replay_sessions(
    sessions: Iterable[SessionT], *, with_cards: bool = False
) -> Iterator[tuple[int, SessionT, list[ReplayResult]]]:
    """Yield (index, session, one `ReplayResult` per interaction), grouped by user."""
    histories: dict[object, list[tuple[int, SessionT]]] = {}
    for index, session in enumerate(sessions):
        histories.setdefault(index if session.user is None else str(session.user), []).append(
            (index, session)
        )
    with closing(open_database(None)) as db:
        for history in histories.values():
            # Rolling back is the cheapest way to an empty store.
            with open_transaction(db, commit=False):
                engine, converter = Engine(db, Settings(), None), SessionConverter()
                vector_index = VectorIndex() if with_cards else None
                for index, session in history:
                    yield index, session, replay_session(engine, converter, session, vector_index)
