"""Builds weighted training examples from the user's finished tasks."""

from typing import NamedTuple

from berrypick.activity_periods import IDLE_SECONDS
from berrypick.intent.parameters import BEHAVIOUR, FUSION, LABELLING
from berrypick.opinion import Opinion
from berrypick.protocol.fields import Intent
from berrypick.store.database import Connection
from berrypick.store.intent import FinishedTask, get_finished_tasks, get_last_activity_time
from berrypick.tasks.model import VIDEO_SITE


class TrainingExample(NamedTuple):
    """A labelled task. `opinions` are those of its last verdict, by observer id."""

    task: str
    at: float
    query: str
    intent: Intent
    weight: float
    opinions: dict[str, Opinion]


def _infer_intent(task: FinishedTask) -> Intent | None:
    if task.site == VIDEO_SITE or task.verdict.intent == "repeat":
        return None
    if "struggling" in task.verdict.observers:
        return "lookup"
    if task.read >= LABELLING.min_exploratory_reads or (
        task.queries >= LABELLING.min_exploratory_queries
        and task.opened >= LABELLING.min_exploratory_clicks
    ):
        return "exploratory"
    # A search without a click may have been abandoned, so it gets no label.
    is_short = task.queries == task.opened == 1 and task.seconds <= LABELLING.max_lookup_seconds
    return "lookup" if is_short else None


def _label_task(task: FinishedTask) -> tuple[Intent, float] | None:
    """Return the label of `task` and its weight, or None if it has no label."""
    if task.correction:
        return task.correction, LABELLING.corrected_weight
    predicted = task.verdict.intent
    # Corrections of similar tasks take precedence over a label inferred from behaviour.
    if "corrections" not in task.verdict.observers and (inferred := _infer_intent(task)):
        return inferred, LABELLING.inferred_weight
    return None if predicted == "unsure" else (predicted, LABELLING.uncorrected_weight)


def _decode_opinion(masses: list[float]) -> Opinion:
    return Opinion(
        tuple(masses[:-1]), max(masses[-1], LABELLING.min_uncertainty), FUSION.base_rates
    )


def load_training_examples(db: Connection) -> list[TrainingExample]:
    """Return an example for each finished task that has a label, oldest first."""
    tasks = get_finished_tasks(
        db,
        get_last_activity_time(db) - IDLE_SECONDS,
        BEHAVIOUR.min_read_seconds,
        LABELLING.max_tasks,
    )
    examples, weight_decay = [], 1.0
    for task in reversed(tasks):
        if label := _label_task(task):
            intent, weight = label
            opinions = {
                name: _decode_opinion(masses) for name, masses in task.verdict.observers.items()
            }
            weight *= 1 if task.correction else weight_decay
            examples.append(
                TrainingExample(task.id, task.started_at, task.query, intent, weight, opinions)
            )
        if task.correction:
            weight_decay *= LABELLING.decay_per_correction
    return examples[::-1]
