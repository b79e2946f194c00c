"""R's default interpolating spline, that of Forsythe, Malcolm and Moler (1977)."""

import numpy as np

from rparity._core.data.arrays import Array


def evaluate_spline(x: Array, y: Array, points: Array) -> Array:
    """Evaluate the cubic spline through (`x`, `y`) at `points`.

    `x` must be increasing, and `points` must lie within its range.

    At each end, its third derivative is that of the cubic through the four nearest knots.
    """
    interval_widths = np.diff(x)
    curvatures = _solve_second_derivatives(x, y) if len(x) > 2 else np.zeros(len(x))
    left = np.clip(np.searchsorted(x, points, side="right") - 1, 0, len(interval_widths) - 1)
    after = (points - x[left]) / interval_widths[left]
    before = 1 - after
    bend = (before**3 - before) * curvatures[left] + (after**3 - after) * curvatures[left + 1]
    values: Array = before * y[left] + after * y[left + 1] + bend * interval_widths[left] ** 2 / 6
    return values


def _solve_second_derivatives(x: Array, y: Array) -> Array:
    interval_widths = np.diff(x)
    slope_changes = np.diff(np.diff(y) / interval_widths)
    third_differences = np.diff(slope_changes / (x[2:] - x[:-2])) / (x[3:] - x[:-3])
    first, last = third_differences[[0, -1]] if len(x) > 3 else (0, 0)
    # Interior rows enforce a continuous first derivative; the first and last rows set the third
    # derivative at the boundaries.
    system = np.zeros((len(x), len(x)))
    inner = np.arange(1, len(x) - 1)
    system[inner, inner - 1], system[inner, inner + 1] = interval_widths[:-1], interval_widths[1:]
    system[inner, inner] = 2 * (interval_widths[:-1] + interval_widths[1:])
    system[0, :2], system[-1, -2:] = (
        (-interval_widths[0], interval_widths[0]),
        (-interval_widths[-1], interval_widths[-1]),
    )
    sides = 6 * np.array(
        [first * interval_widths[0] ** 2, *slope_changes, last * interval_widths[-1] ** 2]
    )
    return np.linalg.solve(system, sides)
