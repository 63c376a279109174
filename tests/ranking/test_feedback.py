import random
from contextlib import closing

import pytest

from benchmarks.ranking_trust import simulate_activation
from berrypick.durations import DAY
from berrypick.engine import Engine, Treatment
from berrypick.evaluation.ranking_effect import (
    get_learned_trust,
    measure_ranking_effect,
    summarize_self_test,
)
from berrypick.protocol.advice import Advice
from berrypick.protocol.capture import ListShown, PageViewed, VisitOpened
from berrypick.protocol.settings import Settings
from berrypick.store import log
from berrypick.store.database import open_database
from berrypick.store.feedback import get_observer_statistics
from berrypick.store.rebuild import rebuild_database
from tests.ranking.lists import choose_daily
from tests.support import Searcher, make_results, make_search_events, make_visit_events

RESULTS = make_results(10)
SITE_ORDER = list(range(1, 11))
PROMOTED = [7, 1, 2, 3, 4, 5, 6, 8, 9, 10]


def log_lookup_click(db, day, clicked, shown=SITE_ORDER, votes=(7,), seen=(), observer="address"):
    """Logs a lookup on which `observer` voted, and one click."""
    opened, listed = make_search_events("q", day * DAY, RESULTS)
    at, page = opened.at, opened.page
    advice = Advice(at=at, page=page, intent="lookup", order=shown, votes={observer: list(votes)})
    applied = ListShown(at=at, page=page, outcome="applied", order=shown)
    viewed = PageViewed(at=at, page=page, seen=dict.fromkeys(seen, 2))
    click = make_visit_events(page, RESULTS[clicked - 1], at)
    log.append_events(db, [opened, listed, advice, applied, viewed, *click])


def sample_click_by_position(order, rng):
    return rng.choices(order, [1 / position for position in SITE_ORDER])[0]


def get_lookup_trust(db, observer="address"):
    return get_learned_trust(db, "lookup")[observer][1]


def test_an_observer_whose_votes_are_clicked_gains_trust(searcher):
    start = get_lookup_trust(searcher.db)
    for day in range(10):
        log_lookup_click(searcher.db, day, clicked=7 if day % 2 else 1)
    assert get_lookup_trust(searcher.db) > start == pytest.approx(0.8)


@pytest.mark.parametrize("vote", [7, -3])
def test_a_random_observer_loses_trust_and_can_regain_it(searcher, vote):
    rng = random.Random(0)
    for day in range(300):
        log_lookup_click(searcher.db, day, sample_click_by_position(SITE_ORDER, rng), votes=[vote])
    assert get_lookup_trust(searcher.db) == 0
    for day in range(300, 350):
        log_lookup_click(searcher.db, day, 7, votes=[7])
    assert get_lookup_trust(searcher.db) > 0.5


@pytest.mark.parametrize("vote", [7, -3])
def test_a_silent_observer_is_activated_by_correct_votes_only(searcher, vote):
    rng = random.Random(0)
    for day in range(150):
        clicked = sample_click_by_position(SITE_ORDER, rng)
        log_lookup_click(searcher.db, day, clicked, votes=[vote], observer="site")
        assert get_lookup_trust(searcher.db, "site") == 0
    for day in range(150, 180):
        log_lookup_click(searcher.db, day, 7 if day % 2 else 1, observer="revisit")
    assert get_lookup_trust(searcher.db, "revisit") > 0.7


@pytest.mark.parametrize("preference_factor", [1, 4])
def test_a_simulated_user_activates_only_an_observer_that_helps(preference_factor):
    days = simulate_activation(0, preference_factor, day_count=35)
    assert set(days) == ({"site"} if preference_factor > 1 else set())


def test_position_bias_does_not_earn_trust(searcher):
    rng = random.Random(0)
    for day in range(300):
        order = PROMOTED if day % 2 else SITE_ORDER
        log_lookup_click(
            searcher.db, day, sample_click_by_position(order, rng), order, votes=[7] * (day % 2)
        )
    assert get_lookup_trust(searcher.db) < 0.6


