import json
import os
from itertools import permutations

import pytest

from berrypick.config.home import Home
from berrypick.durations import DAY
from berrypick.protocol.actions import Note, Noted
from tests.importers.takeout_fixtures import (
    make_search_record,
    make_visit_record,
    make_watch_record,
    render_activity,
)
from tests.importers.test_history_import import GOOGLE, LINK, TYPED, write_chromium_history
from tests.support import NEW_YEAR, query_database, run_cli
from tests.support.history_fixtures import (
    make_all_event_types,
    query_column,
    read_views,
    store_events,
)

RESULTS = [{"url": f"https://{name}.example/"} for name in "abc"]
VISITS_SQL = "select url, attended_seconds from visits order by url"


def write_log(path, *interactions, **fields):
    line = {"id": path.stem, "start": NEW_YEAR, "site": "Google ", "interactions": interactions}
    path.write_text(json.dumps(line | fields))
    return path


def write_takeout(path, *records):
    path.write_text(render_activity(path.suffix[1:], records), encoding="utf-8")
    return path


def make_interaction(*clicks, **fields):
    return {"query": "tide table", "results": RESULTS, "clicks": clicks} | fields


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_search_from_three_sources_is_stored_once_in_any_order(home, tmp_path, order):
    history = [(1, GOOGLE + "Tide+Table", TYPED, 0), (6, RESULTS[0]["url"], LINK, 1)]
    records = [
        make_search_record("tide table", 2),
        make_visit_record(RESULTS[0]["url"], 7),
        make_visit_record(RESULTS[1]["url"], 90),
    ]
    paths = [
        write_log(tmp_path / "log.jsonl", make_interaction({"rank": 1, "t": 5, "dwell": 40})),
        write_takeout(tmp_path / "activity.json", *records),
        write_chromium_history(tmp_path / "History", history),
    ]
    for index in order:
        run_cli("import", paths[index])
    assert len(query_database(home, "select id from pages")) == 1
    assert len(query_database(home, "select url from results")) == 3
    assert [tuple(row.values()) for row in query_database(home, VISITS_SQL)] == [
        ("https://a.example/", 40),
        ("https://b.example/", None),
    ]
    assert "Added nothing." in run_cli("import", *paths)


def test_repeats_within_one_log_are_kept_and_a_second_log_adds_none(home, tmp_path):
    clicks = [{"rank": 1, "t": 2}, {"rank": 1, "t": 9}]
    interactions = [make_interaction(*clicks, t=0), make_interaction(t=20)]
    first = write_log(tmp_path / "first.jsonl", *interactions)
    second = write_log(tmp_path / "second.jsonl", *interactions, site=None)
    assert "Added 2 opened results, 2 searches." in run_cli("import", first, second)
    assert "Added nothing." in run_cli("import", second, first)


@pytest.mark.parametrize("start", [NEW_YEAR, None])
def test_a_later_export_adds_its_new_clicks_and_note(home, tmp_path, start):
    path = tmp_path / "log.jsonl"
    run_cli(
        "import", write_log(path, make_interaction({"rank": 2, "t": 9, "dwell": 5}), start=start)
    )
    later = make_interaction({"rank": 3, "t": 4}, {"rank": 2, "t": 9, "dwell": 70})
    os.utime(write_log(path, later, start=start, note="for Saturday"), (NEW_YEAR, NEW_YEAR))
    assert "Added 1 note, 1 opened result, 1 page update." in run_cli("import", path)
    assert [tuple(row.values()) for row in query_database(home, VISITS_SQL)] == [
        ("https://b.example/", 70),
        ("https://c.example/", None),
    ]
    assert query_column(home, "select note ->> 'what' from tasks") == ["for Saturday"]
    assert "Added nothing." in run_cli("import", path)


def test_an_imported_note_does_not_replace_a_later_edit(home, tmp_path):
    interactions = [make_interaction(page_id="a"), make_interaction(page_id="b")]
    run_cli("import", write_log(tmp_path / "log.jsonl", *interactions))
    store_events(home, [Noted(at=NEW_YEAR + 99, page="a", note=Note(what="edited"))])
    run_cli("import", write_log(tmp_path / "log.jsonl", *interactions, note="original"))
    assert query_column(home, "select note ->> 'what' from tasks") == ["edited"]


