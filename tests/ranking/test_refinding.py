from statistics import fmean

import pytest

from benchmarks.ranking_refinding import compute_gains, compute_improved_fraction
from benchmarks.ranking_users import RefindingUser
from berrypick.durations import DAY
from berrypick.personalization.refinding import get_best_candidate
from berrypick.protocol.capture import Result
from tests.ranking.lists import (
    choose_daily,
    create_results,
    create_url_results,
    get_advice_for_intent,
)
from tests.support import make_results

SITE_ORDER = [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    "query",
    [
        "harbour tide table",
        "Table tide HARBOUR",
        "harbour tdie table",
        "harbour tidetable",
        "the harbour tide table",
        "harbour tide tab",
    ],
)
def test_the_usual_result_is_first_for_the_same_need(searcher, query):
    choose_daily(searcher, "harbour tide table", [5, 5, 5])
    advice = searcher.search(query).advice
    assert advice.order == [5, 1, 2, 3, 4]
    assert [move.reason for move in advice.moves] == [
        "You chose this on 3 of your last 3 searches like this."
    ]


@pytest.mark.parametrize(
    ("earlier", "query"),
    [
        ("github", "github status"),
        ("hacker news", "hacker news api"),
        ("hacker news", "hacker news ai"),
        ("css grid generator", "css grid"),
        ("london to paris", "paris to london"),
        ("flights from oslo to rome", "flights to oslo from rome"),
        ("vitamin c benefits", "vitamin d benefits"),
        ("discord app", "discord api"),
        ("is the library open on labor day", "is the library open on labor eve"),
        ("python 3 release", "python 2 release"),
    ],
)
def test_a_habit_does_not_affect_another_need(searcher, earlier, query):
    choose_daily(searcher, earlier, [5] * 6)
    page = searcher.search(query)
    assert (page.advice.order, page.advice.offers) == (SITE_ORDER, [])
    assert not get_best_candidate(searcher.db, page).is_usual
    assert get_advice_for_intent(searcher, page, "repeat").order == SITE_ORDER


@pytest.mark.parametrize(("listed_word", "first_rank"), [("Iraq", 1), ("Iran", 5)])
def test_a_word_that_the_results_use_is_not_a_typo(searcher, listed_word, first_rank):
    rows = [(f"site{n}.example/a", f"{listed_word} news", "") for n in range(4)]
    results = create_results([*rows, ("usual.example/a", "Iran news", "")])
    choose_daily(searcher, "iran news", [5, 5], results)
    assert searcher.search("iraq news", results).advice.order[0] == first_rank


@pytest.mark.parametrize(
    ("query", "ranks", "expected"),
    [
        ("tide table", [5], 0.55),
        ("tide table", [5, 5], 0.92),
        ("tide table app", [5], 0.19),
        ("tide table app", [5, 5], 0.24),
        ("tide", [5], 0.16),
        ("tide", [5, 5], 0.33),
        ("tide clock", [5, 5], 0.12),
    ],
)
def test_probabilities_are_the_measured_rates(searcher, query, ranks, expected):
    choose_daily(searcher, "tide table", ranks)
    assert get_best_candidate(searcher.db, searcher.search(query)).probability == expected


def test_a_url_variant_is_the_same_result(searcher):
    choose_daily(searcher, "tides", [1], create_url_results("http://www.tides.example/today/"))
    results = create_url_results(
        "https://a.example/", "https://m.tides.example/today?utm_source=x#top"
    )
    assert searcher.search("tides", results).advice.order == [2, 1]


def test_a_dropped_result_is_offered(searcher):
    choose_daily(searcher, "tides", [5, 5])
    (offer,) = searcher.search("tides", make_results(3)).advice.offers
    assert (offer.url, offer.rank) == ("https://site5.example/page", None)


def test_one_stray_choice_is_overlooked_and_two_are_a_new_habit(searcher):
    choose_daily(searcher, "tides", [5] * 8 + [3])
    page = searcher.search("tides")
    assert page.advice.order[0] == 5
    searcher.open_result(page, 3)
    searcher.advance_clock(DAY)
    assert searcher.search("tides").advice.order[0] == 3


def test_yesterdays_story_is_not_pinned(searcher):
    for day in range(2, 7):
        stories = (f"https://paper{n}.example/story" for n in range(day, day - 5, -1))
        page = searcher.search("election", create_url_results(*stories))
        assert day == 3 or (page.advice.order, page.advice.offers) == (SITE_ORDER, [])
        searcher.open_result(page, 1)
        searcher.advance_clock(DAY)


@pytest.mark.parametrize(("path", "signals"), [("2026/01/01/vote", []), ("vote", ["news"])])
def test_one_choice_of_news_is_no_habit(searcher, path, signals):
    results = create_url_results("https://a.example/x", f"https://paper.example/{path}")
    choose_daily(searcher, "election", [2], results)
    assert searcher.search("election", results, signals=signals).advice.order == [1, 2]


def test_a_result_left_at_once_is_no_habit(searcher):
    choose_daily(searcher, "tides", [5], dwell=3)
    assert searcher.search("tides").advice.order == SITE_ORDER


def test_going_back_to_a_list_does_not_raise_what_was_just_read(searcher):
    searcher.open_result(searcher.search("tides"), 5)
    searcher.advance_clock(300)
    assert searcher.search("tides").advice.order == SITE_ORDER


def test_later_history_is_not_consulted(searcher):
    choose_daily(searcher, "tides", [5, 5])
    searcher.advance_clock(-9 * DAY)
    assert searcher.search("tides").advice.order == SITE_ORDER


def create_wiki_results(host_only, path=""):
    return [
        Result(
            rank=rank,
            url=f"https://wiki.example/{path and title}",
            title=title,
            host_only=host_only,
        )
        for rank, title in enumerate(["Tide", "Moon", "Harbour"], 1)
    ]


@pytest.mark.parametrize(
    "stored",
    [create_wiki_results(True), create_wiki_results(False), create_wiki_results(False, "full")],
)
@pytest.mark.parametrize("query", ["tides", "tidse"])
def test_titles_tell_apart_results_that_show_only_a_host(searcher, stored, query):
    choose_daily(searcher, "tides", [3, 3, 3], stored)
    assert searcher.search(query, create_wiki_results(True)).advice.order == [3, 1, 2]


def test_another_page_of_the_same_host_is_not_the_usual_one(searcher):
    choose_daily(searcher, "tides", [3, 3, 3], create_wiki_results(True))
    assert searcher.search("tides", create_wiki_results(True)[:2]).advice.order == [1, 2]


def test_a_typed_address_brings_its_site_first(searcher):
    results = create_url_results("http://a.example", "http://b.example", "http://www.tidetimes.com")
    assert searcher.search("www.tidetimes.com", results).advice.order == [3, 1, 2]


@pytest.mark.parametrize("query", ["radiant barrier", "insulation"])
def test_a_common_phrase_is_not_a_site_name(searcher, query):
    results = create_url_results("https://a.example/x", f"https://{query.replace(' ', '')}.com/")
    assert get_advice_for_intent(searcher, searcher.search(query, results), "lookup").order == [
        1,
        2,
    ]


def test_simulated_users_gain_more_than_by_the_same_query_rule():
    ours, rule = compute_gains([RefindingUser(1, bare=True), RefindingUser(2)], 250)
    assert fmean(ours) > fmean(rule) > 0
    assert compute_improved_fraction(ours) > 0.75
