"""Groups a merged study's participants by design, and estimates each group's effects."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import islice

from berrypick.store import study_measures
from berrypick.store.database import Connection
from berrypick.store.study import Row, iterate_view_rows
from berrypick.study.effects import ConditionEffect, apply_holm_correction, estimate_effects


@dataclass
class Cohort:
    """The participants whose study files had the same design and the same condition ids.

    `trials` holds their rows of `trial_measures` that have a condition. `units` holds the
    compared rows: the finished trials, or else the participants' own tasks.
    """

    conditions: list[str]
    paired: bool
    participants: list[Row] = field(default_factory=list)
    trials: list[Row] = field(default_factory=list)
    units: list[Row] = field(default_factory=list)
    effects: list[ConditionEffect] = field(default_factory=list)

    @property
    def versions(self) -> list[str]:
        return sorted({participant["study_version"] for participant in self.participants})

    @property
    def finished_trials(self) -> list[Row]:
        return [trial for trial in self.trials if trial["seconds"] is not None]


def _read_units(db: Connection, view: str) -> dict[str, list[Row]]:
    """Return the rows of `view` that have a condition, by participant."""
    units = defaultdict(list)
    for row in iterate_view_rows(db, view):
        if row["condition"] is not None:
            units[row["participant"]].append(row)
    return units


def _group_participants(participants: list[Row]) -> list[Cohort]:
    cohorts: dict[object, Cohort] = {}
    for participant in sorted(participants, key=lambda row: row["consented_at"]):
        conditions, design = json.loads(participant["all_conditions"]), participant["design"]
        cohort = cohorts.setdefault(
            (design, frozenset(conditions)), Cohort(conditions, design == "within")
        )
        cohort.participants.append(participant)
    return sorted(cohorts.values(), key=lambda cohort: -len(cohort.participants))


def analyse_cohorts(db: Connection, participants: list[Row]) -> list[Cohort]:
    """Return the cohorts, largest first. Their p-values are corrected together."""
    cohorts = _group_participants(participants)
    trials, tasks = _read_units(db, "trial_measures"), _read_units(db, "task_measures")
    for cohort in cohorts:
        names = [participant["participant"] for participant in cohort.participants]
        cohort.trials = [row for name in names for row in trials[name]]
        own_tasks = [row for name in names for row in tasks[name]]
        cohort.units = cohort.finished_trials if cohort.trials else own_tasks
        # An answer about the whole study is the same under all of a participant's conditions.
        skipped_questions = study_measures.get_study_level_questions(db) if cohort.paired else []
        measures = study_measures.extract_observations(cohort.units, skipped_questions)
        for measure, observations in measures.items() if cohort.conditions[1:] else ():
            cohort.effects += estimate_effects(
                measure, observations, cohort.conditions, paired=cohort.paired
            )
    corrected = iter(apply_holm_correction([e for cohort in cohorts for e in cohort.effects]))
    for cohort in cohorts:
        cohort.effects = list(islice(corrected, len(cohort.effects)))
    return cohorts
