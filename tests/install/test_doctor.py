import sqlite3
from contextlib import closing

import pytest

from berrypick.client import connect
from berrypick.protocol.capture import ListRead
from tests.support import NEW_YEAR, make_search_events, query_database, run_cli


@pytest.fixture
def running_home(home, tmp_path, monkeypatch):
    # Some supported Pythons have no onnxruntime, which `doctor` would report.
    monkeypatch.setattr("berrypick.text.model_health.find_spec", lambda _: True)
    run_cli("setup", "--yes", "--profile", tmp_path / "profile")
    run_cli("start")
    return home


def test_doctor_suggests_setup_for_a_new_home(home):
    assert run_cli("doctor", expected_exit_code=1).count("Run `berrypick setup`") == 2
    assert not home.root.exists()


def test_doctor_reports_unreadable_pages_invalid_rules_and_a_locked_database(running_home):
    assert "It is sound" in run_cli("doctor")
    with connect(running_home) as client:
        for index in range(3):
            opened, _ = make_search_events("tide table", NEW_YEAR + index, site="bing")
            client.record([opened, ListRead(at=opened.at, page=opened.page, status="unreadable")])
    assert "pages of bing could not be read" in run_cli("doctor", expected_exit_code=1)
    running_home.sites_directory.mkdir(exist_ok=True)
    (running_home.sites_directory / "mine.json").write_text("{")
    with closing(sqlite3.connect(running_home.database_path)) as connection:
        connection.execute("begin immediate")
        output = run_cli("doctor", expected_exit_code=1)
    assert "mine.json" in output
    assert "database is locked" in output


def test_doctor_detects_and_salvages_a_corrupt_database(running_home):
    with connect(running_home) as client:
        client.record(make_search_events("tide table"))
    run_cli("stop")
    (index,) = query_database(
        running_home, "select rootpage from sqlite_schema where name = 'events_by_page'"
    )
    with running_home.database_path.open("r+b") as file:
        file.seek((index["rootpage"] - 1) * 8192)
        file.write(b"\xaa" * 8192)
    assert "--salvage" in run_cli("doctor", expected_exit_code=1)
    assert "events were saved" in run_cli("doctor", "--salvage")
    assert query_database(running_home, "select query from pages") == [{"query": "tide table"}]
