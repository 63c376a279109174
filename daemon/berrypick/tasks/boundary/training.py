"""Fits the boundary weights to corpus.csv. The serving process never imports this.

The queries and pages are model-written. Their order, gaps and result lists are simulated.
"""

import csv
import random
from math import log1p
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from berrypick.protocol.capture import Result
from berrypick.tasks.boundary.list_features import ListSummary, summarize_list
from berrypick.tasks.boundary.model import BoundaryWeights, extract_list_features
from berrypick.tasks.parameters import BOUNDARY_TRAINING
from berrypick.tasks.query_similarity import compare_queries
from berrypick.text.vectors import embed_text

CORPUS_FILE = Path(__file__).with_name("corpus.csv")
_DECIMALS = 2


class WrittenNeed(NamedTuple):
    domain: str
    queries: list[str]
    pages: list[str]


def read_needs() -> list[WrittenNeed]:
    with CORPUS_FILE.open(encoding="utf-8", newline="") as file:
        return [
            WrittenNeed(row["domain"], row["queries"].split("|"), row["pages"].split("|"))
            for row in csv.DictReader(file)
        ]


def sample_gap(is_same_need: bool, rng: random.Random) -> float:
    """Return seconds. The gap exceeds 30 minutes for 10% of continued needs and 62% of new ones."""
    if rng.random() < (0.1 if is_same_need else 0.62):
        return 1800 + rng.lognormvariate(10, 1.3)
    return rng.lognormvariate(3.9 if is_same_need else 5, 1.2)


class _PairSampler:
    """Samples pairs of adjacent searches, with lists retrieved from the corpus's pages."""

    def __init__(self, needs: list[WrittenNeed], single_queries: list[str]) -> None:
        self._needs, self._single_queries = needs, single_queries
        self._rng = random.Random(0)
        self._pages = [page for need in needs for page in need.pages]
        self._embeddings = np.array([embed_text(page) for page in self._pages])

    def _sample_list(self, query: str) -> ListSummary:
        # Rounded, so that the order is the same on every processor.
        cosines = (self._embeddings @ embed_text(query)).round(3)
        indices = np.argsort(-cosines, kind="stable")[: BOUNDARY_TRAINING.list_length]
        is_listed = [self._rng.random() < BOUNDARY_TRAINING.listed_share for _ in indices]
        results = [
            Result(rank=1, url=f"https://{index}.example/", title=self._pages[index])
            for index in indices[is_listed]
            if cosines[index] >= BOUNDARY_TRAINING.min_listed_cosine
        ]
        return summarize_list(query, results)

    def _sample_queries(self, need: WrittenNeed, is_same_need: bool) -> tuple[str, str]:
        rng = self._rng
        index = rng.randrange(len(need.queries) - 1)
        earlier = need.queries[index]
        if is_same_need:
            if rng.random() < BOUNDARY_TRAINING.small_edit_share:
                words = earlier.split()
                return earlier, " ".join(rng.sample(words, rng.randint(1, len(words))))
            return earlier, need.queries[index + 1]
        if rng.random() < BOUNDARY_TRAINING.same_domain_share:
            others = [n for n in self._needs if n.domain == need.domain and n is not need]
            return earlier, rng.choice(rng.choice(others).queries)
        return earlier, rng.choice(self._single_queries)

    def sample_features(self, need: WrittenNeed, is_same_need: bool) -> list[float]:
        """Return features in the order of the fields of `BoundaryWeights` after the intercept."""
        earlier, query = self._sample_queries(need, is_same_need)
        comparison = compare_queries(query, earlier)
        return [
            log1p(sample_gap(is_same_need, self._rng)),
            comparison.cosine,
            comparison.containment,
            *extract_list_features(
                query, self._sample_list(query), earlier, self._sample_list(earlier)
            ),
        ]


def train_boundary_model(single_queries: list[str]) -> tuple[BoundaryWeights, float]:
    """Return the weights, and their boundary F1 on held-out domains.

    `single_queries` are unrelated to the corpus's needs.
    """
    needs = read_needs()
    sampler = _PairSampler(needs, single_queries)
    cases = [
        (need, is_same_need)
        for need in needs
        for is_same_need in (True, False) * BOUNDARY_TRAINING.pairs_per_need
    ]
    features = np.array([sampler.sample_features(*case) for case in cases])
    labels = np.array([is_same_need for _, is_same_need in cases])
    _, domains = np.unique([need.domain for need, _ in cases], return_inverse=True)
    model = LogisticRegression(solver="newton-cg", tol=1e-9)
    folds = PredefinedSplit(domains % BOUNDARY_TRAINING.fold_count)
    f1 = f1_score(~labels, ~cross_val_predict(model, features, labels, cv=folds))
    model.fit(features, labels)
    weights = np.append(model.intercept_, model.coef_).round(_DECIMALS).tolist()
    return BoundaryWeights(*weights), float(f1)
