"""Hierarchical clustering on arrays, shared by `hclust`, `cutree` and the plots."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from rparity._core.conditions import match_arg
from rparity._core.data.arrays import Array
from rparity._core.numerics.agglomeration import Update, agglomerate, compute_leaf_spans

LINKAGE_UPDATES = {
    "ward.D": Update.WARD,
    "ward.D2": Update.WARD,
    "single": Update.SINGLE,
    "complete": Update.COMPLETE,
    "average": Update.AVERAGE,
    "mcquitty": Update.MIDWAY,
    "median": Update.MEDIAN,
    "centroid": Update.CENTROID,
}


class Hierarchy(NamedTuple):
    """The `merge`, `height` and `order` fields of R's `hclust`; `order` is 0-based."""

    merge: Array
    height: Array
    order: Array


def match_linkage(method: str) -> str:
    return match_arg("ward.D" if method == "ward" else method, tuple(LINKAGE_UPDATES), "method")


def build_hierarchy(distances: Array, sizes: Array, method: str) -> Hierarchy:
    """Cluster objects by their condensed `distances`; `sizes` are the initial cluster sizes."""
    merges = agglomerate(
        distances, sizes, LINKAGE_UPDATES[method], last_tie_wins=False, squared=method == "ward.D2"
    )
    # In each row of `merge`, R lists a singleton before a cluster, and an earlier cluster before a
    # later cluster.
    has_cluster = (merges.pairs > 0).any(axis=1, keepdims=True)
    merge = np.where(has_cluster, np.sort(merges.pairs), merges.pairs)
    return Hierarchy(merge, merges.heights, compute_leaf_spans(merge)[0])


def get_child_indices(merge: Array) -> Array:
    """Return the two children of each merge, numbering the leaves from 0 and then the merges."""
    return np.where(merge < 0, -merge - 1, merge + len(merge))


def cut_hierarchy(merge: Array, cluster_counts: Iterable[int]) -> list[Array]:
    """Return one array of cluster labels for each value in `cluster_counts`.

    Labels are 1-based and numbered in order of first appearance.
    """
    order, spans = compute_leaf_spans(merge)
    memberships = []
    for count in cluster_counts:
        # Each of the last `count - 1` merges splits `order` at the boundary between its children.
        boundaries = np.bincount(spans[len(order) - count :, 1], minlength=len(order))
        clusters = np.empty_like(order)
        clusters[order] = np.cumsum(boundaries)
        memberships.append(pd.factorize(clusters)[0] + 1)
    return memberships
