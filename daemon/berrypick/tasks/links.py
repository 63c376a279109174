"""Finds the earlier searches that a new search may continue, and scores them."""

from collections.abc import Mapping
from heapq import nlargest
from operator import attrgetter

from berrypick.store.tasks import (
    EarlierSearch,
    find_searches_with_term,
    get_last_searches,
    get_page_results,
)
from berrypick.tasks.boundary.list_features import ListSummary, summarize_list
from berrypick.tasks.boundary.model import score_queries
from berrypick.tasks.model import Task
from berrypick.tasks.parameters import SEGMENTATION
from berrypick.tasks.task_cache import LinkCandidate, TaskCache
from berrypick.text.terms import extract_key_terms


def _get_task_searches(task: Task, cutoff: float) -> list[EarlierSearch]:
    """Return the first and the latest searches of `task` up to `cutoff` (Unix time)."""
    pages = [page for page in task.pages if page.query and page.opened.at <= cutoff]
    return [
        EarlierSearch(page.query, page.opened.at, page.id, task.id, task.thread, task.tentative)
        for page in pages[:1] + pages[1:][-SEGMENTATION.max_compared_pages :]
    ]


def _retrieve_earlier_searches(
    task_cache: TaskCache, recent_tasks: list[Task], query: str, at: float, use_store: bool
) -> list[EarlierSearch]:
    """Return the latest searches up to `at`, and some sharing a term with `query`, oldest first."""
    searches = []
    if use_store:
        searches += get_last_searches(task_cache.db, at, SEGMENTATION.max_ended_tasks)
        for term in extract_key_terms(query):
            searches += find_searches_with_term(task_cache.db, term, at)
    # The cache is ahead of the store, so its version of a page replaces the stored one.
    for task in recent_tasks:
        searches += _get_task_searches(task, at)
    by_page = {search.page: search for search in searches if search.at <= at}
    return sorted(by_page.values(), key=lambda search: (search.at, search))


def _summarize_earlier_list(task_cache: TaskCache, search: EarlierSearch) -> ListSummary:
    page = task_cache.get_cached_page(search.page)
    results = page.results.values() if page else get_page_results(task_cache.db, search.page)
    return summarize_list(search.query, results)


def find_link_candidates(
    task_cache: TaskCache,
    recent_tasks: list[Task],
    open_tasks: Mapping[str, Task],
    query: str,
    at: float,
    use_store: bool,
) -> list[LinkCandidate]:
    """Return the candidates for a search for `query` at `at`, oldest first."""
    earlier = _retrieve_earlier_searches(task_cache, recent_tasks, query, at, use_store)
    latest = {(search.query, search.task): search for search in earlier}
    candidates = [
        LinkCandidate(search, score_queries(query, search.query), search.task in open_tasks)
        for search in earlier
        if latest[search.query, search.task] is search
    ]
    best = nlargest(SEGMENTATION.max_compared_lists, candidates[:-1], attrgetter("query_score"))
    for candidate in candidates[-1:] + best:
        if candidate.is_open or candidate.query_score >= SEGMENTATION.min_current_task_score:
            candidate.summary = _summarize_earlier_list(task_cache, candidate.search)
    return candidates
