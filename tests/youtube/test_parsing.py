import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from berrypick.errors import BerrypickError
from berrypick.youtube.parsing import extract_videos, parse_feed, parse_page
from tests.support import NEW_YEAR, REFERENCE_DIRECTORY, needs_reference
from tests.youtube.catalogue import CHESS, render_feed, render_initial_data


def read_sample(name):
    return gzip.decompress(
        (REFERENCE_DIRECTORY / "youtube-data" / f"{name}.gz").read_bytes()
    ).decode()


def test_a_feed_and_a_page():
    first, _ = parse_feed(render_feed(CHESS[:2], NEW_YEAR))
    assert first == (CHESS[0].id, CHESS[0].title, "Rook Lift", None, NEW_YEAR - 3600)
    assert parse_page(render_initial_data(CHESS[:1]), 7) == [first._replace(duration=600, at=7)]


def create_lockup(clip, *rows):
    return {
        "lockupViewModel": {
            "contentId": clip.id,
            "contentImage": {"thumbnailBadgeViewModel": {"text": "10:00"}},
            "metadata": {"title": {"content": clip.title}, "metadataRows": list(rows)},
        }
    }


def create_row(*texts):
    return {"metadataParts": [{"text": {"content": text}} for text in texts]}


@pytest.mark.parametrize(
    "attributes", ['id="yt-initial-data"', 'nonce="n" id="yt-initial-data" type="application/json"']
)
def test_a_page_with_a_json_script_and_one_metadata_row(attributes):
    cards = [
        create_lockup(CHESS[0], create_row("Rook Lift", "9 views", "2 days ago")),
        create_lockup(CHESS[1], create_row("9 views", "2 days ago")),
    ]
    videos = parse_page(f"<script {attributes}>\n{json.dumps({'contents': cards})}</script>", 0)
    assert [video.channel for video in videos] == ["Rook Lift", None]


@pytest.mark.parametrize(
    "badge",
    [
        {"badgeViewModel": {"badgeStyle": "BADGE_MEMBERS_ONLY"}},
        {"metadataBadgeRenderer": {"style": "BADGE_STYLE_TYPE_MEMBERS_ONLY"}},
    ],
)
def test_members_only_videos_are_skipped(badge):
    cards = [create_lockup(CHESS[0], {"badges": [badge]}), create_lockup(CHESS[1])]
    assert [video.id for video in extract_videos(cards, 0)] == [CHESS[1].id]


@pytest.mark.parametrize(
    "body",
    [
        "",
        "<html><body>Before you continue</body></html>",
        render_feed(CHESS, NEW_YEAR)[:-40],
        render_initial_data(CHESS)[:-40],
        "ytInitialData = " + '{"a":' * 100_000,
        '<!DOCTYPE feed [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><feed>&b;</feed>',
    ],
    ids=["empty", "consent", "cut feed", "cut page", "nested", "entities"],
)
def test_anything_else_is_refused_with_a_cause(body):
    with pytest.raises(BerrypickError, match="Not a YouTube feed"):
        parse_feed(body)
    with pytest.raises(BerrypickError, match="ytInitialData"):
        parse_page(body, 0)


KEYS = "videoRenderer lockupViewModel videoId title text lengthText simpleText metadataParts"


@given(
    st.recursive(
        st.none() | st.integers() | st.sampled_from(["", "1:05", CHESS[0].id]),
        lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(KEYS.split()), inner),
    )
)
def test_json_of_any_shape_gives_only_whole_videos(data):
    assert all(video.id == CHESS[0].id and video.title for video in extract_videos(data, 0))


@needs_reference
def test_the_real_feed_and_its_error_page():
    videos = parse_feed(read_sample("feed-kurzgesagt-2026-01.xml"))
    assert len(videos) == 15 - 8
    assert {video.channel for video in videos} == {"Kurzgesagt – In a Nutshell"}
    with pytest.raises(BerrypickError):
        parse_feed(read_sample("feed-404-2026-01.html"))


@needs_reference
@pytest.mark.parametrize(
    ("name", "min_count", "has_channel"),
    [
        ("search-2026-01", 15, True),
        ("search-continuation-2026-01", 15, True),
        ("search-corrected-2026-01", 15, True),
        ("next-2026-06", 20, True),
        ("next-collab-2026-06", 20, True),
        ("next-mix-2026-06", 18, True),
        ("next-live-2026-06", 1, True),
        ("home-videorenderer-fragment", 1, True),
        ("channel-videos-2026-05", 30, False),
        ("channel-videos-continuation-2026-05", 30, False),
        ("channel-live-2026-05", 20, False),
    ],
)
def test_real_lists(name, min_count, has_channel):
    videos = extract_videos(json.loads(read_sample(f"{name}.json")), 0)
    assert len(videos) >= min_count
    assert all(video.duration and bool(video.channel) is has_channel for video in videos)


@needs_reference
@pytest.mark.parametrize("name", ["channel-shorts-2026-01", "home-lockup-mix-fragment"])
def test_real_shorts_and_mixes_are_left_out(name):
    assert extract_videos(json.loads(read_sample(f"{name}.json")), 0) == []


@needs_reference
def test_a_real_search_gives_what_its_page_shows():
    page = json.loads(
        (REFERENCE_DIRECTORY / "pages/youtube/search-duckdb-2025-02.json").read_bytes()
    )
    html = (
        f"var ytInitialData = {read_sample('ytinitialdata-search-duckdb-2025-02.json')};</script>"
    )
    assert [(video.id, video.title, video.channel) for video in parse_page(html, 0)] == [
        (card["video_id"], card["title"], card["channel"])
        for card in page["results"]
        if not card["short"]
    ]
