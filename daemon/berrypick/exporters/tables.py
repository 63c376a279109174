"""Writes rows as CSV and Parquet."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from berrypick.errors import BerrypickError
from berrypick.store.column_types import get_expected_types
from berrypick.store.database import Connection
from berrypick.store.read_only import get_column_names, get_column_types, select_view_rows

_FORMULA_PREFIXES = tuple("=+-@＝＋－＠")
_ROW_GROUP_SIZE = 20_000


def _escape_cell(value: object) -> object:
    """Prefix an apostrophe to text that a spreadsheet would evaluate, and hex-encode bytes."""
    if isinstance(value, str) and (
        value.lstrip().startswith(_FORMULA_PREFIXES) or value.startswith(("\t", "\r", "\n"))
    ):
        return f"'{value}"
    return value.hex() if isinstance(value, bytes) else value


def write_csv(file: TextIO, column_names: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    # All text is quoted, or a spreadsheet that splits at semicolons could find a formula inside.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    csv.writer(file).writerow(map(_escape_cell, column_names))
    writer.writerows(map(_escape_cell, row) for row in rows)


def write_view_csv(db: Connection, view: str, path: Path) -> None:
    rows = select_view_rows(db, view)
    # Excel detects UTF-8 only by its byte-order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        write_csv(file, get_column_names(rows), rows)


def write_view_parquet(db: Connection, view: str, path: Path) -> None:
    try:
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter
    except ImportError:
        raise BerrypickError("Parquet needs an extra: pip install pyarrow") from None

    def get_arrow_type(sqlite_types: set[str]) -> "pa.DataType":
        if sqlite_types <= {"integer", "real"}:
            return pa.float64() if "real" in sqlite_types else pa.int64()
        return pa.binary() if "blob" in sqlite_types else pa.string()

    expected_types = get_expected_types(db, view)

    def get_sqlite_types(name: str, stored_types: set[str]) -> set[str]:
        is_real = expected_types[name] == "real"
        return (
            stored_types | {expected_types[name]} if is_real or not stored_types else stored_types
        )

    schema = pa.schema(
        (name, get_arrow_type(get_sqlite_types(name, sqlite_types)))
        for name, sqlite_types in get_column_types(db, view).items()
    )
    rows = select_view_rows(db, view)
    with ParquetWriter(path, schema, compression="zstd") as writer:
        while group := rows.fetchmany(_ROW_GROUP_SIZE):
            columns = [
                [None if v is None else str(v) for v in values]
                if arrow_type == pa.string()
                else values
                for arrow_type, values in zip(schema.types, zip(*group, strict=True), strict=True)
            ]
            writer.write_batch(pa.record_batch(columns, schema=schema))
