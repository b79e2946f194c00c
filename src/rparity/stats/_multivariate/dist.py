"""Distance matrices: ports of `dist` and `as.dist`."""

import math
from typing import Any, Literal

import numpy as np
import pandas as pd

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array
from rparity._core.data.dist import Dist, FormattedDist, get_object_labels, match_method
from rparity._core.data.inputs import as_matrix, as_number
from rparity._core.numerics.pairwise import (
    Block,
    Fold,
    PerPair,
    add_absolute_difference,
    add_relative_gap,
    add_squared_difference,
    compute_pairwise,
    count_shared,
    fold_over_pairs,
)
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.typing import MatrixLike

_METHODS = ("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")


@register_port("stats::dist")
def dist(
    x: MatrixLike,
    method: Literal[
        "euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski"
    ] = "euclidean",
    diag: bool = False,
    upper: bool = False,
    p: float = 2,
) -> Dist:
    """Compute the distances between the rows of a matrix.

    Parameters
    ----------
    x : MatrixLike
        The matrix.
    method : str, default "euclidean"
        The distance measure. One of "euclidean", "maximum", "manhattan", "canberra", "binary",
        "minkowski".
    diag : bool, default False
        Whether to print the diagonal.
    upper : bool, default False
        Whether to print the upper triangle.
    p : float, default 2
        The power of the Minkowski distance.

    Returns
    -------
    Dist
        The distances.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::dist`.

    - euclidean: sqrt(sum((a - b)^2))
    - maximum: max(abs(a - b))
    - manhattan: sum(abs(a - b))
    - canberra: sum(abs(a - b) / (abs(a) + abs(b))), after Lance and Williams (1967)
    - binary: Among the columns where either is not zero, the share where only one is
    - minkowski: sum(abs(a - b)^p)^(1/p)

    A column that is missing in either row is left out, and a sum is scaled up to all columns.

    Examples
    --------
    >>> dist([[0, 0], [3, 4], [6, None]]).values.round(3).tolist()
    [5.0, 8.485, 4.243]
    """
    name = match_method(method, _METHODS)
    matrix = as_matrix(x, "x")
    values = matrix.values
    if name == "binary":
        measure = _make_binary_measure(values)
    elif name == "canberra":
        measure = _make_canberra_measure(values)
    else:
        measure = _make_norm_measure(values, name, _validate_power(p) if name == "minkowski" else 2)
    return FormattedDist(
        values=compute_pairwise(len(values), measure),
        size=len(values),
        labels=get_object_labels(matrix),
        method=name,
        diag=bool(diag),
        upper=bool(upper),
    )


@register_port("stats::as.dist", "stats::as.dist.default")
def as_dist(m: MatrixLike, diag: bool = False, upper: bool = False) -> Dist:
    """Convert the lower triangle of a square matrix to a `Dist`.

    Parameters
    ----------
    m : MatrixLike
        The matrix. The rest of it is not read.
    diag : bool, default False
        Whether to print the diagonal.
    upper : bool, default False
        Whether to print the upper triangle.

    Returns
    -------
    Dist
        The distances.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::as.dist`.

    Examples
    --------
    >>> as_dist([[0, 9], [1.5, 0]]).values.tolist()
    [1.5]
    """
    if isinstance(m, Dist):
        values, size, labels, method = m.values.copy(), m.size, m.labels, m.method
    else:
        matrix = as_matrix(m, "m")
        size, columns = matrix.values.shape
        if columns < size - 1:
            raise InputError(
                f"non-square matrix: {size} rows and {columns} columns. "
                "For a condensed vector, use Dist.from_condensed"
            )
        if columns != size:
            warn(f"non-square matrix: {size} rows and {columns} columns")
        values = matrix.values.T[~np.tri(columns, size, dtype=bool)]
        labels, method = get_object_labels(matrix), None
        if labels is None and matrix.columns is not None and columns == size:
            labels = pd.Index(matrix.columns)
    return FormattedDist(
        values=values, size=size, labels=labels, method=method, diag=bool(diag), upper=bool(upper)
    )


