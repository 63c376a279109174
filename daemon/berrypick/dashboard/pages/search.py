"""The Search page: history search with filters, and the matching queries and notes."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from berrypick.dashboard.pages import PageRequest, TemplateValues, parse_form, register_page
from berrypick.durations import DAY
from berrypick.protocol.fields import Name, Query
from berrypick.retrieval.history_index import get_vector_index
from berrypick.retrieval.ranker import HistoryFilter
from berrypick.retrieval.search import search_history
from berrypick.store import full_text_search, overview
from berrypick.store.log import decode_event
from berrypick.store.overview import TaskSummary
from berrypick.text.query_terms import (
    QueryTerm,
    count_matches,
    highlight_matches,
    parse_query_terms,
)
from berrypick.text.sentence_encoder import describe_missing_encoder
from berrypick.text.terms import STOP_WORDS
from berrypick.text.urls import get_host

_PAGE_SIZE = 20
_MAX_LIMIT = 500


class _SearchParameters(Struct):
    """`limit` grows by `_PAGE_SIZE` each time the user asks for more matches."""

    text: Query = ""
    days: Annotated[int, Meta(ge=1, le=36_500)] | None = None
    site: Name = ""
    kind: Literal["opened", "kept", "watched", "listed", "searched"] | None = None
    limit: Annotated[int, Meta(ge=1, le=_MAX_LIMIT)] = _PAGE_SIZE


class TaskMatch(NamedTuple):
    """The matching queries, note parts and names of one task."""

    task: TaskSummary
    fields: list[full_text_search.IndexedField]


def _group_hits_by_task(
    request: PageRequest, hits: list[full_text_search.SearchHit], query_terms: list[QueryTerm]
) -> list[TaskMatch]:
    task_ids = {hit.task_id for hit in hits if hit.task_id}
    tasks = {task.id: task for task in overview.get_task_summaries(request.db, task_ids)}
    matches: dict[str, TaskMatch] = {}
    for hit in hits:
        if task := tasks.get(hit.task_id or ""):
            fields = matches.setdefault(task.id, TaskMatch(task, [])).fields
            for field in full_text_search.extract_fields(decode_event(hit.body)):
                if field not in fields and count_matches(field.text, query_terms):
                    fields.insert(0, field)
    return list(matches.values())


@register_page("search")
def _build_search_page(request: PageRequest) -> TemplateValues:
    search = parse_form(request.parameters, _SearchParameters)
    query_terms = parse_query_terms(search.text)
    since = request.now - search.days * DAY if search.days else 0
    entries, hits = [], []
    if search.kind != "searched":
        entries = search_history(
            request.db,
            get_vector_index(request.home.database_path),
            search.text,
            search.limit + 1,
            HistoryFilter(since, get_host(search.site), search.kind),
        )
    if search.kind in (None, "searched") and not search.site:
        hits = full_text_search.search_events(
            request.db, "typed", query_terms, since, search.limit + 1
        )
    has_more = max(len(entries), len(hits)) > search.limit and search.limit < _MAX_LIMIT
    highlighted_terms = [term for term in query_terms if term.term not in STOP_WORDS]
    return {
        "search": search,
        "entries": entries[: search.limit],
        "task_matches": _group_hits_by_task(request, hits[: search.limit], query_terms),
        "next_limit": min(search.limit + _PAGE_SIZE, _MAX_LIMIT) if has_more else None,
        "encoder_notice": search.text and describe_missing_encoder(),
        "highlight_matches": lambda text: highlight_matches(text, highlighted_terms),
    }
