from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from berrypick.durations import DAY
from berrypick.protocol.actions import Kept, Note, Noted, Renamed
from berrypick.protocol.capture import Result, VisitLanded, VisitOpened
from berrypick.protocol.video import Video, Watched
from berrypick.retrieval.search import find_played_videos
from berrypick.store.database import open_database
from berrypick.text.query_terms import highlight_matches, parse_query_terms
from tests.retrieval.history import History, make_url, needs_encoder
from tests.support import Searcher


@pytest.mark.parametrize(
    ("stored", "search_text", "expected_highlights"),
    [
        ("Crème Brûlée", "creme brulee", "Crème|Brûlée"),
        ("creme", "CRÈME", "creme"),
        ("Straße", "strasse", "Straße"),
        ("İstanbul", "istanbul", "İstanbul"),
        ("ferries to mull", "mull ferr", "ferr|mull"),
        ("c++ or c#", "C++", "c++"),
        ("東京の天気予報", "天気", "天気"),
        ("東京の天気予報", "の天気予", "の天気予"),
        ("東京の天気予報", "京", "京"),
        ("東京の天気予報", "報", "報"),
        ("北京烤鸭的做法", "烤鸭 北京", "北京烤鸭"),
        ("iPhone15の価格", "価格 iphone", "iPhone|価格"),
        ("ガイド", "ｶﾞｲﾄﾞ", "ガイド"),
        ("서울에서 부산까지", "서울", "서울"),
        ("Погода в Москве", "москв", "Москв"),
        ("हिन्दी समाचार", "समाचार", "समाचार"),
        ("ร้านอาหารไทย", "อาหาร", "อาหาร"),
        ("طقس القاهرة", "القاهرة", "القاهرة"),
        ("🍓 jam", "🍓", "🍓"),
        ("cats AND dogs", 'AND "dogs', "AND|dogs"),
        ("near: a b", "NEAR(a b)*", "near|a|b"),
        ("=SUM(A1)", "=SUM(A1)", "SUM|A1"),
    ],
)
def test_text_is_matched_and_highlighted_in_any_script(
    history, without_encoder, stored, search_text, expected_highlights
):
    history.add_search("x1", {stored: 60, "other words": 60})
    history.add_search("x2", {stored + " 2": None})
    assert history.search_titles(search_text) == [stored, stored + " 2"]
    fragments = highlight_matches(stored, parse_query_terms(search_text))
    assert "|".join(fragment for fragment, is_match in fragments if is_match) == expected_highlights


@pytest.mark.parametrize("search_text", ["", "*", "NOT mice", "stems:mice", "京都", "+video"])
def test_query_text_is_never_an_fts_operator(history, without_encoder, search_text):
    history.add_search("x1", {"cats 東京": 60})
    assert history.search_titles(search_text) == []


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(max_size=30) | st.text("\"'*^:(){}+-#_ aOR\x00é京ำ\u0301", max_size=12))
def test_any_title_with_a_word_finds_itself(without_encoder, text):
    with closing(open_database(None)) as db:
        history = History(Searcher(db))
        history.add_search("x1", {text: 60})
        assert history.search_titles(text) == [text] * bool(parse_query_terms(text))
    assert "".join(piece for piece, _ in highlight_matches(text, parse_query_terms(text))) == text


@pytest.mark.parametrize(
    ("search_text", "expected_title"),
    [
        ("mediteranean diet", "The Mediterranean diet"),
        ("meditrranean", "The Mediterranean diet"),
        ("soup recipes", "A lentil soup recipe"),
        ("lnetil", "A lentil soup recipe"),
        ("crdt optimisation", "CRDT optimization"),
        ("len", "A lentil soup recipe"),
    ],
)
def test_stems_typos_and_prefixes_match(history, each_encoder_state, search_text, expected_title):
    for title in ("The Mediterranean diet", "A lentil soup recipe", "CRDT optimization"):
        history.add_search("x1", {title: 60})
    assert history.search_titles(search_text)[0] == expected_title


@needs_encoder
def test_paraphrases_match_by_meaning(history):
    for title in ("Getting stains out of a sofa", "Compare car cover quotes", "Tide times"):
        history.add_search("x1", {title: 60})
    assert history.search_titles("clean couch") == ["Getting stains out of a sofa"]
    assert history.search_titles("auto insurance") == ["Compare car cover quotes"]


def test_page_is_found_by_snippet_url_query_name_and_note(history, without_encoder):
    page = history.add_search("walrus", {"Page": 60}, host="otter.example", snippet="penguin")
    common_fields = {"at": history.searcher.now, "page": page.id}
    history.searcher.send_events(
        Renamed(**common_fields, name="badger"),
        Noted(**common_fields, note=Note(what="ferret")),
        Noted(**common_fields, note=Note(why="weasel")),
    )
    for word in ("walrus", "otter", "penguin", "badger", "weasel"):
        assert history.search_titles(word) == ["Page"], word
    assert history.search_titles("ferret") == []


def test_usage_orders_equal_matches_and_listed_results_come_last(history, without_encoder):
    page = history.add_search(
        "x1", {"Kiln a1": None, "Kiln b1": 2, "Kiln c1": 20, "Kiln d1": 280, "Kiln e1": 280}
    )
    history.add_search("x1", {"Kiln d1": 280, "Other": 60})
    assert history.search_titles("kiln") == [f"Kiln {name}1" for name in "edcba"]
    history.searcher.send_events(
        Kept(at=history.searcher.now, page=page.id, url=make_url("Kiln d1"))
    )
    assert history.search_titles("kiln")[0] == "Kiln d1"


def test_filters_select_time_site_and_kind(history, each_encoder_state):
    history.add_search("x1", {"Kiln plans": 60, "Kiln bricks": None}, host="docs.old.example")
    history.add_search("x2", {"Kiln firing": 60}, gap_seconds=9 * DAY, host="bold.example")
    now = history.searcher.now
    history.searcher.send_events(Watched(at=now, play="p", video=Video(id="v"), title="Kiln tour"))
    assert set(history.search_titles("kiln", since=now - DAY)) == {"Kiln firing", "Kiln tour"}
    assert history.search_titles("kiln", host="old.example") == ["Kiln plans", "Kiln bricks"]
    assert history.search_titles("kiln", kind="watched") == ["Kiln tour"]
    assert history.search_titles("kiln", kind="listed") == ["Kiln bricks"]
    assert history.search_titles("kiln", kind="kept") == []


def test_host_only_result_is_indexed_at_its_landing_url(history):
    result = Result(rank=1, url="https://a.example/", title="Kiln plans", host_only=True)
    page = history.searcher.search("x1", [result])
    common_fields = {"at": history.searcher.now, "page": page.id, "visit": "v"}
    history.searcher.send_events(
        VisitOpened(**common_fields, url=result.url, rank=1),
        VisitLanded(**common_fields, url="https://a.example/plans"),
    )
    assert history.search_entries("kiln")[0].url == "https://a.example/plans"


def test_played_videos_match_by_title_and_channel_only(history):
    history.add_search("x1", {"Dovetail joints": 60})
    video = Video(id="v", channel="Shed Works")
    history.searcher.send_events(Watched(at=1, play="p", video=video, title="Cutting dovetails"))
    (match,) = find_played_videos(history.db, "shed dvoetails", 5)
    assert match.document.video_id == "v"
    assert find_played_videos(history.db, "joints", 5) == []
