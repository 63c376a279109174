"""The history index of a database file, for use from worker threads."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from berrypick.retrieval.vector_index import VectorIndex, encode_pending_texts
from berrypick.store.database import Connection, open_transaction
from berrypick.store.read_only import open_read_only
from berrypick.store.vectors import connect_for_vectors, count_pending_texts, store_vectors
from berrypick.text.sentence_encoder import load_sentence_encoder

_BATCH_SIZE = 32


@cache
def get_vector_index(database_path: Path) -> VectorIndex:
    """Return the process's one `VectorIndex` for `database_path`."""
    return VectorIndex()


@contextmanager
def open_history_index(database_path: Path) -> Iterator[tuple[Connection, VectorIndex]]:
    """Yield a snapshot of the database, and its vector index."""
    with open_read_only(database_path) as db:
        yield db, get_vector_index(database_path)


def encode_next_batch(database_path: Path) -> bool:
    """Encode and store some pending texts. Return False if there is nothing to do."""
    with closing(connect_for_vectors(database_path)) as db:
        if not count_pending_texts(db) or not (encoder := load_sentence_encoder()):
            return False
        encoded = encode_pending_texts(db, encoder, _BATCH_SIZE)
        with open_transaction(db):
            store_vectors(db, encoded)
    return True


def preload_index(database_path: Path) -> None:
    """Load the vectors and the encoder, so that the first search does not wait for them."""
    with open_history_index(database_path) as (db, vector_index):
        text_ids, _ = vector_index.load_codes(db)
    if text_ids.size:
        load_sentence_encoder()
