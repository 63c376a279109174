"""Parameters of the video behaviour observer. Evidence is in `create_intent_opinion`'s units."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class VideoBehaviourParameters:
    # The weight of an action relative to the next one.
    recency_decay: float = 0.3
    max_pages: int = 10

    # A query matches a title if it has this many words and this title relevance.
    min_specific_query_words: int = 4
    min_title_relevance: float = 0.7
    max_compared_titles: int = 10

    # Evidence for repeat.
    subscriptions_page_evidence: float = 8
    known_channel_page_evidence: float = 10
    known_channel_query_evidence: float = 16
    usual_hour_weight: float = 6
    known_channel_click_evidence: float = 6
    searched_known_channel_click_evidence: float = 10
    off_topic_known_channel_click_evidence: float = 10
    channel_affinity_weight: float = 6

    # Evidence for lookup.
    listed_title_match_evidence: float = 2
    searched_new_channel_click_evidence: float = 1
    targeted_click_evidence: float = 3
    min_seek_skips: int = 2
    first_click_evidence: float = 0.5
    watched_video_query_evidence: float = 4

    # Evidence for exploratory. A click on the task's first page may be incidental.
    first_page_new_channel_click_evidence: float = 3
    new_channel_click_evidence: float = 6
    off_topic_click_evidence: float = 8
    evidence_per_watched_video: float = 4
    max_watched_videos: int = 3
    shorts_evidence: float = 1
    min_previews: int = 3
    evidence_per_preview: float = 0.5
    max_preview_evidence: float = 3


VIDEO_BEHAVIOUR = VideoBehaviourParameters()
