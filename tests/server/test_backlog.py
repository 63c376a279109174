"""Events that a browser captured while disconnected, and delivers after a change or an erasure."""

import random
import time
from contextlib import contextmanager

import pytest
from msgspec.structs import replace
from websockets.sync.client import connect as open_socket

from berrypick import daemon_process
from berrypick.backlog.digests import Hasher
from berrypick.backlog.rules import DIGEST_LIFETIME_SECONDS, read_rules
from berrypick.client import DaemonClient, connect
from berrypick.durations import DAY, HOUR
from berrypick.protocol.actions import SitePreferred
from berrypick.protocol.capture import PageOpened, Result
from berrypick.protocol.history import HistoryCardShown, HistoryEntryDismissed
from berrypick.protocol.messages import Drained, Forgotten, Hello
from berrypick.protocol.requests import ChangeSettings
from berrypick.protocol.video import WATCH_URL, Played, Previewed, Video
from berrypick.protocol.video_preferences import ChannelPreferred
from berrypick.store.erasure_scope import ForgetScope
from berrypick.text.phrases import PhraseMatcher
from tests.support import make_search_events, make_visit_events, query_database

RESULTS = [
    Result(rank=1, url="https://my.clinic.example/", title="Appointments"),
    Result(rank=2, url="https://a.example/about-quokkas", title="Marsupials"),
    Result(rank=3, url="https://b.example/", title="Stretches"),
]
# The modification time of settings.json has the resolution of a kernel tick.
MTIME_RESOLUTION_SECONDS = 0.02


@contextmanager
def connect_browser(home, installation):
    endpoint = daemon_process.find_running_daemon(home)
    with open_socket(f"ws://127.0.0.1:{endpoint.port}/ws", proxy=None) as socket:
        client = DaemonClient(socket)
        client.send(
            Hello(protocol=1, token=endpoint.token, agent="firefox", installation=installation)
        )
        client.receive()
        yield client


def capture_search(query, site="google"):
    time.sleep(MTIME_RESOLUTION_SECONDS)
    events = make_search_events(query, time.time(), RESULTS, site)
    time.sleep(MTIME_RESOLUTION_SECONDS)
    return events


def deliver_backlog(home, events):
    """Send `events` as a protocol 1 extension without `installation`; return all stored queries."""
    with connect(home, agent="chromium") as client:
        client.record(events)
    return [
        row["query"] for row in query_database(home, "select query from pages order by opened_at")
    ]


def request_forget(home, **scope):
    daemon_process.send_control_request(
        daemon_process.find_running_daemon(home), "forget", ForgetScope(**scope)
    )


def report_drained(home, installation):
    with connect_browser(home, installation) as client:
        client.send(Drained(at=time.time()))
        return client.record([])


def find_files_containing(home, text):
    files = (path for path in home.root.rglob("*") if path.is_file())
    return [path.name for path in files if text.encode() in path.read_bytes().lower()]


@pytest.mark.parametrize("is_lifted", [True, False])
@pytest.mark.parametrize(
    ("name", "restricted", "default"),
    [
        ("paused_until", 2**34, 0),
        ("paused_sites", ["google"], []),
        ("excluded_words", ["KNEE"], []),
    ],
)
def test_restriction_outlasts_later_changes(home, daemon, name, restricted, default, is_lifted):
    backlog = capture_search("knee before")
    home.update_settings(**{name: restricted})
    backlog += capture_search("knee during")
    home.update_settings(self_test=True)
    backlog += capture_search("knee still during")
    home.update_settings(**{name: default} if is_lifted else {"self_test": False})
    backlog += capture_search("knee after")
    daemon_process.reload_daemon(home)
    assert deliver_backlog(home, backlog) == ["knee before", *["knee after"] * is_lifted]


def test_lifted_host_exclusion_filters_results_and_visits(home, daemon):
    home.update_settings(excluded_hosts=["clinic.example"])
    backlog = capture_search("knee")
    for result in RESULTS:
        backlog += make_visit_events(backlog[0].page, result, backlog[0].at)
    with connect(home) as client:
        client.send_request(ChangeSettings(changes={"excluded_hosts": []}))
    assert deliver_backlog(home, backlog) == ["knee"]
    assert len(query_database(home, "select * from visits")) == 2
    assert find_files_containing(home, "clinic") == []


@pytest.mark.parametrize("installation", ["profile", None])
def test_pause_ended_offline_keeps_later_searches(home, daemon, installation):
    home.update_settings(paused_until=2**34)
    daemon_process.reload_daemon(home)
    backlog = capture_search("during")
    with connect_browser(home, installation):
        pass
    capture_search("wait for the disconnection")
    ended_at = time.time() if installation else None
    backlog += capture_search("after")
    with connect_browser(home, installation) as client:
        client.send_request(ChangeSettings(changes={"paused_until": 0}, at=ended_at))
    assert deliver_backlog(home, backlog) == ["after"]


@pytest.mark.parametrize(
    ("scope", "expected_queries", "erased_text"),
    [
        ({"texts": ("Quokka",)}, ["tides", "quokkaish"], "quokkas"),
        ({"texts": ("uokk",), "inside_words": True}, ["tides"], "uokk"),
        ({"sites": ("bing",)}, ["quokkas diet", "quokkaish"], "tides"),
        ({"sites": ("clinic.example",)}, ["quokkas diet", "tides", "quokkaish"], "clinic"),
        ({"since": 1.0}, [], "quokka"),
        ({"until": 2.0**34}, [], "quokka"),
        ({"everything": True}, [], "quokka"),
    ],
)
def test_erasure_applies_to_the_backlog(home, daemon, scope, expected_queries, erased_text):
    backlog = capture_search("quokkas diet") + capture_search("tides", "bing")
    backlog += capture_search("quokkaish")
    request_forget(home, **scope)
    assert deliver_backlog(home, backlog) == expected_queries
    assert find_files_containing(home, erased_text) == []
    assert deliver_backlog(home, capture_search("quokka", "bing")) == [*expected_queries, "quokka"]


