"""The 80-bit arithmetic in which R on x86-64 accumulates sums and parses decimals.

NumPy's long double is used where it is that type, and an emulation everywhere else. An `Extended`
array supports indexing, `+`, `-`, `*`, `/` and `astype(float)`.
"""

import functools
import math
from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.numerics._emulated_float80 import EmulatedArray

type Extended = Any

_LONG_DOUBLE = np.longdouble
IS_NATIVE = np.finfo(_LONG_DOUBLE).nmant == 63


def to_extended(values: Any) -> Extended:
    return np.asarray(values, _LONG_DOUBLE) if IS_NATIVE else EmulatedArray.convert(values)


def sum_in_order(values: Array | Extended, axis: int = 0) -> Extended:
    """Sum `values` sequentially along `axis` in extended precision."""
    if IS_NATIVE:
        # `np.add.reduce` sums pairwise. `np.subtract.reduce` is sequential, so it rounds like R.
        return 0 - np.subtract.reduce(values, axis=axis, dtype=_LONG_DOUBLE, initial=0)
    terms = np.moveaxis(EmulatedArray.convert(values).records, axis, 0)
    count = math.prod(terms.shape[1:])
    totals, _ = EmulatedArray(terms).accumulate(np.tile(np.arange(count), len(terms)), count)
    return EmulatedArray(totals.records.reshape(terms.shape[1:]))


def sum_by_group(values: Array | Extended, groups: Array, group_count: int) -> Extended:
    """Add each of a vector's `values` to the total of its group, in order."""
    if not IS_NATIVE:
        return EmulatedArray.convert(values).accumulate(groups, group_count)[0]
    totals = np.zeros(group_count, _LONG_DOUBLE)
    np.add.at(totals, groups, to_extended(values))
    return totals


def sum_cumulatively(values: Array) -> Extended:
    if IS_NATIVE:
        return np.cumsum(values, dtype=_LONG_DOUBLE)
    return EmulatedArray.convert(values).accumulate(np.zeros(len(values)), 1)[1]


def sum_cross_products(left: Extended, right: Extended) -> Extended:
    """Return the matrix product `left.T @ right`, with each sum made in the order of the rows."""
    if IS_NATIVE:
        return np.dot(left.T, right)
    return sum_in_order(left[:, :, None] * right[:, None, :])


@functools.cache
def get_powers_of_ten(bit_count: int, sign: int = 1) -> Extended:
    """Return 10^(sign * k) for k < 2^bit_count, rounded as by R's repeated squaring."""
    powers, square = to_extended(np.ones(2**bit_count)), to_extended(10.0)
    with np.errstate(all="ignore"):
        for size in (2**bit for bit in range(bit_count)):
            powers[size : 2 * size] = powers[:size] * square if sign > 0 else powers[:size] / square
            square = square * square
    return powers
