"""Selects next queries from the engine's suggestions and the thread's earlier queries."""

from collections.abc import Iterable

from berrypick.protocol.requests import Step
from berrypick.ranking.result_text import extract_stems, get_read_texts
from berrypick.tasks.model import Page
from berrypick.text.terms import get_query_key

_MAX_QUERIES = 5
_MAX_PAGES = 4


def _collect_stems(texts: Iterable[str]) -> set[str]:
    return {stem for text in texts for stem in extract_stems(text)}


def select_next_queries(page: Page, fruitful_steps: list[Step]) -> list[str]:
    """Return queries that add a stem to the task's queries, the least covered first.

    `fruitful_steps` are the thread's earlier searches that led to a read page, oldest first. A stem
    is covered by the task's queries, by the results that it read, and by each selected query. Ties
    keep the order: `fruitful_steps`, newest first, then the engine's, from the latest page back.
    """
    pages = page.task.pages[: page.task.pages.index(page) + 1][-_MAX_PAGES:]
    queries = [step.query for step in reversed(fruitful_steps)]
    queries += [suggestion.query for each in reversed(pages) for suggestion in each.suggestions]
    searched = _collect_stems(page.task.queries)
    read = _collect_stems(text for each in page.task.pages for text in get_read_texts(each))
    distinct: dict[str, str] = {}
    for query in queries:
        distinct.setdefault(get_query_key(query), query)
    added_stems = {query: extract_stems(query) - searched for query in distinct.values()}

    selected: list[str] = []
    while len(selected) < _MAX_QUERIES:
        # A fraction, since a count would favour long questions.
        uncovered_fractions = {
            query: len(stems - read) / len(stems)
            for query, stems in added_stems.items()
            if stems - searched
        }
        if not uncovered_fractions:
            break
        best = max(uncovered_fractions, key=uncovered_fractions.__getitem__)
        selected.append(best)
        searched |= added_stems[best]
        read |= added_stems[best]
    return selected
