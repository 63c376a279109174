import pytest

from berrypick.durations import DAY
from berrypick.protocol.actions import Corrected, Note, Noted
from berrypick.protocol.settings import Settings
from berrypick.recommendations.fetch_planner import schedule_next_fetch
from berrypick.youtube.fetch_cache import MAX_DAILY_FETCHES, FetchCache
from berrypick.youtube.parsing import parse_feed
from tests.youtube.catalogue import BAIT, CHESS, VOLCANOES, render_feed
from tests.youtube.viewer import create_card

FEED = f"https://www.youtube.com/feeds/videos.xml?channel_id={CHESS[0].channel_id}"


@pytest.fixture
def fetch_all(viewer, searcher):
    """A function that ends every planned fetch with `outcome`: a failure name or clips."""
    searcher.engine.context.settings = Settings(fetch_videos=True)
    cache = searcher.engine.video_advisor.fetch_cache

    def run_planned_fetches(outcome=()):
        urls = []
        while url := schedule_next_fetch(searcher.engine.context, cache, viewer.page, searcher.now):
            urls.append(url)
            if isinstance(outcome, str):
                cache.record_failure(cache[url], outcome)
            else:
                cache.record_success(cache[url], parse_feed(render_feed(outcome, searcher.now)))
        return urls

    return run_planned_fetches


@pytest.mark.parametrize("answer", [None, False])
def test_nothing_is_planned_without_consent(viewer, searcher, fetch_all, answer):
    searcher.engine.context.settings = Settings(fetch_videos=answer)
    viewer.search("learn about volcanoes", VOLCANOES)
    assert fetch_all() == []


def test_a_feed_is_fetched_once_and_its_newest_unwatched_video_is_offered(viewer, fetch_all):
    viewer.open_page("home", CHESS[:1])
    assert fetch_all([CHESS[3], CHESS[9], CHESS[8]]) == [FEED]
    assert viewer.watch_clip(CHESS[0], BAIT).offered == [CHESS[9].title, CHESS[8].title]
    assert fetch_all() == []


def test_a_request_carries_no_note_and_nothing_from_web_search(viewer, searcher, fetch_all):
    web = searcher.search("learn about volcanoes near grandma")
    searcher.open_result(web, 1)
    viewer.open_page("watch", BAIT, url=VOLCANOES[0].url)
    viewer.send_event(Noted, note=Note(what="grandma"))
    viewer.send_event(Corrected, intent="exploratory")
    assert fetch_all() == ["https://www.youtube.com/results?search_query=Gaming", FEED]
    viewer.search("learn about volcanoes", VOLCANOES).send_event(Noted, note=Note(what="grandma"))
    viewer.send_event(Corrected, intent="exploratory")
    assert fetch_all() == ["https://www.youtube.com/results?search_query=learn+about+volcanoes"]


def test_a_feed_that_fails_for_days_backs_off_and_keeps_its_last_copy(viewer, searcher, fetch_all):
    viewer.open_page("home", [])
    fetch_all([CHESS[9]])
    fetched_urls = []
    for _ in range(5 * 24):
        searcher.advance_clock(3600)
        fetched_urls += fetch_all("refused")
    # Both URLs back off separately, from 15 minutes to a day.
    assert 5 <= len(fetched_urls) <= 2 * 12
    assert f"https://www.youtube.com/channel/{CHESS[0].channel_id}/videos" in fetched_urls
    cache = searcher.engine.video_advisor.fetch_cache
    assert "failing for up to 4 days (YouTube answered with an error)" in cache.describe_health(
        searcher.now
    )
    viewer.end_task().open_page("home", CHESS[:1]).watch_clip(CHESS[0], BAIT)
    assert viewer.offered == [CHESS[9].title]
    searcher.advance_clock(DAY)
    assert FEED in fetch_all([CHESS[8]])
    assert "failing" not in cache.describe_health(searcher.now)


def test_failing_searches_do_not_suspend_the_feeds(viewer, searcher, fetch_all):
    cache = searcher.engine.video_advisor.fetch_cache
    for number in range(5):
        cache.begin_fetch(str(number), "topic", "volcano", searcher.now)
        cache.record_failure(cache[str(number)], "unreadable")
    viewer.search("learn about volcanoes", VOLCANOES).send_event(Corrected, intent="exploratory")
    assert fetch_all() == [FEED]
    searcher.advance_clock(16 * 60)
    assert "search_query=learn+about+volcanoes" in fetch_all()[0]


def test_a_members_only_video_is_not_offered_from_a_card_or_a_feed(viewer, fetch_all):
    viewer.open_page("subscriptions", [create_card(1, CHESS[9], paywalled=True), CHESS[7]])
    fetch_all([CHESS[9], CHESS[8]])
    viewer.end_task().open_page("home", CHESS[:1]).watch_clip(CHESS[0], BAIT)
    assert viewer.offered == [CHESS[8].title, CHESS[7].title]


def test_the_daily_budget_holds(viewer, searcher, fetch_all):
    fetched_urls = []
    for number in range(MAX_DAILY_FETCHES + 5):
        viewer.search(f"volcano {number}", []).send_event(Corrected, intent="exploratory")
        fetched_urls += fetch_all()
    assert len(fetched_urls) == MAX_DAILY_FETCHES
    searcher.advance_clock(DAY)
    assert fetch_all()


def test_the_cache_outlasts_a_restart_and_a_damaged_one_is_empty(tmp_path):
    FetchCache(tmp_path).begin_fetch(FEED, "feed", "Rook Lift", DAY)
    assert (
        FetchCache(tmp_path).count_daily_fetches(DAY),
        FetchCache(tmp_path).is_due(FEED, DAY + 60),
    ) == (1, False)
    (tmp_path / "youtube.json").write_bytes(b'{"sources": {"\xff')
    assert FetchCache(tmp_path).describe_health(DAY) is None
