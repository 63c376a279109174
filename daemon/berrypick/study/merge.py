"""Merges bundles into the researcher's database, keeping only each participant's latest."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import asdict
from pyrage import x25519

from berrypick.errors import BerrypickError
from berrypick.store import merged_study
from berrypick.store.database import Connection
from berrypick.study.bundle import decrypt_bundle, read_key

MergeOutcome = Literal["added", "updated", "already there", "skipped"]


class MergeResult(NamedTuple):
    """`detail` is the participant, or why the bundle was skipped."""

    path: Path
    outcome: MergeOutcome
    detail: str


def _merge_bundle(db: Connection, path: Path, key: x25519.Identity) -> MergeResult:
    header, chunks = decrypt_bundle(path, key)
    if (study_id := merged_study.get_study_id(db)) not in (None, header.study):
        raise BerrypickError(f"it belongs to the study {header.study!r}, not {study_id!r}")
    latest_number = merged_study.get_latest_bundle_number(db, header.participant)
    if header.bundle <= latest_number:
        return MergeResult(path, "already there", header.participant)
    participant_row = {
        name: json.dumps(value) if isinstance(value, list | dict) else value
        for name, value in asdict(header).items()
        if name != "format"
    }
    merged_study.replace_participant(db, participant_row, chunks)
    return MergeResult(path, "updated" if latest_number else "added", header.participant)


def merge_bundles(
    bundles: Iterable[Path], key_file: Path, output_path: Path
) -> Iterator[MergeResult]:
    """Merge `bundles` (files, or directories of files) into `output_path`, yielding each result.

    A newly created database is deleted if no bundle was merged.
    """
    key, output_existed = read_key(key_file), output_path.exists()
    paths = [
        path
        for argument in bundles
        for path in (sorted(argument.glob("[!.]*")) if argument.is_dir() else [argument])
        if path.resolve() not in (output_path.resolve(), key_file.resolve())
    ]
    output_path.parent.mkdir(parents=True, exist_ok=True)
    with merged_study.open_merged_database(output_path) as db:
        for path in paths:
            try:
                yield _merge_bundle(db, path, key)
            except (BerrypickError, OSError) as error:
                yield MergeResult(path, "skipped", str(error))
        is_empty = merged_study.get_study_id(db) is None
    if is_empty and not output_existed:
        output_path.unlink()
