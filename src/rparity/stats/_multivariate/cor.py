"""Correlation, covariance, variance and standard deviation: `cor`, `cov`, `var` and `sd`."""

import itertools
from typing import Any, Literal, cast

import numpy as np
import pandas as pd
lazy from scipy.stats import kendalltau

from rparity._core.conditions import format_names, match_arg, warn
from rparity._core.data.arrays import Array, Matrix, make_frame
from rparity._core.data.inputs import as_matrix, as_numbers, require_same_length, to_pandas
from rparity._core.jit.threads import BLOCK_CELLS, map_threaded, split_range
from rparity._core.limits import check_memory
from rparity._core.numerics.arithmetic import (
    compute_average_ranks,
    compute_r_column_means,
    compute_r_var,
)
from rparity._core.numerics.extended import sum_cross_products, sum_in_order, to_extended
from rparity._core.numerics.matrix_reduction import compute_scatter
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.typing import MatrixLike, VectorLike

_USES = ("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs")
_METHODS = ("pearson", "kendall", "spearman")
# Up to this many products are summed in long double as R does, so that equal correlations of
# small tables tie as they do in R. Larger tables go through BLAS.
_MAX_EXACT_PRODUCTS = 200_000


@register_port("stats::cor")
def cor(
    x: MatrixLike,
    y: MatrixLike | None = None,
    use: Literal[
        "everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs"
    ] = "everything",
    method: Literal["pearson", "kendall", "spearman"] = "pearson",
) -> float | pd.DataFrame:
    """Compute correlations between columns, or between two vectors.

    Parameters
    ----------
    x : MatrixLike
        A matrix or a vector. A `Dist` counts as a vector.
    y : MatrixLike, optional
        The other matrix or vector. By default, `x`.
    use : str, default "everything"
        How to treat missing values. One of "everything", "all.obs", "complete.obs",
        "na.or.complete", "pairwise.complete.obs".
    method : {"pearson", "kendall", "spearman"}, default "pearson"
        The coefficient. Kendall's is tau-b.

    Returns
    -------
    float or DataFrame
        A number for two vectors, and otherwise a matrix.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::cor`.

    Examples
    --------
    >>> round(cor([1, 2, 3, 4], [1, 3, 2, 9], method="spearman"), 7)
    0.8
    """
    return cast("float | pd.DataFrame", _compute_associations(x, y, use, method, standardise=True))


@register_port("stats::cov")
def cov(
    x: MatrixLike,
    y: MatrixLike | None = None,
    use: Literal[
        "everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs"
    ] = "everything",
    method: Literal["pearson", "kendall", "spearman"] = "pearson",
) -> float | pd.DataFrame:
    """Compute covariances with divisor n - 1.

    Parameters
    ----------
    x : MatrixLike
        A matrix or a vector.
    y : MatrixLike, optional
        The other matrix or vector. By default, `x`.
    use : str, default "everything"
        How to treat missing values. One of "everything", "all.obs", "complete.obs",
        "na.or.complete", "pairwise.complete.obs".
    method : {"pearson", "kendall", "spearman"}, default "pearson"
        The type of covariance.

    Returns
    -------
    float or DataFrame
        A number for two vectors, and otherwise a matrix.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::cov`.

    Examples
    --------
    >>> result = cov([1, 2, 4], [2, 3, 9])
    """
    return cast("float | pd.DataFrame", _compute_associations(x, y, use, method, standardise=False))


@register_port("stats::var", role="everyday")
def var(
    x: MatrixLike,
    y: MatrixLike | None = None,
    na_rm: bool = False,
    use: Literal["everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs"]
    | None = None,
) -> float | pd.DataFrame:
    """Compute the variance with divisor n - 1, or covariances as `cov` does.

    Parameters
    ----------
    x : MatrixLike
        A matrix or a vector.
    y : MatrixLike, optional
        The other matrix or vector. By default, `x`.
    na_rm : bool, default False
        Whether to ignore missing values.
    use : str, optional
        How to treat missing values. One of "everything", "all.obs", "complete.obs",
        "na.or.complete", "pairwise.complete.obs".

    Returns
    -------
    float or DataFrame
        A number for vectors, and otherwise a matrix.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::var`.

    Examples
    --------
    >>> result = var([1, 2, 4])
    """
    if y is None and use is None and not _is_table(x):
        values = as_numbers(x, "x")
        values = values[~np.isnan(values)] if na_rm else values
        return (
            compute_r_var(values)
            if len(values) <= _MAX_EXACT_PRODUCTS
            else _compute_blocked_variance(values)
        )
    use = use or ("na.or.complete" if na_rm else "everything")
    return cov(x, x if y is None and not _is_table(x) else y, use)


