"""A forget erases what its preview names, and nothing else."""

import signal
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from berrypick.config.home import Home
from berrypick.durations import DAY
from berrypick.intent import user_model
from berrypick.intent.schedule import mark_trained
from berrypick.privacy.forget import ForgetOperation, preview_forget
from berrypick.protocol.actions import Corrected, Kept, Note, Noted, Renamed, SitePreferred
from berrypick.protocol.capture import PageOpened, Result, VisitLanded
from berrypick.protocol.video import WATCH_URL, Channel, Played, Subscribed, Video, Watched
from berrypick.store import erasure_index, rebuild
from berrypick.store.database import open_database
from berrypick.store.erasure_scope import ForgetScope
from berrypick.store.read_only import open_snapshot
from tests.support import NEW_YEAR, query_database, run_cli
from tests.support.history_fixtures import (
    find_files_containing,
    make_search_with_visit,
    query_column,
    store_events,
)

QUERIES = "select query from pages where query is not null order by opened_at"
WORDS = ["cat", "cats", "vacation", "moss", "tide"]
HOSTS = ["a.example", "m.a.example", "b.example"]
# By field of `DeletionSummary`. Shown ranks and intents are recomputed, so they are not compared.
ROW_QUERIES = {
    "pages": "select id, task_id, opened_at, site, query from pages",
    "results": "select page_id, engine_rank, url, title from results",
    "visits": "select * from visits",
    "hops": "select * from trail",
    "plays": "select * from plays",
    "preferences": "select * from preferences",
    "subscriptions": "select name from channels where subscribed",
    "kept_results": """select task_id, json_extract(body, '$.url') from task_actions
        where type = 'keep'""",
    "task_notes": """select task_id, json_extract(body, '$.note.what') as what from task_actions
        where type = 'note' and what is not null""",
    "task_names": """select task_id, json_extract(body, '$.name') as name from task_actions
        where type = 'rename' and name != ''""",
    "corrections": "select task_id from task_actions where type = 'correction'",
}


def make_watch_events(page_id, at, source=None, title="Lichen"):
    video = Video(id=f"{page_id:x<11}")
    url = WATCH_URL + video.id
    return [
        PageOpened(at=at, page=page_id, site="youtube", surface="watch", url=url, source=source),
        Played(at=at + 9, page=page_id, play=page_id, video=video, title=title, seconds=9),
    ]


@st.composite
def generate_history(draw):
    """Up to four searches in two days. Each task has at most one note and one name."""
    words, hosts, events = st.sampled_from(WORDS), st.sampled_from(HOSTS), []
    for index in range(draw(st.integers(1, 4))):
        at = NEW_YEAR + index // 2 * DAY + index % 2 * 200
        results = [
            Result(rank=rank, url=f"https://{draw(hosts)}/{index}/{rank}", title=draw(words))
            for rank in (1, 2)
        ]
        site = draw(st.sampled_from(["google", "youtube"]))
        search = make_search_with_visit(
            f"{draw(words)} guide", at, results, opened_rank=1, site=site
        )
        page, visit, at = search[0].page, search[2].visit, at + 70
        options = [
            [VisitLanded(at=at, page=page, visit=visit, url=f"https://{draw(hosts)}", hop=1)],
            [Kept(at=at, page=page, url=results[1].url, title=results[1].title)],
            [Corrected(at=at, page=page, intent="lookup")],
            [SitePreferred(at=at, page=page, host=draw(hosts), level="lower")],
            [Watched(at=at, play=f"w{index}", video=Video(id=f"old{index}"), title=draw(words))],
            [Subscribed(at=at, channels=[Channel(name=draw(words))])],
            make_watch_events(f"v{index}", at, page, draw(words)),
        ]
        if index % 2 == 0:
            options.append([Noted(at=at, page=page, note=Note(what=draw(words)))])
            options.append([Renamed(at=at, page=page, name=draw(words))])
        events += search + [event for group in options if draw(st.booleans()) for event in group]
    return events


