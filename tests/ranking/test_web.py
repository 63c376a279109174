from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from berrypick.durations import DAY
from berrypick.protocol.actions import Note, SitePreferred
from berrypick.protocol.capture import Result
from berrypick.protocol.fields import INTENTS
from berrypick.recommendations.exploration.markdown import render_task_markdown
from berrypick.store.database import open_database, open_transaction
from tests.ranking.lists import (
    COMPOSTING,
    choose_daily,
    create_results,
    create_url_results,
    get_advice_for_intent,
    write_note,
)
from tests.support import Searcher, make_results

RESULTS = create_results(COMPOSTING)
SITE_ORDER = [result.rank for result in RESULTS]
EMPTY_DB = open_database(None)


def set_site_preference(searcher, page, host, level):
    searcher.send_events(SitePreferred(at=searcher.now, host=host, level=level, page=page.id))
    return page.advice


@pytest.fixture
def trusted_searcher(searcher):
    """A searcher whose clicks have activated the silent observers under test."""
    searcher.db.executemany(
        "insert into derived_trust values ('google', ?, ?, 40, 0, 20)",
        product(INTENTS, ("bounce", "source", "recurring", "site")),
    )
    return searcher


@pytest.mark.parametrize("intent", INTENTS)
def test_silent_observers_vote_and_tried_results_are_marked_in_place(searcher, intent):
    results = create_results(COMPOSTING[:2] + COMPOSTING[3:])
    searcher.open_result(searcher.search("compost bin", results), 1, dwell=3)
    advice = get_advice_for_intent(searcher, searcher.search("compost bin size", results), intent)
    assert (advice.order, advice.votes["bounce"]) == (SITE_ORDER[:-1], [-1])
    assert advice.opened == ([] if intent == "repeat" else [1])


def test_a_list_from_the_structural_reader_is_not_changed(searcher):
    page = searcher.search("tides")
    set_site_preference(searcher, page, "site1.example", "hide")
    set_site_preference(searcher, page, "site5.example", "pin")
    page.is_structural = True
    advice = get_advice_for_intent(searcher, page, "lookup")
    assert (advice.order, advice.hidden, advice.moves) == (SITE_ORDER[:5], [], [])


def test_unsure_leaves_the_page_alone(searcher):
    choose_daily(searcher, "composting", [7, 7], RESULTS)
    advice = get_advice_for_intent(searcher, searcher.search("composting", RESULTS), "unsure")
    assert (advice.order, advice.moves, advice.offers, advice.opened) == (SITE_ORDER, [], [], [])


def test_a_lookup_without_history_keeps_the_site_order(searcher):
    assert (
        get_advice_for_intent(searcher, searcher.search("compost", RESULTS), "lookup").order
        == SITE_ORDER
    )


@pytest.mark.parametrize(
    ("dwell", "query", "is_demoted"),
    [(3, "compost bin size", True), (60, "compost bin size", False), (3, "compost bin", False)],
)
def test_a_bounce_then_a_reformulation_demotes_the_result(
    trusted_searcher, dwell, query, is_demoted
):
    trusted_searcher.open_result(trusted_searcher.search("compost bin", RESULTS), 1, dwell)
    advice = get_advice_for_intent(
        trusted_searcher, trusted_searcher.search(query, RESULTS), "lookup"
    )
    assert (advice.order[0] != 1) == is_demoted
    assert [move.shares for move in advice.moves] == [{"bounce": 1}] * is_demoted


@pytest.mark.parametrize(("omitted_index", "observer"), [(3, "duplicate"), (2, "source")])
def test_a_duplicate_or_repeated_host_is_demoted_when_exploring(
    trusted_searcher, omitted_index, observer
):
    results = create_results(COMPOSTING[:omitted_index] + COMPOSTING[omitted_index + 1 :])
    advice = get_advice_for_intent(
        trusted_searcher, trusted_searcher.search("composting", results), "exploratory"
    )
    assert advice.order[:3] == [1, 2, 4]
    assert {move.rank: move.shares for move in advice.moves} == {3: {observer: 1}}


def test_a_site_that_the_query_names_may_fill_the_list(trusted_searcher):
    results = create_url_results(
        *(f"https://forum.example/{n}" for n in range(3)), "https://b.example/"
    )
    page = trusted_searcher.search("forum composting", results)
    assert get_advice_for_intent(trusted_searcher, page, "exploratory").order == [1, 2, 3, 4]


def test_an_opened_result_is_marked_and_not_demoted(searcher):
    searcher.open_result(searcher.search("composting", RESULTS), 1)
    advice = get_advice_for_intent(
        searcher, searcher.search("composting methods", RESULTS[:2]), "exploratory"
    )
    assert (advice.opened, advice.order) == ([1], [1, 2])


@pytest.mark.parametrize("passed_over", [False, True])
def test_a_result_that_recurs_rises_unless_it_was_passed_over(trusted_searcher, passed_over):
    first = trusted_searcher.search(
        "composting", create_url_results("https://site5.example/page", "http://b.example")
    )
    if passed_over:
        trusted_searcher.open_result(first, 2)
    order = get_advice_for_intent(
        trusted_searcher, trusted_searcher.search("composting methods"), "exploratory"
    ).order
    assert (order[-1] == 5) == passed_over


