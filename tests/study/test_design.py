"""Counterbalancing, the trial model, and what the report says of designs and versions."""

from collections import Counter

import numpy as np
import pytest
from scipy import stats

from berrypick.evaluation.intervals import Estimate
from berrypick.evaluation.report import IntervalPlot, Report, Section, render_html
from berrypick.study.regression import ClusteredRegression
from berrypick.study.report import build_study_report
from berrypick.study.schedule import assign_trials
from tests.study.simulation import add_participants, find_reported_effects, make_study


def list_trials(study, participant_count):
    return [
        (position, task.id, condition.id)
        for code in range(1, participant_count + 1)
        for position, (task, condition) in enumerate(assign_trials(study, str(code)))
    ]


def get_sections(path):
    return {section.title: section for section in build_study_report(path).sections}


@pytest.mark.parametrize(("condition_count", "task_count"), [(2, 2), (2, 4), (3, 3), (4, 4)])
def test_tasks_conditions_and_order_are_balanced_for_every_seed(condition_count, task_count):
    for seed in range(30):
        study = make_study(seed, task_count, "abcd"[:condition_count])
        for block_count in (1, 2, 3):
            trials = list_trials(study, block_count * condition_count)
            for pairs in ([(t, c) for _, t, c in trials], [(p, c) for p, _, c in trials]):
                assert set(Counter(pairs).values()) == {block_count}
        order_count = task_count * (1 + task_count % 2)
        cells = Counter(list_trials(study, order_count * condition_count))
        assert len(cells) == task_count**2 * condition_count and len(set(cells.values())) == 1


def test_an_earlier_schedule_is_kept_and_reported_as_confounded(tmp_path):
    study = make_study(6, schedule_version=1)
    assert len({trial[1:] for trial in list_trials(study, 6)}) == 2
    add_participants(tmp_path / "m.db", study, range(1, 7), np.random.default_rng(0))
    sections = get_sections(tmp_path / "m.db")
    assert sections["Effects by condition"].text.startswith("The design is confounded")
    assert {row[4] for row in sections["Effects by condition"].tables[0].rows} == {"confounded"}
    assert sections["Design"].text.startswith("Tasks are confounded with conditions")


def test_a_harder_task_is_not_taken_for_an_effect(tmp_path):
    design = {"participant_count": 8, "task_count": 4, "schedule_version": 1}
    found = [find_reported_effects(tmp_path / "m.db", seed, **design) for seed in range(30)]
    # At a true rate of 5%, more than 4 of 30 has a probability of 1.6%.
    assert sum(map(bool, found)) <= 4


@pytest.mark.parametrize("design", ["within", "between"])
def test_a_planted_effect_is_found_despite_unequal_tasks(tmp_path, design):
    found = find_reported_effects(tmp_path / "m.db", 0, 24, 1, task_count=4, design=design)
    assert "“Answer: rating” is higher under adaptive" in found


def test_the_regression_reduces_to_the_t_tests():
    treated, reference = np.random.default_rng(0).normal(size=(2, 7))
    outcomes, is_treated = np.r_[treated, reference], np.repeat([1.0, 0.0], 7)
    predictors = np.column_stack([is_treated, np.ones(14)])
    for clusters, absorb, expected in (
        (list("abcdefg") * 2, True, stats.ttest_rel(treated, reference)),
        (list("abcdefghijklmn"), False, stats.ttest_ind(treated, reference)),
    ):
        model = ClusteredRegression(outcomes, predictors, clusters, absorb=absorb)
        value, standard_error, degrees_of_freedom = model.estimate_coefficient(0)
        assert value / standard_error == pytest.approx(expected.statistic)
        assert degrees_of_freedom == pytest.approx(expected.df)


def test_an_effect_that_rests_on_one_participant_has_no_interval():
    predictors = np.column_stack([[1, 0, 0, 0, 0], np.ones(5)])
    model = ClusteredRegression(np.array([9.0, 1, 2, 1, 2]), predictors, [*"abcde"], absorb=False)
    assert model.estimate_coefficient(0)[:2] == (pytest.approx(7.5), None)


def test_a_renamed_condition_drops_nobody_silently(tmp_path):
    path, rng = tmp_path / "m.db", np.random.default_rng(0)
    add_participants(path, make_study(1, conditions=("base", "adaptive"), version="2"), [8], rng)
    add_participants(path, make_study(1), range(1, 7), rng)
    add_participants(path, make_study(1), [7], rng, dropout_rate=1)
    sections = get_sections(path)
    first = sections["Effects by condition: version 1 (plain, adaptive)"]
    assert [row[2] for row in first.tables[0].rows if row[0] == "Queries a task"] == ["6 of 7"]
    assert first.text.endswith("two compared conditions: p-7.")
    assert "Effects by condition: version 2 (base, adaptive)" in sections
    assert [row[-1] for row in sections["Versions"].tables[0].rows] == [7, 1]


def test_a_plot_shows_whole_names():
    name, series = "Answer: how-well-did-the-suggestions-suit-you", "c" * 40
    plot = IntervalPlot("axis", {name: {series: Estimate(1), "d": Estimate(2)}}, 0)
    html = render_html(Report("", "", [Section("", "", plot=plot)]))
    assert ">Answer: how-well-did-<" in html and ">the-suggestions-suit-you<" in html
    assert 'viewBox="0 0 976 ' in html
