"""Evidence from the user's corrections of similar tasks."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from berrypick.intent.evidence import create_intent_opinion
from berrypick.intent.parameters import CORRECTIONS
from berrypick.opinion import Opinion
from berrypick.store.database import Connection
from berrypick.store.intent import CorrectionRecord, get_latest_corrections
from berrypick.tasks.context import EngineContext
from berrypick.tasks.model import Page
from berrypick.tasks.query_similarity import compute_query_similarity, represent_query
from berrypick.text.terms import get_query_key
from berrypick.text.vectors import Vector


class CorrectionObserver:
    """Caches the latest corrections, which are loaded on first use.

    If `site` is given, only corrections made on that site are used.
    """

    def __init__(self, db: Connection, site: str | None = None) -> None:
        self._db = db
        self._site = site
        self._embeddings: Vector | None = None

    @cached_property
    def _records(self) -> list[CorrectionRecord]:
        stored = get_latest_corrections(self._db, CORRECTIONS.max_corrections)
        by_task = {record.task: record for record in stored if self._site in (None, record.site)}
        return sorted(
            (record for record in by_task.values() if record.intent), key=lambda record: record.at
        )

    def add_correction(self, page: Page, at: float) -> None:
        task = page.task
        record = CorrectionRecord(
            task.id, at, page.opened.site, page.latest_search.query, task.correction
        )
        others = [other for other in self._records if other.task != task.id]
        applies = record.intent and self._site in (None, record.site)
        self._records = [*others, record][-CORRECTIONS.max_corrections :] if applies else others
        self._embeddings = None

    def _find_neighbours(self, page: Page) -> list[CorrectionRecord]:
        """Return other tasks' earlier corrections that are nearest to `page`, oldest first.

        Ties are resolved in favour of the latest.
        """
        if not self._records:
            return []
        query = page.latest_search.query
        if query:
            if self._embeddings is None:
                self._embeddings = np.array(
                    [represent_query(record.query).embedding for record in self._records]
                )
            cosines = (self._embeddings @ represent_query(query).embedding).round(3)
            indices = sorted(
                np.argsort(cosines, kind="stable")[-CORRECTIONS.max_neighbours :].tolist()
            )
            neighbours = [self._records[i] for i in indices if self._records[i].query]
        else:
            neighbours = [
                record
                for record in self._records
                if not record.query and record.site == page.opened.site
            ]
        usable = (
            record
            for record in neighbours
            if record.task != page.task.id and record.at <= page.opened.at
        )
        return list(usable)[-CORRECTIONS.max_neighbours :]

    def find_same_query_correction(self, page: Page) -> CorrectionRecord | None:
        query = page.latest_search.query
        matching = (
            record
            for record in reversed(self._find_neighbours(page))
            if get_query_key(record.query) == get_query_key(query)
        )
        return next(matching, None) if query else None

    def observe_page(self, _: EngineContext, page: Page) -> Opinion:
        if matching := self.find_same_query_correction(page):
            return create_intent_opinion(**{str(matching.intent): CORRECTIONS.same_query_evidence})
        evidence: defaultdict[str, float] = defaultdict(float)
        for record in self._find_neighbours(page):
            if not record.query:
                evidence[str(record.intent)] += CORRECTIONS.same_site_evidence
                continue
            similarity = compute_query_similarity(page.latest_search.query, record.query)
            threshold = (
                CORRECTIONS.min_repeat_similarity
                if record.intent == "repeat"
                else CORRECTIONS.min_similarity
            )
            if similarity > threshold:
                excess = similarity - CORRECTIONS.min_similarity
                evidence[str(record.intent)] += CORRECTIONS.similarity_weight * excess
        return create_intent_opinion(**evidence)
