"""Describes unavailable text models, for `berrypick doctor` and the popup."""

from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import NamedTuple

from berrypick.text.model_files import (
    SENTENCE_ENCODER,
    WORD_VECTORS,
    TextModel,
    find_model_directory,
)

_INSTALL_FIX = "Run `berrypick model install`."


class ModelProblem(NamedTuple):
    text: str
    fix: str


def list_model_problems(
    is_installed: Callable[[TextModel], object] = find_model_directory,
) -> Iterator[ModelProblem]:
    """Yield a problem for each model that fails `is_installed`, and for a missing onnxruntime."""
    if not is_installed(WORD_VECTORS):
        yield ModelProblem(
            "Without the word vectors, intent and tasks are less accurate.", _INSTALL_FIX
        )
    if not is_installed(SENTENCE_ENCODER):
        yield ModelProblem(
            "Without the sentence encoder, history search matches words only.", _INSTALL_FIX
        )
    elif not find_spec("onnxruntime"):
        yield ModelProblem(
            "Without onnxruntime, history search matches words only.",
            "Install onnxruntime, or reinstall Berrypick on a Python version that it supports.",
        )
