"""Classification and calibration metrics for the predicted probability of exploratory."""

from collections.abc import Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

from berrypick.evaluation.intervals import Estimate, Floats, bootstrap_estimates

Bools = NDArray[np.bool_]
_BIN_COUNT = 10


class Scores(msgspec.Struct):
    auc: Estimate
    accuracy: Estimate
    precision: Estimate
    recall: Estimate
    f1: Estimate
    brier: Estimate


class Bin(msgspec.Struct):
    predicted: float
    observed: float
    count: int


class Calibration(msgspec.Struct):
    """`error` is the expected calibration error: the bins' mean gap, weighted by count."""

    error: float
    bins: list[Bin]


def compute_scores(truth: Bools, p: Floats, groups: Sequence[str]) -> Scores:
    """Score the probabilities `p` against `truth`, with bootstrap intervals over `groups`.

    The metrics are vectorized over samples. scikit-learn's would need 1,000 calls each.
    """
    predicted = p > 0.5
    order = np.argsort(p)
    _, tie_starts = np.unique(p[order], return_index=True)

    def compute_statistics(weights: Floats) -> dict[str, Floats]:
        total, true_positives = weights.sum(axis=1), weights @ (predicted & truth)
        positives, predicted_positives = weights @ truth, weights @ predicted
        positive_weights, negative_weights = (
            np.add.reduceat((weights * mask)[:, order], tie_starts, axis=1)
            for mask in (truth, ~truth)
        )
        concordant_pairs = (
            positive_weights * (negative_weights.cumsum(axis=1) - negative_weights / 2)
        ).sum(axis=1)
        return {
            "auc": concordant_pairs / (positives * (total - positives)),
            "accuracy": weights @ (predicted == truth) / total,
            "precision": true_positives / predicted_positives,
            "recall": true_positives / positives,
            "f1": 2 * true_positives / (positives + predicted_positives),
            "brier": weights @ (p - truth) ** 2 / total,
        }

    return Scores(**bootstrap_estimates(compute_statistics, groups))


def compute_calibration(truth: Bools, p: Floats) -> Calibration:
    bin_indices = np.minimum(p * _BIN_COUNT, _BIN_COUNT - 1).astype(int)
    bins = [
        Bin(float(p[mask].mean()), float(truth[mask].mean()), int(mask.sum()))
        for mask in (bin_indices == index for index in np.unique(bin_indices))
    ]
    return Calibration(sum(b.count * abs(b.predicted - b.observed) for b in bins) / len(p), bins)
