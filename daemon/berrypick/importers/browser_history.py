"""Extracts searches and the results opened from them from a browser's visits."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from berrypick.activity_periods import IDLE_SECONDS
from berrypick.importers.records import ImportedSearch, ImportedVisit, ImportReport
from berrypick.importers.url_classifier import UrlClassifier, parse_video_url
from berrypick.store.browser_history import BrowserVisit
from berrypick.tasks.model import BOUNCE_SECONDS
from berrypick.text.normalization import decode_percent
from berrypick.text.query_terms import list_index_words
from berrypick.text.stemming import stem_word
from berrypick.text.terms import extract_content_terms
from berrypick.text.urls import get_host

_MAX_INFERRED_DELAY_SECONDS = 300
_MIN_INFERRED_QUERY_COVERAGE = 0.5


@dataclass
class _RedirectChain:
    """The visit to a link on a result page, followed by the visits it redirected to.

    With `is_inferred`, the browser stored no source, and `search` is only a candidate.
    """

    search: ImportedSearch
    visits: list[BrowserVisit] = field(default_factory=list)
    is_inferred: bool = False


@dataclass
class _ActiveSearch:
    """The latest search, while every visit since is one that can descend from it."""

    search: ImportedSearch
    shown_at: float
    last_visit: BrowserVisit
    visit_ids: set[int] = field(default_factory=set)

    def add_visit(self, visit: BrowserVisit) -> bool:
        """Return False if `visit` shows that the user has moved on to other browsing."""
        is_descendant = (
            visit is self.last_visit
            or visit.parent in self.visit_ids
            or (visit.transition == "link" and not (visit.parent or visit.referrer))
        )
        self.last_visit = visit
        self.visit_ids.add(visit.id)
        return is_descendant


def _is_candidate_click(visit: BrowserVisit, active: _ActiveSearch) -> bool:
    """Whether `visit` is a link with no source that may have been a result of `active`."""
    previous = active.last_visit
    return (
        visit.transition == "link"
        and not (visit.parent or visit.referrer)
        and visit.at - active.shown_at <= _MAX_INFERRED_DELAY_SECONDS
        # A site's own navigation can lose its source too.
        and (previous.at == active.shown_at or get_host(visit.url) != get_host(previous.url))
    )


def _extract_stems(text: str) -> set[str]:
    return set(map(stem_word, list_index_words(text)))


def _has_click_evidence(chain: _RedirectChain, classifier: UrlClassifier) -> bool:
    """Whether `chain` starts at the engine's redirect, or its title and URLs cover the query."""
    first_url = chain.visits[0].url
    if classifier.is_redirect(first_url) and get_host(first_url) == get_host(chain.search.url):
        return True
    query_stems = _extract_stems(" ".join(extract_content_terms(chain.search.query)))
    text = " ".join(f"{visit.title} {decode_percent(visit.url)}" for visit in chain.visits)
    shared_count = len(query_stems & _extract_stems(text))
    return shared_count >= max(1, _MIN_INFERRED_QUERY_COVERAGE * len(query_stems))


def _find_destination(chain: _RedirectChain, classifier: UrlClassifier) -> str | None:
    """Return the first URL in `chain` outside the search engine: the one that results list."""
    search_host = get_host(chain.search.url)
    for visit in chain.visits:
        url = classifier.unwrap_redirect(visit.url)
        if parse_video_url(url) or not (
            get_host(url) == search_host or classifier.is_redirect(url)
        ):
            return url
    return None


def _convert_chain(
    chain: _RedirectChain, classifier: UrlClassifier, report: ImportReport
) -> Iterator[ImportedVisit]:
    if chain.is_inferred and not _has_click_evidence(chain, classifier):
        report.skipped["other browsing"] += len(chain.visits)
    elif any(classifier.is_ad(visit.url) for visit in chain.visits):
        report.skipped["ads"] += 1
    elif url := _find_destination(chain, classifier):
        last_visit = chain.visits[-1]
        # `seconds_open` includes background time, so it is a dwell time only for a bounce.
        is_bounce = (
            last_visit.seconds_open is not None and 0 < last_visit.seconds_open < BOUNCE_SECONDS
        )
        yield ImportedVisit(
            at=chain.visits[0].at,
            trail_id=chain.search.trail_id,
            url=url,
            title=last_visit.title.removesuffix(" - YouTube")
            if parse_video_url(url)
            else last_visit.title,
            dwell=round(last_visit.seconds_open or 0, 1) if is_bounce else None,
        )


def read_browser_history(
    visits: Iterable[BrowserVisit],
    source_name: str,
    classifier: UrlClassifier,
    report: ImportReport,
) -> Iterator[ImportedSearch | ImportedVisit]:
    searches: dict[int, ImportedSearch] = {}
    latest_searches: dict[tuple[str, str], ImportedSearch] = {}
    chains: list[_RedirectChain] = []
    chains_by_last_visit: dict[int, _RedirectChain] = {}
    # Maps a host to (time, search) while its most recent visit is a result page.
    current_searches: dict[str, tuple[float, ImportedSearch]] = {}
    active: _ActiveSearch | None = None
    for visit in visits:
        parent, chain = searches.get(visit.parent), chains_by_last_visit.get(visit.parent)
        # For a link opened in a new tab with no opener, Chromium stores only the referrer.
        current = current_searches.get(get_host(visit.referrer)) if not visit.parent else None
        if current and visit.at - current[0] <= IDLE_SECONDS:
            parent = current[1]
        if not classifier.is_redirect(visit.url):
            current_searches.pop(get_host(visit.url), None)
        if site_and_query := classifier.parse_search(visit.url):
            search = latest_searches.get(site_and_query)
            # Back navigation, reloads and pagination continue the same search.
            if not search or not (visit.transition == "return" or parent is search):
                site, query = site_and_query
                search = latest_searches[site_and_query] = ImportedSearch(
                    at=visit.at,
                    trail_id=f"{source_name} {visit.id}",
                    site=site,
                    query=query,
                    url=visit.url,
                )
                yield search
            searches[visit.id] = search
            current_searches[get_host(visit.url)] = (visit.at, search)
            active = _ActiveSearch(search, visit.at, visit)
        elif chain and (
            visit.transition == "redirect" or classifier.is_redirect(chain.visits[-1].url)
        ):
            chain.visits.append(visit)
            chains_by_last_visit[visit.id] = chains_by_last_visit.pop(visit.parent)
        elif parent and visit.transition == "link":
            chains.append(_RedirectChain(parent, [visit]))
            chains_by_last_visit[visit.id] = chains[-1]
        elif active and _is_candidate_click(visit, active):
            chains.append(_RedirectChain(active.search, [visit], is_inferred=True))
            chains_by_last_visit[visit.id] = chains[-1]
        else:
            report.skipped["other browsing"] += 1
        if active and not active.add_visit(visit):
            active = None
    for chain in chains:
        yield from _convert_chain(chain, classifier, report)
