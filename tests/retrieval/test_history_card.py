import tomllib
from pathlib import Path

import pytest

from berrypick.protocol.actions import Kept, Note, Noted
from berrypick.protocol.capture import VisitOpened
from berrypick.protocol.history import HistoryCardShown, HistoryEntryDismissed
from tests.retrieval.history import make_url, needs_encoder

QUERY = "sourdough starter not rising"
FIRST, FINAL, BOUNCED = (
    "Sourdough starter not rising: causes",
    "Reviving a sourdough starter",
    "Sourdough starter not rising",
)
NEEDS_BY_SUBJECT = tomllib.loads(Path(__file__).with_name("developer_history.toml").read_text())


@pytest.mark.usefixtures("each_encoder_state")
def test_card_leads_with_the_final_page_and_omits_bounces(history):
    history.add_search("tide table", {"Tide times": 60})
    history.add_search(QUERY, {FIRST: 200, FINAL: 40, BOUNCED: 3, "Sourdough starter kits": None})
    card = history.build_card(history.add_search(QUERY, {}))
    assert [(entry.title, entry.seconds, entry.query) for entry in card.entries] == [
        (FINAL, 40, QUERY),
        (FIRST, 200, QUERY),
    ]
    assert history.get_card_titles("train times to leeds") == []


def test_card_leads_with_the_end_of_the_latest_task(history):
    history.add_search(QUERY, {FIRST: 200})
    history.add_search(QUERY, {FINAL: 20})
    assert history.get_card_titles(QUERY) == [FINAL, FIRST]


def test_page_is_omitted_after_a_later_bounce_but_not_after_a_brief_return(history):
    history.add_search(QUERY, {FIRST: 200})
    history.add_search(QUERY, {FIRST: 4})
    assert history.get_card_titles(QUERY) == [FIRST]
    history.add_search(QUERY, {FIRST: 4, FINAL: 60})
    assert history.get_card_titles(QUERY) == [FINAL]


def test_card_omits_pages_of_the_current_task(history):
    history.add_search(QUERY, {FIRST: 60})
    assert history.get_card_titles(QUERY + " cold", gap_seconds=10) == []


def test_card_does_not_depend_on_listed_results(history):
    history.add_search(QUERY, {FIRST: 60, FINAL: 60})
    cards = [
        history.build_card(history.add_search(QUERY, titles))
        for titles in ({}, {FINAL: None}, {"Other": None, FIRST: None})
    ]
    assert cards[0].entries
    assert cards[0] == cards[1] == cards[2]


def test_dismissal_applies_to_its_need_only(history):
    history.add_search(QUERY, {FIRST: 60, FINAL: 60})
    history.add_search("rye flour hydration", {FINAL: 60})
    page = history.add_search(QUERY, {})
    history.searcher.send_events(
        HistoryEntryDismissed(at=history.searcher.now, page=page.id, url=make_url(FINAL))
    )
    assert history.get_card_titles("my sourdough starter is not rising") == [FIRST]
    assert history.get_card_titles("rye flour hydration")[0] == FINAL


def test_resumed_thread_reports_where_it_stopped_until_dismissed(history):
    history.add_search("heat pump sizing", {"Sizing a heat pump": 90})
    last_page = history.add_search("heat pump sizing old house", {}, gap_seconds=20)
    common_fields = {"at": history.searcher.now, "page": last_page.id}
    history.searcher.send_events(
        Kept(**common_fields, url="https://a.example/", title="Heat loss"),
        Noted(**common_fields, note=Note(what="replace the boiler")),
    )
    page = history.add_search("heat pump sizing", {})
    thread = history.build_card(page).thread
    assert (thread.name, thread.page) == ("heat pump sizing", last_page.id)
    assert (thread.last_query, thread.query_count) == ("heat pump sizing old house", 2)
    assert (thread.kept_count, thread.note) == (1, "replace the boiler")
    history.searcher.send_events(HistoryEntryDismissed(at=history.searcher.now, page=page.id))
    assert history.build_card(history.add_search("heat pump sizing", {})).thread is None


@pytest.mark.parametrize(
    ("query", "title", "unrelated_query"),
    [
        ("北京烤鸭的做法", "北京烤鸭的家常做法", "上海明天天气"),
        ("рецепт борща", "Классический рецепт борща", "погода в москве"),
        (
            "wie lange eier kochen",
            "Eier kochen: wie lange dauert es?",
            "wie kündige ich meine wohnung",
        ),
    ],
)
def test_other_languages_match_by_words(history, query, title, unrelated_query):
    history.add_search(query, {title: 60})
    assert history.get_card_titles(unrelated_query) == []
    assert history.get_card_titles(query) == [title]


@needs_encoder
def test_close_subjects_in_a_developer_history_stay_apart(history):
    subject_by_title = {}
    for subject, needs in NEEDS_BY_SUBJECT.items():
        for query, title, snippet, _ in needs:
            history.add_search(query, {title: 60}, snippet=snippet)
            subject_by_title[title] = subject
    for subject, needs in NEEDS_BY_SUBJECT.items():
        for _, title, _, later_query in needs:
            titles = history.get_card_titles(later_query)
            assert titles[:1] == [title], later_query
            assert {subject_by_title[shown] for shown in titles} == {subject}, later_query
    for query in (
        "python regex lookahead",
        "python virtual environment",
        "git submodule update",
        "docker expose port",
        "rust remove item from vec",
        "css center a div",
        "postgres create user",
    ):
        assert history.get_card_titles(query) == [], query


def test_view_reports_showings_clicks_and_dismissals(history):
    page = history.add_search(QUERY, {})
    common_fields = {"at": history.searcher.now, "page": page.id}
    urls = [make_url(FINAL), make_url(FIRST)]
    history.searcher.send_events(
        HistoryCardShown(**common_fields, urls=urls, thread=True),
        VisitOpened(**common_fields, visit="v", url=urls[0], how="history"),
        HistoryEntryDismissed(**common_fields, url=urls[1]),
    )
    rows = history.db.execute(
        "select kind, position, url, clicked, dismissed from history_card_entries order by position"
    )
    assert rows.fetchall() == [
        ("thread", None, None, 0, 0),
        ("page", 1, urls[0], 1, 0),
        ("page", 2, urls[1], 0, 1),
    ]
