"""Parameters of query similarity and task segmentation. docs/intent.md gives the method."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class QuerySimilarityParameters:
    """Similarity is a weighted sum of n-gram Jaccard similarity and embedding cosine."""

    ngram_weight: float = 3.8
    cosine_weight: float = 6.4
    # Two queries within these limits differ by a typo, and every measure is raised to the floor.
    typo_max_length_difference: int = 2
    typo_min_lexical_similarity: float = 0.9
    typo_similarity_floor: float = 0.8
    # The least denominator of containment, since a very short query is often contained by chance.
    min_containment_ngrams: int = 5


@dataclass(frozen=True, slots=True)
class SegmentationParameters:
    """Scores and bonuses are in the boundary model's log-odds."""

    # The score that links a query to the previous query's thread, to the current task, to another
    # open task, and to an ended task. More candidates make an accidental match more probable.
    min_tentative_score: float = 1.5
    min_current_task_score: float = 3.5
    min_open_task_score: float = 4.5
    min_ended_task_score: float = 5.5
    # Users usually continue the current task, so another task must score clearly higher.
    current_task_bonus: float = 4.0
    open_task_bonus: float = 3.0
    tentative_bonus: float = 3.0
    max_compared_pages: int = 6
    max_ended_tasks: int = 4
    # The previous search's list is always compared, and this many others by best query score.
    max_compared_lists: int = 2
    max_compared_visits: int = 5
    # A search this soon after an unused home page joins that page's task.
    max_entry_page_seconds: float = 30


@dataclass(frozen=True, slots=True)
class BoundaryTrainingParameters:
    """After a change, run `berrypick build-model`."""

    pairs_per_need: int = 30
    # The share of continued needs whose next query only repeats, reorders or drops words.
    small_edit_share: float = 0.4
    # The share of new needs that are in the previous need's domain.
    same_domain_share: float = 0.4
    list_length: int = 5
    min_listed_cosine: float = 0.25
    # The corpus has few pages, so without dropping some, its lists would overlap too often.
    listed_share: float = 0.5
    fold_count: int = 5


QUERY_SIMILARITY = QuerySimilarityParameters()
SEGMENTATION = SegmentationParameters()
BOUNDARY_TRAINING = BoundaryTrainingParameters()
