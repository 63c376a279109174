"""The decision tree of Ide and Hosobe (2022), trained on their data with C4.5's thresholds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from math import log
from typing import NamedTuple

from berrypick.protocol.fields import INTENTS, Intent

_MAX_DEPTH = 2
_MIN_LEAF_CASES = 2


class ViewingFeatures(NamedTuple):
    """The paper gives no unit for scroll depth. We count the cards passed."""

    query_words: float
    seconds_to_first_video: float
    scroll_depth: float


Case = tuple[ViewingFeatures, Intent]

# Table 1 of "Classification of Video Viewing Task Types and Recommendation of Videos".
_TABLE_1: dict[Intent, list[tuple[int, int, int]]] = {
    "lookup": [(2, 35, 0), (3, 97, 51), (2, 25, 0), (2, 35, 24)],
    "exploratory": [
        *[(2, 113, 30), (2, 102, 71), (2, 187, 74), (3, 97, 38)],
        *[(1, 256, 162), (1, 116, 71), (1, 112, 133), (2, 262, 67)],
    ],
    "repeat": [
        *[(1, 185, 30), (1, 58, 2), (1, 181, 24), (2, 46, 51)],
        *[(0, 389, 85), (0, 427, 238), (0, 96, 48), (0, 22, 37)],
    ],
}
CASES: list[Case] = [
    (ViewingFeatures(*row), intent) for intent, rows in _TABLE_1.items() for row in rows
]


class Leaf(NamedTuple):
    """`cases` counts the training cases of each intent that reach this leaf."""

    cases: Counter[Intent]

    @property
    def intent(self) -> Intent:
        return max(INTENTS, key=self.cases.__getitem__)


class Split(NamedTuple):
    feature: int
    threshold: float
    at_most: "Leaf | Split"
    above: "Leaf | Split"


def _compute_entropy(cases: Sequence[Case]) -> float:
    shares = [count / len(cases) for count in Counter(intent for _, intent in cases).values()]
    return -sum(share * log(share, len(INTENTS)) for share in shares)


def _partition_cases(
    cases: Sequence[Case], feature: int, threshold: float
) -> tuple[list[Case], list[Case]]:
    return (
        [case for case in cases if case[0][feature] <= threshold],
        [case for case in cases if case[0][feature] > threshold],
    )


def compute_information_gain(cases: Sequence[Case], feature: int, threshold: float) -> float:
    """Return the gain of splitting `cases` at `threshold`, in base 3 as in the paper."""
    parts = _partition_cases(cases, feature, threshold)
    return _compute_entropy(cases) - sum(
        len(part) * _compute_entropy(part) for part in parts
    ) / len(cases)


def _generate_splits(cases: Sequence[Case]) -> Iterator[tuple[int, float]]:
    for feature in range(len(ViewingFeatures._fields)):
        values = sorted(viewing[feature] for viewing, _ in cases)
        for index in range(_MIN_LEAF_CASES, len(values) - _MIN_LEAF_CASES + 1):
            if values[index - 1] < values[index]:
                yield feature, (values[index - 1] + values[index]) / 2


def _build_subtree(cases: Sequence[Case], depth: int) -> Leaf | Split:
    splits = list(_generate_splits(cases)) if depth and _compute_entropy(cases) else []
    if not splits:
        return Leaf(Counter(intent for _, intent in cases))
    feature, midpoint = max(splits, key=lambda split: compute_information_gain(cases, *split))
    # C4.5 lowers a threshold to a value that occurs anywhere in the training set.
    threshold = max(viewing[feature] for viewing, _ in CASES if viewing[feature] <= midpoint)
    at_most, above = _partition_cases(cases, feature, threshold)
    return Split(
        feature, threshold, _build_subtree(at_most, depth - 1), _build_subtree(above, depth - 1)
    )


@cache
def build_tree() -> Leaf | Split:
    return _build_subtree(CASES, _MAX_DEPTH)


def classify_viewing(viewing: ViewingFeatures) -> Leaf:
    node = build_tree()
    while isinstance(node, Split):
        node = node.at_most if viewing[node.feature] <= node.threshold else node.above
    return node
