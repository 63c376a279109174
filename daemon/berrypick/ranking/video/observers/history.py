"""Observers of the videos and channels that the user has watched."""

from berrypick.personalization.viewing_session import parse_video_id
from berrypick.ranking.fusion import Evidence, EvidenceByRank, compute_weight_for_odds
from berrypick.ranking.observer import define_observer
from berrypick.ranking.refinding import compute_refinding_evidence
from berrypick.ranking.video.context import VideoRankingContext
from berrypick.ranking.video.explanations import explain_channel_affinity, explain_earlier_watch
from berrypick.retrieval.watched_videos import find_watched_videos


@define_observer("habit")
def promote_usual_videos(context: VideoRankingContext) -> EvidenceByRank:
    """Promote videos that were clicked for this query or a similar one."""
    cost = context.parameters.history.wrong_move_cost
    evidence = compute_refinding_evidence(context, cost)
    return {rank: item for rank, item in evidence.items() if rank not in context.note_exclusions}


@define_observer("remembered")
def promote_remembered_videos(context: VideoRankingContext) -> EvidenceByRank:
    """Promote previously watched videos that match the query."""
    query, odds = context.page.query, context.parameters.history.remembered_odds
    matches = find_watched_videos(context.db, context.page.task, query) if query else []
    watch_times = {match.video.id: match.video.at for match in matches}
    return {
        result.rank: Evidence(
            compute_weight_for_odds(odds, position),
            explain_earlier_watch(context.cause.at - watched_at),
        )
        for position, result in enumerate(context.results, 1)
        if result.rank not in context.note_exclusions
        and (watched_at := watch_times.get(parse_video_id(result.url) or ""))
    }


def _get_habit_eligible_ranks(context: VideoRankingContext) -> set[int]:
    """Return the ranks that a habit may promote. Beside a video, they must be related to it."""
    ranks, page = set(context.promotable_cards), context.page
    is_requested = page.task.correction == "repeat" and not context.subject
    return (
        ranks & context.related_ranks
        if page.opened.surface == "watch" and not is_requested
        else ranks
    )


@define_observer("replayed")
def promote_replayed_videos(context: VideoRankingContext) -> EvidenceByRank:
    odds, eligible_ranks = (
        context.parameters.history.replayed_odds,
        _get_habit_eligible_ranks(context),
    )
    return {
        rank: Evidence(
            compute_weight_for_odds(odds, context.positions[rank]),
            f"You played this on {day_count} different days lately.",
        )
        for rank, day_count in context.replay_days.items()
        if rank in eligible_ranks
    }


@define_observer("loyalty")
def promote_familiar_channels(context: VideoRankingContext) -> EvidenceByRank:
    """Promote unplayed videos of habitual and subscribed channels, by channel affinity."""
    surface = context.page.opened.surface
    if surface == "channel":
        return {}
    profile = context.viewing_profile
    odds_per_affinity = context.parameters.history.odds_per_channel_affinity
    keys = context.habit_keys if surface == "subscriptions" else context.familiar_keys
    eligible_ranks = _get_habit_eligible_ranks(context) - context.played_ranks
    return {
        rank: Evidence(
            compute_weight_for_odds(
                1 + odds_per_affinity * profile.get_key_affinity(key), context.positions[rank]
            ),
            explain_channel_affinity(profile, key, context.channels[rank]),
        )
        for rank, key in keys.items()
        if rank in eligible_ranks
    }


@define_observer("watched")
def demote_played_videos(context: VideoRankingContext) -> EvidenceByRank:
    """Demote played videos, except replayed ones and the re-finding candidates of a search."""
    candidates = context.refinding_candidates if context.page.query else []
    ranks = (
        context.played_ranks
        - {candidate.rank for candidate in candidates}
        - context.replay_days.keys()
    )
    weight = context.parameters.history.played_weight
    return dict.fromkeys(ranks, Evidence(weight, "You have played this already."))
