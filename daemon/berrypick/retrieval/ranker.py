"""Retrieves and scores documents by words, by meaning, and by how they were used."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from berrypick.protocol.history import HistoryEntry, HistoryKind
from berrypick.retrieval.vector_index import VectorIndex, compute_cosines
from berrypick.retrieval.word_matching import WordQuery, WordScore, parse_ids
from berrypick.store import documents
from berrypick.store.database import Connection
from berrypick.store.document_usage import DocumentVisit, get_document_visits
from berrypick.store.documents import Document
from berrypick.tasks.model import BOUNCE_SECONDS
from berrypick.text.sentence_encoder import is_encodable, load_sentence_encoder

_WORD_CANDIDATE_COUNT = 60
_NEAREST_TEXT_COUNT = 30
_BM25_WEIGHT = 0.4
# Two short texts have a higher cosine than a short and a long one that are as closely related.
_CONTEXT_COSINE_OFFSET = 0.1
# Stands in for the cosine of a document without a vector, per unit of word coverage.
_COSINE_PER_COVERAGE = 0.5
# Usage multiplies relevance by at most 1.25, so it decides among close matches only.
_DWELL_WEIGHT = 0.06
_RETURN_WEIGHT = 0.06
_KEPT_WEIGHT = 0.08
_TASK_END_WEIGHT = 0.05
_BOUNCE_PENALTY = 0.12
_SATURATING_DWELL_SECONDS = 300
_SATURATING_RETURN_COUNT = 4


class HistoryFilter(NamedTuple):
    """Selects entries of `kind`, last used from `since` (Unix time) on, at `host` or under it."""

    since: float = 0
    host: str = ""
    kind: HistoryKind | None = None


NO_FILTER = HistoryFilter()


def is_short_visit(visit: DocumentVisit) -> bool:
    return visit.seconds is not None and visit.seconds < BOUNCE_SECONDS


@dataclass(slots=True)
class Match:
    """A document's similarity to a query. A cosine is None if either side has no vector.

    `context_cosine` is the highest among the document's queries and task descriptions.
    """

    document: Document
    words: WordScore
    content_cosine: float | None = None
    context_cosine: float | None = None
    visits: list[DocumentVisit] = field(default_factory=list)

    @property
    def similarity(self) -> float:
        content = self.content_cosine
        if content is None:
            content = _COSINE_PER_COVERAGE * self.words.coverage
        return max(content, (self.context_cosine or 0) - _CONTEXT_COSINE_OFFSET, 0)

    @property
    def relevance(self) -> float:
        return self.similarity + _BM25_WEIGHT * self.words.bm25

    @property
    def total_seconds(self) -> float | None:
        known = [visit.seconds for visit in self.visits if visit.seconds is not None]
        return sum(known) if known else None

    @property
    def ended_task(self) -> bool:
        return any(visit.is_last and not is_short_visit(visit) for visit in self.visits)

    @property
    def was_never_read(self) -> bool:
        """Whether the document is not kept, and has only short visits or none."""
        return not self.document.kept and all(map(is_short_visit, self.visits))

    @property
    def score(self) -> float:
        """`relevance` weighted by usage. `visits` must be loaded."""
        dwell = math.log1p(self.total_seconds or 0) / math.log1p(_SATURATING_DWELL_SECONDS)
        return_count = max(0, len({visit.task_id or visit.at for visit in self.visits}) - 1)
        return self.relevance * (
            1
            + _DWELL_WEIGHT * min(1, dwell)
            + _RETURN_WEIGHT * min(1, return_count / _SATURATING_RETURN_COUNT)
            + _KEPT_WEIGHT * self.document.kept
            + _TASK_END_WEIGHT * self.ended_task
            - _BOUNCE_PENALTY * self.was_never_read
        )

    def build_entry(self) -> HistoryEntry:
        document = self.document
        kind: HistoryKind = "opened" if self.visits else "listed"
        if document.kept or document.video_id:
            kind = "kept" if document.kept else "watched"
        return HistoryEntry(
            url=document.url,
            title=document.title or document.url_key,
            kind=kind,
            at=self.visits[0].at if self.visits else document.used_at,
            seconds=self.total_seconds,
            query=next((visit.query for visit in self.visits if visit.query), None),
            visit_count=len(self.visits),
            ended_task=self.ended_task,
            channel=document.snippet if document.video_id else None,
        )


class DocumentRanker:
    """Ranks documents for one query, `text`. If `vector_index` is None, it uses words alone."""

    def __init__(
        self, db: Connection, vector_index: VectorIndex | None, text: str, word_query: WordQuery
    ) -> None:
        self._db, self._vector_index, self._word_query = db, vector_index, word_query
        encoder = load_sentence_encoder() if vector_index and is_encodable(text) else None
        self.embedding = encoder.encode_text(text) if encoder else None

    def find_matches(
        self, history_filter: HistoryFilter = NO_FILTER, depth: int = 0
    ) -> list[Match]:
        """Return the candidates by words and by meaning, most relevant first, without `visits`.

        `depth` is the number of extra candidates to take from each source.
        """
        document_ids = text_ids = None
        if history_filter != NO_FILTER:
            since, host, kind = history_filter
            if kind == "listed":
                return []
            id_lists = documents.get_filtered_ids(self._db, since, host, kind)
            document_ids, text_ids = map(parse_ids, id_lists)
        candidates = set(
            self._word_query.find_candidates(_WORD_CANDIDATE_COUNT + depth, document_ids)
        )
        if self._vector_index and self.embedding is not None:
            for text_id in self._vector_index.find_nearest_texts(
                self._db, self.embedding, _NEAREST_TEXT_COUNT + depth, text_ids
            ):
                candidates.update(documents.find_documents_with_text(self._db, text_id))
        if document_ids is not None:
            candidates.intersection_update(document_ids.tolist())
        return self.score_documents(list(candidates))

    def score_documents(self, document_ids: list[int]) -> list[Match]:
        """Return a `Match` for each of `document_ids`, most relevant first."""
        matches = {
            document.id: Match(document, self._word_query.score_stems(document.stems))
            for document in documents.get_documents(self._db, document_ids)
        }
        if self.embedding is not None:
            rows = documents.get_passage_vectors(self._db, document_ids)
            cosines = compute_cosines((blob for *_, blob in rows), self.embedding)
            for (document_id, is_content, _), cosine in zip(rows, cosines, strict=True):
                match = matches[document_id]
                if is_content:
                    match.content_cosine = cosine
                else:
                    match.context_cosine = max(match.context_cosine or 0, cosine)
        return sorted(
            matches.values(),
            key=lambda match: (match.relevance, match.document.used_at, match.document.id),
            reverse=True,
        )

    def rank_by_usage(self, matches: list[Match]) -> list[Match]:
        """Load the `visits` of `matches`, and return them by descending `score`."""
        for match in matches:
            match.visits = get_document_visits(self._db, match.document)
        return sorted(matches, key=lambda match: match.score, reverse=True)
