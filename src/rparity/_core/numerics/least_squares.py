"""Weighted least squares, with R's choice of aliased columns.

A small problem is solved by R's pivoted QR. A tall matrix is first reduced blockwise to a
triangular factor with the same cross-products: by Cholesky factorisation if that is accurate
enough, else by Householder reflections.
"""

import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from rparity._core.data.arrays import Array
from rparity._core.jit.threads import BLOCK_CELLS, map_threaded, split_range
from rparity._core.numerics.matrix_reduction import compute_cross_products
from rparity._core.numerics.qr import PivotedQR, compute_pivoted_qr, get_upper_triangle
from rparity.errors import InputError

# Number of rows per thread pool task.
SPAN_ROWS = 25_000
_TALL_ROWS = 2_000
# Solving from cross-products loses about log10(largest variance inflation factor) digits. Above
# `_NEGLIGIBLE_INFLATION` a refinement pass is required; from `_MAX_INFLATION`, Householder QR is
# used instead.
_NEGLIGIBLE_INFLATION = 300
_MAX_INFLATION = 1e7


class NotFiniteError(InputError):
    """The arrays contain NaN or an infinity. The caller, which has the labels, reports where."""


@dataclass(frozen=True, eq=False)
class Solution:
    """A least-squares solution. `coefficients` is 0 for aliased columns.

    `qr` factors the weighted columns, or an equivalent triangular matrix. `rough` is true if the
    solution was computed from cross-products and has reduced precision.
    """

    coefficients: Array
    qr: PivotedQR
    rough: bool = False

    @property
    def rank(self) -> int:
        return self.qr.rank

    @property
    def estimable(self) -> Array:
        """Return the indices of the columns that are not aliased."""
        return self.qr.pivot[: self.rank]

    @functools.cached_property
    def aliased(self) -> Array:
        aliased = np.ones(len(self.coefficients), dtype=bool)
        aliased[self.estimable] = False
        return aliased

    @property
    def estimates(self) -> Array:
        """Return the coefficients, with NaN for aliased columns."""
        estimates = self.coefficients.copy()
        estimates[self.aliased] = np.nan
        return estimates

    @functools.cached_property
    def whitener(self) -> Array:
        """Return the inverse of the triangular factor, with zero rows for aliased columns.

        Multiplying the weighted `x` by this matrix gives an orthonormal basis.
        """
        whitener = np.zeros((len(self.coefficients), self.rank))
        if self.rank:
            whitener[self.estimable] = lapack.dtrtri(self.qr.r)[0]
        return whitener

    @property
    def unscaled_covariance(self) -> Array:
        """Return the inverse of X'WX over the estimable columns."""
        root = self.whitener[self.estimable]
        covariance: Array = root @ root.T
        return covariance

    @property
    def sequential_squares(self) -> Array:
        """Return the sequential (type I) sum of squares of each estimable column."""
        squares: Array = np.square(self.qr.r @ self.coefficients[self.estimable])
        return squares


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """Minimise |roots * (y - x b)|, for a vector `y` or each column of a matrix."""

    x: Array
    y: Array
    roots: Array | None = None
    tol: float = 1e-7

    @classmethod
    def from_weights(
        cls, x: Array, y: Array, weights: Array | None, offset: Array | None, tol: float = 1e-7
    ) -> LeastSquares:
        roots = None if weights is None else np.sqrt(weights)
        return cls(x, y if offset is None else (y.T - offset).T, roots, tol)

    @property
    def is_tall(self) -> bool:
        rows, columns = self.x.shape
        return bool(columns and rows >= max(_TALL_ROWS, 10 * columns))

    @property
    def used(self) -> Array | slice:
        """Return a mask or slice that selects the rows with nonzero weight."""
        if self.roots is None or np.count_nonzero(self.roots) == len(self.roots):
            return slice(None)
        return np.asarray(self.roots != 0)

    def factorise(self) -> tuple[PivotedQR, Array]:
        """Return R's pivoted QR of the rows with nonzero weight, and the effects Q'y."""
        used, x, y = self.used, self.x, self.y
        if self.roots is not None:
            roots = self.roots[used]
            x, y = (x[used].T * roots).T, (y[used].T * roots).T
        _require_finite(x, y)
        qr = compute_pivoted_qr(x, self.tol)
        return qr, qr.multiply_by_q_transpose(y)

    def solve(self, near: Array | None = None) -> Solution:
        """Solve the problem.

        If `near` is an approximate solution, the precision loss affects only the correction to it.
        """
        if not self.is_tall:
            return _make_solution(*self.factorise())
        triangle, inflation = self._reduce_by_cholesky(near)
        if not inflation < _MAX_INFLATION:
            return self._from_triangle(self._reduce_by_householder(), None)
        return self._from_triangle(triangle, near, rough=inflation > _NEGLIGIBLE_INFLATION)

    def refine_solution(self, solution: Solution) -> Solution:
        """Refine a `rough` solution by a second Cholesky pass on `x @ whitener` (CholeskyQR2)."""
        if not solution.rough:
            return solution
        triangle, _ = self._reduce_by_cholesky(solution.coefficients, solution.whitener)
        count = len(triangle)
        triangle[:, :count] = triangle[:, :count] @ solution.qr.r
        return self._from_triangle(triangle, solution.coefficients)

    def compute_residuals(self, solution: Solution) -> Array:
        """Return the unweighted residuals `y - x @ solution.coefficients`."""
        residuals: Array = self.y - self.x @ solution.coefficients
        if not self.is_tall:
            # As in R, residuals computed through Q are exactly zero for a saturated fit.
            used, qr = self.used, solution.qr
            roots = 1 if self.roots is None else self.roots[used]
            residuals[used] = (
                qr.compute_residuals(qr.multiply_by_q_transpose((self.y[used].T * roots).T)).T
                / roots
            ).T
        return residuals

    def reduce_rows(self) -> Array:
        """Return a reduced, unweighted [x, y] that gives the same fit for every column subset."""
        if self.is_tall:
            triangle, inflation = self._reduce_by_cholesky(None)
            if inflation < _NEGLIGIBLE_INFLATION:
                left = self.compute_residuals(self._from_triangle(triangle, None))
                last = np.zeros(triangle.shape[1])
                last[-1] = np.linalg.norm(left if self.roots is None else left * self.roots)
                return np.vstack([triangle, last])
        return self._reduce_by_householder()

    def compute_leverages(self, solution: Solution) -> Array:
        """Return the diagonal of the hat matrix, which is 0 for rows of zero weight."""
        if self.is_tall:
            spread = compute_row_squares(self.x, solution.whitener)
            return spread if self.roots is None else spread * np.square(self.roots)
        leverages = np.zeros(len(self.x))
        leverages[self.used] = np.square(solution.qr.compute_basis()).sum(axis=1)
        return leverages

    def _iterate_blocks(self, span: tuple[int, int], near: Array | None = None) -> Iterator[Array]:
        """Yield the weighted [x, y - x @ near] for `span` in cache-sized blocks of one buffer."""
        count = self.x.shape[1]
        sides = self.y.reshape(len(self.y), -1)
        width = count + sides.shape[1]
        size = max(BLOCK_CELLS // width, 4 * width)
        buffer = np.empty(min(size, len(self.x)) * width)
        for start in range(*span, size):
            rows = slice(start, min(start + size, span[1]))
            block = buffer[: (rows.stop - start) * width].reshape(width, -1).T
            roots = 1.0 if self.roots is None else self.roots[rows, None]
            np.multiply(self.x[rows], roots, out=block[:, :count])
            np.multiply(sides[rows], roots, out=block[:, count:])
            if near is not None:
                block[:, count:] -= block[:, :count] @ near.reshape(count, -1)
            yield block

    def _reduce_by_cholesky(
        self, near: Array | None, basis: Array | None = None
    ) -> tuple[Array, float]:
        """Return [R, Q'y] for `x @ basis`, and the largest variance inflation factor."""
        count = self.x.shape[1]

        @np.errstate(all="ignore")
        def sum_cross_products(span: tuple[int, int]) -> Array:
            total = np.zeros(())
            for block in self._iterate_blocks(span, near):
                if basis is not None:
                    block[:, :count] = (basis.T @ block[:, :count].T).T
                total = total + compute_cross_products(block)
            return total[:count]

        products = np.sum(
            map_threaded(sum_cross_products, split_range(len(self.x), SPAN_ROWS)), axis=0
        )
        squares = np.diagonal(products)
        factor, failed = lapack.dpotrf(products[:, :count])
        if failed or not np.isfinite(products).all() or squares.min() < 1e-250:
            return products, math.inf
        inflation = squares * np.square(lapack.dtrtri(factor)[0]).sum(axis=1)
        effects = lapack.dtrtrs(factor, products[:, count:], trans=1)[0]
        return np.hstack([factor, effects]), float(inflation.max())

    def _reduce_by_householder(self) -> Array:
        """Return [R, Q'y] by QR of the stacked per-block R factors (Demmel and others 2012)."""

        @np.errstate(all="ignore")
        def reduce_block(span: tuple[int, int]) -> Array:
            triangles = [np.linalg.qr(block, "r") for block in self._iterate_blocks(span)]
            return np.asarray(np.linalg.qr(np.vstack(triangles), "r"))

        stacked = np.vstack(map_threaded(reduce_block, split_range(len(self.x), SPAN_ROWS)))
        _require_finite(stacked)
        return get_upper_triangle(lapack.dgeqrf(stacked)[0][: stacked.shape[1]])

    def _from_triangle(self, triangle: Array, near: Array | None, rough: bool = False) -> Solution:
        count = self.x.shape[1]
        x, y = triangle[:, :count], triangle[:, count:].reshape(-1, *self.y.shape[1:])
        qr = compute_pivoted_qr(x, self.tol)
        solution = _make_solution(
            qr, qr.multiply_by_q_transpose(y if near is None else y + x @ near)
        )
        return Solution(solution.coefficients, qr, rough and qr.rank == count)


def _make_solution(qr: PivotedQR, effects: Array) -> Solution:
    return Solution(qr.solve_coefficients(effects, aliased=0), qr)


def _require_finite(*arrays: Array) -> None:
    for array in arrays:
        if np.count_nonzero(np.isfinite(array)) < array.size:
            raise NotFiniteError("NA/NaN/Inf in the weighted 'x' or 'y'")


def compute_row_squares(x: Array, matrix: Array) -> Array:
    """Return the squared norm of each row of `x @ matrix`, without storing the full product."""

    @np.errstate(all="ignore")
    def measure_block(span: tuple[int, int]) -> Array:
        product = matrix.T @ x[span[0] : span[1]].T
        squares: Array = np.einsum("ij,ij->j", product, product)
        return squares

    return np.concatenate(
        [np.zeros(0), *map_threaded(measure_block, split_range(len(x), SPAN_ROWS // 4))]
    )
