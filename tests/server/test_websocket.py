import json

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from berrypick import daemon_process
from berrypick.client import connect
from berrypick.durations import DAY
from berrypick.errors import BerrypickError
from berrypick.protocol import MAX_BATCH_EVENTS, MAX_MESSAGE_BYTES
from berrypick.protocol.actions import Corrected, Note, Noted
from berrypick.protocol.advice import Advice
from berrypick.protocol.capture import ListShown, PageViewed, VisitAttended, VisitLanded
from berrypick.protocol.messages import Batch, Followed, Problem, SettingsChanged
from berrypick.protocol.requests import ChangeSettings
from tests.support import (
    NEW_YEAR,
    make_results,
    make_search_events,
    make_visit_events,
    query_database,
)


@pytest.fixture
def client(home, daemon):
    with connect(home) as client:
        yield client


def filter_messages(message_type, messages):
    return [message for message in messages if isinstance(message, message_type)]


def test_search_and_visit_are_stored_as_rows(home, client):
    search_events = make_search_events("tide table", results=make_results(3))
    page = search_events[0].page
    opened, attended = make_visit_events(page, search_events[1].results[1], NEW_YEAR + 4, dwell=61)
    hop = {"at": NEW_YEAR + 70, "page": page, "visit": opened.visit, "hop": 1}
    (advice,) = filter_messages(Advice, client.record(search_events))
    client.record(
        [
            ListShown(at=NEW_YEAR, page=page, outcome="applied", order=[2, 1, 3]),
            PageViewed(at=NEW_YEAR + 4, page=page, scroll_depth=0.5, attended=4, seen={2: 3.5}),
            opened,
            attended,
            VisitLanded(url="https://next.example", **hop),
            VisitAttended(seconds=9, **hop | {"at": NEW_YEAR + 79}),
        ]
    )
    assert (advice.page, advice.order) == (page, [1, 2, 3])
    assert query_database(home, "select query, status, scroll_depth, task_id from pages") == [
        {"query": "tide table", "status": "results", "scroll_depth": 0.5, "task_id": page}
    ]
    results = query_database(
        home, "select shown_rank, title, seen_seconds from results order by engine_rank"
    )
    assert [tuple(row.values()) for row in results] == [
        (2, "Result 1", 0),
        (1, "Result 2", 3.5),
        (3, "Result 3", 0),
    ]
    assert query_database(home, "select url, attended_seconds from visits") == [
        {"url": "https://site2.example/page", "attended_seconds": 61}
    ]
    assert query_database(home, "select origin, attended_seconds from trail") == [
        {"origin": "https://next.example", "attended_seconds": 9}
    ]
    assert query_database(home, "select ended_at - started_at as lasted from tasks") == [
        {"lasted": 79}
    ]


def test_refinding_and_tasks_survive_a_restart(home, daemon):
    with connect(home) as client:
        for day in range(3):
            search_events = make_search_events("tide table", NEW_YEAR + day * DAY)
            client.record(
                search_events
                + make_visit_events(
                    search_events[0].page, search_events[1].results[3], search_events[0].at + 5
                )
            )
    daemon_process.stop_daemon(home)
    daemon_process.start_daemon(home)
    with connect(home) as client:
        correction = Corrected(
            at=search_events[0].at + 90, page=search_events[0].page, intent="repeat"
        )
        assert filter_messages(Advice, client.record([correction]))[0].asked
        (advice,) = filter_messages(
            Advice, client.record(make_search_events("tide table", NEW_YEAR + 3 * DAY))
        )
    assert (advice.intent, advice.order) == ("repeat", [4, 1, 2, 3, 5])


def test_resent_batch_is_stored_once(home, client):
    search_events = make_search_events("tide table")
    batch = client.create_batch(
        [*search_events, PageViewed(at=NEW_YEAR, page=search_events[0].page)]
    )
    client.send(batch)
    client.send(batch)
    client.receive_until_ack()
    assert client.receive_until_ack() == []
    stored = query_database(home, "select seq from events where client = ?", client.id)
    assert [row["seq"] for row in stored] == [1, 2, 3]


