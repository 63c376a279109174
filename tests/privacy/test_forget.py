import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime
from urllib.parse import quote_plus

import pytest

from berrypick import client, daemon_process
from berrypick.durations import DAY
from berrypick.privacy.forget import ForgetOperation
from berrypick.protocol.actions import Corrected, Kept, Note, Noted, Renamed, SitePreferred
from berrypick.protocol.capture import ListRead, PageOpened, Result, VisitLanded
from berrypick.protocol.messages import Forgotten
from berrypick.protocol.video import Channel, Played, Subscribed, Video, Watched
from berrypick.store.erasure_scope import ForgetScope
from berrypick.store.read_only import open_snapshot
from tests.support import NEW_YEAR, make_results, query_database, run_cli, wait_until
from tests.support.history_fixtures import (
    find_files_containing,
    make_all_event_types,
    make_search_with_visit,
    query_column,
    read_views,
    store_events,
)

LATER = NEW_YEAR + 30 * DAY
QUERIES = "select query from pages where query is not null order by opened_at"


def format_local_time(at):
    return datetime.fromtimestamp(at).isoformat()


def make_events_containing(text):
    results = make_results(4)
    results[0].title = text.upper()
    results[1].url = f"https://a.example/?to={quote_plus(text)}"
    results[2].snippet = f"about {text}."
    search_events = make_search_with_visit("harmless words", LATER + DAY, results, opened_rank=1)
    page, at = search_events[0].page, LATER + DAY + 100
    video = Video(id="secretVid01", channel=text)
    return [
        *make_search_with_visit(f"cure for {text}", LATER, opened_rank=1),
        *search_events,
        Noted(at=at, page=page, note=Note(what=text, why="kept reason")),
        Renamed(at=at, page=page, name=text),
        Kept(at=at, page=page, url="https://kept.example/", title=text),
        PageOpened(at=at + DAY, page="watch", site="youtube", surface="watch"),
        Played(at=at + DAY + 60, page="watch", play="x", video=video, seconds=60),
        Watched(at=at + DAY, play="y", video=Video(id="secretVid02"), title=text),
        Subscribed(at=at + DAY, channels=[Channel(name=text), Channel(name="Elm TV")]),
    ]


@pytest.mark.parametrize("text", ["Quokkaitis", 'Größe "zwölf" \\ 50%', "秘密の病気"])
def test_erased_text_is_in_no_file(home, text):
    store_events(home, make_all_event_types() + make_events_containing(text))
    (home.root / "study").mkdir()
    store_events(home, make_events_containing(text), home.root / "study" / "berrypick.db")
    run_cli("backup")
    (home.backups_directory / "damaged-1.db").write_text(f"torn {text}", encoding="utf-8")
    home.models_directory.mkdir()
    (home.models_directory / "intent.json").write_text(text, encoding="utf-8")
    assert len(find_files_containing(home, text)) >= 5

    run_cli("forget", "--match", text.swapcase(), "--yes")

    assert find_files_containing(home, text) == []
    assert find_files_containing(home, "secretVid0") == []
    assert len(find_files_containing(home, "harmless words")) == 3
    page = "(select id from pages where query = 'harmless words')"
    assert query_column(home, f"select engine_rank from results where page_id = {page}") == [4]
    assert query_column(home, "select note from tasks where name = 'harmless words'") == [
        '{"why":"kept reason"}'
    ]
    assert "Elm TV" in query_column(home, "select name from channels where subscribed")


def test_unmatched_records_are_unchanged(home):
    store_events(home, make_all_event_types())
    before = read_views(home)
    store_events(home, make_search_with_visit("quokkaitis", LATER, opened_rank=1))
    run_cli("forget", "--match", "QUOKKAITIS", "--yes")
    assert read_views(home) == before


def test_preview_lists_matches_and_erases_nothing(home):
    store_events(home, make_events_containing("quokka\x1b[2J"))
    before = read_views(home)
    output = run_cli("forget", "--match", "quokka", input="n\n", expected_exit_code=1)
    assert "2 pages, 8 listed results, 2 visits, 2 video plays, 1 kept result, 1 note" in output
    assert "cure for quokka\\u001b[2J" in output
    assert run_cli("forget", "--match", "quokka", "--dry-run") in output
    assert read_views(home) == before


def test_reordered_query_is_erased_because_its_key_contains_the_text(home):
    store_events(
        home,
        make_search_with_visit("zebra aardvark") + make_search_with_visit("zebra crossing", LATER),
    )
    run_cli("forget", "--match", "aardvark zebra", "--yes")
    assert query_column(home, QUERIES) == ["zebra crossing"]


