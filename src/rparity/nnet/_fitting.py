"""The BFGS driver: a single compiled kernel for small problems, multithreaded for large ones."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.kernels import compile_kernel, compile_reordering_kernel
from rparity._core.jit.threads import get_thread_count, map_threaded, split_range
from rparity._core.limits import check_memory
from rparity._core.numerics import bfgs
from rparity._core.numerics.bfgs import (
    create_search,
    get_rejection_threshold,
    is_running,
    take_gradient,
    take_value,
)
from rparity._core.printing.progress import track_progress
from rparity.errors import FitError
from rparity.nnet._likelihood import (
    CHUNK,
    SATURATION,
    Problem,
    compute_penalty,
    fill_gradient,
    fill_losses,
    fill_probabilities,
    fill_scores,
    sum_in_order,
)

# Multiplications per iteration above which threads are faster and Ctrl-C must be polled.
_LARGE = 500_000
# No probability underflows to 0, where R caps the loss, if scores differ by less than this value.
_UNDERFLOW = 700.0


def minimise_objective(
    problem: Problem, maxit: int, abstol: float, reltol: float
) -> tuple[Array, float, int]:
    """Minimise the objective; return the coefficients, its value, and 1 if `maxit` was reached."""
    size = len(problem.columns) * (len(problem.targets) - 1)
    check_memory(size * size, f"the inverse Hessian of {size:,} coefficients")
    if size * (size + len(problem.weights)) < _LARGE:
        point, record = _search_alone(tuple(problem), size, maxit, abstol, reltol)
    else:
        point, record = _search_on_threads(problem, create_search(size, maxit, abstol, reltol))
    value, exhausted = bfgs.get_outcome(record)
    if not math.isfinite(value):
        raise FitError("initial value in 'vmmin' is not finite: rescale the weights or offsets")
    return point, value, int(exhausted)


def compute_probabilities(
    point: Array, columns: Array, offsets: Array, groups: int, logistic: bool
) -> Array:
    """Return the class probabilities, with one row per class and one column per case."""
    out = np.empty((groups, columns.shape[1]))
    map_threaded(
        lambda span: fill_probabilities(columns, offsets, logistic, point, *span, out),
        split_range(columns.shape[1], 100 * CHUNK),
    )
    return out


@compile_kernel
def _search_alone(
    parts: tuple[Any, ...], size: int, maxit: int, abstol: float, reltol: float
) -> tuple[Array, Array]:
    problem = Problem(*parts)  # numba unboxes a plain tuple many times faster
    search = create_search(size, maxit, abstol, reltol)
    point = search.point
    zero: Any = np.int64(0)  # a literal 0 would compile each callee a second time
    probabilities, losses = np.empty(problem.targets.shape), np.empty(problem.observed.shape)
    while is_running(search):
        limit = get_rejection_threshold(search)
        value = fill_losses(problem, point, zero, len(losses), limit, probabilities, losses)
        if take_value(search, value + compute_penalty(problem, point)):
            width = len(problem.columns)
            fill_gradient(problem, point, probabilities, zero, width, search.gradient)
            take_gradient(search)
    return point, search.progress


def _search_on_threads(problem: Problem, search: bfgs.Search) -> tuple[Array, Array]:
    """Parallelise the losses over cases and the gradient over columns, so that no sum is split."""
    width, cases = problem.columns.shape
    threads = get_thread_count()
    by_case, by_column = (
        split_range(cases, -(-cases // threads)),
        split_range(width, -(-width // threads)),
    )
    point, probabilities = search.point, np.empty(problem.targets.shape)
    losses = np.empty(problem.observed.shape)
    screen = _Screen(problem, by_case)

    def evaluate_objective(limit: float) -> float:
        parts = map_threaded(
            lambda span: fill_losses(problem, point, *span, limit, probabilities, losses), by_case
        )
        if any(part > limit for part in parts):
            return math.inf
        return sum_in_order(losses) + compute_penalty(problem, point)

    def advance_to_gradient(least_at: Callable[[float], float] | None) -> bool:
        while is_running(search):
            limit, step = get_rejection_threshold(search), search.progress[0]["step"]
            value = math.inf if least_at and least_at(step) > limit else evaluate_objective(limit)
            if take_value(search, value):
                return True
            if not value > limit:
                least_at = None  # the line search has ended
        return False

    least_at = None
    for _ in track_progress(range(search.progress[0]["maxit"] + 2), "multinom"):
        if not advance_to_gradient(least_at):
            break
        map_threaded(
            lambda span: fill_gradient(problem, point, probabilities, *span, search.gradient),
            by_column,
        )
        take_gradient(search)
        least_at = screen.make_lower_bound(search, probabilities)
    return point, search.progress


class _Screen:
    """A lower bound on the line-search objective, to reject most trial steps without evaluation.

    Let a case's scores change along the line with variance v (under its probabilities) and range r.
    Its curvature then falls no faster than exp(-r s) (Bach, 2010), so at step s its loss is at
    least v s^2 / (2 + r s) above the tangent. By Jensen's inequality, so is the total, with the sum
    of v and the v-weighted mean of r.
    """

    def __init__(self, problem: Problem, by_case: list[tuple[int, int]]) -> None:
        self._problem, self._by_case = problem, by_case
        self._weight = problem.weights.sum()
        self._largest = np.maximum(problem.columns.max(axis=1), -problem.columns.min(axis=1))
        self._largest_offset = np.abs(problem.offsets).max(initial=0)

    def make_lower_bound(
        self, search: bfgs.Search, probabilities: Array
    ) -> Callable[[float], float]:
        """Return the lower bound on the objective as a function of the step length.

        `probabilities` are the class probabilities at `search.origin`.
        """
        problem, progress = self._problem, search.progress[0]
        data = problem.columns, problem.weights, probabilities, search.direction
        parts = np.array(
            map_threaded(lambda span: _compute_bound_terms(*data, *span), self._by_case)
        )
        variance, weighted_range = parts[:, :2].sum(axis=0)
        # R's objective is smooth and convex only while no probability is clamped.
        margin = (SATURATION if problem.logistic else _UNDERFLOW) + np.log(parts[:, 3].min())
        max_step = 0.99 * margin / parts[:, 2].max()
        best, slope = progress["best"], progress["slope"]
        at_origin, per_step = (
            self._bound_scores(search.origin),
            self._bound_scores(search.direction),
        )

        def compute_lower_bound(step: float) -> float:
            if not step < max_step:
                return -math.inf
            rise = variance * step * step / (2 + step * weighted_range / variance)
            score_size = at_origin + step * per_step + self._largest_offset
            rounding = 1e-15 * len(self._largest) * score_size * self._weight
            rounding += (1e-9 + 1e-15 * len(problem.weights)) * (best + self._weight)
            return float(best + 1.01 * step * slope + rise - rounding)

        return compute_lower_bound

    def _bound_scores(self, point: Array) -> float:
        return float(((np.abs(point).reshape(-1, len(self._largest)) + 1) * self._largest).sum())


@compile_reordering_kernel
def _compute_bound_terms(
    columns: Array, weights: Array, probabilities: Array, direction: Array, start: int, stop: int
) -> tuple[float, float, float, float]:
    """Return sum(v), sum(v * r), max(r) and the minimum probability; `_Screen` defines v and r."""
    changes = np.empty((len(probabilities), CHUNK))
    variance = weighted_range = max_range = 0.0
    min_probability = 1.0
    for first in range(start, stop, CHUNK):
        span = slice(first, min(first + CHUNK, stop))
        fill_scores(columns, direction, first, span.stop, changes)
        weight = weights[span]
        mean, square, low, high = np.zeros(CHUNK), np.zeros(CHUNK), np.zeros(CHUNK), np.zeros(CHUNK)
        minimum = np.ones(CHUNK)
        for group in range(len(changes)):
            proportions = probabilities[group, span]
            for case in range(len(weight)):
                mean[case] += proportions[case] * changes[group, case]
                low[case] = min(low[case], changes[group, case])
                high[case] = max(high[case], changes[group, case])
                minimum[case] = min(minimum[case], proportions[case])
        for group in range(len(changes)):
            proportions = probabilities[group, span]
            for case in range(len(weight)):
                square[case] += proportions[case] * (changes[group, case] - mean[case]) ** 2
        for case in range(len(weight)):
            variance += weight[case] * square[case]
            weighted_range += weight[case] * square[case] * (high[case] - low[case])
            max_range, min_probability = (
                max(max_range, high[case] - low[case]),
                min(min_probability, minimum[case]),
            )
    return variance, weighted_range, max_range, min_probability
