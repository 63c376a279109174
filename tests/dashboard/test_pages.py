import time
from contextlib import closing

import pytest

from berrypick.durations import DAY
from berrypick.protocol.actions import Kept, Note, Noted, Renamed
from berrypick.protocol.capture import ListRead, PageOpened, Result
from berrypick.protocol.decisions import Placed
from berrypick.protocol.video import Played, Video, Watched
from berrypick.store import log
from berrypick.store.database import open_database, open_transaction
from tests.support import NEW_YEAR, make_search_events, make_visit_events

SECTIONS = ["tasks", "search", "youtube", "effect", "sites", "data", "settings", "forget"]
MARKUP_TEXT = """<img src=x>"'></a><script>a()</script> &lt; {{ 7*7 }} =1+1 %s"""


def test_empty_history_shows_instructions(session):
    responses = {name: session.get(name) for name in SECTIONS}
    assert {response.status for response in responses.values()} == {200}
    assert "welcome" in responses["tasks"].get_attributes("a", "href")
    assert not [name for name in SECTIONS if "berrypick import" in responses[name].text]
    assert "No videos yet" in responses["youtube"].text
    assert "Only the self-test can tell" in responses["effect"].text
    assert "simulated" not in responses["tasks"].text


def test_markup_quotes_and_formulas_are_escaped_on_every_page(home, session, record):
    now, results = (
        time.time() - 600,
        [Result(rank=1, url=f"javascript:{MARKUP_TEXT}", title=MARKUP_TEXT)],
    )
    page, video = MARKUP_TEXT[:60], Video(id='">', channel=MARKUP_TEXT, category=MARKUP_TEXT)
    record(
        *(
            Watched(at=now - index * DAY, play=str(index), video=video, title=MARKUP_TEXT)
            for index in range(4, 0, -1)
        ),
        PageOpened(at=now, page=page, site=MARKUP_TEXT, query=MARKUP_TEXT),
        ListRead(at=now, page=page, results=results),
        *make_visit_events(page, results[0], now + 1),
        Noted(at=now, page=page, note=Note(what=MARKUP_TEXT)),
        Kept(at=now, page=page, url=results[0].url, title=MARKUP_TEXT),
        Renamed(at=now, page=page, name=MARKUP_TEXT),
        *make_search_events(f"{MARKUP_TEXT} more", now + 70, results),
    )
    home.update_settings(excluded_words=[f"</textarea>{MARKUP_TEXT}"], paused_sites=[MARKUP_TEXT])
    (task,) = session.get("tasks").get_attributes("a", "href", tabindex="-1")[-1:]
    for response in (
        session.get("tasks"),
        session.get(task),
        session.post("search", text=MARKUP_TEXT),
        session.get("search", text="img"),
        session.post("interests", add=MARKUP_TEXT),
        session.get("settings"),
        session.post("forget", text=MARKUP_TEXT),
    ):
        assert response.status == 200
        assert MARKUP_TEXT in response.text, response.url
        assert "script" not in {tag for tag, _ in response.elements}
        assert set(response.get_attributes("img", "src")) == {"/dashboard/static/icon.svg"}
        assert not [
            link for link in response.get_attributes("a", "href") if link.startswith("javascript")
        ]
    error_response = session.post("prefer", host="<b>x", level="pin")
    assert "<b>x" in error_response.text


def test_paging_shows_every_task_once(home, session):
    # More tasks with one timestamp than fit on a page, then more days than fit on a page.
    times = [NEW_YEAR] * 160 + [NEW_YEAR + DAY * index for index in range(1, 10)]
    with closing(open_database(home.database_path)) as db, open_transaction(db):
        for index, at in enumerate(times):
            opened = PageOpened(at=at, page=f"p{index}", site="google", query="q")
            log.append_events(
                db, [opened, Placed(at=at, page=f"p{index}", task=f"p{index}", thread="t")]
            )
    seen, next_urls = [], ["tasks"]
    while next_urls:
        response = session.get(next_urls[0])
        seen += [
            a for a in response.get_attributes("a", "href", tabindex="-1") if a.startswith("task?")
        ]
        next_urls = response.get_attributes("a", "href", rel="next")
    assert len(seen) == len(set(seen)) == len(times)


