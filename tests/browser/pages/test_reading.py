"""Extraction of results from search pages.

Each file in fixtures/ starts with its URL. It has the same three organic results, among the
elements of that engine that resemble results.
"""

import gzip
import json
import re
from contextlib import suppress
from pathlib import Path

import pytest

from berrypick.config.sites import load_site_rules
from tests.browser.pages.pages import (
    PAINT_RECORDER,
    build_card,
    build_page,
    chromium_only,
    get_google_url,
    wait_for_reordering,
    wait_for_results,
)
from tests.browser.web import HttpResponse
from tests.support import REFERENCE_DIRECTORY, needs_reference, wait_until

FIXTURES = Path(__file__).parent / "fixtures"
ORGANIC = [
    ("First result", "https://one.example/a", "About the first."),
    ("Second result", "https://two.example/b?c=d", "About the second."),
    ("Third result", "https://pinned.example/", "About the third."),
]
ON_FIRST_PAGE = {"duckduckgo", "duckduckgo-html", "kagi", "searxng"}


def test_every_site_has_a_fixture():
    site_ids = {site.id for site in load_site_rules(None) if site.link}
    assert site_ids <= {path.stem for path in FIXTURES.iterdir()}


@pytest.mark.parametrize("name", sorted(path.stem for path in FIXTURES.iterdir()))
def test_a_site_is_read_and_reordered(harness, name):
    html = (FIXTURES / f"{name}.html").read_text(encoding="utf-8")
    tab = harness.open_tab(re.search("<!-- (.*?) -->", html)[1], html + PAINT_RECORDER)
    rows = wait_for_results(harness, f"fixture {name}", 3)
    assert [(row["title"], row["url"], row["snippet"]) for row in rows] == ORGANIC
    (view,) = harness.query_database("select * from pages where id = ?", rows[0]["page_id"])
    assert view["page_number"] == (1 if name in ON_FIRST_PAGE else 2)
    wait_for_reordering(tab)
    rendered_titles = [
        title for title in tab.evaluate_js("getTitles()") if title.endswith("result")
    ]
    assert [title.split()[-2] for title in rendered_titles] == ["Third", "First", "Second"]


@needs_reference
@chromium_only
def test_captured_pages(harness):
    def normalize_titles(rows):
        return ["".join(row["title"].split()) for row in rows]

    tab, misread_paths = harness.open_tab("https://start.example/", ""), []
    for path in sorted(REFERENCE_DIRECTORY.glob("pages/*/202[5-9]*.json")):
        case = json.loads(path.read_text(encoding="utf-8"))
        if case["kind"] != "results" or path.parent.name == "youtube":
            continue
        page_count = len(harness.query_database("select id from pages"))
        harness.web.add_route(
            case["url"], gzip.decompress(path.with_suffix(".html.gz").read_bytes()).decode()
        )
        tab.goto(case["url"])
        view = harness.wait_for_rows(
            "select id from pages order by opened_at", count=page_count + 1
        )[-1]
        query = "select title from results where page_id = ? order by engine_rank"
        # Continue after a timeout, so that one unreadable page does not mask the others.
        with suppress(AssertionError):
            harness.wait_for_rows(query, view["id"], count=len(case["results"]))
        rows = harness.query_database(query, view["id"])
        if normalize_titles(rows) != normalize_titles(case["results"]):
            misread_paths.append(f"{path.parent.name}/{path.name}")
    assert misread_paths == []


def test_a_hidden_destination_is_known_by_its_host_with_no_request(harness):
    hidden = build_card("Alpha", "/goto?url=CAESopaque", cite="https://www.alpha.example › docs")
    tab = harness.open_tab(get_google_url("opaque links"), build_page(hidden, build_card("Beta")))
    assert wait_for_results(harness, "opaque links", 2)[0]["url"] == "https://www.alpha.example/"
    assert not [request for request in harness.web.requests if request.path == "/goto"]
    tab.evaluate_js("document.getElementById('Alpha').href = 'https://www.alpha.example/docs'")
    wait_until(lambda: wait_for_results(harness, "opaque links")[0]["url"].endswith("/docs"))
    assert len(wait_for_results(harness, "opaque links")) == 2


@pytest.mark.parametrize(
    ("status", "body"),
    [
        ("empty", '<ol id="b_results"><li class="b_no">There are no results</li></ol>'),
        ("challenge", '<input name="q" value="x"><div class="captcha">One last step</div>'),
    ],
    ids=["empty", "challenge"],
)
def test_a_page_without_results_says_why(harness, status, body):
    harness.open_tab(f"https://www.bing.com/search?q={status}", body)
    assert harness.wait_for_rows("select status from pages where query = ?", status) == [
        {"status": status}
    ]


def test_related_searches_and_questions_are_recorded_unless_excluded(harness):
    harness.change_settings(excluded_words=["diagnosis"])
    suggestions = """<div class="related-question-pair"><span class="CSkcDe">Why tides?</span></div>
        <a class="ngTNl" href="/search?q=tide+chart">tide<b>chart</b></a>
        <a class="ngTNl" href="/search?q=tide+diagnosis">tide diagnosis</a>"""
    harness.open_tab(get_google_url("tides"), build_page(below=suggestions))
    (row,) = harness.wait_for_rows("select body from events where type = 'suggestions'")
    harness.change_settings(excluded_words=[])
    assert json.loads(row["body"])["suggestions"] == [
        {"query": "Why tides?", "kind": "question"},
        {"query": "tide chart"},
    ]


