"""`berrypick restore`, with and without a running daemon."""

import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from berrypick import client
from berrypick.config.home import Home
from berrypick.privacy import restore
from berrypick.store import log
from berrypick.store.database import open_database, open_transaction
from tests.support import NEW_YEAR, ROOT, make_search_events, query_database, run_cli


def get_queries(database_path):
    with closing(sqlite3.connect(database_path)) as db:
        return [query for (query,) in db.execute("select query from pages order by opened_at")]


def store_search(home, query, at):
    with closing(open_database(home.create().database_path)) as db, open_transaction(db):
        log.append_events(db, make_search_events(query, at))


@pytest.fixture
def backup_path(home):
    """A backup with the search "early", of a home that also has "late"."""
    store_search(home, "early", NEW_YEAR)
    path = Path(run_cli("backup").strip())
    store_search(home, "late", NEW_YEAR + 10)
    return path


def test_restore_keeps_what_it_replaces_and_can_be_undone(home, backup_path):
    original_bytes = backup_path.read_bytes()
    run_cli("restore", backup_path, input="n\n", expected_exit_code=1)
    assert get_queries(home.database_path) == ["early", "late"]
    previous_path = run_cli("restore", backup_path, "--yes").split()[-1]
    assert get_queries(home.database_path) == ["early"]
    assert backup_path.read_bytes() == original_bytes
    run_cli("restore", previous_path, "--yes")
    assert get_queries(home.database_path) == ["early", "late"]
    run_cli("forget", "--match", "late", "--yes")
    assert get_queries(previous_path) == ["early"]


def test_running_daemon_loses_no_event_and_goes_on(home, backup_path, daemon, monkeypatch):
    send_request = restore.daemon_process.send_control_request
    with client.connect(home) as browser:

        def record_then_send(*arguments, **options):
            browser.record(make_search_events("meanwhile", NEW_YEAR + 20))
            return send_request(*arguments, **options)

        with monkeypatch.context() as patch:
            patch.setattr(restore.daemon_process, "send_control_request", record_then_send)
            previous_path = restore.restore_backup(home, backup_path).previous_path
        assert query_database(home, "select seq from clients") == [{"seq": 2}]
        browser.record(make_search_events("after", NEW_YEAR + 30))
    assert get_queries(previous_path) == ["early", "late", "meanwhile"]
    assert get_queries(home.database_path) == ["early", "after"]


def test_backup_of_the_first_release_is_upgraded(home, daemon, tmp_path):
    released = Home(tmp_path / "released")
    with tarfile.open(ROOT / "tests/released/home.tar.xz") as archive:
        archive.extractall(released.root, filter="data")
    run_cli("restore", released.database_path, "--yes")
    events_query = "select * from events"
    assert query_database(home, events_query) == query_database(released, events_query)
    assert query_database(released, "pragma user_version") == [{"user_version": 9}]
    assert query_database(home, "select 1 from derived_documents")


def test_damaged_database_is_moved_to_the_backups(home, backup_path):
    home.database_path.write_bytes(b"overwritten" * 1000)
    previous_path = Path(run_cli("restore", backup_path, "--yes").split()[-1])
    assert previous_path.name.startswith("damaged-")
    assert previous_path.read_bytes().startswith(b"overwritten")
    assert get_queries(home.database_path) == ["early"]


def test_invalid_backup_changes_nothing(home, backup_path, tmp_path):
    content, path = backup_path.read_bytes(), tmp_path / "invalid.db"
    newer_version = content[:60] + (10_000).to_bytes(4) + content[64:]
    for invalid_content, expected_message in [
        (b"", "not a Berrypick backup"),
        (b"text", "not a Berrypick backup"),
        (content[: len(content) // 2], "damaged"),
        (newer_version, "invalid.db was written by a newer Berrypick"),
    ]:
        path.write_bytes(invalid_content)
        assert expected_message in run_cli("restore", path, "--yes", expected_exit_code=1)
    assert "in use" in run_cli("restore", home.database_path, "--yes", expected_exit_code=1)
    assert get_queries(home.database_path) == ["early", "late"]
    assert list(home.backups_directory.glob("*.db")) == [backup_path]
