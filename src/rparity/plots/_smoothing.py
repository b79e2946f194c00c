"""Density estimates and lowess smoothing for plots."""

import numpy as np

from rparity._core.data.arrays import Array


def estimate_density(
    values: Array, low: float = -np.inf, high: float = np.inf
) -> tuple[Array, Array]:
    """Return a grid within [`low`, `high`] and the Gaussian kernel density of `values` on it.

    The bandwidth is R's default, `bw.nrd0`. `values` must not be constant.
    """
    deviation, quartiles = values.std(ddof=1), np.quantile(values, [0.25, 0.75])
    spread = min(deviation, (quartiles[1] - quartiles[0]) / 1.34) or deviation
    width = 0.9 * spread * len(values) ** -0.2
    ends = max(values.min() - 3 * width, low), min(values.max() + 3 * width, high)
    grid = np.linspace(*ends, 256)
    heights = np.array([np.exp(-0.5 * ((values - at) / width) ** 2).mean() for at in grid])
    return grid, heights / (width * np.sqrt(2 * np.pi))


def is_constant(values: Array) -> bool:
    return bool(np.ptp(values) <= 1e-12 * np.abs(values).max())


def fit_lowess(x: Array, y: Array, robust_rounds: int) -> tuple[Array, Array]:
    """Fit lowess (Cleveland, 1979) with a span of 2/3; return up to 60 knots and fitted values."""
    knots = np.unique(np.quantile(x, np.linspace(0, 1, 60), method="nearest"))
    robustness_weights = np.ones(len(x))
    for _ in range(robust_rounds + 1):
        fitted = np.array([_fit_local_line(x - knot, y, robustness_weights) for knot in knots])
        errors = np.abs(y - np.interp(x, knots, fitted))
        if (cutoff := 6 * np.median(errors)) <= 1e-7 * errors.mean():
            break
        robustness_weights = (1 - np.minimum(errors / cutoff, 1) ** 2) ** 2
    return knots, fitted


def _fit_local_line(offsets: Array, y: Array, robustness_weights: Array) -> float:
    """Return the intercept of the tricube-weighted regression of `y` on `offsets`."""
    distances, farthest = np.abs(offsets), max(2 * len(y) // 3 - 1, 0)
    bound = np.partition(distances, farthest)[farthest]
    distance_weights = (
        (1 - np.minimum(distances / bound, 1) ** 3) ** 3 if bound else 1.0 * (distances == 0)
    )
    weights = (
        distance_weights * robustness_weights
        if distance_weights @ robustness_weights
        else distance_weights
    )
    weights = weights / weights.sum()
    centre = weights @ offsets
    variance = weights @ (offsets - centre) ** 2
    sloped = variance > (1e-3 * np.ptp(offsets)) ** 2
    slope = weights @ ((offsets - centre) * y) / variance if sloped else 0
    return float(weights @ y - slope * centre)
