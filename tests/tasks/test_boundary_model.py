"""Tests the boundary model's weights, and links that come from result lists."""

import msgspec
import pytest

from berrypick.durations import DAY
from berrypick.engine import Engine
from berrypick.protocol.capture import Result
from berrypick.protocol.settings import Settings
from berrypick.tasks.boundary.model import BoundaryWeights, load_boundary_weights
from tests.support import make_search_events, run_cli

FIRST_QUERY, SECOND_QUERY = "crdt vs operational transformation", "automerge yjs"


def build_results(host, *titles):
    return [
        Result(rank=rank, url=f"https://{host}.example/{rank}", title=title)
        for rank, title in enumerate(titles, 1)
    ]


# The same two pages, each with a title that depends on the query.
FIRST_RESULTS = build_results("sync", "CRDT libraries", "A CRDT benchmark")
SECOND_RESULTS = build_results("sync", "Automerge compared", "Yjs timings")


def test_build_model_reproduces_the_shipped_weights(tmp_path):
    run_cli("build-model", "--boundary-out", tmp_path / "weights.json")
    built = msgspec.json.decode((tmp_path / "weights.json").read_bytes(), type=BoundaryWeights)
    expected = msgspec.structs.astuple(load_boundary_weights())
    assert msgspec.structs.astuple(built) == pytest.approx(expected, abs=0.05)


def test_query_taken_from_the_previous_list_continues_the_task(searcher):
    results = build_results("solar", "Passive solar design: attic foil and shading")
    first = searcher.search("passive solar design", results)
    assert searcher.search("attic foil").task is first.task


def test_site_name_in_the_previous_list_does_not_link(searcher):
    first = searcher.search("tide tables", build_results("wikipedia", "Tide table - Wikipedia"))
    assert searcher.search("wikipedia").task.thread != first.task.thread


def test_shared_results_link_the_thread(searcher):
    first = searcher.search(FIRST_QUERY, FIRST_RESULTS)
    assert searcher.search(SECOND_QUERY, SECOND_RESULTS).task.thread == first.task.thread


def test_shared_results_that_match_neither_query_do_not_link(searcher):
    results = build_results("trending", "Celebrity news", "Match highlights")
    first = searcher.search(FIRST_QUERY, results)
    assert searcher.search(SECOND_QUERY, results).task.thread != first.task.thread


def search_with_linking_list(searcher, site="google"):
    return searcher.search(
        SECOND_QUERY, build_results("libraries", f"Yjs, Automerge: {FIRST_QUERY}"), site=site
    )


def test_list_moves_its_page_to_the_earlier_task_in_cache_and_store(searcher):
    first = searcher.search(FIRST_QUERY)
    second = search_with_linking_list(searcher)
    assert first.task.pages == [first, second]
    assert second.task.verdict.task == first.id
    assert list(searcher.db.execute("select id from tasks")) == [(first.id,)]
    assert len(searcher.engine.get_site_page(second, searcher.now).task.pages) == 2
    restarted = Engine(searcher.db, Settings(), None)
    page = restarted.task_cache.get_page(second.id)
    assert page.task.periods == first.task.periods
    assert len(restarted.get_site_page(page, searcher.now + 1).task.pages) == 2


def test_list_does_not_link_site_tasks_across_sites(searcher):
    first = searcher.search(FIRST_QUERY, site="bing")
    second = search_with_linking_list(searcher)
    assert second.task is first.task
    assert len(searcher.engine.get_site_page(second, searcher.now).task.pages) == 1


def test_uncommitted_move_does_not_reload_the_removed_task(searcher):
    first = searcher.search(FIRST_QUERY)
    results = build_results("libraries", f"Yjs, Automerge: {FIRST_QUERY}")
    opened, list_read = make_search_events(SECOND_QUERY, searcher.now + 5, results)
    searcher.send_events(opened)
    searcher.engine.handle_event(list_read)
    assert searcher.engine.task_cache.get_recent_tasks(opened.at) == [first.task]


def test_stored_list_resumes_a_thread_after_days(searcher):
    results = build_results("sync", "CRDT garbage collection: tombstones in text editors")
    first = searcher.search("crdt text editor tutorial", results)
    searcher.advance_clock(5 * DAY)
    searcher.engine = Engine(searcher.db, Settings(), None)
    assert searcher.search("crdt garbage collection").task.thread == first.task.thread