def generate_scope(task_ids):
    def generate_subset(values):
        return st.lists(st.sampled_from(values), min_size=1, max_size=2).map(tuple)

    times = st.sampled_from([NEW_YEAR + offset for offset in (3, 68, 75, 203, DAY, DAY + 100)])
    spans = st.lists(times, min_size=2, max_size=2, unique=True).map(sorted)
    return st.one_of(
        st.builds(ForgetScope, texts=generate_subset(WORDS), inside_words=st.booleans()),
        st.builds(ForgetScope, sites=generate_subset([*HOSTS, "google", "youtube.com"])),
        st.builds(ForgetScope, tasks=generate_subset(task_ids)),
        st.builds(ForgetScope, since=times),
        st.builds(ForgetScope, until=times),
        spans.map(lambda span: ForgetScope(since=span[0], until=span[1])),
        st.just(ForgetScope(everything=True)),
    )


def read_rows(home):
    with open_snapshot(home.database_path) as db:
        return {kind: set(db.execute(query)) for kind, query in ROW_QUERIES.items()}


def read_files(home):
    paths = [path for path in home.root.rglob("*") if path.is_file()]
    ignored = ("-wal", "-shm", ".lock", "backlog-rules.json")
    return {path: path.read_bytes() for path in paths if not path.name.endswith(ignored)}


@settings(max_examples=25, deadline=None, derandomize=True, phases=[Phase.generate])
@given(generate_history(), st.data())
def test_erased_rows_equal_previewed_rows_and_all_others_are_unchanged(events, data):
    # With small blocks, the preview reads both the index and the events after its last block.
    with TemporaryDirectory() as directory, patch.object(erasure_index, "BLOCK_EVENT_COUNT", 4):
        home = Home(Path(directory))
        store_events(home, events)
        scope = data.draw(
            generate_scope(query_column(home, "select id from tasks order by started_at"))
        )
        before, previewed = read_rows(home), preview_forget(home, scope)
        assert ForgetOperation(home, scope).replace_logs() == previewed
        after = read_rows(home)
    # A visit that began before a span of time stays, without the dwell reported in the span.
    if scope.since is not None:
        for rows in (before, after):
            rows["visits"] = {row[:4] for row in rows["visits"]}
    for kind in ROW_QUERIES:
        assert after[kind] <= before[kind], kind
        assert len(before[kind] - after[kind]) == getattr(previewed, kind), kind


def test_repeated_options_all_count(home):
    for day, query in enumerate(["divorce lawyer", "knee surgery", "weather"]):
        store_events(home, make_search_with_visit(query, NEW_YEAR + day * DAY))
    run_cli("forget", "--match", "divorce", "--match", "surgery", "--yes")
    assert query_column(home, QUERIES) == ["weather"]
    assert "give it once" in run_cli(
        "forget", "--since", "1h", "--since", "2h", "--yes", expected_exit_code=2
    )


@pytest.mark.parametrize(("duration", "days"), [("6months", 182.625), ("1y", 365.25), ("2w", 14)])
def test_the_preview_names_the_cutoff_date(duration, days, home, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: NEW_YEAR)
    cutoff = datetime.fromtimestamp(NEW_YEAR - days * DAY)
    assert f"before {cutoff:%Y-%m-%d %H:%M}" in run_cli("forget", "--before", duration, "--dry-run")


def test_the_unit_m_is_ambiguous_for_forget_but_means_minutes_for_pause(home):
    assert "6min or 6months" in run_cli("forget", "--before", "6m", "--yes", expected_exit_code=2)
    run_cli("pause", "90m")
    assert home.load_settings().paused_until == pytest.approx(time.time() + 5400, abs=60)


def test_text_inside_longer_words_is_counted_apart_and_erased_on_request(home):
    for day, query in enumerate(["cat food", "cats", "vacation in spain"]):
        store_events(home, make_search_with_visit(query, NEW_YEAR + day * DAY))
    assert "Not included: 1 record " in run_cli("forget", "--match", "cat", "--yes")
    assert query_column(home, QUERIES) == ["vacation in spain"]
    run_cli("forget", "--match", "cat", "--inside-words", "--yes")
    assert query_column(home, QUERIES) == []


def test_videos_are_erased_with_their_source_search(home):
    result = Result(rank=1, url=f"{WATCH_URL}openedxxxxx")
    search = make_search_with_visit("quokka", results=[result], opened_rank=1)
    store_events(home, search + make_watch_events("opened", NEW_YEAR + 6))
    store_events(home, make_watch_events("next", NEW_YEAR + 60, source="opened"))
    store_events(home, [PageOpened(at=NEW_YEAR + 90, page="home", site="youtube", surface="home")])
    store_events(home, make_watch_events("unrelated", NEW_YEAR + 100, source="home"))
    run_cli("forget", "--match", "quokka", "--yes")
    assert query_column(home, "select id from pages order by opened_at") == ["home", "unrelated"]
    assert (
        find_files_containing(home, "openedxxxxx")
        == find_files_containing(home, "nextxxxxxxx")
        == []
    )


