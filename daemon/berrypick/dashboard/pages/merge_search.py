"""The page that finds any task to merge with, by its words or its day."""

from datetime import date, datetime, time
from math import inf

from msgspec import Struct

from berrypick.dashboard.pages import PageRequest, TemplateValues, parse_form, register_page
from berrypick.dashboard.pages.task import load_task
from berrypick.protocol.fields import Id, Query
from berrypick.store import full_text_search, overview
from berrypick.tasks.task_cache import TaskCache
from berrypick.text.query_terms import parse_query_terms

_MAX_HITS = 1000
_MAX_TASKS_BY_WORDS = 50
_MAX_TASKS_BY_DAY = 500


class _MergeSearchParameters(Struct):
    task: Id
    text: Query = ""
    day: date | None = None


def _find_task_ids(request: PageRequest, search: _MergeSearchParameters) -> list[str]:
    """Return the tasks that have every word of `search.text`, and began on `search.day`."""
    start, end = 0.0, inf
    if search.day:
        day = min(max(search.day, date(1970, 1, 3)), date(3000, 1, 1))
        start, end = (datetime.combine(day, bound).timestamp() for bound in (time.min, time.max))
    query_terms = parse_query_terms(search.text)
    hits = full_text_search.search_events(request.db, "typed", query_terms, start, _MAX_HITS)
    matching_ids = dict.fromkeys(hit.task_id for hit in hits if hit.task_id)
    if not search.day:
        return list(matching_ids)[:_MAX_TASKS_BY_WORDS]
    start_times = overview.get_tasks_before(request.db, (end, ""), _MAX_TASKS_BY_DAY)
    return [
        task_id
        for task_id, started_at in start_times.items()
        if started_at >= start and (not search.text or task_id in matching_ids)
    ]


@register_page("merge-search")
def _build_merge_search_page(request: PageRequest) -> TemplateValues:
    search = parse_form(request.parameters, _MergeSearchParameters)
    task = load_task(TaskCache(request.db), search.task)
    candidate_ids = set(_find_task_ids(request, search)) - {task.id}
    return {
        "section": "tasks",
        "search": search,
        "summary": overview.get_task_summaries(request.db, [task.id])[0],
        "candidates": overview.get_task_summaries(request.db, candidate_ids),
    }
