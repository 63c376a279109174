"""Simulates the merged rows of a study with assigned tasks, under the real schedule."""

import math

import numpy as np

from berrypick.store import merged_study
from berrypick.store.bundle_tables import TABLES
from berrypick.study.definition import AssignedTask, Condition, Study
from berrypick.study.report import build_study_report
from berrypick.study.schedule import assign_trials
from tests.support import NEW_YEAR


def make_study(seed, task_count=2, conditions=("plain", "adaptive"), **changes):
    defaults = {"design": "within", "repeat_tasks": False, "schedule_version": 2, "version": "1"}
    return Study(
        id="simulated",
        title="Simulated",
        contact="-",
        consent="-",
        public_key="-",
        sites=("google",),
        text="features",
        seed=seed,
        conditions=tuple(Condition(id=name, mode="log") for name in conditions),
        tasks=tuple(AssignedTask(id=f"t{n}", prompt="-") for n in range(task_count)),
        **defaults | changes,
    )


def simulate_trial(rng, rows, keys, start, difficulty, effect):
    """Append the pages, visits and answer of a trial to `rows`, and return its end time."""
    at = start
    for index in range(1 + rng.poisson(1.5 * math.exp(difficulty - effect / 2))):
        page, at = f"{keys['trial']}-{index}", at + rng.lognormal(2.5, 0.5)
        scroll_depth = rng.beta(2 * math.exp(difficulty), 3)
        rows["pages"].append(
            keys
            | {"id": page, "opened_at": at, "page_number": 1, "query_terms": 2, "status": "results"}
            | {"scroll_depth": scroll_depth}
        )
        for _ in range(rng.poisson(1.2)):
            at += rng.lognormal(1.5 + difficulty / 2, 0.6)
            dwell, rank = rng.lognormal(3.4 - difficulty / 2, 0.9), 1 + rng.poisson(1.5)
            visit = {"page_id": page, "opened_at": at, "shown_rank": int(rank)}
            rows["visits"].append(visit | {"attended_seconds": dwell})
            at += dwell
    score = min(5, max(1, round(3.2 - difficulty + effect + rng.normal(0, 0.7))))
    rows["answers"].append(keys | {"question": "rating", "kind": "satisfaction", "score": score})
    return at


def add_participants(path, study, codes, rng, effect=0, dropout_rate=0):
    """Merge simulated participants into `path`. Later conditions add `effect` to the rating.

    The last task is much harder than the first. Participants differ, and improve with practice.
    """
    difficulties = {
        task.id: 1.2 * n / max(1, len(study.tasks) - 1) for n, task in enumerate(study.tasks)
    }
    conditions = ", ".join(f'"{condition.id}"' for condition in study.conditions)
    with merged_study.open_merged_database(path) as db:
        db.execute("pragma synchronous = off")
        for code in codes:
            rows, at, skill = {name: [] for name in TABLES}, NEW_YEAR, rng.normal(0, 0.3)
            for number, (task, condition) in enumerate(assign_trials(study, str(code)), 1):
                if number > 1 and rng.random() < dropout_rate:
                    break
                keys, start = {"trial": number, "condition": condition.id}, at
                difficulty = difficulties[task.id] - skill - 0.05 * number
                is_treated = condition != study.conditions[0]
                at = simulate_trial(rng, rows, keys, start, difficulty, effect * is_treated)
                rows["trials"].append(keys | {"task": task.id, "started_at": start, "ended_at": at})
            participant = dict.fromkeys(merged_study.PARTICIPANT_COLUMNS, 0) | {
                "participant": f"p-{code}",
                "study": study.id,
                "title": study.title,
                "study_version": study.version,
                "study_digest": study.digest,
                "design": study.design,
                "all_conditions": f"[{conditions}]",
                "conditions": "[]",
                "collect": None,
                "consented_at": NEW_YEAR,
                "ended_at": at,
            }
            chunks = [
                (name, [tuple(map(row.get, TABLES[name].columns)) for row in table_rows])
                for name, table_rows in rows.items()
            ]
            merged_study.replace_participant(db, participant, chunks)


def find_reported_effects(path, seed, participant_count, effect=0, dropout_rate=0, **design):
    """Simulate a study into the new file `path`, and return the effects that its report names."""
    rng, codes = np.random.default_rng(seed), range(1, participant_count + 1)
    add_participants(path, make_study(seed, **design), codes, rng, effect, dropout_rate)
    text = build_study_report(path).sections[0].text
    path.unlink()
    return [sentence for sentence in text.split(". ") if sentence.startswith("“")]
