from contextlib import closing

import pytest

from berrypick.durations import DAY
from berrypick.engine import Engine
from berrypick.intent import training, user_model
from berrypick.intent.examples import load_training_examples
from berrypick.intent.schedule import is_training_due
from berrypick.protocol.actions import Corrected
from berrypick.protocol.settings import Settings
from berrypick.server.training_scheduler import TrainingScheduler
from berrypick.store.database import open_database, open_transaction
from tests.intent import simulated_users
from tests.support import Searcher, run_cli

LOOKUPS = [
    row["query"] for row in simulated_users.read_labelled_queries() if row["label"] == "lookup"
]


def simulate_tasks(searcher, queries, intent=None, read_ranks=()):
    """Run one task a day for `queries`, corrected to `intent`. Return the last correction."""
    for query in queries:
        searcher.advance_clock(DAY)
        page = searcher.search(query, None if read_ranks else [])
        for rank in read_ranks:
            searcher.open_result(page, rank, 40)
        if intent:
            searcher.send_events(event := Corrected(at=searcher.now, page=page.id, intent=intent))
    return event if intent else None


@pytest.mark.parametrize(
    "create_queries",
    [simulated_users.create_inverted_queries, simulated_users.create_length_labelled_queries],
)
def test_twenty_corrections_halve_the_errors_of_an_atypical_user(create_queries, tmp_path):
    before, after, task_count = simulated_users.count_errors_on_later_tasks(
        create_queries, tmp_path
    )
    assert before > task_count / 2
    assert after <= before / 2


def test_finished_tasks_are_labelled_from_behaviour(searcher):
    simulate_tasks(searcher, ["outlook login"], read_ranks=(1, 2, 3))
    simulate_tasks(searcher, ["history of jazz"], read_ranks=(4,))
    simulate_tasks(searcher, ["still going on"], read_ranks=(5,))
    labels = [(example.query, example.intent) for example in load_training_examples(searcher.db)]
    assert labels == [("outlook login", "exploratory"), ("history of jazz", "lookup")]


def test_training_uses_uncorrected_tasks(searcher, tmp_path):
    simulate_tasks(searcher, LOOKUPS[:25], read_ranks=(1, 2, 3))
    assert training.train_user_model(searcher.db, tmp_path).replaced
    assert (
        user_model.UserModel(user_model.load_user_parameters(tmp_path)).predict_exploratory(
            LOOKUPS[40]
        )
        > 0.7
    )


def test_model_with_higher_validation_loss_is_rejected(searcher, tmp_path):
    simulate_tasks(searcher, LOOKUPS[:14], "exploratory")
    simulate_tasks(searcher, LOOKUPS[14:21], "lookup")
    outcome = training.train_user_model(searcher.db, tmp_path)
    assert outcome.new_loss > outcome.current_loss
    assert (outcome.replaced, user_model.load_user_parameters(tmp_path)) == (False, None)


def test_a_model_is_never_tested_on_tasks_that_it_was_fitted_to(searcher, tmp_path):
    simulate_tasks(searcher, LOOKUPS[:12], "exploratory")
    assert training.train_user_model(searcher.db, tmp_path).replaced
    assert training.train_user_model(searcher.db, tmp_path) == training.TrainingOutcome(
        tasks=12, later=0
    )


def test_an_observer_that_is_corrected_loses_trust(searcher, tmp_path):
    simulate_tasks(searcher, LOOKUPS[:15], "lookup", read_ranks=(1, 2, 3, 4))
    assert training.train_user_model(searcher.db, tmp_path).replaced
    positive, negative = user_model.load_user_parameters(tmp_path).trust["behaviour"]
    assert negative > positive


def test_nothing_is_kept_if_a_task_is_erased_during_training(searcher, tmp_path, monkeypatch):
    simulate_tasks(searcher, LOOKUPS[:12], "exploratory")
    examples = load_training_examples(searcher.db)
    readings = iter([examples, examples[1:]])
    monkeypatch.setattr(training, "load_training_examples", lambda db: next(readings))
    assert not training.train_user_model(searcher.db, tmp_path).replaced
    assert user_model.load_user_parameters(tmp_path) is None


@pytest.mark.parametrize("content", [b"", b"{", b"\xff", b'{"base": "query-0"}'])
def test_corrupt_user_model_falls_back_to_shipped_model(searcher, tmp_path, content):
    (tmp_path / user_model.FILE_NAME).write_bytes(content)
    searcher.engine = Engine(searcher.db, Settings(), tmp_path)
    assert searcher.search("outlook login").task.verdict.intent == "lookup"


def test_train_command_reports_too_few_tasks(home):
    assert "Too few" in run_cli("train")


def test_corrections_start_one_training_in_another_process(home):
    with closing(open_database(home.create().database_path)) as db:
        searcher, scheduler = Searcher(db), TrainingScheduler(home, db)
        scheduler.observe_events([simulate_tasks(searcher, LOOKUPS[:4], "exploratory")])
        assert scheduler._process is None
        with open_transaction(db):
            last = simulate_tasks(searcher, LOOKUPS[4:12], "exploratory")
        scheduler.observe_events([last])
        process = scheduler._process
        scheduler.observe_events([last])
        assert scheduler._process is process
        assert process.wait(120) == 0
        assert not is_training_due(db, home.models_directory)
        searcher.engine = Engine(db, Settings(), home.models_directory)
        verdict = searcher.search(LOOKUPS[40]).task.verdict
    assert (verdict.intent, verdict.model.partition("+")[2]) == ("exploratory", "personal-1")
    assert home.daemon_log.read_text() == ""
