import pytest

from berrypick.durations import DAY
from berrypick.engine import Engine
from berrypick.protocol.actions import Corrected
from berrypick.protocol.capture import PageViewed, VisitAttended, VisitOpened
from berrypick.protocol.decisions import Verdict
from berrypick.protocol.settings import Settings
from berrypick.search_log.format import Click, Interaction, Session
from berrypick.search_log.replay import replay_sessions
from tests.intent.simulated_users import read_labelled_queries

EXPLORATORY_QUERY = "why did the roman empire decline and what were the effects"


def filter_verdicts(events):
    return [entry for entry in events if isinstance(entry, Verdict)]


def send_correction(searcher, page, intent):
    (verdict,) = filter_verdicts(
        searcher.send_events(Corrected(at=searcher.now, page=page.id, intent=intent))
    )
    return verdict


def search_next_day(searcher, query):
    searcher.advance_clock(DAY)
    return searcher.search(query)


def test_three_in_four_clear_queries_get_the_right_verdict_from_the_query_alone():
    rows = read_labelled_queries()
    sessions = [
        Session(id=n, interactions=[Interaction(query=r["query"])]) for n, r in enumerate(rows)
    ]
    correct_count = sum(
        results[0].verdict.intent == rows[n]["label"] for n, _, results in replay_sessions(sessions)
    )
    assert correct_count >= 0.75 * len(rows)


@pytest.mark.parametrize("query", ["gmail", "photosynthesis", EXPLORATORY_QUERY, "???"])
@pytest.mark.parametrize("days", [1, 3])
def test_choosing_the_same_result_makes_a_repeat_whatever_the_query(searcher, query, days):
    for _ in range(days):
        searcher.open_result(search_next_day(searcher, query), 4)
    assert search_next_day(searcher, query).task.verdict.intent == "repeat"


def test_a_repeat_needs_no_results_times_or_dwell_in_the_log():
    step = Interaction(query=EXPLORATORY_QUERY, clicks=[Click(url="https://rome.example/fall")])
    *_, (_, _, results) = replay_sessions(
        Session(id=n, user="u", interactions=[step]) for n in range(4)
    )
    assert results[0].verdict.intent == "repeat"


def test_a_log_with_no_queries_is_one_unsure_task():
    ((_, _, results),) = replay_sessions(
        [Session(id=1, interactions=[Interaction(), Interaction()])]
    )
    assert results[0].page.task is results[1].page.task
    assert results[1].verdict.intent == "unsure"


def test_resuming_an_exploration_is_no_repeat(searcher):
    page = searcher.search(EXPLORATORY_QUERY)
    for rank in (1, 2, 4):
        searcher.open_result(page, rank, 120)
    assert search_next_day(searcher, EXPLORATORY_QUERY).task.verdict.intent == "exploratory"


def test_repeat_becomes_exploratory_when_other_results_are_read(searcher):
    for _ in range(3):
        searcher.open_result(search_next_day(searcher, "jaguar"), 4)
    page = search_next_day(searcher, "jaguar")
    for rank in (1, 2, 3, 5):
        searcher.open_result(page, rank, 120)
    assert page.task.verdict.intent == "exploratory"


def test_extended_lookup_becomes_exploratory_monotonically(searcher):
    for query in ("population of peru", "population of peru 1950", "peru population growth"):
        page = searcher.search(query)
        for rank in (1, 2, 3):
            searcher.open_result(page, rank, 90)
    intents = [
        intent for (intent,) in searcher.db.execute("select intent from verdicts order by id")
    ]
    assert (intents[0], intents[-1]) == ("lookup", "exploratory")
    assert intents == sorted(intents, key=["lookup", "unsure", "exploratory"].index)


def test_running_totals_are_classified_only_at_thresholds(searcher, monkeypatch):
    page = searcher.search("mercury")
    searcher.send_events(
        VisitOpened(at=searcher.now, page=page.id, visit="v", url="https://a.example/")
    )
    classifier, calls = searcher.engine._classifier, []
    compute_verdict = classifier.compute_verdict
    monkeypatch.setattr(
        classifier,
        "compute_verdict",
        lambda *arguments: calls.append(1) or compute_verdict(*arguments),
    )
    for n in range(100):
        at = searcher.now + n
        events = searcher.send_events(
            PageViewed(at=at, page=page.id, attended=n, scroll_depth=n / 100),
            VisitAttended(at=at, page=page.id, visit="v", seconds=n),
        )
        assert n in (30, 70) or not filter_verdicts(events)
    assert len(calls) == 2


def test_a_correction_holds_for_its_task_until_it_is_withdrawn(searcher):
    page = searcher.search(EXPLORATORY_QUERY)
    verdict = send_correction(searcher, page, "lookup")
    assert (verdict.intent, verdict.p["lookup"], verdict.corrected) == ("lookup", 1, True)
    for rank in (1, 2, 3):
        searcher.open_result(page, rank, 120)
    searcher.engine = Engine(searcher.db, Settings(), None)
    assert searcher.search("roman empire decline").task.verdict.intent == "lookup"
    assert send_correction(searcher, page, None).intent == "exploratory"
    assert "corrections" not in search_next_day(searcher, EXPLORATORY_QUERY).task.verdict.observers


@pytest.mark.parametrize("restart", [False, True])
def test_correction_affects_only_later_similar_tasks(searcher, restart):
    page = searcher.search("ibuprofen dosage")
    assert page.task.verdict.intent == "lookup"
    send_correction(searcher, page, "exploratory")
    if restart:
        searcher.engine = Engine(searcher.db, Settings(), None)
    assert search_next_day(searcher, "ibuprofen dosage adults").task.verdict.intent == "exploratory"
    assert search_next_day(searcher, "outlook login").task.verdict.intent == "lookup"
    searcher.advance_clock(-30 * DAY)
    assert searcher.search("ibuprofen dosage").task.verdict.intent == "lookup"


def test_latest_correction_overrides_click_history(searcher):
    for intent in ("repeat", "lookup", "exploratory"):
        page = search_next_day(searcher, "rust book")
        searcher.open_result(page, 2)
        send_correction(searcher, page, intent)
        assert search_next_day(searcher, "rust book").task.verdict.intent == intent


def test_the_verdict_goes_to_the_page_that_was_last_used(searcher):
    first, second = searcher.search("tide tables"), searcher.search("tide tables brighton")
    for rank in (1, 2):
        searcher.open_result(first, rank, 120)
    assert second.task.verdict.page == first.id