@register_port("stats::sd", role="everyday")
def sd(x: VectorLike, na_rm: bool = False) -> float:
    """Compute the standard deviation with divisor n - 1.

    Parameters
    ----------
    x : VectorLike
        The numbers.
    na_rm : bool, default False
        Whether to ignore missing values.

    Returns
    -------
    float
        The standard deviation.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::sd`.

    Examples
    --------
    >>> sd([2, 4, 6])
    2.0
    """
    return float(np.sqrt(var(as_matrix(x, "x").values.ravel("F"), na_rm=na_rm)))


def _compute_blocked_variance(values: Array) -> float:
    return float(compute_scatter(values[:, None])[1][0, 0] / (len(values) - 1))


def _is_table(data: Any) -> bool:
    data = to_pandas(data)
    nested = isinstance(data, list | tuple) and any(np.ndim(row) for row in data[:1])
    return nested or isinstance(data, dict) or getattr(data, "ndim", 1) > 1


def _compute_associations(x: Any, y: Any, use: str, method: str, standardise: bool) -> Any:
    use, method = match_arg(use, _USES, "use"), match_arg(method, _METHODS, "method")
    if y is None and not _is_table(x):
        raise InputError("supply both 'x' and 'y' or a matrix-like 'x'")
    operands = [as_matrix(data, name) for name, data in (("x", x), ("y", y)) if data is not None]
    require_same_length(x=operands[0], y=operands[-1])
    tables = [side.values for side in operands]
    row_count, column_count = tables[0].shape[1], tables[-1].shape[1]
    check_memory(
        2 * row_count * column_count, f"a matrix of {row_count:,} by {column_count:,} associations"
    )
    missing_mask = use != "everything" and not all(np.isfinite(table.sum()) for table in tables)
    if not len(operands[0]) and use in ("all.obs", "complete.obs", "pairwise.complete.obs"):
        raise InputError("no complete element pairs: 'x' is empty")
    if use == "pairwise.complete.obs" and method != "pearson" and not standardise:
        raise InputError(f"cannot handle 'pairwise.complete.obs' with the {method} method")
    if missing_mask and use == "pairwise.complete.obs":
        values, constant_columns = _compute_pairwise(tables, method, standardise)
    else:
        values, constant_columns = _measure_columns(
            _drop_incomplete_rows(tables, use) if missing_mask else tables, method, standardise
        )
        if use == "pairwise.complete.obs" and standardise and y is None and len(operands[0]) > 1:
            # With pairwise deletion, a constant column's correlation with itself is NA.
            constant_columns = [np.flatnonzero((tables[0] == tables[0][0]).all(axis=0)).tolist()]
            values[constant_columns[0], constant_columns[0]] = np.nan
    if any(map(len, constant_columns)):
        names = [
            s.get_column_name(c)
            for s, columns in zip(operands, constant_columns, strict=True)
            for c in columns
        ]
        warn(f"the standard deviation is zero: column {format_names(dict.fromkeys(names))}")
    return _label_matrix(values, operands) if _is_table(x) or _is_table(y) else float(values[0, 0])


def _label_matrix(values: Array, sides: list[Matrix]) -> pd.DataFrame:
    return make_frame(values, sides[0].columns, sides[-1].columns)


def _drop_incomplete_rows(tables: list[Array], use: str) -> list[Array]:
    complete = ~np.logical_or.reduce([np.isnan(table).any(axis=1) for table in tables])
    if use == "all.obs" and not complete.all():
        raise InputError(f"missing observations in cov/cor, first in row {np.argmin(complete)}")
    if use == "complete.obs" and not complete.any():
        raise InputError("no complete element pairs")
    return [table[complete] for table in tables]


