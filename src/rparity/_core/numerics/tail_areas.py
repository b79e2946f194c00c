"""Upper tail probabilities for tables of tests. They are NaN for zero degrees of freedom."""

from typing import Any

import numpy as np
import scipy

from rparity._core.data.arrays import Array


def compute_chi_squared_tail(statistics: Array, df: Array) -> Array:
    return np.where(df > 0, scipy.special.chdtrc(df, np.maximum(statistics, 0)), np.nan)


def compute_f_tail(ratios: Array, df: Array, df_residual: Any) -> Array:
    if np.all(np.isinf(df_residual)):
        return compute_chi_squared_tail(ratios * df, df)
    tail = compute_f_area(np.maximum(ratios, 0), df, df_residual)
    return np.where((df > 0) & (df_residual > 0), tail, np.nan)


def compute_f_area(ratios: Any, df: Any, df_residual: Any) -> Array:
    """Return R's `pf(lower.tail = FALSE)`.

    SciPy underflows prematurely below 80 degrees of freedom, so extreme tails are recomputed.
    """
    area = np.asarray(scipy.special.fdtrc(df, df_residual, ratios))
    if (far := (area < 1e-240) & (df < 100)).any():
        arguments = np.broadcast_arrays(ratios, df, df_residual)
        area[far] = _compute_extreme_f_area(*(values[far] for values in arguments))
    return area


def _compute_extreme_f_area(ratios: Array, df: Array, df_residual: Array) -> Array:
    """Return the F upper tail from a series for the incomplete beta function, on the log scale.

    The series results from integration by parts. Each term is less than 1/8 of the previous term.
    """
    a, b, odds = df_residual / 2, df / 2, df_residual / df / ratios
    steps = np.arange(1, 20)[:, None]
    series = np.cumprod((b - steps) / (a + steps) * odds, axis=0).sum(axis=0)
    with np.errstate(divide="ignore"):
        kernel = -a * np.log1p(1 / odds) - (b - 1) * np.log1p(odds)
    return np.asarray(np.exp(kernel - np.log(a) - scipy.special.betaln(a, b) + np.log1p(series)))


def compute_differences(values: Any) -> Array:
    """Return the differences between consecutive values, with NaN first."""
    return np.diff(np.asarray(values, float), prepend=np.nan)


def is_rounding_error(changes: Array, deviances: Array, df: Array) -> Array:
    """Return a mask of the `changes` that have `df == 0` and are within rounding error of 0.

    R's fit is usually bit-identical with and without an aliased column, so R reports exactly 0.
    """
    return np.asarray((df == 0) & (np.abs(changes) <= 1e-9 * np.abs(deviances)))


def compute_deviance_differences(deviances: Any, df: Any) -> Array:
    """Apply `compute_differences` to the deviances, and set rounding error to zero."""
    changes = compute_differences(deviances)
    return np.where(
        is_rounding_error(changes, np.asarray(deviances), compute_differences(df)), 0, changes
    )
