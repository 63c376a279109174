"""A substring index of the events' text, so that the preview of a forget reads few events.

Events are indexed in blocks, which costs a fraction of indexing each one as it arrives.
"""

import json
from collections.abc import Iterable, Iterator
from functools import cache, partial

import msgspec

from berrypick.protocol.messages import LoggedEvent
from berrypick.store.database import Connection
from berrypick.store.erasure_text import encode_text_fields, list_text_event_types
from berrypick.text.prefilter import NeedlePattern, separate_tokens

BLOCK_EVENT_COUNT = 1024
# A shorter substring is in too many tokens to be worth a lookup. One CJK character has 3 bytes.
_MIN_SUBSTRING_BYTES = 3
_MAX_LOOKUP_WORDS = 2
_decode_event = msgspec.json.Decoder(LoggedEvent).decode


def index_complete_blocks(db: Connection) -> None:
    """Index the complete blocks of events that are not indexed yet."""
    indexed_id, last_id = db.execute(
        """select coalesce((select max(last_event_id) from derived_event_blocks), 0),
        coalesce((select max(id) from events), 0)"""
    ).fetchone()
    for end_id in range(indexed_id + BLOCK_EVENT_COUNT, last_id + 1, BLOCK_EVENT_COUNT):
        _index_block(db, end_id)


def _index_block(db: Connection, end_id: int) -> None:
    events = db.execute(
        """select id, cast(body as blob) from events
        where id > ? and id <= ? and type in (select value from json_each(?))""",
        (end_id - BLOCK_EVENT_COUNT, end_id, json.dumps(list_text_event_types())),
    )
    rows = []
    for event_id, body in events.fetchall():
        try:
            text = encode_text_fields(_decode_event(body))
        except (msgspec.DecodeError, UnicodeError):
            # One corrupt row must not stop recording. `rebuild` reports it.
            continue
        rows.append((event_id, separate_tokens(text)))
    vocabulary = set(" ".join(tokens for _, tokens in rows).split(" ")) - {""}
    db.executemany("insert into derived_event_tokens (rowid, tokens) values (?, ?)", rows)
    db.execute(
        "insert or ignore into derived_event_vocabulary select value from json_each(?)",
        (json.dumps(sorted(vocabulary)),),
    )
    db.execute("insert into derived_event_blocks values (?)", (end_id,))


def _find_events_containing(db: Connection, substring: str) -> set[int]:
    # Tokens contain no quotation marks, and FTS5 reads no operators inside a quoted string.
    rows = db.execute(
        """select e.rowid from derived_event_vocabulary
        cross join derived_event_tokens('"' || token || '"') e where instr(token, ?)""",
        (substring,),
    )
    return {event_id for (event_id,) in rows}


def _select_substrings(needles: list[str]) -> frozenset[str] | None:
    """Return the longest token of each needle, or None if any is too short for a lookup."""
    substrings = frozenset(max(separate_tokens(needle).split(" "), key=len) for needle in needles)
    is_selective = all(len(text.encode()) >= _MIN_SUBSTRING_BYTES for text in substrings)
    return substrings if is_selective else None


def _find_candidate_ids(db: Connection, patterns: Iterable[NeedlePattern]) -> set[int] | None:
    """Return a superset of the indexed events that have a needle of every word of one pattern.

    Return None if a pattern has no word that the index can look up.
    """
    find_events = cache(partial(_find_events_containing, db))
    event_ids: set[int] = set()
    for pattern in patterns:
        words = set(filter(None, map(_select_substrings, pattern)))
        if not words:
            return None
        # Each lookup scans the vocabulary, and long words tend to be the rarest.
        longest = sorted(words, key=lambda word: (-min(map(len, word)), sorted(word)))
        event_ids |= set.intersection(
            *(set().union(*map(find_events, word)) for word in longest[:_MAX_LOOKUP_WORDS])
        )
    return event_ids


def read_candidate_events(
    db: Connection, after_id: int, patterns: Iterable[NeedlePattern] | None
) -> Iterator[tuple[int, bytes]]:
    """Yield in log order (id, body) of the events after `after_id` that may match `patterns`.

    If `patterns` is None, the index is not read, and every event with text is a candidate.
    """
    if patterns is not None and (event_ids := _find_candidate_ids(db, patterns)) is not None:
        yield from db.execute(
            """select e.id, cast(body as blob) from json_each(?)
            cross join events e on e.id = value where value > ?""",
            (json.dumps(sorted(event_ids)), after_id),
        )
        (after_id,) = db.execute(
            "select max(?, coalesce(max(last_event_id), 0)) from derived_event_blocks", (after_id,)
        ).fetchone()
    yield from db.execute(
        """select id, cast(body as blob) from events
        where id > ? and type in (select value from json_each(?))""",
        (after_id, json.dumps(list_text_event_types())),
    )
