"""Loads the static embedding model. It imports little, so that loading can start early."""

import logging
from functools import cache
from threading import Lock

from model2vec_rs import StaticModel

from berrypick.text.model_files import WORD_VECTORS, find_model_directory

_load_lock = Lock()


@cache
def _load_model() -> StaticModel | None:
    # `from_pretrained` would treat a missing path as a repository to download.
    if directory := find_model_directory(WORD_VECTORS):
        try:
            return StaticModel.from_pretrained(directory)
        except RuntimeError as error:
            cause = str(error).partition("\n")[0]
            logging.getLogger(__name__).warning("Cannot load %s: %s", directory, cause)
    return None


def load_word_vectors() -> StaticModel | None:
    """Return the model, or None if it is missing or corrupt. It is loaded once per process."""
    with _load_lock:
        return _load_model()