def test_match_in_the_search_url_alone_keeps_the_search(home):
    events = make_search_with_visit("tide table")
    events[0].url = "https://www.google.com/search?q=tide+table&oq=quokka"
    store_events(home, events)
    run_cli("forget", "--match", "quokka", "--yes")
    assert query_column(home, QUERIES) == ["tide table"]
    assert find_files_containing(home, "quokka") == []


@pytest.mark.parametrize("word", ["lookup", "type", "click", "placed"])
def test_event_types_and_enum_values_are_not_matched(home, word):
    store_events(home, make_search_with_visit("tide table", opened_rank=1))
    before = read_views(home)
    assert "Erased nothing" in run_cli("forget", "--match", word, "--yes")
    assert read_views(home) == before


def test_task_correction_survives_erasure_of_its_page(home):
    first = make_search_with_visit("tide table quokka")
    correction = Corrected(at=NEW_YEAR + 1, page=first[0].page, intent="repeat")
    store_events(home, [*first, correction, *make_search_with_visit("tide table", NEW_YEAR + 20)])
    run_cli("forget", "--match", "quokka", "--yes")
    assert query_database(home, "select name, correction from tasks") == [
        {"name": "tide table", "correction": "repeat"}
    ]


def test_host_erasure_includes_subdomains_but_not_similar_hosts(home):
    hosts = ["shame.example", "m.forum.shame.example", "noshame.example", "shame.example.org"]
    results = [Result(rank=i, url=f"https://{host}/") for i, host in enumerate(hosts, 1)]
    events = make_search_with_visit("tide table", results=results, opened_rank=3)
    page, visit = events[0].page, events[2].visit
    hop = VisitLanded(at=NEW_YEAR + 70, page=page, visit=visit, url="https://shame.example", hop=1)
    store_events(home, [*events, hop, SitePreferred(at=NEW_YEAR + 80, host=hosts[0], level="hide")])
    run_cli("forget", "--site", "https://WWW.Shame.example/x", "--yes")
    assert query_column(home, "select engine_rank from results") == [3, 4]
    assert query_column(home, "select host from visits") == ["noshame.example"]
    assert (
        query_database(home, "select * from trail")
        == query_database(home, "select * from preferences")
        == []
    )


@pytest.mark.parametrize("site", ["youtube", "youtube.com"])
def test_site_id_erases_its_pages_and_imported_watches(home, site):
    store_events(home, make_all_event_types())
    run_cli("forget", "--site", site, "--yes")
    assert set(query_column(home, "select site from pages")) == {"bing", "google"}
    assert (
        query_database(home, "select * from plays")
        == query_database(home, "select * from channels")
        == []
    )


@pytest.mark.parametrize(
    ("site_id", "url", "option", "is_erased"),
    [
        ("scholar", "https://scholar.google.com/scholar?q=x", "scholar.harvard.edu", False),
        ("scholar", None, "scholar.harvard.edu", False),
        ("youtube", None, "youtube.fandom.com", False),
        ("youtube", None, "music.youtube.com", False),
        ("google", "https://www.google.com/search?q=x", "google.github.io", False),
        ("google", "https://www.google.com/search?q=x", "scholar.google.com", False),
        ("google", "https://www.google.de/search?q=x", "google.com", False),
        ("google", None, "google.de", False),
        ("scholar", "https://scholar.google.com/scholar?q=x", "google", False),
        ("scholar", "https://scholar.google.com/scholar?q=x", "google.com", True),
        ("google", "https://www.google.de/search?q=x", "google", True),
        ("google", None, "www.google.com", True),
        ("brave", "https://search.brave.com/search?q=x", "search.brave.com", True),
        ("brave", None, "search.brave.com", True),
    ],
)
def test_a_host_erases_only_the_searches_made_on_it(home, site_id, url, option, is_erased):
    events = make_search_with_visit("tide table", site=site_id)
    events[0].url = url
    store_events(home, events)
    run_cli("forget", "--site", option, "--yes")
    assert query_column(home, QUERIES) == ([] if is_erased else ["tide table"])


def test_task_erasure_removes_advice_derived_from_it(home):
    habitual_results = [Result(rank=1, url="https://quokka.example/", title="Quokka")]
    for day in range(3):
        store_events(
            home,
            make_search_with_visit(
                "tide table", NEW_YEAR + day * DAY, habitual_results, opened_rank=1
            ),
        )
    store_events(home, make_search_with_visit("tide table", NEW_YEAR + 3 * DAY))
    assert query_column(home, "select 1 from events where type = 'advice' and body like '%quokka%'")
    for task in query_column(home, "select id from tasks order by started_at limit 3"):
        run_cli("forget", "--task", task, "--yes")
    assert query_column(home, QUERIES) == ["tide table"]
    assert find_files_containing(home, "quokka") == []


