import gzip
import json
from datetime import datetime
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from berrypick.importers.records import ImportReport
from berrypick.importers.takeout_dates import parse_timestamp
from tests.importers.takeout_fixtures import (
    CHANNEL,
    SUBSCRIPTIONS,
    make_record,
    make_search_record,
    make_visit_record,
    make_watch_record,
    render_activity,
)
from tests.support import NEW_YEAR, REFERENCE_DIRECTORY, needs_reference, query_database, run_cli
from tests.support.history_fixtures import find_files_containing, query_column, read_views

YOUTUBE_SEARCH = "https://www.youtube.com/results?search_query="
WATCHES = [
    make_watch_record('Moss <b>& "ferns"', "moss0000001", 1030.5),
    make_watch_record("Lichen", "lichen00001", 1100),
    make_watch_record("Buy now", "advert00001", 1020, detail="Von Google Anzeigen"),
    make_watch_record("A song", "song0000001", 2000, header="YouTube Music"),
    make_watch_record("Lichen", "lichen00001", 3000, verb="Liked {}"),
    make_record("YouTube", "Watched {}", "a video that has been removed", None, 4000),
    make_watch_record(
        "https://www.youtube.com/watch?v=private0001", "private0001", 4100, channel=None
    ),
    make_record(
        "YouTube", "Watched {}", "Quick", "https://www.youtube.com/shorts/short000001", 5000
    ),
]
SEARCHES = [
    make_search_record("moss gärten", 1000, "YouTube", YOUTUBE_SEARCH),
    make_search_record("tide table", 50_000),
    make_visit_record("https://tides.example/today?access_token=abc123&day=2", 50_000.4),
    make_visit_record("https://bank.example/", 50_010, header="Chrome"),
    make_search_record("cats", 50_020, url_prefix="https://www.google.com/search?tbm=isch&q="),
    make_visit_record("https://cats.example/", 50_030),
]
BOTH_FORMATS = pytest.mark.parametrize("file_format", ["json", "html"])


