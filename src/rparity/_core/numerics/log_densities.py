"""Log densities that stay accurate at large counts, by Loader's (2000) saddle-point form."""

import math
from typing import Any

import numpy as np
import scipy

from rparity._core.data.arrays import Array

_STIRLING_FROM = 30


def compute_poisson_log_density(count: Any, mean: Any) -> Array:
    """Return log(mean^count exp(-mean) / count!). `count` may be non-integer."""
    excess = count - mean
    # log1p is exact near the mode, but inaccurate where the count is tiny relative to the mean.
    log_ratio = np.where(count > mean / 2, np.log1p(excess / mean), np.log(count / mean))
    density: Array = np.where(
        count == 0, -mean, _compute_log_density_at_mode(count) - (count * log_ratio - excess)
    )
    return density


def _compute_log_density_at_mode(count: Any) -> Any:
    direct = count * np.log(count) - count - scipy.special.gammaln(count + 1)
    if np.max(count) < _STIRLING_FROM:
        return direct
    inverse_square = 1 / np.square(count)
    stirling_error = np.polyval([-1 / 1680, 1 / 1260, -1 / 360, 1 / 12], inverse_square) / count
    series = -0.5 * np.log(math.tau * count) - stirling_error
    return np.where(count < _STIRLING_FROM, direct, series)


def compute_binomial_log_density(successes: Array, trials: Array, p: Array) -> Array:
    """Compute the density as that of two Poisson counts conditional on their total."""
    both = compute_poisson_log_density(successes, trials * p) + compute_poisson_log_density(
        trials - successes, trials * (1 - p)
    )
    density: Array = both - compute_poisson_log_density(trials, trials)
    return density


def compute_gamma_log_density(y: Array, shape: float, scale: Array) -> Array:
    density: Array = compute_poisson_log_density(shape, y / scale) + np.log(shape / y)
    return density
