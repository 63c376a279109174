"""A logistic regression for whether two searches serve the same need."""

from functools import cache
from math import log1p
from pathlib import Path

import msgspec

from berrypick.tasks.boundary.list_features import ListSummary, measure_mention, measure_overlap
from berrypick.tasks.query_similarity import compare_queries

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


class BoundaryWeights(msgspec.Struct, frozen=True):
    """Contributions to the log-odds of the same need. Scores are in the same unit."""

    intercept: float
    log_gap: float
    cosine: float
    containment: float
    mention: float
    overlap: float


@cache
def load_boundary_weights() -> BoundaryWeights:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=BoundaryWeights)


def extract_list_features(
    query: str, summary: ListSummary, earlier_query: str, earlier_summary: ListSummary
) -> tuple[float, float]:
    """Return (mention, overlap). A summary is empty if its list has not arrived."""
    mention = measure_mention(query, earlier_query, earlier_summary) or measure_mention(
        earlier_query, query, summary
    )
    return mention, measure_overlap(summary, earlier_summary)


def score_queries(query: str, earlier_query: str) -> float:
    """Return the evidence from the two query texts, which is about 0 if they are unrelated."""
    weights, comparison = load_boundary_weights(), compare_queries(query, earlier_query)
    return weights.cosine * comparison.cosine + weights.containment * comparison.containment


def score_lists(
    query: str, summary: ListSummary, earlier_query: str, earlier_summary: ListSummary
) -> float:
    """Return the evidence from the two result lists, which is 0 if they are unrelated."""
    weights = load_boundary_weights()
    mention, overlap = extract_list_features(query, summary, earlier_query, earlier_summary)
    return weights.mention * mention + weights.overlap * overlap


def compute_same_need_logit(score: float, gap_seconds: float) -> float:
    """Return the log-odds of the same need. `score` is the sum of the query and list scores."""
    weights = load_boundary_weights()
    return weights.intercept + weights.log_gap * log1p(max(0, gap_seconds)) + score
