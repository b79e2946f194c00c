"""`quantile`."""

import functools
from typing import Any

import numpy as np

from rparity._core.data.arrays import Array, make_axis, make_series
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_count, as_matrix, as_number, as_numbers, as_vector
from rparity._core.numerics.quantiles import EPSILON, compute_quantiles
from rparity._core.printing.numbers import format_numbers
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.typing import VectorLike


@register_port("stats::quantile", "stats::quantile.default", role="everyday")
def quantile(
    x: VectorLike,
    probs: float | VectorLike = (0, 0.25, 0.5, 0.75, 1),
    na_rm: bool = False,
    names: bool = True,
    type: int = 7,
    digits: int = 7,
    fuzz: float | None = None,
) -> Any:
    """Compute sample quantiles.

    Parameters
    ----------
    x : VectorLike
        Numbers, or an ordered factor for types 1 and 3.
    probs : float or VectorLike, default (0, 0.25, 0.5, 0.75, 1)
        The probabilities.
    na_rm : bool, default False
        Whether to ignore missing values.
    names : bool, default True
        Whether to label the result with percentages.
    type : int, default 7
        The definition, from 1 to 9.
    digits : int, default 7
        The number of digits in the labels.
    fuzz : float, optional
        The tolerance for rounding error in the order statistic's index.

    Returns
    -------
    object
        A Series labelled "25%" and so on, or an array if `names` is false.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::quantile`.

    References
    ----------
    Hyndman and Fan (1996). Sample quantiles in statistical packages. The American Statistician 50,
    361-365.

    Examples
    --------
    >>> quantile([1, 2, 4, 8], [0.25, 0.5]).to_dict()
    {'25%': 1.75, '50%': 3.0}
    """
    if type not in range(1, 10):
        raise InputError(f"'type' must be an integer in 1..9, not {type!r}")
    vector = as_matrix(x, "x").values.ravel() if getattr(x, "ndim", 1) == 2 else as_vector(x, "x")
    values = (
        _get_ordered_codes(vector, type) if isinstance(vector, Factor) else as_numbers(vector, "x")
    )
    missing = np.isnan(values)
    if missing.any():
        if not na_rm:
            raise InputError("missing values and NaN's not allowed if 'na.rm' is FALSE")
        values = values[~missing]
    requested = as_numbers(probs, "probs")
    if (np.abs(requested - 0.5) > 0.5 + 100 * EPSILON).any():
        raise InputError("'probs' outside [0,1]")
    requested = requested.clip(0, 1)
    if fuzz is not None and not 0 <= as_number(fuzz, "fuzz") < np.inf:
        raise InputError(f"'fuzz' must be finite and not negative, not {fuzz!r}")
    result = compute_quantiles(values, requested, int(type), fuzz)
    labels = _format_percentages(tuple(requested), as_count(digits, "digits", 1)) if names else None
    if isinstance(vector, Factor):
        codes = np.nan_to_num(result, nan=-1).astype(int)
        return Factor(codes, vector.levels, True).to_series(make_axis(labels))
    return make_series(result, labels) if names else result


def _get_ordered_codes(factor: Factor, kind: int) -> Array:
    if not factor.ordered:
        raise InputError("(unordered) factors are not allowed")
    if kind not in (1, 3):
        raise InputError("'type' must be 1 or 3 for ordered factors")
    return np.where(factor.missing, np.nan, factor.codes)


@functools.lru_cache(maxsize=16)
def _format_percentages(probs: tuple[float, ...], digits: int) -> tuple[str, ...]:
    percents = [100 * prob for prob in probs]
    if len(percents) >= 100:
        texts = format_numbers(percents, digits)
    else:
        texts = [np.format_float_positional(p, digits, False, False, "-") for p in percents]
    return tuple("" if text.upper().startswith("NA") else f"{text}%" for text in texts)
