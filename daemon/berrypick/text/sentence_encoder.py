"""Sentence embeddings from all-MiniLM-L6-v2, for history search."""

import ctypes
import re
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from berrypick.text.model_files import SENTENCE_ENCODER, find_model_directory

DIMENSION_COUNT = 384
_MAX_TOKEN_COUNT = 96
_LATIN_LETTER = re.compile("[A-Za-z\u00c0-\u024f\u1e00-\u1eff]")
_MIN_LATIN_SHARE = 0.8
_load_lock = Lock()

Embedding = NDArray[np.float32]


def is_encodable(text: str) -> bool:
    """Whether `text` is in Latin script. The model rates any two texts of another as similar."""
    letter_count = sum(map(str.isalpha, text))
    return len(_LATIN_LETTER.findall(text)) > _MIN_LATIN_SHARE * letter_count


def _release_free_memory() -> None:
    """Return freed heap pages to the system. glibc would retain 12 MiB of loading buffers."""
    if sys.platform == "linux" and (trim_heap := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim_heap(0)


class SentenceEncoder:
    """Thread-safe. Inference releases the GIL."""

    def __init__(self, model_directory: Path) -> None:
        # Imported on first use: they add 35 MiB, and onnxruntime may not be installed.
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        self._tokenizer = Tokenizer.from_file(str(model_directory / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKEN_COUNT)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(
            model_directory / "onnx" / "model_quantized.onnx", options, ["CPUExecutionProvider"]
        )
        _release_free_memory()

    def encode_text(self, text: str) -> Embedding:
        """Return the unit-length embedding of `text`.

        Texts are not batched, since dynamic quantisation would make each depend on the others.
        """
        token_ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {
            "input_ids": token_ids,
            "attention_mask": np.ones_like(token_ids),
            "token_type_ids": np.zeros_like(token_ids),
        }
        total: Embedding = self._session.run(None, inputs)[0][0].sum(axis=0)
        total /= np.linalg.norm(total)
        return total


@cache
def _create_encoder(model_directory: Path) -> SentenceEncoder | None:
    try:
        return SentenceEncoder(model_directory)
    except Exception:
        # Both libraries report a corrupt file with a plain `Exception`.
        return None


def load_sentence_encoder() -> SentenceEncoder | None:
    """Return the process's encoder, or None if the model or onnxruntime cannot be loaded."""
    if model_directory := find_model_directory(SENTENCE_ENCODER):
        with _load_lock:
            return _create_encoder(model_directory)
    return None


def describe_missing_encoder() -> str | None:
    """Return how the user can enable search by meaning, or None if the encoder loads."""
    if load_sentence_encoder():
        return None
    if find_spec("onnxruntime") is None:
        return "Searching by words only. Search by meaning needs the onnxruntime package."
    return "Searching by words only. Run `berrypick model install` to search by meaning too."
