"""Simulated logs with known threads.

Sessions are split and shuffled among single queries, navigational queries and typos.
"""

import random
from itertools import compress, pairwise
from statistics import mean
from typing import NamedTuple

from berrypick.search_log.format import Interaction, Session, read_sessions
from berrypick.search_log.replay import replay_sessions
from berrypick.tasks.boundary.training import sample_gap
from tests.support import NEW_YEAR, REFERENCE_DIRECTORY

SITES = "gmail facebook youtube amazon ebay weather reddit netflix craigslist wikipedia espn paypal"


class GroupedSession(Session):
    group: str | None = None


def _read_reference_log(name):
    return read_sessions(REFERENCE_DIRECTORY / "logs" / f"{name}.jsonl.gz", GroupedSession)


def read_reference_sessions(name):
    """Return (topic, queries) for each session of the reference log `name`."""
    return [
        (line.group or line.id, [step.query for step in line.interactions])
        for line in _read_reference_log(name)
    ]


def read_reference_lists(name):
    """Return the results of each query of the reference log `name` that has result text."""
    return {
        step.query: step.results
        for line in _read_reference_log(name)
        for step in line.interactions
        if step.results and step.results[0].title
    }


def add_typo(query, rng):
    index = rng.randrange(max(1, len(query) - 1))
    return (
        query[:index]
        + rng.choice([query[index + 1 : index + 2] + query[index], query[index + 1 : index + 2]])
        + query[index + 2 :]
    )


def _sample_navigation(rng):
    site = rng.choice(SITES.split())
    typed = rng.choice([site, site, f"{site}.com", f"www.{site}.com"])
    return site, [add_typo(typed, rng), typed] if rng.random() < 0.2 else [typed]


def simulate_log(sessions, one_offs, rng):
    """Return one user's searches as (seconds, query, need)."""
    segments = []
    for need, queries in dict(rng.sample(sessions, min(10, len(sessions)))).items():
        typed = [add_typo(q, rng) if rng.random() < 0.1 else q for q in queries]
        split_index = rng.randrange(len(typed))
        segments += [(need, part) for part in (typed[:split_index], typed[split_index:]) if part]
    segments += [_sample_navigation(rng) for _ in range(10)]
    segments += [(query, [query]) for query in rng.sample(one_offs, min(8, len(one_offs)))]
    rng.shuffle(segments)
    log, at = [], 0
    for need, query in ((need, query) for need, queries in segments for query in queries):
        at += sample_gap(bool(log) and need == log[-1][2], rng)
        log.append((at, query, need))
    return log


def _compute_f1(truth, predicted):
    return (
        2
        * sum(a and b for a, b in zip(truth, predicted, strict=True))
        / (sum(truth) + sum(predicted))
    )


class SegmentationScores(NamedTuple):
    """`merged_share` is the share of adjacent, different needs that share a task."""

    f1: float
    timeout_f1: float
    merged_share: float
    threads_per_need: float


def measure_segmentation(sessions, one_offs, user_count, seed=0, lists=None):
    """Score the engine's threads on simulated logs. `lists` maps queries to their results."""
    rng = random.Random(seed)
    logs = [simulate_log(sessions, one_offs, rng) for _ in range(user_count)]
    lines = [
        Session(
            id=index,
            start=NEW_YEAR,
            interactions=[
                Interaction(t=t, query=q, results=(lists or {}).get(q)) for t, q, _ in log
            ],
        )
        for index, log in enumerate(logs)
    ]
    tasks = [[result.page.task for result in results] for _, _, results in replay_sessions(lines)]
    pairs = [pair for log in logs for pair in pairwise(log)]
    task_pairs = [pair for user_tasks in tasks for pair in pairwise(user_tasks)]
    truth = [a[2] != b[2] for a, b in pairs]
    topics = {topic for topic, _ in sessions}
    threads = {
        (index, need, task.thread)
        for index, log in enumerate(logs)
        for (_, _, need), task in zip(log, tasks[index], strict=True)
        if need in topics
    }
    return SegmentationScores(
        f1=_compute_f1(truth, [a.thread != b.thread for a, b in task_pairs]),
        timeout_f1=_compute_f1(truth, [b[0] - a[0] > 1800 for a, b in pairs]),
        merged_share=mean(a.id == b.id for a, b in compress(task_pairs, truth)),
        threads_per_need=len(threads) / len({thread[:2] for thread in threads}),
    )
