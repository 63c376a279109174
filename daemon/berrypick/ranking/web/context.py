"""The inputs of the web observers."""

from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace

from berrypick.personalization.site_preferences import resolve_result_levels
from berrypick.protocol.actions import Level, Note
from berrypick.ranking.context import RankingContext
from berrypick.ranking.result_text import (
    extract_stems,
    get_read_texts,
    get_result_text,
    get_text_with_path,
)
from berrypick.ranking.web.parameters import DEFAULT_WEB_PARAMETERS, WebRankingParameters
from berrypick.tasks.model import Page, Visit
from berrypick.tasks.result_index import ResultIndex
from berrypick.text.urls import get_host
from berrypick.text.vectors import Vector, embed_text

_EMPTY_NOTE = Note()


@dataclass
class WebRankingContext(RankingContext):
    """`pending_preferences` are site preferences that may not be committed yet.

    Properties with integer keys are keyed by rank.
    """

    pending_preferences: dict[str, Level] = field(default_factory=dict)
    parameters: WebRankingParameters = DEFAULT_WEB_PARAMETERS

    @cached_property
    def hosts(self) -> dict[int, str]:
        return {result.rank: host for result in self.results if (host := get_host(result.url))}

    @cached_property
    def preference_levels(self) -> dict[int, Level]:
        return resolve_result_levels(
            self.db, self.results, self.page.opened, self.pending_preferences
        )

    @property
    def pinned_ranks(self) -> list[int]:
        return [rank for rank, level in self.preference_levels.items() if level == "pin"]

    @property
    def hidden_ranks(self) -> list[int]:
        return [rank for rank, level in self.preference_levels.items() if level == "hide"]

    @property
    def note(self) -> Note:
        return self.page.task.note or _EMPTY_NOTE

    @property
    def has_note(self) -> bool:
        return replace(self.note, background_matters=False) != _EMPTY_NOTE

    @property
    def query_stems(self) -> frozenset[str]:
        return extract_stems(self.page.query)

    @cached_property
    def stems(self) -> dict[int, frozenset[str]]:
        """The stems of each result that has any."""
        return {r.rank: stems for r in self.results if (stems := extract_stems(get_result_text(r)))}

    @cached_property
    def vectors(self) -> dict[int, Vector]:
        return {
            r.rank: embed_text(get_text_with_path(r)) for r in self.results if r.rank in self.stems
        }

    @cached_property
    def earlier_pages(self) -> list[Page]:
        """The task's pages before this query, so that Back navigation keeps the order."""
        pages = self.page.task.pages
        end = pages.index(self.page)
        while end and self.page.query and pages[end - 1].query == self.page.query:
            end -= 1
        start = max(0, end - self.parameters.task_context.max_earlier_pages)
        return [page for page in pages[start:end] if page.results]

    @cached_property
    def earlier_query_stems(self) -> frozenset[str]:
        return frozenset().union(*(extract_stems(page.query) for page in self.earlier_pages))

    @cached_property
    def read_stems(self) -> frozenset[str]:
        """The stems of the results that were read from `earlier_pages`."""
        texts = [text for page in self.earlier_pages for text in get_read_texts(page)]
        limit = self.parameters.task_context.max_earlier_visits
        return frozenset().union(*map(extract_stems, texts[-limit:]))

    @cached_property
    def earlier_visits(self) -> dict[int, Visit]:
        return self.match_visits(self.earlier_pages)

    def match_visits(self, pages: list[Page]) -> dict[int, Visit]:
        """Return the latest visit from `pages` to each listed result, by rank."""
        visits = [visit for page in pages for visit in page.visits.values()]
        if not visits:
            return {}
        result_index = ResultIndex(self.results)
        return {
            rank: visit
            for visit in visits[-self.parameters.task_context.max_earlier_visits :]
            if (rank := result_index.find_rank(visit.url, visit.opened.title))
        }
