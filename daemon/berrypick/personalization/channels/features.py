"""The features of the candidate channels at one time.

Distinct days are counted over the whole history, and the rest over `_MAX_DETAILED_WATCHES`.
A session is a run of watches without a 30-minute gap. Hour and weekday are measured back from the
time of the prediction, so no feature depends on the time zone.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from berrypick.durations import DAY, HOUR
from berrypick.store.watch_series import WatchSeries

Floats = NDArray[np.float32]
Integers = NDArray[np.intp]

SESSION_GAP_SECONDS = 1800
# A higher value in any of this many leading columns can only raise a prediction.
MONOTONIC_FEATURE_COUNT = 29
_MAX_CANDIDATES = 96
_MAX_DETAILED_WATCHES = 12_000
# Older watches count as being of this age.
_MAX_AGE_DAYS = 8000
_MAX_PLAYED_SECONDS = 600
_HOUR_TOLERANCE_DAYS = 3 * HOUR / DAY
_USUAL_HOUR_TOLERANCE_DAYS = 1.5 * HOUR / DAY
_HALF_LIFE_DAYS = np.array([1 / 48, 1 / 6, 1, 4, 12, 30, 90, 360])
_MONTH_INDEX = 5
# Ages are binned by half octaves, so that one histogram gives the counts at every half-life.
_BIN_EDGE_DAYS = 2.0 ** np.arange(12, -8, -0.5)
_BIN_CENTRE_DAYS = np.append(_BIN_EDGE_DAYS * 2**0.25, 0)
_DECAY = 0.5 ** (_BIN_CENTRE_DAYS[:, None] / _HALF_LIFE_DAYS)
_DAY_DECAY = (0.5 ** (np.arange(0.5, _MAX_AGE_DAYS + 1) / _HALF_LIFE_DAYS[:, None])).astype(
    np.float32
)
_CANDIDATE_DECAY = 1 / (1 + _BIN_CENTRE_DAYS / 4) ** 0.8
_CANDIDATE_START_WEIGHT = 8


class ChannelFeatures(NamedTuple):
    """One row for each candidate. `matrix` is the model's input.

    `recent_days` is `day_counts` with a half-life of 30 days. `usual_hour_days` counts the days
    with a session at about this time of day.
    """

    channels: Integers
    matrix: Floats
    last_times: NDArray[np.float64]
    day_counts: Integers
    recent_days: NDArray[np.float64]
    usual_hour_days: Integers


def _select_candidates(
    channels: Integers, bins: Integers, is_start: NDArray[np.bool_]
) -> NDArray[np.intp]:
    """Return the channels with the highest decayed count, in which session starts weigh more."""
    weights = _CANDIDATE_DECAY.take(bins)
    weights[is_start] *= _CANDIDATE_START_WEIGHT
    scores = np.bincount(channels, weights)
    watched = np.flatnonzero(scores > 0)
    if len(watched) <= _MAX_CANDIDATES:
        return watched
    return watched[np.argpartition(-scores[watched], _MAX_CANDIDATES)[:_MAX_CANDIDATES]]


def _measure_phase_distance(cycles: Floats) -> Floats:
    """Return the distance of `cycles` from the nearest whole number."""
    return np.abs(cycles - np.rint(cycles))


def _mark_watch_days(
    times: NDArray[np.float64], rows: NDArray[np.uint8], count: int, at: float
) -> NDArray[np.bool_]:
    """Return a matrix by age in days and row: whether that row has a watch of that age.

    `rows` is `count` for the watches of other channels.
    """
    day_count = min(int((at - times[0]) // DAY), _MAX_AGE_DAYS) + 1
    ages = np.arange(day_count - 1, -1, -1)
    sizes = np.diff(times.searchsorted(at - ages * DAY, "right"), prepend=0)
    cells = np.repeat(ages * (count + 1), sizes)
    cells += rows
    is_watched = np.zeros(day_count * (count + 1), np.bool_)
    is_watched[cells] = True
    return is_watched.reshape(day_count, -1)[:, :count]


def compute_channel_features(watches: WatchSeries, at: float) -> ChannelFeatures:
    """Return the features at `at` (Unix time). `watches` precede it, and are not empty."""
    history, watches = watches, watches[-_MAX_DETAILED_WATCHES:]
    times, channels = np.ascontiguousarray(watches["at"]), watches["channel"].astype(np.intp)
    gaps = np.diff(times, prepend=-np.inf, append=at)
    is_start = gaps[:-1] > SESSION_GAP_SECONDS
    bin_sizes = np.diff(times.searchsorted(at - _BIN_EDGE_DAYS * DAY), prepend=0, append=len(times))
    bins = np.repeat(np.arange(len(bin_sizes)), bin_sizes)
    candidates = _select_candidates(channels, bins, is_start)
    count = len(candidates)

    # The candidates' watches, grouped by row and in time order within each.
    row_by_channel = np.full(candidates.max() + 2, count, np.uint8)
    row_by_channel[candidates] = np.arange(count)
    history_rows = row_by_channel.take(history["channel"], mode="clip")
    all_rows = history_rows[-len(watches) :]
    indexes = np.flatnonzero(all_rows < count)
    indexes = indexes.take(all_rows.take(indexes).argsort(kind="stable"))
    rows = all_rows.take(indexes).astype(np.intp)
    cells = rows * len(bin_sizes) + bins.take(indexes)
    ages = ((at - times.take(indexes)) / DAY).astype(np.float32)
    is_first = np.diff(rows, prepend=-1) > 0
    firsts = np.flatnonzero(is_first)
    lasts = np.append(firsts[1:], len(rows)) - 1

    def count_decayed(selected_cells: Integers, weights: Floats | None = None) -> Floats:
        histogram = np.bincount(selected_cells, weights, count * len(bin_sizes))
        return np.asarray(histogram.reshape(count, -1) @ _DECAY, np.float32)

    # Where the played time is unknown, the time until the next watch estimates it.
    played = watches["seconds"][indexes]
    played = np.where(np.isnan(played), gaps.take(indexes + 1).astype(np.float32), played)
    played = np.minimum(played, _MAX_PLAYED_SECONDS) / _MAX_PLAYED_SECONDS
    starts = np.flatnonzero(is_start.take(indexes))
    sessions = np.flatnonzero(is_first | (np.diff(ages, prepend=0) < -SESSION_GAP_SECONDS / DAY))
    session_cells, session_ages = cells.take(sessions), ages.take(sessions)
    hour_distances = _measure_phase_distance(session_ages)
    hour_weights = np.maximum(0, 1 - hour_distances / _HOUR_TOLERANCE_DAYS)
    weekday_weights = np.maximum(0, 1 - 7 * _measure_phase_distance(session_ages / 7))
    watch_counts, played_counts = count_decayed(cells), count_decayed(cells, played)
    start_counts = count_decayed(cells.take(starts))
    watch_days = _mark_watch_days(history["at"], history_rows, count, at).astype(np.float32)
    day_counts = (_DAY_DECAY[:, : len(watch_days)] @ watch_days).T
    session_counts = count_decayed(session_cells)
    hour_counts = count_decayed(session_cells, hour_weights)[:, 4::2]
    weekday_counts = count_decayed(session_cells, weekday_weights)[:, 4::2]

    # Shares and ratios, unlike counts, mean the same for a light and a heavy viewer.
    counts = np.hstack(
        [played_counts, start_counts[:, 2:], day_counts[:, 3:], hour_counts, weekday_counts]
    )
    total_days = watch_days.sum(axis=0).astype(np.intp)
    last_ages, first_ages = ages[lasts], ages[firsts]
    idle_days = gaps[-1] / DAY
    matrix = np.column_stack(
        [
            counts / (counts.sum(axis=0) + 1),
            watch_counts[:, [0, 2, 4, 6]] / (watch_counts[:, [0, 2, 4, 6]].sum(axis=0) + 1),
            hour_counts / (session_counts[:, 4::2] + 1),
            weekday_counts / (session_counts[:, 4::2] + 1),
            start_counts[:, 6] / (session_counts[:, 6] + 1),
            played_counts[:, 6] / (watch_counts[:, 6] + 1),
            watch_counts[:, 6] / (session_counts[:, 6] + 1),
            day_counts[:, _MONTH_INDEX],
            last_ages,
            (times[-1] - times[indexes[lasts]]) / DAY,
            first_ages,
            last_ages * day_counts[:, -1] / (np.minimum(first_ages, _HALF_LIFE_DAYS[-1]) + 1),
            np.full(count, idle_days),
        ]
    )
    usual_hour_rows = rows.take(sessions[hour_distances <= _USUAL_HOUR_TOLERANCE_DAYS])
    return ChannelFeatures(
        candidates,
        matrix.astype(np.float32),
        times[indexes[lasts]],
        total_days,
        day_counts[:, _MONTH_INDEX].astype(np.float64),
        np.bincount(usual_hour_rows, minlength=count),
    )
