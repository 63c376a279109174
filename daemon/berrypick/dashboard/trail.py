"""View models of a task: its sequence of pages, and the chart of its verdicts over time."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from berrypick.intent.berry_picking import Reformulation, classify_reformulation
from berrypick.protocol.decisions import Verdict
from berrypick.protocol.fields import INTENTS
from berrypick.tasks.model import Page, Task
from berrypick.text.query_terms import QueryTerm, extract_index_terms, highlight_matches


class TrailStep(NamedTuple):
    """A page and its reformulation of the previous query. `words` holds (text, is_new) pairs."""

    page: Page
    change: Reformulation | None
    words: list[tuple[str, bool]]


class VerdictChart(NamedTuple):
    """`positions` holds each verdict's x, from 0 to 1. `paths` are SVG paths in a 100x100 box."""

    positions: list[float]
    paths: dict[str, str]


def sort_pages(task: Task) -> list[Page]:
    return sorted(task.pages, key=lambda page: page.opened.at)


def build_steps(pages: list[Page]) -> Iterator[TrailStep]:
    previous_query = ""
    for page in pages:
        if not (previous_query and page.query) or page.opened.page_number > 1:
            yield TrailStep(page, None, [(page.query, False)])
        else:
            change, previous_terms = (
                classify_reformulation(previous_query, page.query),
                extract_index_terms(previous_query),
            )
            added_terms = (
                extract_index_terms(page.query) - previous_terms if change != "new" else set()
            )
            highlighted_terms = [QueryTerm(term, prefix=False) for term in added_terms]
            yield TrailStep(page, change, highlight_matches(page.query, highlighted_terms))
        previous_query = page.query or previous_query


def _build_step_path(positions: list[float], values: list[float]) -> str:
    segments = "".join(
        f"H{100 * x:.1f}V{100 - 100 * y:.0f}" for x, y in zip(positions, values, strict=True)
    )
    return f"M{100 * positions[0]:.1f} {100 - 100 * values[0]:.0f}{segments}H100"


def build_verdict_chart(
    pages: list[Page], verdicts: list[Verdict], ended_at: float
) -> VerdictChart:
    """Give each page equal width, so that one long visit does not compress the others."""
    starts = [page.opened.at for page in pages]
    ends = [*starts[1:], ended_at]
    positions = []
    for verdict in verdicts:
        step_index = max(0, bisect_right(starts, verdict.at) - 1)
        fraction = (verdict.at - starts[step_index]) / max(1, ends[step_index] - starts[step_index])
        # The factor leaves a visible width for the last verdict.
        positions.append((step_index + 0.85 * min(1, max(0, fraction))) / len(pages))
    values: dict[str, list[float]] = {
        name: [verdict.p[name] for verdict in verdicts] for name in INTENTS
    }
    values["unsure"] = [verdict.uncertainty for verdict in verdicts]
    return VerdictChart(
        positions, {name: _build_step_path(positions, series) for name, series in values.items()}
    )
