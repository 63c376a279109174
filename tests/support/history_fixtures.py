"""A short history with every event type, and helpers that inspect a home."""

import json
from contextlib import closing
from urllib.parse import quote, quote_plus

from berrypick.durations import DAY
from berrypick.engine import Engine
from berrypick.protocol.actions import Corrected, Kept, Note, Noted, Renamed, SitePreferred
from berrypick.protocol.blocks import Citation, CitationsRead
from berrypick.protocol.capture import (
    ListRead,
    ListShown,
    PageOpened,
    PageViewed,
    Result,
    VisitAttended,
    VisitLanded,
    VisitOpened,
)
from berrypick.protocol.video import Channel, Played, Subscribed, Video, Watched
from berrypick.store.database import open_database, open_transaction
from tests.support import (
    NEW_YEAR,
    make_results,
    make_search_events,
    make_visit_events,
    query_database,
)


def store_events(home, events, path=None):
    with closing(open_database(path or home.create().database_path)) as db, open_transaction(db):
        engine = Engine(db, home.load_settings(), None)
        for event in events:
            engine.record_event(event)


def make_search_with_visit(query, at=NEW_YEAR, results=None, opened_rank=None, site="google"):
    """Return the events of a search and, if `opened_rank` is set, of a 60-second visit to it."""
    events = make_search_events(query, at, results, site)
    if opened_rank:
        events += make_visit_events(events[0].page, events[1].results[opened_rank - 1], at + 5)
    return events


def make_all_event_types(at=NEW_YEAR + 0.125):
    results = make_results(3)
    results[2] = Result(rank=3, url="https://wrapped.example/", snippet="=1+1 <b>", host_only=True)
    video = Video(id="mossVideo01", channel="Fern Films", duration=300)
    watch_url = "https://www.youtube.com/watch?v=mossVideo01"
    return [
        PageOpened(at=at, page="a", site="bing", query="moss types", url="https://b.example/?q=m"),
        ListRead(at=at + 0.3, page="a", results=results, signals=["questions"]),
        ListShown(at=at + 0.4, page="a", outcome="applied", order=[2, 1, 3]),
        PageViewed(
            at=at + 4,
            page="a",
            scroll_depth=0.5,
            attended=4,
            seen={1: 2.5, 2: 3},
            ai_answer_seconds=1.5,
        ),
        CitationsRead(
            at=at + 4.5,
            page="a",
            citations=[Citation(url="https://cited.example/", title="Bryophytes", host_only=True)],
        ),
        ListRead(at=at + 5, page="a", results=[Result(rank=4, url="https://late.example/")]),
        VisitOpened(at=at + 6, page="a", visit="v", url=results[2].url, rank=3, how="middle"),
        VisitLanded(at=at + 7, page="a", visit="v", url="https://wrapped.example/real"),
        VisitAttended(at=at + 40, page="a", visit="v", seconds=33, scroll_depth=0.9),
        VisitLanded(at=at + 41, page="a", visit="v", url="https://onward.example", hop=1),
        VisitAttended(at=at + 60, page="a", visit="v", seconds=19, hop=1, left=True),
        VisitOpened(at=at + 61, page="a", visit="w", url=results[0].url, how="offer"),
        VisitOpened(
            at=at + 61.25,
            page="a",
            visit="x",
            url="https://cited.example/",
            title="Bryophytes",
            block="ai_overview",
            host_only=True,
        ),
        VisitLanded(at=at + 61.5, page="a", visit="x", url="https://cited.example/real"),
        Noted(at=at + 62, page="a", note=Note(what="a garden wall", why="it is bare")),
        Kept(at=at + 63, page="a", url=results[0].url, title="Result 1"),
        Renamed(at=at + 64, page="a", name="Wall"),
        SitePreferred(at=at + 65, page="a", host="site2.example", level="lower"),
        PageOpened(at=at + 70, page="b", site="bing", query="moss types", page_number=2),
        ListRead(at=at + 70, page="b", status="challenge"),
        PageOpened(
            at=at + 80, page="c", site="youtube", surface="watch", url=watch_url, source="b"
        ),
        Played(at=at + 180, page="c", play="p", video=video, title="Moss", seconds=90),
        *make_search_with_visit("tide table", at + DAY, opened_rank=2),
        Corrected(at=at + DAY + 100, page="a", intent="exploratory"),
        *make_search_with_visit("tide table", at + 2 * DAY, opened_rank=2),
        *make_search_with_visit("tide table", at + 3 * DAY),
        Watched(at=at + 4 * DAY, play="q", video=Video(id="oldVideo001"), title="Lichen"),
        Subscribed(at=at + 4 * DAY, channels=[Channel(name="Fern Films"), Channel(name="Oak TV")]),
    ]


def read_views(home):
    names = [
        row["name"]
        for row in query_database(home, "select name from sqlite_schema where type = 'view'")
    ]
    return {name: sorted(query_database(home, f"select * from {name}"), key=repr) for name in names}


def query_column(home, query):
    return [next(iter(row.values())) for row in query_database(home, query)]


def find_files_containing(home, text):
    """Return the names of the files in `home` that contain `text`, in any case or encoding."""
    encodings = {text, quote(text), quote_plus(text), json.dumps(text)[1:-1]}
    encodings = {
        case(encoding).encode().lower()
        for encoding in encodings
        for case in (str, str.lower, str.upper)
    }
    contents = {path: path.read_bytes().lower() for path in home.root.rglob("*") if path.is_file()}
    return [
        path.name
        for path, content in contents.items()
        if any(encoding in content for encoding in encodings)
    ]
