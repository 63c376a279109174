"""Ranking hints: the decisions that can be made before a page's list exists.

The usual result is found by advising on a probe list: placeholders, followed by the results that
were clicked for the same need. A hint therefore follows the same rules as the advice after it.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from berrypick.protocol.actions import Level
from berrypick.protocol.capture import ListRead, Result
from berrypick.protocol.fields import VerdictIntent
from berrypick.protocol.hints import RankingHint
from berrypick.ranking.video.hiding import may_apply_preferences
from berrypick.ranking.video.ranker import VIDEO_RERANKER, create_video_context
from berrypick.ranking.web.context import WebRankingContext
from berrypick.ranking.web.ranker import WEB_RERANKER
from berrypick.recommendations.folding import select_folded_blocks
from berrypick.recommendations.video_advisor import VideoAdvisor
from berrypick.recommendations.web_advisor import WebAdvisor
from berrypick.store.database import Connection
from berrypick.store.filter_lists import get_filter_revisions
from berrypick.store.hints import get_clicked_queries, get_stored_preferences
from berrypick.store.history import ClickRecord, get_clicks_for_query
from berrypick.tasks.model import BOUNCE_SECONDS, Page
from berrypick.text.query_relation import classify_query_relation
from berrypick.text.terms import get_query_key
from berrypick.text.urls import get_host, is_root_url

_PLACEHOLDER_COUNT = 7
_MAX_PROBED_CLICKS = 3
# Other spellings of a query are searched for in this many pages. The query itself has an index.
_MAX_SCANNED_PAGES = 1000
_MAX_COMPARED_SPELLINGS = 20
_MAX_SPELLINGS = 2
# The observers whose effect a hint can express. Any other active one needs the list.
_PREDICTABLE_OBSERVER_IDS = frozenset({"habit", "address", "bounce", "duplicate"})


def _may_be_same_query(key: str, other_key: str) -> bool:
    """A cheap prefilter for `classify_query_relation`: similar in length and in characters."""
    return abs(len(key) - len(other_key)) <= 4 and len(set(key) ^ set(other_key)) <= 2


def _find_usual_clicks(db: Connection, page: Page) -> list[ClickRecord]:
    """Return one click on each of the results most often opened on this site for the same need."""
    site, key = page.opened.site, get_query_key(page.query)
    queries = get_clicked_queries(db, site, _MAX_SCANNED_PAGES)
    similar_keys = (other for other in queries if other != key and _may_be_same_query(key, other))
    spellings = [
        other
        for other in islice(similar_keys, _MAX_COMPARED_SPELLINGS)
        if classify_query_relation(page.query, queries[other]) == "same"
    ]
    clicks = [
        click
        for query_key in [key, *spellings[:_MAX_SPELLINGS]]
        for click in get_clicks_for_query(db, query_key, page.opened.at, site)
        if click.url
    ]
    latest_by_url = {click.url_key: click for click in reversed(clicks)}
    counts = Counter(click.url_key for click in clicks)
    return [latest_by_url[url_key] for url_key, _ in counts.most_common(_MAX_PROBED_CLICKS)]


def _add_probe_results(page: Page, clicks: list[ClickRecord]) -> ListRead:
    results = [Result(rank=rank, url="") for rank in range(1, _PLACEHOLDER_COUNT + 1) if clicks]
    results += [
        Result(rank=rank, url=click.url, title=click.title)
        for rank, click in enumerate(clicks, _PLACEHOLDER_COUNT + 1)
    ]
    page.results = {result.rank: result for result in results}
    return ListRead(at=page.opened.at, page=page.id, results=results)


def _list_bounced_hosts(page: Page) -> set[str]:
    """Includes visits still open: the navigation that asks for the hint may end one."""
    return {get_host(v.url) for v in page.task.visits if (v.dwell or 0) < BOUNCE_SECONDS}


@dataclass(frozen=True)
class HintAdvisor:
    web_advisor: WebAdvisor
    video_advisor: VideoAdvisor

    def create_hint(
        self, page: Page, get_intent: Callable[[], VerdictIntent], *, interleave: bool
    ) -> RankingHint:
        """Return the hint for `page`, a disposable page of a site task, which is modified.

        `get_intent` classifies `page` as it is at the time of the call.
        """
        if page.on_video_site:
            return RankingHint(needs_advice=self._may_change_videos(page, get_intent()))
        db = self.web_advisor.context.db
        probe = _add_probe_results(page, _find_usual_clicks(db, page))
        intent = get_intent()
        context = WebRankingContext(db, page, probe.results, probe)
        observer_ids = WEB_RERANKER.get_active_observer_ids(context, intent)
        hint = RankingHint(
            needs_advice=context.has_note
            or not observer_ids <= _PREDICTABLE_OBSERVER_IDS
            or bool(get_filter_revisions(db)),
            demotes_copies="duplicate" in observer_ids,
            site_levels=self._get_site_levels(),
            folded_blocks=select_folded_blocks(self.web_advisor.context.settings, page, intent),
        )
        hosts = _list_bounced_hosts(page) if "bounce" in observer_ids else set()
        if "." in page.query and " " not in page.query and is_root_url(page.query):
            hosts.add(get_host(page.query))
        if probe.results:
            advice = self.web_advisor.create_advice(page, probe.results, probe, intent)
            moved = [page.results[move.rank] for move in advice.moves]
            if moved and moved[0].rank == advice.order[0] and not interleave:
                hint.first_url = moved.pop(0).url or None
            hosts |= {get_host(result.url) for result in moved}
        hint.advice_hosts = sorted(hosts - {""})
        return hint

    def _get_site_levels(self) -> dict[str, Level]:
        context = self.web_advisor.context
        levels = get_stored_preferences(context.db) | context.pending_preferences
        return levels if set(levels.values()) - {"normal"} else {}

    def _may_change_videos(self, page: Page, intent: VerdictIntent) -> bool:
        """Whether cards may move or be hidden, or a shelf may be inserted above them."""
        advisor, opened = self.video_advisor, page.opened
        context = create_video_context(advisor.context, page, [], opened, advisor.parameters)
        # A search's cards can turn an unsure verdict into a lookup, whose filters then apply.
        intent = "lookup" if page.query and intent == "unsure" else intent
        return bool(
            intent in ("repeat", "exploratory")
            or page.task.note
            or may_apply_preferences(context, intent)
            or VIDEO_RERANKER.get_active_observer_ids(context, intent)
            or advisor.get_offers(page, opened.at, intent)
        )
