"""Gradient-boosted trees, stored as plain data and evaluated with numpy."""

from functools import cache
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

TREES_FILE = Path(__file__).with_name("trees.json")


class TreeData(msgspec.Struct):
    """Complete binary trees of one depth, one a row, with their nodes in breadth-first order.

    A sample goes to the right child if its value of the node's feature exceeds the threshold. Its
    log-odds are `intercept` plus its leaf in every tree.
    """

    intercept: float
    features: list[list[int]]
    thresholds: list[list[float]]
    leaves: list[list[float]]


class TreeEnsemble:
    def __init__(self, data: TreeData) -> None:
        self._intercept = data.intercept
        self._features = np.array(data.features, np.intp)
        self._thresholds = np.array(data.thresholds, np.float32)
        self._leaves = np.array(data.leaves)

    def predict_probabilities(self, matrix: NDArray[np.float32]) -> NDArray[np.float64]:
        """Return the probability of the positive class for each row of `matrix`."""
        tree_count, node_count = self._features.shape
        trees = np.arange(tree_count)
        row_offsets = np.arange(len(matrix))[:, None] * matrix.shape[1]
        nodes = np.zeros((len(matrix), tree_count), np.intp)
        for _ in range(node_count.bit_length()):
            indexes = nodes + trees * node_count
            values = matrix.take(self._features.take(indexes) + row_offsets)
            nodes = 2 * nodes + 1 + (values > self._thresholds.take(indexes))
        leaves = self._leaves.take(nodes + (trees * (node_count + 1) - node_count))
        return np.asarray(1 / (1 + np.exp(-self._intercept - leaves.sum(axis=1))))


@cache
def load_trees() -> TreeEnsemble:
    return TreeEnsemble(msgspec.json.decode(TREES_FILE.read_bytes(), type=TreeData))
