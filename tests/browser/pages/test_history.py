"""The history card, and history search in the popup and the address bar."""

import json
import time
from xml.etree import ElementTree

import pytest

from berrypick import daemon_process
from berrypick.durations import DAY
from berrypick.protocol.actions import Kept, Note, Noted
from berrypick.protocol.capture import Result
from berrypick.study.definition import Condition
from tests.browser.pages.pages import build_card, build_page, click_in_frame, get_google_url
from tests.study.test_features import join_with_conditions
from tests.support import make_search_events, make_visit_events, query_database, wait_until

QUERY = "bleed radiator valve"
GUIDE = Result(rank=1, url="https://guide.example/", title="Bleed a radiator valve: a guide")
FIX = Result(rank=2, url="https://fix.example/", title="Bleed a <b>radiator</b> valve & refill")
SEARCH_FORM = '<form action="/search"><input name="q"></form>'
RESULTS_PAGE = build_page(
    build_card("Alpha"), build_card("Beta"), above=f'<div style="height: 120px">{SEARCH_FORM}</div>'
)
# What the site can learn by hit testing: the points at which one of our frames is drawn.
COVERED_POINTS = """[...Array(Math.floor(innerWidth / 10) * 40).keys()]
    .map((index) => [10 * Math.floor(index / 40), 10 * (index % 40)])
    .filter(([x, y]) => document.elementFromPoint(x, y) === document.documentElement.lastChild)"""


@pytest.fixture
def harness(harness):
    """Seed a task, six days ago, that kept `GUIDE` and ended at `FIX`."""
    at = time.time() - 6 * DAY
    events = make_search_events(QUERY, at, [GUIDE, FIX], site="bing")
    page = events[0].page
    harness.seed_events(
        [
            *events,
            Noted(at=at + 1, page=page, note=Note(what="The bedroom stays cold")),
            Kept(at=at + 2, page=page, url=GUIDE.url, title=GUIDE.title),
            *make_visit_events(page, GUIDE, at + 5, dwell=40),
            *make_visit_events(page, FIX, at + 50, dwell=240),
        ]
    )
    harness.web.add_route("https://www.google.com/search", RESULTS_PAGE)
    for result in (GUIDE, FIX):
        harness.web.add_route(result.url, "An article")
    return harness


def search_from_address_bar(harness):
    tab = harness.open_tab("about:blank", wait=False)
    tab.enter_url(get_google_url(QUERY))
    return tab


def find_card(tab):
    frame = tab.find_frame("history-card")
    frame.wait_until("document.body.innerText.includes('Found before') && innerHeight > 0")
    return frame


def request_card(harness, tab_url):
    """Return the background's response to a card request for the latest search at `tab_url`."""
    page = harness.wait_for_rows("select id from pages where site = 'google'")[-1]["id"]
    message = {"kind": "history-card", "page": page, "host": "www.google.com", "query": QUERY}
    control = harness.find_tab(tab_url).find_frame("frame.html")
    return control.evaluate_js(f"chrome.runtime.sendMessage({json.dumps(message)})")


def test_the_card_is_beside_the_results_and_opens_a_page(harness):
    tab = search_from_address_bar(harness)
    frame = find_card(tab)
    expected_lines = [FIX.title, "6 days ago · 4 min", f"from {QUERY}"]
    assert all(line in frame.get_text(".entry") for line in expected_lines)
    points = tab.wait_until(f"(points => points.length && points)({COVERED_POINTS})")
    results_right = tab.evaluate_js("document.getElementById('rso').getBoundingClientRect().right")
    assert min(x for x, _ in points) > results_right
    [shown] = harness.wait_for_rows("select body from events where type = 'history_shown'")
    assert json.loads(shown["body"])["urls"] == [FIX.url, GUIDE.url]

    click_in_frame(frame, ".entry .title")
    tab.wait_for_url(FIX.url)
    assert harness.wait_for_rows("select url from visits where how = 'history'") == [
        {"url": FIX.url}
    ]


def test_a_log_condition_can_show_the_card_from_the_study_history(harness, tmp_path):
    at, home = time.time() - DAY, harness.home
    join_with_conditions(home, tmp_path, at, Condition(id="card", mode="log", history_card=True))
    try:
        events = make_search_events(QUERY, at + 1, [GUIDE], site="bing")
        harness.seed_events([*events, *make_visit_events(events[0].page, GUIDE, at + 5, dwell=40)])
        find_card(search_from_address_bar(harness))
        query = "select url from history_card_entries"
        assert wait_until(lambda: query_database(home.study, query)) == [{"url": GUIDE.url}]
    finally:
        home.enrolment_file.unlink()
        daemon_process.reload_daemon(home)


