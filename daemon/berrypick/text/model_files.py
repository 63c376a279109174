"""The pinned text models, and their locations in the per-user model cache."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs

CACHE_VARIABLE = "BERRYPICK_MODEL_CACHE"


@dataclass(frozen=True)
class TextModel:
    """A Hugging Face `repository` at `revision`. `sha256` maps relative file paths to digests."""

    repository: str
    revision: str
    purpose: str
    megabytes: int
    sha256: dict[str, str]


WORD_VECTORS = TextModel(
    repository="minishlab/potion-base-8M",
    revision="bf8b056651a2c21b8d2565580b8569da283cab23",
    purpose="word vectors for intent, tasks and ranking",
    megabytes=31,
    sha256={
        "config.json": "2a6ac0e9aaa356a68a5688070db78fc3a464fefe85d2f06a1905ce3718687553",
        "tokenizer.json": "e67e803f624fb4d67dea1c730d06e1067e1b14d830e2c2202569e3ef0f70bb50",
        "model.safetensors": "f65d0f325faadc1e121c319e2faa41170d3fa07d8c89abd48ca5358d9a223de2",
    },
)
SENTENCE_ENCODER = TextModel(
    repository="Xenova/all-MiniLM-L6-v2",
    revision="751bff37182d3f1213fa05d7196b954e230abad9",
    purpose="history search by meaning",
    megabytes=24,
    sha256={
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        "onnx/model_quantized.onnx": (
            "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"
        ),
    },
)
TEXT_MODELS = (WORD_VECTORS, SENTENCE_ENCODER)


def get_model_cache_directory() -> Path:
    """Return the model cache, which all homes of a user share."""
    if override := os.environ.get(CACHE_VARIABLE):
        return Path(override).expanduser().absolute()
    return platformdirs.user_cache_path("berrypick", False) / "text-models"


def get_model_directory(model: TextModel) -> Path:
    """Return the directory of `model` in the cache, whether or not it is installed."""
    return get_model_cache_directory() / f"{Path(model.repository).name}-{model.revision[:8]}"


def find_model_directory(model: TextModel) -> Path | None:
    """Return the directory of `model`, or None if any of its files is missing."""
    directory = get_model_directory(model)
    return directory if all((directory / name).is_file() for name in model.sha256) else None
