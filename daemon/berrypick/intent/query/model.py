"""The shipped model: a logistic regression over a query's features."""

import math
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from berrypick.intent.query.features import extract_query_features
from berrypick.text.terms import tokenize_text
from berrypick.text.vectors import Vector
from berrypick.text.word_vectors import load_word_vectors

# Stored with each verdict. Increment it whenever the features or the weights change.
MODEL_VERSION = "query-4"
WEIGHTS_FILE = Path(__file__).with_name("weights.json")


class Weights(msgspec.Struct):
    bias: float
    coefficients: list[float]


class QueryModelWeights(msgspec.Struct):
    """`form_only` has no embedding coefficients, and is used without the word vectors."""

    full: Weights
    form_only: Weights


def get_model_version() -> str:
    return MODEL_VERSION if load_word_vectors() else f"{MODEL_VERSION}-form"


@cache
def _load_weights() -> tuple[float, Vector]:
    shipped = msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=QueryModelWeights)
    weights = shipped.full if load_word_vectors() else shipped.form_only
    return weights.bias, np.array(weights.coefficients, dtype=np.float32)


def predict_exploratory(query: str) -> float:
    """Return the probability that `query` is exploratory and not a lookup, given equal priors."""
    if not tokenize_text(query):
        return 0.5
    bias, coefficients = _load_weights()
    features = extract_query_features(query)[: len(coefficients)]
    return 1 / (1 + math.exp(-bias - float(coefficients @ features)))
