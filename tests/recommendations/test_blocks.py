"""What the engine makes of AI answers, links outside the list, other tabs, and folding."""

import pytest

from berrypick.durations import DAY
from berrypick.intent.observers.behaviour import observe_behaviour
from berrypick.privacy.exclusions import Exclusions
from berrypick.protocol.actions import Corrected, SitePreferred
from berrypick.protocol.blocks import Citation, CitationsRead
from berrypick.protocol.capture import (
    VERTICALS,
    ListRead,
    PageOpened,
    PageViewed,
    VisitAttended,
    VisitOpened,
)
from berrypick.protocol.settings import Settings
from tests.ranking.lists import choose_daily
from tests.recommendations.test_hints import request_hint
from tests.support import Searcher, make_results, run_cli
from tests.support.history_fixtures import (
    find_files_containing,
    make_all_event_types,
    query_column,
    store_events,
)

SOURCE = Citation(url="https://source.example/tides", title="Why tides rise")


def open_citation(searcher, page):
    fields = {"page": page.id, "visit": page.id}
    searcher.send_events(
        VisitOpened(
            at=searcher.now + 3, url=SOURCE.url, title=SOURCE.title, block="ai_overview", **fields
        ),
        VisitAttended(at=searcher.now + 63, seconds=60, left=True, **fields),
    )


def open_tab(searcher, query, surface):
    searcher.advance_clock(5)
    searcher.send_events(
        PageOpened(at=searcher.now, page=surface, site="google", query=query, surface=surface),
        ListRead(at=searcher.now, page=surface, results=make_results()),
    )
    return searcher.engine.task_cache.get_page(surface)


def count_click_statistics(db):
    return db.execute(
        "select (select count(*) from derived_places) + (select count(*) from derived_trust)"
    ).fetchone()[0]


def test_a_habitual_citation_is_offered_and_leaves_the_click_model_unchanged(searcher):
    for _ in range(4):
        open_citation(searcher, searcher.search("tide times"))
        searcher.advance_clock(DAY)
    advice = searcher.search("tide times").advice
    assert [(offer.url, offer.rank) for offer in advice.offers] == [(SOURCE.url, None)]
    assert advice.order == sorted(advice.order)
    assert count_click_statistics(searcher.db) == 0


def test_an_ai_answer_is_lookup_evidence_only_once_it_was_read(searcher):
    page = searcher.search("why do tides rise")

    def get_lookup_belief(seconds):
        searcher.send_events(
            PageViewed(at=searcher.now + 30, page=page.id, attended=30, ai_answer_seconds=seconds)
        )
        return observe_behaviour(searcher.engine.context, page).beliefs[0]

    assert get_lookup_belief(2) == 0
    assert get_lookup_belief(20) > 0
    assert get_lookup_belief(3) > 0, "a report that arrives late must not lower the total"
    assert searcher.db.execute("select ai_answer_seconds from pages").fetchone()[0] == 20


def test_a_citation_that_is_reported_again_is_stored_once(searcher):
    page = searcher.search("why do tides rise")
    opaque = [Citation(url="https://b.example/", title=title, host_only=True) for title in "AB"]
    for citations in ([SOURCE, opaque[0]], [Citation(url=SOURCE.url), *opaque]):
        searcher.send_events(CitationsRead(at=searcher.now, page=page.id, citations=citations))
    rows = searcher.db.execute("select position, title from citations order by position")
    assert list(map(tuple, rows)) == [(1, SOURCE.title), (2, "A"), (3, "B")]


@pytest.mark.parametrize(
    "exclusion", [{"excluded_hosts": ("source.example",)}, {"excluded_words": ("rise",)}]
)
def test_an_excluded_citation_is_dropped(exclusion):
    other = Citation(url="https://other.example/")
    event = CitationsRead(at=1, page="p", citations=[SOURCE, other])
    assert Exclusions(Settings(**exclusion)).filter_event(event).citations == [other]


@pytest.mark.parametrize("surface", VERTICALS)
def test_another_tab_follows_only_site_preferences(searcher, surface):
    choose_daily(searcher, "tide times", [4, 4, 4])
    searcher.send_events(SitePreferred(at=searcher.now, host="site2.example", level="hide"))
    web_page = searcher.search("tide times")
    page = open_tab(searcher, "tide times", surface)
    assert web_page.advice.order[0] == 4
    assert page.task is web_page.task
    assert (page.advice.order, page.advice.hidden) == ([1, 2, 3, 4, 5], [2])
    assert not page.advice.offers


def test_a_click_on_another_tab_leaves_the_click_model_unchanged(searcher):
    searcher.open_result(open_tab(searcher, "storm warning", "news"), 2)
    assert count_click_statistics(searcher.db) == 0
    searcher.open_result(searcher.search("sourdough starter"), 2)
    assert count_click_statistics(searcher.db) > 0


@pytest.mark.parametrize(
    ("mode", "intent", "expected"),
    [
        ("never", "exploratory", []),
        ("always", "lookup", ["ai_overview"]),
        ("unless_lookup", "lookup", []),
        ("unless_lookup", "exploratory", ["ai_overview"]),
    ],
)
def test_the_hint_folds_by_setting_and_intent(searcher, mode, intent, expected):
    searcher = Searcher(searcher.db, Settings(fold_ai_answers=mode))
    page = searcher.search("tide times")
    searcher.send_events(Corrected(at=searcher.now, page=page.id, intent=intent))
    assert request_hint(searcher, "tide times").folded_blocks == expected
    assert not request_hint(searcher, "tide times", surface="ai_mode").folded_blocks


@pytest.mark.parametrize("arguments", [("--match", "bryophytes"), ("--site", "cited.example")])
def test_forget_erases_a_citation_and_its_visit(home, arguments):
    store_events(home, make_all_event_types())
    assert query_column(home, "select block from visits where url like '%cited%/real'")
    run_cli("forget", *arguments, "--yes")
    assert find_files_containing(home, "cited.example") == []
    assert find_files_containing(home, "moss types")
