"""The experiments of Liu, Gui and Zhang (2024), and the live engine, on the same labelled tasks.

Exploratory is the positive class. A repeat seeks one known thing, so it counts as a lookup.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations

import msgspec
import numpy as np

from berrypick.evaluation.classifiers import (
    CLASSIFIERS,
    MIN_TASKS_PER_LABEL,
    REFERENCE_CLASSIFIER,
    create_grouped_folds,
    predict_held_out,
)
from berrypick.evaluation.intervals import Estimate, Floats, bootstrap_estimates
from berrypick.evaluation.metrics import (
    Bools,
    Calibration,
    Scores,
    compute_calibration,
    compute_scores,
)
from berrypick.evaluation.progress import track_progress
from berrypick.intent.berry_picking import FEATURES, GROUPS
from berrypick.store.labelled_tasks import LabelledTask, Prediction

COMBINATIONS = {
    " + ".join(chosen): tuple(feature for group in chosen for feature in GROUPS[group])
    for size in range(1, len(GROUPS) + 1)
    for chosen in combinations(GROUPS, size)
}
ALL_GROUPS = " + ".join(GROUPS)


class EngineResult(msgspec.Struct):
    """`verdicts` is the confusion matrix: task counts by true label, then by verdict."""

    scores: Scores
    decided: Estimate
    right_when_decided: Estimate
    verdicts: dict[str, dict[str, int]]
    calibration: Calibration


class ClassifierResults(msgspec.Struct):
    """`by_features` is keyed by feature groups, then classifier.

    The other fields are for `REFERENCE_CLASSIFIER`.
    """

    by_features: dict[str, dict[str, Scores]]
    without_feature: dict[str, Scores]
    calibration: Calibration


class Evaluation(msgspec.Struct):
    """If `classifiers` is None, `skipped` has the reason."""

    source: str
    labels: dict[str, int]
    groups: int
    engine: dict[str, EngineResult]
    correlations: dict[str, dict[str, float | None]]
    classifiers: ClassifierResults | None = None
    skipped: str | None = None


def _score_engine(
    predictions: list[Prediction], tasks: list[LabelledTask], truth: Bools
) -> EngineResult:
    groups = [task.group for task in tasks]
    p = np.array([prediction.p for prediction in predictions], dtype=float)
    predicted = np.array([prediction.intent for prediction in predictions])
    labels = np.array([task.label for task in tasks])
    decided = predicted != "unsure"
    correct = decided & ((predicted == "exploratory") == truth)
    shares = bootstrap_estimates(
        lambda weights: {
            "decided": weights @ decided / weights.sum(axis=1),
            "right": weights @ correct / (weights @ decided),
        },
        groups,
    )
    return EngineResult(
        compute_scores(truth, p, groups),
        shares["decided"],
        shares["right"],
        {
            label: Counter(predicted[labels == label].tolist())
            for label in np.unique(labels).tolist()
        },
        compute_calibration(truth, p),
    )


def _compute_correlations(columns: dict[str, Floats]) -> dict[str, dict[str, float | None]]:
    """Return the Pearson correlation of each pair of `columns`, or None if one is constant."""
    non_constant = {name: column for name, column in columns.items() if np.ptp(column) > 1e-9}
    return {
        a: {
            b: float(np.corrcoef(non_constant[a], non_constant[b])[0, 1])
            if {a, b} <= set(non_constant)
            else None
            for b in columns
        }
        for a in columns
    }


def _cross_validate_classifiers(
    columns: dict[str, Floats], truth: Bools, groups: list[str]
) -> ClassifierResults | None:
    if not (folds := create_grouped_folds(truth, groups)):
        return None

    def predict_probabilities(classifier: str, features: Iterable[str]) -> Floats:
        table = np.column_stack(
            [columns[name] for feature in features for name in FEATURES[feature]]
        )
        return predict_held_out(classifier, table, truth, folds)

    by_features: dict[str, dict[str, Scores]] = {name: {} for name in COMBINATIONS}
    pairs = [(name, classifier) for name in COMBINATIONS for classifier in CLASSIFIERS]
    for name, classifier in track_progress(pairs, "Training classifiers"):
        by_features[name][classifier] = compute_scores(
            truth, predict_probabilities(classifier, COMBINATIONS[name]), groups
        )
    without_feature = {
        omitted: compute_scores(
            truth,
            predict_probabilities(
                REFERENCE_CLASSIFIER, (name for name in FEATURES if name != omitted)
            ),
            groups,
        )
        for omitted in track_progress(FEATURES, "Leaving features out")
    }
    return ClassifierResults(
        by_features,
        without_feature,
        compute_calibration(truth, predict_probabilities(REFERENCE_CLASSIFIER, FEATURES)),
    )


def evaluate_intent(source: str, tasks: list[LabelledTask]) -> Evaluation:
    """Score the engine and the classifiers on `tasks`. The result is deterministic."""
    truth = np.array([task.label == "exploratory" for task in tasks])
    groups = [task.group for task in tasks]
    columns = {
        name: np.array([task.features[name] for task in tasks], dtype=float)
        for names in FEATURES.values()
        for name in names
    }
    result = Evaluation(
        source,
        labels=Counter(sorted(task.label for task in tasks)),
        groups=len(set(groups)),
        engine={
            "first verdict": _score_engine([task.first for task in tasks], tasks, truth),
            "last verdict": _score_engine([task.last for task in tasks], tasks, truth),
        },
        correlations=_compute_correlations({**columns, "exploratory": truth.astype(float)}),
    )
    if not any(np.ptp(column) for column in columns.values()):
        result.skipped = "Their features need reformulations or clicks that differ between tasks."
    elif classifier_results := _cross_validate_classifiers(columns, truth, groups):
        result.classifiers = classifier_results
    else:
        result.skipped = (
            f"Every fold needs {MIN_TASKS_PER_LABEL} lookup and {MIN_TASKS_PER_LABEL} "
            "exploratory training tasks."
        )
    return result
