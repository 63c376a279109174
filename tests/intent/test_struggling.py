import pytest

from berrypick.durations import DAY
from berrypick.intent.examples import load_training_examples
from berrypick.protocol.capture import Result

DEBUGGING = [
    "sqlalchemy MissingGreenlet greenlet_spawn has not been called",
    "greenlet_spawn has not been called async session",
    "why does sqlalchemy async lazy load raise MissingGreenlet",
    "sqlalchemy async relationship MissingGreenlet best practices",
]
REWORDINGS = ["bike gears skipping", "bicycle gear skips", "why are my bike gears skipping"]
RESEARCH = ["roman empire", "fall of the roman empire", "roman empire economy", "roman empire army"]


def search_and_visit(searcher, queries, dwell):
    """Open two new results of each query. Return the pages, and each list's verdict."""
    pages, verdicts = [], []
    for index, query in enumerate(queries):
        results = [
            Result(rank=rank, url=f"https://site{rank}.example/questions/{index}")
            for rank in (1, 2, 3)
        ]
        pages.append(page := searcher.search(query, results))
        verdicts.append(page.task.verdict)
        searcher.open_result(page, 1, dwell)
        searcher.open_result(page, 3, dwell)
    return pages, verdicts


@pytest.mark.parametrize(("queries", "dwell"), [(DEBUGGING, 8), (DEBUGGING, 40), (REWORDINGS, 15)])
def test_close_rewordings_with_short_visits_are_a_lookup(searcher, queries, dwell):
    pages, verdicts = search_and_visit(searcher, queries, dwell)
    assert {page.task for page in pages} == {pages[0].task}
    assert {verdict.intent for verdict in verdicts[2:]} == {"lookup"}
    searcher.open_result(pages[-1], 2, dwell=600)
    assert pages[-1].task.verdict.intent == "lookup"


@pytest.mark.parametrize("queries", [RESEARCH, ["failed states", "causes of failed states"]])
def test_rewordings_with_long_visits_are_exploratory(searcher, queries):
    pages, _ = search_and_visit(searcher, queries, dwell=120)
    assert pages[-1].task.verdict.intent == "exploratory"


def test_new_aspects_with_short_visits_are_not_struggling(searcher):
    pages, _ = search_and_visit(searcher, RESEARCH, dwell=15)
    assert "struggling" not in pages[-1].task.verdict.observers


def test_struggling_does_not_make_later_searches_exploratory(searcher):
    search_and_visit(searcher, DEBUGGING, dwell=20)
    searcher.advance_clock(6 * DAY)
    assert "berry_picking" not in searcher.search(DEBUGGING[0]).task.verdict.observers
    assert [example.intent for example in load_training_examples(searcher.db)] == ["lookup"]
