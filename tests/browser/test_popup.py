"""The popup, pairing by code, and version mismatches between extension and daemon."""

import json
import re
import time
from contextlib import suppress

import pytest

from berrypick import daemon_process
from tests.browser.searching import (
    SEARCH_URL,
    SearchTab,
    build_results_page,
    flush_events,
    get_link_selector,
    get_result_url,
)
from tests.support import wait_until


def open_popup(harness):
    return harness.open_extension_page("ui/popup/popup.html")


def wait_for_text(view, text):
    view.wait_until(f"document.body.innerText.includes({json.dumps(text)})")


def test_pausing_for_a_while_and_resuming(harness):
    view = open_popup(harness)
    view.click("[data-minutes='60']")
    wait_for_text(view, "Paused until")
    wait_until(lambda: 3500 < harness.home.load_settings().paused_until - time.time() <= 3601)
    view.press_keys(" ")
    wait_until(lambda: harness.home.load_settings().paused_until == 0)
    wait_for_text(view, "Connected")


def test_pausing_this_site(harness):
    search, view = SearchTab(harness), open_popup(harness)
    search.tab.activate()
    # Reloaded in the background, the page sees the search as the active tab, as a popup does.
    view.reload()
    wait_for_text(view, "On Bing")
    view.activate()
    view.click("#here")
    wait_until(lambda: harness.home.load_settings().paused_sites == ("bing",))
    view.click("#here")
    wait_until(lambda: harness.home.load_settings().paused_sites == ())


def test_the_dashboard_opens(harness):
    open_popup(harness).click("#dashboard")
    tab = harness.find_tab(f"http://127.0.0.1:{daemon_process.read_endpoint(harness.home).port}/")
    tab.wait_until("document.title.includes('Berrypick')")


def test_an_offline_pause_applies_and_syncs_on_reconnect(harness):
    harness.remove_native_host()
    daemon_process.stop_daemon(harness.home)
    view = open_popup(harness)
    wait_for_text(view, "berrypick start")
    view.click("#everywhere")
    wait_for_text(view, "Paused until you switch it on")
    SearchTab(harness, "while paused", stored=False)
    harness.run_setup()
    view.activate()
    view.click("#retry")
    wait_until(lambda: harness.home.load_settings().paused_until)
    view.click("#everywhere")
    wait_until(lambda: not harness.home.load_settings().paused_until)
    flush_events(harness)
    assert not harness.query_database("select 1 from pages where query = 'while paused'")


def test_a_pause_ended_with_no_daemon_loses_no_later_search(harness):
    harness.change_settings(paused_until=time.time() + 3600)
    harness.remove_native_host()
    daemon_process.stop_daemon(harness.home)
    view = open_popup(harness)
    wait_for_text(view, "berrypick start")
    view.click("#everywhere")
    view.wait_until("document.getElementById('state').innerText === 'Not connected'")
    search = SearchTab(harness, stored=False)
    wait_until(
        lambda: search.query in str(harness.evaluate_in_background("chrome.storage.local.get()"))
    )
    harness.run_setup()
    flush_events(harness)
    assert len(search.wait_for_events("page", "query")) == 1


def test_scroll_is_offered_once_and_measured_only_if_allowed(harness):
    search = SearchTab(harness)
    search.open_result(2)
    search.tab.scroll_by(1000)
    search.tab.go_back()
    search.wait_for_attended_seconds()
    assert {depth for depth, _ in search.wait_for_events("attended", "scroll_depth", "hop")} == {
        None
    }

    view = open_popup(harness)
    # Chromium's prompt cannot be answered here, so there the manifest grants the permission.
    view.click("#grant-scroll" if harness.name == "firefox" else "#refuse-scroll")
    view.reload()
    wait_for_text(view, "Open the dashboard")
    assert "how far you read" not in view.get_text()
    if harness.name == "chromium":
        update_manifest(
            harness,
            lambda manifest: {"host_permissions": manifest.pop("optional_host_permissions")},
        )

    search = SearchTab(harness)
    search.open_result(2)
    search.tab.scroll_by(1000)
    seen = search.tab.evaluate_js(
        "(scrollY + innerHeight) / document.scrollingElement.scrollHeight"
    )
    trails = "chrome.storage.session.get('trails')"
    wait_until(lambda: re.search(r"'depth': 0\.[4-9]", str(harness.evaluate_in_background(trails))))
    search.tab.go_back()
    search.wait_for_attended_seconds()
    assert search.wait_for_events("attended", "scroll_depth")[-1][0] == pytest.approx(
        seen, abs=0.01
    )


