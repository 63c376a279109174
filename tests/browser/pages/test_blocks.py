"""AI answers, links outside the result list, Google's other tabs, and folding."""

import json
import time

import pytest

from berrypick.protocol.actions import SitePreferred
from tests.browser.pages.pages import (
    build_card,
    build_page,
    chromium_only,
    get_google_url,
    wait_for_results,
)
from tests.browser.pages.test_hints import stream_list_after_hint
from tests.browser.web import build_redirect
from tests.support import wait_until

SOURCE_URL = "https://source.example/tides"
ANSWER = f"""<div id="eKIzJc" style="height: 200px"><p>The moon causes tides.
  <a id="footnote" href="{SOURCE_URL}#:~:text=moon">1</a>
  <a href="/search?q=moon">The moon</a></p>
  <ul><li><a href="{SOURCE_URL}" aria-label="Why tides rise. Opens in new tab."></a></li>
  <li><a id="opaque" href="/goto?url=token">Spring tides</a><cite>opaque.example</cite></li>
  <li><a href="https://clinic.example/">An excluded source</a></li></ul>
  <a href="https://support.google.com/websearch?p=ai">Learn more</a></div>"""
QUESTIONS = """<div class="cUnQKe" id="questions"><div class="related-question-pair">
  <a id="asked" href="https://asked.example/">What is a neap tide?</a></div></div>"""


def wait_for_citations(harness, count):
    rows = harness.wait_for_rows("select url, title from citations order by position", count=count)
    return [tuple(row.values()) for row in rows]


def wait_for_visits(harness, count):
    query = "select url, title, block, engine_rank from visits order by opened_at"
    return [tuple(row.values()) for row in harness.wait_for_rows(query, count=count)]


def get_fold_labels(tab):
    return tab.evaluate_js("""[...document.querySelectorAll("[data-berrypick-folded]")]
        .map((block) => block.ariaLabel)""")


@pytest.fixture
def folding_harness(harness):
    harness.change_settings(fold_ai_answers="always", fold_other_blocks="always")
    yield harness
    harness.change_settings(fold_ai_answers="never", fold_other_blocks="never")


def test_citations_are_recorded_and_an_opened_one_is_found_again(harness):
    harness.web.add_route("https://source.example/", "<h1>Tides</h1>")
    harness.web.add_route("https://opaque.example/", "<h1>Spring</h1>")
    harness.web.add_route(
        "https://www.google.com/goto", build_redirect("https://opaque.example/spring")
    )
    harness.change_settings(excluded_hosts=["clinic.example"])
    try:
        tab = harness.open_tab(get_google_url("cited tides"), build_page(above=ANSWER))
        assert wait_for_citations(harness, 2) == [
            (SOURCE_URL, "Why tides rise"),
            ("https://opaque.example/", "Spring tides"),
        ]
    finally:
        harness.change_settings(excluded_hosts=[])
    assert not get_fold_labels(tab)
    tab.click("#opaque", "middle")
    harness.wait_for_rows("select 1 from visits where url like '%/spring'")
    tab.click("#footnote")
    assert wait_for_visits(harness, 2) == [
        ("https://opaque.example/spring", "Spring tides", "ai_overview", None),
        (SOURCE_URL, "Why tides rise", "ai_overview", None),
    ]
    harness.wait_for_rows("select 1 from pages where ai_answer_seconds > 0")
    documents = harness.query_database("select url from derived_documents order by url")
    assert [row["url"] for row in documents] == ["https://opaque.example/spring", SOURCE_URL]


@chromium_only
def test_only_outward_links_that_are_not_ads_are_visits(harness):
    links = f"""<header><a id="mail" href="https://ignored.example/mail">Mail</a></header>
      <div id="tads"><a id="ad" href="https://ignored.example/ad">Buy</a></div>
      <div><span>Sponsored</span> <a id="labelled" href="https://ignored.example/l">Buy</a></div>
      <p><a id="own" href="https://accounts.google.com/">Account</a></p>
      <p><a id="other" href="https://asked.example/other">A recipe</a></p>{QUESTIONS}"""
    for host in ("ignored.example", "asked.example", "accounts.google.com"):
        harness.web.add_route(f"https://{host}/", "<h1>A page</h1>")
    offscreen_answer = f'<div style="height: 3000px"></div>{ANSWER}'
    tab = harness.open_tab(
        get_google_url("outward links"), build_page(above=links, below=offscreen_answer)
    )
    wait_for_citations(harness, 1)
    for link_id in ("mail", "ad", "labelled", "own", "other", "asked"):
        tab.click(f"#{link_id}", "middle")
    assert wait_for_visits(harness, 2) == [
        ("https://asked.example/other", "A recipe", "other", None),
        ("https://asked.example/", "What is a neap tide?", "questions", None),
    ]
    (page,) = harness.wait_for_rows("select * from pages where attended_seconds > 0")
    assert page["ai_answer_seconds"] == 0


