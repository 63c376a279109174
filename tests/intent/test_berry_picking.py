import pytest
from hypothesis import given
from hypothesis import strategies as st

from berrypick.durations import DAY
from berrypick.intent.berry_picking import (
    COLUMNS,
    FEATURES,
    GROUPS,
    SearchStep,
    classify_reformulation,
    compute_task_features,
    get_search_steps,
)
from berrypick.protocol.capture import PageOpened
from berrypick.store.intent import get_past_features


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        # The examples of Liu, Gui and Zhang.
        ("new", "back to the future", "holiday mansion houseboat"),
        ("add", "select business services", "select business services title"),
        (
            "replace",
            "national real estate settlement services",
            "Pennsylvania real estate settlement services",
        ),
        ("remove", "auto locator Pennsylvania", "auto locator"),
        ("repeat", "coats tire equipment", "coats tire equipment"),
        ("repeat", "coats tire equipment", "Tire Equipment coats"),
        ("add", "谷歌眼镜", "谷歌眼镜价格"),
        ("replace", "東京 天気", "大阪 天気"),
    ],
)
def test_reformulation_types(kind, before, after):
    assert classify_reformulation(before, after) == kind


@given(st.text("ab 東", min_size=1), st.text("ab 東", min_size=1))
def test_reversing_a_reformulation_swaps_add_and_remove(a, b):
    kind = classify_reformulation(a, b)
    assert classify_reformulation(b, a) == {"add": "remove", "remove": "add"}.get(kind, kind)


def test_nine_features_in_three_groups_cover_every_column():
    names = [name for group in GROUPS.values() for name in group]
    assert (len(GROUPS), len(names)) == (3, 9)
    assert tuple(column for name in names for column in FEATURES[name]) == COLUMNS


def test_features_of_a_worked_example():
    features = compute_task_features(
        [
            SearchStep("tide", 0, ["https://a.example/sea/tides"]),
            SearchStep("tide tables", 10, ["https://www.a.example/sea/tables/2026"]),
            SearchStep("tide times", 40),
            SearchStep("moon", 100),
            SearchStep("moon phases", 160, ["https://b.example/"]),
        ]
    )
    assert 0 < features.pop("dqs") < 1
    assert features == pytest.approx(
        {
            "dqt": (1 / 2 + 2 / 3 + 1 + 1 / 2) / 4,
            "aart": 3,
            "afrt_repeat": 0,
            "afrt_add": 0.5,
            "afrt_remove": 0,
            "afrt_replace": 0.25,
            "afrt_new": 0.25,
            "qrpl": 1.5,
            "avti": 100,
            "anrpt": 2,
            "udp": (2.5 + 2) / 2,
            "udv": (3 / 5 + 1) / 2,
        }
    )


def test_single_query_has_zero_features():
    assert compute_task_features([SearchStep("tide", 0)]) == dict.fromkeys(COLUMNS, 0)


def test_a_page_turn_is_no_reformulation(searcher):
    task = searcher.search("tide tables").task
    searcher.send_events(
        PageOpened(at=searcher.now, page="two", site="google", query="tide tables", page_number=2)
    )
    assert len(task.pages) == 2
    assert compute_task_features(get_search_steps(task))["afrt_repeat"] == 0


def test_features_are_in_sql_as_events_arrive(searcher):
    def select_features(query):
        sql = "select tasks, afrt_add, udp from berry_picking where query = ?"
        return searcher.db.execute(sql, (query,)).fetchone()

    searcher.search("tide")
    assert select_features("tide") == (1, 0, 0)
    page = searcher.search("tide tables")
    assert select_features("tide") == (1, 1, 0)
    searcher.open_result(page, 1)
    assert select_features("tide") == (1, 1, 1)
    searcher.advance_clock(DAY)
    searcher.search("tide")
    assert select_features("tide") == (2, 0.5, 0.5)


def test_past_feature_lookup_cost_is_independent_of_query_frequency(searcher):
    def count_sqlite_steps():
        calls = []
        searcher.db.set_progress_handler(lambda: calls.append(1), 1)
        assert len(get_past_features(searcher.db, "gmail", searcher.now, 10)) == 10
        searcher.db.set_progress_handler(None, 1)
        return len(calls)

    costs = []
    for days in (15, 100):
        for _ in range(days):
            searcher.search("gmail", [])
            searcher.advance_clock(DAY)
        costs.append(count_sqlite_steps())
    assert costs[1] <= costs[0]
