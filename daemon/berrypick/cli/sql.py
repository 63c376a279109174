import sqlite3
import sys
from collections.abc import Iterable, Sequence
from io import TextIOWrapper
from itertools import chain, islice
from pathlib import Path

import click
import msgspec
from rich.cells import cell_len, set_cell_size

from berrypick.cli._common import database_option, escape_control_characters, resolve_database_path
from berrypick.errors import BerrypickError
from berrypick.exporters.tables import write_csv
from berrypick.store.read_only import get_column_names, open_snapshot

Rows = Iterable[Sequence[object]]

_WIDTH_SAMPLE_ROW_COUNT = 1000
_MAX_PADDED_WIDTH = 60


def _print_table(column_names: list[str], rows: Rows) -> None:
    """Stream `rows` as a table. Widths come from the first rows, and no cell is truncated."""
    lines = (
        [escape_control_characters("" if v is None else str(v)) for v in row]
        for row in chain([column_names], rows)
    )
    sample = list(islice(lines, _WIDTH_SAMPLE_ROW_COUNT))
    widths = [
        min(_MAX_PADDED_WIDTH, max(map(cell_len, cells))) for cells in zip(*sample, strict=True)
    ]
    sample.insert(1, ["-" * width for width in widths])
    for line in chain(sample, lines):
        cells = (set_cell_size(c, max(w, cell_len(c))) for c, w in zip(line, widths, strict=True))
        sys.stdout.write("  ".join(cells).rstrip() + "\n")


def _print_csv(column_names: list[str], rows: Rows) -> None:
    # Piped output can also reach a terminal. `export` writes the characters unescaped.
    rows = (
        [escape_control_characters(v) if isinstance(v, str) else v for v in row] for row in rows
    )
    if isinstance(sys.stdout, TextIOWrapper):
        # The CSV writer emits its own line terminators.
        sys.stdout.reconfigure(newline="")
    write_csv(sys.stdout, column_names, rows)


def _print_json(column_names: list[str], rows: Rows) -> None:
    keys = [
        name if name not in column_names[:i] else f"{name}:{i + 1}"
        for i, name in enumerate(column_names)
    ]
    sys.stdout.write("[")
    for index, row in enumerate(rows):
        text = msgspec.json.encode(dict(zip(keys, row, strict=True))).decode()
        sys.stdout.write(f"{',' * (index > 0)}\n{escape_control_characters(text)}")
    sys.stdout.write("\n]\n")


_WRITERS = {"table": _print_table, "csv": _print_csv, "json": _print_json}


@click.command()
@click.argument("query")
@click.option("--format", "output_format", type=click.Choice(list(_WRITERS)), default="table")
@database_option
def command(query: str, output_format: str, database: Path | None) -> None:
    """Run one read-only SQL query on the log. With - it is read from standard input."""
    text = sys.stdin.read().removeprefix("\ufeff") if query == "-" else query
    with open_snapshot(resolve_database_path(database)) as db:
        try:
            rows = db.execute(text)
            _WRITERS[output_format](get_column_names(rows), rows)
        except (sqlite3.Error, UnicodeError) as error:
            raise BerrypickError(
                f"{escape_control_characters(str(error))} (one read-only query is run)"
            ) from error
