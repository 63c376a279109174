"""The nine features of Liu, Gui and Zhang (2024), from Bates's Berry Picking model of search.

The paper's session is our task. It does not define a path. Ours is a longest run of
reformulations with no "new" in it, and its type is its sequence of reformulation types.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from berrypick.protocol.decisions import BERRY_PICKING_COLUMNS
from berrypick.tasks.model import Task
from berrypick.text.terms import compute_jaccard, get_query_key
from berrypick.text.urls import get_host, get_path
from berrypick.text.vectors import embed_text

Reformulation = Literal["repeat", "add", "remove", "replace", "new"]
REFORMULATIONS: tuple[Reformulation, ...] = ("repeat", "add", "remove", "replace", "new")

COLUMNS = BERRY_PICKING_COLUMNS
# AFRT is one feature with a column for each type of reformulation.
FEATURES = {
    name: tuple(column for column in COLUMNS if column.startswith(name.lower()))
    for name in ("DQT", "DQS", "AART", "AFRT", "QRPL", "AVTI", "ANRPT", "UDP", "UDV")
}
GROUPS = {
    "query nature": ("DQT", "DQS", "AART", "AFRT"),
    "search process": ("QRPL", "AVTI", "ANRPT"),
    "information source": ("UDP", "UDV"),
}

Features = dict[str, float]


class SearchStep(NamedTuple):
    """A query, its time in seconds, and the URLs clicked in its results."""

    query: str
    at: float
    clicked: Sequence[str] = ()


class _QueryChange(NamedTuple):
    kind: Reformulation
    term_distance: float
    semantic_distance: float


def _get_term_set(query: str) -> frozenset[str]:
    return frozenset(get_query_key(query).split())


def classify_reformulation(before: str, after: str) -> Reformulation:
    old, new = _get_term_set(before), _get_term_set(after)
    if old == new:
        return "repeat"
    if not old & new:
        return "new"
    return "add" if old < new else "remove" if new < old else "replace"


@lru_cache(maxsize=256)
def _compare_queries(before: str, after: str) -> _QueryChange:
    return _QueryChange(
        classify_reformulation(before, after),
        1 - compute_jaccard(_get_term_set(before), _get_term_set(after)),
        max(0.0, 1 - float(embed_text(before) @ embed_text(after))),
    )


def _compute_mean(values: Collection[float]) -> float:
    return sum(values) / len(values) if values else 0.0


def _compute_query_features(changes: list[_QueryChange]) -> Features:
    kinds = [change.kind for change in changes]
    return {
        "dqt": _compute_mean([change.term_distance for change in changes]),
        "dqs": _compute_mean([change.semantic_distance for change in changes]),
        "aart": len(set(kinds)),
        **{f"afrt_{kind}": kinds.count(kind) / max(1, len(kinds)) for kind in REFORMULATIONS},
    }


def _compute_process_features(changes: list[_QueryChange], gaps: list[float]) -> Features:
    kinds = [change.kind for change in changes]
    paths = [tuple(run) for new, run in groupby(kinds, lambda kind: kind == "new") if not new]
    return {
        "qrpl": _compute_mean([len(path) for path in paths]),
        "avti": sum(gap for kind, gap in zip(kinds, gaps, strict=True) if kind != "new"),
        "anrpt": len(set(paths)),
    }


@lru_cache(maxsize=256)
def _get_url_segments(url: str) -> frozenset[str]:
    return frozenset([get_host(url), *filter(None, get_path(url).split("/"))])


def _compute_source_features(urls: list[str]) -> Features:
    depths = [get_path(url).count("/") for url in urls]
    return {
        # A single click has no adjacent click, so its own depth is used.
        "udp": _compute_mean([(a + b) / 2 for a, b in pairwise(depths)] or depths),
        "udv": _compute_mean(
            [1 - compute_jaccard(a, b) for a, b in pairwise(map(_get_url_segments, urls))]
        ),
    }


def compute_task_features(searches: Sequence[SearchStep]) -> Features:
    """Return a task's value for each of `COLUMNS`. An undefined feature is 0."""
    pairs = list(pairwise(search for search in searches if search.query.strip()))
    changes = [_compare_queries(a.query, b.query) for a, b in pairs]
    return {
        **_compute_query_features(changes),
        **_compute_process_features(changes, [max(0, b.at - a.at) for a, b in pairs]),
        **_compute_source_features([url for search in searches for url in search.clicked if url]),
    }


def average_features(tasks: Iterable[Features]) -> Features:
    """Return a query's features: the mean over `tasks`, the tasks that contain it."""
    rows = list(tasks)
    return {column: _compute_mean([row[column] for row in rows]) for column in COLUMNS}


def get_search_steps(task: Task) -> list[SearchStep]:
    """Return a step for each page of `task`. Result pages after the first have an empty query."""
    return [
        SearchStep(
            page.query if page.opened.page_number == 1 else "",
            page.opened.at,
            [visit.url for visit in page.visits.values()],
        )
        for page in task.pages
    ]
