import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from berrypick.evaluation.classifiers import CLASSIFIERS, create_grouped_folds, predict_held_out

GROUPS = np.arange(60).repeat(5)
TRUTH = GROUPS % 3 == 0


def test_folds_test_each_task_once_and_separate_groups():
    folds = create_grouped_folds(TRUTH, GROUPS)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(TRUTH)))
    assert not any(set(GROUPS[train]) & set(GROUPS[test]) for train, test in folds)


def test_group_identity_does_not_leak_into_predictions():
    """A random split would score 1 here."""
    subject_only = np.random.default_rng(0).normal(size=(60, 4))[GROUPS]
    p = predict_held_out("random forest", subject_only, TRUTH, create_grouped_folds(TRUTH, GROUPS))
    assert 0.3 < roc_auc_score(TRUTH, p) < 0.7


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_constant_features_score_random_auc(classifier):
    p = predict_held_out(classifier, np.zeros((300, 2)), TRUTH, create_grouped_folds(TRUTH, GROUPS))
    assert roc_auc_score(TRUTH, p) == 0.5


@pytest.mark.parametrize("groups", [np.zeros(300), TRUTH], ids=["one group", "a group a label"])
def test_there_are_no_folds_when_one_would_have_a_single_label(groups):
    assert create_grouped_folds(TRUTH, groups) == []
