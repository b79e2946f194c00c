"""The multinomial likelihood, gradient and information matrix, with R's summation order.

Arrays hold one variable or class in each row and one case in each column, so that loops over
cases vectorise. `point` concatenates the coefficient vectors of all classes except the first.
"""

import math
from typing import NamedTuple

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.kernels import compile_kernel, compile_subroutine

CHUNK = 256
# For a two-level response, R's probability is exactly 0 or 1 if the absolute score exceeds this.
SATURATION = 15.0
_IMPOSSIBLE_COST = 1000.0


class Problem(NamedTuple):
    """The input arrays of the multinomial likelihood.

    `targets` holds each case's class proportions, and `totals` their sum, which is approximately 1.
    `observed` lists the class indices for which a case may have a nonzero proportion. `offsets` has
    zero rows if the model has no offset. `logistic` selects R's single-output form for a two-level
    factor.
    """

    columns: Array
    offsets: Array
    targets: Array
    totals: Array
    observed: Array
    weights: Array
    decay: float
    logistic: bool


@compile_subroutine
def fill_scores(columns: Array, point: Array, start: int, stop: int, scores: Array) -> None:
    """Write the linear predictors of cases `start` to `stop` to the first columns of `scores`."""
    width = len(columns)
    for group in range(len(scores)):
        score = scores[group, : stop - start]
        for case in range(len(score)):
            score[case] = 0.0
        for column in range(width if group else 0):
            values, coefficient = columns[column, start:stop], point[(group - 1) * width + column]
            for case in range(len(score)):
                score[case] += values[case] * coefficient


@compile_kernel
def fill_probabilities(
    columns: Array,
    offsets: Array,
    logistic: bool,
    point: Array,
    start: int,
    stop: int,
    probabilities: Array,
) -> None:
    groups = len(probabilities)
    scores = np.empty((groups, CHUNK))
    largest, total = np.empty(CHUNK), np.empty(CHUNK)
    for first in range(start, stop, CHUNK):
        count = min(CHUNK, stop - first)
        fill_scores(columns, point, first, first + count, scores)
        for group in range(len(offsets)):
            for case in range(count):
                scores[group, case] += offsets[group, first + case]
        if logistic:
            for case in range(count):
                score = scores[1, case]
                saturated = abs(score) > SATURATION
                proportion = (
                    (1.0 if score > 0 else 0.0) if saturated else 1 / (1 + math.exp(-score))
                )
                probabilities[0, first + case], probabilities[1, first + case] = (
                    1 - proportion,
                    proportion,
                )
            continue
        for case in range(count):
            largest[case], total[case] = scores[0, case], 0.0
        for group in range(1, groups):
            for case in range(count):
                score = scores[group, case]
                largest[case] = score if score > largest[case] else largest[case]
        for group in range(groups):
            for case in range(count):
                scores[group, case] = math.exp(scores[group, case] - largest[case])
                total[case] += scores[group, case]
        for group in range(groups):
            proportions = probabilities[group, first : first + count]
            for case in range(count):
                proportions[case] = scores[group, case] / total[case]


@compile_kernel
def fill_losses(
    problem: Problem,
    point: Array,
    start: int,
    stop: int,
    ceiling: float,
    probabilities: Array,
    losses: Array,
) -> float:
    """Write the losses of cases `start` to `stop` to `losses`, and return their sum.

    Losses are non-negative, so the function returns early once the sum exceeds `ceiling`.
    """
    columns, offsets, targets, _, observed, weights, _, logistic = problem
    total = 0.0
    for first in range(start, stop, CHUNK):
        last = min(first + CHUNK, stop)
        fill_probabilities(columns, offsets, logistic, point, first, last, probabilities)
        for case in range(first, last):
            for index in range(observed.shape[1]):
                group = observed[case, index]
                proportion, probability = targets[group, case], probabilities[group, case]
                if logistic:
                    loss = -weights[case] * math.log(probability + 1e-80)
                elif probability > 0:
                    loss = -weights[case] * proportion * math.log(probability)
                else:
                    loss = weights[case] * _IMPOSSIBLE_COST if proportion > 0 else 0.0
                losses[case, index] = loss
                total += loss
        if total > ceiling:
            break
    return total


@compile_kernel
def sum_in_order(losses: Array) -> float:
    total = 0.0
    for loss in losses.reshape(losses.size):
        total += loss
    return total


@compile_kernel
def compute_penalty(problem: Problem, point: Array) -> float:
    """Return the weight decay penalty, which as in R includes each offset's fixed coefficient 1."""
    width, decay = len(problem.columns), problem.decay
    for_offset = decay if len(problem.offsets) else 0.0
    total = 0.0 if problem.logistic else for_offset
    for group in range(len(problem.targets) - 1):
        for index in range(group * width, (group + 1) * width):
            total += decay * point[index] * point[index]
        total += for_offset
    return total


@compile_kernel
def fill_gradient(
    problem: Problem, point: Array, probabilities: Array, left: int, right: int, gradient: Array
) -> None:
    """Compute the gradient for the columns from `left` to `right`, summing in row order."""
    columns, _, targets, totals, _, weights, decay, _ = problem
    width, cases = columns.shape
    for group in range(len(targets) - 1):
        for index in range(group * width + left, group * width + right):
            gradient[index] = 2 * decay * point[index]
    errors = np.empty(2 * CHUNK)
    for first in range(0, cases, len(errors)):
        span = slice(first, min(first + len(errors), cases))
        weight, total = weights[span], totals[span]
        for group in range(1, len(targets)):
            fitted, target = probabilities[group, span], targets[group, span]
            for case in range(len(weight)):
                errors[case] = weight[case] * (total[case] * fitted[case] - target[case])
            slopes = gradient[(group - 1) * width : group * width]
            # Four independent accumulators hide the addition latency. In the last iteration, `b`,
            # `c` and `d` may repeat a column index.
            for a in range(left, right, 4):
                b, c, d = min(a + 1, right - 1), min(a + 2, right - 1), min(a + 3, right - 1)
                x_a, x_b = columns[a, span], columns[b, span]
                x_c, x_d = columns[c, span], columns[d, span]
                sum_a, sum_b, sum_c, sum_d = slopes[a], slopes[b], slopes[c], slopes[d]
                for case in range(len(weight)):
                    sum_a += errors[case] * x_a[case]
                    sum_b += errors[case] * x_b[case]
                    sum_c += errors[case] * x_c[case]
                    sum_d += errors[case] * x_d[case]
                slopes[a], slopes[b], slopes[c], slopes[d] = sum_a, sum_b, sum_c, sum_d


@compile_kernel
def add_information(
    columns: Array, probabilities: Array, weights: Array, top: int, bottom: int, information: Array
) -> None:
    """Accumulate rows `top` to `bottom` of the lower triangle of `information`.

    The information matrix is the weighted sum of the covariances of the cases' score vectors.
    """
    width, groups = len(columns), len(probabilities)
    deviation = np.empty(len(information))
    for case in range(len(weights)):
        for outcome in range(groups):
            for group in range(1, groups):
                for column in range(width):
                    value = columns[column, case]
                    observed = value if group == outcome else 0.0
                    expected = value * probabilities[group, case]
                    deviation[(group - 1) * width + column] = observed - expected
            weight = weights[case] * probabilities[outcome, case]
            for i in range(top, bottom):
                row_deviation = deviation[i]
                for j in range(i + 1):
                    information[i, j] += weight * (row_deviation * deviation[j])
