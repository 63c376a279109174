"""The in-memory tasks and the projections reduce the same events to the same values."""

from contextlib import closing, suppress

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from berrypick.dashboard.task_regrouping import merge_tasks, split_task
from berrypick.durations import DAY, HOUR
from berrypick.errors import BerrypickError
from berrypick.protocol.actions import Corrected, Kept, Note, Noted, Renamed
from berrypick.protocol.capture import (
    ListRead,
    ListShown,
    PageViewed,
    Result,
    VisitAttended,
    VisitLanded,
    VisitOpened,
)
from berrypick.protocol.video import Dismissed, Played, Video
from berrypick.store.database import open_database
from berrypick.store.reprojection import rebuild_projections
from berrypick.tasks.task_cache import TaskCache
from tests.support import Searcher

QUERIES = ["heat pump", "heat pump cost", "violin strings"]
URL = "https://site1.example/page"
URLS = [URL, "https://site1.example/", "https://site2.example/other"]

durations = st.sampled_from([0, 5, 60, 1700, 4000])
depths = st.sampled_from([0, 0.5, 1])
visit_ids = st.sampled_from(["v1", "v2"])
hops = st.integers(0, 1)
urls = st.sampled_from(URLS)
ranks = st.sampled_from([1, 1, 2, 20])
counts = st.integers(0, 3)
texts = st.sampled_from(["", "first", "second"])
results = st.builds(Result, rank=ranks, url=urls, title=texts, host_only=st.booleans())


def draw_fields(event_type, **fields):
    return st.tuples(st.just(event_type), st.fixed_dictionaries(fields))


operations = st.one_of(
    draw_fields("search", query=st.sampled_from(QUERIES)),
    draw_fields("merge", index=st.integers(0, 9)),
    draw_fields("split"),
    draw_fields(
        PageViewed,
        attended=durations,
        scroll_depth=depths,
        cards_passed=counts,
        seen=st.dictionaries(st.integers(1, 5), durations, max_size=2),
    ),
    draw_fields(ListRead, results=st.lists(results, max_size=2, unique_by=lambda r: r.rank)),
    draw_fields(ListShown, outcome=st.just("applied"), order=st.permutations([1, 2, 3])),
    draw_fields(VisitOpened, visit=visit_ids, url=urls, rank=st.none() | ranks),
    draw_fields(VisitLanded, visit=visit_ids, url=urls, hop=hops),
    draw_fields(
        VisitAttended,
        visit=visit_ids,
        seconds=durations,
        hop=hops,
        scroll_depth=st.none() | depths,
    ),
    draw_fields(
        Played,
        play=st.sampled_from(["p1", "p2"]),
        video=st.just(Video(id="v", duration=600)),
        seconds=durations,
        media_seconds=durations,
        background_seconds=durations,
        skips=counts,
        full_screen=st.booleans(),
    ),
    draw_fields(Dismissed, video=st.sampled_from(["a", "b"])),
    draw_fields(Corrected, intent=st.sampled_from([None, "lookup", "exploratory"])),
    draw_fields(Noted, note=st.builds(Note, what=texts)),
    draw_fields(Renamed, name=texts),
)
delays = st.sampled_from([1, 1, 90, 1000, 1801, 5 * HOUR, -600, -DAY])
histories = st.lists(st.tuples(delays, st.integers(0, 9), operations), min_size=10, max_size=40)


def regroup_tasks(searcher, function, *arguments):
    """Merge or split, then restart the engine as the daemon does."""
    searcher.advance_clock(0.125)
    try:
        function(searcher.engine.context, *arguments, searcher.now)
    finally:
        searcher.engine = Searcher(searcher.db).engine


def search_and_click(searcher, query):
    page = searcher.search(query)
    searcher.send_events(VisitOpened(at=searcher.now, page=page.id, visit="v1", url=URL, rank=1))
    return page.id


