"""Advice for a list of web results: the reranked order, and the offer of the usual result."""

from dataclasses import dataclass

from msgspec.structs import replace

from berrypick.personalization.refinding import get_best_candidate
from berrypick.personalization.site_preferences import resolve_result_levels
from berrypick.protocol.advice import Advice, Offer
from berrypick.protocol.capture import Result
from berrypick.protocol.fields import Event, VerdictIntent
from berrypick.ranking.refinding import explain_refinding
from berrypick.ranking.web.context import WebRankingContext
from berrypick.ranking.web.parameters import DEFAULT_WEB_PARAMETERS, WebRankingParameters
from berrypick.ranking.web.ranker import rerank_web_results
from berrypick.tasks.context import EngineContext
from berrypick.tasks.model import Page
from berrypick.text.urls import canonicalize_url


@dataclass(frozen=True)
class WebAdvisor:
    context: EngineContext
    parameters: WebRankingParameters = DEFAULT_WEB_PARAMETERS

    def create_advice(
        self,
        page: Page,
        results: list[Result],
        cause: Event,
        intent: VerdictIntent,
        *,
        interleave: bool = False,
    ) -> Advice:
        """Advise on `results`: those of a `ListRead`, or the whole page after a user action."""
        results_by_rank = {result.rank: result for result in results}
        ranking_context = WebRankingContext(
            self.context.db,
            page,
            [results_by_rank[rank] for rank in sorted(results_by_rank)],
            cause,
            self.context.pending_preferences,
            self.parameters,
        )
        advice = rerank_web_results(ranking_context, intent, interleave=interleave)
        if intent == "repeat" and not advice.blind:
            advice.offers = self._offer_usual_result(page, advice.order)
        return advice

    def get_cross_site_offers(self, page: Page, advice: Advice) -> list[Offer]:
        """Return the usual result over all sites' history, unless `advice` already offers it."""
        offered_keys = {canonicalize_url(offer.url) for offer in advice.offers}
        return [
            replace(offer, cross_site=True)
            for offer in self._offer_usual_result(page, advice.order)
            if canonicalize_url(offer.url) not in offered_keys
        ]

    def _offer_usual_result(self, page: Page, ranks: list[int]) -> list[Offer]:
        """Offer the usual result, listed or not, if `ranks` begin the first page of results."""
        if page.is_vertical:
            return []
        if page.opened.page_number != 1 or min(page.results, default=0) != min(ranks, default=0):
            return []
        db = self.context.db
        candidate = get_best_candidate(db, page)
        if not (candidate and candidate.is_usual):
            return []
        click = candidate.click
        result = Result(rank=1, url=click.url, title=click.title)
        levels = resolve_result_levels(db, [result], page.opened, self.context.pending_preferences)
        if {"hide", "lower"} & set(levels.values()):
            return []
        reason = explain_refinding(candidate)
        return [Offer(url=click.url, title=click.title, reason=reason, rank=candidate.rank)]
