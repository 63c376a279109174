"""Selects the history card of a search page, from its query and never from its results."""

from typing import NamedTuple

from berrypick.protocol.history import MAX_CARD_ENTRIES, HistoryCard, ResumedThread
from berrypick.retrieval.ranker import DocumentRanker, Match, is_short_visit
from berrypick.retrieval.vector_index import VectorIndex
from berrypick.retrieval.word_matching import WordQuery
from berrypick.store import document_usage, documents, trails
from berrypick.store.database import Connection
from berrypick.tasks.model import BOUNCE_SECONDS, Page
from berrypick.text.lexical_similarity import compute_lexical_similarity
from berrypick.text.sentence_encoder import load_sentence_encoder
from berrypick.text.terms import get_query_key
from berrypick.text.urls import canonicalize_url

_MAX_CANDIDATES = 16
# Subjects in one field have high cosines, so the fewer words a page shares, the higher it needs.
_MIN_SIMILARITY_WITHOUT_WORDS = 0.6
_MIN_SIMILARITY_WITH_ALL_WORDS = 0.3
_MIN_FINAL_PAGE_COVERAGE = 0.25
_MIN_COVERAGE_WITHOUT_VECTORS = 0.7
_MAX_RELEVANCE_GAP = 0.25
_MAX_SAME_NEED_GAP = 0.15
_MIN_FINAL_PAGE_SIMILARITY = 0.3
_MIN_SAME_NEED_COSINE = 0.7
_MIN_SAME_NEED_LEXICAL_SIMILARITY = 0.8
_MAX_THREAD_TASKS = 10
_MIN_THREAD_QUERIES = 3


class CardContext(NamedTuple):
    """An immutable copy of a page's state, so that the card can be built on another thread.

    `thread_id` is None if only timing links the task to a thread.
    """

    query: str
    task_id: str
    thread_id: str | None
    task_started_at: float
    is_first_query: bool
    opened_url_keys: frozenset[str]


def create_card_context(page: Page) -> CardContext | None:
    """Return the context of `page`, or None if it is not the first result page of a search."""
    if not page.query.strip() or page.opened.page_number > 1:
        return None
    task = page.task
    first_query = next(other.query for other in task.pages if other.query)
    return CardContext(
        page.query,
        task.id,
        None if task.tentative else task.thread,
        task.started_at,
        get_query_key(first_query) == get_query_key(page.query),
        frozenset(canonicalize_url(visit.url) for visit in task.visits),
    )


def _is_related(match: Match) -> bool:
    if match.content_cosine is None:
        return match.words.coverage >= _MIN_COVERAGE_WITHOUT_VECTORS
    threshold_range = _MIN_SIMILARITY_WITHOUT_WORDS - _MIN_SIMILARITY_WITH_ALL_WORDS
    return (
        match.similarity >= _MIN_SIMILARITY_WITHOUT_WORDS - threshold_range * match.words.coverage
    )


def _is_same_need(match: Match, best_relevance: float) -> bool:
    """Whether `match` is the best match, or so close to the query that recency may decide."""
    is_close = match.similarity >= _MIN_SIMILARITY_WITHOUT_WORDS or match.words.coverage == 1
    return match.relevance >= best_relevance - _MAX_SAME_NEED_GAP * is_close


def _is_bounce(match: Match) -> bool:
    """Whether the document was never read, or its latest task only left it for another result."""
    if match.document.kept:
        return False
    return match.was_never_read or all(
        is_short_visit(visit) and not visit.is_last
        for visit in match.visits
        if visit.task_id == match.visits[0].task_id
    )


