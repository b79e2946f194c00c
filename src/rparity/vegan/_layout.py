"""Output lines that vegan's tests share."""

import math

import numpy as np

from rparity._core.data.arrays import Array, make_series
from rparity._core.numerics.quantiles import compute_quantiles
from rparity._core.printing.coefficients import format_p_values
from rparity._core.printing.tables import print_vector


def format_four_digits(value: float, missing: str = "NaN") -> str:
    """Format `value` as R's `formatC(value, digits = 4)` does."""
    return missing if math.isnan(value) else f"{value:.4g}".replace("inf", "Inf")


def format_significance(p: float) -> str:
    return format_p_values(p)[0]


def format_upper_quantiles(permuted: Array) -> str:
    levels = compute_quantiles(permuted[~np.isnan(permuted)], np.array([0.9, 0.95, 0.975, 0.99]))
    table = print_vector(make_series(levels, ["90%", "95%", "97.5%", "99%"]), digits=3)
    return f"Upper quantiles of permutations (null model):\n{table}"
