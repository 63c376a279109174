"""Applying advice to a list: during the hold, after it, on undo and after Back."""

import json
import signal
import time

import pytest

from berrypick.durations import DAY
from tests.browser.pages.pages import (
    ENGINE_ORDER,
    RERANKED_ORDER,
    build_card,
    build_page,
    chromium_only,
    click_in_frame,
    find_control,
    get_google_url,
    suspend_daemon,
    wait_for_reordering,
    wait_for_results,
    wait_for_titles,
)
from tests.browser.searching import EXTEND_HOLD, Prerender
from tests.browser.web import HttpResponse
from tests.support import wait_until


def stream_page(_request):
    head, tail = build_page(above=EXTEND_HOLD).split('<div id="rso">')
    yield head + "<p>" + "A header that is painted first. " * 40
    time.sleep(0.1)
    yield '<div id="rso">' + tail


@pytest.mark.parametrize(
    "handler",
    [build_page(above=EXTEND_HOLD), lambda r: HttpResponse(stream_page(r))],
    ids=["whole", "streamed"],
)
def test_no_frame_shows_the_old_order_before_the_new(harness, handler):
    harness.web.add_route(get_google_url("flicker"), handler)
    tab = harness.open_tab(get_google_url("flicker"))
    find_control(tab)
    assert tab.wait_until("paintedOrders.length && paintedOrders") == [RERANKED_ORDER]


def test_late_advice_is_offered_and_a_frozen_daemon_hides_nothing(harness):
    with suspend_daemon(harness):
        tab = harness.open_tab(get_google_url("late"), build_page())
        wait_for_titles(tab, ENGINE_ORDER)
        assert tab.evaluate_js("heldFrames") <= 8
    frame = find_control(tab)
    click_in_frame(frame, "#toggle")
    frame.wait_until("document.getElementById('order')?.innerText == 'Reorder'")
    assert tab.evaluate_js("paintedOrders") == [ENGINE_ORDER]
    click_in_frame(frame, "#order")
    wait_for_titles(tab, RERANKED_ORDER)


def test_a_busy_page_is_held_only_once_while_the_worker_is_slow(harness):
    harness.evaluate_in_background("""void chrome.webNavigation.onBeforeNavigate.addListener(
      function stall() {
        chrome.webNavigation.onBeforeNavigate.removeListener(stall);
        for (const until = Date.now() + 1500; Date.now() < until; );
    }, {url: [{queryContains: "slow"}]})""")
    busy = "<script>setInterval(() => document.querySelector('footer').append(''), 30)</script>"
    tab = harness.open_tab(get_google_url("slow"), build_page(below=busy))
    find_control(tab)
    assert tab.evaluate_js("heldFrames") <= 8
    assert len(tab.evaluate_js("paintedOrders")) == 1


def test_late_advice_is_applied_to_a_list_that_has_not_been_seen(harness):
    with suspend_daemon(harness):
        tab = harness.open_tab(
            get_google_url("far down"), build_page(above='<div style="height: 3000px"></div>')
        )
        wait_for_titles(tab, ENGINE_ORDER)
    wait_for_titles(tab, RERANKED_ORDER)


def test_nothing_is_held_when_there_is_no_daemon(harness):
    harness.remove_native_host()
    harness.signal_daemon(signal.SIGKILL)
    try:
        tab = harness.open_tab(get_google_url("alone"), build_page(" "))
        # Once the page event is in the outbox, the tab knows the daemon is unavailable.
        tab.evaluate_js("void (rso.innerHTML = '<div id=captcha-form></div>')")
        outbox = "chrome.storage.local.get(null).then((all) => JSON.stringify(all))"
        wait_until(lambda: "challenge" in harness.evaluate_in_background(outbox))
        tab.evaluate_js(
            f"void (rso.innerHTML = {json.dumps(build_card('Alpha') + build_card('Pinned'))})"
        )
        wait_for_titles(tab, ["Alpha", "Pinned"])
        assert (tab.evaluate_js("heldFrames"), tab.list_frames()) == (0, [])
    finally:
        harness.run_setup().run_cli("start")
        harness.open_tab(get_google_url("together again"), build_page())
        harness.wait_for_connection()


@chromium_only
def test_a_prerendered_search_counts_only_once_it_is_shown(harness):
    loaded = "<script>if (document.prerendering) onload = () => fetch('/prerendered')</script>"
    harness.web.add_route(get_google_url("early"), build_page(below=loaded))
    prerender = Prerender(harness, "https://www.google.com", get_google_url("early"), "a")
    start = f'<a href="{get_google_url("early")}">Go</a>{prerender.script}'
    prerender.start_prerender(
        harness.open_tab(get_google_url("before early"), build_page(above=start))
    )
    wait_until(lambda: any(request.path == "/prerendered" for request in harness.web.requests))
    wait_for_results(harness, "before early")
    shown_at = time.time()
    prerender.activate_page()
    (view,) = harness.wait_for_rows("select opened_at from pages where query = 'early'")
    assert view["opened_at"] >= shown_at


