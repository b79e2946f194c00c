"""`diversity` and `specnumber`."""

import math
from typing import Any, Literal

import numpy as np
import pandas as pd

from rparity._core.conditions import match_arg
from rparity._core.data.arrays import Array, Matrix, make_series
from rparity._core.data.inputs import as_matrix, as_number, to_pandas
from rparity._core.known_differences import note_known_difference
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.typing import MatrixLike, VectorLike
from rparity.vegan._arguments import read_groups
from rparity.vegan._decostand import describe_first_cell, is_by_column, standardise_matrix
from rparity.vegan._standardisations import compute_logarithm


@register_port("vegan::diversity")
def diversity(
    x: MatrixLike,
    index: Literal["shannon", "simpson", "invsimpson"] = "shannon",
    groups: VectorLike | None = None,
    equalize_groups: bool = False,
    margin: int = 1,
    base: float = math.e,
) -> pd.Series | float:
    """Compute a diversity index of each site.

    Parameters
    ----------
    x : MatrixLike
        The community: one row per site, and one column per species.
    index : {"shannon", "simpson", "invsimpson"}, default "shannon"
        With proportions p: -sum(p log p), 1 - sum(p^2), or 1 / sum(p^2).
    groups : VectorLike, optional
        Groups in which the sites are pooled first.
    equalize_groups : bool, default False
        Whether pooled sites get equal weights.
    margin : int, default 1
        1 for rows, 2 for columns.
    base : float, default e
        The base of the logarithm.

    Returns
    -------
    Series or float
        One value per site or group. A vector, or a table of one row or column, is one community.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `vegan::diversity`.

    References
    ----------
    Hill (1973). Diversity and evenness: a unifying notation and its consequences. Ecology 54,
    427-432.

    Examples
    --------
    >>> diversity([[5, 5], [9, 1]], "simpson").round(2).tolist()
    [0.5, 0.18]
    """
    index = match_arg(index, ("shannon", "simpson", "invsimpson"), "index")
    matrix = as_matrix(x, "x")
    if (negative := matrix.values < 0).any():
        raise InputError(
            f"input data must be non-negative: {describe_first_cell(matrix, negative)}"
        )
    counts, labels = _orient_matrix(matrix, is_by_column(margin))
    if groups is not None:
        if len(matrix) == 1 and counts.shape[1] > 1 and np.asarray(groups).size == 1:
            note_known_difference(
                "R takes the species of a table with one row for sites, and pools them"
            )
        if equalize_groups:
            counts = standardise_matrix(Matrix(counts), "total").values
        counts, labels = _pool_groups(counts, groups, np.add)
    elif 1 in counts.shape:
        counts, labels = counts.reshape(1, -1), labels if len(counts) == 1 else None
    totals = counts.sum(axis=1)
    proportions = counts / totals[:, None]
    if index == "shannon":
        # A community table is mostly zeros, whose logarithm is slow and unused.
        terms = proportions * compute_logarithm(
            np.where(proportions > 0, proportions, 1), as_number(base, "base")
        )
        values = 0 - np.nansum(terms, axis=1)
    else:
        concentration = np.nansum(proportions * proportions, axis=1)
        values = 1 - concentration if index == "simpson" else 1 / concentration
    values[np.isnan(totals)] = np.nan
    return float(values[0]) if groups is None and _is_vector(x) else make_series(values, labels)


@register_port("vegan::specnumber")
def specnumber(
    x: MatrixLike, groups: VectorLike | None = None, margin: int = 1
) -> pd.Series | float:
    """Count the species of each site, or with `margin` 2 the sites of each species.

    Parameters
    ----------
    x : MatrixLike
        The community: one row per site, and one column per species.
    groups : VectorLike, optional
        Groups in which the sites are pooled first.
    margin : int, default 1
        1 for rows, 2 for columns.

    Returns
    -------
    Series or float
        The counts; one number for a vector.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `vegan::specnumber`.

    Examples
    --------
    >>> specnumber([[5, 0, 1], [0, 0, 2]]).tolist()
    [2, 1]
    """
    matrix = as_matrix(x, "x")
    alone = groups is None and _is_vector(x)
    if groups is not None:
        pooled, levels = _pool_groups(matrix.values, groups, np.maximum)
        matrix = Matrix(pooled, pd.Index(levels), matrix.columns)
    values, labels = _orient_matrix(matrix, is_by_column(margin) or alone)
    counts, unknown = np.count_nonzero(values > 0, axis=1), np.isnan(values).any(axis=1)
    if unknown.any():
        counts = np.where(unknown, np.nan, counts)
    return counts[0].item() if alone else make_series(counts, labels)


def _is_vector(x: Any) -> bool:
    x = to_pandas(x)
    return not isinstance(x, dict) and np.ndim(x) < 2


def _orient_matrix(matrix: Matrix, by_column: bool) -> tuple[Array, Any]:
    return (matrix.values.T, matrix.columns) if by_column else (matrix.values, matrix.rows)


def _pool_groups(values: Array, groups: Any, combine: np.ufunc) -> tuple[Array, tuple[str, ...]]:
    """Reduce each group's rows with `combine`; exclude rows whose group is missing."""
    if pd.api.types.is_scalar(groups):
        groups = [groups] * len(values)
    factor = read_groups(groups, len(values), "groups", gaps=True).drop_unused()
    if not factor.levels:
        raise InputError("no rows to aggregate: 'groups' is empty or all missing")
    order = np.argsort(factor.codes, kind="stable")
    starts = np.searchsorted(factor.codes[order], np.arange(len(factor.levels)))
    return combine.reduceat(values[order], starts), factor.levels
