"""Converts a labelled search log to labelled tasks by replaying it."""

from dataclasses import replace
from pathlib import Path

from berrypick.evaluation.progress import track_progress
from berrypick.intent.berry_picking import compute_task_features, get_search_steps
from berrypick.protocol.fields import INTENTS
from berrypick.search_log.format import Session, read_sessions
from berrypick.search_log.replay import ReplayResult, replay_sessions
from berrypick.store.labelled_tasks import LabelledTask, Prediction
from berrypick.text.terms import casefold_text, get_query_key


class LabelledSession(Session, kw_only=True):
    label: str | None = None
    group: str | int | None = None

    def __post_init__(self) -> None:
        self.label = casefold_text(self.label or "")
        if self.label and self.label not in INTENTS:
            raise ValueError(f"the label {self.label!r} is not lookup, exploratory or repeat")


def _get_group(session: LabelledSession, index: int) -> str:
    """Return the group of `session`. It defaults to the first query, and then to `index`."""
    explicit_group = "" if session.group is None else casefold_text(str(session.group))
    return explicit_group or get_query_key(session.interactions[0].query or "") or f"line {index}"


def _build_labelled_task(
    index: int, session: LabelledSession, results: list[ReplayResult]
) -> LabelledTask | None:
    if not results:
        return None
    task = results[-1].page.task
    label = next((intent for intent in INTENTS if intent == session.label), task.correction)
    predictions = [
        Prediction(verdict.intent, verdict.p["exploratory"])
        for verdict in (*(step.verdict for step in results), task.verdict)
        if verdict and not verdict.corrected
    ]
    if not label or not predictions:
        return None
    # The label covers the whole session, so the features ignore the engine's segmentation.
    features = compute_task_features(
        get_search_steps(replace(task, pages=[step.page for step in results]))
    )
    return LabelledTask(
        label, _get_group(session, index), features, predictions[0], predictions[-1]
    )


def read_labelled_tasks(path: Path) -> list[LabelledTask]:
    """Return a task for each session with a label or correction. The others are only history."""
    sessions = list(read_sessions(path, LabelledSession))
    replayed = track_progress(replay_sessions(sessions), "Replaying", len(sessions))
    return [task for step in replayed if (task := _build_labelled_task(*step))]
