"""Lists rendered by React, Svelte and Vue, at the URLs of engines that use each framework."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.browser.pages.pages import (
    PAINT_RECORDER,
    wait_for_reordering,
    wait_for_results,
    wait_for_titles,
)
from tests.browser.web import HttpResponse

SEARCH_URLS = {
    "react": "https://duckduckgo.com/?q=",
    "svelte": "https://search.brave.com/search?q=",
    "vue": "https://www.ecosia.org/search?q=",
}
INITIAL_ORDER = ["Pinned", "Alpha", "Beta"]


@pytest.fixture(scope="session")
def apps():
    build = Path(__file__).parent / "frameworks" / "build.mjs"
    return json.loads(subprocess.run(["node", build], check=True, stdout=subprocess.PIPE).stdout)


@pytest.mark.parametrize("name", SEARCH_URLS)
def test_a_framework_hydrates_redraws_and_navigates_a_reordered_list(harness, apps, name):
    search_url = SEARCH_URLS[name]
    origin = "/".join(search_url.split("/")[:3])
    harness.web.add_route(
        f"{origin}/app.js", HttpResponse(apps[name]["script"], type="text/javascript")
    )
    html = f"""<!doctype html>{PAINT_RECORDER}<div id="app">{apps[name]["html"]}</div>
        <script src="/app.js"></script>"""
    tab = harness.open_tab(search_url + name, html)
    wait_for_reordering(tab)
    wait_for_titles(tab, INITIAL_ORDER)

    tab.evaluate_js(
        "void (paintedOrders.length = 0, self.served = document.querySelector('#app a'), hydrate())"
    )
    tab.wait_until("self.hydrated")
    assert tab.evaluate_js("served.isConnected")
    for change in ("{shade: 'gray'}", "{generation: 1}"):
        tab.evaluate_js(f"void change({change})")
        tab.evaluate_js(
            "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
    tab.wait_until("!served.isConnected")
    assert tab.evaluate_js("paintedOrders") == [INITIAL_ORDER]

    tab.evaluate_js("void change({titles: ['Alpha', 'Beta', 'Pinned', 'Gamma', 'Delta']})")
    assert [row["title"] for row in wait_for_results(harness, name, 5)][3:] == ["Gamma", "Delta"]
    wait_for_titles(tab, [*INITIAL_ORDER, "Gamma", "Delta"])

    # The URL changes while the previous results are still in the DOM.
    tab.evaluate_js(
        f"void (history.pushState(null, '', '?q={name}+again'), document.body.append(''))"
    )
    tab.evaluate_js("void change({titles: ['Kappa', 'Sigma']})")
    assert [row["title"] for row in wait_for_results(harness, f"{name} again", 2)] == [
        "Kappa",
        "Sigma",
    ]
    wait_for_titles(tab, ["Kappa", "Sigma"])

    tab.go_back()
    tab.evaluate_js("void change({titles: ['Alpha', 'Beta', 'Pinned']})")
    wait_for_titles(tab, INITIAL_ORDER)
    assert len(harness.query_database("select id from pages where query = ?", name)) == 1
    assert tab.evaluate_js("errors") == []
