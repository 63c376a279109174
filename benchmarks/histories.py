"""Simulated histories of any size, stored by the real engine. Their text is random words."""

import json
import random
import time
from contextlib import closing
from itertools import accumulate, islice

from berrypick.engine import Engine
from berrypick.intent.schedule import mark_trained
from berrypick.protocol.capture import PageViewed, Result
from berrypick.protocol.decisions import Placed
from berrypick.retrieval.vector_index import encode_pending_texts
from berrypick.store import log, vectors
from berrypick.store.database import open_database, open_transaction
from berrypick.text.model_files import WORD_VECTORS, get_model_directory
from berrypick.text.sentence_encoder import DIMENSION_COUNT, load_sentence_encoder
from tests.support import make_search_events, make_visit_events

ENGINE_SEARCH_COUNT = 2000
SECONDS_PER_SEARCH = 1500
SITES = ["google"] * 6 + ["bing", "duckduckgo"]


class SearchGenerator:
    """Generates tasks: 25% repeat a habitual query, 20% have several queries, the rest one."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        tokenizer = json.loads((get_model_directory(WORD_VECTORS) / "tokenizer.json").read_bytes())
        # The vocabulary is in order of frequency.
        self.words = [
            token for token in tokenizer["model"]["vocab"] if len(token) > 2 and token.isalpha()
        ][:10_000]
        self.frequencies = list(accumulate(1 / (20 + i) for i in range(len(self.words))))
        habits = random.Random(0)
        self.habits = [
            " ".join(habits.sample(self.words, habits.randint(1, 3))) for _ in range(200)
        ]

    def generate_text(self, words, source=None):
        return " ".join(
            (source or self.random).choices(self.words, cum_weights=self.frequencies, k=words)
        )

    def generate_results(self, query, count):
        """Return `count` results determined by `query`. URLs have ~60 characters, snippets ~170."""
        source = random.Random(query)
        return [
            Result(
                rank=rank,
                url=f"https://www.{self.generate_text(1, source)}.example/"
                + self.generate_text(5, source).replace(" ", "-"),
                title=f"{query} {self.generate_text(5, source)}",
                snippet=f"{self.generate_text(10, source)} {query} "
                + f"{self.generate_text(12, source)}.",
            )
            for rank in range(1, count + 1)
        ]

    def generate_task_queries(self):
        draw = self.random.random()
        if draw < 0.25:
            return [self.habits[int(len(self.habits) * self.random.random() ** 3)]]
        base_query = self.generate_text(self.random.randint(1, 4))
        reformulation_count = self.random.randint(1, 6) if draw > 0.8 else 0
        return [base_query] + [
            f"{base_query} {self.generate_text(1)}" for _ in range(reformulation_count)
        ]

    def generate_searches(self, start, count=10):
        """Yield (page and list events, interaction events) endlessly from `start` (Unix time)."""
        while True:
            at, queries = start, self.generate_task_queries()
            for query in queries:
                results = self.generate_results(query, count)
                search_events = make_search_events(query, at, results, self.random.choice(SITES))
                page = search_events[0].page
                seen = {rank: round(self.random.uniform(1, 5), 1) for rank in range(1, 6)}
                interaction_events = [
                    PageViewed(at=at + 5, page=page, scroll_depth=0.4, attended=5, seen=seen)
                ]
                if self.random.random() < 0.8:
                    rank = len(query) % 4 if query in self.habits else self.random.randrange(5)
                    dwell = round(min(200, self.random.expovariate(1 / 60)), 1)
                    interaction_events += make_visit_events(page, results[rank], at + 6, dwell)
                yield search_events, interaction_events
                at += 210
            start += SECONDS_PER_SEARCH * len(queries)


def fill_vectors(db, encoded_count=500):
    """Encode the latest `encoded_count` texts, and give the others random vectors.

    Those cost as much to scan as real ones, which would take a quarter of an hour to compute.
    """
    vectors.store_vectors(db, encode_pending_texts(db, load_sentence_encoder(), encoded_count))
    source, pending = random.Random(1), vectors.get_pending_texts(db, -1)
    vectors.store_vectors(db, ((key, source.randbytes(DIMENSION_COUNT)) for key, _ in pending))


def populate_history(home, search_count, seed=1):
    """Store `search_count` searches of ten results in `home`, ending about a day ago.

    The latest `ENGINE_SEARCH_COUNT` pass through the engine. To save time, each earlier one is
    stored as a task of its own, with no verdict or advice.
    """
    start = time.time() - search_count * SECONDS_PER_SEARCH - 86_400
    searches = SearchGenerator(seed).generate_searches(start)
    home.update_settings(consented=True)
    with closing(open_database(home.database_path, cache_page_count=100_000)) as db:
        with open_transaction(db):
            for (opened, listed), interactions in islice(
                searches, max(0, search_count - ENGINE_SEARCH_COUNT)
            ):
                page = opened.page
                placed = Placed(at=opened.at, page=page, task=page, thread=page)
                log.append_events(db, [opened, placed, listed, *interactions])
        with open_transaction(db):
            engine = Engine(db, home.load_settings(), home.models_directory)
            for search, interactions in islice(searches, min(search_count, ENGINE_SEARCH_COUNT)):
                for event in search + interactions:
                    engine.record_event(event)
            fill_vectors(db)
    mark_trained(home.models_directory, time.time())
