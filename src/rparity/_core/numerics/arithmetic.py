"""Sums, means and rounding that are bit-identical to R's.

R accumulates sequentially in long double.
"""

import functools
import math
from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.kernels import compile_kernel
from rparity._core.numerics.extended import get_powers_of_ten, sum_in_order, to_extended

_SIGNIFICANT_DIGITS = 15
_LOG10_2 = math.log10(2)


def compute_r_sum(values: Array) -> float:
    """Return R's `sum` of `values`. A matrix is summed in column-major order."""
    return float(sum_in_order(np.ravel(values, order="F")).astype(float))


def compute_r_sums(values: Array, axis: int) -> Array:
    """Return R's `colSums` if `axis` is 0, or `rowSums` if it is 1."""
    return np.asarray(sum_in_order(values, axis).astype(float))


def compute_r_means(values: Array, axis: int) -> Array:
    """Return R's `colMeans` if `axis` is 0, or `rowMeans` if it is 1."""
    return np.asarray((sum_in_order(values, axis) / values.shape[axis]).astype(float))


def compute_r_column_means(values: Array) -> Array:
    """Return R's `mean` of each column. Its second pass makes the mean of equal values exact."""
    estimates = sum_in_order(values) / len(values)
    means = (estimates + sum_in_order(values - estimates) / len(values)).astype(float)
    return np.asarray(np.where(np.isnan(means), estimates.astype(float), means))


def compute_r_column_variances(values: Array, means: Array) -> Array:
    """Return R's `var` of each column, given the `means` from `compute_r_column_means`."""
    deviations = to_extended(values) - means
    return np.asarray((sum_in_order(deviations * deviations) / (len(values) - 1)).astype(float))


@np.errstate(invalid="ignore")
def compute_r_mean(values: Array) -> float:
    """Return R's `mean` of `values`, or NaN if `values` is empty."""
    return float(compute_r_column_means(np.ravel(values, order="F"))) if np.size(values) else np.nan


def compute_r_var(values: Array) -> float:
    """Return R's `var` of a vector, or NaN if it has fewer than 2 elements."""
    return (
        float(compute_r_column_variances(values, compute_r_column_means(values)))
        if len(values) > 1
        else np.nan
    )


@functools.cache
def _get_rounding_scales() -> Array:
    """Return 10^k for k from -308 to 308, at index k + 308."""
    powers = get_powers_of_ten(9)[:309]
    return np.concatenate([(to_extended(1.0) / powers[:0:-1]).astype(float), powers.astype(float)])


def round_as_r(values: Any, digits: Any = 0) -> Array:
    """Round `values` to `digits` decimal places, like `round` in R 4.

    Of the doubles obtained by rounding down and up, select the nearer, or the even one on a tie.
    """
    x, indices = np.asarray(values, float), np.floor(np.add(digits, 0.5))
    if indices.ndim:
        x, indices = np.broadcast_arrays(x, indices)
    order: Any = "F" if x.flags.f_contiguous and not indices.ndim else "C"
    indices = indices.flatten()
    with np.errstate(all="ignore"):
        # Beyond 10^308 the power of ten is applied in two factors.
        exponents = np.array([np.minimum(indices, 308), np.maximum(indices - 308, 0)])
        scales = _get_rounding_scales().take(
            np.nan_to_num(exponents).clip(-308, 308).astype(int) + 308
        )
        rounded = x.flatten(order)
        _round_each.select_implementation(10 * x.size)(rounded, indices, scales)
    return rounded.reshape(x.shape, order=order)


@compile_kernel
def _round_each(values: Array, all_places: Array, scales: Array) -> None:
    """Round `values` in place. `all_places` has one element, or one per value."""
    for cell in range(len(values)):
        scale_index = min(cell, len(all_places) - 1)
        x, indices = values[cell], all_places[scale_index]
        scale, extra_scale = scales[0, scale_index], scales[1, scale_index]
        size = abs(x)
        if indices != indices:
            values[cell] = np.nan
        elif not size < np.inf:
            continue
        elif indices == 0 or indices < -308:
            values[cell] = np.rint(x) if indices == 0 else 0.0
        elif x and indices + (math.frexp(size)[1] - 0.5) * _LOG10_2 <= _SIGNIFICANT_DIGITS:
            scaled = size * scale * extra_scale
            below = np.floor(scaled)
            down, up = below / scale / extra_scale, np.ceil(scaled) / scale / extra_scale
            nearer = down if size - down < up - size else up
            if size - down == up - size and below % 2 == 0:
                nearer = down
            values[cell] = math.copysign(nearer, x)


def compute_average_ranks(values: Array) -> Array:
    """Return the 1-based ranks of `values`. Ties get their mean rank, and NaN gets NaN."""
    order = np.argsort(values)
    ordered = values[order]
    is_edge = np.ones(len(values) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_edge[1:-1])
    (edges,) = is_edge.nonzero()
    ranks = np.empty(len(values))
    ranks[order] = ((edges[:-1] + edges[1:] + 1) / 2).repeat(edges[1:] - edges[:-1])
    ranks[np.isnan(values)] = np.nan
    return ranks
