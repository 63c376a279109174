"""Each way of opening a result, and where its navigation trail ends."""

import json

import pytest

from tests.browser.searching import (
    SearchTab,
    build_article,
    build_results_page,
    flush_events,
    get_link_selector,
    get_result_url,
    wrap_in_redirect,
)
from tests.browser.web import HttpResponse, build_redirect
from tests.support import wait_until


def open_by_keyboard(tab):
    tab.evaluate_js(f"document.querySelector('{get_link_selector(2)}').focus()")
    tab.press_keys("Enter")


def open_in_new_tab(tab):
    tab.evaluate_js(f"document.querySelector('{get_link_selector(2)}').target = '_blank'")
    tab.click(get_link_selector(2))


@pytest.mark.parametrize(
    ("act", "how"),
    [
        (lambda tab: tab.click(get_link_selector(2)), "click"),
        (lambda tab: tab.click(get_link_selector(2), modifier="Control"), "click"),
        (lambda tab: tab.click(get_link_selector(2), "middle"), "middle"),
        (open_in_new_tab, "click"),
        (open_by_keyboard, "keyboard"),
    ],
    ids=["same tab", "control", "middle", "blank", "keyboard"],
)
def test_a_result_is_opened(harness, act, how):
    search = SearchTab(harness)
    act(search.tab)
    assert search.wait_for_landings() == [(0, get_result_url(2))]
    assert search.wait_for_visits() == [(2, get_result_url(2), how)]


def test_a_context_menu_counts_only_if_the_link_is_then_opened(harness):
    search = SearchTab(harness)
    for rank in (2, 3):
        search.tab.evaluate_js(
            f"document.querySelector('{get_link_selector(rank)}')"
            ".dispatchEvent(new MouseEvent('contextmenu', {bubbles: true}))"
        )
    wait_until(
        lambda: (
            get_result_url(3)
            in str(harness.evaluate_in_background("chrome.storage.session.get('openings')"))
        )
    )
    harness.stop_worker()
    harness.open_tab(get_result_url(3))
    assert search.wait_for_landings() == [(0, get_result_url(3))]
    assert search.wait_for_visits() == [(3, get_result_url(3), "menu")]


FINAL_URL = "https://end.example/article?id=7"
REDIRECTS = {
    "status": build_redirect(FINAL_URL),
    "script": f"<script>location.replace({json.dumps(FINAL_URL)})</script>",
    "refresh": f'<meta http-equiv="refresh" content="0; url={FINAL_URL}">',
}


@pytest.mark.parametrize("kind", REDIRECTS)
def test_a_redirecting_link_lands_at_its_end(harness, kind):
    harness.web.add_route("https://www.bing.com/ck/a", REDIRECTS[kind])
    harness.web.add_route(FINAL_URL, build_article())
    search = SearchTab(harness, html=build_results_page({2: wrap_in_redirect(FINAL_URL)}))
    search.tab.click(get_link_selector(2))
    assert search.wait_for_landings() == [(0, FINAL_URL)]
    assert search.wait_for_visits() == [(2, FINAL_URL, "click")]


def test_a_hidden_destination_is_learned_on_landing_and_scrubbed(harness):
    harness.web.add_route(
        "https://www.google.com/goto", build_redirect(f"{FINAL_URL}&access_token=hush")
    )
    harness.web.add_route(FINAL_URL, build_article())
    cards = "".join(
        f"""<div class="MjjYud"><div class="g" data-hveid="{n}"><div class="yuRUbf">
        <a id="to{n}" href="/goto?url=CAES{n}"><h3>Result {n}</h3>
        <cite>https://{host}.example › article</cite></a></div></div></div>"""
        for n, host in enumerate(["one", "end", "three"])
    )
    page = f'<!doctype html><div id="search"><div id="rso">{cards}</div></div>'
    tab = harness.open_tab("https://www.google.com/search?q=hidden", page)
    harness.wait_for_rows("select 1 from pages where query = 'hidden' and status = 'results'")
    tab.click("#to1")
    assert harness.wait_for_rows(
        "select engine_rank from visits v join pages p on p.id = page_id"
        " where query = 'hidden' and url = ?",
        FINAL_URL,
    ) == [{"engine_rank": 2}]
    assert sum("/goto" in request.url for request in harness.web.requests) == 1