@pytest.mark.parametrize("event_count", [1, 6, 9, 19])
def test_a_full_export_completes_a_partial_history(home, tmp_path, monkeypatch, event_count):
    store_events(home, make_all_event_types())
    run_cli("export", "--out", path := tmp_path / "log.jsonl")
    monkeypatch.setenv("BERRYPICK_HOME", str(tmp_path / "partial"))
    store_events(partial_home := Home.get_default(), make_all_event_types()[:event_count])
    run_cli("import", path)
    for view in ("results", "visits", "trail", "plays", "preferences"):
        assert read_views(partial_home)[view] == read_views(home)[view]
    edits_sql = "select name, note, correction from tasks order by started_at"
    assert query_database(partial_home, edits_sql) == query_database(home, edits_sql)


@pytest.mark.parametrize(
    "queries",
    [
        ("london to paris", "paris to london"),
        ("jaguar -car", "jaguar car"),
        ('"tide table"', "tide table"),
        ("tea OR coffee", "tea or coffee"),
    ],
)
def test_word_order_and_operators_distinguish_queries(home, tmp_path, queries):
    run_cli(
        "import",
        write_takeout(
            tmp_path / "a.json",
            make_search_record(queries[0], 0),
            make_search_record(queries[1], 5),
        ),
    )
    assert query_column(home, "select query from pages order by opened_at") == list(queries)


def test_lines_with_no_start_precede_the_modification_time(home, tmp_path):
    lines = [{"id": index, "interactions": [{"query": f"query {index}"}]} for index in range(3)]
    (path := tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, lines)))
    os.utime(path, (NEW_YEAR, NEW_YEAR))
    assert "estimated times" in run_cli("import", path)
    expected = [NEW_YEAR - days * DAY for days in (3, 2, 1)]
    assert query_column(home, "select opened_at from pages order by query") == expected
    assert len(run_cli("replay", path).splitlines()) == 3


@pytest.mark.parametrize("start", [NEW_YEAR, None, 0])
def test_an_absolute_t_is_read_as_unix_time(home, tmp_path, start):
    interaction = make_interaction({"rank": 1, "t": NEW_YEAR + 9}, t=NEW_YEAR + 5)
    assert "Unix times" in run_cli(
        "import", write_log(tmp_path / "a.jsonl", interaction, start=start)
    )
    assert query_column(home, "select opened_at from pages") == [NEW_YEAR + 5]
    assert query_column(home, "select opened_at from visits") == [NEW_YEAR + 9]


@pytest.mark.parametrize("click", [{"t": NEW_YEAR * 1000}, {"dwell": NEW_YEAR}])
def test_an_impossible_time_is_rejected(home, tmp_path, click):
    output = run_cli(
        "import", write_log(tmp_path / "a.jsonl", make_interaction(click)), expected_exit_code=1
    )
    assert f"`{next(iter(click))}` is" in output


@pytest.mark.parametrize("suffix", ["json", "html"])
@pytest.mark.parametrize("header", ["Search", "Google Suche", "Búsqueda de Google", "検索"])
def test_only_supported_products_are_imported(home, tmp_path, suffix, header):
    records = [
        make_search_record("lamp off", 0, "Assistant"),
        make_search_record("ferry", 9, header),
        make_watch_record("A", "a", 20),
    ]
    write_takeout(tmp_path / f"search.{suffix}", *records)
    gemini = render_activity("html", [make_search_record("why", 5, "Gemini Apps")])
    (tmp_path / "gemini.html").write_text(gemini.replace("UTC<br>", "UTC<br><p>An answer</p>"))
    output = run_cli("import", tmp_path / f"search.{suffix}", tmp_path / "gemini.html")
    assert "Added 1 search, 1 watch." in output
    for product in ("Assistant", "Gemini Apps"):
        assert f"Skipped 1: activity of an unsupported product, '{product}'." in output


@pytest.mark.parametrize("step", [1, -1])
def test_a_watch_from_takeout_and_a_log_is_one_play(home, tmp_path, monkeypatch, step):
    store_events(home, make_all_event_types())
    run_cli("export", "--out", log_path := tmp_path / "log.jsonl")
    paths = [
        log_path,
        write_takeout(tmp_path / "a.json", make_watch_record("Moss", "mossVideo01", 88)),
    ]
    monkeypatch.setenv("BERRYPICK_HOME", str(tmp_path / "other"))
    for path in paths[::step]:
        run_cli("import", path)
    assert query_column(Home.get_default(), "select seconds from plays where title = 'Moss'") == [
        90
    ]
    assert "Added nothing." in run_cli("import", *paths)
