"""Ranking hints: requested as a navigation starts, and applied without waiting for advice."""

import json
import time
from contextlib import contextmanager
from threading import Event

from berrypick.durations import DAY
from tests.browser.pages.pages import (
    ENGINE_ORDER,
    build_card,
    build_page,
    chromium_only,
    find_control,
    get_google_url,
    suspend_daemon,
    wait_for_results,
    wait_for_titles,
)
from tests.browser.web import HttpResponse
from tests.support import wait_until

# Records the query of each hint request, and counts the replies.
RECORD_HINTS = """void (() => {
  self.hints = {queries: [], replyCount: 0};
  self.originalSend ??= WebSocket.prototype.send;
  WebSocket.prototype.send = function (text) {
    const {id, request} = JSON.parse(text);
    if (request?.type === "ranking_hint") {
      hints.queries.push(request.opened.query);
      const countReply = ({data}) => (hints.replyCount += JSON.parse(data).id === id);
      this.addEventListener("message", countReply);
    }
    originalSend.call(this, text);
  };
})()"""


@contextmanager
def stream_list_after_hint(harness, query, html):
    """Open a page whose list is sent only after the hint has arrived and the daemon is frozen."""
    head, separator, tail = html.partition('<div id="rso">')
    may_continue = Event()

    def stream_page():
        yield head + "<p>" + "A header that is painted first. " * 40
        may_continue.wait(60)
        yield separator + tail

    harness.evaluate_in_background(RECORD_HINTS)
    tab = harness.open_tab(get_google_url(query), lambda _: HttpResponse(stream_page()), wait=False)
    try:
        wait_until(lambda: harness.evaluate_in_background("hints.replyCount"))
        tab.wait_until("!!document.querySelector('p')")
        # The response follows the hint's on the same channel.
        wait_until(lambda: describe_active_tab(harness))
        with suspend_daemon(harness):
            may_continue.set()
            yield tab
    finally:
        may_continue.set()


def describe_active_tab(harness):
    return harness.evaluate_in_background("""chrome.tabs.query({active: true})
        .then(([tab]) => chrome.tabs.sendMessage(tab.id, {kind: "describe"})).catch(() => null)""")


def test_a_list_that_cannot_change_is_never_hidden(harness):
    harness.seed_events([])
    with stream_list_after_hint(harness, "facebook login", build_page()) as tab:
        wait_for_titles(tab, ENGINE_ORDER)
    find_control(tab)
    assert tab.evaluate_js("[heldFrames, paintedOrders]") == [0, [ENGINE_ORDER]]
    assert harness.evaluate_in_background("hints.queries") == ["facebook login"]
    assert len(wait_for_results(harness, "facebook login", count=4)) == 4


def test_the_hint_is_drawn_in_the_first_frame_and_logged_as_applied(harness):
    usual = {"rank": 1, "url": "https://gamma.example/", "title": "Gamma"}
    search = {"query": "bus times", "results": [usual], "clicks": [usual | {"dwell": 90}]}
    harness.import_log(
        {"id": days, "site": "google", "start": time.time() - days * DAY, "interactions": [search]}
        for days in (9, 5, 2)
    )
    expected = ["Pinned", "Gamma", "An ad", "Alpha", "Beta"]
    with stream_list_after_hint(harness, "bus times", build_page()) as tab:
        assert tab.wait_until("paintedOrders.length && paintedOrders") == [expected]
    rows = harness.wait_for_rows(
        """select json_extract(body, '$.order') as ranks, json_extract(body, '$.outcome') as outcome
        from events where type in ('advice', 'shown') and at > ? order by id""",
        time.time() - DAY,
        count=2,
    )
    assert [(json.loads(row["ranks"]), row["outcome"]) for row in rows] == [
        ([4, 3, 1, 2], None),
        ([4, 3, 1, 2], "applied"),
    ]


@chromium_only
def test_an_exploratory_list_with_a_copy_is_masked(harness):
    harness.seed_events([])
    snippet = "Worms turn kitchen scraps into castings within about three months in a shaded bin."
    html = build_page(*(build_card(title, snippet=snippet) for title in ("Alpha", "Beta")))
    with stream_list_after_hint(harness, "why do societies collapse", html) as tab:
        wait_for_titles(tab, ["Alpha", "Beta"])
        assert tab.evaluate_js("heldFrames") > 0


def test_nothing_is_asked_for_a_paused_excluded_or_secret_query(harness):
    harness.evaluate_in_background(RECORD_HINTS)
    harness.change_settings(excluded_words=["confidential"], paused_sites=["bing"])
    try:
        tab = harness.open_tab("https://www.bing.com/search?q=paused", build_page())
        for query in ("confidential matter", "4111 1111 1111 1111", "ordinary matter"):
            harness.web.add_route(get_google_url(query), build_page())
            tab.goto(get_google_url(query))
        wait_for_results(harness, "ordinary matter")
    finally:
        harness.change_settings(excluded_words=[], paused_sites=[])
    assert harness.evaluate_in_background("hints.queries") == ["ordinary matter"]


def test_nothing_is_stored_for_a_navigation_that_never_commits(harness):
    harness.evaluate_in_background(RECORD_HINTS)
    url = get_google_url("abandoned")
    harness.web.add_route(url, HttpResponse("", status=204))
    tab = harness.open_tab("https://start.example/", "")
    tab.evaluate_js(f"void location.assign('{url}')")
    wait_until(lambda: harness.evaluate_in_background("hints.replyCount"))
    harness.open_tab(get_google_url("committed"), build_page())
    wait_for_results(harness, "committed")
    assert not harness.query_database("select 1 from events where body like '%abandoned%'")
    stored = "Promise.all(['local', 'session'].map((area) => chrome.storage[area].get(null)))"
    assert "abandoned" not in json.dumps(harness.evaluate_in_background(stored))
