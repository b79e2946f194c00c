"""R's variable-metric minimiser: BFGS with a backtracking line search (Nash, 1990, chapter 15).

The caller evaluates the objective, so that a kernel and threaded Python can both drive it:

    search = create_search(size, maxit, abstol, reltol)
    while is_running(search):
        if take_value(search, objective(search.point)):
            search.gradient[:] = gradient(search.point)
            take_gradient(search)

An objective value that is known to exceed `get_rejection_threshold(search)` may be approximate.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.kernels import compile_kernel, compile_subroutine

_SHRINK = 0.2
_SUFFICIENT_DECREASE = 1e-4
# A step leaves a parameter unchanged if `_COARSE + old == _COARSE + new` in floating point.
_COARSE = 10.0

_PROGRESS = np.dtype(
    [
        *((name, float) for name in ("best", "latest", "slope", "step", "abstol", "reltol")),
        *((name, np.int64) for name in ("gradients", "reset_at", "maxit", "stopped")),
    ]
)


class Search(NamedTuple):
    """State of a BFGS minimisation.

    `point` is `origin + step * direction`. `progress` is a one-element structured array of the
    scalar state.
    """

    point: Array
    gradient: Array
    origin: Array
    origin_gradient: Array
    direction: Array
    inverse_hessian: Array
    progress: Array


def minimise(
    objective: Callable[[Array], float],
    gradient: Callable[[Array], Array],
    start: Array,
    maxit: int = 100,
    reltol: float = 2.0**-26,
) -> Array:
    """Minimise `objective` from `start` like R's `optim(method = "BFGS")`; return the last point.

    A NaN gradient terminates the search.
    """
    search = create_search(len(start), maxit, -math.inf, reltol)
    search.point[:] = start
    steps = 3 * len(start) ** 2 + 50
    while is_running(search):
        if take_value.select_implementation(steps)(search, float(objective(search.point))):
            search.gradient[:] = gradient(search.point)
            take_gradient.select_implementation(steps)(search)
    return search.point.copy()


@compile_subroutine
def create_search(size: int, maxit: int, abstol: float, reltol: float) -> Search:
    """Create a search that starts at zero, unless the caller then sets `point`."""
    progress = np.zeros(1, _PROGRESS)
    state = progress[0]
    state["maxit"], state["abstol"], state["reltol"] = maxit, abstol, reltol
    vectors = np.zeros((5, size))
    point, gradient, origin = vectors[0], vectors[1], vectors[2]
    return Search(point, gradient, origin, vectors[3], vectors[4], np.zeros((size, size)), progress)


@compile_subroutine
def is_running(search: Search) -> bool:
    return not search.progress[0]["stopped"]


def get_outcome(progress: Array) -> tuple[float, bool]:
    """Return the last objective value, and whether the iteration limit was reached."""
    state = progress[0]
    return float(state["best"]), bool(0 < state["maxit"] <= state["gradients"])


@compile_kernel
def get_rejection_threshold(search: Search) -> float:
    """Return the objective value above which the trial point is rejected."""
    state = search.progress[0]
    if state["gradients"] == 0 or not _apply_step(search, state["step"] * _SHRINK):
        return math.inf  # the first value, and the last of a line search, are always used
    return _compute_armijo_bound(search)


@compile_kernel
def take_value(search: Search, value: float) -> bool:
    """Accept or reject the value at `point`. Return True if its gradient is required."""
    state = search.progress[0]
    state["latest"] = value
    if state["gradients"] == 0:
        state["best"] = value
        state["stopped"] = state["maxit"] == 0 or not math.isfinite(value)
        return not state["stopped"]
    if math.isfinite(value) and value <= _compute_armijo_bound(search):
        progressed = _has_progressed(search)
        state["best"] = value
        if progressed:
            return True
    elif _try_step(search, state["step"] * _SHRINK):
        return False
    else:
        _abort_line_search(search)
    _reset_inverse_hessian(search)
    _start_line_search(search)
    return False


@compile_kernel
def take_gradient(search: Search) -> None:
    """Update the inverse Hessian from the `gradient` at `point`, and set the next trial point."""
    state = search.progress[0]
    state["gradients"] += 1
    first = state["gradients"] == 1
    stale = state["gradients"] - state["reset_at"] > 2 * len(search.point)
    if first or stale or not _update_inverse(search):
        state["reset_at"] = state["gradients"]
    # R checks the limit only after a line search, so maxit = 1 still performs one.
    state["stopped"] = not first and state["gradients"] >= state["maxit"]
    _start_line_search(search)


@compile_subroutine
def _compute_armijo_bound(search: Search) -> float:
    state = search.progress[0]
    return float(state["best"] + state["slope"] * state["step"] * _SUFFICIENT_DECREASE)


@compile_subroutine
def _has_progressed(search: Search) -> bool:
    state = search.progress[0]
    minimum = state["reltol"] * (abs(state["best"]) + state["reltol"])
    return bool(
        state["latest"] > state["abstol"] and abs(state["latest"] - state["best"]) > minimum
    )


@compile_subroutine
def _apply_step(search: Search, step: float) -> bool:
    origin, direction = search.origin, search.direction
    for i in range(len(origin)):
        if _COARSE + origin[i] != _COARSE + (origin[i] + step * direction[i]):
            return step > 0
    return False


@compile_subroutine
def _try_step(search: Search, step: float) -> bool:
    search.progress[0]["step"] = step
    for i in range(len(search.point)):
        search.point[i] = search.origin[i] + step * search.direction[i]
    return _apply_step(search, step)


@compile_subroutine
def _abort_line_search(search: Search) -> None:
    # R stores even a rejected value as `best` if it fails the `abstol` or `reltol` progress test.
    if not _has_progressed(search):
        search.progress[0]["best"] = search.progress[0]["latest"]


@compile_subroutine
def _reset_inverse_hessian(search: Search) -> None:
    """Reset the inverse Hessian after a line search without progress.

    Stop the search if no gradient has been evaluated since the previous reset.
    """
    state = search.progress[0]
    state["stopped"] = state["reset_at"] == state["gradients"]
    state["reset_at"] = state["gradients"]


@compile_subroutine
def _start_line_search(search: Search) -> None:
    state = search.progress[0]
    inverse, gradient, direction = search.inverse_hessian, search.gradient, search.direction
    size = len(gradient)
    while not state["stopped"]:
        if state["reset_at"] == state["gradients"]:
            for i in range(size):
                for j in range(size):
                    inverse[i, j] = 1.0 if i == j else 0.0
        _multiply_symmetric(inverse, gradient, direction)
        slope = 0.0
        for i in range(size):
            search.origin[i], search.origin_gradient[i] = search.point[i], gradient[i]
            direction[i] = -direction[i]
            slope += direction[i] * gradient[i]
        state["slope"] = slope
        if slope < 0:
            if _try_step(search, np.float64(1)):
                return
            _abort_line_search(search)
        _reset_inverse_hessian(search)


@compile_subroutine
def _multiply_symmetric(symmetric: Array, vector: Array, out: Array) -> None:
    """Multiply a matrix by a vector, summing each element in column order."""
    for i in range(len(out)):
        out[i] = 0.0
    for j in range(len(out)):
        factor = vector[j]
        for i in range(len(out)):
            out[i] += symmetric[j, i] * factor


@compile_subroutine
def _update_inverse(search: Search) -> bool:
    """Apply the BFGS update for step s and gradient change y. Return False unless s'y > 0."""
    inverse, size = search.inverse_hessian, len(search.point)
    # Reuse the arrays of the completed line search as work buffers.
    s, y, u = search.direction, search.origin_gradient, search.origin
    curvature = 0.0
    for i in range(size):
        s[i] *= search.progress[0]["step"]
        y[i] = search.gradient[i] - y[i]
        curvature += s[i] * y[i]
    if not curvature > 0:
        return False
    _multiply_symmetric(inverse, y, u)
    segment = 0.0
    for i in range(size):
        segment += u[i] * y[i]
    segment = 1.0 + segment / curvature
    for i in range(size):
        s_i, u_i = s[i], u[i]
        for j in range(i + 1):
            inverse[i, j] += (segment * s_i * s[j] - u_i * s[j] - s_i * u[j]) / curvature
        for j in range(i):
            inverse[j, i] = inverse[i, j]
    return True