def test_time_span_erases_its_events_on_older_pages(home):
    store_events(home, make_all_event_types())
    run_cli(
        "forget",
        "--since",
        format_local_time(NEW_YEAR + 6),
        "--before",
        format_local_time(NEW_YEAR + DAY),
        "--yes",
    )
    assert query_column(home, QUERIES) == ["moss types", *["tide table"] * 3]
    assert query_column(home, "select count(*) from results where page_id = 'a'") == [4]
    assert find_files_containing(home, "wrapped.example/real") == []
    assert query_database(
        home, "select name, correction from tasks order by started_at limit 1"
    ) == [{"name": "Wall", "correction": "exploratory"}]
    assert find_files_containing(home, "garden wall")
    assert query_column(home, "select host from preferences") == ["site2.example"]


def test_everything_leaves_only_settings_and_sequence_numbers(home):
    store_events(home, make_all_event_types())
    home.update_settings(excluded_words=["mole"], added_interests=["Music"])
    run_cli("backup")
    run_cli("forget", "--everything", "--yes")
    assert query_column(home, "select count(*) from events") == [0]
    assert not any(read_views(home).values())
    assert list(home.backups_directory.iterdir()) == []
    assert (home.load_settings().excluded_words, home.load_settings().added_interests) == (
        ("mole",),
        (),
    )


def test_another_programs_database_in_the_home_is_left_alone(home):
    with closing(sqlite3.connect(home.create().root / "mine.db")) as db:
        db.execute("create table events (body)")
    before = (home.root / "mine.db").read_bytes()
    run_cli("forget", "--everything", "--yes")
    assert (home.root / "mine.db").read_bytes() == before


def test_events_recorded_during_an_erasure_are_kept_unless_they_match(home):
    store_events(home, make_search_with_visit("quokka"))
    operation = ForgetOperation(home, ForgetScope(texts=("quokka",)))
    store_events(
        home,
        make_search_with_visit("quokka again", LATER)
        + make_search_with_visit("tide table", LATER + DAY),
    )
    assert operation.replace_logs().pages == 2
    assert query_column(home, QUERIES) == ["tide table"]
    assert query_column(home, "pragma integrity_check") == ["ok"]


def test_resent_and_late_events_do_not_restore_erased_text(home, daemon):
    events = make_search_with_visit("quokkaitis", opened_rank=1)
    with client.connect(home) as browser:
        browser.send(batch := browser.create_batch(events))
        browser.receive_until_ack()
        run_cli("forget", "--match", "quokkaitis", "--yes")
        assert isinstance(browser.receive(), Forgotten)
        browser.send(batch)
        browser.receive_until_ack()
        late = [Result(rank=9, url="https://quokkaitis.example/")]
        browser.record([ListRead(at=NEW_YEAR + 90, page=events[0].page, results=late)])
        assert browser.record(make_search_with_visit("tide table", NEW_YEAR + 100))
        assert find_files_containing(home, "quokkaitis") == []
    assert query_database(home, "select seq from clients") == [{"seq": 7}]
    assert query_column(home, QUERIES) == ["tide table"]


def test_retention_erases_old_history_and_keeps_preferences(home):
    store_events(
        home, make_all_event_types() + make_search_with_visit("this week", time.time() - 2 * DAY)
    )
    home.update_settings(retention_days=7)
    daemon_process.start_daemon(home)
    wait_until(lambda: query_column(home, QUERIES) == ["this week"])
    assert query_database(home, "select * from plays") == []
    assert query_column(home, "select host from preferences") == ["site2.example"]


@pytest.mark.parametrize(
    ("options", "expected_error"),
    [
        ([], "Name one thing"),
        (["--match", " "], "1 to 4,000 characters"),
        (["--match", "a", "--everything"], "Name one thing"),
        (["--since", "1h", "--before", "2h"], "ends before it begins"),
        (["--site", "two words"], "not a site's name"),
    ],
)
def test_invalid_scope_erases_nothing(home, options, expected_error):
    store_events(home, make_search_with_visit("tide table"))
    assert expected_error in run_cli("forget", *options, "--yes", expected_exit_code=1)
    assert query_column(home, QUERIES) == ["tide table"]


def test_advice_continues_while_a_reader_blocks_the_checkpoint(home, daemon):
    with client.connect(home) as browser, ThreadPoolExecutor() as executor:
        browser.record(make_search_with_visit("quokka"))
        with open_snapshot(home.database_path):
            erasure = executor.submit(
                daemon_process.send_control_request,
                daemon_process.find_running_daemon(home),
                "forget",
                ForgetScope(texts=("quokka",)),
                60,
            )
            while not isinstance(browser.receive(), Forgotten):
                pass
            assert browser.record(make_search_with_visit("tide table", LATER))
            assert not erasure.done()
        assert erasure.result()["pages"] == 1
    assert find_files_containing(home, "quokka") == []
