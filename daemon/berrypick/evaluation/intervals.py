"""95% bootstrap intervals. Whole groups are resampled, since their cases are dependent."""

from collections.abc import Callable, Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# With fewer groups, a bootstrap interval is misleadingly narrow.
MIN_GROUP_COUNT = 5
_BATCH_COUNT, _SAMPLES_PER_BATCH = 20, 50


class Estimate(msgspec.Struct, frozen=True):
    """`value` is None if undefined. `low` and `high` are None if there are too few groups."""

    value: float | None
    low: float | None = None
    high: float | None = None

    def __str__(self) -> str:
        if self.value is None:
            return "–"
        interval = "" if self.low is None else f" ({self.low:.2f} to {self.high:.2f})"
        return f"{self.value:.3f}{interval}"


def bootstrap_estimates(
    statistics: Callable[[Floats], dict[str, Floats]], groups: Sequence[str]
) -> dict[str, Estimate]:
    """Return each statistic with its interval. Resampling is deterministic for given `groups`.

    `statistics` receives a row of case weights for each sample, and returns a value for each row.
    Samples with a non-finite value are omitted.
    """
    names, group_indices = np.unique(groups, return_inverse=True)
    random, group_count = np.random.default_rng(0), len(names)

    def draw_weights() -> Floats:
        multiplicities = random.multinomial(
            group_count, np.full(group_count, 1 / group_count), _SAMPLES_PER_BATCH
        )
        return multiplicities[:, group_indices].astype(float)

    with np.errstate(invalid="ignore", divide="ignore"):
        observed = statistics(np.ones((1, len(groups))))
        batches = [
            statistics(draw_weights())
            for _ in range(_BATCH_COUNT * (group_count >= MIN_GROUP_COUNT))
        ]
    return {
        name: _create_estimate(value.item(), np.ravel([batch[name] for batch in batches]))
        for name, value in observed.items()
    }


def _create_estimate(value: float, samples: Floats) -> Estimate:
    if not np.isfinite(value):
        return Estimate(None)
    samples = samples[np.isfinite(samples)]
    return Estimate(value, *(np.percentile(samples, [2.5, 97.5]).tolist() if samples.size else ()))