def test_kept_result_is_erased_with_its_search_not_its_logging_page(home):
    first = make_search_with_visit(
        "tide table quokka", results=[Result(rank=1, url="https://first.example/")]
    )
    second = make_search_with_visit("tide table", NEW_YEAR + 20)
    urls = ["https://first.example/", second[1].results[0].url]
    keeps = [Kept(at=NEW_YEAR + 30, page=first[0].page, url=url) for url in urls]
    store_events(home, first + second + keeps)
    run_cli("forget", "--match", "quokka", "--yes")
    assert [url for _, url in read_rows(home)["kept_results"]] == urls[1:]
    assert find_files_containing(home, "first.example") == []


def test_a_forget_that_matches_nothing_changes_no_file(home):
    store_events(home, make_search_with_visit("tide table"))
    run_cli("backup")
    (home.backups_directory / "damaged-1.db").write_text("torn")
    mark_trained(home.models_directory, NEW_YEAR)
    before = read_files(home)
    output = run_cli("forget", "--match", "quokka", "--yes")
    assert "Erased nothing" in output
    assert "damaged-1.db" in output
    assert read_files(home) == before


def test_a_match_in_a_backup_alone_is_previewed_and_erased(home):
    home.backups_directory.mkdir(parents=True)
    store_events(home, make_search_with_visit("quokka"), home.backups_directory / "copy.db")
    assert "1 other database" in run_cli("forget", "--match", "quokka", input="y\n")
    assert find_files_containing(home, "quokka") == []


@pytest.mark.parametrize("options", [["--everything"], ["--match", "quokka"]])
def test_foreign_files_are_named_and_not_deleted(home, options):
    store_events(home, make_search_with_visit("quokka"))
    run_cli("backup")
    mark_trained(home.models_directory, NEW_YEAR)
    (home.models_directory / user_model.FILE_NAME).write_text("{}")
    foreign = [
        home.backups_directory / "thesis.txt",
        home.models_directory / "mine.bin",
        home.root / "out.jsonl",
    ]
    for path in foreign:
        path.write_text("mine")
    output = run_cli("forget", *options, "--yes")
    assert all(path.read_text() == "mine" and path.name in output for path in foreign)
    assert list(home.models_directory.iterdir()) == [foreign[1]]
    assert find_files_containing(home, "quokka") == []


@pytest.mark.parametrize(
    ("step", "exit_code", "message", "expected_queries"),
    [
        ("copy_new_events", 1, "Nothing was erased", ["quokka"]),
        ("replace_original", 0, "Erased 1 page", []),
    ],
)
def test_an_interrupt_reports_the_outcome(
    home, monkeypatch, step, exit_code, message, expected_queries
):
    store_events(home, make_search_with_visit("quokka"))
    original = getattr(rebuild.StagingDatabase, step)

    def interrupt_step(*arguments):
        signal.raise_signal(signal.SIGINT)
        original(*arguments)

    monkeypatch.setattr(rebuild.StagingDatabase, step, interrupt_step)
    previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert message in run_cli(
            "forget", "--match", "quokka", "--yes", expected_exit_code=exit_code
        )
    finally:
        signal.signal(signal.SIGINT, previous_handler)
    assert query_column(home, QUERIES) == expected_queries


def test_a_reader_delays_only_the_checkpoint_which_a_second_forget_completes(home, monkeypatch):
    store_events(home, make_search_with_visit("quokka"))
    monkeypatch.setattr(rebuild, "_CHECKPOINT_TIMEOUT_SECONDS", 0)
    with closing(open_database(home.database_path)):
        with open_snapshot(home.database_path):
            assert "another program" in run_cli(
                "forget", "--match", "quokka", "--yes", expected_exit_code=1
            )
        assert query_database(home, QUERIES) == []
        run_cli("forget", "--match", "quokka", "--yes")
        assert find_files_containing(home, "quokka") == []
