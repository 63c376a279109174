import json
import random
import sqlite3
from contextlib import closing

import pytest
from sklearn.metrics import roc_auc_score

from berrypick.durations import DAY
from berrypick.evaluation.experiment import evaluate_intent
from berrypick.evaluation.intent_report import build_intent_report
from berrypick.evaluation.labelled_log import read_labelled_tasks
from berrypick.evaluation.report import render_html, render_text
from berrypick.intent.query.training import read_examples
from berrypick.protocol.actions import Corrected
from berrypick.store.database import open_database
from berrypick.store.labelled_tasks import read_corrected_tasks
from tests.support import REFERENCE_DIRECTORY, ROOT, Searcher, needs_reference, run_cli

SUBJECTS = ["kelp", "tin", "opera", "bees", "maps", "salt", "chess", "wool", "tides", "ink"]


def write_log(path, lines):
    path.write_text("".join(json.dumps({"id": n, **line}) + "\n" for n, line in enumerate(lines)))
    return path


def build_session(query, label, **fields):
    return {"label": label, "interactions": [{"query": query}], **fields}


@pytest.fixture
def queries(tmp_path):
    lines = [build_session(f"{subject} login", "lookup") for subject in SUBJECTS]
    lines += [build_session(f"history of {subject}", " Exploratory") for subject in SUBJECTS]
    return write_log(tmp_path / "queries.jsonl", [*lines, build_session("no label", None)])


@pytest.fixture(scope="module")
def synthetic_evaluation(tmp_path_factory):
    """The evaluation of simulated tasks whose label affects only the depth of the clicked URLs."""
    rng, lines = random.Random(0), []
    for subject in SUBJECTS:
        for _ in range(3):
            steps = [(t * rng.randint(20, 29), rng.choice(SUBJECTS)) for t in range(2)]
            for label, depth in (("lookup", 1), ("exploratory", 4)):
                click = {"url": "https://a.example" + "/x" * (depth + rng.randint(0, 1))}
                interactions = [
                    {"t": t, "query": f"{subject} {word}", "clicks": [click]} for t, word in steps
                ]
                lines.append({"label": label, "group": subject, "interactions": interactions})
    log = write_log(tmp_path_factory.mktemp("log") / "planted.jsonl", lines)
    return evaluate_intent(log.name, read_labelled_tasks(log))


def test_only_the_informative_feature_is_predictive(synthetic_evaluation):
    classifiers = synthetic_evaluation.classifiers
    assert [len(row) for row in classifiers.by_features.values()] == [5] * 7
    for combination, row in classifiers.by_features.items():
        for scores in row.values():
            if "information source" in combination:
                assert scores.auc.low > 0.9
            else:
                assert scores.auc.value == pytest.approx(0.5, abs=0.05)
    assert len(classifiers.without_feature) == 9
    assert [name for name, s in classifiers.without_feature.items() if s.auc.value < 0.9] == ["UDP"]
    assert synthetic_evaluation.correlations["udp"]["exploratory"] > 0.9
    assert synthetic_evaluation.correlations["udv"]["exploratory"] is None


def test_the_report_has_three_plots_loads_nothing_and_fits_a_terminal(synthetic_evaluation):
    page, text = (
        render_html(build_intent_report(synthetic_evaluation)),
        render_text(build_intent_report(synthetic_evaluation), 80),
    )
    assert page.count("<svg") == 3
    assert not any(markup in page for markup in ("<script", "src=", "href=", "url("))
    assert "neural network 1.000 (1.00 to 1.00) 1.000 (1.00 to 1.00)" in text


def test_engine_scores_match_replay_output(queries):
    result = json.loads(run_cli("evaluate", queries, "--format", "json"))
    predicted = [json.loads(row) for row in run_cli("replay", queries).splitlines()][:20]
    first = result["engine"]["first verdict"]
    p = [row["p"]["exploratory"] for row in predicted]
    truth = [False] * 10 + [True] * 10
    assert result["labels"] == {"lookup": 10, "exploratory": 10}
    assert first["scores"]["auc"]["value"] == pytest.approx(roc_auc_score(truth, p))
    assert first["scores"]["brier"]["value"] == pytest.approx(
        sum((a - b) ** 2 for a, b in zip(p, truth, strict=True)) / 20
    )
    assert result["classifiers"] is None
    assert "reformulations or clicks" in result["skipped"]


