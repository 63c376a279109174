import csv
import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from berrypick.config.home import Home
from berrypick.protocol.capture import Result
from tests.support import NEW_YEAR, REFERENCE_DIRECTORY, needs_reference, query_database, run_cli
from tests.support.history_fixtures import (
    make_all_event_types,
    make_search_with_visit,
    query_column,
    read_views,
    store_events,
)


def reexport_through_empty_home(log, tmp_path, monkeypatch):
    other_home = Home(tmp_path / f"home-of-{log.stem}")
    monkeypatch.setenv("BERRYPICK_HOME", str(other_home.root))
    run_cli("import", log)
    run_cli("export", "--out", reexported := tmp_path / f"{log.stem}-again.jsonl")
    return other_home, reexported


def test_export_import_export_gives_the_same_log_and_the_same_history(home, tmp_path, monkeypatch):
    store_events(home, make_all_event_types())
    run_cli("export", "--out", log := tmp_path / "log.jsonl")
    other_home, reexported = reexport_through_empty_home(log, tmp_path, monkeypatch)
    assert reexported.read_text() == log.read_text()
    original_views, imported_views = read_views(home), read_views(other_home)
    for view in ("results", "visits", "trail", "plays", "channels", "preferences"):
        assert original_views[view] == imported_views[view] != []
    tasks_sql = "select id, thread_id, name, note, correction from tasks"
    assert query_database(home, tasks_sql) == query_database(other_home, tasks_sql)


@needs_reference
def test_a_real_log_survives_the_round_trip(home, tmp_path, monkeypatch):
    with gzip.open(REFERENCE_DIRECTORY / "logs" / "trec-session-2014.jsonl.gz") as file:
        (tmp_path / "real.jsonl").write_bytes(b"".join(file.readlines()[:25]))
    _, first = reexport_through_empty_home(tmp_path / "real.jsonl", tmp_path, monkeypatch)
    _, second = reexport_through_empty_home(first, tmp_path, monkeypatch)
    assert first.read_bytes() == second.read_bytes() != b""


def test_an_exported_log_replays_as_it_ran(home, tmp_path):
    store_events(home, make_all_event_types())
    run_cli("export", "--out", log := tmp_path / "log.jsonl.gz")
    replayed = [json.loads(line) for line in run_cli("replay", log).splitlines()]
    pages = query_database(home, "select id, task_id, query from pages order by opened_at")
    assert [row["task"] for row in replayed] == [page["task_id"] for page in pages]
    first_advice = "select body from events where type = 'advice' and page_id = ? order by id"
    for row, page in zip(replayed, pages, strict=True):
        if row["order"]:
            advice = json.loads(query_database(home, first_advice, page["id"])[0]["body"])
            assert (row["intent"], row["order"]) == (advice["intent"], advice["order"])
    assert replayed[-1]["order"][0] == 2


def test_the_log_can_be_read_by_its_required_keys_alone(home, tmp_path):
    store_events(home, make_search_with_visit("tide table", opened_rank=2))
    run_cli("export", "--out", tmp_path / "out")
    line = json.loads((tmp_path / "out" / "searches.jsonl").read_text())
    (interaction,) = line["interactions"]
    assert (line["start"], line["site"], interaction["query"]) == (NEW_YEAR, "google", "tide table")
    assert [(c["rank"], c["t"], c["dwell"]) for c in interaction["clicks"]] == [(2, 5, 60)]


def test_csv_has_one_file_per_view_and_escapes_formulas(home, tmp_path):
    titles = ["=cmd|'/c calc'!A0", "+1", "-1", " @SUM(1)", "\t=1", 'a;=1,"b"\r\nc', "日本語"]
    results = [Result(rank=i, url="u", title=title) for i, title in enumerate(titles, 1)]
    store_events(home, make_search_with_visit("=1+1", results=results))
    run_cli("export", "--format", "csv", "--out", out := tmp_path / "new" / "out")
    assert {path.name for path in out.iterdir()} == {f"{view}.csv" for view in read_views(home)}
    with (out / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["title"] for row in rows] == [f"'{title}" for title in titles[:5]] + titles[5:]
    assert rows[0]["engine_rank"] == "1"


def test_parquet_keeps_values_and_types(home, tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    store_events(home, make_all_event_types())
    run_cli("export", "--format", "parquet", "--out", tmp_path)
    for view in read_views(home):
        table = parquet.read_table(tmp_path / f"{view}.parquet")
        assert table.to_pylist() == query_database(home, f"select * from {view}")


def test_another_database_is_exported_by_path(home, tmp_path):
    with closing(sqlite3.connect(merged := tmp_path / "study #1.db")) as db:
        db.execute("create view pages as select 'p1' as participant, 'moss' as query")
    run_cli("export", "--format", "csv", "--db", merged, "--out", tmp_path / "out")
    text = (tmp_path / "out" / "pages.csv").read_text(encoding="utf-8-sig")
    assert text == 'participant,query\n"p1","moss"\n'
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["pages.csv"]


def test_rebuild_restores_derived_tables(home):
    store_events(home, make_all_event_types())
    before = read_views(home)
    with closing(sqlite3.connect(home.database_path)) as db, db:
        db.execute("delete from derived_visits")
    run_cli("rebuild")
    assert read_views(home) == before


def test_a_backup_is_complete_private_and_replaces_nothing(home, tmp_path):
    store_events(home, make_all_event_types())
    assert "will not reach" in run_cli("backup", copy := tmp_path / "other" / "berrypick.db")
    assert read_views(Home(copy.parent)) == read_views(home)
    assert query_column(Home(copy.parent), "pragma journal_mode") == ["wal"]
    assert copy.stat().st_mode & 0o077 == 0
    assert "exists already" in run_cli("backup", copy, expected_exit_code=1)


@pytest.mark.parametrize(
    ("file_format", "name"), [("jsonl", "searches.jsonl"), ("csv", "pages.csv")]
)
def test_an_empty_export_replaces_no_file(home, tmp_path, file_format, name):
    store_events(home, [])
    (output_directory := tmp_path / "out").mkdir()
    (path := output_directory / name).write_text("earlier export")
    assert "not replaced" in run_cli(
        "export", "--format", file_format, "--out", output_directory, expected_exit_code=1
    )
    assert list(output_directory.iterdir()) == [path]
    assert path.read_text() == "earlier export"


def test_a_dash_is_standard_output(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    store_events(home, make_all_event_types())
    run_cli("export", "--out", "log.jsonl")
    assert run_cli("export", "--out", "-") == (tmp_path / "log.jsonl").read_text()
    assert "needs a directory" in run_cli(
        "export", "--format", "csv", "--out", "-", expected_exit_code=2
    )
    assert not (tmp_path / "-").exists()