def write_file(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def write_takeout_directory(directory, file_format):
    write_file(
        directory / f"YouTube/Verlauf/Wiedergabeverlauf.{file_format}",
        render_activity(file_format, WATCHES),
    )
    write_file(
        directory / f"マイアクティビティ/検索.{file_format}", render_activity(file_format, SEARCHES)
    )
    write_file(directory / "YouTube/Abos/Abos.csv", SUBSCRIPTIONS)
    write_file(directory / "YouTube/Kanal/Kanal.csv", f"Kanal-ID,Titel\n{CHANNEL},Mine\n")
    write_file(directory / "archive_browser.html", "<html><body>Your archive</body></html>")
    return directory


@BOTH_FORMATS
def test_a_translated_takeout_gives_watches_searches_and_subscriptions(home, tmp_path, file_format):
    output = run_cli("import", write_takeout_directory(tmp_path / "Takeout", file_format))
    assert query_database(
        home, "select title, channel, short, seconds from plays order by started_at"
    ) == [
        {"title": 'Moss <b>& "ferns"', "channel": "Fern Films", "short": 0, "seconds": None},
        {"title": "Lichen", "channel": "Fern Films", "short": 0, "seconds": None},
        {"title": "Quick", "channel": None, "short": 1, "seconds": None},
    ]
    visits_sql = """select p.opened_at, site, query, url
        from pages p join visits v on page_id = p.id order by 1"""
    assert [list(row.values()) for row in query_database(home, visits_sql)] == [
        [NEW_YEAR + 1000, "youtube", "moss gärten", "https://www.youtube.com/watch?v=moss0000001"],
        [NEW_YEAR + 50_000, "google", "tide table", "https://tides.example/today?day=2"],
    ]
    assert len(query_column(home, "select name from channels where subscribed")) == 2
    assert set(output.splitlines()) == {
        "Added 2 opened results, 2 searches, 2 subscriptions, 3 watches.",
        "Skipped 1: ads.",
        "Skipped 1: YouTube Music.",
        "Skipped 1: neither a search nor a watch.",
        "Skipped 2: videos that were removed or made private.",
        "Skipped 1: other browsing.",
        "Skipped 2: not a web or YouTube search.",
        "Skipped 2: files of other kinds.",
    }
    for private in ("51.1234", "bank.example", "abc123"):
        assert find_files_containing(home, private) == []


def test_the_same_history_adds_nothing_in_either_form_or_as_a_zip(home, tmp_path):
    directory = write_takeout_directory(tmp_path / "json", "json")
    with ZipFile(archive := tmp_path / "takeout.zip", "w", ZIP_DEFLATED) as zip_file:
        for path in directory.rglob("*.*"):
            zip_file.write(path, path.relative_to(directory))
    assert "3 watches" in run_cli("import", archive)
    before = read_views(home)
    for source in (archive, directory, write_takeout_directory(tmp_path / "html", "html")):
        assert "Added nothing." in run_cli("import", source)
    assert read_views(home) == before


@BOTH_FORMATS
def test_a_byte_order_mark_and_windows_line_ends_change_nothing(home, tmp_path, file_format):
    text = "\ufeff\r\n" + render_activity(file_format, WATCHES).replace("\n", "\r\n")
    assert "Added 3 watches." in run_cli("import", write_file(tmp_path / "history.txt", text))


@pytest.mark.parametrize(
    "verb", ["{} angesehen", "Has visto {}", "{} を視聴しました", "Katsoit videon {}", "{} ɓeen"]
)
def test_the_verb_is_stripped_from_titles_in_any_language(home, tmp_path, verb):
    titles = [f"{letter} film {letter}" for letter in "ABCDEFGH"]
    watches = [make_watch_record(title, title[0], n, verb) for n, title in enumerate(titles)]
    run_cli("import", write_file(tmp_path / "w.json", render_activity("json", watches)))
    assert query_column(home, "select title from plays order by started_at") == titles


@pytest.mark.parametrize(
    "transform",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(",h", ";h").replace("a,", "a;").replace("bb,", "bb;"),
        lambda text: (
            "Mis canales\n\nID del canal,URL,Título\n,,\n" + text.partition("\n")[2] + "\n"
        ),
        lambda text: text.partition("\n")[2],
    ],
)
def test_subscriptions_csv_variants_are_parsed(home, tmp_path, transform):
    run_cli("import", write_file(tmp_path / "s.csv", transform(SUBSCRIPTIONS)))
    assert query_column(home, "select name from channels order by id") == [
        'Fern Films, "Ltd"; é',
        "=Oak TV",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mar 5, 2024, 12:04:07\u202fAM PST", "2024-03-05T00:04:07-08:00"),
        ("Mar 5, 2024, 12:04:07 PM PDT", "2024-03-05T12:04:07-07:00"),
        ("Mar 5, 2024, 9:04:07 PM", "2024-03-05T21:04:07Z"),
        ("5 Mar 2024, 21:04:07 GMT+05:30", "2024-03-05T21:04:07+05:30"),
        ("05.03.2024, 00:04:07 MESZ", "2024-03-05T00:04:07+02:00"),
        ("05/03/2024, 09:04:07 WET", "2024-03-05T09:04:07Z"),
        ("5 de mar. de 2024, 15:04:07 BRT", "2024-03-05T15:04:07-03:00"),
        ("5 déc. 2024, 15:04:07 UTC−4", "2024-12-05T15:04:07-04:00"),
        ("5 Oca 2024 15:04:07 TSİ", "2024-01-05T15:04:07+03:00"),
        ("5.3.2024 15.04.07 EET", "2024-03-05T15:04:07+02:00"),
        ("2024/03/05 15:04:07 JST", "2024-03-05T15:04:07+09:00"),
        ("2024. 3. 5. 오후 3시 4분 7초 KST", "2024-03-05T15:04:07+09:00"),
        ("2024年3月5日 GMT+8 下午3:04:07", "2024-03-05T15:04:07+08:00"),
    ],
)
def test_localized_timestamps_are_parsed(text, expected):
    assert parse_timestamp(text, ImportReport()) == datetime.fromisoformat(expected).timestamp()


