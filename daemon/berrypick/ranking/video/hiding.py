"""Selects the cards that a hidden channel or a video filter hides."""

from berrypick.personalization.video_preferences import describe_filter, matches_filter
from berrypick.protocol.fields import VerdictIntent
from berrypick.protocol.video_preferences import VideoFilter
from berrypick.ranking.video.context import VideoRankingContext
from berrypick.store.channels import get_video_channel


def _select_filters(context: VideoRankingContext, intent: VerdictIntent) -> list[VideoFilter]:
    """On a channel's page only word filters apply: any other could empty a whole tab."""
    filters = context.preferences.get_active_filters(intent)
    is_channel_page = context.page.opened.surface == "channel"
    return [item for item in filters if item.kind == "words" or not is_channel_page]


def _has_channel_levels(context: VideoRankingContext) -> bool:
    return context.page.opened.surface != "channel" and context.preferences.has_channel_levels


def may_apply_preferences(context: VideoRankingContext, intent: VerdictIntent) -> bool:
    """Whether a channel's level or a filter could change some list on `context.page`."""
    return _has_channel_levels(context) or bool(_select_filters(context, intent))


def explain_hidden_cards(context: VideoRankingContext, intent: VerdictIntent) -> dict[int, str]:
    """Return the reason for each hidden card by rank, including the members of shelves."""
    filters, has_levels = _select_filters(context, intent), _has_channel_levels(context)
    reasons = {}
    for rank in context.all_ranks if filters or has_levels else ():
        card = context.page.results[rank]
        if not (video := card.video):
            continue
        if has_levels and context.preferences.get_channel_level(get_video_channel(video)) == "hide":
            reasons[rank] = f"You hid {video.channel}."
        elif match := next((f for f in filters if matches_filter(f, card.title, video)), None):
            reasons[rank] = f"You hide {describe_filter(match)}."
    return reasons
