"""The index through the daemon and the commands: encoding, rebuild, erasure and replay."""

import json
from importlib.util import find_spec

from berrypick.client import connect
from berrypick.durations import DAY
from berrypick.privacy.exclusions import Exclusions
from berrypick.protocol.capture import Result
from berrypick.protocol.history import (
    GetHistoryCard,
    HistoryCardShown,
    HistoryEntryDismissed,
    SearchHistory,
)
from berrypick.protocol.requests import ChangeSettings
from tests.retrieval.history import needs_encoder
from tests.support import NEW_YEAR, make_search_events, run_cli, wait_until
from tests.support.history_fixtures import (
    find_files_containing,
    make_search_with_visit,
    query_column,
    store_events,
)

SOFA = Result(rank=1, url="https://a.example/upholstery", title="Getting stains out of a sofa")
TIDES = Result(rank=1, url="https://b.example/", title="Tide times")
EVENTS = [
    *make_search_with_visit("quokka sofa stains", NEW_YEAR, [SOFA], opened_rank=1),
    *make_search_with_visit("tide table", NEW_YEAR + DAY, [TIDES], opened_rank=1),
]


def search_urls(text):
    line = run_cli("search", text, "--json").splitlines()[-1]
    return [result["url"] for result in json.loads(line)["results"]]


def read_vectors(home):
    return set(query_column(home, "select vector from derived_vectors"))


@needs_encoder
def test_daemon_encodes_in_the_background_and_answers_requests(home, daemon):
    opened, _ = make_search_events("remove stain from couch", NEW_YEAR + 5 * DAY)
    with connect(home) as client:
        client.record(EVENTS)
        wait_until(lambda: len(read_vectors(home)) == 4)
        client.record([opened])
        assert (
            client.send_request(SearchHistory(text="clean couch"))["entries"][0]["url"] == SOFA.url
        )
        assert (
            client.send_request(GetHistoryCard(page=opened.page))["entries"][0]["url"] == SOFA.url
        )
        assert client.send_request(GetHistoryCard(page="unknown")) is None
        client.send_request(ChangeSettings(changes={"history_card": False}))
        assert client.send_request(GetHistoryCard(page=opened.page)) is None
        run_cli("forget", "--match", "quokka", "--yes")
        assert client.send_request(SearchHistory(text="clean couch"))["entries"] == []
        assert (
            client.send_request(SearchHistory(text="tidal schedule"))["entries"][0]["url"]
            == TIDES.url
        )


@needs_encoder
def test_rebuild_retains_vectors_and_forget_erases_them_from_every_file(home):
    later = make_search_events("sofa", NEW_YEAR + 5 * DAY)
    common_fields = {"at": later[0].at, "page": later[0].page}
    card_events = [
        HistoryCardShown(**common_fields, urls=[SOFA.url, TIDES.url]),
        HistoryEntryDismissed(**common_fields, url=SOFA.url),
    ]
    store_events(home, EVENTS + later + card_events)
    assert search_urls("clean couch") == [SOFA.url]
    vectors = read_vectors(home)
    run_cli("rebuild")
    assert read_vectors(home) == vectors
    run_cli("backup")
    run_cli("forget", "--match", "quokka", "--yes")
    erased_vectors = vectors - read_vectors(home)
    assert len(erased_vectors) == 2
    content = b"".join(path.read_bytes() for path in home.root.rglob("*") if path.is_file())
    assert not any(vector in content for vector in erased_vectors)
    assert find_files_containing(home, "upholstery") == []
    assert query_column(home, "select url from history_card_entries") == [TIDES.url]
    assert search_urls("clean couch") == []


def test_card_neither_shows_nor_logs_what_was_excluded_later(home, daemon):
    opened, _ = make_search_events("tide table", NEW_YEAR + 5 * DAY)
    with connect(home) as client:
        client.record([*EVENTS, opened])
        request = GetHistoryCard(page=opened.page)
        assert client.send_request(request)["entries"][0]["url"] == TIDES.url
        client.send_request(ChangeSettings(changes={"excluded_hosts": ["b.example"]}))
        assert client.send_request(request) is None
    exclusions, fields = Exclusions(home.load_settings()), {"at": opened.at, "page": opened.page}
    shown = HistoryCardShown(**fields, urls=[SOFA.url, TIDES.url])
    assert exclusions.filter_event(shown).urls == [SOFA.url]
    assert exclusions.filter_event(HistoryEntryDismissed(**fields, url=TIDES.url)) is None


def test_command_searches_by_words_without_the_encoder(home, without_encoder):
    store_events(home, EVENTS)
    output = run_cli("search", "sofa", "stain")
    assert SOFA.title in output
    assert "Searching by words only" in output
    assert ("berrypick model install" in output) == bool(find_spec("onnxruntime"))
    lines = run_cli("search", "-", "--json", input="tides\r\n\nzebra").splitlines()[-3:]
    rows = [(row["query"], len(row["results"])) for row in map(json.loads, lines)]
    assert rows == [("tides", 1), ("", 0), ("zebra", 0)]
    assert "1,001 characters" in run_cli("search", "x" * 1001, expected_exit_code=1)


def test_replay_prints_the_card_of_the_same_user_only(tmp_path):
    interaction = {
        "query": "tide table",
        "results": [{"rank": 1, "url": TIDES.url, "title": TIDES.title}],
        "clicks": [{"rank": 1, "t": 3, "dwell": 60}],
    }
    sessions = [
        {"id": day, "user": user, "start": NEW_YEAR + day * DAY, "interactions": [interaction]}
        for day, user in enumerate("aab")
    ]
    (path := tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, sessions)))
    rows = map(json.loads, run_cli("replay", path).splitlines())
    assert [row["related"] for row in rows] == [[], [TIDES.url], []]
