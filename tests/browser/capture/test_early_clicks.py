"""A click is recorded even when it precedes the content script's reading of the list."""

import json
from threading import Event

from tests.browser.searching import (
    SearchTab,
    build_results_page,
    flush_events,
    get_link_selector,
    get_result_url,
)
from tests.browser.web import HttpResponse

CLICK = f"document.querySelector('{get_link_selector(2)}').click()"


def build_streaming_page():
    """The click is dispatched while the parser is still inside the result list."""
    next_card = '<li class="b_algo" id="result4"'
    return build_results_page().replace(next_card, f"<script>{CLICK}</script>{next_card}")


def test_a_click_in_a_streaming_list_is_recorded(harness):
    search = SearchTab(harness, html=build_streaming_page(), stored=False, wait=False)
    assert search.wait_for_visits() == [(2, get_result_url(2), "keyboard")]
    assert search.wait_for_landings() == [(0, get_result_url(2))]


def test_a_click_in_a_stalled_list_is_recorded(harness):
    """The delay is past the arrival of the settings, and short of `STREAM_WAIT_MS`."""
    head = build_streaming_page().partition("<script>")[0]
    is_finished = Event()

    def stream_page():
        yield f"{head}<script>setTimeout(() => {CLICK}, 300)</script>"
        is_finished.wait(60)

    try:
        search = SearchTab(
            harness, html=lambda _: HttpResponse(stream_page()), stored=False, wait=False
        )
        assert search.wait_for_visits() == [(2, get_result_url(2), "keyboard")]
    finally:
        is_finished.set()


def test_the_rest_of_the_list_is_recorded_once_after_an_early_click(harness):
    html = build_streaming_page().replace(".click()", ".dispatchEvent(new Event('contextmenu'))")
    search = SearchTab(harness, html=html)
    query = "select engine_rank, url from results where page_id in"
    query += " (select id from pages where query = ?) order by engine_rank"
    rows = harness.wait_for_rows(query, search.query, count=10)
    assert rows == [{"engine_rank": rank, "url": get_result_url(rank)} for rank in range(1, 11)]
    assert search.wait_for_events("page", "query") == [(search.query,)]


def test_an_early_click_respects_exclusions(harness):
    harness.change_settings(excluded_words=["thing 2", "confidential"])
    try:
        for query in ("confidential matter", "ordinary matter"):
            search = SearchTab(harness, query, build_streaming_page(), stored=False, wait=False)
            search.tab.wait_for_url(get_result_url(2))
        flush_events(harness)
    finally:
        harness.change_settings(excluded_words=[])
    assert search.wait_for_events("page", "query") == [("ordinary matter",)]
    assert get_result_url(2) not in json.dumps(search.wait_for_events("list", "results"))
    assert search.wait_for_visits(count=0) == []
    assert not harness.query_database("select 1 from events where body like '%confidential%'")
    orphans = "select 1 from events where type = 'open' and page_id not in (select id from pages)"
    assert not harness.query_database(orphans)


def test_a_click_on_the_previous_list_during_an_in_page_navigation_is_recorded(harness):
    search = SearchTab(harness)
    search.tab.evaluate_js("""(history.pushState(null, "", "?q=replacement"),
        document.body.append(document.createElement("div")))""")
    search.tab.click(get_link_selector(2))
    assert search.wait_for_visits() == [(2, get_result_url(2), "click")]
