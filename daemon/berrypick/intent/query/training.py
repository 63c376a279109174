"""Fits the shipped weights to corpus.csv. The serving process never imports this."""

import csv
import warnings
from pathlib import Path

import msgspec
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from berrypick.intent.parameters import QUERY_MODEL
from berrypick.intent.query.features import extract_query_features
from berrypick.intent.query.model import Weights

CORPUS_FILE = Path(__file__).with_name("corpus.csv")
_DECIMALS = 4


class LabelledQuery(msgspec.Struct):
    language: str
    subject: str
    label: str
    query: str


def read_examples(path: Path) -> list[LabelledQuery]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return msgspec.convert(list(csv.DictReader(file)), list[LabelledQuery])


def create_regression(inverse_regularization: float, **options: object) -> LogisticRegression:
    # scikit-learn 1.10 renames this parameter, but the new name needs Python 3.12.
    warnings.filterwarnings("ignore", "'C' was deprecated", FutureWarning)
    return LogisticRegression(C=inverse_regularization, **options)


def _create_balanced_regression(inverse_regularization: float) -> LogisticRegression:
    # The problem is convex and `tol` is far below the rounding, so results are reproducible.
    return create_regression(
        inverse_regularization, class_weight="balanced", solver="newton-cg", tol=1e-9
    )


def train_query_model(examples: list[LabelledQuery], feature_count: int) -> tuple[Weights, float]:
    """Return the weights of the first `feature_count` features, and their held-out AUC.

    The weights include a Platt calibration that is fitted to the held-out scores.
    """
    features = np.array(
        [extract_query_features(example.query) for example in examples], dtype=np.float64
    )[:, :feature_count]
    exploratory = np.array([example.label == "exploratory" for example in examples])
    _, subjects = np.unique([example.subject for example in examples], return_inverse=True)

    model = _create_balanced_regression(QUERY_MODEL.inverse_regularization)
    folds = PredefinedSplit(subjects % QUERY_MODEL.fold_count)
    held_out = cross_val_predict(model, features, exploratory, cv=folds, method="decision_function")
    calibration = _create_balanced_regression(QUERY_MODEL.calibration_inverse_regularization)
    calibration.fit(held_out[:, None], exploratory)
    slope = QUERY_MODEL.logit_shrinkage * calibration.coef_.item()
    offset = QUERY_MODEL.logit_shrinkage * calibration.intercept_.item()

    model.fit(features, exploratory)
    weights = Weights(
        bias=round(slope * model.intercept_.item() + offset, _DECIMALS),
        coefficients=(slope * model.coef_[0]).round(_DECIMALS).tolist(),
    )
    return weights, float(roc_auc_score(exploratory, held_out))
