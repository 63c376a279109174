"""Queries on the documents of the history index."""

import json
from collections.abc import Iterable
from typing import Literal, NamedTuple

from berrypick.store.database import Connection
from berrypick.store.document_indexing import CONTENT_SOURCE, VIDEO_TOKEN

# Comma-separated ids, which load ten times faster than one row for each.
IdList = str
DocumentKind = Literal["opened", "kept", "watched"]

_MAX_DOCUMENTS_PER_TEXT = 12
_LAST_CHARACTER = "\U0010ffff"
_KIND_CONDITIONS = {
    None: "1",
    "opened": "video_id is null",
    "kept": "kept",
    "watched": "video_id is not null",
}


class Document(NamedTuple):
    """A page or video. `stems` is its indexed text, separated by spaces, with repetitions."""

    id: int
    url_key: str
    url: str
    title: str
    snippet: str
    used_at: float
    video_id: str | None
    kept: bool
    stems: str


def _select_ids(db: Connection, query: str, *parameters: object) -> IdList:
    return db.execute(query, parameters).fetchone()[0] or ""


def count_documents(db: Connection) -> int:
    """Return the document count. Ids are consecutive from 1, since no row is ever deleted."""
    return int(db.execute("select coalesce(max(id), 0) from derived_documents").fetchone()[0])


def has_document_before(db: Connection, at: float) -> bool:
    query = "select 1 from derived_passages where at < ? limit 1"
    return db.execute(query, (at,)).fetchone() is not None


def find_document_id(db: Connection, url_key: str) -> int | None:
    row = db.execute("select id from derived_documents where url_key = ?", (url_key,)).fetchone()
    return row[0] if row else None


def get_documents(db: Connection, document_ids: Iterable[int]) -> list[Document]:
    rows = db.execute(
        """select d.id, url_key, url, title, snippet, used_at, video_id, kept, stems
        from json_each(?) cross join derived_documents d on d.id = value""",
        (json.dumps(list(document_ids)),),
    )
    return list(map(Document._make, rows))


def get_postings(db: Connection, stems: Iterable[str], *, videos_only: bool = False) -> IdList:
    """Return the ids of the documents that have any of `stems`."""
    # Stems contain no quotation marks, and FTS5 reads no operators inside a quoted string.
    expression = " OR ".join(f'"{stem}"' for stem in stems)
    if videos_only:
        expression = f'({expression}) AND "{VIDEO_TOKEN}"'
    return _select_ids(db, "select group_concat(rowid) from derived_document_stems(?)", expression)


def get_filtered_ids(
    db: Connection, since: float, host: str, kind: DocumentKind | None
) -> tuple[IdList, IdList]:
    """Return (document ids, text ids) for the documents of `kind` used since `since` on `host`.

    `host` includes its subdomains, and matches every host if it is empty.
    """
    document_ids = f"""select id from derived_documents where used_at >= ?1
        and (?2 in ('', host) or substr(host, -1 - length(?2)) = '.' || ?2)
        and {_KIND_CONDITIONS[kind]}"""
    text_ids = f"select text_id from derived_passages where document_id in ({document_ids})"
    return (
        _select_ids(db, f"select group_concat(id) from ({document_ids})", since, host),
        _select_ids(db, f"select group_concat(text_id) from ({text_ids})", since, host),
    )


def find_documents_with_text(db: Connection, text_id: int) -> list[int]:
    rows = db.execute(
        """select document_id from derived_passages where text_id = ?
        order by document_id desc limit ?""",
        (text_id, _MAX_DOCUMENTS_PER_TEXT),
    )
    return [document_id for (document_id,) in rows]


def get_passage_vectors(db: Connection, document_ids: list[int]) -> list[tuple[int, bool, bytes]]:
    """Return (document id, whether it is the content, vector) for each encoded passage."""
    return db.execute(
        """select document_id, source = ?, vector from json_each(?)
        cross join derived_passages on document_id = value
        cross join derived_vectors using (text_id)""",
        (CONTENT_SOURCE, json.dumps(document_ids)),
    ).fetchall()


def find_words_with_prefix(db: Connection, prefix: str, limit: int) -> list[str]:
    """Return the `limit` shortest indexed words that start with `prefix`."""
    rows = db.execute(
        """select word from derived_vocabulary where word between ? and ?
        order by length(word), word limit ?""",
        (prefix, prefix + _LAST_CHARACTER, limit),
    )
    return [word for (word,) in rows]


def find_typo_candidates(db: Connection, word: str) -> list[str]:
    """Return the indexed words of similar length that share the start or the end of `word`.

    All of them have its first character.
    """
    rows = db.execute(
        """select word from derived_vocabulary where word between ?1 and ?1 || ?2
        and length(word) between length(?3) - 2 and length(?3) + 2
        and (substr(word, 1, 3) = substr(?3, 1, 3) or substr(word, -2) = substr(?3, -2)
            or length(?3) < 6 and substr(word, -1) = substr(?3, -1))""",
        (word[0], _LAST_CHARACTER, word),
    )
    return [candidate for (candidate,) in rows]
