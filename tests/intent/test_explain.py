import json
from contextlib import closing

import pytest

from berrypick.durations import DAY
from berrypick.store.database import open_database, open_transaction
from tests.support import Searcher, run_cli


@pytest.fixture
def pages(home):
    with closing(open_database(home.create().database_path)) as db, open_transaction(db):
        searcher = Searcher(db)
        for _ in range(3):
            searcher.open_result(searcher.search("tide tables"), 4)
            searcher.advance_clock(DAY)
        escape_page = searcher.search("history of \x1b[31mjazz", [])
        return escape_page, searcher.search("tide tables")


def test_explain_defaults_to_the_latest_search(pages):
    (move,) = pages[1].advice.moves
    output = run_cli("explain")
    assert "Verdict: repeat" in output
    assert "What you usually choose" in output
    assert f"4 -> 1  Result 4\n    {move.reason}\n    {next(iter(move.shares))}" in output


def test_explain_accepts_page_task_or_query_and_strips_control_codes(pages):
    page = pages[0]
    output = run_cli("explain", page.id)
    assert output == run_cli("explain", page.task.id) == run_cli("explain", "History", "of")
    assert "Nothing was moved." in output
    assert "\x1b" not in output


def test_json_holds_the_stored_opinions(pages):
    (verdict,) = json.loads(run_cli("explain", "--json", "tables", "tide"))["verdicts"]
    assert verdict["observers"] == pages[1].task.verdict.observers


def test_explain_fails_when_nothing_matches(home):
    assert "Nothing has been searched" in run_cli("explain", expected_exit_code=1)
    assert "No page, task or query matches" in run_cli(
        "explain", "%' or 1 --", expected_exit_code=1
    )
