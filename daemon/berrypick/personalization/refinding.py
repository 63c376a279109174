"""Estimates which results the user will click again, from the clicks of earlier sessions.

Clicks are retrieved by query and by the URLs now listed. The second finds reformulations, typos and
prefixes without a spelling index, since the search engine lists the same page for them.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from math import inf
from typing import NamedTuple

from berrypick.activity_periods import IDLE_SECONDS
from berrypick.personalization.repeat_probability import (
    SessionChoices,
    Target,
    estimate_repeat_probability,
)
from berrypick.store import history
from berrypick.store.database import Connection
from berrypick.store.history import ClickRecord
from berrypick.tasks.model import VIDEO_SITE, Page
from berrypick.tasks.result_index import ResultIndex
from berrypick.tasks.site_task_cache import get_site_scope
from berrypick.text.lexical_similarity import is_site_name
from berrypick.text.query_relation import QueryRelation, classify_query_relation
from berrypick.text.stemming import stem_word
from berrypick.text.terms import get_query_key, tokenize_text
from berrypick.text.urls import canonicalize_url, get_host, is_root_url


@dataclass(frozen=True)
class RefindingParameters:
    min_probability: float = 0.05
    # From this probability, a result for the same need is the usual result.
    min_usual_probability: float = 0.5
    min_return_seconds: float = 60
    # A term in this many listed titles is a word, and not a typo.
    min_word_titles: int = 3
    max_results: int = 30
    max_clicks: int = 60
    max_spellings: int = 2


_PARAMETERS = RefindingParameters()


class RefindingCandidate(NamedTuple):
    """The `probability` that the target of `click` is clicked now. `rank` is None if unlisted.

    It was clicked in `click_count` of the `task_count` sessions whose query has `relation` to the
    current one.
    """

    click: ClickRecord
    click_count: int
    task_count: int
    probability: float
    rank: int | None
    relation: QueryRelation

    @property
    def is_usual(self) -> bool:
        """Whether this earns first position, an offer and the repeat verdict."""
        return self.relation == "same" and self.probability >= _PARAMETERS.min_usual_probability


class _MatchedClick(NamedTuple):
    click: ClickRecord
    rank: int | None
    relation: QueryRelation


def get_best_candidate(db: Connection, page: Page) -> RefindingCandidate | None:
    """Return the most probable candidate within the site scope of `page`."""
    return next(iter(get_candidates(db, page, get_site_scope(page))), None)


def get_candidates(db: Connection, page: Page, site: str | None) -> tuple[RefindingCandidate, ...]:
    """Return the candidates, most probable first, from the history of `site` (None: all sites).

    The result is cached until the page's list changes.
    """
    return _compute_candidates(
        db, page, site, tuple(result.url for result in page.results.values())
    )


@lru_cache(maxsize=4)
def _compute_candidates(
    db: Connection, page: Page, site: str | None, _listed_urls: tuple[str, ...]
) -> tuple[RefindingCandidate, ...]:
    matches_by_relation: defaultdict[QueryRelation, list[_MatchedClick]] = defaultdict(list)
    for match in _retrieve_clicks(db, page, site):
        matches_by_relation[match.relation].append(match)
    candidates: dict[Target, RefindingCandidate] = {}
    # A target's history for the same need overrides that for other queries.
    for relation in ("same", "removes", "adds", "overlaps", "unrelated"):
        scored = _score_targets(matches_by_relation[relation], relation, "news" in page.signals)
        candidates |= {target: scored[target] for target in scored if target not in candidates}
    likely = [c for c in candidates.values() if c.probability >= _PARAMETERS.min_probability]
    return tuple(sorted(likely, key=lambda c: (-c.probability, -c.click_count)))


def _is_different_word(page: Page, click: ClickRecord) -> bool:
    """Whether an apparent typo is a word of its own, as in "iran news" and "iraq news".

    It is if the listed titles use the new term, and the title of `click` only the earlier one.
    """
    stems, earlier_stems, title_stems = (
        set(map(stem_word, tokenize_text(text)))
        for text in (page.query, click.query or "", click.title)
    )
    added, removed = stems - earlier_stems - title_stems, (earlier_stems - stems) & title_stems
    if not (added and removed) or "".join(tokenize_text(page.query)) == "".join(
        tokenize_text(click.query or "")
    ):
        return False
    title_counts = Counter(
        stem
        for result in page.results.values()
        for stem in added.intersection(map(stem_word, tokenize_text(result.title)))
    )
    return max(title_counts.values(), default=0) >= _PARAMETERS.min_word_titles


def _classify_click(page: Page, click: ClickRecord) -> QueryRelation:
    if page.query and page.query == click.query:
        return "same"
    relation = classify_query_relation(page.query, click.query or "")
    if relation == "same":
        return "overlaps" if _is_different_word(page, click) else "same"
    names_site = is_root_url(click.url) and all(
        is_site_name(query, click.url) for query in (page.query, click.query or "")
    )
    return "same" if names_site else relation


def _sort_newest_first(clicks: list[ClickRecord]) -> list[ClickRecord]:
    """Sort by a total order, so that ties do not depend on the input order."""
    return sorted(clicks, key=lambda c: (-c.at, c.page_id, c.rank or 0, c.url))


def _retrieve_clicks(db: Connection, page: Page, site: str | None) -> list[_MatchedClick]:
    """Return the earlier clicks that match the query or results of `page`, newest first."""
    now, key = page.opened.at, get_query_key(page.query)
    results = [result for result in page.results.values() if result.url][: _PARAMETERS.max_results]
    clicks = history.get_clicks_for_urls(db, {canonicalize_url(r.url) for r in results}, now, site)
    if root_results := {
        (get_host(r.url), r.title) for r in results if r.title and is_root_url(r.url)
    }:
        clicks += history.get_clicks_for_titles(db, root_results, now, site)
    clicks = _sort_newest_first(clicks)[: _PARAMETERS.max_clicks]
    # The other clicks for the same need show whether a choice was superseded.
    spellings = dict.fromkeys(
        c.query_key for c in clicks if c.query_key != key and _classify_click(page, c) == "same"
    )
    for query_key in [key, *list(spellings)[: _PARAMETERS.max_spellings]]:
        if query_key:
            clicks += history.get_clicks_for_query(db, query_key, now, site)
    if not clicks:
        return []
    result_index = ResultIndex(page.results.values())
    task_page_ids = {task_page.id for task_page in page.task.pages}
    matches = []
    for click in _sort_newest_first(list(dict.fromkeys(clicks))):
        relation = _classify_click(page, click)
        rank = result_index.find_rank(
            click.url, click.title, click.rank if click.query_key == key else None
        )
        # A YouTube click is no evidence for a web search that does not list the video.
        is_comparable = rank or (
            relation == "same" and (click.site == VIDEO_SITE) == page.on_video_site
        )
        match = _MatchedClick(click, rank, relation)
        if click.url and is_comparable and _is_refinding_evidence(match, page, task_page_ids):
            matches.append(match)
    return matches


def _is_refinding_evidence(match: _MatchedClick, page: Page, task_page_ids: set[str]) -> bool:
    """Return false for a click in the current task, which the Back button usually explains.

    The exception is a return to a site's root URL after `min_return_seconds`.
    """
    click = match.click
    if click.page_id not in task_page_ids:
        return True
    pause_seconds = page.opened.at - click.at - (click.seconds or 0)
    return (
        match.relation == "same"
        and is_root_url(click.url)
        and pause_seconds >= _PARAMETERS.min_return_seconds
    )


def _split_sessions(matches: list[_MatchedClick]) -> list[SessionChoices]:
    """Split `matches`, newest first, at idle gaps: stored tasks depend on other sites."""
    sessions: list[SessionChoices] = []
    next_click_at = inf
    for click, rank, _ in matches:
        if next_click_at - click.at - (click.seconds or 0) > IDLE_SECONDS:
            sessions.append({})
        sessions[-1].setdefault(rank or click.url_key, click)
        next_click_at = click.at
    return sessions


def _score_targets(
    matches: list[_MatchedClick], relation: QueryRelation, is_news: bool
) -> dict[Target, RefindingCandidate]:
    sessions = _split_sessions(matches)
    candidates: dict[Target, RefindingCandidate] = {}
    for click, rank, _ in matches:
        if (target := rank or click.url_key) not in candidates:
            candidates[target] = RefindingCandidate(
                click,
                sum(target in session for session in sessions),
                len(sessions),
                estimate_repeat_probability(target, sessions, relation, is_news=is_news),
                rank,
                relation,
            )
    return candidates