def _compute_pairwise(
    tables: list[Array], method: str, standardise: bool
) -> tuple[Array, list[list[int]]]:
    left, right = tables[0].T, tables[-1].T
    values = np.empty((len(left), len(right)))
    constant_columns: list[list[int]] = [[] for _ in tables]
    for i, j in itertools.product(range(len(left)), range(len(right))):
        if len(tables) == 1 and j < i:
            values[i, j] = values[j, i]
            continue
        pair = _drop_incomplete_rows([left[i, :, None], right[j, :, None]], "pairwise.complete.obs")
        value, (left_constant, right_constant) = _measure_columns(pair, method, standardise)
        values[i, j] = value[0, 0]
        constant_columns[0] += [i] * len(left_constant)
        constant_columns[-1] += [j] * len(right_constant)
    return values, constant_columns


def _measure_columns(
    tables: list[Array], method: str, standardise: bool
) -> tuple[Array, list[list[int]]]:
    """Return the association matrix of `tables`, and each table's zero-variance column indices."""
    if len(tables[0]) < 2 or not all(table.size for table in tables):
        return np.full((tables[0].shape[1], tables[-1].shape[1]), np.nan), [[] for _ in tables]
    if method != "pearson":
        tables = list(map(_rank_columns, tables))
    values, variances = (
        _count_concordances(tables) if method == "kendall" else _compute_covariances(tables)
    )
    if not standardise:
        return values, [[] for _ in tables]
    values = np.clip(values / np.outer(np.sqrt(variances[0]), np.sqrt(variances[-1])), -1, 1)
    if len(tables) == 1:
        np.fill_diagonal(values, 1)
    # R detects zero variance only when the other column has no missing values.
    pair_flags = [(~np.isnan(other)).sum() > (len(tables) == 1) for other in reversed(variances)]
    constant_columns = [
        np.flatnonzero((v == 0) & has_pair).tolist()
        for v, has_pair in zip(variances, pair_flags, strict=True)
    ]
    return values, constant_columns


def _rank_columns(table: Array) -> Array:
    def rank_span(span: tuple[int, int]) -> list[Array]:
        return list(map(compute_average_ranks, table.T[slice(*span)]))

    parts = map_threaded(rank_span, split_range(table.shape[1], BLOCK_CELLS // len(table)))
    return np.array([ranks for part in parts for ranks in part]).T


def _compute_covariances(tables: list[Array]) -> tuple[Array, list[Array]]:
    df = len(tables[0]) - 1
    if tables[0].size * tables[-1].shape[1] <= _MAX_EXACT_PRODUCTS:
        deviations = [to_extended(table) - compute_r_column_means(table) for table in tables]
        values = (sum_cross_products(deviations[0], deviations[-1]) / df).astype(float)
        if len(tables) == 2:
            return values, [(sum_in_order(d * d) / df).astype(float) for d in deviations]
    elif len(tables) == 2:
        left, right = map(_centre_columns, tables)
        return left.T @ right / df, [np.einsum("ij,ij->j", c, c) / df for c in (left, right)]
    else:
        values = compute_scatter(tables[0])[1] / df
    return values, [values.diagonal().copy()]


def _centre_columns(table: Array) -> Array:
    # Subtracting the first row makes a constant column exactly zero.
    shifted = table - table[0]
    shifted -= shifted.mean(axis=0)
    return np.asarray(shifted)


def _count_concordances(tables: list[Array]) -> tuple[Array, list[Array]]:
    """Return concordant minus discordant ordered pairs, and each column's count of untied ordered
    pairs.
    """

    def count_untied_pairs(column: Array) -> float:
        ties = np.unique(column, return_counts=True)[1].astype(float)
        return np.nan if np.isnan(column).any() else len(column) ** 2 - ties @ ties

    counts = [np.array([count_untied_pairs(column) for column in table.T]) for table in tables]
    values = np.sqrt(np.outer(counts[0], counts[-1]))
    for i, j in zip(*np.nonzero(values > 0), strict=True):
        if len(tables) == 1 and j <= i:
            values[i, j] = counts[0][i] if i == j else values[j, i]
        else:
            # SciPy's asymptotic p-value, which is unused, divides by zero for two rows.
            p_value_method = "asymptotic" if len(tables[0]) > 2 else "exact"
            tau = kendalltau(
                tables[0][:, i], tables[-1][:, j], method=cast("Any", p_value_method)
            ).statistic
            values[i, j] = np.rint(values[i, j] * tau)
    return values, counts
