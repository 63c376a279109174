"""Fault injection: no acknowledged event is lost, and no event is stored twice."""

import os
import random
import resource
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import pytest
from websockets.exceptions import WebSocketException

from berrypick import daemon_process
from berrypick.client import DaemonClient, connect
from berrypick.durations import DAY
from berrypick.errors import BerrypickError
from berrypick.protocol.actions import SitePreferred
from berrypick.protocol.advice import Advice
from berrypick.protocol.messages import Ack, Problem
from berrypick.protocol.requests import GetPanel
from berrypick.store import database
from tests.support import (
    NEW_YEAR,
    make_search_events,
    make_visit_events,
    query_database,
    run_cli,
    wait_until,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's process controls")


def make_search_with_visit(index, interval_seconds=3600):
    search_events = make_search_events(f"subject {index}", NEW_YEAR + index * interval_seconds)
    return search_events + make_visit_events(
        search_events[0].page, search_events[1].results[0], search_events[0].at + 5
    )


def count_rows(home, table="pages"):
    return query_database(home, f"select count(*) as n from {table}")[0]["n"]


def receive_before_ack(message_type, client):
    while not isinstance(message := client.receive(), message_type):
        assert not isinstance(message, Ack)
    return message


# Forks a real daemon for each line read, so that 200 starts share one import.
FORK_SERVER_SCRIPT = """
import os, sys
from berrypick.config.home import Home
from berrypick.server.daemon import run_daemon
from berrypick.text.word_vectors import load_word_vectors
load_word_vectors()
for _ in sys.stdin:
    if not (pid := os.fork()):
        run_daemon(Home.get_default())
        os._exit(0)
    print(pid, flush=True)
    os.waitpid(pid, 0)
"""


def test_200_kills_at_random_times_lose_and_duplicate_nothing(home):
    home.update_settings(consented=True)
    generator, batch_factory = random.Random(1), DaemonClient(None)
    batches = (batch_factory.create_batch(make_search_with_visit(index)) for index in count())
    batch, acknowledged_count = next(batches), 0
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", FORK_SERVER_SCRIPT], **pipes) as fork_server:
        for round_number in range(200):
            print(file=fork_server.stdin, flush=True)
            pid = int(fork_server.stdout.readline())
            # Every tenth is killed while it starts, the first of them during its migrations.
            if round_number % 10:
                wait_until(lambda: daemon_process.find_running_daemon(home))
            # A first batch can take longer than the timer, which would leave few commits to test.
            if round_number % 4 == 1:
                with connect(home) as client:
                    client.send(batch)
                    client.receive_until_ack()
                batch, acknowledged_count = next(batches), acknowledged_count + 1
            kill_timer = threading.Timer(generator.uniform(0, 0.06), os.kill, (pid, signal.SIGKILL))
            kill_timer.start()
            with suppress(WebSocketException, OSError, BerrypickError), connect(home) as client:
                while True:
                    client.send(batch)
                    client.receive_until_ack()
                    batch, acknowledged_count = next(batches), acknowledged_count + 1
            kill_timer.join()
    daemon_process.start_daemon(home)
    with connect(home) as client:
        client.send(batch)
        client.receive_until_ack()
    sequence_numbers = [
        row["seq"] for row in query_database(home, "select seq from events where seq order by id")
    ]
    assert acknowledged_count > 20
    assert sequence_numbers == list(range(1, 4 * (acknowledged_count + 1) + 1))
    assert count_rows(home) == count_rows(home, "visits") == acknowledged_count + 1
    assert query_database(home, "pragma integrity_check") == [{"integrity_check": "ok"}]


def test_a_locked_database_delays_the_acknowledgement_but_not_the_advice(home, daemon):
    with connect(home) as client, closing(sqlite3.connect(home.database_path)) as other:
        other.execute("begin immediate")
        client.send(client.create_batch(make_search_with_visit(1)))
        receive_before_ack(Advice, client)
        assert "locked" in receive_before_ack(Problem, client).message
        assert "database is locked" in run_cli("status")
        other.rollback()
        client.receive_until_ack()
    assert count_rows(home) == 1
    assert "Problem" not in run_cli("status")


def test_site_preference_applies_before_its_commit(home, daemon):
    with connect(home) as client, closing(sqlite3.connect(home.database_path)) as other:
        other.execute("begin immediate")
        hidden = SitePreferred(at=NEW_YEAR, host="site2.example", level="hide")
        search = make_search_events("tide table")
        client.send(client.create_batch([hidden, *search]))
        assert receive_before_ack(Advice, client).hidden == [2]
        panel = client.send_request(GetPanel(page=search[0].page))
        assert panel["preferences"] == {"site2.example": "hide"}


def test_commit_is_retried_after_a_full_disk(home, daemon):
    with connect(home) as client:
        client.record(make_search_with_visit(1))
        _, hard_limit = resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (4096, hard_limit))
        client.send(client.create_batch(make_search_with_visit(2)))
        assert "cannot be saved" in receive_before_ack(Problem, client).message
        resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (hard_limit, hard_limit))
        client.receive_until_ack()
    assert count_rows(home) == 2


def corrupt_database(home, find_offset):
    """Store 100 searches, then overwrite the database page at `find_offset(content)`."""
    with connect(home) as client:
        for index in range(100):
            client.record(make_search_with_visit(index))
    daemon_process.stop_daemon(home)
    content = bytearray(home.database_path.read_bytes())
    start = find_offset(content) // 8192 * 8192
    content[start : start + 8192] = b"\xaa" * 8192
    home.database_path.write_bytes(content)


