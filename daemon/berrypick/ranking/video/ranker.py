"""Configures the reranker for YouTube cards."""

from berrypick.personalization.video_preferences import VideoPreferences
from berrypick.protocol.capture import Result
from berrypick.protocol.fields import Event
from berrypick.ranking.reranker import Reranker
from berrypick.ranking.video.context import VideoRankingContext, is_shelf_member
from berrypick.ranking.video.parameters import VideoRankingParameters
from berrypick.ranking.video.policies import VIDEO_POLICIES, VIDEO_USER_REQUEST_POLICY
from berrypick.tasks.context import EngineContext
from berrypick.tasks.model import Page

VIDEO_RERANKER = Reranker[VideoRankingContext](
    lambda intent, _: VIDEO_POLICIES[intent], VIDEO_USER_REQUEST_POLICY
)


def create_video_context(
    engine_context: EngineContext,
    page: Page,
    results: list[Result],
    cause: Event,
    parameters: VideoRankingParameters,
) -> VideoRankingContext:
    """Return the context for `results`, or for all of `page` during its initial rendering."""
    is_initial_render = (
        cause.at - page.opened.at < parameters.initial_render_seconds
        and len(page.results) <= parameters.max_initial_cards
    )
    cards_by_rank = page.results if is_initial_render else {card.rank: card for card in results}
    cards = [cards_by_rank[rank] for rank in sorted(cards_by_rank)]
    return VideoRankingContext(
        engine_context.db,
        page,
        [card for card in cards if not is_shelf_member(card)],
        cause,
        engine_context.settings,
        [card.rank for card in cards if is_shelf_member(card)],
        parameters,
        VideoPreferences(engine_context),
    )
