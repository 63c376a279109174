"""Fits a user model, and saves it if it has a lower loss on the user's latest tasks.

This module imports scikit-learn, so it runs only in a separate process.
"""

from collections import defaultdict
from math import log
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from berrypick.config.home import write_private_file
from berrypick.intent import user_model
from berrypick.intent.evidence import probability_to_opinion
from berrypick.intent.examples import TrainingExample, load_training_examples
from berrypick.intent.fusion import SOURCES, USER_SPECIFIC_SOURCES, fuse_opinions
from berrypick.intent.parameters import LABELLING, USER_TRAINING
from berrypick.intent.query.model import get_model_version, predict_exploratory
from berrypick.intent.query.training import create_regression
from berrypick.intent.schedule import mark_trained
from berrypick.intent.user_model import UserModel, UserModelParameters
from berrypick.opinion import Opinion
from berrypick.store.database import Connection
from berrypick.store.intent import get_last_activity_time


class TrainingOutcome(NamedTuple):
    """The losses are on the `later` validation tasks, and are None if there are too few."""

    tasks: int
    later: int
    current_loss: float | None = None
    new_loss: float | None = None
    replaced: bool = False


def _matches_label(opinion: Opinion, example: TrainingExample) -> bool:
    lookup, exploratory, repeat = opinion.beliefs
    return (exploratory > lookup + repeat) == (example.intent == "exploratory")


def _estimate_trust(examples: list[TrainingExample]) -> dict[str, tuple[float, float]]:
    """Return the evidence for and against each observer that a correction has contradicted.

    The query observer is omitted, because its model is refitted.
    """
    positive: defaultdict[str, float] = defaultdict(float)
    negative: defaultdict[str, float] = defaultdict(float)
    for example in examples:
        for observer_id in example.opinions.keys() - {"query", *USER_SPECIFIC_SOURCES}:
            if _matches_label(example.opinions[observer_id], example):
                positive[observer_id] += 1
            elif example.weight == LABELLING.corrected_weight:
                negative[observer_id] += USER_TRAINING.evidence_per_error
    return {
        observer_id: (
            USER_TRAINING.initial_trust_evidence + positive[observer_id],
            negative[observer_id],
        )
        for observer_id in sorted(negative)
    }


def _fit_query_classifier(examples: list[TrainingExample]) -> tuple[float, list[float]]:
    """Return the bias and the coefficients."""
    # Repeats are left to the history observer. As lookups they would dominate the other queries.
    with_query = [example for example in examples if example.query and example.intent != "repeat"]
    bias, coefficients = 0.0, user_model.get_default_coefficients()
    if with_query:
        rows = np.array([user_model.extract_user_features(example.query) for example in with_query])
        weights = np.array([example.weight for example in with_query])
        is_exploratory = np.array([example.intent == "exploratory" for example in with_query])
        shipped = np.array([predict_exploratory(example.query) for example in with_query])
        shipped_weight = USER_TRAINING.shipped_target_weight
        targets = (1 - shipped_weight) * is_exploratory + shipped_weight * shipped
        class_weights = [weights * (1 - targets), weights * targets]
        corrected_share = weights[weights == LABELLING.corrected_weight].sum() / weights.sum()
        inverse_regularization = (
            USER_TRAINING.base_inverse_regularization
            + corrected_share**2 * USER_TRAINING.corrected_inverse_regularization
        )
        model = create_regression(inverse_regularization, max_iter=1000)
        model.fit(
            np.vstack([rows, rows]), np.repeat([0, 1], len(rows)), np.concatenate(class_weights)
        )
        bias, coefficients = float(model.intercept_[0]), model.coef_[0].tolist()
    return round(bias, 4), [round(value, 4) for value in coefficients]


def _fit_parameters(examples: list[TrainingExample], generation: int) -> UserModelParameters:
    bias, coefficients = _fit_query_classifier(examples)
    return UserModelParameters(
        base=get_model_version(),
        generation=generation,
        until=examples[-1].at,
        bias=bias,
        coefficients=coefficients,
        trust=_estimate_trust(examples),
    )


def _compute_loss(model: UserModel, validation: list[TrainingExample]) -> float:
    """Return the mean log loss on `validation`, over the first query alone and all opinions."""
    total = 0.0
    for example in validation:
        query_only = (
            {"query": probability_to_opinion(model.predict_exploratory(example.query))}
            if example.query
            else {}
        )
        stored = {
            observer_id: o for observer_id, o in example.opinions.items() if observer_id in SOURCES
        }
        for opinions in (query_only, stored | query_only):
            p = fuse_opinions(opinions, model.trust).p["exploratory"]
            total -= example.weight * log(p if example.intent == "exploratory" else 1 - p)
    return total / 2 / sum(example.weight for example in validation)


def _find_split_index(examples: list[TrainingExample], current: UserModelParameters | None) -> int:
    """Return the index of the first validation example. `current` was fitted to none of them."""
    cumulative_weights = np.cumsum([example.weight for example in examples])
    by_weight = int(
        np.searchsorted(
            cumulative_weights, (1 - USER_TRAINING.validation_share) * cumulative_weights[-1]
        )
    )
    fitted_count = sum(example.at <= current.until for example in examples) if current else 0
    return max(
        min(by_weight, len(examples) - USER_TRAINING.min_validation_examples),
        fitted_count,
        USER_TRAINING.min_training_examples,
    )


def _save_parameters(
    db: Connection,
    models_directory: Path,
    parameters: UserModelParameters,
    examples: list[TrainingExample],
) -> bool:
    """Save `parameters` and return True, unless one of `examples` was erased during training."""
    remaining = {(e.task, e.query) for e in load_training_examples(db)}
    if not remaining.issuperset((e.task, e.query) for e in examples):
        return False
    write_private_file(models_directory / user_model.FILE_NAME, msgspec.json.encode(parameters))
    return True


def refit_outdated_model(db: Connection, models_directory: Path) -> bool:
    """Refit an outdated model's query classifier, keeping its trust. Return whether it was saved.

    It is not validated again, because it is fitted to the tasks on which it was accepted.
    """
    outdated = user_model.load_user_parameters(models_directory)
    if outdated is None or not outdated.is_outdated:
        return False
    examples = [example for example in load_training_examples(db) if example.at <= outdated.until]
    bias, coefficients = _fit_query_classifier(examples)
    parameters = msgspec.structs.replace(
        outdated, base=get_model_version(), bias=bias, coefficients=coefficients
    )
    # An erasure deletes the file, and its trust must not be restored.
    is_unchanged = user_model.load_user_parameters(models_directory) == outdated
    return is_unchanged and _save_parameters(db, models_directory, parameters, examples)


def train_user_model(db: Connection, models_directory: Path) -> TrainingOutcome:
    mark_trained(models_directory, get_last_activity_time(db))
    examples = load_training_examples(db)
    current = user_model.load_user_parameters(models_directory)
    split_index = _find_split_index(examples, current) if examples else 0
    training, validation = examples[:split_index], examples[split_index:]
    if len(validation) < USER_TRAINING.min_validation_examples:
        return TrainingOutcome(len(examples), len(validation))
    generation = current.generation + 1 if current else 1
    current_loss = _compute_loss(UserModel(current), validation)
    new_loss = _compute_loss(UserModel(_fit_parameters(training, generation)), validation)
    should_replace = new_loss < current_loss * (1 - USER_TRAINING.min_relative_loss_reduction)
    if should_replace:
        parameters = _fit_parameters(examples, generation)
        should_replace = _save_parameters(db, models_directory, parameters, examples)
    return TrainingOutcome(len(examples), len(validation), current_loss, new_loss, should_replace)
