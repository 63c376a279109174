import math
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date

import click
import msgspec

from berrypick.cli._common import escape_control_characters
from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.protocol.fields import MAX_QUERY
from berrypick.protocol.history import HistoryEntry
from berrypick.retrieval.search import search_history
from berrypick.retrieval.vector_index import VectorIndex, encode_pending_texts
from berrypick.store.database import Connection, open_database, open_transaction
from berrypick.store.vectors import count_pending_texts, store_vectors
from berrypick.text.sentence_encoder import describe_missing_encoder, load_sentence_encoder

_BATCH_SIZE = 128
_INTERACTIVE_ENCODING_SECONDS = 3


def _encode_backlog(db: Connection, timeout_seconds: float) -> None:
    """Encode pending texts on every core, for at most about `timeout_seconds`."""
    pending_count = count_pending_texts(db)
    if not pending_count or not (encoder := load_sentence_encoder()):
        return
    deadline = time.monotonic() + timeout_seconds
    is_hidden = pending_count <= _BATCH_SIZE or not sys.stderr.isatty()
    with (
        ThreadPoolExecutor(os.cpu_count()) as pool,
        click.progressbar(
            length=pending_count, label="Indexing", file=sys.stderr, hidden=is_hidden
        ) as progress,
    ):
        while time.monotonic() < deadline and (
            encoded := encode_pending_texts(db, encoder, _BATCH_SIZE, pool.map)
        ):
            with open_transaction(db):
                store_vectors(db, encoded)
            progress.update(len(encoded))
    if remaining_count := count_pending_texts(db):
        click.echo(
            f"{remaining_count:,} texts match by words only, until the daemon has indexed them.",
            err=True,
        )


def _format_entry(entry: HistoryEntry) -> str:
    details = f"{entry.kind} {date.fromtimestamp(entry.at)}"
    if entry.query:
        details += f', from "{entry.query}"'
    return "\n  ".join(map(escape_control_characters, (entry.title, entry.url, details)))


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1, 1000), default=10, show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each query.")
def command(words: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Search your history by words and meaning. With -, read one query from each input line."""
    lines = map(os.fsencode, [" ".join(words)]) if words != ("-",) else sys.stdin.buffer
    vector_index = VectorIndex()
    if notice := describe_missing_encoder():
        click.echo(notice, err=True)
    with closing(open_database(Home.get_default().create().database_path)) as db:
        # A script needs reproducible results, and a person needs a prompt answer.
        _encode_backlog(db, math.inf if as_json else _INTERACTIVE_ENCODING_SECONDS)
        for line in lines:
            query = line.decode("utf-8-sig", "replace").rstrip("\r\n")
            if len(query) > MAX_QUERY:
                raise BerrypickError(f"A query has {len(query):,} characters, over {MAX_QUERY:,}.")
            db.execute("begin")
            entries = search_history(db, vector_index, query, limit)
            db.rollback()
            if as_json:
                click.echo(msgspec.json.encode({"query": query, "results": entries}))
            else:
                click.echo("\n".join(map(_format_entry, entries)) or "Nothing was found.")
