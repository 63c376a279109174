"""Shared test helpers: the command line, SQL queries on a home, and a simulated searcher."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from berrypick.cli import main
from berrypick.engine import Engine
from berrypick.protocol.capture import ListRead, PageOpened, Result, VisitAttended, VisitOpened
from berrypick.protocol.ids import create_stable_id
from berrypick.protocol.settings import Settings

ROOT = Path(__file__).parents[2]
NEW_YEAR = 1_767_225_600

# Third-party captured pages and logs: optional, and never inside the checkout.
REFERENCE_DIRECTORY = ROOT.parent / "shared"
needs_reference = pytest.mark.skipif(
    not (REFERENCE_DIRECTORY / "logs").is_dir(), reason="no ../shared"
)


def run_cli(*arguments, expected_exit_code=0, input=None):
    """Run a command in this process, assert its exit code, and return its output."""
    result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
    assert result.exit_code == expected_exit_code, result.output
    return result.output


def query_database(home, query, *parameters):
    with closing(sqlite3.connect(home.database_path, timeout=10)) as db:
        db.row_factory = sqlite3.Row
        return [dict(row) for row in db.execute(query, parameters)]


def wait_until(predicate, timeout_seconds=20):
    """Poll `predicate` and return its first truthy value, or fail after `timeout_seconds`."""
    deadline = time.monotonic() + timeout_seconds
    while not (value := predicate()):
        assert time.monotonic() < deadline, f"predicate still false after {timeout_seconds=}"
        time.sleep(0.02)
    return value


def make_results(count=5):
    return [
        Result(rank=rank, url=f"https://site{rank}.example/page", title=f"Result {rank}")
        for rank in range(1, count + 1)
    ]


def make_search_events(query, at=NEW_YEAR, results=None, site="google", signals=()):
    page = create_stable_id(at, query, site)
    listed_results = make_results() if results is None else results
    return [
        PageOpened(at=at, page=page, site=site, query=query),
        ListRead(at=at, page=page, results=listed_results, signals=list(signals)),
    ]


def make_visit_events(page, result, at, dwell=60):
    visit = create_stable_id(at, page, result.rank)
    return [
        VisitOpened(
            at=at, page=page, visit=visit, url=result.url, rank=result.rank, title=result.title
        ),
        VisitAttended(at=at + dwell, page=page, visit=visit, seconds=dwell, left=True),
    ]


class Searcher:
    """Drives an engine directly, on a simulated clock."""

    def __init__(self, db, settings=None, models=None):
        self.db = db
        self.engine = Engine(db, settings or Settings(), models)
        self.now = NEW_YEAR

    def advance_clock(self, seconds):
        self.now += seconds

    def send_events(self, *events):
        """Record `events`, and return them with the decisions that the engine logged."""
        return [entry for event in events for entry in self.engine.record_event(event)]

    def search(self, query, results=None, **search_options):
        """Record a search, and return its page, which has `advice` and `task.verdict`."""
        self.advance_clock(5)
        events = make_search_events(query, self.now, results, **search_options)
        self.send_events(*events)
        return self.engine.task_cache.get_page(events[0].page)

    def open_result(self, page, rank, dwell=60):
        self.advance_clock(3)
        self.send_events(*make_visit_events(page.id, page.results[rank], self.now, dwell))
        self.advance_clock(dwell)
