"""Builds a history through the engine, and queries its index."""

import pytest

from berrypick.durations import DAY
from berrypick.protocol.capture import Result
from berrypick.protocol.ids import create_stable_id
from berrypick.recommendations.history_card import build_history_card, create_card_context
from berrypick.retrieval.ranker import HistoryFilter
from berrypick.retrieval.search import search_history
from berrypick.retrieval.vector_index import VectorIndex, encode_pending_texts
from berrypick.store.vectors import store_vectors
from berrypick.text.sentence_encoder import load_sentence_encoder

needs_encoder = pytest.mark.skipif(not load_sentence_encoder(), reason="no sentence encoder")


def make_url(title, host="site.example"):
    return f"https://{host}/{create_stable_id(0, title)}"


class History:
    def __init__(self, searcher):
        self.searcher, self.db = searcher, searcher.db
        self._vector_index = VectorIndex()

    def add_search(self, query, dwell_by_title, gap_seconds=DAY, host="site.example", snippet=""):
        """Record a search that lists the titles, and open each whose dwell is not None."""
        self.searcher.advance_clock(gap_seconds)
        results = [
            Result(rank=rank, url=make_url(title, host), title=title, snippet=snippet)
            for rank, title in enumerate(dwell_by_title, 1)
        ]
        page = self.searcher.search(query, results)
        for rank, dwell in enumerate(dwell_by_title.values(), 1):
            if dwell is not None:
                self.searcher.open_result(page, rank, dwell)
        return page

    def encode_texts(self):
        if encoder := load_sentence_encoder():
            store_vectors(self.db, encode_pending_texts(self.db, encoder, limit=-1))

    def search_entries(self, text, **filters):
        self.encode_texts()
        return search_history(self.db, self._vector_index, text, 10, HistoryFilter(**filters))

    def search_titles(self, text, **filters):
        return [entry.title for entry in self.search_entries(text, **filters)]

    def build_card(self, page):
        self.encode_texts()
        return build_history_card(self.db, self._vector_index, create_card_context(page))

    def get_card_titles(self, query, gap_seconds=DAY):
        """Record a search for `query` without results, and return the titles on its card."""
        card = self.build_card(self.add_search(query, {}, gap_seconds))
        return [entry.title for entry in card.entries] if card else []
