"""Simulated users who disagree with the shipped model, and correct it up to 20 times.

Each user is a function that returns (query, intent) pairs.
"""

import csv
import random
from contextlib import closing
from operator import length_hint
from pathlib import Path

from berrypick.durations import DAY
from berrypick.engine import Engine
from berrypick.intent.query.model import WEIGHTS_FILE
from berrypick.intent.schedule import is_training_due
from berrypick.intent.training import train_user_model
from berrypick.protocol.actions import Corrected
from berrypick.protocol.settings import Settings
from berrypick.store.database import open_database
from tests.support import Searcher

MAX_CORRECTIONS = 20
OPPOSITE = {"lookup": "exploratory", "exploratory": "lookup"}


def read_labelled_queries(path=Path(__file__).parent / "query" / "everyday.csv"):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def create_inverted_queries():
    """Return the everyday queries with their labels inverted."""
    return [(row["query"], OPPOSITE[row["label"]]) for row in read_labelled_queries()]


def create_exploratory_queries():
    """Return the everyday queries, all labelled exploratory."""
    return [(row["query"], "exploratory") for row in read_labelled_queries()]


def create_length_labelled_queries():
    """Return short queries labelled exploratory and long queries labelled lookup."""
    english = [row["query"] for row in read_labelled_queries() if row["language"] == "en"]
    word_counts = {query: len(query.split()) for query in english}
    return [(q, "exploratory" if n <= 3 else "lookup") for q, n in word_counts.items() if n != 4]


def create_specialist_queries():
    """Return two subjects' queries relabelled exploratory, and two subjects' unchanged."""
    rows = read_labelled_queries(WEIGHTS_FILE.with_name("corpus.csv"))
    specialist_subjects = {"symptoms and conditions", "web development"}
    ordinary_subjects = {"mail and accounts", "modern history"}
    return [
        (row["query"], "exploratory" if row["subject"] in specialist_subjects else row["label"])
        for row in rows
        if row["subject"] in specialist_subjects | ordinary_subjects
    ]


def create_typical_queries():
    """Return the everyday queries unchanged, as a control for harm from training."""
    return [(row["query"], row["label"]) for row in read_labelled_queries()]


SIMULATED_USERS = (
    create_inverted_queries,
    create_exploratory_queries,
    create_length_labelled_queries,
    create_specialist_queries,
    create_typical_queries,
)


def _count_errors(searcher, queries):
    """Return how many `queries` get a verdict other than their intent, including "unsure"."""
    error_count = 0
    for query, intent in queries:
        searcher.advance_clock(DAY / 4)
        error_count += searcher.search(query, []).task.verdict.intent != intent
    return error_count


def count_errors_on_later_tasks(create_queries, models, seed=0, history=0):
    """Return the error counts without and with corrections, and the number of test tasks.

    No query repeats and nothing is clicked, so corrections are the only training signal. They
    follow `history` searches with uncorrected verdicts.
    """
    rng = random.Random(seed)
    queries = create_queries()
    rng.shuffle(queries)
    remaining, correction_count = iter(queries), 0
    with closing(open_database(None)) as db, closing(open_database(None)) as baseline_db:
        searcher = Searcher(db, models=models)
        earlier = rng.sample(read_labelled_queries(WEIGHTS_FILE.with_name("corpus.csv")), history)
        _count_errors(searcher, [(row["query"], row["label"]) for row in earlier])
        for query, intent in remaining:
            searcher.advance_clock(DAY / 4)
            page = searcher.search(query, [])
            if page.task.verdict.intent != intent:
                searcher.send_events(Corrected(at=searcher.now, page=page.id, intent=intent))
                correction_count += 1
            if is_training_due(db, models) and train_user_model(db, models).replaced:
                searcher.engine = Engine(db, Settings(), models)
            if correction_count == MAX_CORRECTIONS or length_hint(remaining) < len(queries) / 3:
                break
        later = list(remaining)
        return (
            _count_errors(Searcher(baseline_db), later),
            _count_errors(searcher, later),
            len(later),
        )
