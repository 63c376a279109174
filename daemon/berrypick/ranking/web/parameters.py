"""Parameters of the web observers. A weight is an `Evidence.weight`.

Initial trusts are in `policies`.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class WebHistoryParameters:
    # The cost of a wrong promotion, relative to that of a missed one.
    wrong_move_cost: float = 1.5
    revisit_weight: float = 2
    bounce_weight: float = -3
    max_host_results: int = 10
    min_host_visits: int = 3
    min_read_seconds: int = 30
    # A host's score is its long visits less this many times its bounces, over its smoothed visits.
    host_bounce_penalty: float = 2
    min_promoted_host_score: float = 0.5
    max_demoted_host_score: float = -0.8


@dataclass(frozen=True)
class DiversityParameters:
    duplicate_weight: float = -2
    # The Jaccard similarity of stems from which a result is a copy, and from which it is redundant.
    min_copy_similarity: float = 0.8
    min_redundant_similarity: float = 0.5
    # Bounds the comparisons. Duplicates further apart are not on the same screen.
    duplicate_window: int = 20
    weight_per_host_repeat: float = -0.8
    max_host_repeats: int = 3
    novelty_weight: float = 0.5
    min_novel_stems: int = 3


@dataclass(frozen=True)
class TaskContextParameters:
    max_earlier_pages: int = 8
    max_earlier_visits: int = 60
    overlap_weight: float = 0.5
    max_overlap_results: int = 2
    # A result's stem overlap must exceed the list's mean by this factor.
    min_overlap_ratio: float = 1.5
    # The weight of one earlier listing at rank 1. A note asks for reranking, so it is larger then.
    recurrence_weight: float = 2.0
    recurrence_weight_with_note: float = 4.0
    recurrence_rank_exponent: float = 0.5
    max_recurrence_results: int = 10


@dataclass(frozen=True)
class NoteParameters:
    # Log-odds for each unit above the list's mean, in cosine and in the share of stems matched.
    semantic_coefficient: float = 10.0
    lexical_coefficient: float = 1.0
    # Scripts without spaces are matched by stems alone, at this fraction of the first coefficient.
    unspaced_fraction: float = 0.5
    max_log_odds: float = 3.0
    exclusion_log_odds: float = -2.5
    max_characters: int = 1000
    why_scale: float = 0.5
    background_scale: float = 0.05
    # The positive evidence with which "why" recommends "ideal answer".
    min_recommendation_evidence: float = 4
    recommendation_evidence_per_cosine: float = 40


@dataclass(frozen=True)
class SitePreferenceParameters:
    raise_weight: float = 5
    lower_weight: float = -10
    named_site_odds: float = 3


@dataclass(frozen=True)
class WebRankingParameters:
    history: WebHistoryParameters = WebHistoryParameters()
    diversity: DiversityParameters = DiversityParameters()
    task_context: TaskContextParameters = TaskContextParameters()
    note: NoteParameters = NoteParameters()
    site_preferences: SitePreferenceParameters = SitePreferenceParameters()


DEFAULT_WEB_PARAMETERS = WebRankingParameters()
