"""The history card's figures on the "Did it help?" page."""

import time

from msgspec.structs import replace

from berrypick.durations import DAY
from berrypick.protocol.history import HistoryCardShown, HistoryEntryDismissed
from tests.support import make_results, make_search_events, make_visit_events


def test_card_showings_and_clicks_of_the_last_90_days_are_counted(session, record):
    assert "It has not appeared yet" in session.get("effect").text
    results = make_results(3)
    for age_days, dwell_times in ((100, [60]), (4, [60, 5]), (3, []), (2, []), (1, [])):
        opened, listed = make_search_events("moss", at := time.time() - age_days * DAY)
        events = [HistoryCardShown(at=at, page=opened.page, urls=[r.url for r in results])]
        for result, dwell in zip(results, dwell_times, strict=False):
            visit, attended = make_visit_events(opened.page, result, at + 1, dwell)
            events += [replace(visit, how="history", rank=None), attended]
        record(opened, listed, *events)
    record(HistoryEntryDismissed(at=at, page=opened.page, url=results[0].url))
    text = " ".join(session.get("effect").text.split())
    for expected in ("searches with a card4", "from it (25%)1", "entry dismissed1"):
        assert expected in text
    assert "You opened 2 pages from it, and stayed on 1 for 30 seconds" in text
