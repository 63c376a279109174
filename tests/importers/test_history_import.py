import json
import sqlite3
from contextlib import closing, suppress
from io import BytesIO
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from berrypick import client
from berrypick.config.home import Home
from berrypick.durations import DAY
from berrypick.errors import BerrypickError
from berrypick.exporters.export import export_database
from berrypick.importers import history_import
from berrypick.importers.history_import import import_history
from berrypick.privacy.exclusions import scrub_url
from tests.importers.takeout_fixtures import (
    SUBSCRIPTIONS,
    make_search_record,
    make_visit_record,
    make_watch_record,
    render_activity,
)
from tests.support import NEW_YEAR, query_database, run_cli
from tests.support.history_fixtures import (
    find_files_containing,
    make_all_event_types,
    make_search_with_visit,
    query_column,
    read_views,
    store_events,
)

LINK, TYPED, BACK, REDIRECT = 0, 0x02000001, 0x01000001, 0x80000000
FUZZ_EXAMPLE_COUNT = 15
GOOGLE = "https://www.google.com/search?q="


def ignore_progress(*_):
    pass


def write_chromium_history(path, visits):
    """Each of `visits` is (seconds from `NEW_YEAR`, URL, transition, parent visit id)."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("create table urls (id, url, title)")
        db.execute(
            "create table visits (id, url, visit_time, from_visit, transition, visit_duration)"
        )
        for n, (seconds, url, transition, parent) in enumerate(visits, 1):
            time = (NEW_YEAR + seconds + 11_644_473_600) * 10**6
            db.execute("insert into urls values (?, ?, ?)", (n, url, f"Page {n}"))
            db.execute(
                "insert into visits values (?1, ?1, ?2, ?3, ?4, 0)", (n, time, parent, transition)
            )
    return path


VISITS = [
    (0, GOOGLE + "tide+table", TYPED, 0),
    (5, "https://www.google.com/url?q=https://tides.example/", LINK, 1),
    (5, "https://tides.example/", REDIRECT, 2),
    (6, "https://tides.example/en", REDIRECT, 3),
    (9, "https://onward.example/", LINK, 4),
    (300, GOOGLE + "tide+table", BACK, 0),
    (305, "https://www.googleadservices.com/pagead/aclk?x=1", LINK, 6),
    (305, "https://advert.example/", REDIRECT, 7),
    (310, "https://www.google.com/preferences", LINK, 6),
    (320, "https://typed.example/", TYPED, 6),
    (400, GOOGLE + "tide+table&start=10", LINK, 6),
    (405, "https://second.example/", LINK, 11),
]


def test_only_searches_and_their_opened_results_are_imported(home, tmp_path):
    output = run_cli(
        "import", write_chromium_history(tmp_path / "Default" / "History", VISITS).parents[1]
    )
    assert output.startswith("Added 2 opened results, 1 search.")
    assert "Skipped 1: ads" in output
    assert query_database(home, "select url, title from visits order by opened_at") == [
        {"url": "https://tides.example/", "title": "Page 4"},
        {"url": "https://second.example/", "title": "Page 12"},
    ]
    assert (
        find_files_containing(home, "onward.example")
        == find_files_containing(home, "typed.example")
        == []
    )


def test_a_second_import_adds_only_new_visits(home, tmp_path):
    run_cli("import", write_chromium_history(tmp_path / "History", VISITS[:5]))
    assert "Added 1 opened result." in run_cli(
        "import", write_chromium_history(tmp_path / "History", VISITS)
    )


def test_a_captured_search_is_not_imported_again(home, tmp_path):
    store_events(home, make_search_with_visit("Tide table", NEW_YEAR + 1.5, opened_rank=1))
    assert "Added nothing." in run_cli(
        "import", write_chromium_history(tmp_path / "History", VISITS)
    )


def test_every_detected_profile_is_imported(home, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr("berrypick.importers.browser_profiles.user_config_path", lambda: tmp_path)
    assert "No browser history" in run_cli("import", "--browsers", expected_exit_code=1)
    write_chromium_history(tmp_path / "chromium/Default/History", VISITS)
    write_chromium_history(
        tmp_path / "chromium/Guest Profile/History", [(0, GOOGLE + "guest", 1, 0)]
    )
    write_chromium_history(tmp_path / "vivaldi/Profile 1/History", [(DAY, GOOGLE + "theirs", 1, 0)])
    run_cli("import", "--browsers")
    assert query_column(home, "select query from pages order by opened_at") == [
        "tide table",
        "theirs",
    ]


def test_a_log_imported_twice_or_into_its_own_home_adds_nothing(home, tmp_path):
    store_events(home, make_all_event_types())
    before = read_views(home)
    run_cli("export", "--out", tmp_path)
    assert "Added nothing." in run_cli("import", tmp_path / "searches.jsonl")
    assert read_views(home) == before


@pytest.mark.parametrize("interrupted", [False, True])
def test_the_daemon_advises_and_saves_during_a_long_import(
    home, daemon, tmp_path, monkeypatch, interrupted
):
    monkeypatch.setattr(history_import, "_MAX_UNSTAGED_RECORDS", 0)
    records = [
        make_search_record("old query", 0),
        make_visit_record("https://old.example/", 5),
        make_watch_record("Old", "old", 9),
    ]
    (path := tmp_path / "a.json").write_text(render_activity("json", records))

    def record_live_search(stage, completed, _total):
        if (stage, completed) == ("Adding", 2):
            with client.connect(home) as browser:
                assert browser.record(make_search_with_visit("live query", NEW_YEAR + DAY))
            if interrupted:
                raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        import_history(home, [path], record_live_search)
    expected = ["live query"] if interrupted else ["old query", "live query"]
    assert query_column(home, "select query from pages order by opened_at") == expected
    assert query_column(home, "select seq from clients") == [2]
    assert not (home.root / "drafts").exists()


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://me:pw@A.example?utm_source=x&id=3&api_key=k#top", "https://a.example/?id=3#top"),
        ("https://a.example/x;jsessionid=12#access_token=abc", "https://a.example/x"),
        ("https://a.example/#:~:text=quoted", "https://a.example/"),
        ("file:///etc/passwd", None),
        ("https://[broken/", None),
    ],
)
def test_urls_are_scrubbed(url, expected):
    assert scrub_url(url) == expected


def assert_round_trip_or_rejection(content, name):
    """Assert that `content` is rejected with no change, or that its export re-imports unchanged."""
    with TemporaryDirectory() as directory:
        (path := Path(directory, name)).write_bytes(content)
        logs = []
        for home_name in "ab":
            home = Home(Path(directory, home_name))
            try:
                import_history(home, [path], ignore_progress)
            except BerrypickError:
                assert home_name == "a"
                assert not home.database_path.exists()
                return
            (path,) = export_database(home.database_path, "jsonl", home.root)
            logs.append(path.read_bytes())
        assert logs[0] == logs[1]


RECORDS = [
    make_search_record("moss", 0),
    make_visit_record("https://a.example/", 3),
    make_watch_record("Fern", "f", 9),
]
SAMPLES = {
    "a.json": render_activity("json", RECORDS).encode(),
    "a.html": render_activity("html", RECORDS).encode(),
    "a.csv": SUBSCRIPTIONS.encode(),
}


def make_zip(files):
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return buffer.getvalue()


SAMPLES["a.zip"] = make_zip(SAMPLES)


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=FUZZ_EXAMPLE_COUNT)
@given(st.data())
def test_a_corrupt_takeout_file_is_imported_or_rejected(name, data):
    content = SAMPLES[name]
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(content)))
        replacement = data.draw(
            st.binary(max_size=4) | st.sampled_from([b'"', b"<div>", b"[", b"\\ud800"])
        )
        removed_count = data.draw(st.just(len(replacement)) | st.integers(0, 9))
        content = content[:start] + replacement + content[start + removed_count :]
    assert_round_trip_or_rejection(content, name)


COLUMNS = [("urls", name) for name in ("url", "title")] + [
    ("visits", name) for name in ("id", "visit_time", "from_visit", "transition", "visit_duration")
]
CELLS = st.none() | st.integers(-(2**63), 2**63 - 1) | st.floats() | st.text() | st.binary()


@settings(max_examples=FUZZ_EXAMPLE_COUNT)
@given(st.lists(st.tuples(st.sampled_from(COLUMNS), st.integers(1, 4), CELLS), min_size=1))
@example([(("urls", "title"), 4, 0), (("visits", "visit_time"), 1, inf)])
def test_a_browser_history_with_any_values_is_imported_or_refused(changes):
    with TemporaryDirectory() as directory:
        path = write_chromium_history(Path(directory, "History"), VISITS)
        with closing(sqlite3.connect(path)) as db, db:
            for (table, name), row, value in changes:
                db.execute(f"update {table} set {name} = ? where rowid = ?", (value, row))
        assert_round_trip_or_rejection(path.read_bytes(), "History")


def build_optional_fields(**fields):
    return st.fixed_dictionaries({}, optional={k: st.none() | v for k, v in fields.items()})


NUMBERS = st.floats(-10, 4000) | st.floats(allow_nan=False, allow_infinity=False)
TEXTS, RANKS = st.text(max_size=8), st.integers(-1, 4) | st.integers()
INTERACTIONS = build_optional_fields(
    t=NUMBERS,
    query=TEXTS,
    results=st.lists(build_optional_fields(rank=RANKS, url=TEXTS, title=TEXTS), max_size=3),
    clicks=st.lists(
        build_optional_fields(rank=RANKS, url=TEXTS, t=NUMBERS, dwell=NUMBERS), max_size=2
    ),
)
SESSIONS = st.tuples(
    st.lists(INTERACTIONS, max_size=3), build_optional_fields(start=NUMBERS, site=TEXTS, note=TEXTS)
)


@settings(max_examples=FUZZ_EXAMPLE_COUNT)
@given(st.lists(SESSIONS, max_size=3))
@example([([{}], {"start": 1.07421875, "note": "at a time that rounding would move"})])
def test_any_search_log_is_imported_or_refused(sessions):
    rows = (
        {"id": n, "interactions": interactions} | fields
        for n, (interactions, fields) in enumerate(sessions)
    )
    assert_round_trip_or_rejection("\n".join(map(json.dumps, rows)).encode(), "log.jsonl")
