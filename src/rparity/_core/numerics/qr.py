"""R's `qr`: Householder reflections, with negligible columns moved to the end."""

import functools
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from rparity._core.data.arrays import Array

_BLOCK = 64


@dataclass(frozen=True, eq=False)
class PivotedQR:
    """The factorisation `x[:, pivot] = QR`. A right-hand side is a vector or a matrix column."""

    packed: Array
    tau: Array
    pivot: Array
    rank: int

    @property
    def r(self) -> Array:
        """Return the triangular factor of the first `rank` columns in pivoted order."""
        return get_upper_triangle(self.packed[: self.rank, : self.rank])

    def multiply_by_q_transpose(self, y: Array) -> Array:
        return self._apply_reflections(y, "T")

    def multiply_by_q(self, y: Array) -> Array:
        return self._apply_reflections(y, "N")

    def _apply_reflections(self, y: Array, transpose: str) -> Array:
        if not self.rank or not y.size:
            return np.array(y, dtype=float)
        sides = y.reshape(len(y), -1)
        # With workspace for one column, LAPACK skips the set-up of its blocked algorithm.
        workspace_size = sides.shape[1] * (1 if sides.shape[1] < 8 else _BLOCK + 1) + 4160 * (
            y.ndim - 1
        )
        reflections = self.packed[:, : self.rank], self.tau[: self.rank]
        result: Array = lapack.dormqr("L", transpose, *reflections, sides, workspace_size)[0]
        return result.reshape(y.shape)

    def solve_coefficients(self, effects: Array, aliased: float = np.nan) -> Array:
        """Return the coefficients in the original column order, given `effects` = Q'y."""
        solution = np.empty((len(self.pivot), *effects.shape[1:]))
        solution.fill(aliased)
        if self.rank:
            leading = self.packed[: self.rank, : self.rank]
            solution[self.pivot[: self.rank]] = lapack.dtrtrs(leading, effects[: self.rank])[0]
        return solution

    def compute_residuals(self, effects: Array) -> Array:
        """Return the residuals, given `effects` = Q'y."""
        unexplained = effects.copy()
        unexplained[: self.rank] = 0
        return self.multiply_by_q(unexplained)

    def compute_basis(self) -> Array:
        """Return the first `rank` columns of Q."""
        return self.multiply_by_q(np.eye(len(self.packed), self.rank, order="F"))


def compute_pivoted_qr(x: Array, tol: float = 1e-7) -> PivotedQR:
    """Factor a finite matrix.

    A column is negligible if its residual on the earlier retained columns is below `tol` times its
    own norm.
    """
    rows, columns = x.shape
    if not x.size:
        return PivotedQR(np.array(x, dtype=float), np.zeros(0), np.arange(columns), 0)
    packed, tau = _compute_householder_qr(x)
    triangle = get_upper_triangle(packed[:columns])
    norms = np.hypot.reduce(triangle, axis=0, initial=0)
    norms[norms == 0] = 1
    thresholds = tol * norms
    if np.count_nonzero(np.abs(triangle.diagonal()) >= thresholds[:rows]) == len(triangle):
        return PivotedQR(packed, tau, np.arange(columns), len(triangle))
    pivot, rank = _pivot_independent_columns(triangle, thresholds)
    return PivotedQR(*_compute_householder_qr(x[:, pivot]), pivot, rank)


def get_upper_triangle(matrix: Array) -> Array:
    """Return `np.triu(x)` with a cached mask, whose construction dominates for a small matrix."""
    return np.where(_get_upper_mask(matrix.shape), matrix, 0.0)


@functools.lru_cache(maxsize=8)
def _get_upper_mask(shape: tuple[int, int]) -> Array:
    return ~np.tri(*shape, k=-1, dtype=bool)


def _compute_householder_qr(x: Array) -> tuple[Array, Array]:
    packed, tau, _, _ = lapack.dgeqrf(x, lwork=_BLOCK * x.shape[1])
    if np.count_nonzero(tau) == len(tau):
        return packed, tau
    # LAPACK skips a column that is already zero below the diagonal; R reflects it.
    for step in np.flatnonzero(tau[: len(x) - 1] == 0):
        if packed[step, step]:
            packed[step, step:] *= -1
            tau[step] = 2
    return packed, tau


def _pivot_independent_columns(triangle: Array, thresholds: Array) -> tuple[Array, int]:
    """Return the pivot order and the rank, by Gram-Schmidt on the columns of `triangle`.

    `triangle` has the same cross-products as the data matrix.
    """
    basis = np.zeros((len(triangle), len(triangle)))
    kept: list[int] = []
    unreached, negligible = [], []
    for column, remainder in enumerate(triangle.T):
        if len(kept) == len(basis):
            unreached.append(column)
            continue
        result = basis[: len(kept)]
        for _ in range(2):  # the second pass removes the rounding error of the first
            remainder = remainder - (result @ remainder) @ result
        norm = np.hypot.reduce(remainder, initial=0)
        if norm < thresholds[column] or not norm:
            negligible.append(column)
        else:
            basis[len(kept)] = remainder / norm
            kept.append(column)
    return np.array(kept + unreached + negligible), len(kept)
