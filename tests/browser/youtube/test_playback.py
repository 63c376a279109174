"""Recorded play time, compared with the played ranges of a real video element."""

import pytest

from tests.browser.youtube.visitor import PAGE, VIDEO, YouTubeTab
from tests.support import wait_until
from tests.youtube.catalogue import BAIT, Clip

WATCH = f"/watch?v={BAIT[8].id}"
# Total seconds in the element's `played` ranges, which exclude seeks.
PLAYED = f"""Array.from({{length: {VIDEO}.played.length}}, (_, n) =>
    {VIDEO}.played.end(n) - {VIDEO}.played.start(n)).reduce((a, b) => a + b, 0)"""


def pause_playback(visitor):
    """Pause, and return the `plays` row once it is within one second of `PLAYED`."""
    visitor.tab.evaluate_js(f"{VIDEO}.pause()")
    played = visitor.tab.evaluate_js(PLAYED)
    query = "select * from plays where page_id is not null and media_seconds > ?"
    (row,) = visitor.harness.wait_for_rows(query, played - 1)
    assert row["media_seconds"] == pytest.approx(played, abs=1)
    return row


def test_an_ad_and_a_seek_are_left_out_and_any_speed_counts(harness, youtube):
    youtube.ad_seconds = 2
    visitor = YouTubeTab(harness, WATCH)
    tab = visitor.tab
    tab.wait_until(f"{VIDEO}.duration === 600 && {VIDEO}.currentTime > 1")
    normal_speed_seconds = tab.evaluate_js(
        f"[{VIDEO}.currentTime, {VIDEO}.playbackRate = 4, {VIDEO}.currentTime = 300][0]"
    )
    tab.wait_until(f"{VIDEO}.currentTime > 308")
    row = pause_playback(visitor)
    assert row["seconds"] == pytest.approx(
        normal_speed_seconds + (row["media_seconds"] - normal_speed_seconds) / 4, abs=0.5
    )
    assert (row["skips"], row["background_seconds"], row["duration"]) == (1, 0, 600)
    assert (row["title"], row["channel"], row["category"]) == BAIT[8][:3]


def test_the_miniplayer_goes_on_counting_and_listening_is_kept_apart(harness, youtube):
    visitor = YouTubeTab(harness, WATCH)
    first_page_id, tab = visitor.page, visitor.tab
    tab.wait_until(f"{VIDEO}.currentTime > 0.5")
    visitor.navigate_by_script("openMiniplayer()")
    tab.evaluate_js(
        f"document.onvisibilitychange = () => {{ window.hiddenAt = {VIDEO}.currentTime }}"
    )
    harness.open_tab("about:blank", wait=False)
    visible_seconds = tab.wait_until("window.hiddenAt")
    tab.wait_until(f"{VIDEO}.currentTime > {visible_seconds + 2}")
    row = pause_playback(visitor)
    assert row["page_id"] == first_page_id
    assert row["seconds"] == pytest.approx(visible_seconds, abs=0.5)
    assert row["background_seconds"] > 1.5


def test_a_hover_preview_is_not_a_play_and_keeps_the_duration(harness, youtube):
    youtube.lists["home"] = [Clip("A long lecture", "Hall Nine", duration=900), BAIT[8]]
    visitor = YouTubeTab(harness)
    visitor.tab.evaluate_js(
        f"document.querySelector('{PAGE} .thumbnail')"
        ".dispatchEvent(new MouseEvent('mouseover', {bubbles: true}))"
    )
    visitor.tab.wait_until("document.querySelector('#inline-preview-player video').currentTime > 2")
    home = visitor.page
    visitor.navigate_to(WATCH).tab.wait_until(f"{VIDEO}.currentTime > 1.2")
    assert pause_playback(visitor)["duration"] == 600
    assert len(harness.query_database("select 1 from plays where page_id is not null")) == 1
    assert harness.wait_for_rows("select page_id from events where type = 'previewed'") == [
        {"page_id": home}
    ]


def test_a_stalled_video_records_no_play(harness, youtube):
    visitor = YouTubeTab(harness, "/#no-autoplay").navigate_to(WATCH)
    visitor.tab.wait_until(f"{VIDEO}.readyState > 2")
    visitor.tab.evaluate_js(f"({VIDEO}.playbackRate = 0, {VIDEO}.play())")
    wait_until(lambda: visitor.wait_for_events("viewed")[-1]["attended"] > 1.5)
    visitor.navigate_to("/")
    assert harness.query_database("select 1 from plays where page_id is not null") == []


def test_a_looping_short_counts_once(harness, youtube):
    short = Clip("One second of a cat", "Paws Reel", duration=1)
    youtube.clips[short.id] = short
    visitor = YouTubeTab(harness, f"/shorts/{short.id}")
    # A Short has no list to wait for, so its page can be recorded before its player is drawn.
    visitor.tab.wait_until("!!document.querySelector('#shorts-player video')")
    visitor.tab.evaluate_js("""new Promise((done) => {
        let loops = 0;
        document.querySelector("#shorts-player video").onseeked = () => ++loops === 2 && done();
    })""")
    visitor.navigate_to("/")
    rows = harness.wait_for_rows(
        "select media_seconds, short, watched from plays where page_id is not null"
    )
    assert rows == [{"media_seconds": 1, "short": 1, "watched": 1}]
