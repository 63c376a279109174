"""The user model: a query classifier fitted to one user, and the trust in each observer."""

from contextlib import suppress
from functools import lru_cache
from math import log, tanh
from pathlib import Path

import msgspec
import numpy as np

from berrypick.intent.parameters import USER_TRAINING
from berrypick.intent.query.features import FEATURE_COUNT, extract_query_features
from berrypick.intent.query.model import get_model_version, predict_exploratory
from berrypick.text.vectors import Vector

FILE_NAME = "intent.json"


class UserModelParameters(msgspec.Struct, kw_only=True):
    """A logistic regression over `extract_user_features`, fitted to tasks started by `until`.

    `trust` has the evidence for and against each observer that a correction has contradicted.
    """

    base: str
    generation: int
    until: float
    bias: float
    coefficients: list[float]
    trust: dict[str, tuple[float, float]]

    @property
    def is_outdated(self) -> bool:
        """Whether `coefficients` are for another query model's features. `trust` stays valid."""
        return self.base != get_model_version() or len(self.coefficients) != FEATURE_COUNT + 1


def extract_user_features(query: str) -> Vector:
    low, high = USER_TRAINING.shipped_probability_range
    p = min(max(predict_exploratory(query), low), high)
    return np.append(
        extract_query_features(query),
        np.float32(USER_TRAINING.shipped_logit_scale * log(p / (1 - p))),
    )


def get_default_coefficients() -> list[float]:
    """Return the coefficients with which a user model equals the shipped model."""
    return [0.0] * FEATURE_COUNT + [1 / USER_TRAINING.shipped_logit_scale]


def load_user_parameters(models_directory: Path | None) -> UserModelParameters | None:
    """Return the saved parameters, or None if they are missing or corrupt."""
    if models_directory:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(
                (models_directory / FILE_NAME).read_bytes(), type=UserModelParameters
            )
    return None


class UserModel:
    """Predicts with `parameters`, or with the shipped model if they are None or outdated."""

    def __init__(self, parameters: UserModelParameters | None) -> None:
        self._regression = None if parameters is None or parameters.is_outdated else parameters
        self.trust = parameters.trust if parameters else {}
        self.version = get_model_version() + (
            f"+personal-{parameters.generation}" if parameters else ""
        )
        self._coefficients = np.array(
            parameters.coefficients if parameters else (), dtype=np.float32
        )
        self.predict_exploratory = lru_cache(maxsize=64)(self._predict_exploratory)

    def _predict_exploratory(self, query: str) -> float:
        if self._regression is None:
            return predict_exploratory(query)
        logit = self._regression.bias + float(self._coefficients @ extract_user_features(query))
        return (1 + tanh(logit / 2)) / 2
