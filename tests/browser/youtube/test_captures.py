"""Pages captured from YouTube. Skipped if `REFERENCE_DIRECTORY` is absent."""

import gzip
import json
import time

import pytest

from berrypick.client import connect
from tests.browser.web import HttpResponse
from tests.browser.youtube.visitor import RENDERED_TITLES, YouTubeTab
from tests.support import REFERENCE_DIRECTORY, needs_reference
from tests.youtube.catalogue import Clip
from tests.youtube.viewer import create_watch_events

pytestmark = needs_reference
CAPTURES = REFERENCE_DIRECTORY / "pages" / "youtube"
OFFLINE = {"Content-Security-Policy": "img-src 'none'; media-src 'none'; font-src 'none'"}
CARDS = """select r.engine_rank, json_extract(e.body, '$.results[' || r.position || ']') as card
    from derived_results r join events e on e.id = r.event_id where r.page_id = ? order by 1"""


def open_capture(harness, name):
    case = json.loads((CAPTURES / f"{name}.json").read_bytes())
    html = gzip.decompress((CAPTURES / f"{name}.html.gz").read_bytes()).decode()
    harness.web.add_route(case["url"], HttpResponse(html, headers=OFFLINE))
    try:
        return case, YouTubeTab(harness, case["url"].removeprefix("https://www.youtube.com"))
    finally:
        del harness.web.routes[case["url"]]


@pytest.mark.parametrize("shared_harness", ["chromium"], indirect=True)
def test_every_kind_of_card_since_2025_is_read(harness):
    for path in sorted(CAPTURES.glob("*.json")):
        if not json.loads(path.read_bytes())["results"]:
            continue
        case, visitor = open_capture(harness, path.stem)
        read = [json.loads(row["card"]) for row in harness.query_database(CARDS, visitor.page)]
        assert [(card["video"]["id"], card["video"].get("channel")) for card in read] == [
            (card["video_id"], card["channel"]) for card in case["results"]
        ], path.stem
        visitor.tab.close()


def test_a_members_only_video_is_never_added(harness):
    harness.seed_events(
        create_watch_events([Clip(f"Old {n}", "Harbour") for n in range(4)], time.time())
    )
    for name, path in (("subscriptions", "/feed/subscriptions"), ("home", "/")):
        html = (REFERENCE_DIRECTORY / "inputs" / f"youtube-members-{name}.html").read_text()
        harness.web.add_route(f"https://www.youtube.com{path}", HttpResponse(html))
        try:
            visitor = YouTubeTab(harness, path)
        finally:
            del harness.web.routes[f"https://www.youtube.com{path}"]
    visitor.click_in_control("#repeat")
    assert visitor.additions == ["New episode"]


def test_the_watch_page_is_reranked_on_screen(harness):
    name = "watch-after-search-2026-01"
    last = json.loads((CAPTURES / f"{name}.json").read_bytes())["results"][-1]
    channel_clips = [Clip(f"Earlier video {n}", last["channel"]) for n in range(4)]
    with connect(harness.home) as client:
        client.record(create_watch_events(channel_clips, time.time()))
    case, visitor = open_capture(harness, name)
    assert visitor.titles == [card["title"] for card in case["results"]]
    visitor.click_in_control("#repeat")
    visitor.wait_for_events("shown", count=2)
    channel_titles = [
        card["title"] for card in case["results"] if card["channel"] == last["channel"]
    ]
    rendered_titles = visitor.tab.wait_until(RENDERED_TITLES)
    assert rendered_titles[: len(channel_titles)] == channel_titles
    assert sorted(rendered_titles) == sorted(card["title"] for card in case["results"])
