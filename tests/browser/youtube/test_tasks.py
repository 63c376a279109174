"""The three viewing tasks of Ide and Hosobe (2022), from the first click to the page drawn."""

from tests.browser.pages.pages import click_in_frame
from tests.browser.youtube.visitor import RENDERED_TITLES, YouTubeTab
from tests.youtube.catalogue import BAIT, CHESS, TYRES, VOLCANOES

HOME = [*BAIT[:5], CHESS[4], VOLCANOES[0], *BAIT[5:]]
SIDEBAR = [CHESS[6], *BAIT[:3], *VOLCANOES[1:6], CHESS[1]]


def get_titles(clips):
    return [clip.title for clip in clips]


def test_lookup(harness, youtube):
    query = "how to fix a flat bike tyre"
    youtube.lists = {"home": HOME, query: [BAIT[2], TYRES[2], *TYRES[:2]]}
    youtube.lists["watch"] = [*BAIT[:4], TYRES[1]]
    youtube.shelf = BAIT[5:7]
    visitor = YouTubeTab(harness)
    assert (visitor.intent, visitor.titles) == ("unsure", get_titles(HOME))
    visitor.submit_search(query)
    assert visitor.intent == "lookup"
    assert visitor.titles == get_titles([*youtube.lists[query], *youtube.shelf])
    visitor.open_clip(TYRES[0])
    assert (visitor.intent, visitor.titles) == ("lookup", get_titles([TYRES[1], *BAIT[:4]]))
    assert harness.wait_for_rows("select url, engine_rank from visits") == [
        {"url": TYRES[0].url, "engine_rank": 5}
    ]


def test_a_note_reorders_the_videos(harness, youtube):
    youtube.lists = {"home": [BAIT[3], *BAIT[4:8], VOLCANOES[8]]}
    visitor = YouTubeTab(harness)
    frame = visitor.tab.find_frame("/frame.html")
    click_in_frame(frame, "#toggle")
    click_in_frame(frame, "#note-what")
    frame.type_text("volcanoes on Mars, no cats")
    frame.press_keys("Enter")
    visitor.wait_for_events("shown", count=2)
    expected_titles = get_titles([VOLCANOES[8], *BAIT[4:8], BAIT[3]])
    assert visitor.tab.wait_until(RENDERED_TITLES) == expected_titles


def test_exploration(harness, youtube):
    youtube.lists = {"volcanoes": VOLCANOES, "watch": SIDEBAR, VOLCANOES[0].id: VOLCANOES[1:4]}
    visitor = YouTubeTab(harness, "/results?search_query=volcanoes").watch_clip(VOLCANOES[0])
    visitor.open_clip(VOLCANOES[3])
    assert visitor.intent == "exploratory"
    rendered_titles = visitor.titles
    assert rendered_titles[:2] == get_titles(VOLCANOES[4:6])
    assert rendered_titles.index(CHESS[6].title) > rendered_titles.index(BAIT[2].title)
    assert sorted(visitor.additions) == sorted(get_titles(VOLCANOES[6:]))
    assert youtube.fetches == []


def test_a_click_counts_in_the_next_advice_though_the_worker_is_behind(harness, youtube):
    youtube.lists = {"home": HOME, "watch": SIDEBAR}
    visitor = YouTubeTab(harness)
    harness.evaluate_in_background("""void (chrome.idle.queryState = () =>
        new Promise((done) => setTimeout(done, 300, "active")))""")
    try:
        assert visitor.open_clip(CHESS[4]).intent == "repeat"
    finally:
        harness.stop_worker()


def test_repeat_and_then_a_change_of_purpose(harness, youtube):
    harness.change_settings(fetch_videos=True)
    youtube.lists = {"home": HOME, "watch": SIDEBAR, VOLCANOES[0].id: VOLCANOES[1:4]}
    youtube.lists[CHESS[4].id] = [*BAIT[:3], CHESS[1], VOLCANOES[0], CHESS[5]]
    visitor = YouTubeTab(harness)
    visitor.wait_for_fetch(CHESS[9])
    visitor.open_clip(CHESS[4])
    assert visitor.intent == "repeat"
    assert visitor.titles == get_titles([CHESS[5], *BAIT[:3], VOLCANOES[0], CHESS[1]])
    assert visitor.additions == [CHESS[9].title]

    visitor.open_clip(VOLCANOES[0]).open_clip(VOLCANOES[3])
    assert visitor.intent == "exploratory"
    assert visitor.titles[0] == VOLCANOES[4].title
