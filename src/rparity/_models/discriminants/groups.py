"""Group means and within-group residuals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rparity._core.conditions import match_arg
from rparity._core.data.arrays import Array
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_number
from rparity._core.numerics.arithmetic import compute_r_column_means
from rparity._core.numerics.matrix_reduction import reduce_rows, reduce_to_triangle
from rparity._core.numerics.qr import compute_pivoted_qr
from rparity.errors import FitError, InputError, UnsupportedError

# The maximum element count of a group for which its mean is bit-identical to R's. For larger
# groups, the last bit may differ.
_MAX_EXACT_CELLS = 20_000
_WEIGHT_TOLERANCE = 0.01
_MAX_ITERATIONS = 1_000


@dataclass(frozen=True, eq=False)
class Group:
    """The row indices of a group, their mean, and the centred rows."""

    rows: Array
    mean: Array
    residuals: Array


def match_estimation_method(method: str, cv: bool) -> str:
    method = match_arg(method, ("moment", "mle", "mve", "t"), "method")
    if cv and method in ("mve", "t"):
        raise InputError(f"cannot use leave-one-out CV with method '{method}'")
    if method == "mve":
        raise UnsupportedError("method 'mve' is not supported; 't' is a robust method that is")
    return method


def split_into_groups(x: Array, grouping: Factor) -> list[Group]:
    """Return one `Group` per level of `grouping`. Every level must have at least one row."""
    narrow = grouping.codes.astype(np.min_scalar_type(len(grouping.levels)))
    order = np.argsort(narrow, kind="stable")
    return [
        _centre_group(x, rows) for rows in np.split(order, grouping.count_levels().cumsum()[:-1])
    ]


def _centre_group(x: Array, rows: Array) -> Group:
    # As in R, a second pass makes the residuals of a constant variable exactly zero.
    block = x.T.take(rows, axis=1).T if x.flags.f_contiguous else x.take(rows, axis=0)
    if block.size <= _MAX_EXACT_CELLS:
        mean = compute_r_column_means(block)
        return Group(rows, mean, block - mean)
    proportions = np.full(len(rows), 1 / len(rows))
    initial_mean = proportions @ block
    block -= initial_mean
    mean = initial_mean + proportions @ block
    block -= mean - initial_mean
    return Group(rows, mean, block)


def compute_principal_axes(block: Array) -> tuple[Array, Array]:
    """Return the singular values and right singular vectors (columns, up to sign) of `block`."""
    if not np.isfinite(block.sum()):
        raise FitError("infinite or missing values in 'x': the data are too large to square")
    _, values, axes = np.linalg.svd(reduce_to_triangle(block), full_matrices=False)
    return values, axes.T


def compute_squared_lengths(rows: Array) -> Array:
    lengths: Array = np.einsum("ij,ij->i", rows, rows)
    return lengths


def fit_t(x: Array, groups: Sequence[Group], nu: float) -> tuple[Array, Array]:
    """Fit multivariate t distributions with a common scatter matrix to `groups`.

    Return the group centres and the weighted residuals, whose cross-product matrix is the scatter
    matrix (Kent, Tyler and Vardi, 1994).
    """
    if not 2 < as_number(nu, "nu") < np.inf:
        raise InputError(f"'nu' must exceed 2, and be finite, not {nu}")
    blocks = [x[group.rows] for group in groups]
    residuals = np.vstack([group.residuals for group in groups])
    rows, columns = residuals.shape
    ends = np.cumsum([len(block) for block in blocks])[:-1]
    proportion = (1 + columns / nu) / rows
    weights = np.ones(rows)
    for _ in range(_MAX_ITERATIONS):
        # With collinear variables, rounding error dominates R's weights, which may never converge.
        if (
            not np.isfinite(residuals.sum())
            or compute_pivoted_qr(reduce_rows(residuals)).rank < columns
        ):
            break
        spreads, axes = compute_principal_axes(np.sqrt(proportion * weights)[:, None] * residuals)
        updated = 1 / (1 + compute_squared_lengths(residuals @ axes / spreads) / nu)
        weights, change = updated, np.abs(updated - weights).max()
        parts = zip(np.split(weights, ends), blocks, strict=True)
        centres = np.array([weight @ block / weight.sum() for weight, block in parts])
        residuals = np.vstack([b - centre for b, centre in zip(blocks, centres, strict=True)])
        if change < _WEIGHT_TOLERANCE:
            return centres, np.sqrt(proportion * weights)[:, None] * residuals
    raise FitError("method 't' cannot weight the rows: the variables are collinear, or nearly so")
