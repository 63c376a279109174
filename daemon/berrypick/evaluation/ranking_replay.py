"""Reranks the user's past lists under other settings, and scores each setting by the clicks."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import msgspec
import numpy as np

from berrypick.evaluation.intervals import Estimate, bootstrap_estimates
from berrypick.protocol.capture import ListRead, PageOpened, VisitOpened
from berrypick.protocol.decisions import Placed, Verdict
from berrypick.protocol.fields import INTENTS, PageEvent, VerdictIntent
from berrypick.ranking.fusion import ObserverOutput
from berrypick.ranking.trust import compute_trust
from berrypick.ranking.web.context import WebRankingContext
from berrypick.ranking.web.ranker import WEB_RERANKER
from berrypick.store import log
from berrypick.store.database import Connection
from berrypick.store.history import get_clicks_for_query, get_latest_clicked_tasks
from berrypick.tasks.model import Page
from berrypick.tasks.reducer import apply_event
from berrypick.tasks.result_index import ResultIndex
from berrypick.tasks.task_cache import TaskCache
from berrypick.text.terms import get_query_key

MAX_REPLAYED_TASKS = 2000
SHIPPED = "As shipped"
SAME_QUERY_RULE = "Most clicked for the same query first"
_ACTIVATED_TRUST = 0.8


class RankingScore(msgspec.Struct, frozen=True):
    """`gain` is the change in the first click's reciprocal rank, relative to the site's order."""

    gain: Estimate
    better: int
    worse: int


class ReplayScores(msgspec.Struct, frozen=True):
    searches: int
    scores: dict[str, RankingScore]


class _ReplayedSearch(NamedTuple):
    task_id: str
    gains: dict[str, float]


def _rank_by_same_query_clicks(context: WebRankingContext) -> list[int]:
    page, result_index = context.page, ResultIndex(context.results)
    clicks = get_clicks_for_query(context.db, get_query_key(page.query), page.opened.at)
    clicked = [result_index.find_rank(click.url, click.title, click.rank) for click in clicks]
    return sorted(context.positions, key=lambda rank: -clicked.count(rank))


def _compute_orders(context: WebRankingContext, predicted: VerdictIntent) -> dict[str, list[int]]:
    """Return the order under each setting. Learned trust would leak the clicks, so it is unused."""
    requested = WEB_RERANKER.run_user_request_observers(context)

    def run_observers(intent: VerdictIntent) -> list[ObserverOutput]:
        return requested + WEB_RERANKER.run_intent_observers(context, intent, {})

    def compute_order(outputs: list[ObserverOutput]) -> list[int]:
        return WEB_RERANKER.fuse_outputs(context, outputs).order

    outputs = run_observers(predicted)
    orders = {SHIPPED: compute_order(outputs), SAME_QUERY_RULE: _rank_by_same_query_clicks(context)}
    for intent in INTENTS:
        orders[f"Always {intent}"] = compute_order(run_observers(intent))
    for changed in outputs:
        others = [output for output in outputs if output is not changed]
        if changed.trust.is_vacuous:
            activated = changed._replace(trust=compute_trust(_ACTIVATED_TRUST))
            orders[f"With {changed.observer_id}"] = compute_order([*others, activated])
        else:
            orders[f"Without {changed.observer_id}"] = compute_order(others)
    return orders


def _replay_task(db: Connection, task_id: str) -> Iterator[_ReplayedSearch]:
    """Reapply the task's events, so that each list is ranked from earlier events only."""
    task_cache = TaskCache(db)
    pages: dict[str, Page] = {}
    unranked: dict[str, ListRead] = {}
    orders: dict[str, dict[str, list[int]]] = {}
    scored: set[str] = set()
    for event in log.get_task_events(db, task_id):
        # A list's verdict is logged just after it.
        while unranked and not isinstance(event, Verdict):
            page_id, list_read = unranked.popitem()
            page = pages[page_id]
            context = WebRankingContext(
                db, page, [page.results[rank] for rank in sorted(page.results)], list_read
            )
            verdict = page.task.verdict
            orders[page_id] = _compute_orders(context, verdict.intent if verdict else "unsure")
        if isinstance(event, PageOpened):
            pages[event.page] = task_cache.add_page(
                event, Placed(at=0, page=task_id, task=task_id, thread=task_id)
            )
        elif isinstance(event, PageEvent):
            apply_event(pages[event.page], event)
            awaiting_click = event.page not in scored and not pages[event.page].on_video_site
            if isinstance(event, ListRead) and awaiting_click:
                unranked[event.page] = event
            ranked = orders.get(event.page)
            if isinstance(event, VisitOpened) and ranked and event.rank in ranked[SHIPPED]:
                del orders[event.page]
                scored.add(event.page)
                yield _ReplayedSearch(task_id, _compute_gains(ranked, event.rank))


def _compute_gains(orders: dict[str, list[int]], clicked: int) -> dict[str, float]:
    baseline = 1 / (1 + sorted(orders[SHIPPED]).index(clicked))
    return {name: 1 / (1 + order.index(clicked)) - baseline for name, order in orders.items()}


def replay_settings(
    db: Connection, track_progress: Callable[[list[str]], Iterable[str]] = iter
) -> ReplayScores:
    """Score the latest web tasks that have a click. `track_progress` wraps their ids."""
    task_ids = get_latest_clicked_tasks(db, MAX_REPLAYED_TASKS)
    searches = [
        search for task_id in track_progress(task_ids) for search in _replay_task(db, task_id)
    ]
    if not searches:
        return ReplayScores(0, {})
    names = dict.fromkeys(name for search in searches for name in search.gains)
    # Changing an observer that abstained gives the shipped order.
    gains = {
        name: np.array([search.gains.get(name, search.gains[SHIPPED]) for search in searches])
        for name in names
    }
    means = bootstrap_estimates(
        lambda weights: {
            name: weights @ values / weights.sum(axis=1) for name, values in gains.items()
        },
        [search.task_id for search in searches],
    )
    scores = {
        name: RankingScore(means[name], int((values > 0).sum()), int((values < 0).sum()))
        for name, values in gains.items()
    }
    return ReplayScores(len(searches), scores)
