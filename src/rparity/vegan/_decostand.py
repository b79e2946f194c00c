"""`decostand` and `wisconsin`: standardisations of community data."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.conditions import format_names, match_arg, warn
from rparity._core.data.arrays import Array, Matrix, is_default_index
from rparity._core.data.inputs import as_matrix, as_number, to_pandas
from rparity._registry.ports import register_port
from rparity.errors import InputError, UnsupportedError
from rparity.typing import MatrixLike
from rparity.vegan import _log_ratios as ratios
from rparity.vegan import _standardisations as standardisations


@dataclass(frozen=True)
class _Method:
    apply: Callable[..., Array]
    margin: int = 1
    minds_negatives: bool = False


_METHODS = {
    "total": _Method(standardisations.scale_by_total, minds_negatives=True),
    "max": _Method(standardisations.scale_by_maximum, 2),
    "frequency": _Method(standardisations.scale_by_frequency, 2, minds_negatives=True),
    "normalize": _Method(standardisations.scale_by_length),
    "range": _Method(standardisations.scale_by_range, 2),
    "rank": _Method(standardisations.rank_rows, minds_negatives=True),
    "rrank": _Method(standardisations.rank_rows_relatively, minds_negatives=True),
    "standardize": _Method(standardisations.compute_z_scores, 2),
    "pa": _Method(standardisations.to_presence, minds_negatives=True),
    "chi.square": _Method(standardisations.transform_chi_square, minds_negatives=True),
    "hellinger": _Method(standardisations.transform_hellinger, minds_negatives=True),
    "log": _Method(standardisations.transform_logarithmic),
    "clr": _Method(ratios.compute_centred_log_ratios),
    "rclr": _Method(ratios.compute_robust_log_ratios, minds_negatives=True),
    "alr": _Method(ratios.compute_additive_log_ratios),
}


@register_port("vegan::decostand")
def decostand(
    x: MatrixLike,
    method: str,
    margin: int | None = None,
    range_global: MatrixLike | None = None,
    logbase: float = 2,
    na_rm: bool = False,
    **options: object,
) -> pd.DataFrame:
    """Standardise the sites or the species of a community.

    Parameters
    ----------
    x : MatrixLike
        The community: one row per site, and one column per species.
    method : str
        The standardisation.
    margin : int, optional
        1 for sites, 2 for species. The default depends on `method`.
    range_global : MatrixLike, optional
        The matrix whose ranges "range" uses.
    logbase : float, default 2
        The base of "log".
    na_rm : bool, default False
        Whether to ignore missing values.
    **options : object
        The arguments of the log-ratio methods, such as `pseudocount`.

    Returns
    -------
    DataFrame
        The standardised community.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `vegan::decostand`.

    - total, hellinger (margin 1): Shares of the total, and their square roots
    - max, range (margin 2): Shares of the maximum; 0..1 over the range, or that of `range_global`
    - frequency (margin 2): The values that are not zero have mean 1
    - normalize (margin 1): The sum of squares is 1
    - standardize (margin 2): Mean 0 and variance 1
    - rank, rrank (margin 1): Ranks of what is not zero, and these as shares of their number
    - pa: 1 for presence and 0 for absence
    - chi.square (margin 1): Euclidean distances become chi-square ones; margin 2 also transposes
    - log: log(x, `logbase`) + 1, with zeros kept
    - clr (margin 1): Centred log-ratios of x + `pseudocount`
    - alr (margin 1): Log-ratios of x + `pseudocount` to `reference`: a name, or R's number from 1
    - rclr (margin 1): clr without the zeros, which `impute` fills at rank `ropt` (`niter`, `tol`)

    References
    ----------
    Legendre and Gallagher (2001). Ecologically meaningful transformations for ordination of species
    data. Oecologia 129, 271-280.

    Examples
    --------
    >>> decostand([[1, 3], [2, 0]], "total").to_numpy().tolist()
    [[0.25, 0.75], [1.0, 0.0]]
    """
    name = match_arg(method, tuple(_METHODS), "method")
    if name == "log":
        options["logbase"] = as_number(logbase, "logbase")
    matrix = as_matrix(x, "x")
    table = standardise_matrix(
        matrix, name, margin, range_global, bool(na_rm), **options
    ).to_frame()
    if isinstance(to_pandas(x), pd.DataFrame) and matrix.columns is not None:
        # R converts its result back to a frame, which gives default names to unnamed columns.
        if name == "alr" and table.shape[1] == 1:
            table.columns = ["x"]
        elif is_default_index(table.columns):
            table.columns = [f"V{int(index) + 1}" for index in table.columns]
    return table


@register_port("vegan::wisconsin")
def wisconsin(x: MatrixLike, na_rm: bool = False) -> pd.DataFrame:
    """Divide species by their maxima, then sites by their totals.

    Parameters
    ----------
    x : MatrixLike
        The community: one row per site, and one column per species.
    na_rm : bool, default False
        Whether to ignore missing values.

    Returns
    -------
    DataFrame
        The standardised community.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `vegan::wisconsin`.

    References
    ----------
    Bray and Curtis (1957). An ordination of the upland forest communities of southern Wisconsin.
    Ecological Monographs 27, 325-349.

    Examples
    --------
    >>> wisconsin([[1, 4], [3, 0]]).to_numpy().tolist()
    [[0.25, 0.75], [1.0, 0.0]]
    """
    by_species = standardise_matrix(as_matrix(x, "x"), "max", na_rm=bool(na_rm))
    return standardise_matrix(by_species, "total", na_rm=bool(na_rm)).to_frame()


def standardise_matrix(
    matrix: Matrix,
    name: str,
    margin: int | None = None,
    range_global: Any = None,
    na_rm: bool = False,
    **options: Any,
) -> Matrix:
    """Apply `decostand` to a matrix, given the unabbreviated method name."""
    method = _METHODS[name]
    if options and (unknown := options.keys() - inspect.signature(method.apply).parameters.keys()):
        raise UnsupportedError(f"method {name} does not support {format_names(unknown)}")
    if not matrix.values.size:
        raise InputError(f"'x' has no values: its shape is {matrix.values.shape}")
    if method.minds_negatives and (negative := matrix.values < 0).any():
        where = describe_first_cell(matrix, negative)
        warn(f"input data contains negative entries: result may be non-sense: {where}")
    across = is_by_column(method.margin if margin is None else margin)
    x = matrix.values.T if across else matrix.values
    labels: list[Any] = [matrix.columns, matrix.rows] if across else [matrix.rows, matrix.columns]
    if name == "range" and range_global is not None:
        source = as_matrix(range_global, "range_global").values
        options["source"] = source.T if across else source
        if len(options["source"]) != len(x):
            raise InputError(f"range matrix does not match data matrix: shape {source.shape}")
    if name == "alr":
        options["reference"] = _resolve_position(options.get("reference", 1), labels[1], x.shape[1])
        if labels[1] is not None:
            labels[1] = pd.Index(labels[1]).delete(options["reference"])
    values = method.apply(x, na_rm, **options)
    if across and name != "chi.square":
        result = _label_matrix(values.T, *reversed(labels))
    else:
        result = _label_matrix(values, *labels)
    if name not in ("alr", "clr", "rclr"):
        _warn_of_new_nans(x, values, name, na_rm)
    return result


def is_by_column(margin: Any) -> bool:
    if margin not in (1, 2):
        raise InputError(f"'margin' must be 1 for rows or 2 for columns, as in R, not {margin!r}")
    return bool(margin == 2)


def describe_first_cell(matrix: Matrix, marked: Array) -> str:
    """Describe the row and column of the first true cell of `marked`, for a message."""
    row, column = divmod(int(np.argmax(marked)), marked.shape[1])
    label = row if matrix.rows is None else matrix.rows[row]
    return f"first in row {label}, column '{matrix.get_column_name(column)}'"


def _label_matrix(values: Array, rows: Any, columns: Any) -> Matrix:
    counted = columns is None or (isinstance(columns, pd.Index) and is_default_index(columns))
    return Matrix(
        values,
        pd.Index(rows) if isinstance(rows, tuple) else rows,
        None if counted else tuple(map(str, columns)),
    )


def _resolve_position(reference: Any, names: Any, count: int) -> int:
    if isinstance(reference, str):
        if names is None or reference not in names:
            raise InputError(f"the 'reference' {reference!r} was not found in data")
        return list(names).index(reference)
    if not 1 <= as_number(reference, "reference") <= count:
        raise InputError(f"'reference' should be a name (string) or an index 1 to {count}")
    return int(reference) - 1


def _warn_of_new_nans(x: Array, values: Array, name: str, na_rm: bool) -> None:
    """Warn of new NaN values. As in R, an NA that a missing input propagates gives no warning."""
    if not (missing_mask := np.isnan(values)).any():
        return
    spread: Any = np.isnan(x)
    if not na_rm and name != "standardize":
        spread = spread.any(axis=None if name == "chi.square" else 1, keepdims=True)
    if (missing_mask & ~spread).any():
        warn("result contains NaN, perhaps due to impossible mathematical operation")
