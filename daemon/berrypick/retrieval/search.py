"""History search: ranked documents, followed by results that were only listed."""

from collections.abc import Iterator
from itertools import islice

from berrypick.protocol.history import HistoryEntry
from berrypick.retrieval.ranker import NO_FILTER, DocumentRanker, HistoryFilter, Match
from berrypick.retrieval.vector_index import VectorIndex
from berrypick.retrieval.word_matching import WordQuery
from berrypick.store import documents
from berrypick.store.database import Connection
from berrypick.store.full_text_search import extract_fields, search_events
from berrypick.store.log import decode_event
from berrypick.text.query_terms import count_matches, parse_query_terms
from berrypick.text.terms import STOP_WORDS
from berrypick.text.urls import canonicalize_url, get_host, list_parent_domains

_MIN_COVERAGE = 0.3
_MIN_SIMILARITY = 0.3
_MIN_RELATIVE_RELEVANCE = 0.45
_USAGE_CANDIDATE_COUNT = 16
_MIN_VIDEO_COVERAGE = 0.6


def _select_relevant(matches: list[Match]) -> list[Match]:
    """Return those of `matches`, which are sorted by relevance, that are worth listing."""
    return [
        match
        for match in matches
        if (match.words.coverage >= _MIN_COVERAGE or match.similarity >= _MIN_SIMILARITY)
        and (
            match.relevance >= _MIN_RELATIVE_RELEVANCE * matches[0].relevance
            or match.words.coverage == 1
        )
    ]


def _find_listed_results(
    db: Connection, text: str, history_filter: HistoryFilter, list_count: int
) -> Iterator[HistoryEntry]:
    """Yield the unopened results whose title and site have every word of `text`, latest first."""
    terms = parse_query_terms(text)
    terms = [term for term in terms if term.term not in STOP_WORDS] or terms
    host = history_filter.host
    seen_keys = set()
    index_terms = terms + parse_query_terms(host)
    for hit in search_events(db, "shown", index_terms, history_filter.since, list_count):
        event = decode_event(hit.body)
        for result in extract_fields(event):
            if (
                result.url
                and count_matches(result.searchable_text, terms) == len(terms)
                and (not host or host in list_parent_domains(get_host(result.url)))
                and (url_key := canonicalize_url(result.url)) not in seen_keys
                and documents.find_document_id(db, url_key) is None
            ):
                seen_keys.add(url_key)
                yield HistoryEntry(
                    url=result.url,
                    title=result.text or url_key,
                    kind="listed",
                    at=event.at,
                    query=hit.query,
                )


def search_history(
    db: Connection,
    vector_index: VectorIndex,
    text: str,
    limit: int,
    history_filter: HistoryFilter = NO_FILTER,
) -> list[HistoryEntry]:
    """Return up to `limit` entries for `text`, best first."""
    word_query = WordQuery(db, text)
    if not word_query.words:
        return []
    entries = []
    if documents.count_documents(db):
        ranker = DocumentRanker(db, vector_index, text, word_query)
        matches = _select_relevant(ranker.find_matches(history_filter, depth=limit))
        ranked = ranker.rank_by_usage(matches[: limit + _USAGE_CANDIDATE_COUNT])
        entries = [match.build_entry() for match in ranked[:limit]]
    if len(entries) < limit and history_filter.kind in (None, "listed"):
        listed = _find_listed_results(db, text, history_filter, list_count=2 * limit + 10)
        entries += islice(listed, limit - len(entries))
    return entries


def find_played_videos(db: Connection, text: str, limit: int) -> list[Match]:
    """Return up to `limit` played videos whose title and channel match `text`, best first.

    Only YouTube's own history affects the result, so it may change YouTube's layout. The encoder
    is not used, so that the call is fast enough for the event loop.
    """
    word_query = WordQuery(db, text, prefixes=False, videos_only=True)
    ranker = DocumentRanker(db, None, text, word_query)
    # The index has every ASCII word of the title and channel, so its coverage is an upper bound.
    min_coverage = _MIN_VIDEO_COVERAGE if text.isascii() else 0
    candidate_ids = word_query.find_candidates(4 * limit + 10, min_coverage=min_coverage)
    candidates = documents.get_documents(db, candidate_ids)
    matches = [
        Match(document, word_query.score_text(f"{document.title} {document.snippet}"))
        for document in candidates
    ]
    return ranker.rank_by_usage(
        [match for match in matches if match.words.coverage >= _MIN_VIDEO_COVERAGE]
    )[:limit]