def test_an_ambiguous_time_zone_is_reported(monkeypatch):
    monkeypatch.setattr("time.tzname", ("UTC", "UTC"))
    parse_timestamp("5 Mar 2024, 21:04:07 IST", report := ImportReport())
    assert report.notes == ["IST was taken as UTC+5.5. A JSON export has exact times."]


def test_visits_of_an_excluded_search_are_not_attributed_to_an_earlier_search(home, tmp_path):
    home.update_settings(excluded_words=["QUOKKA"], excluded_hosts=["shame.example"])
    records = [
        make_search_record("tide table", 0),
        make_visit_record("https://www.shame.example/", 5),
        make_search_record("quokka rash", 100),
        make_visit_record("https://clinic.example/", 105),
        make_search_record("4111 1111 1111 1111", 200),
    ]
    output = run_cli("import", write_file(tmp_path / "a.json", render_activity("json", records)))
    assert "Skipped 3: excluded" in output
    assert "Skipped 1: the query looks like a secret" in output
    assert query_column(home, "select query from pages") == ["tide table"]
    assert query_database(home, "select * from visits") == []


@pytest.mark.parametrize(
    ("name", "content", "expected_message"),
    [
        ("cut.json", render_activity("json", WATCHES)[:-40].encode(), "not valid JSON"),
        ("wide.json", render_activity("json", WATCHES).encode("utf-16"), "not UTF-8"),
        ("latin.csv", SUBSCRIPTIONS.encode("latin-1"), "not UTF-8"),
        ("long.json", b'[{"header": "", "time": "' + b"1" * 5_000_000, "longer than"),
        ("deep.json", b'[{"header": "", "time": ' + b"[" * 2000, "nested more than"),
        ("number.json", b'[{"header": "", "time": ' + b"1" * 5000 + b"}]", "overflow"),
        ("empty.json", b" \n", "is empty"),
        ("header.csv", SUBSCRIPTIONS.splitlines()[0].encode(), "no row with a YouTube channel"),
        ("nan.jsonl", b'{"id": 1, "start": NaN, "interactions": []}', "never NaN"),
        ("many.jsonl", b'{"id": 1, "interactions": [' + b"{}," * 500_000, "500,000 objects"),
        ("long.jsonl.gz", gzip.compress(b"{" + b" " * 2**25, 1), "longer than"),
        ("dates.json", json.dumps([{"header": "", "time": "soon"}]).encode(), "'soon'"),
        ("cut.zip", b"PK\3\4 and no more", "damaged or incomplete"),
        ("photo.jpg", b"\xff\xd8\xff", "is not a search log"),
        ("log.jsonl", b'{"id": 1, "interactions": []}\n{"id": 2}', "line 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failed_import_says_why_and_changes_nothing(
    home, tmp_path, name, content, expected_message
):
    valid_path = write_file(tmp_path / "good.json", render_activity("json", SEARCHES))
    (tmp_path / name).write_bytes(content)
    output = run_cli("import", valid_path, tmp_path / name, expected_exit_code=1)
    assert name in output
    assert expected_message in output
    assert find_files_containing(home, "tide table") == []


@needs_reference
def test_real_takeout_samples_are_imported(home):
    samples = REFERENCE_DIRECTORY / "youtube-data"
    assert "20 subscriptions" in run_cli("import", samples / "takeout-suscripciones-es.csv.gz")
    run_cli("import", samples / "takeout-myactivity-search-2018.html.gz")
    assert query_database(
        home, "select query, host from pages p join visits on page_id = p.id"
    ) == [{"query": "adobe creative cloud", "host": "adobe.com"}]