def test_a_streamed_list_is_one_view_with_whole_results(harness):
    def stream_page():
        html = build_page(
            build_card("Alpha"),
            build_card("Beta", snippet="First half, second half."),
            build_card("Gamma"),
        )
        head, tail = html.split("second half")
        yield head
        wait_until(
            lambda: harness.query_database("select id from pages where query = 'stalled stream'")
        )
        yield "second half" + tail

    harness.open_tab(get_google_url("stalled stream"), HttpResponse(stream_page()))
    rows = wait_for_results(harness, "stalled stream", 3)
    assert [row["title"] for row in rows] == ["Alpha", "Beta", "Gamma"]
    assert rows[1]["snippet"] == "First half, second half."
    assert len({row["page_id"] for row in rows}) == 1


def test_secrets_exclusions_and_other_tabs_never_leave_the_page(harness):
    harness.change_settings(excluded_hosts=["clinic.example"], excluded_words=["Diagnosis"])
    tab = harness.open_tab(get_google_url("my DIAGNOSIS"), build_page())
    for url in (get_google_url("ghp_" + "a1" * 18), get_google_url("kittens") + "&udm=2"):
        harness.web.add_route(url, build_page())
        tab.goto(url)
    signed = build_card("Beta", "https://me:pw@beta.example/f?id=7&access_token=abc#token=abc")
    excluded = build_card("Gamma", snippet="A diagnosis"), build_card("Self-diagnosis")
    harness.open_tab(
        get_google_url("last of all"),
        build_page(build_card("Alpha", "https://my.clinic.example/"), signed, *excluded),
    )
    (row,) = wait_for_results(harness, "last of all")
    harness.change_settings(excluded_hosts=[], excluded_words=[])
    assert (row["engine_rank"], row["url"]) == (2, "https://beta.example/f?id=7")
    stored = str(harness.query_database("select * from pages"))
    assert not re.search("DIAGNOSIS|ghp_|kittens", stored)


def test_only_results_on_screen_gain_time_and_scrolling_is_measured(harness):
    gap = '<div style="height: 3000px"></div>'
    tab = harness.open_tab(
        get_google_url("exposure"),
        build_page(build_card("Alpha"), gap, build_card("Beta"), gap, build_card("Gamma")),
    )
    wait_until(lambda: wait_for_results(harness, "exposure", 3)[0]["seen_seconds"])
    tab.evaluate_js("document.getElementById('Gamma').scrollIntoView()")
    wait_until(lambda: wait_for_results(harness, "exposure")[2]["seen_seconds"])
    assert not wait_for_results(harness, "exposure")[1]["seen_seconds"]
    assert (
        harness.query_database("select scroll_depth from pages where query = 'exposure'")[0][
            "scroll_depth"
        ]
        > 0.9
    )


@chromium_only
def test_scrubbing_keeps_ordinary_queries_and_addresses(harness):
    ordinary = [
        "pneumonoultramicroscopicsilicovolcanoconiosis",
        "error 0x80070005 ERR_SSL_PROTOCOL_ERROR",
        "isbn 978-0-13-110362-7 9780131103627",
        "git revert 3f786850e387550fdab836ed7e6dc881de23001b",
        "6f9619ff-8b86-d011-b42d-00c04fc964ff",
        "SyntaxError: unexpected token: identifier",
        "sk-learn random forest feature importances 2024",
        "postgres://user:password@localhost format",
        "npm_config_registry environment variable",
        "password=admin default",
    ]
    secret = [
        "AKIA" + "IOSFODNN7EXAMPLE",
        "401 for sk-proj-" + "Ab3d" * 10,
        "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln",
        "postgres://ann:hunter22@db.example/x refused",
        "4111 1111 1111 1111",
        "api_key=9f8e7d6c5b4a3210",
    ]
    popup = harness.open_extension_page("ui/popup/popup.html")
    popup.evaluate_js("void await import('/generated.js')")

    def map_export(module, name, values):
        return popup.evaluate_js(f"""import("/common/{module}").then(
            (exports) => {json.dumps(values)}.map((value) => exports.{name}(value)))""")

    verdicts = map_export("secrets.js", "looksSecret", ordinary + secret)
    assert verdicts == [False] * len(ordinary) + [True] * len(secret)
    unchanged_urls = [
        "https://a.example/w?v=dQw4&code=404&q=a%20b#part-2",
        "https://a.example/login/help",
    ]
    scrubbed = {
        "https://a.example/cb?code=4/0AbCd1234efGh5678ijKl&x=1": "https://a.example/cb?x=1",
        "https://a.example/p;jsessionid=AB12?gclid=1#:~:text=hi": "https://a.example/p",
        "https://a.example/reset/a1b2c3d4e5f6a7b8c9d0e1f2": "https://a.example/reset/",
        "javascript:alert(1)": None,
    } | {url: url for url in unchanged_urls}
    assert map_export("scrub.js", "scrubUrl", list(scrubbed)) == list(scrubbed.values())
