"""Reads tasks with a known intent from a home's database or a merged study.

It uses only views, which the two have in common.
"""

import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from berrypick.errors import BerrypickError
from berrypick.protocol.decisions import BERRY_PICKING_COLUMNS
from berrypick.protocol.fields import Intent, VerdictIntent
from berrypick.store.merged_study import is_merged
from berrypick.store.read_only import open_snapshot

_ParticipantTask = tuple[str | None, str]


class Prediction(NamedTuple):
    """A verdict's `intent`, and its probability `p` of exploratory."""

    intent: VerdictIntent
    p: float


class LabelledTask(NamedTuple):
    """`first` and `last` are predicted verdicts, never ones set by a correction."""

    label: Intent
    group: str
    features: dict[str, float]
    first: Prediction
    last: Prediction


def is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def read_corrected_tasks(path: Path) -> list[LabelledTask]:
    """Read the labelled tasks in `path`, grouped by participant in a study, else by thread."""
    with open_snapshot(path) as db:
        try:
            return list(_iterate_labelled_tasks(db))
        except sqlite3.Error as error:
            raise BerrypickError(f"{path} holds no verdicts to evaluate: {error}.") from error


def _iterate_labelled_tasks(db: sqlite3.Connection) -> Iterator[LabelledTask]:
    participant_column, label_column = "null", "correction"
    if is_merged(db):
        # Corrections are biased towards misclassified tasks; a study's labels are not.
        participant_column, label_column = (
            "participant",
            "coalesce(reported_intent, assigned_intent)",
        )
    labels = {
        (participant, task): (label, str(thread if participant is None else participant))
        for participant, task, thread, label in db.execute(
            f"""select {participant_column}, id, thread_id, {label_column} from tasks
            where {label_column} is not null"""
        )
    }
    first: dict[_ParticipantTask, Prediction] = {}
    last: dict[_ParticipantTask, Prediction] = {}
    for participant, task, intent, p in db.execute(
        f"""select {participant_column}, task_id, intent, p_exploratory from verdicts
        where not corrected and task_id in (select id from tasks where {label_column} is not null)
        order by at, id"""
    ):
        last[participant, task] = Prediction(intent, p)
        first.setdefault((participant, task), last[participant, task])
    for participant, task, *values in db.execute(
        f"""select {participant_column}, task_id, {", ".join(BERRY_PICKING_COLUMNS)}
        from berry_picking_tasks order by 1, 2"""
    ):
        if (key := (participant, task)) in labels and key in first:
            features = dict(zip(BERRY_PICKING_COLUMNS, values, strict=True))
            yield LabelledTask(*labels[key], features, first[key], last[key])