def build_news_card(title):
    return f"""<div data-news-cluster-id="1"><a id="{title}" href="https://{title.lower()}.example/">
        <span>A publisher</span><div role="heading" aria-level="3">{title}</div></a></div>"""


def build_source_card(title):
    return f"""<li id="{title}"><a href="https://{title.lower()}.example/"
        aria-label="{title}. Opens in new tab."></a>A publisher</li>"""


@chromium_only
def test_other_tabs_join_the_task_and_hide_hidden_sites(harness):
    harness.seed_events([SitePreferred(at=time.time(), host="beta.example", level="hide")])
    titles = ("Alpha", "Beta")
    sources = "".join(map(build_source_card, titles))
    pages = {
        "search": ("", build_page(*map(build_card, titles))),
        "news": ("&tbm=nws", build_page(*map(build_news_card, titles))),
        "videos": ("&udm=7", build_page(*map(build_card, titles))),
        "forums": ("&udm=18", build_page(*map(build_card, titles))),
        "ai_mode": ("&udm=50", f'<div data-subtree="aimc">An answer<ul>{sources}</ul></div>'),
    }
    for index, (parameters, html) in enumerate(pages.values(), 1):
        tab = harness.open_tab(get_google_url("tab tides") + parameters, html)
        rows = wait_for_results(harness, "tab tides", 2 * index)
        assert [row["title"] for row in rows[-2:]] == list(titles)
        tab.wait_until("!document.getElementById('Beta').checkVisibility()")
        assert tab.evaluate_js("document.getElementById('Alpha').checkVisibility()")
    rows = harness.query_database("select surface, task_id from pages order by opened_at")
    assert [row["surface"] for row in rows] == list(pages)
    assert len({row["task_id"] for row in rows}) == 1
    assert len(wait_for_citations(harness, 2)) == 2


def test_blocks_fold_before_they_are_painted_and_unfold_on_request(folding_harness):
    record_heights = """<script>self.answerHeights = new Set();
      new ResizeObserver(([{target}]) => answerHeights.add(target.offsetHeight))
        .observe(document.getElementById("eKIzJc"))</script>"""
    html = build_page(ANSWER, record_heights, build_card("Alpha"), QUESTIONS)
    with stream_list_after_hint(folding_harness, "folded tides", html) as tab:
        tab.wait_until("document.readyState == 'complete' && answerHeights.size")
        assert get_fold_labels(tab) == ["Show AI answer", "Show related questions"]
        assert tab.evaluate_js("Math.max(...answerHeights)") < 50
    tab.click("#eKIzJc")
    assert tab.evaluate_js("document.getElementById('eKIzJc').offsetHeight") == 200
    tab.evaluate_js("document.getElementById('questions').focus()")
    tab.press_keys("Enter")
    tab.wait_until("document.getElementById('asked').checkVisibility()")


@chromium_only
def test_a_block_on_screen_or_around_results_is_not_folded(folding_harness):
    around_results = (
        f'<div id="m-x" class="vtSz8d"><i class="sHEJob"></i>{build_card("Beta")}</div>'
    )
    html = build_page(build_card("Alpha"), around_results, '<div id="late">Seen text</div>')
    with stream_list_after_hint(folding_harness, "late blocks", html) as tab:
        tab.wait_until("document.readyState == 'complete' && paintedOrders.length")
    tab.evaluate_js(f"""(() => {{
        const late = document.getElementById("late");
        late.className = "related-question-pair";
        late.insertAdjacentHTML("afterend", {json.dumps(ANSWER)});
    }})()""")
    assert wait_until(lambda: get_fold_labels(tab)) == ["Show AI answer"]
