"""Maximum-size and oversized input, under memory and CPU time limits."""

import gzip
import random
import resource
import subprocess
import sys
import time

import pytest

from berrypick import client
from berrypick.protocol import MAX_BATCH_EVENTS
from berrypick.protocol.actions import Corrected, Note, Noted
from berrypick.protocol.advice import Advice
from berrypick.protocol.capture import PageViewed, Result, VisitOpened
from berrypick.protocol.fields import MAX_QUERY, MAX_RANK, MAX_RESULTS, MAX_TEXT, MAX_TITLE
from berrypick.protocol.messages import Problem
from berrypick.protocol.requests import GetPanel
from tests.support import make_search_events, query_database

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits")
RESOURCE_LIMITS = {resource.RLIMIT_DATA: 600 * 2**20, resource.RLIMIT_CPU: 30}


def set_resource_limits(pid=0):
    for resource_id, limit in RESOURCE_LIMITS.items():
        resource.prlimit(pid, resource_id, (limit, limit))


@pytest.mark.parametrize(
    "letters", ["abcdefg  ", "ab", "潮汐表今天的"], ids=["words", "one", "han"]
)
def test_the_largest_events_are_advised_and_stored(home, daemon, letters):
    set_resource_limits(daemon.pid)
    rng, now = random.Random(0), time.time()

    def generate_text(length):
        return "".join(rng.choices(letters, k=length))

    results = [
        Result(
            rank=n,
            url=f"https://a.example/{generate_text(200)}",
            title=generate_text(MAX_TITLE),
            snippet=generate_text(600),
        )
        for n in range(1, MAX_RESULTS + 1)
    ]
    opened, list_event = make_search_events(generate_text(MAX_QUERY), now, results)
    common_fields = {"at": now, "page": opened.page}
    note = Note(
        **dict.fromkeys(("what", "why", "ideal_answer", "keywords"), generate_text(MAX_TEXT))
    )
    seen = dict.fromkeys(range(1, MAX_RANK + 1), 1.0)
    with client.connect(home) as browser:
        browser.record([opened, list_event])
        replies = browser.record(
            [Corrected(**common_fields, intent="exploratory"), Noted(**common_fields, note=note)]
        )
        assert [len(m.order) for m in replies if isinstance(m, Advice)] == [MAX_RESULTS] * 2
        replies = browser.record([PageViewed(**common_fields, seen=seen)]) + browser.record(
            [
                VisitOpened(**common_fields, visit=str(n), url=results[n].url, rank=n + 1)
                for n in range(MAX_BATCH_EVENTS)
            ]
        )
        assert not any(isinstance(message, Problem) for message in replies)
        assert browser.send_request(GetPanel(page=opened.page))["trail"]
    assert query_database(home, "select count(*) as n from visits") == [{"n": MAX_BATCH_EVENTS}]


@pytest.mark.parametrize(
    ("command", "name", "prefix", "filler", "cause"),
    [
        ("import", "log.jsonl.gz", b'{"id": 1, "interactions": [], "note": "', b"a", "longer than"),
        ("replay", "log.jsonl.gz", b'{"id": 1, "interactions": [], "x": ', b"[", "line 1"),
        ("import", "watch-history.json.gz", b'[{"header": "YouTube", "time": "', b"a", "longer"),
    ],
)
def test_a_gigabyte_in_one_record_is_refused(home, tmp_path, command, name, prefix, filler, cause):
    path = tmp_path / name
    path.write_bytes(gzip.compress(prefix) + gzip.compress(filler * 2**20) * 1024)
    arguments = [sys.executable, "-m", "berrypick", command, path]
    process = subprocess.run(
        arguments, preexec_fn=set_resource_limits, capture_output=True, text=True
    )
    assert (process.returncode, cause in process.stderr) == (1, True), process.stderr[-500:]
