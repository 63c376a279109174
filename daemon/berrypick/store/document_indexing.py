"""Writes the history index: documents, their passages, and their stems."""

import json
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple
from urllib.parse import unquote

from berrypick.store.database import Connection
from berrypick.text.query_terms import list_index_words
from berrypick.text.stemming import stem_word
from berrypick.text.urls import canonicalize_url, get_host, get_path

CONTENT_SOURCE = "content"
QUERY_SOURCE = "query:"
TASK_SOURCE = "task:"
# Indexed with every video. No word starts with "+".
VIDEO_TOKEN = "+video"
_MAX_CONTEXT_PASSAGES = 12


class DocumentUse(NamedTuple):
    """A page or video was opened, kept or played at `at`. A video's `snippet` is its channel."""

    at: float
    url: str
    title: str
    snippet: str = ""
    video_id: str | None = None


def upsert_documents(db: Connection, uses: Sequence[DocumentUse]) -> dict[int, bool]:
    """Return, by document id, whether it must be reindexed. `uses` have distinct canonical URLs.

    The first snippet is retained: snippets vary by query, and each change costs an encoding.
    """
    url_keys = [canonicalize_url(use.url) for use in uses]
    db.executemany(
        """insert into derived_documents
        (used_at, url, title, snippet, video_id, url_key, host, kept)
        values (?, ?, ?, ?, ?, ?, ?, 0) on conflict (url_key) do update set
            title = iif(excluded.title != '' and (title = '' or excluded.used_at >= used_at),
                excluded.title, title),
            snippet = iif(snippet = '', excluded.snippet, snippet),
            used_at = max(used_at, excluded.used_at),
            video_id = coalesce(video_id, excluded.video_id)""",
        [(*use, key, get_host(use.url)) for use, key in zip(uses, url_keys, strict=True)],
    )
    is_stale, passages = {}, []
    for use, url_key in zip(uses, url_keys, strict=True):
        document_id, title, snippet, is_indexed, stored_content = db.execute(
            """select d.id, title, snippet, stems != '' and (video_id is null or instr(stems, ?)),
                text from derived_documents d
            left join derived_passages on document_id = d.id and source = ?
            left join derived_texts t on t.id = text_id where url_key = ?""",
            (VIDEO_TOKEN, CONTENT_SOURCE, url_key),
        ).fetchone()
        content = ". ".join(filter(None, (title, snippet))) or url_key
        has_changed = content != (stored_content or "")
        if has_changed:
            passages.append((document_id, CONTENT_SOURCE, content, use.at))
        is_stale[document_id] = has_changed or not is_indexed
    _upsert_passages(db, passages)
    return is_stale


def _compute_digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


def _upsert_passages(db: Connection, passages: list[tuple[int, str, str, float]]) -> int:
    """Store each (document id, source, text, time), and return how many changed."""
    texts = [(_compute_digest(text), text) for _, _, text, _ in passages]
    db.executemany("insert or ignore into derived_texts (digest, text) values (?, ?)", texts)
    return db.executemany(
        """insert into derived_passages
        values (?, ?, (select id from derived_texts where digest = ?), ?)
        on conflict (document_id, source) do update
        set text_id = excluded.text_id, at = excluded.at where text_id != excluded.text_id""",
        [
            (document_id, source, digest, at)
            for (document_id, source, _, at), (digest, _) in zip(passages, texts, strict=True)
        ],
    ).rowcount


def set_passage(db: Connection, document_id: int, source: str, text: str, at: float) -> bool:
    """Set the passage of `source`, or delete it if `text` is empty. Return whether it changed."""
    if text:
        return _upsert_passages(db, [(document_id, source, text, at)]) > 0
    cursor = db.execute(
        "delete from derived_passages where document_id = ? and source = ?", (document_id, source)
    )
    return cursor.rowcount > 0


def _trim_passages(db: Connection, document_ids: list[int]) -> dict[int, list[str]]:
    """Drop the passages past `_MAX_CONTEXT_PASSAGES`, and return the other texts by document."""
    rows = db.execute(
        """select document_id, source, text from json_each(?)
        cross join derived_passages on document_id = value
        cross join derived_texts t on t.id = text_id order by source = ? desc, at desc, source""",
        (json.dumps(document_ids), CONTENT_SOURCE),
    )
    texts: dict[int, list[str]] = {document_id: [] for document_id in document_ids}
    for document_id, source, text in rows.fetchall():
        if len(texts[document_id]) > _MAX_CONTEXT_PASSAGES:
            set_passage(db, document_id, source, "", 0)
        else:
            texts[document_id].append(text)
    return texts


def reindex_documents(db: Connection, document_ids: list[int]) -> None:
    """Replace the stems of the documents. FTS5 writes one segment for all of them."""
    if not document_ids:
        return
    passages = _trim_passages(db, document_ids)
    rows = db.execute(
        """select d.id, url, title, video_id, stems
        from json_each(?) cross join derived_documents d on d.id = value""",
        (json.dumps(sorted(document_ids)),),
    ).fetchall()
    vocabulary, stems = set(), []
    for document_id, url, title, video_id, _ in rows:
        # The content passage has the title too, so its terms count twice.
        texts = [title, get_host(url), *passages[document_id]]
        if not video_id:
            texts.append(unquote(get_path(url)))
        words = list_index_words(" ".join(texts))
        vocabulary.update(words)
        tokens = [*map(stem_word, words), *([VIDEO_TOKEN] if video_id else [])]
        stems.append((document_id, " ".join(tokens)))
    db.executemany("update derived_documents set stems = ?2 where id = ?1", stems)
    db.execute(
        "insert or ignore into derived_vocabulary select value from json_each(?)",
        (json.dumps(list(vocabulary)),),
    )
    db.executemany(
        """insert into derived_document_stems (derived_document_stems, rowid, stems)
        values ('delete', ?, ?)""",
        [
            (document_id, previous_stems)
            for document_id, *_, previous_stems in rows
            if previous_stems
        ],
    )
    db.executemany("insert into derived_document_stems (rowid, stems) values (?, ?)", stems)