def test_a_vote_for_an_unexposed_result_is_not_scored(searcher):
    log_lookup_click(searcher.db, 1, clicked=1, seen=[1, 2, 3])
    assert get_observer_statistics(searcher.db, "lookup", "google") == {}
    log_lookup_click(searcher.db, 2, clicked=1, seen=SITE_ORDER)
    assert (
        get_observer_statistics(searcher.db, "lookup", "google")["address"].clicks_above_expected
        < 0
    )


def report_list_shown(searcher, page, outcome="applied"):
    order = sorted(page.advice.order) if outcome == "undone" else page.advice.order
    searcher.send_events(ListShown(at=searcher.now, page=page.id, outcome=outcome, order=order))


def test_a_habit_that_is_applied_and_followed_lasts(searcher):
    for _ in range(60):
        page = searcher.search("tides")
        report_list_shown(searcher, page)
        searcher.open_result(page, 5)
        searcher.advance_clock(DAY)
    assert get_learned_trust(searcher.db, "repeat")["habit"][1] > 0.95
    total = measure_ranking_effect(searcher.db).total
    assert (total.applied, total.raised, total.lowered, total.places_saved) == (59, 59, 0, 4 * 59)


def test_undoing_counts_against_the_observer_and_survives_a_rebuild(home):
    searcher = Searcher(open_database(home.create().database_path))
    choose_daily(searcher, "tides", [5, 5])
    before = get_learned_trust(searcher.db, "repeat")["habit"][1]
    for _ in range(3):
        page = searcher.search("tides")
        report_list_shown(searcher, page)
        report_list_shown(searcher, page, "undone")
        searcher.advance_clock(DAY)
    learned, figures = get_learned_trust(searcher.db, "repeat"), measure_ranking_effect(searcher.db)
    assert learned["habit"][1] < before
    assert (figures.total.applied, figures.total.undone) == (3, 3)
    searcher.db.close()
    rebuild_database(home)
    with closing(open_database(home.database_path)) as db:
        assert (get_learned_trust(db, "repeat"), measure_ranking_effect(db)) == (learned, figures)


def test_an_opened_offer_is_counted(searcher):
    choose_daily(searcher, "tides", [5, 5])
    page = searcher.search("tides", make_results(3))
    url = page.advice.offers[0].url
    searcher.send_events(
        VisitOpened(at=searcher.now, page=page.id, visit="v", url=url, how="offer")
    )
    total = measure_ranking_effect(searcher.db).total
    assert (total.offered, total.offers_opened) == (1, 1)


def test_the_self_test_is_blind_and_finds_the_order_that_is_preferred(searcher):
    searcher.engine = Engine(searcher.db, Settings(self_test=True), None)
    choose_daily(searcher, "tides", [5])
    firsts = set()
    for _ in range(12):
        page = searcher.search("tides")
        assert (page.advice.blind, page.advice.moves, page.advice.offers) == (True, [], [])
        firsts.add(page.advice.order[0])
        report_list_shown(searcher, page)
        searcher.open_result(page, 5)
        searcher.advance_clock(DAY)
    assert firsts == {1, 5}
    result = measure_ranking_effect(searcher.db).self_test
    assert (result.wins, result.losses, result.conclusion) == (12, 0, "ours")


def test_a_study_can_interleave_whatever_the_settings(searcher, monkeypatch):
    choose_daily(searcher, "tides", [5])
    assert not searcher.search("tides").advice.teams
    searcher.advance_clock(DAY)
    monkeypatch.setattr(searcher.engine, "get_treatment", lambda _: Treatment(interleave=True))
    assert len(searcher.search("tides").advice.teams) == 5


def test_the_interval_is_wilsons():
    result = summarize_self_test(15, 5)
    assert (result.low, result.high) == pytest.approx((0.531, 0.888), abs=0.001)
    conclusions = [summarize_self_test(*score).conclusion for score in ((0, 0), (9, 11), (2, 18))]
    assert conclusions == ["too few", "no difference", "site"]
