"""The methods of `decostand`. Each works along the rows of a matrix, and returns a new one."""

import math
from typing import Any

import numpy as np

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array
from rparity._core.numerics.arithmetic import compute_average_ranks, compute_r_sum, compute_r_sums
from rparity._core.numerics.standardisation import standardise
from rparity.errors import InputError

EPSILON = float(np.finfo(float).eps)
ROOT_EPSILON = math.sqrt(EPSILON)


def are_nearly_equal(target: Array, current: Array, tolerance: float = ROOT_EPSILON) -> bool:
    """Return whether differing cells have a mean relative difference within `tolerance`, like
    `all.equal`.
    """
    missing = np.isnan(target)
    if (missing != np.isnan(current)).any():
        return False
    differ = (target != current) & ~missing
    if not differ.any():
        return True
    size = np.abs(target[differ]).mean()
    difference = np.abs(target[differ] - current[differ]).mean()
    return bool(difference <= tolerance * (size if tolerance < size < np.inf else 1))


def compute_row_totals(x: Array, na_rm: bool) -> Array:
    """Return R's `rowSums` of `x` as a column vector."""
    return compute_r_sums(np.where(np.isnan(x), 0, x) if na_rm else x, 1)[:, None]


def _find_row_extreme(x: Array, na_rm: bool, sign: int) -> Array:
    choose: Any = ((np.minimum, np.fmin), (np.maximum, np.fmax))[sign > 0][na_rm]
    return np.asarray(choose.reduce(x, axis=1, initial=-sign * np.inf, keepdims=True))


def scale_by_total(x: Array, na_rm: bool) -> Array:
    return np.asarray(x / compute_row_totals(x, na_rm))


def scale_by_maximum(x: Array, na_rm: bool) -> Array:
    return np.asarray(x / _find_row_extreme(x, na_rm, 1))


def scale_by_frequency(x: Array, na_rm: bool) -> Array:
    return np.asarray(x * ((x > 0).sum(axis=1, keepdims=True) / compute_row_totals(x, na_rm)))


def scale_by_length(x: Array, na_rm: bool) -> Array:
    return np.asarray(x / np.maximum(np.sqrt(compute_row_totals(x * x, na_rm)), EPSILON))


def scale_by_range(x: Array, na_rm: bool, source: Array | None = None) -> Array:
    lowest, highest = (
        _find_row_extreme(x if source is None else source, na_rm, sign) for sign in (-1, 1)
    )
    return np.asarray((x - lowest) / (highest - lowest))


def rank_rows(x: Array, na_rm: bool) -> Array:
    if not na_rm and np.isnan(x).any():
        raise InputError("missing values are not allowed with 'na.rm = FALSE'")
    ranks = np.apply_along_axis(compute_average_ranks, 1, np.where(x == 0, np.nan, x))
    return np.where(x == 0, 0, ranks)


def rank_rows_relatively(x: Array, na_rm: bool) -> Array:
    ranks = rank_rows(x, na_rm)
    return np.asarray(ranks / (ranks > 0).sum(axis=1, keepdims=True))


def compute_z_scores(x: Array, na_rm: bool) -> Array:
    return standardise(x.T, True, True)[0].T


def to_presence(x: Array, na_rm: bool) -> Array:
    return np.where(np.isnan(x), np.nan, x > 0)


def transform_chi_square(x: Array, na_rm: bool) -> Array:
    total = compute_r_sum(np.where(np.isnan(x), 0, x) if na_rm else x)
    margins = compute_row_totals(x, na_rm) * _compute_square_root(compute_row_totals(x.T, na_rm).T)
    return np.asarray(_compute_square_root(np.array(total)) * x / margins)


def transform_hellinger(x: Array, na_rm: bool) -> Array:
    return _compute_square_root(scale_by_total(x, na_rm))


def _compute_square_root(x: Array) -> Array:
    if (x < 0).any():
        warn("NaNs produced by the square root of a negative value")
    return np.sqrt(x)


def transform_logarithmic(x: Array, na_rm: bool, logbase: float = 2) -> Array:
    """Return log(x) + 1, with zeros unchanged (Anderson et al., 2006)."""
    if not are_nearly_equal(np.where(np.abs(x) < 2**31, np.trunc(x), np.nan), x):
        x = x / x[x > 0].min(initial=np.inf)
        warn("non-integer data: divided by smallest positive value")
    return np.where(x > 0, compute_logarithm(x, logbase) + 1, x)


def compute_logarithm(x: Array, base: float) -> Array:
    """Compute R's `log(x, base)`."""
    return np.asarray(
        np.log2(x) if base == 2 else np.log10(x) if base == 10 else np.log(x) / np.log(base)
    )
