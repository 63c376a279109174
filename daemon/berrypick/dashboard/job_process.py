"""The process of a job. Its argument is a `JobRequest`, and it prints one `JobStatus` a line."""

import os
import signal
import sqlite3
import sys
import time
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec

from berrypick.config.home import Home
from berrypick.config.logging_config import configure_logging
from berrypick.dashboard.jobs import EXPORT_FILE_NAMES, JobKind, JobRequest, JobStatus
from berrypick.errors import BerrypickError
from berrypick.exporters.export import export_database
from berrypick.importers.history_import import import_history
from berrypick.privacy.restore import restore_backup
from berrypick.store.rebuild import create_backup
from berrypick.store.restore import choose_backup_path

_PROGRESS_INTERVAL_SECONDS = 0.25


def _print_status(status: JobStatus) -> None:
    # A file name can hold lone surrogates, which JSON cannot encode.
    status.lines = [line.encode(errors="replace").decode() for line in status.lines]
    sys.stdout.buffer.write(msgspec.json.encode(status) + b"\n")
    sys.stdout.buffer.flush()


class _ProgressPrinter:
    def __init__(self) -> None:
        self._stage, self._next_print_at = "", 0.0

    def print_progress(self, stage: str, completed: int = 0, total: int = 0) -> None:
        if (now := time.monotonic()) >= self._next_print_at or stage != self._stage:
            self._stage, self._next_print_at = stage, now + _PROGRESS_INTERVAL_SECONDS
            _print_status(JobStatus("running", stage, completed, total))


def _export_tables(home: Home, archive_path: Path, progress: _ProgressPrinter) -> list[str]:
    progress.print_progress("Writing the tables")
    paths = export_database(home.database_path, "csv", archive_path.with_name("tables"))
    with ZipFile(archive_path, "w", ZIP_DEFLATED) as archive:
        for index, path in enumerate(paths):
            progress.print_progress("Compressing", index, len(paths))
            archive.write(path, path.name)
    return [f"Exported {len(paths)} tables."]


def _run_job(home: Home, kind: JobKind, paths: list[Path]) -> list[str]:
    """Return the lines of the job's report."""
    progress = _ProgressPrinter()
    export_path = home.transfers_directory / EXPORT_FILE_NAMES.get(kind, "")
    match kind:
        case "import":
            progress.print_progress("Reading")
            return import_history(home, paths, progress.print_progress).format_lines()
        case "export-csv":
            return _export_tables(home, export_path, progress)
        case "export-jsonl":
            progress.print_progress("Writing the search log")
            export_database(home.database_path, "jsonl", export_path)
            return ["Exported the search log."]
        case "backup":
            progress.print_progress("Copying the database")
            backup_path = choose_backup_path(home.backups_directory)
            create_backup(home, backup_path)
            return [f"Saved {backup_path}"]
        case "restore":
            if len(paths) != 1:
                raise BerrypickError("Choose one backup.")
            progress.print_progress("Checking and copying the backup")
            return restore_backup(home, paths[0]).format_lines()


def main() -> None:
    configure_logging()
    # An exception rolls back the transaction and deletes the staging files.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    request = msgspec.json.decode(sys.argv[1], type=JobRequest)
    if sys.platform != "win32":
        os.nice(15)
    try:
        lines = _run_job(Home(Path(request.home)), request.kind, list(map(Path, request.paths)))
    except (BerrypickError, OSError, sqlite3.Error) as error:
        _print_status(JobStatus("failed", lines=[str(error)]))
    else:
        _print_status(JobStatus("done", lines=lines))


if __name__ == "__main__":
    main()
