import json
import time

import pytest

from berrypick import daemon_process
from tests.support import wait_until

MARKUP_QUERY = '<img src=x onerror="document.title=1"> =1+1 "heat pump"'
# Elements with no accessible name, with inline script or style, or with horizontal overflow.
ACCESSIBILITY_VIOLATIONS = """[
    ...[...document.querySelectorAll("input:not([type=hidden]), select, textarea")]
        .filter((e) => !e.labels.length && !e.ariaLabel),
    ...[...document.querySelectorAll("a, button")].filter((e) => !e.textContent.trim()),
    ...document.querySelectorAll("svg:not([aria-hidden], [aria-label], svg svg), img:not([alt])"),
    ...document.querySelectorAll("[aria-hidden] a:not([tabindex='-1']), script, [style]"),
    ...[document.documentElement].filter((e) => e.scrollWidth > e.clientWidth),
].map((e) => e.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def dashboard_url(module_harness):
    """The dashboard URL, after signing in from the popup."""
    result = {"url": "https://warm.example/pumps", "title": MARKUP_QUERY}
    steps = [
        {"t": 60 * n, "query": query, "results": [result], "clicks": [{"rank": 1, "dwell": 40}]}
        for n, query in enumerate(
            [MARKUP_QUERY, f"{MARKUP_QUERY} noise", f"{MARKUP_QUERY} 東京の天気"]
        )
    ]
    module_harness.import_log([{"id": 1, "start": time.time() - 9000, "interactions": steps}])
    popup = module_harness.open_extension_page("ui/popup/popup.html")
    popup.wait_until("!document.querySelector('#dashboard').hidden")
    popup.evaluate_js("void setTimeout(() => document.querySelector('#dashboard').click())")
    tab = module_harness.find_tab(
        f"http://127.0.0.1:{daemon_process.find_running_daemon(module_harness.home).port}/"
    )
    tab.wait_until("document.querySelector('h1')?.textContent === 'Tasks'")
    return tab.url


def wait_for_text(tab, text):
    loaded = "document.readyState === 'complete'"
    tab.wait_until(f"{loaded} && document.body.innerText.includes({json.dumps(text)})")


def test_every_page_is_styled_labelled_and_needs_nothing_from_outside(harness, dashboard_url):
    tab = harness.open_tab(dashboard_url)
    task = tab.evaluate_js("document.querySelector('.entry a').getAttribute('href')")
    for page_url in [
        task,
        "search?text=pump",
        "youtube",
        "effect",
        "sites",
        "settings",
        "forget",
        "",
    ]:
        tab.goto(dashboard_url + page_url)
        assert tab.evaluate_js(ACCESSIBILITY_VIOLATIONS) == []
        assert (
            tab.evaluate_js("getComputedStyle(document.querySelector('.masthead')).display")
            == "flex"
        )
        loaded = tab.evaluate_js(
            "performance.getEntriesByType('resource').map((entry) => entry.name)"
        )
        assert all(name.startswith(dashboard_url.partition("/dashboard/")[0]) for name in loaded)
    assert MARKUP_QUERY in tab.get_text(".entry")
    assert tab.evaluate_js("document.cookie") == ""


@pytest.mark.parametrize("browser_name", ["chromium"], indirect=True, scope="module")
def test_pages_fit_a_narrow_viewport_in_dark_mode(harness, dashboard_url):
    tab = harness.open_tab(dashboard_url)
    background_color = "getComputedStyle(document.body).backgroundColor"
    light = tab.evaluate_js(background_color)
    size = {"width": 320, "height": 600, "deviceScaleFactor": 1, "mobile": False}
    tab.send_command("Emulation.setDeviceMetricsOverride", **size)
    tab.send_command(
        "Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": "dark"}]
    )
    assert tab.evaluate_js(background_color) != light
    for page_url in tab.evaluate_js(
        "[...document.querySelectorAll('header a, .entry a')].map((a) => a.href)"
    ):
        tab.goto(page_url)
        assert tab.evaluate_js(ACCESSIBILITY_VIOLATIONS) == []


def test_searching_by_keyboard_and_opening_a_result_leaks_no_referrer(harness, dashboard_url):
    harness.web.add_route("https://warm.example/", "<h1>Warm</h1>")
    tab = harness.open_tab(dashboard_url + "search")
    tab.wait_until("document.activeElement.name === 'text'")
    tab.type_text("天気")
    tab.press_keys("Enter")
    assert tab.wait_until("document.querySelector('mark')?.textContent") == "天気"
    tab.click("a[href^='https://warm.example']")
    opened = harness.find_tab("https://warm.example/")
    assert opened.evaluate_js("[document.referrer, opener]") == ["", None]


def test_forms_correct_split_and_merge_a_task(harness, dashboard_url):
    tab = harness.open_tab(dashboard_url)
    tab.press_keys("Tab")
    assert tab.evaluate_js("document.activeElement.textContent") == "Skip to the content"
    tab.click(".entry a")
    tab.click("button[value=lookup]")
    wait_for_text(tab, "as you said")
    tab.click("button[name=page]")
    wait_for_text(tab, "The task is split")
    assert len(harness.query_database("select id from tasks")) == 2
    tab.evaluate_js("document.querySelector('#other').selectedIndex = 1")
    tab.click("form[action=merge] button")
    wait_for_text(tab, "The tasks are now one")
    assert harness.query_database("select intent from tasks") == [{"intent": "lookup"}]


def test_a_setting_reaches_the_extension(harness, dashboard_url):
    harness.open_extension_page("ui/popup/popup.html")
    harness.wait_for_connection()
    tab = harness.open_tab(dashboard_url + "settings")
    tab.click("input[name=bing]")
    tab.click("form[action=pause-sites] button")
    wait_for_text(tab, "Saved.")
    stored = "chrome.storage.local.get('settings')"
    wait_until(
        lambda: harness.evaluate_in_background(stored)["settings"]["paused_sites"] == ["bing"]
    )


def test_forgetting_after_a_preview(harness, dashboard_url):
    harness.import_log([{"id": 2, "start": 10**9, "interactions": [{"query": "quince jelly"}]}])
    tab = harness.open_tab(dashboard_url + "forget")
    tab.click("#text")
    tab.type_text("quince")
    tab.press_keys("Enter")
    wait_for_text(tab, "quince jelly")
    tab.click("button.danger")
    wait_for_text(tab, "Forgotten, for good")
    assert len(harness.query_database("select id from pages")) == 3


def test_another_local_server_is_not_sent_the_cookie(harness, dashboard_url, other_server):
    port, cookies = other_server
    tab = harness.open_tab(f"http://127.0.0.1:{port}/dashboard/")
    assert tab.get_text() == "neighbour"
    assert set(cookies) == {None}