def test_malformed_event_is_reported_and_later_events_are_stored(home, client):
    batch = client.create_batch(make_search_events("first") + make_search_events("second"))
    batch.events[1] = msgspec.Raw(b'{"type": "list", "seq": 2, "at": "noon", "page": "p"}')
    batch.events.append(msgspec.Raw(b'{"type": "verdict", "seq": 5}'))
    client.send(batch)
    wrong_time, wrong_type = filter_messages(Problem, client.receive_until_ack())
    assert (wrong_time.seq, wrong_type.seq) == (2, 5)
    assert "`$.at`" in wrong_time.message
    assert len(query_database(home, "select * from pages")) == 2
    assert query_database(home, "select seq from clients") == [{"seq": 5}]


def test_input_over_a_limit_is_rejected_and_the_connection_continues(home, client):
    oversized_batch = Batch(client="c", events=[msgspec.Raw(b"{}")] * (MAX_BATCH_EVENTS + 1))
    for message, cause in [
        (" " * (MAX_MESSAGE_BYTES + 1), "over the limit"),
        ('{"type": "events", "client": "c", "events": ' + "[" * 500_000, "nested too deeply"),
        (msgspec.json.encode(oversized_batch).decode(), "length <= 1000"),
        (b"\xff\x00", "malformed"),
    ]:
        client.socket.send(message)
        assert cause in client.receive().message
    assert (
        "`$.query`"
        in filter_messages(Problem, client.record(make_search_events("q" * 1001)))[0].message
    )
    assert filter_messages(Advice, client.record(make_search_events("tide table")))


scalars = st.none() | st.booleans() | st.integers() | st.text() | st.floats(-1e12, 1e12)
json_values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=5
)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_arbitrary_field_values_are_accepted_or_rejected_without_an_exception(home, client, data):
    at = data.draw(st.integers(0, 2**35 - 100))
    search_events = make_search_events(data.draw(st.text()), at)
    page = search_events[0].page
    events = [
        *search_events,
        *make_visit_events(page, search_events[1].results[0], at),
        PageViewed(at=at, page=page, attended=1, scroll_depth=1, seen={1: 1}),
        ListShown(at=at, page=page, outcome="applied", order=[2, 1]),
        Noted(at=at, page=page, note=Note(what=data.draw(st.text()))),
    ]
    batch = client.create_batch(events)
    index = data.draw(st.integers(0, len(events) - 1))
    event = json.loads(bytes(batch.events[index]))
    event[data.draw(st.sampled_from(sorted(event.keys() - {"seq"})))] = data.draw(json_values)
    batch.events[index] = msgspec.Raw(json.dumps(event))
    client.send(batch)
    assert {problem.seq for problem in filter_messages(Problem, client.receive_until_ack())} <= {
        event["seq"]
    }
    assert "Unexpected exception" not in home.daemon_log.read_text()


def test_nothing_is_recorded_before_consent(home):
    daemon_process.start_daemon(home)
    with connect(home) as client:
        assert [problem.code for problem in client.record(make_search_events("early"))] == [
            "consent"
        ]
    assert query_database(home, "select * from events") == []


def test_settings_and_events_are_broadcast(home, client):
    with connect(home, follow=True) as follower:
        assert client.send_request(ChangeSettings(changes={"paused_sites": ["bing"]}))[
            "paused_sites"
        ]
        assert follower.receive() == SettingsChanged(settings=home.load_settings())
        search_events = make_search_events("tide table")
        client.record(search_events)
        followed = follower.receive()
    assert isinstance(followed, Followed)
    assert followed.event == search_events[0]
    with pytest.raises(BerrypickError, match="unknown field `colour`"):
        client.send_request(ChangeSettings(changes={"colour": "red"}))