def test_a_thread_opens_its_trail_and_a_dismissal_lasts(harness):
    tab = search_from_address_bar(harness)
    frame = find_card(tab)
    assert f"You stopped 6 days ago at {QUERY}" in " ".join(frame.get_text(".thread").split())
    click_in_frame(frame, "#trail")
    details = frame.wait_until("document.querySelector('.details')?.innerText")
    assert all(text in details for text in ("The bedroom stays cold", "Kept", QUERY, FIX.title))
    click_in_frame(frame, "#close")
    click_in_frame(frame, ".entry .dismiss")
    frame.wait_until("document.querySelectorAll('.entry').length == 1")
    harness.wait_for_rows("select 1 from events where type = 'history_dismissed'")
    tab.reload()
    assert FIX.title not in find_card(tab).get_text()


def test_only_a_search_that_the_user_made_gets_a_card(harness):
    tab = harness.open_tab("https://www.google.com/", SEARCH_FORM)
    # A trusted gesture for other text does not cover the script's query.
    tab.evaluate_js(f"""void (document.forms[0].onsubmit = (event) => {{
        event.preventDefault();
        location.assign("{get_google_url(QUERY)}");
    }})""")
    tab.click("input")
    tab.press_keys("x", "Enter")
    tab.wait_for_url(get_google_url(QUERY))
    assert request_card(harness, get_google_url(QUERY)) is None
    assert not harness.query_database("select 1 from events where type = 'history_shown'")

    tab.goto("https://www.google.com/")
    tab.evaluate_js(f"void (document.forms[0].q.value = '{QUERY}')")
    tab.click("input")
    tab.press_keys("Enter")
    assert FIX.title in find_card(tab).get_text()


def test_without_room_a_strip_expands_and_the_setting_removes_it(harness):
    wide_results = "<style>#rso { width: auto !important; } .g { height: 600px }</style>"
    harness.web.add_route("https://www.google.com/search", RESULTS_PAGE + wide_results)
    tab = search_from_address_bar(harness)
    frame = find_card(tab)
    points = tab.wait_until(f"(points => points.length && points)({COVERED_POINTS})")
    results_top = tab.evaluate_js("document.getElementById('rso').getBoundingClientRect().top")
    assert max(y for _, y in points) < results_top
    assert FIX.title in frame.get_text(".strip")
    click_in_frame(frame, "#more")
    frame.wait_until("document.querySelectorAll('.entry').length == 2")
    try:
        harness.change_settings(history_card=False)
        tab.activate()
        tab.wait_until(f"{COVERED_POINTS}.length == 0")
    finally:
        harness.change_settings(history_card=True)


def test_the_popup_finds_a_page_and_enter_opens_it(harness):
    popup = harness.open_extension_page("ui/popup/popup.html")
    popup.click("#search-text")
    popup.type_text("refill")
    popup.wait_until(
        f"document.querySelector('#matches span')?.innerText == {json.dumps(FIX.title)}"
    )
    popup.press_keys("Enter")
    harness.find_tab(FIX.url)


def suggest_in_firefox(harness, text):
    """Type `text` in the real address bar; return the suggestions and a function that enters it."""
    run_script = harness.browser.run_privileged_script
    run_script("gURLBar.focus(); gURLBar.search(arguments[0])", f"bp {text}")
    titles = """return [...gURLBar.view.panel.querySelectorAll(".urlbarView-title")]
        .map((title) => title.textContent).filter((title) => title.includes(".example"))"""
    return wait_until(lambda: run_script(titles)), lambda: run_script("gURLBar.handleCommand()")


def suggest_in_chromium(harness, text):
    """Dispatch the address bar's events, since DevTools cannot type there."""
    description = harness.evaluate_in_background(f"""new Promise((resolve, reject) => {{
        const original = chrome.omnibox.setDefaultSuggestion;
        chrome.omnibox.setDefaultSuggestion = (suggestion) => {{
            chrome.omnibox.setDefaultSuggestion = original;
            // The browser rejects a description that is not well-formed XML.
            original(suggestion).then(() => resolve(suggestion.description), reject);
        }};
        chrome.omnibox.onInputChanged.dispatch("{text}", 1);
    }})""")
    visible_text = "".join(ElementTree.fromstring(f"<p>{description}</p>").itertext())
    enter = f"void chrome.omnibox.onInputEntered.dispatch('{text}', 'currentTab')"
    return [visible_text], lambda: harness.evaluate_in_background(enter)


def test_the_address_bar_suggests_a_page_and_opens_it_without_an_engine(harness):
    tab = harness.open_tab("https://start.example/", "Start")
    suggest = suggest_in_firefox if harness.name == "firefox" else suggest_in_chromium
    descriptions, press_enter = suggest(harness, "radiator refill")
    assert descriptions[0] == f"{FIX.title} – fix.example · 6 days ago · 4 min"
    press_enter()
    tab.wait_for_url(FIX.url)
    assert not any("google" in request.url for request in harness.web.requests)
