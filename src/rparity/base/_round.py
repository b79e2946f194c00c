"""`round`."""

from typing import Any

import numpy as np
import pandas as pd

from rparity._core.data.inputs import as_matrix, as_numbers, to_pandas
from rparity._core.numerics.arithmetic import round_as_r
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.typing import MatrixLike, VectorLike


@register_port("base::round", role="everyday")
def round(x: float | MatrixLike, digits: float | VectorLike = 0) -> Any:
    """Round as R 4 does: to the candidate that is nearer as a double, or to the even one on a tie.

    Parameters
    ----------
    x : float or MatrixLike
        The numbers.
    digits : float or VectorLike, default 0
        The numbers of decimal places, which are recycled.

    Returns
    -------
    object
        The rounded values, with the shape and labels of `x`.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `base::round`.

    Examples
    --------
    >>> round([0.15, 0.45, 0.65], 1).tolist()
    [0.1, 0.4, 0.7]
    """
    x = to_pandas(x)
    indices = as_numbers(digits, "digits")
    if not len(indices):
        raise InputError("'digits' is empty")
    if isinstance(x, pd.DataFrame):
        rounded = _round_values(as_matrix(x, "x").values, indices)
        return pd.DataFrame(rounded, index=x.index, columns=x.columns)
    if isinstance(x, np.ndarray) and x.ndim > 1:
        return _round_values(as_numbers(x.ravel(), "x").reshape(x.shape), indices)
    matrix = as_matrix(x, "x").values
    if matrix.shape[1] != 1:
        return _round_values(matrix, indices)
    values = matrix[:, 0]
    if isinstance(x, pd.Series):
        return pd.Series(_round_values(values, indices), index=x.index, name=x.name)
    rounded = _round_values(
        np.resize(values, len(indices)) if 0 < len(values) < len(indices) else values, indices
    )
    return rounded.item() if np.isscalar(x) and len(rounded) == 1 else rounded


def _round_values(values: Any, places: Any) -> Any:
    if len(places) > 1:
        return round_as_r(values, np.resize(places, values.size).reshape(values.shape, order="F"))
    if places[0] == 0:
        return np.rint(values)
    return round_as_r(values, places[0])