def test_timeline_filters_by_day_and_intent(session, search):
    first = search("tide table", NEW_YEAR + DAY / 2)
    second = search("violin strings", NEW_YEAR + 5.5 * DAY)
    session.post("correct", task=first, intent="repeat")
    session.post("correct", task=second, intent="lookup")
    for response in (session.get("tasks", day="2026-01-03"), session.get("tasks", intent="repeat")):
        assert "tide table" in response.text
        assert "violin strings" not in response.text
    assert "No such tasks" in session.get("tasks", day="0001-01-01").text
    assert "violin strings" in session.get("tasks", day="9999-12-31").text


def test_the_trail_shows_reformulations_dwell_and_observers(session, search):
    task = search("heat pump", NEW_YEAR, dwell=4)
    search("heat pump noise", NEW_YEAR + 20, dwell=125)
    search("heat pump cost", NEW_YEAR + 160)
    response = session.get("task", id=task)
    expected = ["left at once 4 s", "Added words", "2 min", "Replaced words", "What you opened"]
    offsets = [response.text.index(words) for words in expected]
    assert offsets == sorted(offsets)
    assert "<ins>noise</ins>" in response.html
    assert (
        response.get_attributes("a", "rel", href="https://site1.example/page")
        == ["noreferrer noopener"] * 3
    )


def test_a_video_task_is_named_after_its_video(session, record):
    video = Video(id="v", channel="Shed", duration=200)
    played = {"page": "w", "play": "p", "video": video, "title": "Dovetails"}
    record(
        PageOpened(at=NEW_YEAR, page="w", site="youtube", surface="watch"),
        *(Played(at=NEW_YEAR + s, seconds=s, media_seconds=s, **played) for s in (50, 100)),
    )
    assert "Dovetails YouTube · 1 video" in session.get("tasks").text
    assert "Shed · 50% of it" in session.get("task", id="w").text
    assert session.post("search", text="shed").html.count("<mark>Shed</mark>") == 1


def test_search_paginates_without_the_query_in_urls(session, search):
    for index in range(25):
        search(f"quince {index}x", NEW_YEAR + index * DAY)
    first = session.post("search", text="quince")
    (next_url,) = first.get_attributes("a", "href", rel="next")
    second = session.get(next_url)
    assert "quince" not in first.url + next_url
    assert "quince 24x" in first.text
    assert "quince 0x" in second.text
    assert all(f"quince {index}x" in first.text + second.text for index in range(25))


def test_search_falls_back_on_results_that_were_only_shown(session, search):
    search("tide table", NEW_YEAR)
    response = session.post("search", text="site4")
    assert "Result 4 site4.example · Only listed" in response.text
    assert "Result 5" not in response.text
    assert "Nothing was found" in session.post("search", text="site9").text


@pytest.mark.parametrize(
    ("statuses", "expected_label"),
    [
        (["unreadable"] + ["results"] * 10, "Reading well"),
        (["results", "unreadable", "results"], "Sometimes unreadable"),
        (["results", "unreadable", "unreadable", "challenge", "unreadable"], "Cannot be read"),
        (["challenge"], "No results seen yet"),
    ],
)
def test_site_health_label(session, record, statuses, expected_label):
    for index, status in enumerate(statuses):
        opened, listed = make_search_events("q", NEW_YEAR + index, [], "bing")
        listed.status = status
        record(opened, listed)
    assert f"Bing {expected_label}" in session.get("sites").text


def test_invalid_parameters_return_an_error_message(session):
    for path, status, reason in [
        ("task?id=gone", 404, "may have been forgotten"),
        ("tasks?day=soon", 400, "day"),
        ("tasks?intent=other", 400, "intent"),
        (f"search?text={'x' * 1001}", 400, "1000"),
        ("forget?since=soon", 400, "not a time"),
        ("forget?text=a&everything=true", 400, "one thing"),
    ]:
        response = session.get(path)
        assert (response.status, reason in response.text) == (status, True), path


def test_youtube_page_counts_all_days_and_distinct_videos(home, session):
    now = time.time()
    watches = [
        Watched(
            at=now - day * DAY,
            play=f"{day}-{index}",
            video=Video(id=f"video{index % 4}", channel="Kilns", category="Education"),
        )
        for day in range(1, 26)
        for index in range(50)
    ]
    with closing(open_database(home.database_path)) as db, open_transaction(db):
        log.append_events(db, watches)
    response = session.get("youtube")
    assert '<td class="amount">25</td>' in response.html
    assert "1,000 watches of 4 videos" in response.text
    assert "Learned from 4 videos" in response.text
