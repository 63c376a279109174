"""The structural reader: stale rules, sites without selectors, and unknown redirects.

Each file in layouts/ lists the same three results in the markup of one kind of site.
"""

from pathlib import Path

import pytest

from tests.browser.pages.pages import (
    build_card,
    build_page,
    chromium_only,
    find_control,
    get_google_url,
    wait_for_results,
)

LAYOUTS = Path(__file__).parent / "layouts"
NAMES = ["Alpha", "Beta", "Gamma", "Delta", "Epsilon", "Zeta", "Pinned"]
SNIPPET = "A description that is long enough to be a snippet."


def build_unknown_card(name, href=None, label=""):
    """Return a result whose classes no rule names."""
    card = build_card(name, href, SNIPPET + label, f"{name.lower()}.example › docs")
    return card.replace('class="', 'class="renamed-')


def get_readers(harness):
    return [row["reader"] for row in harness.query_database("select reader from pages")]


def test_stale_rules_record_results_and_clicks_without_reordering(harness):
    ads = [
        build_unknown_card("Labelled", label="<div>Sponsored</div>"),
        build_unknown_card("Redirected", "/aclk?id=1"),
    ]
    collapsed_answer = f"<div hidden>{build_unknown_card('Answer')}</div>"
    navigation = f"<nav>{build_unknown_card('Help')}</nav>"
    cards = map(build_unknown_card, NAMES)
    html = build_page(*ads, collapsed_answer, *cards, above=navigation)
    tab = harness.open_tab(get_google_url("stale rules"), html)
    rows = wait_for_results(harness, "stale rules", len(NAMES))
    assert [(row["title"], row["url"], row["snippet"]) for row in rows] == [
        (name, f"https://{name.lower()}.example/", SNIPPET) for name in NAMES
    ]
    assert get_readers(harness) == ["fallback"]
    find_control(tab)
    assert tab.evaluate_js("paintedOrders") == [["Help", "Labelled", "Redirected", *NAMES]]
    harness.web.add_route("https://beta.example/", "Beta")
    tab.click("#Beta h3")
    assert harness.wait_for_rows("select engine_rank, url from visits") == [
        {"engine_rank": 2, "url": "https://beta.example/"}
    ]


def test_rules_that_read_only_a_few_results_are_stale(harness):
    cards = [build_unknown_card(name) for name in NAMES]
    cards[3] = cards[3].replace("renamed-g", "g")
    harness.open_tab(get_google_url("partial rules"), build_page(*cards))
    rows = wait_for_results(harness, "partial rules", len(NAMES))
    assert [row["title"] for row in rows] == NAMES
    assert get_readers(harness) == ["fallback"]


@chromium_only
def test_a_page_with_only_tips_has_no_results(harness):
    tips = map(build_unknown_card, ["Spelling", "Keywords", "Filters"])
    harness.open_tab(get_google_url("qzxv"), build_page("No match.", *tips))
    assert harness.wait_for_rows("select status, reader from pages where status is not null") == [
        {"status": "unreadable", "reader": None}
    ]


@pytest.mark.parametrize("has_valid_rules", [True, False], ids=["rules", "fallback"])
def test_unknown_redirects_are_stored_by_displayed_host(harness, has_valid_rules):
    cards = [build_unknown_card(name, f"/new-redirect/{name}") for name in NAMES]
    cards[1] = cards[1].replace("beta.example › docs", "20 comments")
    if has_valid_rules:
        cards = [card.replace("renamed-", "") for card in cards]
    harness.open_tab(get_google_url("redirects"), build_page(*cards))
    rows = wait_for_results(harness, "redirects", len(NAMES))
    assert [row["url"] for row in rows] == [
        "" if name == "Beta" else f"https://{name.lower()}.example/" for name in NAMES
    ]


@pytest.mark.parametrize("layout", sorted(path.stem for path in LAYOUTS.iterdir()))
def test_a_site_without_selectors_is_read(harness, layout):
    html = (LAYOUTS / f"{layout}.html").read_text(encoding="utf-8")
    harness.open_tab("https://library.example/search?q=tide", html)
    rows = wait_for_results(harness, "tide", 3)
    assert [(row["title"], row["url"], row["snippet"].split()[0]) for row in rows] == [
        ("First tide result", "https://library.example/item/1", "Tables"),
        ("Second tide result", "https://library.example/item/2", "How"),
        ("Third tide result", "https://library.example/item/3", "A"),
    ]
    assert get_readers(harness) == ["structural"]


def test_an_in_page_search_on_a_site_without_selectors_is_a_new_view(harness):
    html = (LAYOUTS / "questions.html").read_text(encoding="utf-8")
    tab = harness.open_tab("https://library.example/search?q=tide", html)
    wait_for_results(harness, "tide", 3)
    tab.evaluate_js("""(() => {
        history.pushState(null, "", "?q=wave");
        for (const post of document.querySelectorAll(".post")) {
          post.outerHTML = post.outerHTML.replace("tide", "wave").replace("/item/", "/wave/");
        }
    })()""")
    rows = wait_for_results(harness, "wave", 3)
    assert [row["url"] for row in rows] == [f"https://library.example/wave/{n}" for n in (1, 2, 3)]


@chromium_only
def test_duckduckgo_lite_is_read_without_its_ads(harness):
    rows = "".join(
        f"""<tr class="{row_class}"><td>1.</td><td><a class="result-link"
        href="//duckduckgo.com/l/?uddg=https%3A%2F%2F{name}.example%2F">{name} lite</a></td></tr>
        <tr><td></td><td>{SNIPPET}</td></tr><tr><td></td><td>{name}.example</td></tr><tr></tr>"""
        for name, row_class in [("shop", "result-sponsored"), ("one", ""), ("two", "")]
    )
    html = f'<input name="q" value="lite"><table>{rows}</table>'
    harness.open_tab("https://lite.duckduckgo.com/lite/", html)
    assert [(row["url"], row["snippet"]) for row in wait_for_results(harness, "lite", 2)] == [
        ("https://one.example/", SNIPPET),
        ("https://two.example/", SNIPPET),
    ]