def test_a_link_rewritten_by_the_site_still_counts(harness):
    harness.web.add_route("https://www.bing.com/log", build_redirect(get_result_url(2)))
    rewrite = "<script>onclick = (event) => { event.target.href = '/log?n=2'; }</script>"
    search = SearchTab(harness, html=build_results_page(extra=rewrite))
    search.open_result(2)
    assert search.wait_for_landings() == [(0, get_result_url(2))]


def test_a_download_is_not_mistaken_for_the_next_page(harness):
    harness.web.add_route("https://files.example/", HttpResponse(status=204))
    harness.web.add_route("https://elsewhere.example/", build_article())
    # In the footer, where an outward link is not a visit of its own.
    away = '<footer><a id="away" href="https://elsewhere.example/private">About us</a></footer>'
    search = SearchTab(harness, html=build_results_page({2: "https://files.example/a.zip"}, away))
    search.tab.click(get_link_selector(2))
    search.wait_for_visits()
    search.tab.click("#away")
    search.tab.wait_for_url("https://elsewhere.example/")
    flush_events(harness)
    assert search.wait_for_landings(count=0) == []


def get_hop_url(n):
    return f"https://hop{n}.example/private/path?n={n}"


def start_trail(harness):
    for n in range(8):
        form = f'<form action="{get_hop_url(n + 1)}"><button>Send</button></form>'
        harness.web.add_route(
            f"https://hop{n}.example/",
            build_article(f'<a href="{get_hop_url(n + 1)}">on</a>{form}'),
        )
    search = SearchTab(harness, html=build_results_page({1: get_hop_url(0)}))
    search.tab.click(get_link_selector(1))
    search.tab.wait_for_url(get_hop_url(0))
    return search


def follow_link(tab, n):
    tab.click("a")
    tab.wait_for_url(get_hop_url(n))


def test_a_trail_keeps_origins_for_five_hops_across_tabs(harness):
    search = start_trail(harness)
    follow_link(search.tab, 1)
    search.tab.click("a", "middle")
    tab = harness.find_tab(get_hop_url(2))
    tab.activate()
    for n in range(3, 8):
        follow_link(tab, n)
    search.wait_for_landings(count=6)
    flush_events(harness)
    origins = [(n, f"https://hop{n}.example") for n in range(1, 6)]
    assert search.wait_for_landings() == [(0, get_hop_url(0)), *origins]


@pytest.mark.parametrize("ending", ["typed", "form", "excluded", "idle"])
def test_a_trail_ends(harness, ending):
    search = start_trail(harness)
    search.wait_for_landings()
    if ending == "typed":
        search.tab.enter_url(get_hop_url(1))
    elif ending == "form":
        search.tab.click("button")
    elif ending == "excluded":
        harness.change_settings(excluded_hosts=["hop1.example"])
        search.tab.click("a")
    else:
        harness.evaluate_in_background(
            "void ((now) => { self.Date.now = () => now() + 31 * 60e3; })(self.Date.now)"
        )
        search.tab.click("a")
    search.tab.wait_for_url("https://hop1.example/")
    follow_link(search.tab, 2)
    flush_events(harness)
    harness.change_settings(excluded_hosts=[])
    harness.stop_worker()
    assert search.wait_for_landings() == [(0, get_hop_url(0))]


def test_unrelated_pages_leave_nothing(harness):
    harness.web.add_route("https://diary.example/", build_article('<a href="/tuesday">on</a>'))
    search = SearchTab(harness)
    for tab in (harness.open_tab("https://diary.example/"), search.tab):
        tab.activate()
        tab.enter_url("https://diary.example/monday")
        tab.click("a")
        tab.wait_for_url("https://diary.example/tuesday")
    flush_events(harness)
    assert search.wait_for_visits(count=0) == []
    assert not harness.query_database("select body from events where body like '%diary%'")
    for area in ("session", "local"):
        assert "diary" not in json.dumps(
            harness.evaluate_in_background(f"chrome.storage.{area}.get(null)")
        )
