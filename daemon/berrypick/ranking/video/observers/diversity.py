"""Observers that diversify channels and subtopics in an exploratory task.

They do not demote a watch page's related cards, which would then fall below unrelated ones.
"""

from collections import Counter

import numpy as np

from berrypick.personalization.viewing_session import get_task_plays, get_tried_channels
from berrypick.ranking.fusion import Evidence, EvidenceByRank
from berrypick.ranking.observer import define_observer
from berrypick.ranking.video.context import VideoRankingContext
from berrypick.text.vectors import embed_text


@define_observer("pull")
def demote_habitual_channels(context: VideoRankingContext) -> EvidenceByRank:
    if context.page.opened.surface in ("channel", "subscriptions", "search"):
        return {}
    weight = context.parameters.diversity.habitual_channel_weight
    return {
        rank: Evidence(
            weight, f"You are exploring, and know {context.channels[rank]} well already."
        )
        for rank in context.habit_keys
        if rank not in context.related_ranks and rank not in context.replay_days
    }


@define_observer("channel_spread")
def demote_repeated_channels(context: VideoRankingContext) -> EvidenceByRank:
    """Demote cards whose channel is higher in the list, or was tried in this task."""
    if context.page.opened.surface == "channel":
        return {}
    parameters = context.parameters.diversity
    channel_counts = Counter(get_tried_channels(context.page.task))
    free_repeats = parameters.free_search_repeats if context.page.query else 0
    evidence = {}
    for rank, channel in context.channels.items():
        count = channel_counts[channel]
        repeat_count = min(parameters.max_channel_repeats, count - free_repeats)
        if repeat_count > 0 and rank not in context.related_ranks:
            weight = parameters.weight_per_channel_repeat * repeat_count
            reason = f"This follows {count} other video{'s' * (count > 1)} from {channel}."
            evidence[rank] = Evidence(weight, reason)
        channel_counts[channel] += 1
    return evidence


@define_observer("subtopic_spread")
def demote_repeated_subtopics(context: VideoRankingContext) -> EvidenceByRank:
    """Demote cards whose title resembles a higher card's, or that of a video of this task."""
    parameters = context.parameters.diversity
    plays = get_task_plays(context.page.task)[-parameters.max_compared_plays :]
    results = context.results[: parameters.max_compared_cards]
    # The results of one query have similar titles, whatever they cover.
    if not results or context.page.query:
        return {}
    titles = [play.title for play in plays] + [result.title for result in results]
    vectors = np.array([embed_text(title) for title in titles])
    max_cosines = np.tril(vectors @ vectors.T, -1).max(axis=1)[len(plays) :]
    reason = "Its title nearly repeats that of a video above it, or of one you just played."
    return {
        result.rank: Evidence(parameters.same_subtopic_weight, reason)
        for result, cosine in zip(results, max_cosines, strict=True)
        if cosine >= parameters.min_same_subtopic_cosine
        and result.rank not in context.related_ranks
    }
