"""What a bundle shares of the history card, AI answers and other sites, and the measures of it."""

from contextlib import closing

import pytest
from msgspec.structs import replace

from berrypick.protocol.blocks import Citation, CitationsRead
from berrypick.protocol.capture import PageViewed, Result, Suggestion, SuggestionsRead
from berrypick.protocol.history import HistoryCardShown, HistoryEntryDismissed
from berrypick.store.bundle_tables import TABLES, WITHHELD_VIEWS
from berrypick.store.database import open_database
from berrypick.store.read_only import (
    get_column_names,
    get_view_names,
    open_snapshot,
    select_view_rows,
)
from berrypick.study.definition import AssignedTask, Condition
from berrypick.study.merge import merge_bundles
from berrypick.study.report import build_study_report
from berrypick.study.review import start_review
from tests.dashboard.http_client import create_session
from tests.study.participants import StudyFixture
from tests.study.test_review import leave_out, read_tables
from tests.support import make_search_events, make_visit_events, run_cli

CONDITIONS = (Condition(id="card", mode="adaptive", history_card=True),)
MOSS, SECRET, CITED = (
    Result(rank=1, url=f"https://{name}.example/", title=name)
    for name in ("moss", "zebrafish", "cited")
)


def create_lab(directory, **changes):
    defaults = {"conditions": CONDITIONS, "collect": ("results", "visits", "blocks")}
    return StudyFixture(directory, **defaults | changes)


def open_unlisted_link(participant, page, result, **fields):
    participant.now += 100
    opened, attended = make_visit_events(page, result, participant.now, 40)
    participant.send_events(replace(opened, rank=None, **fields), attended)


def record_card_and_ai_answer(participant):
    """Return the id of the search that put `SECRET` into the history."""
    participant.search("moss", click=1, results=[MOSS])
    secret_page, _ = participant.search("aquarium", click=1, results=[SECRET])
    page, _ = participant.search("moss care")
    common = {"at": participant.now, "page": page}
    participant.send_events(
        HistoryCardShown(**common, urls=[SECRET.url, MOSS.url]),
        HistoryEntryDismissed(**common, url=SECRET.url),
        CitationsRead(**common, citations=[Citation(url=CITED.url, title=CITED.title)]),
        SuggestionsRead(**common, suggestions=[Suggestion(query="axolotl")]),
        PageViewed(**common, ai_answer_seconds=7),
    )
    open_unlisted_link(participant, page, SECRET, how="history")
    open_unlisted_link(participant, page, MOSS, how="history")
    open_unlisted_link(participant, page, CITED, block="ai_overview")
    participant.now += 60
    opened, listed = make_search_events("moss care", participant.now)
    participant.send_events(replace(opened, surface="news"), listed)
    return secret_page


def test_every_view_and_column_is_shared_or_withheld():
    with closing(open_database(None)) as db:
        undecided = [
            f"{view}.{column}"
            for view in set(get_view_names(db)) - WITHHELD_VIEWS.keys()
            for column in get_column_names(select_view_rows(db, view))
            if view not in TABLES or column not in TABLES[view].columns
        ]
        assert WITHHELD_VIEWS.keys() <= set(get_view_names(db)) - TABLES.keys()
    assert undecided == [], "Add each to TABLES or WITHHELD_VIEWS in store/bundle_tables.py."


def test_showings_and_clicks_are_measures(tmp_path):
    lab = create_lab(tmp_path, tasks=(AssignedTask(id="t", prompt="Go."),))
    participant = lab.enrol_participant()
    participant.answer_prompt()
    record_card_and_ai_answer(participant)
    participation = participant.participation
    page = participation.engine.task_cache.get_page(participant.search("kilns")[0])
    participation.record_next_queries(page, ["Kiln types"], participant.now)()
    participant.search("kiln types")
    participant.answer_prompt()
    list(merge_bundles([participant.write_bundle()], lab.key, lab.merged))
    with open_snapshot(lab.merged) as db:
        rows = db.execute(
            """select pages, queries, card_showings, card_clicks, next_query_showings,
            next_query_clicks, ai_answer_seconds, citation_clicks from trial_measures"""
        )
        assert rows.fetchall() == [(6, 5, 1, 2, 1, 1, 7, 1)]
    sections = {section.title: section for section in build_study_report(lab.merged).sections}
    assert sections["Use of features"].tables[0].rows == [
        ["History card", "card", 1, 2, 1],
        ["Next queries", "card", 1, 1, 1],
    ]


@pytest.mark.parametrize("removal", ["leave out", "exclude", "forget"])
def test_card_does_not_reveal_a_removed_search(tmp_path, monkeypatch, removal):
    lab = create_lab(tmp_path)
    participant = lab.enrol_participant()
    secret_page = record_card_and_ai_answer(participant)
    if removal == "leave out":
        leave_out(participant, secret_page)
    elif removal == "exclude":
        participant.home.update_settings(excluded_hosts=["zebrafish.example", "cited.example"])
    else:
        participant.participation.close()
        monkeypatch.setenv("BERRYPICK_HOME", str(participant.home.root))
        run_cli("forget", "--match", "aquarium", "--yes")
    path = participant.write_bundle()
    text, entries = lab.read_bundle_text(path), read_tables(lab, path)["history_card_entries"]
    assert "zebrafish" not in text and ("cited" in text) == (removal != "exclude")
    assert [(entry["url"], entry["clicked"]) for entry in entries] == [(MOSS.url, 1)]


@pytest.mark.parametrize("text_level", ["full", "hashed", "features"])
def test_card_urls_and_citations_follow_the_text_level(tmp_path, text_level):
    lab = create_lab(tmp_path, text=text_level)
    participant = lab.enrol_participant()
    record_card_and_ai_answer(participant)
    text = lab.read_bundle_text(participant.write_bundle())
    assert (".example" in text, "cited" in text) == (text_level == "full",) * 2
    assert "axolotl" not in text


def test_blocks_are_not_shared_unless_collected(tmp_path):
    lab = create_lab(tmp_path, collect=("results", "visits"))
    participant = lab.enrol_participant()
    record_card_and_ai_answer(participant)
    path = participant.write_bundle()
    pages = read_tables(lab, path)["pages"]
    assert {(page["surface"], page["ai_answer_seconds"]) for page in pages} == {("search", None)}
    assert "cited" not in lab.read_bundle_text(path)


def test_a_site_added_by_the_user_is_out_of_scope(tmp_path):
    lab = create_lab(tmp_path)
    participant = lab.enrol_participant()
    participant.search("zebrafish", click=1, site="pubmed.example")
    participant.search("moss")
    text = lab.read_bundle_text(participant.write_bundle())
    assert "moss" in text and "zebrafish" not in text and "pubmed" not in text


def test_review_shows_the_card_and_the_ai_answer(home, tmp_path, request):
    participant = create_lab(tmp_path).enrol_participant(home=home)
    record_card_and_ai_answer(participant)
    participant.participation.close()
    start_review(home, participant.now)
    request.getfixturevalue("daemon")
    text = " ".join(create_session(home).get("study-review").text.split())
    for expected in (
        f"On the history card: {SECRET.url}, dismissed",
        "Opened from the history card: moss",
        "An AI answer was on screen",
        "1 source of the AI answer",
        "Opened from the AI answer: cited",
        "google: news",
    ):
        assert expected in text
