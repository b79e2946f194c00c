"""Sums of squares and products within and between taxa."""

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.numerics.matrix_reduction import reduce_to_triangle
from rparity._models.discriminants.groups import split_into_groups
from rparity._models.discriminants.sphering import pool_residuals
from rparity.errors import FitError
from rparity.morphotools._data import Samples


def compute_scatter_roots(result: Samples) -> tuple[Array, Array]:
    """Return factors of the within- and between-taxon scatter; the second has a row per taxon."""
    taxon = result.get_labels("Taxon")
    groups, counts = split_into_groups(result.values, taxon), taxon.count_levels()
    means = np.array([group.mean for group in groups])
    between = np.sqrt(counts)[:, None] * (means - counts @ means / len(result))
    within = reduce_to_triangle(pool_residuals(groups))
    if not np.isfinite((within**2).sum() + (between**2).sum()):
        raise FitError("the characters are too large to square: rescale them")
    return within, between
