"""Stores the sentence embeddings of the history index, as opaque byte strings."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path

from berrypick.store.database import Connection
from berrypick.store.uris import build_database_uri

_LOAD_BATCH_SIZE = 2048
_LOCK_TIMEOUT_SECONDS = 1


def connect_for_vectors(path: Path) -> Connection:
    """Open the existing database at `path` without fsync on commit: vectors are recomputable."""
    uri = build_database_uri(path.absolute(), "rw")
    db = sqlite3.connect(uri, timeout=_LOCK_TIMEOUT_SECONDS, isolation_level=None, uri=True)
    db.execute("pragma synchronous = normal")
    return db


def count_pending_texts(db: Connection) -> int:
    return int(db.execute("select count(*) from derived_texts where not encoded").fetchone()[0])


def get_pending_texts(db: Connection, limit: int) -> list[tuple[int, str]]:
    """Return (digest, text) for up to `limit` texts that await encoding, latest first."""
    return db.execute(
        "select digest, text from derived_texts where not encoded order by id desc limit ?",
        (limit,),
    ).fetchall()


def store_vectors(db: Connection, vectors: Iterable[tuple[int, bytes | None]]) -> None:
    """Store (digest, vector) pairs. A vector of None marks a text that cannot be encoded.

    A pair whose text is no longer in `db` is ignored, so an erased text never regains a vector.
    """
    for digest, vector in vectors:
        if vector is not None:
            db.execute(
                """insert or ignore into derived_vectors (text_id, vector)
                select id, ? from derived_texts where digest = ?""",
                (vector, digest),
            )
        db.execute("update derived_texts set encoded = 1 where digest = ?", (digest,))


def copy_vectors(source: Connection, target: Connection) -> None:
    """Copy the vectors of the texts that `target` also has, so that none is encoded again."""
    for digest, _ in get_pending_texts(target, -1):
        rows = source.execute(
            """select digest, vector from derived_texts t
            join derived_vectors on text_id = t.id where digest = ?""",
            (digest,),
        )
        store_vectors(target, rows)


def get_database_generation(db: Connection) -> int:
    """Return a number that changes whenever a rebuild or an erasure replaces the database."""
    return int(db.execute("pragma schema_version").fetchone()[0])


def iterate_vector_batches(db: Connection, after_id: int) -> Iterator[list[tuple[int, int, bytes]]]:
    """Yield lists of (id, text id, vector) for the vectors stored after `after_id`."""
    rows = db.execute(
        "select id, text_id, vector from derived_vectors where id > ? order by id", (after_id,)
    )
    while batch := rows.fetchmany(_LOAD_BATCH_SIZE):
        yield batch


def get_vectors(db: Connection, text_ids: list[int]) -> list[tuple[int, bytes]]:
    """Return (text id, vector) for those of `text_ids` that have one."""
    return db.execute(
        "select text_id, vector from json_each(?) cross join derived_vectors on text_id = value",
        (json.dumps(text_ids),),
    ).fetchall()
