"""The video observers that apply under each intent, with their initial trust."""

from berrypick.protocol.fields import VerdictIntent
from berrypick.ranking.observer import Policy
from berrypick.ranking.video.context import VideoRankingContext
from berrypick.ranking.video.observers import diversity, history, note, preferences, relevance

VIDEO_USER_REQUEST_POLICY: Policy[VideoRankingContext] = [
    {preferences.apply_channel_levels: 0.99},
    {note.demote_excluded_videos: 0.999},
    {note.promote_note_matches: 0.99},
    {note.demote_wrong_lengths: 0.95},
]

VIDEO_POLICIES: dict[VerdictIntent, Policy[VideoRankingContext]] = {
    "repeat": [
        {history.promote_usual_videos: 0.95},
        {history.promote_familiar_channels: 0.85},
        {history.promote_replayed_videos: 0.85},
        {history.demote_played_videos: 0.8},
    ],
    "lookup": [
        {history.promote_usual_videos: 0.95},
        {history.promote_remembered_videos: 0.9},
        {relevance.score_query_relevance: 0.85},
    ],
    "exploratory": [
        {history.demote_played_videos: 0.9},
        {diversity.demote_habitual_channels: 0.9},
        {diversity.demote_repeated_channels: 0.8, diversity.demote_repeated_subtopics: 0.8},
        {relevance.promote_new_channels: 0.85, relevance.promote_interests: 0.7},
    ],
    "unsure": [],
}
