"""Channel levels and video filters, set from the page."""

import json
import time

from berrypick.client import connect
from berrypick.protocol.actions import SitePreferred
from berrypick.protocol.video_preferences import VideoFilter, VideoFilterSet
from tests.browser.pages.pages import click_in_frame
from tests.browser.web import HttpResponse
from tests.browser.youtube.visitor import PAGE, VISIBLE_TITLES, YouTubeTab
from tests.youtube.catalogue import BAIT, Clip


def wait_for_clips(visitor, clips):
    expected_titles = json.dumps([clip.title for clip in clips])
    visitor.tab.wait_until(
        f"JSON.stringify({VISIBLE_TITLES}) === JSON.stringify({expected_titles})"
    )


def select_option(frame, name, value):
    frame.evaluate_js(f"""void (document.getElementById("filter-{name}").value = "{value}",
        document.getElementById("filter-{name}").dispatchEvent(new Event("change")))""")


def test_the_menu_pins_raises_lowers_and_hides_a_channel(harness, youtube):
    first, second, target, last = BAIT[:4]
    sibling = Clip("Another burger", target.channel)
    youtube.lists["home"] = [first, second, target, last, sibling]
    visitor = YouTubeTab(harness)
    menu = visitor.open_menu(f"{PAGE} ytd-rich-item-renderer:nth-child(3)")
    assert "Videos from Snack Court" in menu.get_text()
    assert "youtube.com" not in menu.get_text()
    for level, expected_clips in [
        ("pin", [target, sibling, first, second, last]),
        ("lower", [first, second, last, target, sibling]),
        ("raise", [target, sibling, first, second, last]),
        ("hide", [first, second, last]),
    ]:
        click_in_frame(menu, f"#{level}-3")
        wait_for_clips(visitor, expected_clips)
    menu.press_keys("Escape")
    assert harness.wait_for_rows(
        "select name, handle from channel_preferences where level = 'hide'"
    ) == [{"name": "Snack Court", "handle": "@SnackCourt"}]
    assert harness.query_database("select * from preferences") == []

    control = visitor.control
    control.wait_until("document.body.innerText.includes('2 hidden')")
    click_in_frame(control, "#reveal")
    wait_for_clips(visitor, youtube.lists["home"])
    click_in_frame(control, "#reveal")
    wait_for_clips(visitor, [first, second, last])

    # A sidebar card has only the channel's name.
    youtube.lists["watch"] = [sibling, second]
    visitor.open_clip(first).accept_late_advice()
    wait_for_clips(visitor, [second])


def test_each_filter_is_added_and_removed_in_the_control(harness, youtube):
    cards = [
        ("/watch?v=ordinary001", "Ordinary", "<badge-shape>10:00</badge-shape>"),
        ("/watch?v=spoiler0001", "Finale spoilers", "<badge-shape>10:00</badge-shape>"),
        ("/watch?v=live0000001", "Live", '<badge-shape class="ThumbnailLive"></badge-shape>'),
        ("/watch?v=brief000001", "Brief", "<badge-shape>1:00</badge-shape>"),
        ("/watch?v=long0000001", "Long", "<badge-shape>2:00:00</badge-shape>"),
        ("/shorts/short000001", "Short 1", ""),
        ("/shorts/short000002", "Short 2", ""),
    ]
    markup = [
        f'<yt-lockup-view-model>{badge}<h3><a href="{href}">{title}</a></h3></yt-lockup-view-model>'
        for href, title, badge in cards
    ]
    html = f"""<style>ytd-search * {{ display: block }}</style><ytd-search><div id="contents">
        {"".join(markup[:5])}<grid-shelf-view-model>Shorts{"".join(markup[5:])}"""
    url = "https://www.youtube.com/results"
    harness.web.add_route(url, HttpResponse(html))
    try:
        visitor = YouTubeTab(harness, "/results?search_query=anything")
    finally:
        del harness.web.routes[url]
    control = visitor.control
    click_in_frame(control, "#toggle")
    click_in_frame(control, "#exploratory")
    click_in_frame(control, "#filters")
    titles = [title for _, title, _ in cards]

    def wait_for_titles():
        visitor.tab.wait_until(f"String({VISIBLE_TITLES}.sort()) === '{','.join(sorted(titles))}'")

    for kind, text, hidden_title in [
        ("words", "spoiler", "Finale spoilers"),
        ("live", "", "Live"),
        ("shorter", "2", "Brief"),
        ("longer", "60", "Long"),
    ]:
        select_option(control, "kind", kind)
        if text:
            click_in_frame(control, ".filter-form input")
            control.type_text(text)
        click_in_frame(control, "#filter-add")
        titles.remove(hidden_title)
        wait_for_titles()

    select_option(control, "kind", "shorts")
    select_option(control, "intent", "lookup")
    click_in_frame(control, "#filter-add")
    control.wait_until("document.body.innerText.includes('Shorts while looking something up')")
    wait_for_titles()
    click_in_frame(control, "#lookup")
    visitor.tab.wait_until("!document.querySelector('grid-shelf-view-model').checkVisibility()")
    control.wait_until("document.body.innerText.includes('6 hidden')")
    click_in_frame(control, "#filter-remove-0")
    titles[:] = ["Ordinary", "Finale spoilers"]
    wait_for_titles()

    click_in_frame(control, "#filter-dashboard")
    dashboard = harness.find_tab("http://127.0.0.1")
    dashboard.wait_until("document.body.innerText.includes('Hiding videos over 60 minutes')")


def test_infinite_scroll_continues_past_hidden_batches(harness, youtube):
    clips = [Clip(f"{'Kept' if n in (0, 59) else 'Spam'} {n}", "Mixed") for n in range(60)]
    youtube.lists["home"] = clips
    video_filter = VideoFilter(kind="words", words="spam")
    with connect(harness.home) as client:
        client.record(
            [
                VideoFilterSet(at=time.time(), filter=video_filter),
                SitePreferred(at=time.time(), host="youtube.com", level="hide"),
            ]
        )
    visitor = YouTubeTab(harness)
    for batch_count in (1, 2, 3):
        visitor.wait_for_events("advice", count=batch_count)
        visitor.accept_late_advice()
    wait_for_clips(visitor, [clips[0], clips[59]])
    control = visitor.control
    control.wait_until("document.body.innerText.includes('58 hidden')")

    click_in_frame(control, "#toggle")
    control.wait_until("document.body.innerText.includes('All of youtube.com is hidden')")
    click_in_frame(control, "#reset-site")
    harness.wait_for_rows("select 1 from preferences where level = 'normal'")
