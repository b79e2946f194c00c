"""`factor`."""

import math
from typing import Any, Literal

import numpy as np
import pandas as pd

from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_factor, get_row_labels
from rparity._core.data.recoding import recode
from rparity._registry.ports import register_port
from rparity.typing import Scalar, VectorLike


@register_port("base::factor", role="everyday")
def factor(
    x: VectorLike = (),
    levels: VectorLike | None = None,
    labels: VectorLike | None = None,
    exclude: Scalar | VectorLike | None = math.nan,
    ordered: bool | None = None,
    nmax: float | None = None,
    *,
    collation: Literal["en", "C"] | None = None,
) -> pd.Series:
    """Encode values as a factor whose levels are text in R's order.

    Parameters
    ----------
    x : VectorLike, default ()
        The values.
    levels : VectorLike, optional
        The levels. By default, the sorted distinct values.
    labels : VectorLike, optional
        New names for the levels.
    exclude : Scalar or VectorLike, default NaN
        Values that become missing. Unless it holds a missing value, missing values get the level
        "NA".
    ordered : bool, optional
        Whether the levels are ordered.
    nmax : float, optional
        Accepted as in R, where it is a hint about memory.
    collation : {"en", "C"}, optional
        The sort order of text. By default, that of `rparity.set_collation`.

    Returns
    -------
    Series
        A Series of category dtype.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `base::factor`.

    Examples
    --------
    >>> factor(["b", "A", "a"]).cat.categories.tolist()
    ['a', 'A', 'b']
    """
    coded = flatten_to_factor(x, "x", collation)
    if levels is None and labels is None and exclude is math.nan and ordered is None:
        return coded.drop_unused().to_series(get_row_labels(x))
    if exclude is not math.nan and exclude is not None:
        exclude = _coerce_to_type(x, exclude)
    return recode(coded, levels, labels, exclude, ordered).to_series(get_row_labels(x))


def _coerce_to_type(x: Any, exclude: Any) -> Any:
    """Coerce `exclude` for matching: R matches logicals and integers by value (0 is FALSE), and
    other types as text.
    """
    kind = {"boolean": bool, "integer": int}.get(pd.api.types.infer_dtype(np.ravel(x)))
    if kind is None or isinstance(getattr(x, "dtype", None), pd.CategoricalDtype):
        return exclude
    return [kind(value) if value in (0, 1) else value for value in np.ravel(exclude).tolist()]


def flatten_to_factor(x: Any, name: str, collation: str | None = None) -> Factor:
    """Convert `x` as `as.factor` does, flattening a matrix in column-major order."""
    return as_factor(np.ravel(x, "F") if type(x) is np.ndarray else x, name, collation)