class _CardBuilder:
    def __init__(self, db: Connection, vector_index: VectorIndex, context: CardContext) -> None:
        self._db, self._context = db, context
        self._word_query = WordQuery(db, context.query, prefixes=False)
        self._ranker = DocumentRanker(db, vector_index, context.query, self._word_query)

    def select_matches(self) -> list[Match]:
        related = [
            match
            for match in self._ranker.find_matches()
            if _is_related(match) and self._is_new_to_task(match)
        ]
        matches = list(
            filter(self._is_showable, self._ranker.rank_by_usage(related[:_MAX_CANDIDATES]))
        )
        if not matches:
            return []
        best_relevance = max(match.relevance for match in matches)
        matches = [m for m in matches if m.relevance >= best_relevance - _MAX_RELEVANCE_GAP]
        same_need = [m for m in matches if _is_same_need(m, best_relevance)]
        if final := self._find_final_page(same_need):
            matches = [final, *(m for m in matches if m.document.id != final.document.id)]
        # One page can have several URLs.
        by_title: dict[str, Match] = {}
        for match in matches:
            by_title.setdefault(match.document.title or match.document.url_key, match)
        return list(by_title.values())[:MAX_CARD_ENTRIES]

    def _is_new_to_task(self, match: Match) -> bool:
        return match.document.url_key not in self._context.opened_url_keys

    def _is_showable(self, match: Match) -> bool:
        if _is_bounce(match) or self._is_dismissed(match.document.url_key):
            return False
        if match.content_cosine is None and len(self._word_query.words) == 1:
            # One shared word says little, unless it was the whole of an earlier query.
            return any(self._is_same_query(visit.query or "") for visit in match.visits)
        if match.visits:
            return match.visits[0].task_id != self._context.task_id
        return match.document.used_at < self._context.task_started_at

    def _find_final_page(self, matches: list[Match]) -> Match | None:
        """Return the page at which the latest of the tasks that opened `matches` ended."""
        visits = [visit for match in matches for visit in match.visits if visit.task_id]
        if not visits:
            return None
        task_id = max(visits, key=lambda visit: visit.at).task_id or ""
        url_key = document_usage.find_final_url_key(self._db, task_id, BOUNCE_SECONDS)
        document_id = documents.find_document_id(self._db, url_key) if url_key else None
        if document_id is None:
            return None
        (final,) = self._ranker.rank_by_usage(self._ranker.score_documents([document_id]))
        # A task can drift to another subject, or be wrongly segmented.
        is_on_subject = final.similarity >= _MIN_FINAL_PAGE_SIMILARITY or (
            final.content_cosine is None and final.words.coverage >= _MIN_FINAL_PAGE_COVERAGE
        )
        is_showable = self._is_new_to_task(final) and self._is_showable(final)
        return final if is_on_subject and is_showable else None

    def _is_same_query(self, query: str) -> bool:
        similarity = compute_lexical_similarity(self._context.query, query)
        return similarity >= _MIN_SAME_NEED_LEXICAL_SIMILARITY

    def _is_paraphrase(self, query: str) -> bool:
        embedding, encoder = self._ranker.embedding, load_sentence_encoder()
        if embedding is None or encoder is None:
            return False
        return float(encoder.encode_text(query) @ embedding) >= _MIN_SAME_NEED_COSINE

    def _is_dismissed(self, url_key: str) -> bool:
        """Whether `url_key` was dismissed in this task or thread, or for a similar query."""
        context = self._context
        for task_id, thread_id, query in document_usage.get_dismissals(self._db, url_key):
            if task_id == context.task_id or (thread_id and thread_id == context.thread_id):
                return True
            if url_key and (self._is_same_query(query) or self._is_paraphrase(query)):
                return True
        return False

    def find_resumed_thread(self) -> ResumedThread | None:
        """Describe the earlier tasks of the thread, if they have a trail, kept pages or a note."""
        db, context = self._db, self._context
        if not (context.thread_id and context.is_first_query) or self._is_dismissed(""):
            return None
        task_ids = trails.get_earlier_tasks(
            db, context.thread_id, context.task_started_at, _MAX_THREAD_TASKS
        )
        searches = [search for search in trails.get_task_searches(db, task_ids) if search.query]
        query_count = len({get_query_key(search.query) for search in searches})
        is_kept = {
            canonicalize_url(keep.url): keep.kept
            for _, keep in trails.get_keep_events(db, task_ids)
        }
        kept_count, note = sum(is_kept.values()), document_usage.get_latest_note(db, task_ids)
        if not searches or not (query_count >= _MIN_THREAD_QUERIES or kept_count or note):
            return None
        return ResumedThread(
            name=trails.get_task_name(db, task_ids[0]) or searches[0].query,
            page=searches[-1].page,
            at=searches[-1].at,
            last_query=searches[-1].query,
            query_count=query_count,
            kept_count=kept_count,
            note=note,
        )


def build_history_card(
    db: Connection, vector_index: VectorIndex, context: CardContext
) -> HistoryCard | None:
    """Return the card for the page that `context` describes, or None if nothing is related."""
    builder = _CardBuilder(db, vector_index, context)
    entries = [match.build_entry() for match in builder.select_matches()]
    thread = builder.find_resumed_thread()
    return HistoryCard(entries=entries, thread=thread) if entries or thread else None
