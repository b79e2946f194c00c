"""Adjustments that make dissimilarities Euclidean."""

from typing import Any

import numpy as np

from rparity._core.conditions import match_arg
from rparity._core.data.dist import Dist
from rparity._core.numerics.eigen import compute_cailliez_constant, double_centre
from rparity.errors import InputError


def make_euclidean(d: Dist, sqrt_dist: bool, add: Any) -> Dist:
    """Transform `d`: `sqrt_dist` takes square roots; `add` applies the constant of Lingoes (1971)
    or Cailliez (1983).
    """
    if sqrt_dist:
        d = Dist.from_condensed(np.sqrt(d.values), d.labels, d.method)
    if not isinstance(add, str) and not add:
        return d
    kind = match_arg(add, ("lingoes", "cailliez"), "add") if isinstance(add, str) else "lingoes"
    if not np.isfinite(d.values).all():
        raise InputError("infinite or missing values in the distances: 'add' needs them all")
    if kind == "lingoes":
        smallest = np.linalg.eigvalsh(double_centre(d.square() ** 2) / -2)[0]
        values = np.sqrt(d.values**2 + 2 * max(-smallest, 0))
    else:
        values = d.values + max(compute_cailliez_constant(d.square()), 0)
    return Dist.from_condensed(values, d.labels, d.method)
