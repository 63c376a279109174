import subprocess
import sys
from pathlib import Path

import msgspec
import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from berrypick.cli import main
from berrypick.intent.query.features import FEATURE_COUNT, extract_query_features
from berrypick.intent.query.model import WEIGHTS_FILE, QueryModelWeights, predict_exploratory
from berrypick.intent.query.training import CORPUS_FILE, read_examples
from berrypick.text.terms import get_query_key

EVERYDAY = read_examples(Path(__file__).with_name("everyday.csv"))


def test_everyday_queries_were_not_trained_on():
    trained = {get_query_key(example.query) for example in read_examples(CORPUS_FILE)}
    assert [example for example in EVERYDAY if get_query_key(example.query) in trained] == []


@pytest.mark.parametrize("english", [True, False])
def test_model_separates_everyday_queries(english):
    examples = [example for example in EVERYDAY if (example.language == "en") == english]
    truth = np.array([example.label == "exploratory" for example in examples])
    p = np.array([predict_exploratory(example.query) for example in examples])
    p_of_truth = np.where(truth, p, 1 - p)
    assert roc_auc_score(truth, p) >= 0.95
    assert np.mean(p_of_truth > 0.7) >= 0.75
    assert np.mean(p_of_truth < 0.3) <= 0.05


def test_build_model_reproduces_the_shipped_weights(tmp_path):
    result = CliRunner().invoke(main, ["build-model", "--out", str(tmp_path / "weights.json")])
    assert result.exit_code == 0, result.output
    built, shipped = (
        msgspec.json.decode(path.read_bytes(), type=QueryModelWeights)
        for path in (tmp_path / "weights.json", WEIGHTS_FILE)
    )
    # One unit in the last decimal kept, for a value that another processor rounds the other way.
    for actual, expected in [(built.full, shipped.full), (built.form_only, shipped.form_only)]:
        assert [actual.bias, *actual.coefficients] == pytest.approx(
            [expected.bias, *expected.coefficients], abs=1.5e-4
        )


@given(st.text())
def test_any_text_has_bounded_features_and_a_probability(query):
    features = extract_query_features(query)
    assert features.shape == (FEATURE_COUNT,)
    assert np.abs(features).max() < 2
    assert 0 < predict_exploratory(query) < 1


@pytest.mark.parametrize("query", ["", "  ", "???", "🙂"])
def test_query_without_words_has_even_odds(query):
    assert predict_exploratory(query) == 0.5


def test_case_width_and_spacing_do_not_matter():
    assert predict_exploratory(" Ｈistory  OF tea ") == predict_exploratory("history of tea")


def test_scoring_does_not_load_scikit_learn():
    script = (
        "import sys; from berrypick.intent.query.model import predict_exploratory as p;"
        "p('tide table'); sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
