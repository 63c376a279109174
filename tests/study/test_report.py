import json
import random

import pytest

from berrypick.store.study_measures import Observation
from berrypick.study.effects import apply_holm_correction, estimate_effects
from berrypick.study.merge import merge_bundles
from berrypick.study.report import build_study_report
from tests.study.participants import StudyFixture, simulate_cohort
from tests.support import run_cli


def build_simulated_report(tmp_path, design, lift):
    lab = StudyFixture(
        tmp_path, design=design, seed=1, ask_share=1, ask_a_day=100, title="<b>Moss</b>"
    )
    list(merge_bundles(simulate_cohort(lab, 12, lift, seed=1), lab.key, lab.merged))
    return lab, {section.title: section for section in build_study_report(lab.merged).sections}


@pytest.mark.parametrize("design", ["within", "between"])
def test_a_planted_effect_is_recovered_and_no_other(tmp_path, design):
    _, sections = build_simulated_report(tmp_path, design, lift=1.5)
    section = sections["Effects by condition"]
    assert section.text.startswith("“Answer: satisfaction” is higher under adaptive. Each")
    (difference,) = (row[4] for row in section.tables[0].rows if "satisfaction" in row[0])
    assert 0 < difference.low < 1.5 < difference.high


def test_no_effect_is_reported_where_there_is_none(tmp_path):
    lab, sections = build_simulated_report(tmp_path, "within", lift=0)
    assert sections["Effects by condition"].text.startswith("No effect was found.")
    assert sections["Accuracy against reported intents"].text.startswith("96 tasks")
    assert [row[2:4] for row in sections["Data quality"].tables[0].rows] == [[8, 2]] * 12
    run_cli("study", "report", lab.merged)
    html = lab.merged.with_suffix(".html").read_text()
    assert html.count("<svg") == 2 and "<b>Moss" not in html
    evaluated = json.loads(run_cli("evaluate", lab.merged, "--format", "json"))
    assert (sum(evaluated["labels"].values()), evaluated["groups"]) == (96, 12)


@pytest.mark.parametrize("paired", [True, False])
def test_the_false_positive_rate_is_controlled(paired):
    rng = random.Random(0)

    def sample_effects():
        observations = [Observation(f"{n}", c, rng.expovariate(1)) for c in "ab" for n in range(8)]
        return estimate_effects("measure", observations, ["a", "b"], paired=paired)

    studies = ([e for _ in range(6) for e in sample_effects()] for _ in range(100))
    has_false_positive = [
        any(effect.is_significant for effect in apply_holm_correction(effects))
        for effects in studies
    ]
    assert sum(has_false_positive) <= 8


def test_a_report_needs_a_merged_study(home):
    run_cli("sql", "select 1")
    assert "not a merged study" in run_cli(
        "study", "report", home.database_path, expected_exit_code=1
    )
