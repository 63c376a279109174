"""Least squares with small-sample cluster-robust inference (CR2, Satterthwaite's df).

The method is that of Bell and McCaffrey (2002), with cluster fixed effects absorbed as in
Pustejovsky and Tipton (2018).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from berrypick.evaluation.intervals import Floats

_TOLERANCE = 1e-9


class Coefficient(NamedTuple):
    """`standard_error` is None if one cluster alone determines `value`, or the fit is exact."""

    value: float
    standard_error: float | None = None
    degrees_of_freedom: float = 0


def build_indicators(levels: Sequence[object], included_levels: Sequence[object]) -> Floats:
    """Return a matrix with a row for each of `levels`, and a column for each included level."""
    return np.array(
        [[level == included for included in included_levels] for level in levels], float
    )


def _compute_inverse_root(matrix: Floats) -> Floats:
    """Return the square root of the pseudo-inverse of the symmetric `matrix`."""
    values, vectors = np.linalg.eigh(matrix)
    vectors = vectors[:, values > _TOLERANCE]
    root: Floats = vectors / np.sqrt(values[values > _TOLERANCE]) @ vectors.T
    return root


class ClusteredRegression:
    """Fits `outcomes` to `predictors`. With `absorb`, each cluster has its own intercept."""

    def __init__(
        self, outcomes: Floats, predictors: Floats, clusters: Sequence[str], *, absorb: bool
    ) -> None:
        names, indices = np.unique(clusters, return_inverse=True)
        self._clusters = [np.flatnonzero(indices == index) for index in range(len(names))]
        data = np.column_stack([outcomes, predictors])
        self._scale = float(np.abs(outcomes).max())
        for rows in self._clusters if absorb else ():
            data[rows] -= data[rows].mean(axis=0)
        y, self._x = data[:, 0], data[:, 1:]
        self._gram = self._x.T @ self._x
        self._inverse = np.linalg.pinv(self._gram, _TOLERANCE, hermitian=True)
        self._coefficients = self._inverse @ self._x.T @ y
        self._residuals = y - self._x @ self._coefficients

    def estimate_coefficient(self, index: int) -> Coefficient | None:
        """Return the coefficient of column `index`, or None if other columns can replace it."""
        if not np.isclose(self._gram[index] @ self._inverse[index], 1):
            return None
        value, variance = float(self._coefficients[index]), 0.0
        squared_weights, projected_weights = [], []
        for rows in self._clusters:
            x = self._x[rows]
            correction = _compute_inverse_root(np.eye(len(rows)) - x @ self._inverse @ x.T)
            weights = correction @ x @ self._inverse[index]
            variance += float(weights @ self._residuals[rows]) ** 2
            squared_weights.append(weights @ weights)
            projected_weights.append(x.T @ weights)
        projected = np.array(projected_weights)
        # The covariance of the clusters' terms of `variance`, for errors of unit variance.
        covariance = np.diag(squared_weights) - projected @ self._inverse @ projected.T
        is_unbiased = np.isclose(np.trace(covariance), self._inverse[index, index], atol=0)
        if not is_unbiased or variance**0.5 <= _TOLERANCE * self._scale:
            return Coefficient(value)
        degrees_of_freedom = float(np.trace(covariance) ** 2 / np.sum(covariance**2))
        return Coefficient(value, variance**0.5, degrees_of_freedom)
