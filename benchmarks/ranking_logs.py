"""Evaluates the note and each observer on the real logs in ../shared/logs.

python -m benchmarks.ranking_logs [note] [observers]
"""

import sys
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import product

import numpy as np

from berrypick.engine import Engine
from berrypick.evaluation.intervals import bootstrap_estimates
from berrypick.protocol.capture import ListRead
from berrypick.protocol.settings import Settings
from berrypick.ranking.fusion import ObserverOutput
from berrypick.ranking.trust import compute_trust
from berrypick.ranking.web.context import WebRankingContext
from berrypick.ranking.web.parameters import DEFAULT_WEB_PARAMETERS
from berrypick.ranking.web.policies import WEB_POLICIES
from berrypick.ranking.web.ranker import WEB_RERANKER
from berrypick.recommendations.web_advisor import WebAdvisor
from berrypick.search_log.format import Interaction, LoggedResult, Session, read_sessions
from berrypick.search_log.session_to_events import SessionConverter
from berrypick.store.database import open_database, open_transaction
from tests.support import REFERENCE_DIRECTORY


class JudgedResult(LoggedResult, kw_only=True):
    relevance: float | None = None
    docid: str | None = None


class JudgedInteraction(Interaction, kw_only=True):
    results: list[JudgedResult]


class JudgedSession(Session, kw_only=True):
    interactions: list[JudgedInteraction]
    group: str
    label: str | None = None
    task_description: str | None = None


def replay_log(log, *, with_note=False):
    """Replay `log`, and yield (session, interaction, engine, page) just after each list."""
    db = open_database(None)
    for session in read_sessions(REFERENCE_DIRECTORY / "logs" / f"{log}.jsonl.gz", JudgedSession):
        session.note = session.task_description if with_note else None
        for result in (result for step in session.interactions for result in step.results):
            result.url = result.url or f"https://{result.docid}.example/"
        events, pages = SessionConverter().convert_session(session)
        steps = dict(zip(pages, session.interactions, strict=True))
        with open_transaction(db, commit=False):
            engine = Engine(db, Settings(), None)
            for event in events:
                engine.record_event(event)
                if isinstance(event, ListRead) and event.results:
                    yield session, steps[event.page], engine, engine.task_cache.get_page(event.page)


def get_advised_order(engine, page, intent=None, parameters=DEFAULT_WEB_PARAMETERS):
    """Return the advised order of `page` as indices from 0."""
    results = list(page.results.values())
    intent = intent or (page.task.verdict.intent if page.task.verdict else "unsure")
    advisor = WebAdvisor(engine.context, parameters)
    advice = advisor.create_advice(page, results, page.opened, intent)
    return [list(page.results).index(rank) for rank in advice.order]


def compute_ndcg_gain(step, order):
    """Return the nDCG@10 gain of `order` above the first unjudged result, or None if undefined."""
    grades = [result.relevance for result in step.results] + [None]
    gains = 2.0 ** np.maximum(0, grades[: grades.index(None)]) - 1
    if len(gains) < 2 or not gains.any():
        return None
    discounts = (np.arange(len(gains)) < 10) / np.log2(np.arange(len(gains)) + 2)
    ranker_output = gains[[position for position in order if position < len(gains)]]
    return (ranker_output - gains) @ discounts / (np.sort(gains)[::-1] @ discounts)


def format_interval(values, groups):
    values = np.array(values, dtype=float)
    mean = bootstrap_estimates(lambda w: {"mean": w @ values / w.sum(axis=1)}, groups)["mean"]
    return f"{mean.value:+.4f} ({mean.low:+.4f} to {mean.high:+.4f})"


def evaluate_note():
    """Print the gain from a note, with parameters chosen by leave-one-group-out validation."""
    grid = list(product((7, 10, 14), (0, 1, 2), (0, 2, 4, 8)))
    note, task_context = DEFAULT_WEB_PARAMETERS.note, DEFAULT_WEB_PARAMETERS.task_context
    default_index = grid.index(
        (
            note.semantic_coefficient,
            note.lexical_coefficient,
            task_context.recurrence_weight_with_note,
        )
    )
    for log in ("jiang-2014", "thuir-2016-zh"):
        rows, groups = [], []
        for session, step, engine, page in replay_log(log, with_note=True):
            row = []
            for meaning, words, recurrence in grid:
                parameters = replace(
                    DEFAULT_WEB_PARAMETERS,
                    note=replace(note, semantic_coefficient=meaning, lexical_coefficient=words),
                    task_context=replace(task_context, recurrence_weight_with_note=recurrence),
                )
                order = get_advised_order(engine, page, parameters=parameters)
                row.append(compute_ndcg_gain(step, order))
            if row[0] is not None:
                rows.append(row)
                groups.append(session.group)
        gains, subjects = np.array(rows), np.array(groups)
        best = {group: gains[subjects != group].mean(axis=0).argmax() for group in set(groups)}
        held_out = [row[best[group]] for row, group in zip(gains, groups, strict=True)]
        print(log, "held out", format_interval(held_out, groups))
        print("  shipped", format_interval(gains[:, default_index], groups))
        print(
            "  without recurrence",
            format_interval(gains[:, default_index - default_index % 4], groups),
        )
        print("  chosen", Counter(grid[index] for index in best.values()).most_common(3))


def evaluate_observers():
    """Print the effect of each observer alone, at trust 0.8, on every judged list."""
    observers = {o for policy in WEB_POLICIES.values() for group in policy for o in group}
    for log in ("jiang-2014", "thuir-2016-zh", "trec-session-2014"):
        rows = defaultdict(list)
        for session, step, engine, page in replay_log(log):
            results = list(page.results.values())
            context = WebRankingContext(engine.context.db, page, results, page.opened)
            for observer in observers:
                evidence = observer.compute_evidence(context)
                output = ObserverOutput(observer.id, observer.id, compute_trust(0.8), evidence)
                order = WEB_RERANKER.fuse_outputs(context, [output]).order
                gain = compute_ndcg_gain(step, [context.positions[rank] - 1 for rank in order])
                if gain is not None:
                    rows[observer.id].append((gain, session.group))
        for observer_id, observer_rows in sorted(rows.items()):
            gains, groups = zip(*observer_rows, strict=True)
            if any(gains):
                print(
                    f"{log:18} {observer_id:10} {format_interval(gains, groups)};",
                    f"{sum(g > 0 for g in gains)} better, {sum(g < 0 for g in gains)} worse",
                    f"of {len(gains)}",
                )


if __name__ == "__main__":
    parts = {"note": evaluate_note, "observers": evaluate_observers}
    for name in sys.argv[1:] or parts:
        parts[name]()
