"""Recommended videos, and the fetches that supply them."""

from tests.browser.web import HttpResponse, build_redirect
from tests.browser.youtube.visitor import SHELVES, YouTubeTab
from tests.support import wait_until
from tests.youtube.catalogue import BAIT, CHESS


def test_nothing_is_fetched_until_the_user_agrees_and_then_without_cookies(harness, youtube):
    harness.change_settings(fetch_videos=None)
    youtube.lists["subscriptions"] = [CHESS[4], CHESS[7]]
    visitor = YouTubeTab(harness, "/feed/subscriptions").open_clip(CHESS[4])
    assert visitor.additions == [CHESS[7].title]
    assert youtube.fetches == []

    visitor.shelf.click("#agree")
    wait_until(lambda: visitor.additions == [CHESS[9].title, CHESS[7].title])
    visitor.shelf.wait_until("document.querySelector('img').naturalWidth > 0")
    assert "You watched Rook Lift on 4 days" in visitor.shelf.get_text()
    assert "Added by Berrypick" in visitor.shelf.get_text()
    assert not visitor.shelf.evaluate_js("document.querySelector('#agree')")
    assert {request.path.split("/")[1] for request in youtube.fetches} == {"feeds", "vi"}
    assert not any(r.headers["Cookie"] or r.headers["Referer"] for r in youtube.fetches)
    assert any(request.headers["Cookie"] for request in harness.web.requests)

    visitor.wait_for_events("offers_seen")
    visitor.shelf.click("h3 a")
    visitor.tab.wait_for_url(CHESS[9].url)
    query = "select url from visits where how = 'offer'"
    assert harness.wait_for_rows(query) == [{"url": CHESS[9].url}]


def test_additions_follow_in_page_navigation_and_can_be_dismissed(harness, youtube):
    youtube.lists["subscriptions"] = CHESS[7:8]
    visitor = YouTubeTab(harness, "/feed/subscriptions").navigate_to("/")
    assert visitor.additions == [CHESS[7].title]
    assert CHESS[7].title not in visitor.tab.get_text("ytd-browse[page-subtype=home]")
    visitor.navigate_to("/@RookLift")
    assert visitor.tab.evaluate_js(SHELVES) == 0
    visitor.navigate_to("/")
    assert visitor.additions == [CHESS[7].title]
    visitor.shelf.click(".dismiss")
    visitor.tab.wait_until(f"{SHELVES} === 0")
    visitor.wait_for_events("dismissed")
    visitor.navigate_to(f"/watch?v={CHESS[4].id}")
    assert (visitor.intent, visitor.wait_for_events("advice")[0].get("offers")) == ("repeat", None)


def test_a_consent_redirect_is_not_followed_and_shows_in_the_status(harness, youtube):
    harness.change_settings(fetch_videos=True)
    harness.web.add_route("https://consent.youtube.com/", HttpResponse("Before you continue"))
    youtube.outage = build_redirect("https://consent.youtube.com/m")
    visitor = YouTubeTab(harness)
    wait_until(lambda: "cookie consent" in harness.run_cli("status"))
    assert visitor.titles == [clip.title for clip in BAIT[:6]]
    assert not any("consent" in request.url for request in harness.web.requests)
