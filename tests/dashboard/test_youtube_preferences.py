"""The forms for channel levels and video filters on the YouTube page."""

from berrypick.protocol.actions import SitePreferred
from tests.support import NEW_YEAR, query_database


def test_filters_and_channel_levels_are_added_and_removed(home, session):
    fields = {"kind": "words", "words": "<b>spoiler", "intent": "lookup"}
    session.post("filter-videos", **fields)
    session.post("prefer-channel", channel="Daily Gasp", level="hide")
    text = session.get("youtube").text
    assert "Hiding titles with “<b>spoiler” while looking something up" in text
    assert "Daily Gasp" in text
    session.post("filter-videos", enabled="false", minutes="", **fields)
    session.post("prefer-channel", channel="Daily Gasp", channel_id="", level="normal")
    assert query_database(home, "select * from video_filters") == []
    assert query_database(home, "select * from channel_preferences") == []


def test_an_incomplete_filter_is_refused(session):
    response = session.submit_form(session.get("youtube"), "filter-videos", kind="longer")
    assert (response.status, "number of minutes" in response.text) == (400, True)


def test_a_preference_for_all_of_youtube_is_reported_and_undone(session, record):
    record(SitePreferred(at=NEW_YEAR, host="youtube.com", level="hide"))
    assert "All of youtube.com is" in session.get("youtube").text
    session.post("reset-youtube-site")
    assert "All of youtube.com is" not in session.get("youtube").text