def _validate_power(p: Any) -> float:
    power = as_number(p, "p")
    if not 0 < power < math.inf:
        raise InputError(f"distance(): invalid p: {p!r} is not a positive finite number")
    return power


@Fold
def _fold_max_difference(largest: float, a: float, b: float) -> float:
    return abs(a - b) if abs(a - b) > largest else largest


def _make_norm_measure(x: Array, name: str, power: float) -> PerPair:
    usable = _count_usable_columns(x)
    missing_mask = not np.isfinite(x).all()
    if name == "maximum":
        largest = fold_over_pairs(_fold_max_difference, x)
        return lambda block: np.where(usable(block) > 0, largest(block), np.nan)
    if name == "manhattan" or power == 1:
        return _rescale_for_missing(
            fold_over_pairs(add_absolute_difference, x, skip_nan=missing_mask), usable, x.shape[1]
        )
    if power == 2:
        squares = _rescale_for_missing(
            fold_over_pairs(add_squared_difference, x, skip_nan=missing_mask), usable, x.shape[1]
        )
        return lambda block: np.sqrt(squares(block))
    powers = _rescale_for_missing(_make_power_sum_measure(x, power), usable, x.shape[1])
    return lambda block: np.float_power(powers(block), 1 / power)


def _make_power_sum_measure(x: Array, power: float) -> PerPair:
    # `float_power` dominates the run time, so a compiled kernel would not be faster.
    def compute_sums(block: Block) -> Array:
        start, stop = block
        totals = np.zeros((stop - start, len(x) - start))
        for column in x.T:
            missing_mask = np.abs(column[start:] - column[start:stop, None])
            totals += np.float_power(
                missing_mask, power, out=np.zeros_like(missing_mask), where=missing_mask > 0
            )
        return totals

    return compute_sums


def _count_usable_columns(x: Array) -> PerPair:
    """Return a function that counts, per pair of rows, the columns whose difference is not NaN."""
    present = count_shared(~np.isnan(x))
    if not np.isinf(x).any():
        return present
    above, below = count_shared(x == np.inf), count_shared(x == -np.inf)
    return lambda block: present(block) - above(block) - below(block)


def _rescale_for_missing(sums: PerPair, used: PerPair, columns: int) -> PerPair:
    def compute_scaled(block: Block) -> Array:
        proportion = used(block) / columns
        return (
            sums(block)
            if np.ndim(proportion) == 0 and proportion == 1
            else sums(block) / proportion
        )

    return compute_scaled


def _make_canberra_measure(x: Array) -> PerPair:
    sums = fold_over_pairs(add_relative_gap, x, skip_nan=not np.isfinite(x).all())
    usable, zeros = _count_usable_columns(x), count_shared(x == 0)
    # A column with an infinite value and a different value contributes 1, the limit of the ratio.
    finite = count_shared(np.isfinite(x)) if np.isinf(x).any() else None
    return _rescale_for_missing(
        sums if finite is None else lambda block: sums(block) + (usable(block) - finite(block)),
        lambda block: usable(block) - zeros(block),
        x.shape[1],
    )


def _make_binary_measure(x: Array) -> PerPair:
    finite = np.isfinite(x)
    if (np.isinf(x).any(axis=0) & ((~np.isnan(x)).sum(axis=0) > 1)).any():
        warn("treating non-finite values as NA")
    usable, count_both_zero = count_shared(finite), count_shared(x == 0)
    unequal = fold_over_pairs(
        add_absolute_difference, np.where(finite, x != 0, np.nan), skip_nan=not finite.all()
    )

    def compute_mismatch_ratio(block: Block) -> Array:
        columns = usable(block)
        nonzero_count = np.maximum(columns - count_both_zero(block), 1)
        return np.where(columns > 0, unequal(block) / nonzero_count, np.nan)

    return compute_mismatch_ratio
