"""Sample quantiles (Hyndman and Fan 1996)."""

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.numerics.order_statistics import select_order_statistics

EPSILON = 2.0**-52


_BELOW_AND_ABOVE = np.array([[-1], [0]])


# Hyndman and Fan's (alpha, beta) by quantile type. The k-th of n order statistics has the
# probability (k - alpha) / (n + 1 - alpha - beta).
_PLOTTING_POSITIONS = {4: (0, 1), 5: (0.5, 0.5), 6: (0, 0), 8: (1 / 3, 1 / 3), 9: (3 / 8, 3 / 8)}


def compute_quantiles(
    values: Array, probs: Array, kind: int = 7, fuzz: float | None = None
) -> Array:
    """Return the type-`kind` quantiles of `values` at `probs`. `values` must not contain NaN."""
    if not len(values):
        return np.full(len(probs), np.nan)
    if fuzz is None:
        fuzz = 0 if kind == 7 else 4 * EPSILON
    rank, weight = _compute_rank_and_weight(len(values), np.fmax(probs, 0), kind, fuzz)
    below, above = select_order_statistics(values, rank.astype(int) + _BELOW_AND_ABOVE)
    # Interpolate only for weights strictly between 0 and 1, so infinities and ties stay exact.
    mixed = np.where((weight > 0) & (below != above), (1 - weight) * below + weight * above, below)
    return np.where(np.isnan(probs), np.nan, np.where(weight == 1, above, mixed))


def _compute_rank_and_weight(
    count: int, probs: Array, kind: int, fuzz: float
) -> tuple[Array, Array]:
    """Return the 1-based rank at or below each quantile, and the weight of the next rank."""
    if kind <= 3:
        position = count * probs - 0.5 * (kind == 3)
    elif kind == 7:
        position = 1 + (count - 1) * probs
    else:
        alpha, beta = _PLOTTING_POSITIONS[kind]
        position = alpha + probs * (count + 1 - alpha - beta)
    rank = np.floor(position * (1 + fuzz))
    fraction = position - rank
    if kind <= 2:
        return rank, np.where(fraction > 0, 1, 0.5 * (kind == 2))
    if kind == 3:
        return rank, np.where(fraction != 0, 1, rank % 2)
    return rank, np.where(fraction < fuzz * (kind != 7), 0, fraction)
