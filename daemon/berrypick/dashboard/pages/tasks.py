"""The Tasks page: threads to resume, then a paginated timeline of tasks by day."""

from datetime import date, datetime, time, timedelta
from itertools import groupby, pairwise
from math import inf
from typing import NamedTuple
from urllib.parse import urlencode

from msgspec import Struct

from berrypick.dashboard.pages import PageRequest, TemplateValues, parse_form, register_page
from berrypick.dashboard.resumable_threads import find_resumable_threads
from berrypick.durations import DAY
from berrypick.protocol.fields import VerdictIntent
from berrypick.store import overview
from berrypick.store.overview import VERDICT_INTENTS, TaskSummary

_MAX_LISTED_DAYS = 7
_MAX_LISTED_TASKS = 150
_CHART_DAY_COUNT = 56


class _TimelineParameters(Struct):
    """The list starts at the end of `day` if given, or else before the cursor (`at`, `id`)."""

    intent: VerdictIntent | None = None
    day: date | None = None
    at: float = inf
    id: str = ""


class TaskInterval(NamedTuple):
    """A task with its start and end as fractions of its day, from 0 to 1."""

    task: TaskSummary
    start: float
    end: float


def _get_day_start(day: date) -> float:
    return datetime.combine(day, time()).timestamp()


def _compute_interval(task: TaskSummary) -> TaskInterval:
    started_at = datetime.fromtimestamp(task.started_at)
    start = (started_at - datetime.combine(started_at, time())).total_seconds() / DAY
    return TaskInterval(task, start, min(1, start + task.active_seconds / DAY))


def _group_ids_by_day(start_times: dict[str, float]) -> list[list[str]]:
    """Return the task ids of each complete day. A day is truncated only if it fills the page."""
    days = [
        list(ids)
        for _, ids in groupby(start_times, lambda id_: date.fromtimestamp(start_times[id_]))
    ]
    if len(start_times) > _MAX_LISTED_TASKS:
        days = days[:-1] or [days[0][:-1]]
    return days[:_MAX_LISTED_DAYS]


def _build_chart(request: PageRequest, listed_day: date) -> TemplateValues:
    """Count tasks by day and intent, for the latest weeks or those that include `listed_day`."""
    last = date.fromtimestamp(request.now)
    if not 0 <= (last - listed_day).days < _CHART_DAY_COUNT:
        last = listed_day + timedelta(_MAX_LISTED_DAYS)
    days = [last - timedelta(offset) for offset in range(_CHART_DAY_COUNT - 1, -2, -1)]
    counts = [
        overview.count_intents_between(request.db, *bounds)
        for bounds in pairwise(map(_get_day_start, days))
    ]
    return {
        "days": days[:-1],
        "lanes": {intent: [day[intent] for day in counts] for intent in VERDICT_INTENTS},
        "highest": max(1, *(count for day in counts for count in day.values())),
    }


@register_page("tasks")
def _build_tasks_page(request: PageRequest) -> TemplateValues:
    parameters = parse_form(request.parameters, _TimelineParameters)
    cursor = (parameters.at, parameters.id)
    if parameters.day:
        cursor = (
            _get_day_start(
                min(max(parameters.day, date(1970, 1, 2)), date(3000, 1, 1)) + timedelta(1)
            ),
            "",
        )
    start_times = overview.get_tasks_before(
        request.db, cursor, _MAX_LISTED_TASKS + 1, parameters.intent
    )
    days = [overview.get_task_summaries(request.db, ids) for ids in _group_ids_by_day(start_times)]
    days = [tasks for tasks in days if tasks]
    next_page_query = None
    if days and sum(map(len, days)) < len(start_times):
        last = days[-1][-1]
        next_page_query = urlencode(
            {"at": last.started_at, "id": last.id, "intent": parameters.intent or ""}
        )
    is_unfiltered = parameters == _TimelineParameters()
    return {
        "parameters": parameters,
        "threads": find_resumable_threads(request.db, request.now) if is_unfiltered else [],
        "latest": cursor[0] == inf,
        "days": [list(map(_compute_interval, tasks)) for tasks in days],
        "earlier": next_page_query,
        "chart": _build_chart(
            request, date.fromtimestamp(days[0][0].started_at if days else request.now)
        ),
    }