@pytest.mark.parametrize(("dwell", "direction"), [(90, -1), (2, 1)])
def test_host_dwell_history_moves_a_result_slightly(trusted_searcher, dwell, direction):
    for n in range(12):
        choose_daily(
            trusted_searcher, f"q{n}", [1], create_url_results(f"https://site8.example/{n}"), dwell
        )
    order = get_advice_for_intent(
        trusted_searcher, trusted_searcher.search("tides", make_results(12)), "repeat"
    ).order
    assert 0 < (order.index(8) - 7) * direction <= 4


@pytest.mark.parametrize(
    ("level", "expected_indexes"), [("pin", [0]), ("raise", [1, 2]), ("lower", [7])]
)
def test_a_preference_applies_at_once_and_lasts_under_any_intent(searcher, level, expected_indexes):
    page = searcher.search("tides", make_results(8))
    assert (
        set_site_preference(searcher, page, "www.Site6.example", level).order.index(6)
        in expected_indexes
    )
    searcher.advance_clock(DAY)
    later = searcher.search("moon", make_results(8))
    assert get_advice_for_intent(searcher, later, "unsure").order.index(6) in expected_indexes
    assert set_site_preference(searcher, later, "site6.example", "normal").order == SITE_ORDER


def test_hiding_covers_subdomains_unless_one_is_excepted(searcher):
    hosts = ["a.blog.example", "b.blog.example", "weblog.example"]
    page = searcher.search("tides", create_url_results(*(f"https://{host}/" for host in hosts)))
    assert set_site_preference(searcher, page, "blog.example", "hide").hidden == [1, 2]
    assert set_site_preference(searcher, page, "b.blog.example", "normal").hidden == [1]


def test_a_hidden_site_is_not_offered(searcher):
    choose_daily(searcher, "tides", [5, 5])
    page = searcher.search("tides", make_results(3))
    assert page.advice.offers
    assert not set_site_preference(searcher, page, "site5.example", "hide").offers


@pytest.mark.parametrize("part", ["what", "ideal_answer", "keywords"])
def test_a_note_reranks_at_once_lasts_for_the_task_and_no_longer(searcher, part):
    page = searcher.search("composting", RESULTS)
    advice = write_note(searcher, page, **{part: "worms indoors in a small flat"})
    assert (advice.order[0], advice.asked) == (7, True)
    assert part in advice.moves[0].shares
    assert (
        get_advice_for_intent(
            searcher, searcher.search("composting tips", RESULTS), "unsure"
        ).order[0]
        == 7
    )
    searcher.advance_clock(DAY)
    assert (
        get_advice_for_intent(searcher, searcher.search("composting", RESULTS), "unsure").order
        == SITE_ORDER
    )


def test_background_counts_for_little_unless_the_user_says_so(searcher):
    page, background = searcher.search("composting", RESULTS), "I study microbes and temperature"
    write_note(searcher, page, background=background)
    assert get_advice_for_intent(searcher, page, "unsure").order[0] == 1
    write_note(searcher, page, background=background, background_matters=True)
    assert get_advice_for_intent(searcher, page, "unsure").order[0] == 5


def test_why_abstains_when_the_note_has_an_ideal_answer(searcher):
    page = searcher.search("composting", RESULTS)
    assert "why" in write_note(searcher, page, why="to keep worms").moves[0].shares
    both = write_note(searcher, page, why="to keep worms", ideal_answer="prices of tumblers")
    assert both.order[0] == 6
    assert not any("why" in move.shares for move in both.moves)


@pytest.mark.parametrize(
    ("note", "ruled_out"),
    [
        ("indoors, not worms", True),
        ("no worms", True),
        ("indoors -worms", True),
        ("why do my worms not eat", False),
    ],
)
def test_a_note_can_rule_something_out(searcher, note, ruled_out):
    order = write_note(searcher, searcher.search("composting", RESULTS), what=note).order
    assert (set(order[-2:]) == {7, 8}) == ruled_out


texts = st.text(max_size=30) | st.sampled_from(["", "堆肥 的方法", "a.example/x", "not -x"])


@given(texts, texts, st.lists(st.tuples(texts, texts, texts), max_size=6), st.sampled_from(INTENTS))
def test_any_text_gives_an_order_of_the_same_results_and_a_panel(query, note, rows, intent):
    results = [
        Result(rank=2 * n + 1, url=u, title=t, snippet=s) for n, (u, t, s) in enumerate(rows)
    ]
    with open_transaction(EMPTY_DB, commit=False):
        searcher = Searcher(EMPTY_DB)
        choose_daily(searcher, query, [r.rank for r in results[-1:]], results)
        page = searcher.search(query, results)
        page.task.note = Note(what=note, why=note, ideal_answer=query)
        assert sorted(get_advice_for_intent(searcher, page, intent).order) == [
            r.rank for r in results
        ]
        assert render_task_markdown(EMPTY_DB, page).startswith("# ")
