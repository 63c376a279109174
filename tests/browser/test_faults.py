"""Every event is stored exactly once when the daemon, worker or browser stops or restarts."""

import json
import signal
import time

import pytest

from berrypick import daemon_process
from tests.browser.searching import (
    VISIBLE,
    SearchTab,
    flush_events,
    get_link_selector,
    get_result_url,
)
from tests.support import wait_until


def read_backlog(harness):
    stored = harness.evaluate_in_background("chrome.storage.local.get()")
    return json.dumps([value for key, value in stored.items() if key.startswith("backlog.")])


def search_without_ack(harness):
    """Search and open result 3, then wait until the events are in the persistent queue."""
    search = SearchTab(harness, stored=False)
    search.tab.wait_until(
        f"document.querySelector('{get_link_selector(1)}').{VISIBLE}", timeout_seconds=3
    )
    wait_until(lambda: f"q={search.query}" in read_backlog(harness))
    before = read_backlog(harness).count("landed")
    search.open_result(3)
    wait_until(lambda: read_backlog(harness).count("landed") > before)
    return search


def assert_stored_once(harness, *searches):
    flush_events(harness)
    for search in searches:
        assert len(search.wait_for_events("page", "query")) == 1
        assert len(search.wait_for_events("list", "at")) == 1
        assert search.wait_for_visits() == [(3, get_result_url(3), "click")]
        assert search.wait_for_landings() == [(0, get_result_url(3))]
    gaps = """select client from events where seq > 0 group by client
        having count(*) != max(seq) or count(distinct seq) != count(*)"""
    assert harness.query_database(gaps) == []
    wait_until(lambda: read_backlog(harness) == "[]")


def test_events_survive_daemon_suspension(harness):
    flush_events(harness)
    harness.signal_daemon(signal.SIGSTOP)
    try:
        first = search_without_ack(harness)
        harness.stop_worker()
        second = search_without_ack(harness)
    finally:
        harness.signal_daemon(signal.SIGCONT)
    assert_stored_once(harness, first, second)


def test_a_killed_daemon_is_started_again(harness):
    flush_events(harness)
    harness.signal_daemon(signal.SIGSTOP)
    try:
        search = search_without_ack(harness)
    finally:
        harness.signal_daemon(signal.SIGKILL)
    assert_stored_once(harness, search)


def test_a_stopped_daemon_stays_stopped_until_the_next_search(harness):
    search = SearchTab(harness)
    search.open_result(3)
    search.wait_for_attention()
    daemon_process.stop_daemon(harness.home)
    search.tab.close()
    health = "chrome.storage.session.get('health')"
    wait_until(lambda: "was stopped" in str(harness.evaluate_in_background(health)))
    assert not daemon_process.is_daemon_alive(harness.home)
    assert_stored_once(harness, search)
    assert search.wait_for_attended_seconds() > 0


def test_events_survive_a_week_offline_and_a_browser_restart(harness):
    harness.remove_native_host()
    daemon_process.stop_daemon(harness.home)
    search = search_without_ack(harness)
    week_ago = time.time() - 7 * 86_400
    harness.open_extension_page("ui/popup/popup.html").evaluate_js(f"""(async () => {{
        for (let n = 0; n < 300; n++) await chrome.runtime.sendMessage({{kind: "record", events: [
            {{type: "page", at: {week_ago} + n * 2000, page: `w${{n}}`,
              site: "bing", query: `week ${{n}}`}},
        ]}});
    }})()""")
    wait_until(lambda: "week 299" in read_backlog(harness))
    harness.quit_browser()
    harness.start_browser(connected=False)
    later = search_without_ack(harness)
    harness.run_setup()
    assert_stored_once(harness, search, later)
    stored = harness.query_database(
        "select page_id from events where body like '%week %' and type = 'page' order by id"
    )
    assert [row["page_id"] for row in stored] == [f"w{n}" for n in range(300)]


def test_an_offline_pause_applies_only_to_later_events(harness):
    harness.remove_native_host()
    daemon_process.stop_daemon(harness.home)
    before = search_without_ack(harness)
    harness.run_cli("pause", "--site", "bing")
    during = search_without_ack(harness)
    harness.run_setup().run_cli("start")
    harness.open_extension_page("ui/popup/popup.html")
    wait_until(lambda: read_backlog(harness) == "[]")
    harness.change_settings(paused_sites=[])
    assert before.wait_for_visits() == [(3, get_result_url(3), "click")]
    assert not harness.query_database("select 1 from pages where query = ?", during.query)


def test_an_acknowledged_search_never_touches_the_disk(harness):
    """The worker's clock runs at 1/20 speed, so machine load cannot cause an ack timeout."""

    def search_until_acknowledged():
        flush_events(harness)
        wait_until(
            lambda: not harness.evaluate_in_background("chrome.storage.session.get()")["outbox"]
        )

    search_until_acknowledged()
    wait_until(lambda: read_backlog(harness) == "[]")
    harness.evaluate_in_background("""void ((now, setTimer, start) => {
        self.Date.now = () => Math.round(start + (now() - start) / 20);
        self.setTimeout = (callback, delay = 0, ...rest) => setTimer(callback, delay * 20, ...rest);
        self.writtenKeys = [];
        chrome.storage.local.onChanged.addListener(
            (changes) => self.writtenKeys.push(...Object.keys(changes)));
    })(self.Date.now, self.setTimeout.bind(self), self.Date.now())""")
    try:
        search_until_acknowledged()
        # Changes are reported in order, so the sentinel follows every earlier write.
        harness.evaluate_in_background("chrome.storage.local.set({sentinel: 1})")
        wait_until(lambda: "sentinel" in harness.evaluate_in_background("self.writtenKeys"))
        assert harness.evaluate_in_background("self.writtenKeys") == ["sentinel"]
    finally:
        harness.evaluate_in_background("chrome.storage.local.remove('sentinel')")
        harness.stop_worker()


def test_events_past_the_limits_block_nothing(harness):
    harness.open_extension_page(
        "ui/popup/popup.html"
    ).evaluate_js("""chrome.runtime.sendMessage({kind: "record", events: [
        {type: "page", at: 1, page: "huge", site: "bing", query: "x".repeat(5e6)},
        {type: "page", at: 1, page: "half", site: "bing", query: "half \\ud83d"},
        ...Array.from({length: 1200}, () => ({type: "viewed", at: 2, page: "half"})),
    ]})""")
    harness.wait_for_rows(
        "select 1 from events where page_id = 'half' and type = 'viewed'", count=1200
    )
    assert harness.query_database("select query from pages where id in ('huge', 'half')") == [
        {"query": "half \ufffd"}
    ]


@pytest.mark.parametrize("browser_name", ["chromium"], indirect=True)
def test_two_browsers_record_concurrently(harness, make_harness):
    other = make_harness("firefox", home=harness.home).run_setup().start_browser()
    searches = [SearchTab(each) for each in (harness, other, harness, other)][2:]
    for search in searches:
        search.open_result(3)
    for search in searches:
        assert search.wait_for_visits() == [(3, get_result_url(3), "click")]
        assert search.wait_for_landings() == [(0, get_result_url(3))]