def run_history(searcher, history):
    page_ids = [search_and_click(searcher, QUERIES[0])]
    for delay, index, (operation, fields) in history:
        searcher.advance_clock(delay)
        task_cache = searcher.engine.task_cache
        page = task_cache.get_page(page_ids[index % len(page_ids)])
        if operation == "search":
            page_ids.append(search_and_click(searcher, fields["query"]))
        elif operation == "merge":
            other = task_cache.get_page(page_ids[fields["index"] % len(page_ids)])
            with suppress(BerrypickError):
                regroup_tasks(searcher, merge_tasks, page.task, other.task)
        elif operation == "split":
            with suppress(BerrypickError):
                regroup_tasks(searcher, split_task, page)
        else:
            play = {"play": page.id + fields["play"]} if operation is Played else {}
            searcher.send_events(operation(at=searcher.now, page=page.id, **fields | play))
    return page_ids


def assert_matches_views(db, page):
    def select(query, *parameters):
        return db.execute(query, parameters).fetchall()

    task, viewed = page.task, page.viewed or PageViewed(at=0, page=page.id)
    first_query = min(task.pages, key=lambda each: (each.opened.at, each.id)).query
    assert select(
        """select thread_id, started_at, ended_at, active_seconds, intent, correction, name, note
        from tasks where id = ?""",
        task.id,
    ) == [
        (
            task.thread,
            task.started_at,
            task.active_at,
            sum(end - start for start, end in task.periods),
            task.verdict.intent,
            task.correction,
            task.name or first_query,
            task.note and msgspec.json.encode(task.note).decode(),
        )
    ]
    assert select(
        "select task_id, attended_seconds, scroll_depth, cards_passed from pages where id = ?",
        page.id,
    ) == [(task.id, viewed.attended, viewed.scroll_depth, viewed.cards_passed)]
    assert select(
        """select engine_rank, url, title, shown_rank, seen_seconds from results
        where page_id = ? order by engine_rank""",
        page.id,
    ) == [
        (rank, result.url, result.title, page.shown_ranks.get(rank, rank), viewed.seen.get(rank, 0))
        for rank, result in sorted(page.results.items())
    ]
    assert select(
        """select id, opened_at, engine_rank, url, attended_seconds, scroll_depth from visits
        where page_id = ? order by id""",
        page.id,
    ) == [
        (visit_id, v.opened.at, v.opened.rank, v.url, v.seconds.get(0), v.scroll_depth)
        for visit_id, v in sorted(page.visits.items())
    ]
    assert select(
        """select id, seconds, media_seconds, background_seconds, skips, full_screen, watched
        from plays where page_id = ? order by id""",
        page.id,
    ) == [
        (
            p.play,
            p.seconds,
            p.media_seconds,
            p.background_seconds,
            p.skips,
            p.full_screen,
            p.watched,
        )
        for _, p in sorted(page.plays.items())
    ]
    first_play = select("select started_at from plays where id = ?", next(iter(page.plays), None))
    assert first_play == ([(page.first_play_at,)] if page.plays else [])
    dismissed = select("select video_id from derived_video_offers where page_id = ?", page.id)
    assert {video_id for (video_id,) in dismissed} == page.dismissed


def dump_tables(db):
    names = db.execute(
        """select name from pragma_table_list
        where type = 'table' and (name = 'events' or name glob 'derived_*')"""
    )
    return {name: db.execute(f"select * from {name}").fetchall() for (name,) in names.fetchall()}


@given(histories)
def test_memory_projections_and_rebuild_agree(history):
    with closing(open_database(None)) as db:
        searcher = Searcher(db)
        for page_id in run_history(searcher, history):
            assert_matches_views(db, searcher.engine.task_cache.get_page(page_id))
            assert_matches_views(db, TaskCache(db).get_page(page_id))
        expected = dump_tables(db)
        rebuild_projections(db)
        assert dump_tables(db) == expected


@given(st.lists(durations, min_size=1, max_size=4), st.integers(0, 4))
def test_memory_and_trail_keep_the_highest_hop_total(totals, landing_index):
    with closing(open_database(None)) as db:
        searcher = Searcher(db)
        page_id = search_and_click(searcher, QUERIES[0])
        hop = {"at": searcher.now, "page": page_id, "visit": "v1", "hop": 1}
        events = [VisitAttended(**hop, seconds=seconds) for seconds in totals]
        events.insert(landing_index, VisitLanded(**hop, url=URLS[1]))
        searcher.send_events(*events)
        assert searcher.engine.task_cache.get_page(page_id).visits["v1"].seconds == {1: max(totals)}
        assert db.execute("select attended_seconds from trail").fetchall() == [(max(totals),)]


