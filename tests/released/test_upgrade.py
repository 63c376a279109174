"""A home and a study bundle written by commit 2fcc285 open without loss. See README.md."""

import json
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from filelock import FileLock

from berrypick import client, daemon_process
from berrypick.config.home import Home
from berrypick.durations import DAY
from berrypick.intent.user_model import UserModel, load_user_parameters
from berrypick.protocol.decisions import Verdict
from berrypick.store import database, reprojection
from tests.support import NEW_YEAR, make_search_events, query_database, run_cli, wait_until

FIXTURES = Path(__file__).parent
DURATION_QUERY = """select name, active_seconds from tasks
    where name in ('merged first', 'stale tab') order by name"""
EXPECTED_DURATIONS = [
    {"name": "merged first", "active_seconds": 900},
    {"name": "stale tab", "active_seconds": 0},
]


def extract_home(home):
    with tarfile.open(FIXTURES / "home.tar.xz") as archive:
        archive.extractall(home.create().root, filter="data")
    return home


@pytest.fixture
def home(home):
    return extract_home(home)


@pytest.fixture
def original(tmp_path):
    """A second copy, which is never upgraded."""
    return extract_home(Home(tmp_path / "original"))


def run_query(query, *options):
    return json.loads(run_cli("sql", query, "--format", "json", *options))


def assert_same_rows(upgraded, original):
    names = query_database(
        original, "select name from sqlite_schema where type = 'view' or name = 'events'"
    )
    assert len(names) == 14
    for name in (row["name"] for row in names):
        columns = [row["name"] for row in query_database(original, f"pragma table_info({name})")]
        # The released `ended_at` was wrong for some tasks.
        selected = ", ".join(column for column in columns if column != "ended_at")
        query = f"select {selected} from {name} order by {selected}"
        assert query_database(upgraded, query) == query_database(original, query), name


def test_upgrade_preserves_rows_and_corrects_durations(home, original):
    assert run_query(DURATION_QUERY) == EXPECTED_DURATIONS
    assert_same_rows(home, original)
    query = "select id, ended_at from tasks where name is not 'stale tab' order by id"
    for task, released in zip(
        query_database(home, query), query_database(original, query), strict=True
    ):
        assert task["ended_at"] == pytest.approx(released["ended_at"], abs=60)


def test_upgrade_preserves_learned_trust(home, original):
    run_query("select 1")
    query = """select intent, observer, sum(surplus) as surplus, sum(misses) as misses
        from derived_trust group by intent, observer order by intent, observer"""
    expected = query_database(original, query)
    assert len(expected) == 16
    for row in expected:
        # Records now decay per site, and `surplus` (in clicks) uses that site's own click rates.
        row["misses"] = pytest.approx(row["misses"], rel=0.05)
        row["surplus"] = pytest.approx(row["surplus"], abs=0.5)
    assert query_database(home, query) == expected


def test_outdated_model_keeps_its_trust_and_uses_the_shipped_query_model(home):
    parameters = load_user_parameters(home.models_directory)
    model, query = UserModel(parameters), "sundials price"
    assert parameters.is_outdated and model.trust["behaviour"] == (65, 36)
    assert model.predict_exploratory(query) == UserModel(None).predict_exploratory(query) < 0.5


def test_daemon_uses_released_settings_history_and_model(home, original):
    daemon_process.start_daemon(home)
    wait_until(lambda: not load_user_parameters(home.models_directory).is_outdated, 90)
    # The training process also requests a reload, but only after it has saved the file.
    daemon_process.reload_daemon(home)
    refitted, released = (load_user_parameters(h.models_directory) for h in (home, original))
    assert refitted.trust == released.trust
    assert UserModel(refitted).predict_exploratory("sundials price") > 0.7
    settings = json.loads(original.settings_file.read_text())
    assert settings.items() <= json.loads(msgspec.json.encode(home.load_settings())).items()
    assert_same_rows(home.study, original.study)
    # The joined study has ended by day 12, so the home's own history and model give the verdicts.
    with client.connect(home) as daemon:
        for day, query, intent in (
            (12, "library renew", "repeat"),
            (13, "sundials price", "exploratory"),
        ):
            replies = daemon.record(make_search_events(query, NEW_YEAR + day * DAY))
            verdict = next(reply for reply in replies if isinstance(reply, Verdict))
            assert verdict.intent == intent
            assert verdict.model.endswith("+personal-1")


def test_released_bundle_and_joined_study_merge(home, tmp_path):
    exported = tmp_path / "exported.age"
    run_cli("study", "export", "--out", exported, "--yes")
    for bundle in (FIXTURES / "bundle.age", exported):
        merged = tmp_path / f"{bundle.stem}.db"
        run_cli("study", "merge", bundle, "--key", FIXTURES / "researcher-key.txt", "--out", merged)
        for view, column, expected in (
            ("pages", "query", ["kilns", "moss", "tides"]),
            ("results", "engine_rank", sorted([1, 2, 3, 4, 5] * 3)),
            ("visits", "attended_seconds", [40] * 3),
            ("tasks", "ended_at - started_at", [43] * 3),
            ("answers", "value", ["4", "lookup"]),
        ):
            rows = run_query(f"select {column} as value from {view} order by 1", "--db", merged)
            assert [row["value"] for row in rows] == expected


def test_released_backup_is_read_upgraded_and_left_unmodified(home, original):
    content = original.database_path.read_bytes()
    assert run_query(DURATION_QUERY, "--db", original.database_path) == EXPECTED_DURATIONS
    assert original.database_path.read_bytes() == content


def test_interrupted_rebuild_runs_again(home, original):
    script = """
import os, sys
from pathlib import Path
from berrypick.store import database, reprojection
project = reprojection.project_event
reprojection.project_event = lambda db, event, n: os._exit(9) if n == 500 else project(db, event, n)
database.open_database(Path(sys.argv[1]))
"""
    assert subprocess.run([sys.executable, "-c", script, home.database_path]).returncode == 9
    assert query_database(home, "select * from pending_rebuild")
    assert run_query(DURATION_QUERY) == EXPECTED_DURATIONS
    assert_same_rows(home, original)


def test_rebuild_runs_once_after_all_migrations(home, tmp_path, monkeypatch):
    script = tmp_path / "999_next.sql"
    script.write_text("insert into pending_rebuild values ('999_next');")
    monkeypatch.setattr(database, "_MIGRATIONS", [*database._MIGRATIONS, script])
    versions, rebuild_projections = [], reprojection.rebuild_projections

    def record_version(db):
        versions.append(db.execute("pragma user_version").fetchone()[0])
        rebuild_projections(db)

    monkeypatch.setattr(reprojection, "rebuild_projections", record_version)
    for _ in range(2):
        database.open_database(home.database_path).close()
    assert versions == [999]


def test_corrupt_event_does_not_block_upgrade(home):
    with closing(sqlite3.connect(home.database_path)) as db, db:
        db.execute("update events set body = '{' where type = 'preference'")
    assert run_query(DURATION_QUERY) == EXPECTED_DURATIONS


def test_start_timeout_is_suspended_during_upgrade(home, monkeypatch):
    monkeypatch.setattr(daemon_process, "_TIMEOUT_SECONDS", 0)
    results = iter([False, False, False, True])
    with FileLock(f"{home.database_path}.lock"):
        daemon_process._wait_until(home, lambda: next(results))
    assert list(results) == []
