"""Enabling an unknown site in the popup, recording on it, and disabling it."""

import json
import time
from pathlib import Path

from berrypick.durations import DAY
from berrypick.install.manifest import get_extension_id
from berrypick.protocol.capture import Result
from tests.browser.searching import flush_events
from tests.browser.test_popup import open_popup, wait_for_text
from tests.browser.web import HttpResponse
from tests.dashboard.http_client import create_session
from tests.support import make_search_events, make_visit_events, wait_until

RESULTS = (Path(__file__).parent / "pages/layouts/questions.html").read_text(encoding="utf-8")
# Like a code host, the site handles its own links without a page load.
ROUTER = """<script>
const listHtml = document.body.innerHTML;
const render = () => {
  const item = '<a id="related" href="/item/9">Related</a> <a href="https://out.example/">Out</a>';
  document.body.innerHTML = location.pathname == "/find" ? listHtml : item;
};
addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link?.origin != location.origin) return;
  event.preventDefault();
  history.pushState(null, "", link.href);
  render();
});
addEventListener("popstate", render);
render();
</script>"""


def open_popup_for(harness, tab):
    popup = open_popup(harness)
    tab.activate()
    # Reloaded in the background, the page sees `tab` as the active tab, as a popup does.
    popup.reload()
    wait_for_text(popup, "on this site")
    popup.activate()
    return popup


def approve_prompt_in_advance(harness, host):
    """Chromium's prompt cannot be scripted, and is skipped for a host allowed in its settings."""
    if harness.name == "chromium":
        settings_tab = harness.open_tab("chrome://extensions/")
        extension_id = harness.browser.origin.partition("//")[2]
        settings_tab.evaluate_js(
            f"chrome.developerPrivate.addHostPermission('{extension_id}', 'https://{host}/*')"
        )
        settings_tab.close()


def has_permission(harness, host):
    permission = json.dumps({"origins": [f"https://{host}/*"]})
    return harness.evaluate_in_background(f"chrome.permissions.contains({permission})")


def enable_site(harness, host, query):
    """Enable `host` on a search for `query`, and return that tab once the search is stored."""
    headers = {"Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'"}
    harness.web.add_route(f"https://{host}/", HttpResponse(RESULTS + ROUTER, headers=headers))
    tab = harness.open_tab(f"https://{host}/find?sort=newest&q={query}")
    approve_prompt_in_advance(harness, host)
    popup = open_popup_for(harness, tab)
    popup.click("#enable-site")
    wait_for_text(popup, "What did you search for?")
    assert popup.get_text("#query-options label:has(:checked)").split() == [query, "q"]
    assert not list_queries(harness, host)
    popup.click("#confirm-site")
    tab.activate()
    wait_until(lambda: list_queries(harness, host) == [query])
    return tab


def list_queries(harness, host):
    rows = harness.query_database("select query from pages where site = ? order by opened_at", host)
    return [row["query"] for row in rows]


def assert_disabled(harness, tab, host):
    """Assert that the permission is revoked, and that `tab`, a search, records nothing more."""
    wait_until(lambda: not has_permission(harness, host))
    wait_until(lambda: host not in harness.home.settings_file.read_text())
    queries = list_queries(harness, host)
    tab.activate()
    tab.click("a[href='/item/3']")
    tab.goto(f"https://{host}/find?q=result")
    flush_events(harness)
    assert list_queries(harness, host) == queries
    assert not harness.query_database("select 1 from visits where url like '%/item/3'")


def test_only_searches_and_their_trails_are_recorded(harness):
    tab = enable_site(harness, "code.example", "tide")
    assert has_permission(harness, "code.example")
    assert not has_permission(harness, "other.example")
    tab.find_frame("frame.html").wait_until("!!document.getElementById('toggle')")
    tab.click("a[href='/item/1']")
    harness.wait_for_rows("select 1 from events where type = 'landed'")
    tab.go_back()
    tab.find_frame("frame.html")
    tab.click("a[href='/item/2']")
    harness.wait_for_rows("select 1 from events where type = 'landed'", count=2)
    tab.click("#related")
    harness.wait_for_rows("select 1 from events where type = 'landed'", count=3)
    harness.web.add_route("https://out.example/", "Out")
    tab.click("a[href*='out.example']")
    landings = harness.wait_for_rows(
        "select json_extract(body, '$.url') as url from events where type = 'landed'", count=4
    )
    assert [row["url"] for row in landings] == [
        "https://code.example/item/1",
        "https://code.example/item/2",
        "https://code.example",
        "https://out.example",
    ]
    tab.enter_url("https://code.example/settings?q=private")
    tab.click("#related")
    flush_events(harness)
    assert list_queries(harness, "code.example") == ["tide"]
    visits = harness.query_database("select engine_rank, attended_seconds from visits order by 1")
    assert [visit["engine_rank"] for visit in visits] == [1, 2]
    assert visits[1]["attended_seconds"] > 0
    assert not harness.query_database(
        "select 1 from events where body like '%private%' or body like '%item/9%'"
    )

    tab.goto("https://code.example/find?q=first+tide")
    wait_until(lambda: len(list_queries(harness, "code.example")) == 2)
    open_popup_for(harness, tab).click("#disable-site")
    assert_disabled(harness, tab, "code.example")
    harness.run_cli("forget", "--site", "code.example", "--yes")
    assert not harness.query_database("select 1 from events where body like '%code.example%'")


def test_searches_share_tasks_and_history_with_other_sites(harness):
    enable_site(harness, "wiki.example", "tide")
    guide = Result(rank=1, url="https://guide.example/", title="Tide result tables: a guide")
    events = make_search_events("tide result tables", time.time() - 6 * DAY, [guide], site="bing")
    visit_events = make_visit_events(events[0].page, guide, events[0].at + 5, dwell=240)
    recent_events = make_search_events("tide result", time.time() - 20, [], site="bing")
    harness.seed_events([*events, *visit_events, *recent_events])
    tab = harness.open_tab("about:blank", wait=False)
    tab.enter_url("https://wiki.example/find?q=tide+result+tables")
    tab.find_frame("history-card").wait_until("document.body.innerText.includes('a guide')")
    rows = harness.wait_for_rows("select task_id from pages order by opened_at", count=3)
    assert rows[1] == rows[2] != rows[0]

    harness.open_tab("https://wiki.example/find?q=qzxv", "<p>No results.")
    assert harness.wait_for_rows(
        "select status from pages where query = 'qzxv' and status != ''"
    ) == [{"status": "empty"}]

    create_session(harness.home).post("disable-site", site="wiki.example")
    assert_disabled(harness, tab, "wiki.example")


def test_a_site_stays_enabled_after_an_upgrade_and_a_restart(harness):
    enable_site(harness, "library.example", "tide")
    harness.quit_browser()
    path = harness.extension / "manifest.json"
    manifest = json.loads(path.read_text())
    manifest["version"] = f"{manifest['version'].rpartition('.')[0]}.0"
    path.write_text(json.dumps(manifest))
    harness.start_browser()
    wait_until(
        lambda: harness.evaluate_in_background("chrome.scripting.getRegisteredContentScripts()")
    )
    harness.open_tab("https://library.example/find?q=result")
    wait_until(lambda: list_queries(harness, "library.example") == ["tide", "result"])


def test_other_sites_cannot_probe_for_the_frames(harness):
    """The frames are accessible to every host, so their URL must not be predictable."""
    tab = harness.open_tab("https://probe.example/", "Probe")
    url = f"chrome-extension://{get_extension_id('chromium')}/ui/frame/frame.html"
    assert not tab.evaluate_js(f"fetch('{url}').then(() => true, () => false)")
