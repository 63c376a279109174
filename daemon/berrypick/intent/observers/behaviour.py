"""Evidence from the user's actions in a task: queries, scrolling, clicks, dwell and bounces."""

import math

from berrypick.intent.evidence import create_intent_opinion
from berrypick.intent.parameters import BEHAVIOUR
from berrypick.opinion import Opinion
from berrypick.tasks.context import EngineContext
from berrypick.tasks.model import Page, Visit


def _get_read_weight(visit: Visit) -> float:
    """Return 0 for a bounce, 1 if `visit` was read, and a partial weight otherwise."""
    if visit.bounced:
        return 0
    return 1 if (visit.dwell or 0) >= BEHAVIOUR.min_read_seconds else BEHAVIOUR.partial_read_weight


def was_answer_read(page: Page) -> bool:
    """Whether `page` showed an answer box or an AI answer for long enough to read it."""
    if not (viewed := page.viewed):
        return False
    return viewed.ai_answer_seconds >= BEHAVIOUR.min_ai_answer_read_seconds or (
        "answer_box" in page.signals and viewed.attended >= BEHAVIOUR.min_answer_read_seconds
    )


def _get_first_click_delay(page: Page) -> float | None:
    return next((visit.opened.at - page.opened.at for visit in page.visits.values()), None)


def _compute_exploratory_evidence(searches: list[Page], visits: list[Visit]) -> float:
    read_count = sum({visit.url: _get_read_weight(visit) for visit in visits}.values())
    # Reformulating after a successful query is berry picking. After a failed one it may be a retry.
    successful_queries = {
        p.query for p in searches[:-1] if any(map(_get_read_weight, p.visits.values()))
    }
    successful_count = len(successful_queries - {searches[-1].query})
    extra_query_count = max(
        0, len({page.query for page in searches}) - BEHAVIOUR.ignored_query_count
    )
    deep_view_count = sum(
        page.opened.page_number > 1
        or bool(page.viewed and page.viewed.scroll_depth >= BEHAVIOUR.min_deep_scroll)
        for page in searches
    )
    is_slow_click = (_get_first_click_delay(searches[0]) or 0) >= BEHAVIOUR.min_slow_click_seconds
    read_evidence = BEHAVIOUR.read_count_weight * math.pow(
        max(0, read_count - 1), BEHAVIOUR.read_count_exponent
    )
    effort = extra_query_count + min(deep_view_count, BEHAVIOUR.max_deep_views)
    return (
        read_evidence
        + BEHAVIOUR.evidence_per_successful_query * successful_count
        + BEHAVIOUR.evidence_per_query_or_deep_view * effort
        + BEHAVIOUR.slow_click_evidence * is_slow_click
    )


def _compute_lookup_evidence(searches: list[Page], visits: list[Visit]) -> float:
    delay = _get_first_click_delay(searches[0])
    if len({page.query for page in searches}) == 1 and len(visits) <= 1:
        if delay is not None:
            is_top_result = (visits[0].opened.rank or 1) <= BEHAVIOUR.max_quick_click_rank
            return BEHAVIOUR.quick_click_evidence * (
                is_top_result and delay <= BEHAVIOUR.max_quick_click_seconds
            )
        return BEHAVIOUR.answer_read_evidence * (not visits and any(map(was_answer_read, searches)))
    # Repeated bounces indicate a search for one specific item.
    return min(
        BEHAVIOUR.max_bounce_evidence,
        BEHAVIOUR.evidence_per_bounce * sum(visit.bounced for visit in visits),
    )


def observe_behaviour(_: EngineContext, page: Page) -> Opinion:
    """Return an opinion from the task's web searches. `video_behaviour` covers videos."""
    searches = [
        p
        for p in page.task.pages
        if (p.opened.surface == "search" or p.is_vertical) and not p.on_video_site
    ]
    kept_evidence = BEHAVIOUR.evidence_per_kept_result * len(page.task.kept)
    if not searches:
        return create_intent_opinion(
            exploratory=min(BEHAVIOUR.max_exploratory_evidence, kept_evidence)
        )
    visits = [visit for search in searches for visit in search.visits.values()]
    return create_intent_opinion(
        lookup=_compute_lookup_evidence(searches, visits),
        exploratory=min(
            BEHAVIOUR.max_exploratory_evidence,
            kept_evidence + _compute_exploratory_evidence(searches, visits),
        ),
    )
