"""Nearest-neighbour search over the stored embeddings, and the encoding of pending texts."""

from collections.abc import Callable, Iterable
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from berrypick.store import vectors
from berrypick.store.database import Connection
from berrypick.text.sentence_encoder import (
    DIMENSION_COUNT,
    Embedding,
    SentenceEncoder,
    is_encodable,
)

_CODE_WORD_COUNT = DIMENSION_COUNT // 64
_RESCORED_COUNT = 400

EncodedText = tuple[int, bytes | None]


def quantize_vector(embedding: Embedding) -> bytes:
    """Return `embedding` as one signed byte for each dimension. Its length is not preserved."""
    return bytes(np.rint(embedding * (127 / np.abs(embedding).max())).astype(np.int8))


def _unpack_vectors(blobs: Iterable[bytes]) -> NDArray[np.int8]:
    return np.frombuffer(b"".join(blobs), np.int8).reshape(-1, DIMENSION_COUNT)


def _compute_sign_codes(matrix: NDArray[np.int8] | Embedding) -> NDArray[np.uint64]:
    """Return the sign bits of each row of `matrix`, as one column of 64-bit words."""
    return np.packbits(matrix > 0, axis=1).view(np.uint64).T


def compute_cosines(blobs: Iterable[bytes], embedding: Embedding) -> list[float]:
    matrix = _unpack_vectors(blobs).astype(np.float32)
    # `einsum` avoids BLAS, whose thread pool would cost memory.
    norms = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    cosines: list[float] = (np.einsum("ij,j->i", matrix, embedding) / norms).tolist()
    return cosines


def encode_pending_texts(
    db: Connection,
    encoder: SentenceEncoder,
    limit: int,
    map_function: Callable[..., Iterable[EncodedText]] = map,
) -> list[EncodedText]:
    """Encode up to `limit` pending texts, for `store_vectors`. Writes nothing."""

    def encode_text(pending: tuple[int, str]) -> EncodedText:
        digest, text = pending
        return digest, quantize_vector(encoder.encode_text(text)) if is_encodable(text) else None

    return list(map_function(encode_text, vectors.get_pending_texts(db, limit)))


class VectorIndex:
    """Holds the sign bits of one database's vectors in memory, 48 bytes each. Thread-safe.

    A search takes the nearest by Hamming distance, then rescores them with their stored vectors.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._clear_codes(None)

    def _clear_codes(self, generation: int | None) -> None:
        self._generation, self._last_id = generation, 0
        self._text_ids = np.empty(0, np.int32)
        self._codes = np.empty((_CODE_WORD_COUNT, 0), np.uint64)

    def load_codes(self, db: Connection) -> tuple[NDArray[np.int32], NDArray[np.uint64]]:
        """Load the vectors stored since the last call, and return all (text ids, codes)."""
        with self._lock:
            if (generation := vectors.get_database_generation(db)) != self._generation:
                self._clear_codes(generation)
            text_ids, codes, last_id = [self._text_ids], [self._codes], self._last_id
            for batch in vectors.iterate_vector_batches(db, last_id):
                row_ids, batch_text_ids, blobs = zip(*batch, strict=True)
                text_ids.append(np.array(batch_text_ids, np.int32))
                codes.append(_compute_sign_codes(_unpack_vectors(blobs)))
                last_id = row_ids[-1]
            if last_id > self._last_id:
                self._text_ids = np.concatenate(text_ids)
                self._codes = np.ascontiguousarray(np.hstack(codes))
                self._last_id = last_id
            return self._text_ids, self._codes

    def find_nearest_texts(
        self,
        db: Connection,
        embedding: Embedding,
        limit: int,
        allowed_ids: NDArray[np.int64] | None = None,
    ) -> list[int]:
        """Return the ids of the `limit` texts nearest to `embedding`, nearest first."""
        text_ids, codes = self.load_codes(db)
        distances = np.zeros(text_ids.size, np.uint16)
        for words, query_word in zip(codes, _compute_sign_codes(embedding[None]), strict=True):
            distances += np.bitwise_count(words ^ query_word)
        if allowed_ids is not None:
            is_allowed = np.isin(text_ids, allowed_ids)
            text_ids, distances = text_ids[is_allowed], distances[is_allowed]
        if text_ids.size > _RESCORED_COUNT:
            text_ids = text_ids[np.argpartition(distances, _RESCORED_COUNT)[:_RESCORED_COUNT]]
        rows = vectors.get_vectors(db, text_ids.tolist())
        cosines = compute_cosines((blob for _, blob in rows), embedding)
        ranked = sorted(zip(cosines, (text_id for text_id, _ in rows), strict=True), reverse=True)
        return [text_id for _, text_id in ranked[:limit]]
