"""The five classifiers of Liu, Gui and Zhang (2024), cross-validated with whole groups held out.

The paper's hyperparameters are unknown. Ours are fixed, and are not tuned on the input.
"""

import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from berrypick.evaluation.intervals import Floats
from berrypick.evaluation.metrics import Bools

Fold = tuple[NDArray[np.intp], NDArray[np.intp]]

_MAX_FOLDS = 5
MIN_TASKS_PER_LABEL = 5
# An SVM's training time is quadratic in this, and 13 features need no more tasks.
_MAX_TRAINING_TASKS = 3000

# The best classifier in the paper.
REFERENCE_CLASSIFIER = "neural network"
CLASSIFIERS = {
    "naive Bayes": GaussianNB(var_smoothing=1e-3),
    "SVM": CalibratedClassifierCV(SVC(), cv=3, ensemble=False),
    "decision tree": DecisionTreeClassifier(max_depth=6, min_samples_leaf=3, random_state=0),
    "random forest": RandomForestClassifier(50, min_samples_leaf=3, random_state=0),
    REFERENCE_CLASSIFIER: MLPClassifier(
        (16,), solver="lbfgs", alpha=1, max_iter=100, random_state=0
    ),
}


def create_grouped_folds(truth: Bools, groups: Sequence[str]) -> list[Fold]:
    """Return training and test indices for each fold, or [] if a fold has too few of a label."""
    fold_count = min(_MAX_FOLDS, len(set(groups)))
    if fold_count < 2 or _count_minority_class(truth) < MIN_TASKS_PER_LABEL:
        return []
    random = np.random.default_rng(0)
    splitter = StratifiedGroupKFold(fold_count, shuffle=True, random_state=0)
    folds = [
        (random.permutation(train)[:_MAX_TRAINING_TASKS], test)
        for train, test in splitter.split(truth, truth, groups)
        if len(test)
    ]
    has_enough = all(
        _count_minority_class(truth[train]) >= MIN_TASKS_PER_LABEL for train, _ in folds
    )
    return folds if has_enough else []


def _count_minority_class(truth: Bools) -> int:
    return int(min(truth.sum(), (~truth).sum()))


def predict_held_out(classifier: str, features: Floats, truth: Bools, folds: list[Fold]) -> Floats:
    """Return each task's probability of exploratory, from a model not trained on its group."""
    overall_rate = truth.mean()
    probabilities = np.full(len(truth), overall_rate)
    for train, test in folds:
        if not np.ptp(features[train], axis=0).any():
            continue
        model = make_pipeline(StandardScaler(), clone(CLASSIFIERS[classifier]))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            p = model.fit(features[train], truth[train]).predict_proba(features[test])[:, 1]
        # Correct for the prior shift between folds. Otherwise an uninformative model has a pooled
        # AUC well below 0.5.
        training_rate = truth[train].mean()
        positive, negative = (
            p * overall_rate / training_rate,
            (1 - p) * (1 - overall_rate) / (1 - training_rate),
        )
        probabilities[test] = positive / (positive + negative)
    return probabilities