def test_original_order_and_back_again(harness):
    tab = harness.open_tab(get_google_url("undo"), build_page())
    frame = wait_for_reordering(tab)
    assert (
        tab.evaluate_js("[...document.querySelectorAll('h3')].map((h) => h.innerText)")
        == RERANKED_ORDER
    )
    wait_until(
        lambda: [row["shown_rank"] for row in wait_for_results(harness, "undo")] == [2, 3, 4, 1]
    )
    click_in_frame(frame, "#order")
    wait_for_titles(tab, ENGINE_ORDER)
    wait_until(
        lambda: [row["shown_rank"] for row in wait_for_results(harness, "undo")] == [1, 2, 3, 4]
    )


@pytest.mark.parametrize("cached", [True, False])
def test_back_shows_the_order_that_was_left(harness, cached):
    query, target = f"back {cached}", f"https://target-{cached}.example/".lower()
    html = build_page(build_card("Alpha"), build_card("Target", target), build_card("Pinned"))
    if not cached:
        # Chromium caches even such a page, unless its script has fetched another.
        script = "<script>fetch(location.href)</script>"
        html = HttpResponse(html + script, headers={"Cache-Control": "no-store"})
    harness.web.add_route(target, "Target")
    tab = harness.open_tab(get_google_url(query), html)
    wait_for_reordering(tab)

    def visit_and_return(order):
        wait_for_titles(tab, order)
        tab.evaluate_js("self.survived = true")
        tab.click("#Target")
        tab.wait_for_url(target)
        tab.go_back()
        frame = find_control(tab)
        assert tab.evaluate_js("[getTitles(), !!self.survived]") == [order, cached]
        return frame

    click_in_frame(visit_and_return(["Pinned", "Alpha", "Target"]), "#order")
    visit_and_return(["Alpha", "Target", "Pinned"])
    assert len(harness.query_database("select id from pages where query = ?", query)) == 1


def test_the_usual_result_is_offered_when_the_site_drops_it(harness):
    usual = {"rank": 1, "url": "https://timetable.example/", "title": "Ferry timetable"}
    search = {"query": "ferry times", "results": [usual], "clicks": [usual | {"dwell": 90}]}
    harness.import_log(
        {
            "id": f"ferry{days}",
            "site": "google",
            "start": time.time() - days * DAY,
            "interactions": [search],
        }
        for days in (9, 5, 2)
    )
    harness.web.add_route(usual["url"], "Timetable")
    tab = harness.open_tab(
        get_google_url("ferry times"), build_page(build_card("Alpha"), build_card("Beta"))
    )
    frame = find_control(tab)
    assert "Ferry timetable" in frame.get_text(".offer")
    click_in_frame(frame, ".offer a")
    tab.wait_for_url(usual["url"])
    visits = """select visits.url from visits join pages on pages.id = page_id
        where site = 'google' and query = ? and pages.opened_at > ?"""
    assert harness.wait_for_rows(visits, "ferry times", time.time() - DAY) == [
        {"url": usual["url"]}
    ]
    (request,) = (request for request in harness.web.requests if request.url == usual["url"])
    assert "Referer" not in request.headers


def test_a_habit_on_another_engine_does_not_change_the_collapsed_control(harness):
    usual = {"rank": 1, "url": "https://clinic.example/", "title": "Clinic hours"}
    search = {"query": "clinic hours", "results": [usual], "clicks": [usual | {"dwell": 90}]}

    def open_control():
        frame = find_control(
            harness.open_tab(
                get_google_url("clinic hours"), build_page(build_card("Alpha"), build_card("Beta"))
            )
        )
        return frame, frame.evaluate_js("[innerWidth, innerHeight]")

    _, expected_size = open_control()
    harness.import_log(
        {"id": days, "site": "bing", "start": time.time() - days * DAY, "interactions": [search]}
        for days in (9, 5, 2)
    )
    frame, size = open_control()
    assert size == expected_size
    click_in_frame(frame, ".toggle.has-offer")
    frame.wait_until("!!document.querySelector('.offer')")
    assert "Clinic hours" in frame.get_text(".offer")


@chromium_only
def test_blind_advice_shows_no_extension_ui(harness):
    tab = harness.open_tab(get_google_url("blind"), build_page())
    wait_for_reordering(tab)
    view = wait_for_results(harness, "blind")[0]["page_id"]
    advice = f"""{{type: "advice", page: "{view}", intent: "lookup", order: [3, 2, 1, 4],
        opened: [1], blind: true, asked: true}}"""
    harness.evaluate_in_background(f"""chrome.tabs.query({{active: true}}).then(([tab]) =>
        chrome.tabs.sendMessage(tab.id, {{kind: "daemon", message: {advice}}}))""")
    wait_for_titles(tab, ["Gamma", "Beta", "An ad", "Alpha", "Pinned"])
    wait_until(lambda: not tab.list_frames())
    assert tab.evaluate_js("!document.querySelector('#rso [style*=shadow]')")
