"""A multinomial fit stored as arrays. Derived quantities are computed lazily."""

import itertools
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from rparity._core.conditions import match_arg
from rparity._core.data.arrays import Array, make_frame
from rparity._core.jit.threads import get_thread_count, map_threaded
from rparity._core.known_differences import note_known_difference
from rparity._models.rows import RowMask
from rparity.errors import FitError
from rparity.nnet._fitting import compute_probabilities
from rparity.nnet._likelihood import Problem, add_information
from rparity.nnet._problem import Layout
lazy from rparity._core.numerics.qr import compute_pivoted_qr

type HessianInverse = Literal["full", "pseudo"]

_EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True, eq=False)
class Solution:
    """The optimiser's result; `point` is the coefficient vector.

    `recoded` holds the design columns under default contrasts if R's `vcov` uses them, else None.
    """

    problem: Problem
    layout: Layout
    point: Array
    deviance: float
    names: tuple[str, ...]
    row_mask: RowMask
    recoded: Array | None
    hessian_inverse: HessianInverse

    @cached_property
    def probabilities(self) -> Array:
        return self.compute_probabilities(self.problem.columns, self.problem.offsets)

    def compute_probabilities(self, columns: Array, offsets: Array) -> Array:
        layout = self.layout
        return compute_probabilities(
            self.point, columns, offsets, len(layout.classes), layout.logistic
        )

    def label_by_case(self, values: Array, rows: pd.Index) -> pd.DataFrame:
        """Return `values` as a DataFrame with one row per case and one column per class.

        As in R, a two-level factor has one column, for the second level.
        """
        first = int(self.layout.logistic)
        return make_frame(values[first:].T.copy(), rows, self.layout.classes[first:])

    def label_by_class(self, values: Array) -> pd.DataFrame:
        """Return the per-coefficient `values` as a DataFrame in the shape of R's `coef`."""
        return make_frame(
            values.reshape(-1, len(self.names)).copy(), self.layout.classes[1:], self.names
        )

    def label_by_pair(self, values: Array) -> pd.DataFrame:
        return make_frame(values.copy(), self.labels, self.labels)

    @property
    def labels(self) -> list[str]:
        if self.layout.logistic:
            return list(self.names)
        return [f"{level}:{name}" for level in self.layout.classes[1:] for name in self.names]

    def get_fitted_values(self) -> pd.DataFrame:
        return self.label_by_case(self.probabilities, self.row_mask.kept_labels)

    def get_residuals(self) -> pd.DataFrame:
        return self.label_by_case(
            self.problem.targets - self.probabilities, self.row_mask.kept_labels
        )

    def get_weights(self) -> pd.Series:
        return pd.Series(self.problem.weights, index=self.row_mask.kept_labels, copy=True)

    def get_network_weights(self) -> Array:
        """Return R's `wts`: per output, a zero bias, the coefficients and offset indicators."""
        table = np.pad(self.point.reshape(-1, len(self.names)), ((1, 0), (1, 0)))
        first = int(self.layout.logistic)
        indicators = np.eye(len(table) - first)[:, : len(self.problem.offsets)]
        return np.hstack([table[first:], indicators]).ravel()

    @cached_property
    def _rank(self) -> int:
        return compute_pivoted_qr(self.problem.columns.T).rank

    def get_rank(self) -> int:
        return self._rank

    def get_edf(self) -> int:
        return (len(self.layout.classes) - 1) * self._rank

    def get_aic(self) -> float:
        return self.deviance + 2 * self.get_edf()

    @cached_property
    def information(self) -> Array:
        return self._compute_information(self.problem.columns)

    def _compute_information(self, columns: Array) -> Array:
        size, weights = len(self.point), self.problem.weights
        lower = np.zeros((size, size))
        tasks = get_thread_count() if size * size * len(weights) > 1e6 else 1
        # Row length grows linearly, so blocks of equal area have boundaries at square roots.
        edges = np.round(size * np.sqrt(np.arange(tasks + 1) / tasks)).astype(int).tolist()
        probabilities = self.probabilities
        map_threaded(
            lambda span: add_information(columns, probabilities, weights, *span, lower),
            itertools.pairwise(edges),
        )
        if not np.isfinite(lower).all():
            raise FitError("the information matrix overflows: rescale the predictors")
        return lower + np.tril(lower, -1).T

    @cached_property
    def pseudo_inverse(self) -> tuple[Array, int]:
        """R's covariance matrix, and the number of singular values that it truncates."""
        recoded = self.recoded
        information = self.information if recoded is None else self._compute_information(recoded)
        left, values, right = np.linalg.svd(information)
        kept = values > np.sqrt(_EPSILON) * values[0]
        return right[kept].T @ (1 / values[kept, None] * left.T[kept]), int((~kept).sum())

    def get_covariance(self, hessian_inverse: HessianInverse | None) -> Array:
        """Return the covariance matrix. If `hessian_inverse` is None, use the fit's setting."""
        method = match_arg(
            hessian_inverse or self.hessian_inverse, ("full", "pseudo"), "hessian_inverse"
        )
        covariance, dropped_count = self.pseudo_inverse
        if method == "pseudo" or not (dropped_count or self.recoded is not None):
            return covariance
        note_known_difference(
            "R's pseudo-inverse of the Hessian drops directions, so its standard errors are too "
            "small"
            if dropped_count
            else "R's vcov rebuilds the design without the contrasts that the model was fitted with"
        )
        return self._full_inverse

    @cached_property
    def _full_inverse(self) -> Array:
        """The inverse of the full Hessian. An unidentified coefficient has an infinite variance."""
        scale = np.sqrt(np.diagonal(self.information))
        scale = np.where(scale > 0, scale, 1)
        values, vectors = np.linalg.eigh(self.information / scale / scale[:, None])
        is_determined = values > 10 * _EPSILON * len(values) * max(values[-1], 1)
        roots = vectors[:, is_determined] / np.sqrt(values[is_determined]) / scale[:, None]
        covariance: Array = roots @ roots.T
        is_free = (vectors[:, ~is_determined] ** 2).sum(axis=1) > 1e-10
        covariance[is_free] = covariance[:, is_free] = np.nan
        covariance[is_free, is_free] = np.inf
        return covariance
