"""Conditions switch features on and off, through the real daemon."""

import time

import pytest
from msgspec.structs import replace

from berrypick import client, daemon_process
from berrypick.durations import DAY
from berrypick.errors import BerrypickError
from berrypick.protocol.capture import PageOpened, Result, Suggestion, SuggestionsRead
from berrypick.protocol.history import GetHistoryCard, SearchHistory
from berrypick.protocol.requests import GetPanel
from berrypick.protocol.video import WATCH_URL, Video
from berrypick.protocol.video_preferences import VideoFilter, VideoFilterSet
from berrypick.study import study_file
from berrypick.study.definition import Condition
from berrypick.study.enrolment import join_study
from berrypick.study.statement import render_data_statement
from tests.study.participants import StudyFixture
from tests.support import NEW_YEAR, make_search_events, make_visit_events, query_database

QUERY = "how to repot moss"


def record_search(browser, at, host=None, query=QUERY):
    """Search, and read a result on `host` if it is given. Return the page id."""
    result = Result(rank=1, url=f"https://{host or 'other'}.example/", title=f"{query} {host}")
    opened, listed = make_search_events(query, at, [result])
    visit_events = make_visit_events(opened.page, result, at + 1, 90) if host else []
    browser.record([opened, listed, *visit_events])
    return opened.page


def join_with_conditions(home, tmp_path, started_at, *conditions):
    """Join a study in which each of `conditions` lasts one day."""
    study = StudyFixture(tmp_path / "lab", conditions=conditions, days=30).study
    enrolment = join_study(home, study, "1", started_at)
    daemon_process.reload_daemon(home)
    return enrolment


def test_card_follows_the_condition_and_uses_only_the_study_history(home, daemon, tmp_path):
    started_at = time.time() - 10 * DAY
    with client.connect(home) as browser:
        record_search(browser, started_at - DAY, "private")
        enrolment = join_with_conditions(
            home,
            tmp_path,
            started_at,
            Condition(id="log", mode="log"),
            Condition(id="card-only", mode="log", history_card=True),
            Condition(id="released", mode="adaptive"),
            Condition(id="card", mode="adaptive", history_card=True),
            Condition(id="blind", mode="adaptive", blind=True),
        )
        record_search(browser, started_at + 10, "study")
        card_urls = {}
        for day in range(5):
            at = started_at + (day + 0.5) * DAY
            card = browser.send_request(GetHistoryCard(page=record_search(browser, at)))
            if card:
                urls = [entry["url"] for entry in card["entries"]]
                card_urls[enrolment.find_period(at).condition.id] = urls
    assert card_urls == {name: ["https://study.example/"] for name in ("card-only", "card")}


@pytest.mark.parametrize("is_enabled", [True, False])
def test_history_search_and_next_queries_follow_the_condition(home, daemon, tmp_path, is_enabled):
    now, suggested = time.time(), "moss light requirements"
    condition = Condition(
        id="a", mode="adaptive", history_search=is_enabled, next_queries=is_enabled
    )
    join_with_conditions(home, tmp_path, now - 1000, condition)
    with client.connect(home) as browser:
        page = record_search(browser, now - 200, "study")
        suggestions = [Suggestion(query=suggested)]
        browser.record([SuggestionsRead(at=now - 100, page=page, suggestions=suggestions)])
        for is_open in (False, True, True):
            panel = browser.send_request(GetPanel(page=page, is_open=is_open))
        next_page = record_search(browser, time.time(), query=suggested)
        matches = browser.send_request(SearchHistory(text="repot moss"))
    assert panel.get("next_queries", []) == [suggested] * is_enabled
    assert (bool(matches["entries"]), bool(matches.get("disabled"))) == (is_enabled, not is_enabled)
    rows = query_database(home.study, "select page_id from events where type glob 'next_quer*'")
    assert [row["page_id"] for row in rows] == [page, next_page] * is_enabled


def test_blocks_are_folded_by_the_condition_and_not_by_the_settings(home, tmp_path):
    conditions = (
        Condition(id="plain", mode="adaptive"),
        Condition(id="folded", mode="adaptive", fold_ai_answers="always"),
    )
    participant = StudyFixture(tmp_path, conditions=conditions).enrol_participant()
    participant.participation.apply_settings(
        replace(home.load_settings(), fold_other_blocks="always")
    )
    folded_blocks = {}
    for day in range(2):
        participant.now = NEW_YEAR + day * DAY + 1
        opened = PageOpened(at=participant.now, page=str(day), site="google", query="moss")
        hint = participant.participation.engine.create_hint(opened)
        folded_blocks[participant.condition] = hint.folded_blocks
    assert folded_blocks == {"plain": [], "folded": ["ai_overview"]}


def test_a_video_filter_applies_only_under_a_condition_that_enables_it(tmp_path):
    conditions = (
        Condition(id="filters", mode="adaptive", video_filters=True),
        Condition(id="released", mode="adaptive", video_additions=False),
    )
    participant = StudyFixture(tmp_path, conditions=conditions).enrol_participant()
    cards = [
        Result(rank=rank, url=f"{WATCH_URL}{rank}", video=Video(id=str(rank), live=rank == 2))
        for rank in (1, 2, 3)
    ]
    page, _ = participant.search("moss", results=cards, site="youtube")
    video_filter = VideoFilter(kind="live")
    participant.send_events(VideoFilterSet(at=participant.now, page=page, filter=video_filter))
    states = {}
    for _ in conditions:
        participant.now += DAY
        _, advice = participant.search("tides", results=cards, site="youtube")
        context = participant.participation.engine.context
        states[participant.condition] = advice.hidden, context.offers_videos
    assert states == {"filters": ([2], True), "released": ([], False)}


@pytest.mark.parametrize(
    "line", ["history_card = true", "video_filters = true", 'fold_ai_answers = "always"']
)
def test_a_visible_feature_is_rejected_when_blind_and_otherwise_disclosed(tmp_path, line):
    lab = StudyFixture(tmp_path)
    text = lab.file.read_text()
    with pytest.raises(BerrypickError, match="blind"):
        study_file.parse_study(text.replace("\nblind = true", f"\nblind = true\n{line}"), "s")
    disabled, enabled = (
        study_file.parse_study(text.replace("\nblind = true", f"\n{new}"), "s")
        for new in ("", line)
    )
    assert disabled.digest != enabled.digest
    assert "seems to be searching; " in render_data_statement(enabled)
    assert "seems to be searching; " not in render_data_statement(disabled)
