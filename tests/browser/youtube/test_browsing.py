"""Recycled cards, in-page navigation, continuation loaders and Trusted Types."""

import pytest

from tests.browser.views import BrowserError
from tests.browser.youtube.visitor import PAGE, RENDERED_TITLES, YouTubeTab
from tests.support import wait_until
from tests.youtube.catalogue import BAIT, CHESS, TYRES, Clip

SUBSCRIPTIONS = "/feed/subscriptions"


def get_titles(clips):
    return [clip.title for clip in clips]


def get_recorded_cards(visitor):
    return [card for listed in visitor.wait_for_events("list") for card in listed["results"]]


def test_recycled_cards_keep_neither_state_nor_position(harness, youtube):
    youtube.lists["subscriptions"] = [*BAIT[:3], CHESS[5]]
    visitor = YouTubeTab(harness, SUBSCRIPTIONS)
    assert visitor.titles[0] == CHESS[5].title
    visitor.tab.evaluate_js(
        f"document.querySelector('{PAGE} h3')"
        ".after(document.createElement('yt-thumbnail-overlay-progress-bar-view-model'))"
    )
    youtube.lists["subscriptions"] = BAIT[4:8]
    visitor.navigate_by_script("applyFilter()")
    assert visitor.titles == get_titles(BAIT[4:8])
    assert [
        (card["url"], card["video"].get("started")) for card in get_recorded_cards(visitor)
    ] == [(clip.url, None) for clip in BAIT[4:8]]
    visitor.open_clip(BAIT[7])
    assert harness.wait_for_rows("select url from visits") == [{"url": BAIT[7].url}]


def test_stale_cards_are_not_recorded_for_the_next_page(harness, youtube):
    youtube.lists = {"cats": BAIT[:4], "tyres": TYRES}
    visitor = YouTubeTab(harness, "/results?search_query=cats#late-cards").submit_search("tyres")
    assert [card["title"] for card in get_recorded_cards(visitor)] == get_titles(TYRES)
    assert get_recorded_cards(visitor)[0]["video"] == {
        "id": TYRES[0].id,
        "channel": "Spoke Shop",
        "channel_handle": "@SpokeShop",
        "duration": 600,
    }


def test_back_finds_the_list_as_it_was_left(harness, youtube):
    youtube.lists["subscriptions"] = [*BAIT[:3], CHESS[5]]
    visitor = YouTubeTab(harness, SUBSCRIPTIONS)
    before = visitor.titles
    visitor.open_clip(CHESS[5]).tab.go_back()
    visitor.tab.wait_until(f"document.body.dataset.url === '{SUBSCRIPTIONS}'")
    visitor.tab.wait_until(f"JSON.stringify({RENDERED_TITLES}) === JSON.stringify({before})")
    assert len(harness.query_database("select 1 from pages")) == 2


def test_the_loader_stays_last_and_every_batch_is_read_and_ranked(harness, youtube):
    others = [Clip(f"Filler number {n}", f"Channel {n}") for n in range(57)]
    youtube.lists["subscriptions"] = [
        *others[:19],
        CHESS[5],
        *others[19:38],
        CHESS[6],
        *others[38:],
    ]
    visitor = YouTubeTab(harness, SUBSCRIPTIONS)
    assert visitor.titles[0] == CHESS[5].title
    assert len(visitor.titles) == 20
    visitor.tab.wait_until(
        "(scrollTo(0, 1e6), document.querySelectorAll('ytd-rich-item-renderer').length === 59)"
    )
    harness.wait_for_rows("select 1 from results where page_id = ?", visitor.page, count=59)
    assert visitor.wait_for_events("advice", count=3)[1]["order"][0] in (20, 40)
    assert visitor.titles[40:] == get_titles(others[38:])
    wait_until(lambda: visitor.wait_for_events("viewed")[-1].get("cards_passed", 0) >= 8)


def test_an_idle_page_has_no_mutations_or_trusted_types_violations(harness, youtube):
    harness.change_settings(fetch_videos=True)
    youtube.lists["subscriptions"] = [*BAIT[:3], CHESS[5]]
    visitor = YouTubeTab(harness, SUBSCRIPTIONS)
    visitor.wait_for_fetch(CHESS[9])
    with pytest.raises(BrowserError, match=r"Trusted|Sink"):
        visitor.tab.evaluate_js("document.createElement('p').innerHTML = 'text'")
    visitor.tab.evaluate_js(
        "void (window.violationCount = 0, onsecuritypolicyviolation = () => violationCount++)"
    )
    visitor.open_clip(CHESS[5])
    assert visitor.additions == [CHESS[9].title]
    assert visitor.titles
    lists = len(visitor.wait_for_events("list"))
    changes = visitor.tab.evaluate_js("""new Promise((done) => {
        let count = 0;
        new MutationObserver((records) => { count += records.length; })
            .observe(document, {subtree: true, childList: true, attributes: true});
        setTimeout(() => done(count + violationCount), 1000);
    })""")
    assert changes == 0
    assert len([r for r in youtube.fetches if "/feeds/" in r.url]) == 1
    assert len(visitor.wait_for_events("list")) == lists


def test_a_video_with_an_excluded_title_leaves_no_trace(harness, youtube):
    secret = Clip("Living with a diagnosis", "Ward Round")
    harness.change_settings(excluded_words=["diagnosis"])
    youtube.clips[secret.id] = secret
    youtube.lists["home"] = [secret, *BAIT[:3]]
    visitor = YouTubeTab(harness)
    visitor.tab.click(f"{PAGE} h3 a[href*='{secret.id}']")
    visitor.tab.wait_until("document.querySelector('#movie_player video')?.currentTime > 0.5")
    visitor.navigate_to(SUBSCRIPTIONS)
    assert (
        harness.query_database("select body from events where body like ?", f"%{secret.id}%") == []
    )


def test_an_excluded_search_hides_the_video_it_leads_to(harness, youtube):
    harness.change_settings(excluded_words=["puncture"])
    youtube.lists["puncture"] = TYRES
    visitor = YouTubeTab(harness)
    visitor.tab.evaluate_js("navigateTo('/results?search_query=puncture')")
    visitor.tab.click(f"{PAGE} h3 a[href*='{TYRES[0].id}']")
    visitor.tab.wait_until("document.querySelector('#movie_player video')?.currentTime > 0.5")
    visitor.navigate_to(SUBSCRIPTIONS)
    assert harness.query_database("select surface from pages order by opened_at") == [
        {"surface": "home"},
        {"surface": "subscriptions"},
    ]
    assert harness.query_database("select 1 from plays where page_id is not null") == []
