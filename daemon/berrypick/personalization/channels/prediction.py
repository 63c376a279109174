"""Predicts the channels that the user will watch next."""

from typing import NamedTuple

import numpy as np

from berrypick.personalization.channels.features import ChannelFeatures, compute_channel_features
from berrypick.personalization.channels.trees import TreeEnsemble, load_trees
from berrypick.store.channels import ChannelIdentity, get_channels
from berrypick.store.database import Connection
from berrypick.store.watch_series import read_watch_series

MAX_PREDICTIONS = 40


class ChannelPrediction(NamedTuple):
    """`probability` is that of the next watch being from `channel`, if it is from a candidate.

    The other fields are described in `ChannelFeatures`.
    """

    channel: ChannelIdentity
    probability: float
    last_at: float
    day_count: int
    recent_days: float
    usual_hour_days: int


def rank_candidates(trees: TreeEnsemble, features: ChannelFeatures) -> dict[int, float]:
    """Return the probability by row of `features`, highest first. Recency breaks ties."""
    probabilities = trees.predict_probabilities(features.matrix)
    rows = np.lexsort((-features.last_times, -probabilities))[:MAX_PREDICTIONS]
    return dict(zip(rows.tolist(), probabilities[rows].tolist(), strict=True))


def predict_channels(db: Connection, at: float) -> list[ChannelPrediction]:
    """Return the likeliest channels at `at` (Unix time), from the watches before it only."""
    watches = read_watch_series(db, at)
    if not len(watches):
        return []
    features = compute_channel_features(watches, at)
    probabilities = rank_candidates(load_trees(), features)
    row_numbers = features.channels.tolist()
    channels = get_channels(db, (row_numbers[row] for row in probabilities))
    return [
        ChannelPrediction(
            channels[row_numbers[row]],
            probability,
            float(features.last_times[row]),
            int(features.day_counts[row]),
            float(features.recent_days[row]),
            int(features.usual_hour_days[row]),
        )
        for row, probability in probabilities.items()
    ]