def update_manifest(harness, change):
    """Bump the manifest version, merge in `change(manifest)`, and wait for the reload."""
    flush_events(harness)
    path = harness.extension / "manifest.json"
    manifest = json.loads(path.read_text())
    release, _, checksum = manifest["version"].rpartition(".")
    changes = {"version": f"{release}.{(int(checksum) + 1) % 60_000}"} | change(manifest)
    path.write_text(json.dumps(manifest | changes))
    wait_for_reload(harness)


def wait_for_reload(harness):
    version = json.loads((harness.extension / "manifest.json").read_text())["version"]

    def has_reloaded():
        harness.stop_worker()
        # A page of a search site wakes the worker, and makes it connect.
        harness.open_tab(SEARCH_URL, "").close()
        with suppress(AssertionError):
            return wait_until(
                lambda: version in [each["version"] for each in harness.list_clients()], 4
            )

    wait_until(has_reloaded, 40)


def test_a_site_added_under_open_tabs(harness):
    old = SearchTab(harness)
    rules = {"id": "mine", "name": "Mine", "matches": ["https://find.example/*"], "query": ["q"]}
    rules |= {"container": ["#b_results"], "result": ["li"], "link": ["a"]}
    (harness.directory / "rules.json").write_text(json.dumps(rules))
    harness.run_cli("sites", "add", "rules.json")
    wait_for_reload(harness)
    old.tab.activate()
    old.open_result(2)
    tab = harness.open_tab("https://find.example/?q=mine", build_results_page())
    harness.wait_for_rows("select 1 from pages where site = 'mine'")
    tab.click(get_link_selector(4))
    assert harness.wait_for_rows(
        "select url from visits join pages p on p.id = page_id where site = 'mine'"
    ) == [{"url": get_result_url(4)}]


@pytest.mark.parametrize(
    ("version", "fix"), [("0.0.1.1", "Update the extension"), ("99.0.0.1", "Upgrade Berrypick")]
)
def test_another_version_is_reported_and_still_works(harness, version, fix):
    update_manifest(harness, lambda _: {"version": version})
    wait_for_text(open_popup(harness), fix)
    flush_events(harness)


def test_another_protocol_is_reported_and_loses_nothing(harness):
    harness.evaluate_in_background("void (self.PROTOCOL.version += 1)")
    daemon_process.stop_daemon(harness.home)
    search = SearchTab(harness, stored=False)
    wait_for_text(open_popup(harness), "Upgrade the daemon")
    harness.stop_worker()
    flush_events(harness)
    assert len(search.wait_for_events("page", "query")) == 1


def test_pairing_by_code(harness):
    harness.remove_native_host()
    harness.evaluate_in_background("chrome.storage.local.clear()")
    harness.stop_worker()
    view = open_popup(harness)
    wait_for_text(view, "berrypick pair")
    code = harness.run_cli("pair").split()[0]
    view.click("#code")
    view.type_text(f"{code[:-1]}A")
    view.press_keys("Enter")
    wait_for_text(view, "not the code")
    view.press_keys("Backspace", code[-1].lower())
    assert view.evaluate_js("document.getElementById('code').value").upper() == code
    view.press_keys("Enter")
    wait_for_text(view, "Open the dashboard")
    flush_events(harness)
