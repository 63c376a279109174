"""Pauses, exclusions and erasures made in the dashboard or CLI, as the extension applies them."""

import json

import pytest

from berrypick import daemon_process
from berrypick.backlog.rules import read_rules
from berrypick.client import connect
from berrypick.protocol.requests import GetDashboardLink
from tests.browser.searching import SearchTab, flush_events, get_result_url
from tests.support import wait_until


@pytest.fixture
def open_dashboard(harness):
    def open_page(path):
        with connect(harness.home) as client:
            tab = harness.open_tab(client.send_request(GetDashboardLink()))
        tab.wait_until("document.querySelector('h1')?.textContent === 'Tasks'")
        tab.goto(tab.url + path)
        return tab

    flush_events(harness)
    return open_page


def wait_for_text(tab, text):
    is_loaded = "document.readyState === 'complete'"
    tab.wait_until(f"{is_loaded} && document.body.innerText.includes({json.dumps(text)})")


def read_storage(harness, area):
    return json.dumps(harness.evaluate_in_background(f"chrome.storage.{area}.get()"))


def wait_for_setting(harness, name, is_set):
    expression = "chrome.storage.local.get('settings')"
    wait_until(lambda: bool(harness.evaluate_in_background(expression)["settings"][name]) == is_set)


def count_events(harness, text):
    return len(harness.query_database("select id from events where instr(body, ?)", text))


def count_rejected_events(harness):
    """Count events acknowledged but not stored, which the extension should not have sent."""
    query = "select (select sum(seq) from clients) - count(*) as n from events where seq > 0"
    return harness.query_database(query)[0]["n"]


def test_pause_stops_capture(harness, open_dashboard):
    dashboard = open_dashboard("settings")
    dashboard.click("form[action=pause] button[value='60']")
    wait_for_text(dashboard, "Resume")
    wait_for_setting(harness, "paused_until", True)
    rejected_count = count_rejected_events(harness)
    search = SearchTab(harness, "pausedquery", stored=False)
    search.open_result(2)
    search.tab.close()
    dashboard.activate()
    dashboard.click("form[action=pause] button[value='0']")
    wait_for_setting(harness, "paused_until", False)
    flush_events(harness)
    assert count_events(harness, "pausedquery") == 0
    assert count_rejected_events(harness) == rejected_count


def test_exclusion_stops_capture(harness, open_dashboard):
    dashboard = open_dashboard("settings")
    for name, text in (("hosts", "site7.example"), ("words", "diagnosis")):
        dashboard.click(f"textarea[name={name}]")
        dashboard.type_text(text)
    dashboard.click("form[action=exclude] button")
    wait_for_setting(harness, "excluded_words", True)
    rejected_count = count_rejected_events(harness)
    SearchTab(harness, "knee diagnosis", stored=False).open_result(2)
    search = SearchTab(harness)
    search.open_result(7)
    flush_events(harness)
    assert count_events(harness, "diagnosis") == 0
    query = "select r.url from results r join pages p on p.id = page_id where query = ?"
    stored_urls = {row["url"] for row in harness.query_database(query, search.query)}
    assert stored_urls == {get_result_url(rank) for rank in range(1, 11) if rank != 7}
    assert search.wait_for_visits(count=0) == []
    assert count_rejected_events(harness) == rejected_count


def test_forget_clears_the_session_cache(harness, open_dashboard):
    SearchTab(harness, "wombat")
    wait_until(lambda: "wombat" in read_storage(harness, "session"))
    dashboard = open_dashboard("forget")
    dashboard.click("#text")
    dashboard.type_text("wombat")
    dashboard.press_keys("Enter")
    wait_for_text(dashboard, "This would erase")
    dashboard.click("button.danger")
    wait_until(lambda: "wombat" not in read_storage(harness, "session"))
    assert count_events(harness, "wombat") == 0


def test_forget_while_disconnected_clears_the_backlog_and_cache(harness):
    SearchTab(harness, "quokka diet")
    wait_until(lambda: "quokka" in read_storage(harness, "session"))
    harness.remove_native_host()
    daemon_process.stop_daemon(harness.home)
    for query in ("quokkas habitat", "tidetable"):
        SearchTab(harness, query, stored=False)
        wait_until(lambda query=query: query in read_storage(harness, "local"))
    harness.run_cli("forget", "--match", "quokka", "--yes")
    harness.run_setup()
    flush_events(harness)
    assert len(harness.query_database("select id from pages where query = 'tidetable'")) == 1
    for area in ("local", "session"):
        wait_until(lambda area=area: "quokka" not in read_storage(harness, area))
    wait_until(lambda: not read_rules(harness.home.backlog_rules_file).rules)
    files = [path for path in harness.home.root.rglob("*") if path.is_file()]
    assert [path for path in files if b"quokka" in path.read_bytes()] == []
