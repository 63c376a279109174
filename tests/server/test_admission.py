"""Events from a browser that has not yet received a settings change."""

import time

import pytest

from berrypick import daemon_process
from berrypick.client import connect
from berrypick.durations import HOUR
from berrypick.protocol.capture import Result
from tests.support import make_search_events, make_visit_events, query_database

RESULTS = [
    Result(rank=1, url="https://my.clinic.example/", title="Appointments"),
    Result(rank=2, url="https://a.example/", title="A DIAGNOSIS explained"),
    Result(rank=3, url="https://b.example/", title="Knees", snippet="Self-diagnosis"),
    Result(rank=4, url="https://c.example/", title="Stretches"),
]


def deliver_searches(home, changes, query, agent="firefox"):
    """Send a search dated before `changes` and one after. Return their (results, visits) counts."""
    home.update_settings(**changes)
    daemon_process.reload_daemon(home)
    with connect(home, agent=agent) as client:
        for at in (time.time() - HOUR, time.time() + 1):
            search = make_search_events(query, at, RESULTS)
            visits = (make_visit_events(search[0].page, RESULTS[index], at + 1) for index in (0, 3))
            client.record([*search, *(event for visit in visits for event in visit)])
    count_query = """select (select count(*) from results where page_id = p.id),
        (select count(*) from visits where page_id = p.id)
        from pages p order by opened_at"""
    return [tuple(row.values()) for row in query_database(home, count_query)]


@pytest.mark.parametrize(
    "changes",
    [
        {"paused_until": 2**34},
        {"paused_sites": ["google"]},
        {"excluded_words": ["knee"]},
    ],
)
def test_only_the_search_from_before_the_change_is_kept(home, daemon, changes):
    assert deliver_searches(home, changes, "Knee pain") == [(4, 2)]


def test_excluded_results_and_their_visits_are_dropped(home, daemon):
    changes = {"excluded_hosts": ["clinic.example"], "excluded_words": ["diagnosis"]}
    assert deliver_searches(home, changes, "knee pain") == [(4, 2), (1, 1)]


def test_script_events_are_not_filtered(home, daemon):
    assert deliver_searches(home, {"paused_until": 2**34}, "knee pain", "python") == [
        (4, 2),
        (4, 2),
    ]
