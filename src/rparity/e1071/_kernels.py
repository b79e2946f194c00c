"""The four kernel functions, rounded as e1071's libsvm rounds them."""

import math

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.kernels import compile_kernel, compile_subroutine
from rparity._core.jit.threads import BLOCK_CELLS, map_threaded, split_range

KERNELS = ("linear", "polynomial", "radial", "sigmoid")
LINEAR, POLYNOMIAL, RADIAL, SIGMOID = range(4)


def compute_gram_matrix(x: Array, shape: int, degree: int, gamma: float, coef0: float) -> Array:
    """Return the kernel matrix, as training computes it."""
    out, columns = np.empty((len(x), len(x))), np.ascontiguousarray(x.T)
    squares = np.cumsum(x * x, axis=1)[:, -1].copy()
    fill = _fill_gram.select_implementation(out.size * (x.shape[1] + 10))
    map_threaded(
        lambda span: fill(x, columns, squares, shape, degree, gamma, coef0, *span, out),
        split_range(len(x), BLOCK_CELLS // len(x)),
    )
    return out


@compile_kernel
def _fill_gram(
    x: Array,
    columns: Array,
    squares: Array,
    shape: int,
    degree: int,
    gamma: float,
    coef0: float,
    start: int,
    stop: int,
    out: Array,
) -> None:
    for row in range(start, stop):
        similarity = out[row]
        sum_over_columns(x[row], columns, False, similarity)
        # Training computes a squared distance from dot products, and prediction from differences.
        for other in range(len(similarity) if shape == RADIAL else 0):
            similarity[other] = squares[row] + squares[other] - 2 * similarity[other]
        apply_kernel(similarity, shape, degree, gamma, coef0)


@compile_subroutine
def sum_over_columns(case: Array, columns: Array, of_differences: bool, out: Array) -> None:
    """Write the dot products of `case` with the cases in `columns` to `out`.

    If `of_differences` is true, write squared distances instead. Sums run in column order.
    """
    for other in range(len(out)):
        out[other] = 0.0
    for column in range(len(columns)):
        value = case[column]
        if of_differences:
            for other in range(len(out)):
                difference = value - columns[column, other]
                out[other] += difference * difference
        else:
            for other in range(len(out)):
                out[other] += value * columns[column, other]


@compile_subroutine
def apply_kernel(sums: Array, shape: int, degree: int, gamma: float, coef0: float) -> None:
    """Apply the kernel function in place."""
    for other in range(len(sums)):
        if shape == RADIAL:
            sums[other] = math.exp(-gamma * sums[other])
        elif shape == POLYNOMIAL:
            sums[other] = _compute_power(gamma * sums[other] + coef0, degree)
        elif shape == SIGMOID:
            sums[other] = math.tanh(gamma * sums[other] + coef0)


@compile_subroutine
def _compute_power(base: float, exponent: int) -> float:
    """Return `base ** exponent` by repeated squaring, which matches libsvm's rounding."""
    result = 1.0
    while exponent > 0:
        if exponent % 2:
            result *= base
        base, exponent = base * base, exponent // 2
    return result
