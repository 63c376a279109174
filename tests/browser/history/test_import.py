"""Import of history databases written by real browsers that are still running."""

import time

from berrypick.config.home import Home
from tests.browser.web import build_redirect
from tests.support import query_database, run_cli, wait_until

SEARCH_URL = "https://www.google.com/search?q=tide+table"
LINK_ATTRIBUTES = {
    "plain": 'href="https://tides.example/today?day=2&token=abc"',
    "moved": 'href="https://old.example/"',
    "tab": 'href="https://tab.example/" target="_blank"',
    "wrapped": 'href="https://www.google.com/url?q=https://wrapped.example/"',
}
RESULTS = (
    "<!doctype html><title>tide table</title><div id=search><div id=rso>{}</div></div>".format(
        "".join(
            f'<div class="g"><a id="{name}" {link}><h3 class="LC20lb">{name}</h3></a></div>'
            for name, link in LINK_ATTRIBUTES.items()
        )
    )
)
VISITS_QUERY = "select query, url from pages p join visits v on page_id = p.id order by v.opened_at"


def browse_results(harness):
    add_route = harness.web.add_route
    add_route(
        "https://tides.example/", '<title>Tides</title><a href="https://onward.example/">on</a>'
    )
    add_route("https://old.example/", build_redirect("https://new.example/"))
    add_route("https://www.google.com/url", build_redirect("https://wrapped.example/"))
    for host in ("onward", "new", "tab", "wrapped", "bank"):
        add_route(f"https://{host}.example/", f"<title>{host}</title>")
    tab = harness.open_tab(SEARCH_URL, RESULTS)
    harness.wait_for_rows("select 1 from results")
    for link, arrival in (("moved", "new"), ("wrapped", "wrapped")):
        tab.click(f"#{link} h3")
        tab.wait_for_url(f"https://{arrival}.example/")
        tab.go_back()
        tab.wait_for_url(SEARCH_URL)
    tab.click("#tab h3")
    harness.find_tab("https://tab.example/").wait_until("document.title === 'tab'")
    tab.activate()
    tab.click("#plain h3")
    tab.wait_for_url("https://tides.example/")
    tab.click("a")
    tab.wait_for_url("https://onward.example/")
    tab.goto("https://bank.example/")
    harness.open_tab("https://www.google.com/search?q=last+one", RESULTS)


def test_searches_and_their_results_are_imported_and_nothing_else(harness, tmp_path, monkeypatch):
    browse_results(harness)
    empty_home = Home(tmp_path / "fresh")
    monkeypatch.setenv("BERRYPICK_HOME", str(empty_home.root))

    def import_last_search():
        # Chromium writes its history every ten seconds.
        time.sleep(0.5)
        run_cli("import", harness.profile)
        return query_database(empty_home, "select 1 from pages where query = 'last one'")

    wait_until(import_last_search, 60)
    assert [tuple(row.values()) for row in query_database(empty_home, VISITS_QUERY)] == [
        ("tide table", "https://old.example/"),
        ("tide table", "https://wrapped.example/"),
        ("tide table", "https://tab.example/"),
        ("tide table", "https://tides.example/today?day=2"),
    ]
    assert query_database(empty_home, "select title from visits where host = 'tides.example'") == [
        {"title": "Tides"}
    ]
    assert len(query_database(empty_home, "select 1 from pages")) == 2
    assert "Added nothing." in run_cli("import", harness.profile)

    harness.wait_for_rows("select 1 from pages where query = 'last one'")
    assert "Added nothing." in harness.run_cli("import", harness.profile)