def select_tasks(searcher, columns):
    return searcher.db.execute(f"select {columns} from tasks order by started_at").fetchall()


def test_click_on_old_tab_does_not_extend_task(searcher):
    page = searcher.search("heat pump")
    searcher.advance_clock(5 * HOUR)
    searcher.open_result(page, 1)
    assert select_tasks(searcher, "ended_at - started_at, active_seconds") == [(0, 0)]


@pytest.fixture
def page_ids(searcher):
    """Two tasks of two pages each, which last 600 and 300 seconds and are 68 hours apart."""
    ids = []
    for query, seconds in (("heat pump", 600), ("violin strings", 300)):
        ids.append(searcher.search(query).id)
        searcher.advance_clock(seconds - 5)
        ids.append(searcher.search(f"{query} cost").id)
        searcher.advance_clock(68 * HOUR)
    return ids


def merge_pages(searcher, *page_ids):
    regroup_tasks(
        searcher, merge_tasks, *(searcher.engine.task_cache.get_page(id_).task for id_ in page_ids)
    )


def split_at_page(searcher, page_id):
    regroup_tasks(searcher, split_task, searcher.engine.task_cache.get_page(page_id))


def annotate_task(searcher, page_id, text, intent):
    searcher.advance_clock(1)
    searcher.send_events(
        Renamed(at=searcher.now, page=page_id, name=text),
        Noted(at=searcher.now, page=page_id, note=Note(what=text)),
        Corrected(at=searcher.now, page=page_id, intent=intent),
    )


def select_annotations(searcher):
    return select_tasks(searcher, "name, json_extract(note, '$.what'), correction")


def test_merged_duration_excludes_gap(searcher, page_ids):
    merge_pages(searcher, page_ids[0], page_ids[2])
    assert select_tasks(searcher, "active_seconds") == [(900,)]


def test_merge_combines_annotations_and_split_restores_them(searcher, page_ids):
    annotate_task(searcher, page_ids[1], "Heating", "exploratory")
    annotate_task(searcher, page_ids[3], "Violin", None)
    for _ in range(2):
        merge_pages(searcher, page_ids[2], page_ids[0])
        assert select_annotations(searcher) == [
            ("Heating + Violin", "Heating\nViolin", "exploratory")
        ]
        split_at_page(searcher, page_ids[2])
        assert select_annotations(searcher) == [
            ("Heating", "Heating", "exploratory"),
            ("Violin", "Violin", None),
        ]


def test_edit_after_merge_survives_split(searcher, page_ids):
    annotate_task(searcher, page_ids[3], "Violin", "lookup")
    merge_pages(searcher, page_ids[0], page_ids[2])
    annotate_task(searcher, page_ids[3], "Shopping", "exploratory")
    split_at_page(searcher, page_ids[2])
    assert select_annotations(searcher) == [
        ("Shopping", "Shopping", "exploratory"),
        ("violin strings", None, None),
    ]


def test_split_leaves_annotations_on_original_task(searcher, page_ids):
    annotate_task(searcher, page_ids[1], "Heating", "repeat")
    split_at_page(searcher, page_ids[1])
    assert select_annotations(searcher)[:2] == [
        ("Heating", "Heating", "repeat"),
        ("heat pump cost", None, None),
    ]
    first, second, _ = select_tasks(searcher, "intent")
    assert first == ("repeat",) != second


def test_merge_rejects_conflicting_corrections(searcher, page_ids):
    annotate_task(searcher, page_ids[0], "Heating", "exploratory")
    annotate_task(searcher, page_ids[2], "Violin", "lookup")
    with pytest.raises(BerrypickError, match="exploratory and lookup"):
        merge_pages(searcher, page_ids[0], page_ids[2])
    assert len(select_annotations(searcher)) == 2


def test_regrouping_neither_drops_nor_restores_kept_results(searcher, page_ids):
    def get_kept_urls(page_id):
        return list(searcher.engine.task_cache.get_page(page_id).task.kept)

    for index, kept in ((0, True), (2, True), (3, False)):
        searcher.send_events(Kept(at=searcher.now, page=page_ids[index], url=URL, kept=kept))
    split_at_page(searcher, page_ids[3])
    assert get_kept_urls(page_ids[2]) == []
    merge_pages(searcher, page_ids[0], page_ids[3])
    assert get_kept_urls(page_ids[0]) == [URL]
