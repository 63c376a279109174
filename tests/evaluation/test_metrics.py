import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from berrypick.evaluation.intervals import Estimate, bootstrap_estimates
from berrypick.evaluation.metrics import compute_calibration, compute_scores


def create_mean_statistic(values):
    return lambda weights: {"mean": weights @ values / weights.sum(axis=1)}


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 10)), max_size=30))
def test_scores_agree_with_scikit_learn_ties_included(cases):
    truth, tenths = map(np.array, zip((True, 9), (False, 3), *cases, strict=True))
    p = tenths / 10
    scores = compute_scores(truth, p, ["one group"] * len(p))
    assert scores.auc.value == pytest.approx(metrics.roc_auc_score(truth, p))
    assert scores.brier.value == pytest.approx(metrics.brier_score_loss(truth, p))
    for name in ("accuracy", "precision", "recall", "f1"):
        expected = getattr(metrics, f"{name}_score")(truth, p > 0.5)
        assert getattr(scores, name).value == pytest.approx(expected)


def test_auc_is_undefined_for_a_single_label():
    result = compute_scores(np.ones(6, bool), np.full(6, 0.9), list("abcdef"))
    assert (result.auc, result.accuracy) == (Estimate(None), Estimate(1, 1, 1))


def test_interval_width_matches_normal_approximation():
    values = np.random.default_rng(1).normal(size=400)
    mean = bootstrap_estimates(create_mean_statistic(values), list(map(str, range(400))))["mean"]
    assert mean.high - mean.low == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.1)


def test_copies_within_a_group_do_not_narrow_an_interval():
    values, groups = np.arange(8.0), np.array(list("abcdefgh"))
    copied = bootstrap_estimates(create_mean_statistic(values.repeat(50)), groups.repeat(50))
    assert copied == bootstrap_estimates(create_mean_statistic(values), groups)


def test_too_few_groups_give_no_interval():
    assert bootstrap_estimates(create_mean_statistic(np.arange(4.0)), list("abcd")) == {
        "mean": Estimate(1.5)
    }


def test_calibration_error_weighs_bins_by_count():
    result = compute_calibration(
        np.array([True, False, False, False, True]), np.array([0.25] * 4 + [1])
    )
    assert (result.error, [each.count for each in result.bins]) == (0, [4, 1])
    assert compute_calibration(
        np.array([True, False]), np.array([0.9, 0.9])
    ).error == pytest.approx(0.4)
