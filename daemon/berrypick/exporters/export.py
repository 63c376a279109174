"""Exports a consistent snapshot of a database."""

import gzip
import shutil
from io import BufferedIOBase
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Literal

import msgspec

from berrypick.errors import BerrypickError
from berrypick.exporters.study_sessions import iterate_study_sessions
from berrypick.exporters.tables import write_view_csv, write_view_parquet
from berrypick.search_log.events_to_sessions import iterate_sessions
from berrypick.store.database import Connection
from berrypick.store.merged_study import is_merged
from berrypick.store.read_only import get_view_names, open_snapshot, select_view_rows

ExportFormat = Literal["csv", "parquet", "jsonl"]
LOG_FILE_NAME = "searches.jsonl"


def export_database(
    database_path: Path, export_format: ExportFormat, output_path: Path
) -> list[Path]:
    """Write one file per view, or the search log, and return the paths written.

    `output_path` is a directory or, for "jsonl", may be a file. Existing files are replaced only
    after all new ones are complete, and never by an export with no rows.
    """
    is_file_path = export_format == "jsonl" and output_path.suffix.lower() in (
        ".jsonl",
        ".json",
        ".gz",
    )
    output_directory = output_path.parent if is_file_path else output_path
    if output_directory.is_file():
        raise BerrypickError(f"{output_directory} is a file. Specify an output directory.")
    with open_snapshot(database_path) as db:
        output_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".berrypick-", dir=output_directory) as temporary_directory:
            if export_format == "jsonl":
                has_rows = _write_log(
                    db,
                    Path(temporary_directory, output_path.name if is_file_path else LOG_FILE_NAME),
                )
            else:
                has_rows = any(select_view_rows(db, view).fetchone() for view in get_view_names(db))
                write_view = write_view_csv if export_format == "csv" else write_view_parquet
                for view in get_view_names(db):
                    write_view(
                        db, view, Path(temporary_directory, Path(f"{view}.{export_format}").name)
                    )
            written_paths = sorted(Path(temporary_directory).iterdir())
            for path in written_paths:
                if not has_rows and (existing := output_directory / path.name).exists():
                    raise BerrypickError(
                        f"{database_path} has no history to export, so {existing} was not replaced."
                    )
                path.chmod(0o600)
            return [path.replace(output_directory / path.name) for path in written_paths]


def export_log_to_stream(database_path: Path, stream: IO[bytes]) -> None:
    """Buffer the log in an unnamed file, so that a slow reader holds no database snapshot open."""
    with TemporaryFile() as buffer:
        with open_snapshot(database_path) as db:
            _write_sessions(db, buffer)
        buffer.seek(0)
        shutil.copyfileobj(buffer, stream)
    stream.flush()


def _write_log(db: Connection, path: Path) -> bool:
    is_gzip = path.suffix.lower() == ".gz"
    with gzip.GzipFile(path, "wb", 6, mtime=0) if is_gzip else path.open("wb") as file:
        return _write_sessions(db, file)


def _write_sessions(db: Connection, file: IO[bytes] | BufferedIOBase) -> bool:
    """Write the search log to `file`, and return whether it has at least one session."""
    encode, has_sessions = msgspec.json.Encoder().encode, False
    for session in iterate_study_sessions(db) if is_merged(db) else iterate_sessions(db):
        file.write(encode(session) + b"\n")
        has_sessions = True
    return has_sessions
