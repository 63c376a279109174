"""Threads to resume, usual results, and the search for a task to merge."""

import time
from datetime import date

from berrypick.durations import DAY
from berrypick.protocol.actions import Corrected, Note, Noted
from berrypick.protocol.capture import Result
from tests.support import NEW_YEAR, query_database


def test_recent_threads_come_before_the_days(session, search, record):
    now = time.time()
    for days_ago, subject in ((40, "sourdough starter"), (3, "heat pump")):
        for index, aspect in enumerate(("noise", "cost", "size")):
            result = Result(rank=1, url=f"https://{aspect}.example/", title=f"About {aspect}")
            at = now - days_ago * DAY + 100 * index
            page = search(f"{subject} {aspect}", at, [result])
        record(Corrected(at=at + 70, page=page, intent="exploratory"))
    search("tide table", now - 2 * DAY)
    noted_page = search("violin strings", now - DAY)
    record(Noted(at=now - DAY + 70, page=noted_page, note=Note(what="A warmer <b>tone")))

    threads = session.get("").text.partition("Threads to resume")[2].partition("Go Lookup")[0]
    assert threads.index("Your note A warmer <b>tone") < threads.index("heat pump noise")
    assert "3 queries Last query heat pump size Last page About size" in threads
    assert "tide table" not in threads
    assert "sourdough" not in threads
    assert "Threads to resume" not in session.get("tasks", intent="lookup").text


def test_welcome_page_lists_only_repeated_choices(session, search):
    assert "Find a page again" not in session.get("welcome").text
    for day in range(3):
        usual = Result(rank=1, url="https://tides.example/", title="Tides")
        search("tide table", NEW_YEAR + day * DAY, [usual])
        varying = Result(rank=1, url=f"https://news.example/{day}", title="Headlines")
        search("news", NEW_YEAR + day * DAY + 9000, [varying])
    text = session.get("welcome").text
    assert "Tides tides.example · opened 3 times from “tide table”" in text
    assert "Headlines" not in text


def test_any_task_is_found_for_merging(home, session, search):
    distant = search("zanzibar ferries", NEW_YEAR)
    for day in range(1, 9):
        latest = search(f"subject{day}", NEW_YEAR + day * DAY)
    assert distant not in session.get("task", id=latest).get_attributes("option", "value")
    for form in ({"text": "zanzi"}, {"day": date.fromtimestamp(NEW_YEAR)}):
        page = session.post("merge-search", task=latest, **form)
        assert page.get_attributes("input", "value", name="other") == [distant]
    assert "No other task" in session.post("merge-search", task=latest, text="subject8").text
    assert "now one" in session.submit_form(page, "merge", task=latest, other=distant).text
    assert len(query_database(home, "select 1 from tasks")) == 8
