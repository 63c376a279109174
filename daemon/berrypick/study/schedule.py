"""Assigns conditions and tasks deterministically, from the study's seed and a participant code."""

import re
import unicodedata
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple, TypeVar

from berrypick.study.definition import AssignedTask, Condition, Study

T = TypeVar("T")


class Trial(NamedTuple):
    task: AssignedTask
    condition: Condition | None


def hash_to_fraction(*keys: object) -> float:
    """Hash `keys` to a float in [0, 1). Unlike `random`, it is stable across Python versions."""
    return int.from_bytes(sha256(" ".join(map(str, keys)).encode()).digest()[:6]) / 2**48


def _parse_participant_index(code: str) -> int:
    """Return the trailing number of `code` minus 1 (6 for "P07"), or else a hash of `code`."""
    normalized = unicodedata.normalize("NFKC", code).strip().casefold()
    digits = re.search(r"\d{1,9}$", normalized)
    return int(digits[0]) - 1 if digits else int(hash_to_fraction(normalized) * 10**9)


def _build_williams_square(size: int) -> list[list[int]]:
    """Return a balanced Latin square: each position and each adjacent pair is equally frequent."""
    first_row = [(index + 1) // 2 if index % 2 else -index // 2 for index in range(size)]
    rows = [[(item + shift) % size for item in first_row] for shift in range(size)]
    return rows + [row[::-1] for row in rows] * (size % 2)


def _counterbalance_items(items: Sequence[T], participant_index: int, *seed: object) -> list[T]:
    """Reorder `items`. Each block of participants uses every row of the square once, shuffled."""
    rows = _build_williams_square(len(items))
    block, offset = divmod(participant_index, len(rows))
    row = sorted(range(len(rows)), key=lambda index: hash_to_fraction(*seed, block, index))[offset]
    return [items[index] for index in rows[row]]


def _order_conditions(study: Study, participant_index: int) -> list[Condition]:
    """Give each block of as many participants as conditions the rows of one Latin square.

    For an odd count, blocks alternate between the two halves of the Williams design.
    """
    size = len(study.conditions)
    block, offset = divmod(participant_index, size)
    rows = _build_williams_square(size)[block % 2 * (size % 2) * size :][:size]
    row = sorted(rows, key=lambda row: hash_to_fraction(study.seed, "conditions", block, row[0]))
    return [study.conditions[index] for index in row[offset]]


def assign_conditions(study: Study, code: str) -> list[Condition]:
    participant_index = _parse_participant_index(code)
    if study.design == "within" and study.schedule_version == 1:
        return _counterbalance_items(study.conditions, participant_index, study.seed, "conditions")
    if study.design == "within":
        return _order_conditions(study, participant_index)
    block, offset = divmod(participant_index, len(study.conditions))
    return [
        sorted(study.conditions, key=lambda c: hash_to_fraction(study.seed, block, c.id))[offset]
    ]


def may_be_confounded(study: Study) -> bool:
    """Whether the schedule leaves it to chance which tasks are done under which condition."""
    is_partitioned = study.design == "within" and not study.repeat_tasks
    has_contrast = len(study.conditions) > 1 and bool(study.tasks)
    return study.schedule_version == 1 and is_partitioned and has_contrast


def assign_trials(study: Study, code: str) -> list[Trial]:
    if not study.tasks:
        return []
    conditions = assign_conditions(study, code)
    order_index = _parse_participant_index(code)
    if study.schedule_version > 1:
        # A block shares one order of tasks, so each task meets each condition in each block.
        order_index //= len(study.conditions)
    tasks = _counterbalance_items(study.compared_tasks, order_index, study.seed, "tasks")
    trials = [Trial(task, None) for task in study.tasks if task.once]
    tasks_per_condition = len(tasks) // len(conditions)
    for index, condition in enumerate(conditions):
        condition_tasks = (
            tasks
            if study.repeat_tasks
            else tasks[index * tasks_per_condition : (index + 1) * tasks_per_condition]
        )
        trials += [Trial(task, condition) for task in condition_tasks]
    return trials
