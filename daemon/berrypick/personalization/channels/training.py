"""Fits the channel model with scikit-learn. The serving process never imports this module."""

import gzip
import zlib
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from berrypick.errors import BerrypickError
from berrypick.personalization.channels.features import (
    MONOTONIC_FEATURE_COUNT,
    SESSION_GAP_SECONDS,
    ChannelFeatures,
    compute_channel_features,
)
from berrypick.personalization.channels.prediction import rank_candidates
from berrypick.personalization.channels.trees import TreeData, TreeEnsemble
from berrypick.store.watch_series import WATCH_DTYPE, WatchSeries

_DEPTH = 6
_TREE_COUNT = 160
_NEGATIVE_FRACTION = 0.25
# The first part of each history is used for training, but not for scoring.
_WARM_UP_FRACTION = 0.2
_MIN_SESSIONS = 20


class _HistoryLine(msgspec.Struct):
    watches: list[tuple[float, Annotated[int, msgspec.Meta(ge=0, lt=10**7)], int]]


class SessionStart(NamedTuple):
    features: ChannelFeatures
    channel: int
    is_scored: bool


def read_histories(path: Path) -> list[WatchSeries]:
    """Read gzipped JSON Lines: one person a line, with `watches` as [time, channel, video]."""
    try:
        lines = msgspec.json.Decoder(_HistoryLine).decode_lines(gzip.decompress(path.read_bytes()))
    except (msgspec.DecodeError, gzip.BadGzipFile, EOFError, zlib.error, UnicodeError) as error:
        raise BerrypickError(f"{path} is not a file of watch histories: {error}") from error
    if not lines:
        raise BerrypickError(f"{path} holds no watch history.")
    return [
        np.array([(at, channel, np.nan) for at, channel, _ in sorted(line.watches)], WATCH_DTYPE)
        for line in lines
    ]


def extract_session_starts(watches: WatchSeries) -> list[SessionStart]:
    indexes = np.flatnonzero(np.diff(watches["at"]) > SESSION_GAP_SECONDS) + 1
    if len(indexes) < _MIN_SESSIONS or indexes[-1] < _WARM_UP_FRACTION * len(watches):
        raise BerrypickError(f"A history needs {_MIN_SESSIONS} viewing sessions, spread over it.")
    return [
        SessionStart(
            compute_channel_features(watches[:index], watches["at"][index] - 1),
            watches["channel"][index],
            bool(index >= _WARM_UP_FRACTION * len(watches)),
        )
        for index in indexes
    ]


def _convert_tree(nodes: Any) -> tuple[list[int], list[float], list[float]]:
    """Return scikit-learn's `nodes` as a complete tree, in which an early leaf is repeated."""
    level, splits = nodes[:1], []
    for _ in range(_DEPTH):
        splits += list(level)
        level = [
            node if node["is_leaf"] else nodes[node[side]]
            for node in level
            for side in ("left", "right")
        ]
    return (
        [int(node["feature_idx"]) for node in splits],
        [float(f"{node['num_threshold']:.5g}") for node in splits],
        [round(float(node["value"]), 4) for node in level],
    )


def fit_trees(starts: Iterable[SessionStart]) -> TreeData:
    """Fit the trees to the sessions that started with one of their candidates."""
    rng = np.random.default_rng(0)
    matrices, labels = [], []
    for features, channel, _ in starts:
        is_watched = features.channels == channel
        if is_watched.any():
            is_sampled = is_watched | (rng.random(len(is_watched)) < _NEGATIVE_FRACTION)
            matrices.append(features.matrix[is_sampled])
            labels.append(is_watched[is_sampled])
    if not matrices:
        raise BerrypickError("No session starts with a channel that was watched before.")
    classifier = HistGradientBoostingClassifier(
        learning_rate=0.13,
        max_iter=_TREE_COUNT,
        max_depth=_DEPTH,
        max_leaf_nodes=None,
        min_samples_leaf=20,
        l2_regularization=10,
        max_features=0.2,
        # Without this constraint, the trees fit their own viewers better and other people worse.
        monotonic_cst=[int(i < MONOTONIC_FEATURE_COUNT) for i in range(matrices[0].shape[1])],
        early_stopping=False,
        random_state=0,
    ).fit(np.vstack(matrices), np.concatenate(labels))
    # scikit-learn has no public accessor for these trees. A test compares the predictions.
    trees = [_convert_tree(predictor.nodes) for (predictor,) in classifier._predictors]
    intercept = classifier._baseline_prediction.item() + np.log(_NEGATIVE_FRACTION)
    return TreeData(round(float(intercept), 4), *map(list, zip(*trees, strict=True)))


def measure_hit_rate(data: TreeData, starts: Iterable[SessionStart]) -> float:
    """Return the share of scored `starts` whose channel is among the ten predicted."""
    trees = TreeEnsemble(data)
    return fmean(
        channel in features.channels[list(rank_candidates(trees, features))[:10]]
        for features, channel, is_scored in starts
        if is_scored
    )
