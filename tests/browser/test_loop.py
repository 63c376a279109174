"""End-to-end capture and reranking, and the states in which nothing is recorded."""

import json
import time

from berrypick import daemon_process
from tests.browser.searching import (
    EXTEND_HOLD,
    ORDER,
    VISIBLE,
    DwellBounds,
    SearchTab,
    build_results_page,
    flush_events,
    get_link_selector,
    get_result_url,
)
from tests.support import wait_until

ENGINE_ORDER = [f"Result {rank}" for rank in range(1, 11)]


def test_the_result_always_chosen_comes_first(harness):
    def build_past_session(days):
        return {
            "id": f"{days}",
            "start": time.time() - days * 86_400,
            "site": "bing",
            "interactions": [
                {
                    "t": 0,
                    "query": "harbour tides",
                    "results": [{"rank": n, "url": get_result_url(n)} for n in range(1, 11)],
                    "clicks": [{"rank": 7, "url": get_result_url(7), "t": 4, "dwell": 90}],
                }
            ],
        }

    search = SearchTab(harness, "harbour tides")
    assert search.tab.evaluate_js(ORDER) == ENGINE_ORDER
    search.tab.scroll_by(600)
    search.tab.wait_until("scrollY > 590")
    depth = search.tab.evaluate_js(
        "scrollY / (document.scrollingElement.scrollHeight - innerHeight)"
    )
    dwell_bounds = DwellBounds().measure_interval(
        lambda: search.open_result(7), search.tab.close, 2
    )
    search.wait_for_attended_seconds()
    [page] = harness.wait_for_rows("select * from pages where scroll_depth > ?", depth - 0.02)
    assert page["scroll_depth"] < depth + 0.02
    assert (page["query"], page["site"], page["status"]) == ("harbour tides", "bing", "results")
    results = harness.query_database(
        "select * from results where page_id = ? order by engine_rank", page["id"]
    )
    assert [(row["title"], row["url"]) for row in results] == [
        (title, get_result_url(rank)) for rank, title in enumerate(ENGINE_ORDER, 1)
    ]
    [visit] = harness.query_database("select * from visits where page_id = ?", page["id"])
    assert visit["url"] == get_result_url(7)
    assert dwell_bounds.contains_duration(visit["attended_seconds"])

    harness.import_log([build_past_session(days) for days in (9, 5, 2)])

    harness.stop_worker()
    tab = harness.open_tab(search.url, build_results_page().replace("<h1>", f"{EXTEND_HOLD}<h1>"))
    tab.wait_until(f"document.querySelector('{get_link_selector(7)}').{VISIBLE}")
    assert tab.evaluate_js(ORDER)[0] == "Result 7"
    assert sorted(tab.evaluate_js(ORDER)) == sorted(ENGINE_ORDER)
    [moved] = harness.wait_for_rows(
        "select engine_rank from results join pages p on p.id = page_id"
        " where query = 'harbour tides' and intent = 'repeat'"
        " and shown_rank = 1 and engine_rank > 1"
    )
    assert moved == {"engine_rank": 7}


def browse_unrecorded(harness, query):
    search = SearchTab(harness, query, stored=False)
    search.open_result(2)
    search.tab.close()


def assert_no_trace(harness, word):
    flush_events(harness)
    assert not harness.query_database("select body from events where body like ?", f"%{word}%")
    assert not harness.query_database(
        "select * from events where page_id not in (select id from pages)"
    )


def test_nothing_is_recorded_before_consent(harness):
    harness.change_settings(consented=False)
    browse_unrecorded(harness, "unconsented")
    storage = harness.evaluate_in_background(
        "Promise.all(['session', 'local'].map((a) => chrome.storage[a].get()))"
    )
    assert "unconsented" not in str(storage)
    harness.change_settings(consented=True)
    assert_no_trace(harness, "unconsented")


def test_a_pause_applies_to_a_stopped_worker(harness):
    harness.stop_worker()
    harness.home.update_settings(paused_sites=["bing"])
    daemon_process.reload_daemon(harness.home)
    browse_unrecorded(harness, "pausedsite")
    harness.change_settings(paused_sites=[])
    assert_no_trace(harness, "pausedsite")


def test_what_was_done_during_a_pause_is_not_recorded_once_it_ends(harness):
    before = SearchTab(harness)
    harness.change_settings(paused_sites=["bing"])
    before.tab.scroll_by(600)
    before.tab.wait_until("scrollY > 590")
    before.tab.scroll_by(-600)
    before.tab.wait_until("scrollY === 0")
    during = SearchTab(harness, "openduringpause", stored=False)
    is_tab_registered = """(await chrome.tabs.query({active: true}))[0].id
        in (await chrome.storage.session.get('tabs')).tabs"""
    wait_until(lambda: harness.evaluate_in_background(is_tab_registered))
    harness.change_settings(paused_sites=[])
    during.tab.evaluate_js("void b_results.append('')")
    during.open_result(2)
    before.tab.activate()
    reports = len(before.wait_for_events("viewed", "at", count=0))
    assert not before.wait_for_events("viewed", "scroll_depth", count=reports + 1)[-1][0]
    assert_no_trace(harness, "openduringpause")


def test_incognito_access_is_disabled(harness):
    assert harness.evaluate_in_background("chrome.extension.isAllowedIncognitoAccess()") is False
    assert harness.evaluate_in_background("chrome.runtime.getManifest().incognito") == "not_allowed"


def test_daemon_messages_reach_their_tab_after_a_worker_restart(harness):
    search = SearchTab(harness)
    [page] = harness.query_database("select id from pages where query = ?", search.query)
    harness.stop_worker()
    harness.evaluate_in_background("""void (self.sent = [],
        chrome.tabs.sendMessage = async (tab, message) =>
            self.sent.push([tab, message.message?.type, message.message?.intent]))""")
    tabs = harness.evaluate_in_background("chrome.storage.session.get('tabs')")["tabs"]
    [tab_id] = [int(key) for key, tab in tabs.items() if page["id"] in str(tab)]
    correction = {"type": "correction", "at": time.time(), "page": page["id"], "intent": "repeat"}
    message = json.dumps({"kind": "record", "events": [correction]})
    search.tab.find_frame().evaluate_js(f"chrome.runtime.sendMessage({message})")
    wait_until(lambda: [tab_id, "verdict", "repeat"] in harness.evaluate_in_background("self.sent"))
    harness.stop_worker()