def test_erasure_before_a_time_keeps_later_searches(home, daemon):
    now = time.time()
    request_forget(home, until=now - DAY)
    backlog = make_search_events("old", now - 2 * DAY) + make_search_events("recent", now - HOUR)
    assert deliver_backlog(home, backlog) == ["recent"]


def test_erased_task_is_not_continued_by_the_backlog(home, daemon):
    stored = capture_search("quokka diet")
    deliver_backlog(home, stored)
    backlog = capture_search("quokka diet") + capture_search("tides")
    video = PageOpened(at=time.time(), page="a", site="youtube", surface="watch")
    backlog += [
        replace(video, source=stored[0].page),
        replace(video, page="b", source=backlog[0].page),
    ]
    request_forget(home, tasks=(query_database(home, "select id from tasks")[0]["id"],))
    assert deliver_backlog(home, backlog) == ["tides"]
    assert find_files_containing(home, "quokka diet") == []


def capture_watch(video_id, title):
    fields = {"at": time.time(), "page": f"page-{len(title)}"}
    return [
        PageOpened(**fields, site="youtube", surface="watch", url=WATCH_URL + video_id),
        Played(**fields, play=f"play-{len(title)}", video=Video(id=video_id), title=title),
    ]


def test_matching_video_leaves_no_url_in_one_batch_or_two(home, daemon):
    backlog = capture_watch("secretvid01", "Quokkas") + capture_watch("plainvideo1", "Tides")
    opened, played = capture_watch("secretvid02", "A quokka at home")
    request_forget(home, texts=("quokka",))
    deliver_backlog(home, [*backlog, opened])
    deliver_backlog(home, [played])
    assert find_files_containing(home, "secretvid") == []
    query = "select json_extract(body, '$.url') as url from events where type = 'page' order by id"
    assert query_database(home, query) == [
        {"url": WATCH_URL + "plainvideo1"},
        {"url": None},
    ]
    assert query_database(home, "select title from plays") == [{"title": "Tides"}]


def test_backlog_keeps_no_reference_to_a_rejected_result(home, daemon):
    video = Video(id="secretvid01", channel="Quokka TV")
    result = Result(rank=1, url=WATCH_URL + video.id, title="Episode 1", video=video)
    backlog = make_search_events("episode", time.time(), [result], "youtube")
    fields = {"at": backlog[0].at, "page": backlog[0].page}
    backlog += [
        Previewed(**fields, video=video.id, seconds=5),
        *make_visit_events(backlog[0].page, result, backlog[0].at - 100),
        HistoryCardShown(**fields, urls=[RESULTS[1].url, RESULTS[2].url]),
        HistoryEntryDismissed(**fields, url=RESULTS[1].url),
        *make_search_events("opening hours", time.time(), [], "quokka.example"),
    ]
    request_forget(home, texts=("quokka",))
    assert deliver_backlog(home, backlog) == ["episode"]
    assert find_files_containing(home, "secretvid") == find_files_containing(home, "quokka") == []
    assert query_database(home, "select url from history_card_entries") == [{"url": RESULTS[2].url}]


@pytest.mark.parametrize(
    ("scope", "expected_types"),
    [
        ({"everything": True}, []),
        ({"sites": ("youtube",)}, ["preference"]),
        ({"sites": ("youtube.com",)}, ["preference"]),
        ({"since": 1.0}, ["preference", "channel_preference"]),
    ],
)
def test_preferences_in_the_backlog_are_erased_as_in_the_log(home, daemon, scope, expected_types):
    backlog = [
        SitePreferred(at=time.time(), host="clinic.example", level="pin"),
        ChannelPreferred(at=time.time(), channel="Quokka TV", level="pin"),
    ]
    request_forget(home, **scope)
    deliver_backlog(home, backlog)
    rows = query_database(home, "select type from events order by id")
    assert [row["type"] for row in rows] == expected_types


def test_rules_are_deleted_once_every_known_browser_has_drained(home, daemon):
    report_drained(home, "first")
    report_drained(home, "second")
    request_forget(home, texts=("quokka",))
    assert report_drained(home, "first") == [Forgotten()]
    assert report_drained(home, "first") == []
    assert len(read_rules(home.backlog_rules_file).rules) == 1
    assert report_drained(home, "second") == [Forgotten()]
    assert read_rules(home.backlog_rules_file).rules == []


def test_expired_digests_are_replaced_by_a_time_rule(home):
    home.update_settings(excluded_words=["quokka"])
    home.update_settings(excluded_words=[])
    state = read_rules(home.backlog_rules_file)
    state.prune(time.time() + DIGEST_LIFETIME_SECONDS + 1)
    assert [(rule.phrases, rule.matches_all) for rule in state.rules] == [((), True)]


@pytest.mark.parametrize("inside_words", [False, True])
def test_hashed_matching_equals_plain_matching(inside_words):
    words = ["cat", "Cats", "vacation", "Łódź", "lodz", "it's", "e-mail", "東京", "京都", "a%20cat"]
    generator, hasher = random.Random(11), Hasher(b"key")
    for _ in range(500):
        phrase = " ".join(generator.choices([*words, "???"], k=generator.randint(1, 2)))
        text = generator.choice([" ", "-", ""]).join(generator.choices([*words, "???"], k=4))
        expected = PhraseMatcher([phrase], inside_words=inside_words).matches(text)
        hashed = hasher.hash_phrases([phrase], inside_words=inside_words)
        assert hasher.matches_phrase(hashed, text) == expected, (phrase, text)
