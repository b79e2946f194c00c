"""Hierarchical clustering for plots that reorder or group their objects."""

from itertools import pairwise
from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._models.hierarchy import Hierarchy, build_hierarchy, cut_hierarchy, match_linkage
from rparity.errors import InputError


def cluster_matrix(distance_matrix: Array, method: str) -> Hierarchy:
    """Cluster the lower triangle of the square `distance_matrix` with the linkage `method`."""
    size = len(distance_matrix)
    distances = distance_matrix.T[np.triu_indices(size, 1)]
    if size < 2 or not np.isfinite(distances).all():
        raise InputError("clustering needs two or more objects with finite distances")
    return build_hierarchy(distances, np.ones(size), match_linkage(method))


def get_cluster_numbers(tree: Any, k: int) -> Array:
    if k > len(tree.order):
        raise InputError(f"elements of 'k' must be between 1 and {len(tree.order)}")
    return cut_hierarchy(tree.merge, [k])[0]


def get_cluster_extents(tree: Any, k: int) -> list[tuple[float, float]]:
    """Return the start and end coordinates of each of `k` clusters, with leaves at 0, 1, 2..."""
    numbers = get_cluster_numbers(tree, k)[tree.order]
    edges = np.flatnonzero(np.diff(numbers, prepend=0, append=0)) - 0.5
    return list(pairwise(edges))