def test_corruption_at_runtime_is_salvaged(home, daemon):
    corrupt_database(home, lambda content: content.index(b'"query":"subject 50"'))
    daemon_process.start_daemon(home)
    with pytest.raises(WebSocketException), connect(home) as client:
        client.record(make_search_with_visit(50)[2:])
    wait_until(
        lambda: (
            list(home.backups_directory.glob("damaged-*.db"))
            and daemon_process.find_running_daemon(home)
        )
    )
    assert 90 < count_rows(home) < 100
    assert "events were saved" in run_cli("status")
    with connect(home) as client:
        assert any(
            isinstance(message, Advice) for message in client.record(make_search_with_visit(200))
        )


def test_invalid_database_file_is_moved_to_backups_once(home, daemon):
    corrupt_database(home, lambda _: 0)
    damaged = home.database_path.read_bytes()
    for _ in range(2):
        daemon_process.start_daemon(home)
        daemon_process.stop_daemon(home)
    assert [path.read_bytes() for path in home.backups_directory.glob("*.db")] == [damaged]


def test_a_crash_during_a_migration_changes_nothing(home, daemon, tmp_path, monkeypatch):
    with connect(home) as client:
        client.record(make_search_with_visit(1))
    daemon_process.stop_daemon(home)
    script = tmp_path / "999_next.sql"
    monkeypatch.setattr(database, "_MIGRATIONS", [*database._MIGRATIONS, script])
    script.write_text("delete from events; select crash();")
    crash = f"""
import os, sqlite3
from pathlib import Path
from berrypick.store import database
database._MIGRATIONS.append(Path({str(script)!r}))
db = sqlite3.connect({str(home.database_path)!r}, isolation_level=None)
db.create_function("crash", 0, lambda: os._exit(9))
database.upgrade_database(db, Path({str(home.database_path)!r}))
"""
    events = count_rows(home, "events")
    assert subprocess.run([sys.executable, "-c", crash]).returncode == 9
    script.write_text("create table added (id);")
    database.open_database(home.database_path).close()
    assert (count_rows(home, "events"), count_rows(home, "added")) == (events, 0)
    assert "newer Berrypick" in run_cli("start", expected_exit_code=1)


def test_clock_jumps_lose_nothing(home, daemon):
    with connect(home) as client:
        for at in (NEW_YEAR, NEW_YEAR + 400 * DAY, 5, NEW_YEAR - 60, NEW_YEAR + 30):
            search_events = make_search_events("tide table", at)
            earlier_visit = make_visit_events(
                search_events[0].page, search_events[1].results[0], max(0, at - 3600)
            )
            assert any(
                isinstance(message, Advice)
                for message in client.record(search_events + earlier_visit)
            )
    assert count_rows(home) == count_rows(home, "visits") == 5
    assert all(
        0 <= t["ended_at"] - t["started_at"] < 600
        for t in query_database(home, "select * from tasks")
    )


def test_concurrent_backlogs_are_stored_completely(home, daemon):
    def deliver_backlog(browser_index):
        with connect(home) as client:
            client.record(
                [
                    e
                    for n in range(browser_index, 600, 3)
                    for e in make_search_with_visit(n, interval_seconds=1000)
                ]
            )

    with ThreadPoolExecutor() as pool:
        list(pool.map(deliver_backlog, range(3)))
    assert count_rows(home) == count_rows(home, "visits") == 600
    assert len(query_database(home, "select * from events where seq")) == 2400


AUDITED_DAEMON_SCRIPT = """
import sys
from berrypick.cli import main
def report_network_call(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        print("outbound", event, file=sys.stderr)
sys.addaudithook(report_network_call)
main(["serve"])
"""


def test_the_daemon_opens_no_connection_and_loads_no_trainer(home):
    home.update_settings(consented=True)
    with subprocess.Popen(
        [sys.executable, "-c", AUDITED_DAEMON_SCRIPT], stderr=subprocess.PIPE
    ) as process:
        port = wait_until(lambda: daemon_process.find_running_daemon(home)).port
        with connect(home) as client:
            client.record(make_search_with_visit(1) + make_search_with_visit(2))
            # Check /proc too, because the audit hook misses sockets of compiled libraries.
            descriptors = {
                path.readlink().name for path in Path(f"/proc/{process.pid}/fd").iterdir()
            }
            tables = (Path("/proc/net", name) for name in ("tcp", "tcp6", "udp", "udp6"))
            rows = [line.split() for t in tables if t.exists() for line in t.open().readlines()[1:]]
            assert "sklearn" not in Path(f"/proc/{process.pid}/maps").read_text()
        daemon_process.stop_daemon(home)
        assert b"outbound" not in process.stderr.read()
    assert {row[1] for row in rows if f"socket:[{row[9]}]" in descriptors} == {
        f"0100007F:{port:04X}"
    }


def test_backlog_from_an_erased_time_span_is_rejected(home):
    home.update_settings(consented=True)
    now = time.time()
    backlog = make_search_events("older", now - 7200) + make_search_events("zebrafish", now - 60)
    run_cli("forget", "--since", "1h", "--yes")
    daemon_process.start_daemon(home)
    with connect(home, agent="firefox") as client:
        client.record(backlog + make_search_events("newer", time.time()))
    assert [row["query"] for row in query_database(home, "select query from pages")] == [
        "older",
        "newer",
    ]
    assert query_database(home, "select 1 from events where body like '%zebrafish%'") == []
