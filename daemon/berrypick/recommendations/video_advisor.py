"""Advice for a list of YouTube cards: the reranked order, and the recommended videos."""

from dataclasses import dataclass
from functools import cached_property

from berrypick.protocol.advice import Advice, Offer
from berrypick.protocol.capture import Result
from berrypick.protocol.fields import Event, VerdictIntent
from berrypick.ranking.video.hiding import explain_hidden_cards
from berrypick.ranking.video.parameters import DEFAULT_VIDEO_PARAMETERS, VideoRankingParameters
from berrypick.ranking.video.ranker import VIDEO_RERANKER, create_video_context
from berrypick.recommendations.videos import VideoRecommender
from berrypick.tasks.context import EngineContext
from berrypick.tasks.model import Page
from berrypick.youtube.fetch_cache import FetchCache


@dataclass
class VideoAdvisor:
    context: EngineContext
    parameters: VideoRankingParameters = DEFAULT_VIDEO_PARAMETERS

    @cached_property
    def fetch_cache(self) -> FetchCache:
        return FetchCache(self.context.models_directory)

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
        ranking_context = create_video_context(self.context, page, results, cause, self.parameters)
        advice = VIDEO_RERANKER.rerank_list(ranking_context, intent, interleave=interleave)
        advice.hidden_reasons = explain_hidden_cards(ranking_context, intent)
        advice.hidden = list(advice.hidden_reasons)
        if not advice.blind and min(advice.order, default=0) == min(page.results, default=0):
            advice.offers = self.get_offers(page, cause.at, intent)
        return advice

    def get_offers(self, page: Page, at: float, intent: VerdictIntent) -> list[Offer]:
        """Return the videos to offer at `at` (Unix time) on a home, search or watch page."""
        if not self.context.offers_videos or page.opened.surface not in ("home", "search", "watch"):
            return []
        return VideoRecommender(self.context, self.fetch_cache, page, at, intent).recommend_videos()
