"""Parameters of the video observers. A weight is an `Evidence.weight`.

A relevance is a value of `score_title_relevance`. Initial trusts are in `policies`.
"""

from dataclasses import dataclass

from berrypick.durations import DAY
from berrypick.personalization.viewing_session import OFF_TOPIC_RELEVANCE


@dataclass(frozen=True)
class VideoRelevanceParameters:
    off_topic_relevance: float = OFF_TOPIC_RELEVANCE
    min_close_relevance: float = 0.35
    # In a search, a title with every query term passes only cards that trail it by this much.
    min_relevance_gap: float = 0.2
    min_exact_match_terms: int = 3
    off_topic_shelf_weight: float = -20
    # The promoted card at index n gets the odds `min_promoted_odds + odds_bonus / (1 + n)`.
    min_promoted_odds: float = 1.5
    odds_bonus: float = 3
    interest_weight: float = 2
    max_shelf_titles: int = 5


@dataclass(frozen=True)
class VideoHistoryParameters:
    # The cost of a wrong promotion, relative to that of a missed one.
    wrong_move_cost: float = 1.5
    remembered_odds: float = 5
    odds_per_channel_affinity: float = 4
    played_weight: float = -4
    # A video watched on this many days within `replay_window_seconds` is a habit.
    min_replay_days: int = 3
    replay_window_seconds: float = 90 * DAY
    replayed_odds: float = 3


@dataclass(frozen=True)
class VideoDiversityParameters:
    habitual_channel_weight: float = -8
    weight_per_channel_repeat: float = -2
    max_channel_repeats: int = 3
    # In a search, this many repeats of a channel are not demoted.
    free_search_repeats: int = 1
    same_subtopic_weight: float = -2
    min_same_subtopic_cosine: float = 0.83
    max_compared_cards: int = 60
    max_compared_plays: int = 5


@dataclass(frozen=True)
class VideoNoteParameters:
    exclusion_weight: float = -1000
    min_relevance: float = 0.25
    # The margin is a card's relevance to the note, less that of the median card.
    min_margin: float = 0.1
    odds_per_margin: float = 10
    wrong_length_weight: float = -8
    max_brief_seconds: int = 5 * 60
    min_long_seconds: int = 20 * 60


@dataclass(frozen=True)
class ChannelLevelParameters:
    raise_weight: float = 8
    lower_weight: float = -20


@dataclass(frozen=True)
class VideoRankingParameters:
    preferences: ChannelLevelParameters = ChannelLevelParameters()
    note: VideoNoteParameters = VideoNoteParameters()
    relevance: VideoRelevanceParameters = VideoRelevanceParameters()
    history: VideoHistoryParameters = VideoHistoryParameters()
    diversity: VideoDiversityParameters = VideoDiversityParameters()
    # YouTube renders its first list in batches. Those within these limits are ranked together.
    initial_render_seconds: float = 1
    max_initial_cards: int = 60


DEFAULT_VIDEO_PARAMETERS = VideoRankingParameters()
