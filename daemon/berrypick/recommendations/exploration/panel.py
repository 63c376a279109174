"""Builds the panel of a page's task, on request and never while creating advice."""

from collections import defaultdict
from dataclasses import dataclass

from berrypick.personalization.site_preferences import resolve_site_preferences
from berrypick.protocol.actions import Level
from berrypick.protocol.requests import Link, Panel, Step
from berrypick.recommendations.exploration.next_queries import select_next_queries
from berrypick.store import trails
from berrypick.store.database import Connection
from berrypick.tasks.model import Page, Task
from berrypick.text.terms import extract_key_terms
from berrypick.text.urls import canonicalize_url, get_host
from berrypick.text.vectors import embed_text


@dataclass(frozen=True)
class PanelParameters:
    max_earlier_tasks: int = 10
    max_steps: int = 100
    max_earlier_pages: int = 5
    min_read_seconds: float = 30
    min_related_query_cosine: float = 0.55


_PARAMETERS = PanelParameters()


def _get_earlier_task_ids(db: Connection, task: Task) -> list[str]:
    if task.tentative:
        return []
    return trails.get_earlier_tasks(db, task.thread, task.started_at, _PARAMETERS.max_earlier_tasks)


def _load_steps(db: Connection, searches: list[trails.PastSearch]) -> list[Step]:
    opened = defaultdict(list)
    for visit in trails.get_page_visits(db, [search.page for search in searches]):
        opened[visit.page].append(Link(url=visit.url, title=visit.title, seconds=visit.seconds))
    return [Step(query=s.query, at=s.at, opened=opened[s.page]) for s in searches]


def _create_step(page: Page) -> Step:
    opened = [Link(url=v.url, title=v.opened.title, seconds=v.dwell) for v in page.visits.values()]
    return Step(query=page.query, at=page.opened.at, opened=opened)


def _merge_steps(steps: list[Step]) -> list[Step]:
    """Merge consecutive steps with the same query, as from Back navigation or pagination."""
    merged: list[Step] = []
    for step in steps:
        if merged and step.query in ("", merged[-1].query):
            merged[-1].opened += step.opened
        elif step.query:
            merged.append(Step(query=step.query, at=step.at, opened=list(step.opened)))
    return merged


def _get_kept_links(db: Connection, task: Task, earlier: list[str]) -> list[Link]:
    last = {
        keep.url: (task_id, keep)
        for task_id, keep in trails.get_keep_events(db, [*earlier, task.id])
    }
    # For the current task, the cache is newer than the store.
    kept = {url: keep for url, (task_id, keep) in last.items() if keep.kept and task_id != task.id}
    return [Link(url=keep.url, title=keep.title) for keep in (kept | task.kept).values()]


def _was_read(link: Link) -> bool:
    return link.seconds is None or link.seconds >= _PARAMETERS.min_read_seconds


def _find_related_reading(db: Connection, page: Page, past_steps: list[Step]) -> list[Link]:
    """Return pages read at length in this thread or for similar queries, but not in this task."""
    query_vector = embed_text(page.query)
    related = [
        search
        for search in trails.find_searches_sharing_terms(
            db, extract_key_terms(page.query), page.task.started_at
        )
        if search.task != page.task.id
        and query_vector @ embed_text(search.query) >= _PARAMETERS.min_related_query_cosine
    ]
    links = [link for step in past_steps + _load_steps(db, related) for link in step.opened]
    links.sort(key=lambda link: -(link.seconds or 0))
    visited_keys = {canonicalize_url(visit.url) for visit in page.task.visits}
    useful: dict[str, Link] = {}
    for link in links:
        url_key = canonicalize_url(link.url)
        if _was_read(link) and url_key not in visited_keys:
            useful.setdefault(url_key, link)
    return list(useful.values())[: _PARAMETERS.max_earlier_pages]


def build_panel(
    db: Connection, page: Page, pending_preferences: dict[str, Level] | None = None
) -> Panel:
    """`pending_preferences` are site preferences that may not be committed yet."""
    task = page.task
    earlier = _get_earlier_task_ids(db, task)
    past_steps = _load_steps(db, trails.get_task_searches(db, earlier)[-_PARAMETERS.max_steps :])
    fruitful_steps = [
        step for step in past_steps if step.query and any(map(_was_read, step.opened))
    ]
    hosts = {get_host(result.url) for result in page.results.values()}
    return Panel(
        trail=_merge_steps(past_steps)
        + _merge_steps([_create_step(task_page) for task_page in task.pages]),
        earlier=_find_related_reading(db, page, past_steps),
        next_queries=select_next_queries(page, fruitful_steps),
        kept=_get_kept_links(db, task, earlier),
        note=task.note,
        preferences=resolve_site_preferences(db, hosts, pending_preferences or {}),
    )