@pytest.mark.parametrize(
    ("name", "start"), [("r.HTML", "<!doctype"), ("r.json", "{"), ("r.txt", "Intent evaluation")]
)
def test_output_extension_selects_format(queries, tmp_path, name, start):
    run_cli("evaluate", queries, "--out", tmp_path / name)
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)


def test_lines_without_a_group_are_grouped_by_their_first_query(tmp_path):
    lines = [build_session(query, "lookup") for query in ("tide table", "Table tide", "kelp", None)]
    lines += [build_session("kelp", "repeat", group=group) for group in (0, "0")]
    groups = [task.group for task in read_labelled_tasks(write_log(tmp_path / "log.jsonl", lines))]
    assert [groups.index(group) for group in groups] == [0, 0, 2, 3, 4, 4]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (
            [build_session("a", "lookup"), build_session("b", "other")],
            "line 2: the label 'other' is not",
        ),
        ([build_session("a", ""), {"label": "lookup", "interactions": []}], "has no task with"),
    ],
)
def test_unscorable_log_reports_the_cause(tmp_path, lines, message):
    assert message in run_cli(
        "evaluate", write_log(tmp_path / "log.jsonl", lines), expected_exit_code=1
    )


def test_the_input_is_never_overwritten(queries):
    assert "would overwrite" in run_cli("evaluate", queries, "--out", queries, expected_exit_code=1)


def test_with_no_corrections_there_is_nothing_to_evaluate(home):
    assert "not corrected a verdict yet" in run_cli("evaluate", expected_exit_code=1)
    assert not home.root.exists()


@pytest.fixture
def corrected(home):
    """The original verdict of a corrected task. The database also has an uncorrected task."""
    with closing(open_database(home.create().database_path)) as db:
        searcher = Searcher(db)
        searcher.search("kelp farming history")
        searcher.advance_clock(DAY)
        page = searcher.search("bank login")
        predicted = page.task.verdict
        searcher.send_events(Corrected(at=searcher.now + 1, page=page.id, intent="exploratory"))
        searcher.open_result(page, 1)
    return predicted


def test_correction_is_the_label_and_not_the_prediction(home, corrected):
    (task,) = read_corrected_tasks(home.database_path)
    assert task.label == "exploratory"
    assert task.first == task.last == ("lookup", pytest.approx(corrected.p["exploratory"]))
    result = json.loads(run_cli("evaluate", "--format", "json"))
    assert result["engine"]["last verdict"]["verdicts"] == {"exploratory": {"lookup": 1}}
    assert "were not run" in run_cli("evaluate").lower()


def test_an_exported_log_is_labelled_by_its_corrections(corrected, tmp_path):
    run_cli("export", "--out", tmp_path / "mine.jsonl")
    (task,) = read_labelled_tasks(tmp_path / "mine.jsonl")
    assert (task.label, task.last.intent) == ("exploratory", "lookup")


def test_ranking_report_supports_html(corrected):
    assert run_cli("evaluate", "--ranking", "--format", "html").startswith("<!doctype")


def test_foreign_database_is_rejected_and_unchanged(tmp_path):
    other = tmp_path / "other.db"
    with closing(sqlite3.connect(other)) as db:
        db.execute("create table pets (name)")
    before = other.read_bytes()
    assert "is not a Berrypick database" in run_cli("evaluate", other, expected_exit_code=1)
    assert other.read_bytes() == before


def test_three_in_four_everyday_queries_get_the_right_verdict(tmp_path):
    examples = read_examples(ROOT / "tests" / "intent" / "query" / "everyday.csv")
    log = write_log(tmp_path / "log.jsonl", [build_session(e.query, e.label) for e in examples])
    correct = [task.first.intent == task.label for task in read_labelled_tasks(log)]
    assert sum(correct) >= 0.75 * len(examples)


@needs_reference
def test_auc_on_held_out_real_queries():
    log = REFERENCE_DIRECTORY / "logs" / "queries-orcas-i.jsonl.gz"
    result = json.loads(run_cli("evaluate", log, "--format", "json"))
    assert result["engine"]["first verdict"]["scores"]["auc"]["value"] >= 0.72
