"""Parameters of the intent observers, their fusion and training. docs/intent.md gives the method.

Evidence is in the units of `create_intent_opinion`. `video_parameters` has the video observer's.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class QueryTextParameters:
    # Shrinks a text model's probability towards 0.5. It limits the evidence to 8, which a few
    # read results can outweigh.
    reliability: float = 0.8
    max_earlier_queries: int = 3
    note_evidence: float = 3
    max_note_characters: int = 300


@dataclass(frozen=True, slots=True)
class ResultParameters:
    answer_box_evidence: float = 3
    site_links_evidence: float = 4
    knowledge_panel_evidence: float = 0.4
    top_result_count: int = 5
    navigational_evidence: float = 5
    weak_navigational_evidence: float = 1.5
    min_same_host_results: int = 3
    min_title_agreement: float = 0.8
    title_agreement_evidence: float = 0.5
    title_diversity_evidence: float = 0.3


@dataclass(frozen=True, slots=True)
class BehaviourParameters:
    min_read_seconds: float = 30
    min_deep_scroll: float = 0.7
    min_answer_read_seconds: float = 3
    # An AI answer is on screen for a few seconds even if the user only scrolls past it.
    min_ai_answer_read_seconds: float = 8

    # Evidence for exploratory.
    partial_read_weight: float = 0.5
    read_count_weight: float = 2
    read_count_exponent: float = 1.7
    evidence_per_successful_query: float = 1.2
    ignored_query_count: int = 2
    evidence_per_query_or_deep_view: float = 0.5
    max_deep_views: int = 4
    min_slow_click_seconds: float = 25
    slow_click_evidence: float = 0.3
    evidence_per_kept_result: float = 2.0
    max_exploratory_evidence: float = 40

    # Evidence for lookup.
    max_quick_click_seconds: float = 6
    max_quick_click_rank: int = 2
    quick_click_evidence: float = 1.2
    answer_read_evidence: float = 1.0
    evidence_per_bounce: float = 0.5
    max_bounce_evidence: float = 2


@dataclass(frozen=True, slots=True)
class StrugglingParameters:
    min_queries: int = 3
    min_short_visits: int = 2
    # Two terms with this cosine count as synonyms.
    min_term_cosine: float = 0.5
    # Reading and trying a proposed fix takes longer than rejecting an ordinary result.
    max_short_error_seconds: float = 60
    min_error_similarity: float = 0.45
    short_visits_per_long: int = 3
    max_reformulations: int = 6
    min_rewording_share: float = 0.65
    evidence_per_attempt: float = 2
    max_evidence: float = 12


@dataclass(frozen=True, slots=True)
class BerryPickingParameters:
    max_past_searches: int = 10
    max_path_length: float = 6
    path_time_unit_seconds: float = 300
    max_path_time_units: float = 3
    reformulation_type_weight: float = 0.5
    max_url_depth: float = 2
    process_weight: float = 1.5
    min_evidence: float = 2


@dataclass(frozen=True, slots=True)
class VideoTreeParameters:
    # The tree classifies 15 of the paper's 25 test tasks correctly.
    correct_count: int = 15
    error_count: int = 10
    max_plays: int = 2


@dataclass(frozen=True, slots=True)
class HistoryParameters:
    max_probability: float = 0.92
    # A need recurs more often than any single result is clicked for it.
    evidence_at_even_odds: float = 6
    deviation_decay: float = 0.2
    familiar_lookup_evidence: float = 1
    familiar_repeat_weight: float = 3


@dataclass(frozen=True, slots=True)
class CorrectionParameters:
    max_corrections: int = 100
    max_neighbours: int = 5
    same_query_evidence: float = 20
    same_site_evidence: float = 1.5
    min_similarity: float = 2.5
    # Re-finding is specific to a query, so "repeat" needs a nearly identical one.
    min_repeat_similarity: float = 7
    similarity_weight: float = 1.5


@dataclass(frozen=True, slots=True)
class FusionParameters:
    # Lookup, exploratory and repeat. The last is low because the history reveals most repeats.
    base_rates: tuple[float, float, float] = (0.5, 0.42, 0.08)
    repeat_threshold: float = 0.55
    exploratory_threshold: float = 0.58
    lookup_threshold: float = 0.68
    hysteresis: float = 0.08
    conflict_penalty: float = 0.25
    max_uncertainty: float = 0.74


@dataclass(frozen=True, slots=True)
class ReclassificationParameters:
    min_probability_change: float = 0.1
    playback_thresholds_seconds: tuple[float, ...] = (10, 30, 60, 120, 300, 600, 1200)
    max_skips: int = 4
    # Further visits from one page do not change the verdict, and each costs more than the last.
    max_visits: int = 50


@dataclass(frozen=True, slots=True)
class LabellingParameters:
    max_tasks: int = 3000
    min_exploratory_reads: int = 3
    min_exploratory_queries: int = 3
    min_exploratory_clicks: int = 3
    max_lookup_seconds: float = 60
    corrected_weight: float = 1.0
    inferred_weight: float = 0.25
    # An uncorrected verdict is a weak label, but without it every example would be an error.
    uncorrected_weight: float = 0.15
    # Each correction scales the earlier uncorrected examples, which would otherwise outweigh it.
    decay_per_correction: float = 0.7
    # Stored opinions are rounded, and one with an uncertainty of 0 cannot be fused.
    min_uncertainty: float = 0.005


@dataclass(frozen=True, slots=True)
class UserTrainingParameters:
    min_new_corrections: int = 5
    min_new_tasks: int = 200
    min_training_examples: int = 6
    min_validation_examples: int = 4
    validation_share: float = 0.3
    # Corrections are exact and inferred labels are noisy, so their share sets the regularization.
    base_inverse_regularization: float = 4
    corrected_inverse_regularization: float = 200
    # The weight of the shipped model's prediction in each example's target.
    shipped_target_weight: float = 0.02
    # Scaling up the shipped model's log-odds penalizes its coefficient least.
    shipped_logit_scale: float = 2
    shipped_probability_range: tuple[float, float] = (0.001, 0.999)
    initial_trust_evidence: float = 40
    evidence_per_error: float = 3
    min_relative_loss_reduction: float = 0.02


@dataclass(frozen=True, slots=True)
class QueryModelParameters:
    """After a change, run `berrypick build-model` and increment `MODEL_VERSION`."""

    shape_scale: float = 0.4
    cue_scale: float = 0.5
    embedding_scale: float = 0.6
    boundary_word_scale: float = 0.4
    fold_count: int = 5
    inverse_regularization: float = 4
    calibration_inverse_regularization: float = 1
    # The corpus has only unambiguous queries, so its log-odds are overconfident on real ones.
    logit_shrinkage: float = 0.65


QUERY_TEXT = QueryTextParameters()
RESULTS = ResultParameters()
BEHAVIOUR = BehaviourParameters()
STRUGGLING = StrugglingParameters()
BERRY_PICKING = BerryPickingParameters()
VIDEO_TREE = VideoTreeParameters()
HISTORY = HistoryParameters()
CORRECTIONS = CorrectionParameters()
FUSION = FusionParameters()
RECLASSIFICATION = ReclassificationParameters()
LABELLING = LabellingParameters()
USER_TRAINING = UserTrainingParameters()
QUERY_MODEL = QueryModelParameters()
