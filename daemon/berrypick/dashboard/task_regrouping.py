"""Merges and splits tasks by appending `Placed` events. Earlier assignments stay in the log."""

from typing import NamedTuple

from berrypick.dashboard.trail import sort_pages
from berrypick.errors import BerrypickError
from berrypick.intent.classifier import IntentClassifier
from berrypick.protocol.decisions import Placed, Verdict
from berrypick.store import log
from berrypick.store.overview import count_thread_tasks
from berrypick.tasks.annotations import (
    Annotations,
    build_annotation_events,
    merge_annotations,
    split_annotations,
)
from berrypick.tasks.context import EngineContext
from berrypick.tasks.model import Page, Task
from berrypick.tasks.segmentation import MAX_TASK_PAGES
from berrypick.tasks.task_cache import TaskCache


class _PageGroup(NamedTuple):
    pages: list[Page]
    thread: str
    annotations: Annotations


def _reassign_pages(context: EngineContext, at: float, *groups: _PageGroup) -> list[Verdict]:
    """Assign each of `groups` to its own task, and return the recomputed verdicts."""
    db = context.db
    for pages, thread, _ in groups:
        log.append_events(
            db, [Placed(at=at, page=page.id, task=pages[0].id, thread=thread) for page in pages]
        )
    for pages, _, annotations in groups:
        if task := TaskCache(db).get_task(pages[0].id):
            log.append_events(db, build_annotation_events(task, annotations, at))
    task_cache = TaskCache(db)
    classifier = IntentClassifier(
        EngineContext(db, task_cache, context.settings, context.models_directory)
    )
    last_pages = filter(None, (task_cache.get_page(group.pages[-1].id) for group in groups))
    verdicts = [classifier.compute_verdict(page, at) for page in last_pages]
    log.append_events(db, verdicts)
    return verdicts


def merge_tasks(context: EngineContext, first: Task, second: Task, at: float) -> list[Verdict]:
    """Merge `first` and `second` at time `at`, into the thread that has more tasks."""
    if first is second:
        raise BerrypickError("These are one task already.")
    pages = sorted(first.pages + second.pages, key=lambda page: page.opened.at)
    if len(pages) > MAX_TASK_PAGES:
        raise BerrypickError(
            f"Together they have {len(pages)} pages, and a task holds at most {MAX_TASK_PAGES}."
        )
    thread_owner = max(
        first,
        second,
        key=lambda task: (count_thread_tasks(context.db, task.thread), -task.started_at),
    )
    annotations = merge_annotations(sorted((first, second), key=lambda task: task.started_at))
    return _reassign_pages(context, at, _PageGroup(pages, thread_owner.thread, annotations))


def split_task(context: EngineContext, page: Page, at: float) -> list[Verdict]:
    """Move `page` and the later pages of its task to a new task in a new thread."""
    pages = sort_pages(page.task)
    split_index = pages.index(page)
    if not split_index:
        raise BerrypickError("A task begins at this page already.")
    # After a merge the thread id may be `page.id`, which the new task needs for its own thread.
    thread = pages[0].id if page.task.thread == page.id else page.task.thread
    events = list(log.get_task_events(context.db, page.task.id))
    head, tail = split_annotations(page.task, events, pages[split_index:])
    return _reassign_pages(
        context,
        at,
        _PageGroup(pages[:split_index], thread, head),
        _PageGroup(pages[split_index:], page.id, tail),
    )
