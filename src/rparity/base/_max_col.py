"""`max.col`."""

from typing import Literal

import numpy as np

from rparity._core.conditions import match_arg
from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_matrix
from rparity._core.random.draws import draw_random_argmax
from rparity._core.random.generator import Rng, resolve_rng
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.typing import MatrixLike


@register_port("base::max.col", returns_positions=True, role="everyday")
def max_col(
    m: MatrixLike, ties_method: Literal["random", "first", "last"] = "random", *, rng: Rng = None
) -> Array:
    """Find the position of each row's largest value, counted from 0.

    Parameters
    ----------
    m : MatrixLike
        The matrix.
    ties_method : {"random", "first", "last"}, default "random"
        With "random", values within 1e-5 of the row's largest magnitude tie, and each tie consumes
        a draw. The others compare exactly.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    ndarray
        R's `max.col(m) - 1`. A row with a missing value gives NaN, which makes the array float.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `base::max.col`.

    Examples
    --------
    >>> max_col([[1, 5, 5], [7, 0, 2]], "first").tolist()
    [1, 0]
    """
    method = match_arg(ties_method, ("random", "first", "last"), "ties_method")
    values = as_matrix(m, "m").values
    if not len(values):
        return np.empty(0, np.int64)
    if not values.shape[1]:
        raise InputError("'m' has no columns")
    if method == "random":
        selected = draw_random_argmax(values, resolve_rng(rng))
    elif method == "first":
        selected = values.argmax(axis=1)
    else:
        selected = values.shape[1] - 1 - values[:, ::-1].argmax(axis=1)
    gaps = np.isnan(values)
    return np.where(gaps.any(axis=1), np.nan, selected) if gaps.any() else selected
