"""Assigns a new page to a task and a thread, and revises that when its list arrives."""

from operator import attrgetter
from typing import NamedTuple

from berrypick.protocol.capture import PageOpened
from berrypick.protocol.decisions import Placed
from berrypick.store.tasks import EarlierSearch
from berrypick.tasks.boundary.list_features import ListSummary, summarize_list
from berrypick.tasks.boundary.model import (
    compute_same_need_logit,
    load_boundary_weights,
    score_lists,
)
from berrypick.tasks.browsing import find_browsing_task, find_entry_page_task
from berrypick.tasks.links import find_link_candidates
from berrypick.tasks.model import Page, Task
from berrypick.tasks.parameters import SEGMENTATION
from berrypick.tasks.task_cache import LinkCandidate, TaskCache
from berrypick.text.terms import get_query_key

# Bounds the cost of one verdict. Further pages start a new task in the same thread.
MAX_TASK_PAGES = 100


class _Link(NamedTuple):
    """A link to `candidate`. One that is not `is_strong` shares the thread but not the task."""

    is_strong: bool
    priority: float
    candidate: LinkCandidate


def _score_suggestion(query: str, previous_page: Page | None) -> float:
    """Return the evidence from `query` being a related search or question of `previous_page`."""
    suggestions = previous_page.suggestions if previous_page else ()
    is_suggested = any(get_query_key(item.query) == get_query_key(query) for item in suggestions)
    return load_boundary_weights().mention * is_suggested


def _find_best_link(
    task_cache: TaskCache, opened: PageOpened, summary: ListSummary, candidates: list[LinkCandidate]
) -> _Link | None:
    if not candidates:
        return None
    links, previous = [], candidates[-1].search
    previous_page = task_cache.get_cached_page(previous.page)
    # Time spent reading the previous search's results is no sign that its need has ended.
    visits = previous_page.visits.values() if previous_page else ()
    reading_seconds = sum(visit.dwell or 0 for visit in visits)
    for candidate in candidates:
        search, score = candidate.search, candidate.query_score
        if search is previous:
            score += _score_suggestion(opened.query or "", previous_page)
        if candidate.summary is not None:
            score += score_lists(opened.query or "", summary, search.query, candidate.summary)
        if score < SEGMENTATION.min_tentative_score:
            continue
        is_current_task = search.task == previous.task
        if is_current_task:
            threshold = SEGMENTATION.min_current_task_score
        elif candidate.is_open:
            threshold = SEGMENTATION.min_open_task_score
        else:
            threshold = SEGMENTATION.min_ended_task_score
        # The current thread was last active at the previous search, whichever query matches.
        is_current_thread = search.thread == previous.thread
        gap_seconds = opened.at - (
            previous.at + reading_seconds if is_current_thread else search.at
        )
        logit = compute_same_need_logit(score, gap_seconds)
        if logit > 0 and score >= threshold:
            logit += SEGMENTATION.current_task_bonus * is_current_task
            logit += SEGMENTATION.open_task_bonus * candidate.is_open
            links.append(_Link(True, logit, candidate))
        elif logit > 0 and is_current_thread:
            links.append(_Link(False, logit + SEGMENTATION.tentative_bonus, candidate))
    return max(links, key=attrgetter("priority"), default=None)


def _start_task(opened: PageOpened, thread: str | None = None, tentative: bool = False) -> Placed:
    page = opened.page
    return Placed(at=opened.at, page=page, task=page, thread=thread or page, tentative=tentative)


def _continue_task(opened: PageOpened, task: Task) -> Placed:
    assignment = _start_task(opened, task.thread, task.tentative)
    if task.is_open(opened.at) and len(task.pages) < MAX_TASK_PAGES:
        assignment.task = task.id
    return assignment


def _matches_rest_of_thread(search: EarlierSearch, candidates: list[LinkCandidate]) -> bool:
    """Whether the new query is also related to another task in the thread of `search`."""
    return any(
        candidate.search.thread == search.thread
        and candidate.search.task != search.task
        and candidate.query_score >= SEGMENTATION.min_tentative_score
        for candidate in candidates
    )


def _follow_link(
    task_cache: TaskCache, opened: PageOpened, link: _Link, candidates: list[LinkCandidate]
) -> Placed:
    search = link.candidate.search
    if not link.is_strong:
        return _start_task(opened, search.thread, tentative=True)
    if link.candidate.is_open and (task := task_cache.get_task(search.task)):
        return _continue_task(opened, task)
    is_resumed = search.task != candidates[-1].search.task
    if search.tentative and is_resumed and not _matches_rest_of_thread(search, candidates):
        # Continuing a tentative thread would chain unrelated needs together.
        return _start_task(opened, search.task)
    return _start_task(opened, search.thread, search.tentative)


def assign_task(
    task_cache: TaskCache, opened: PageOpened, since: float = 0, *, use_store: bool = True
) -> Placed:
    """Return the task and thread of `opened`. No task started before `since` is continued.

    If `use_store` is false, only the recent tasks in `task_cache` are compared.
    """
    query, at = opened.query, opened.at
    recent_tasks = task_cache.get_recent_tasks(at)
    open_tasks = {
        task.id: task for task in recent_tasks if task.is_open(at) and task.started_at >= since
    }
    if not query or query.isspace():
        task = find_browsing_task(task_cache, opened, list(open_tasks.values()))
        return _continue_task(opened, task) if task else _start_task(opened)
    candidates = find_link_candidates(task_cache, recent_tasks, open_tasks, query, at, use_store)
    link = _find_best_link(task_cache, opened, {}, candidates)
    if not (link and link.is_strong):
        if task := find_entry_page_task(opened, list(open_tasks.values())):
            return _continue_task(opened, task)
        task_cache.set_link_candidates(opened.page, candidates)
    return _follow_link(task_cache, opened, link, candidates) if link else _start_task(opened)


def revise_assignment(task_cache: TaskCache, page: Page, at: float) -> Placed | None:
    """Move `page` to an earlier task or thread if its first list links it to one.

    Only a page that had no strong link, and is alone in a task still unused, can move. Return the
    new assignment, made at `at`, or None if nothing changed.
    """
    candidates, task = task_cache.pop_link_candidates(page.id), page.task
    was_used = page.visits or page.plays or task.kept or task.correction or task.note or task.name
    if not candidates or len(task.pages) > 1 or was_used:
        return None
    if not (summary := summarize_list(page.query, page.results.values())):
        return None
    if not (link := _find_best_link(task_cache, page.opened, summary, candidates)):
        return None
    assignment = _follow_link(task_cache, page.opened, link, candidates)
    previous = (task.id, task.thread, task.tentative)
    if (assignment.task, assignment.thread, assignment.tentative) == previous:
        return None
    assignment.at = at
    task_cache.move_page(page, assignment)
    return assignment
