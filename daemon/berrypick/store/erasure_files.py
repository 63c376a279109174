"""Classifies the files in a home by what an erasure may do to them."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from berrypick.config.home import Home
from berrypick.store.read_only import is_event_log, passes_integrity_check

_SIDECAR_SUFFIXES = ("-wal", "-shm", "-journal", ".lock")
_BACKUP_NAME = re.compile(r"(berrypick|damaged)-[\d-]+\.db")
# The optional parts are those of a temporary file of `write_private_file`.
_MODEL_NAME = re.compile(r"\.?(intent\.json|intent-trained|youtube\.json)(\.\d+)?")
_DATA_SUFFIXES = {".db", ".sqlite", ".jsonl", ".gz", ".csv", ".parquet"}


@dataclass
class HomeFiles:
    """The files, other than the main log, that may contain history.

    `logs` may be in use, `backups` are not. Only `generated_backups` and `damaged_backups`
    have names that Berrypick chose, so only they may be deleted.
    """

    logs: list[Path] = field(default_factory=list)
    backups: list[Path] = field(default_factory=list)
    generated_backups: list[Path] = field(default_factory=list)
    damaged_backups: list[Path] = field(default_factory=list)
    foreign: list[Path] = field(default_factory=list)


def list_model_files(home: Home) -> list[Path]:
    return [path for path in home.models_directory.glob("*") if _MODEL_NAME.fullmatch(path.name)]


def classify_files(home: Home) -> HomeFiles:
    temporary_directories = (home.root / "drafts", home.transfers_directory)
    paths = {
        path
        for path in home.root.rglob("*")
        if path.is_file() and not any(map(path.is_relative_to, temporary_directories))
    }
    sidecars = {Path(f"{path}{suffix}") for path in paths for suffix in _SIDECAR_SUFFIXES}
    files = HomeFiles()
    for path in sorted(paths - sidecars - {home.database_path, *list_model_files(home)}):
        if home.backups_directory.name in path.relative_to(home.root).parts[:-1]:
            _classify_backup(path, files)
        elif path.suffix == ".db" and is_event_log(path):
            files.logs.append(path)
        elif path.suffix in _DATA_SUFFIXES or path.is_relative_to(home.models_directory):
            files.foreign.append(path)
    return files


def _classify_backup(path: Path, files: HomeFiles) -> None:
    is_generated = _BACKUP_NAME.fullmatch(path.name)
    if not path.name.startswith("damaged-") and is_event_log(path) and passes_integrity_check(path):
        files.backups.append(path)
        if is_generated:
            files.generated_backups.append(path)
    else:
        (files.damaged_backups if is_generated else files.foreign).append(path)


def delete_database(path: Path) -> None:
    for suffix in ("", *_SIDECAR_SUFFIXES):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
