"""Effects of conditions. The participant is the unit, since their searches are not independent."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from berrypick.evaluation.intervals import Estimate
from berrypick.store.study_measures import Observation
from berrypick.study.regression import ClusteredRegression, build_indicators

ALPHA = 0.05
_MIN_SAMPLE_SIZE = 3

_Test = tuple[Estimate, float | None]


class ConditionEffect(NamedTuple):
    """`difference` is from the reference condition; `standard_deviation` is across participants.

    `p` is None with fewer than `_MIN_SAMPLE_SIZE` participants, or with zero variance.
    `difference.value` is None if the condition is confounded with tasks or with their order.
    """

    measure: str
    condition: str
    participants: set[str]
    reference_mean: float
    difference: Estimate
    standard_deviation: float
    p: float | None

    @property
    def is_significant(self) -> bool:
        return self.p is not None and self.p < ALPHA


def estimate_mean(values: Sequence[float], null_mean: float = 0) -> _Test:
    """Return the mean with its 95% t interval, and the p-value of a t test against `null_mean`."""
    mean = float(np.mean(values))
    if len(values) < _MIN_SAMPLE_SIZE or np.allclose(values, mean):
        return Estimate(mean), None
    test = stats.ttest_1samp(values, null_mean)
    return Estimate(mean, *map(float, test.confidence_interval())), float(test.pvalue)


def _estimate_unpaired_difference(treated: list[float], reference: list[float]) -> _Test:
    difference = float(np.mean(treated) - np.mean(reference))
    is_constant = np.allclose(treated, treated[0]) and np.allclose(reference, reference[0])
    if min(len(treated), len(reference)) < _MIN_SAMPLE_SIZE or is_constant:
        return Estimate(difference), None
    test = stats.ttest_ind(treated, reference, equal_var=False)
    return Estimate(difference, *map(float, test.confidence_interval())), float(test.pvalue)


def _fit_trial_model(
    observations: list[Observation], conditions: list[str], paired: bool
) -> ClusteredRegression:
    """Fit condition, task and trial number. Column i is the effect of `conditions[i + 1]`."""
    participants, assigned, values, tasks, trials = zip(*observations, strict=True)
    predictors = np.column_stack(
        [
            build_indicators(assigned, conditions[1:]),
            build_indicators(tasks, list(dict.fromkeys(tasks))),
            trials,
        ]
    )
    return ClusteredRegression(np.array(values, float), predictors, participants, absorb=paired)


def _test_coefficient(model: ClusteredRegression, index: int, sample_size: int) -> _Test:
    coefficient = model.estimate_coefficient(index)
    if coefficient is None:
        return Estimate(None), None
    value, standard_error, degrees_of_freedom = coefficient
    if standard_error is None or sample_size < _MIN_SAMPLE_SIZE:
        return Estimate(value), None
    margin = float(stats.t.ppf(1 - ALPHA / 2, degrees_of_freedom)) * standard_error
    p = 2 * float(stats.t.sf(abs(value) / standard_error, degrees_of_freedom))
    return Estimate(value, value - margin, value + margin), p


def _compute_means(observations: list[Observation], condition: str) -> dict[str, float]:
    values = defaultdict(list)
    for observation in observations:
        if observation.condition == condition:
            values[observation.participant].append(observation.value)
    return {participant: sum(own) / len(own) for participant, own in values.items()}


def estimate_effects(
    measure: str, observations: list[Observation], conditions: list[str], *, paired: bool
) -> list[ConditionEffect]:
    """Compare each of `conditions[1:]` with `conditions[0]`. The p-values are not corrected.

    Trials are compared in a regression, and participants' own tasks by a t test on their means.
    """
    effects = []
    model = _fit_trial_model(observations, conditions, paired) if observations[0].trial else None
    reference = _compute_means(observations, conditions[0])
    for index, condition in enumerate(conditions[1:]):
        treated = _compute_means(observations, condition)
        participants = treated.keys() & reference.keys() if paired else {*treated, *reference}
        treated_values, reference_values = (
            [means[name] for name in sorted(participants) if name in means]
            for means in (treated, reference)
        )
        if not (treated_values and reference_values):
            continue
        if model:
            sample_size = min(len(treated_values), len(reference_values))
            difference, p = _test_coefficient(model, index, sample_size)
        elif paired:
            difference, p = estimate_mean(np.subtract(treated_values, reference_values).tolist())
        else:
            difference, p = _estimate_unpaired_difference(treated_values, reference_values)
        deviation = float(np.sqrt((np.var(treated_values) + np.var(reference_values)) / 2))
        mean = float(np.mean(reference_values))
        effects.append(
            ConditionEffect(measure, condition, participants, mean, difference, deviation, p)
        )
    return effects


def apply_holm_correction(effects: list[ConditionEffect]) -> list[ConditionEffect]:
    """Return `effects` with p-values adjusted for multiple comparisons."""
    tested = sorted(
        (effect.p, index) for index, effect in enumerate(effects) if effect.p is not None
    )
    adjusted, adjusted_p = list(effects), 0.0
    for rank, (p, index) in enumerate(tested):
        adjusted_p = min(1, max(adjusted_p, p * (len(tested) - rank)))
        adjusted[index] = effects[index]._replace(p=adjusted_p)
    return adjusted
