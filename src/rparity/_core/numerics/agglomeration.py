"""Agglomerative clustering by the update of Lance and Williams (1967), for hclust and agnes.

Each cluster is identified by its first object and stores its nearest neighbour among later
clusters. When that neighbour is merged, its distance is kept as a lower bound, and the next search
is deferred until that bound could be the minimum (Muellner 2011). `hclust` and `agnes` use
algebraically equivalent update formulas whose rounding differs, which affects tie-breaking.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.data.dist import Dist
from rparity._core.jit.kernels import (
    compile_kernel,
    compile_nan_free_subroutine,
    compile_subroutine,
)
from rparity._core.limits import check_memory
from rparity.errors import FitError, InputError


class Update(IntEnum):
    SINGLE = 0
    COMPLETE = 1
    MIDWAY = 2
    AVERAGE = 3
    WARD = 4
    MEDIAN = 5
    CENTROID = 6
    WARD_OF_ROOTS = 7
    FLEXIBLE = 8
    FLEXIBLE_BY_SIZE = 9


@dataclass(frozen=True, eq=False)
class Merges:
    """The merged cluster `pairs` and the distance of each merge (`heights`).

    `pairs` uses R's numbering: -i is object i, and s is the cluster formed at step s. The cluster
    that contains the lowest object index comes first in each pair.
    """

    pairs: Array
    heights: Array


def agglomerate(
    distances: Array,
    sizes: Array,
    update: Update,
    *,
    last_tie_wins: bool,
    coefficients: tuple[float, ...] = (1, 1, 0, 0),
    squared: bool = False,
) -> Merges:
    """Merge the two nearest clusters until one remains, and return the merges.

    `distances` must be condensed and finite. `coefficients` is (alpha_a, alpha_b, beta, gamma) for
    the flexible updates.
    """
    check_memory(2 * len(distances), f"clustering {len(sizes):,} objects")
    pairs, heights = np.empty((len(sizes) - 1, 2), np.int64), np.empty(len(sizes) - 1)
    alpha_a, alpha_b, beta, gamma = map(float, coefficients)
    rule = (int(update), alpha_a, alpha_b, beta, gamma)
    join = _join_all.select_implementation(10 * len(distances))
    working = np.square(distances) if squared else np.array(distances, float)
    if not join(working, sizes.astype(float), rule, last_tie_wins, pairs, heights):
        raise FitError("the distances between clusters overflowed or became undefined")
    return Merges(pairs, np.sqrt(heights) if squared else heights)


_UNKNOWN = -1
_Rule = tuple[int, float, float, float, float]


@compile_subroutine
def _update_distance(
    rule: _Rule, to_a: float, to_b: float, cluster_distance: float, a: float, b: float, k: float
) -> float:
    """Return the distance from a cluster of size `k` to the union of clusters of sizes `a`, `b`."""
    update, alpha_a, alpha_b, beta, gamma = rule
    if update == Update.SINGLE.value:
        return min(to_a, to_b)
    if update == Update.COMPLETE.value:
        return max(to_a, to_b)
    if update == Update.MIDWAY.value:
        return (to_a + to_b) / 2
    if update == Update.AVERAGE.value:
        return (a * to_a + b * to_b) / (a + b)
    if update == Update.WARD.value:
        return ((a + k) * to_a + (b + k) * to_b - k * cluster_distance) / (a + b + k)
    if update == Update.MEDIAN.value:
        return (to_a + to_b - cluster_distance / 2) / 2
    if update == Update.CENTROID.value:
        return (a * to_a + b * to_b - a * b * cluster_distance / (a + b)) / (a + b)
    if update == Update.WARD_OF_ROOTS.value:
        total = a + b + k
        squares = (a + k) / total * to_a * to_a + (b + k) / total * to_b * to_b
        return float(np.sqrt(squares - k / total * cluster_distance * cluster_distance))
    if update == Update.FLEXIBLE_BY_SIZE.value:
        alpha_a, alpha_b = alpha_a * a / (a + b), alpha_b * b / (a + b)
    return alpha_a * to_a + alpha_b * to_b + beta * cluster_distance + gamma * abs(to_a - to_b)


@compile_nan_free_subroutine
def _find_minimum(values: Array, penalties: Array, last_tie_wins: bool) -> tuple[int, float]:
    """Return the argmin and minimum of `values + penalties`, in two vectorisable passes."""
    best = np.inf
    for index in range(len(values)):
        value = values[index] + penalties[index]
        best = value if value < best else best
    first, last = len(values), 0
    for index in range(len(values)):
        result = values[index] + penalties[index] == best
        first, last = (
            min(first, index if result else len(values)),
            max(last, index if result else 0),
        )
    return last if last_tie_wins else first, best


@compile_kernel
def _join_all(
    distances: Array, sizes: Array, rule: _Rule, last_tie_wins: bool, pairs: Array, heights: Array
) -> bool:
    count = len(sizes)
    # The distance between clusters i < j is `distances[starts[i] + j]`. `removed[j]` is infinite
    # once cluster j has been merged into another.
    starts, removed = np.empty(count, np.int64), np.zeros(count)
    alive, numbers = np.empty(count, np.uint32), np.empty(count, np.int64)
    for i in range(count):
        starts[i], alive[i], numbers[i] = i * count - (i + 1) * (i + 2) // 2, i, -i - 1
    neighbour, nearest = np.empty(count, np.int64), np.empty(count)
    from_a, from_b, from_both = np.empty(count), np.empty(count), np.empty(count)

    def find_nearest_neighbour(i: int) -> None:
        later = distances[starts[i] + i + 1 : starts[i] + count]
        index, nearest[i] = _find_minimum(later, removed[i + 1 :], last_tie_wins)
        neighbour[i] = i + 1 + index

    def get_pair_index(i: int, j: int) -> Any:
        return np.uint64(starts[np.uint64(min(i, j))] + max(i, j))

    for i in range(count):
        find_nearest_neighbour(i)
    for step in range(count - 1):
        a, cluster_distance = 0, np.inf
        for k in alive[: count - step]:
            if nearest[k] <= cluster_distance:
                if neighbour[k] == _UNKNOWN:
                    find_nearest_neighbour(k)
                if nearest[k] < cluster_distance or (
                    last_tie_wins and nearest[k] == cluster_distance
                ):
                    a, cluster_distance = k, nearest[k]
        if not abs(cluster_distance) < np.inf:
            return False
        b = neighbour[a]
        pairs[step, 0], pairs[step, 1], heights[step] = numbers[a], numbers[b], cluster_distance

        # Gather the non-contiguous distances in a separate loop so that cache misses overlap.
        others = 0
        for position in range(count - step):
            alive[others] = k = alive[position]
            others += (k != a) & (k != b)
        for position in range(others):
            k = alive[position]
            from_a[position], from_b[position] = (
                distances[get_pair_index(k, a)],
                distances[get_pair_index(k, b)],
            )
        finite, size_a, size_b = True, sizes[a], sizes[b]
        for position in range(others):
            size = sizes[alive[position]]
            joined = _update_distance(
                rule, from_a[position], from_b[position], cluster_distance, size_a, size_b, size
            )
            from_both[position] = joined
            finite &= abs(joined) < np.inf
        if not finite:
            return False

        earlier = np.searchsorted(alive[:others], a)
        for position in range(earlier):
            k, joined = alive[position], from_both[position]
            # On a tie with the merged cluster, hclust keeps the previous nearest neighbour, so a
            # deferred neighbour search must run first.
            may_tie = (
                (joined < from_a[position]) & (joined <= from_b[position]) & (not last_tie_wins)
            )
            if may_tie & (neighbour[k] == _UNKNOWN):
                find_nearest_neighbour(k)
            distances[get_pair_index(k, a)] = joined
            if joined < nearest[k]:
                neighbour[k], nearest[k] = a, joined
            elif neighbour[k] == a or neighbour[k] == b or (last_tie_wins and joined == nearest[k]):
                neighbour[k] = _UNKNOWN
        for position in range(others - 1, earlier - 1, -1):
            alive[position + 1] = k = alive[position]
            distances[get_pair_index(a, k)] = from_both[position]
            if neighbour[k] == b:
                neighbour[k] = _UNKNOWN
        alive[earlier], numbers[a], sizes[a], removed[b] = a, step + 1, size_a + size_b, np.inf
        find_nearest_neighbour(a)
    return True


def compute_leaf_spans(merge: Array) -> tuple[Array, Array]:
    """Return the objects in leaf order, and each merge's (start, middle, stop) in that order."""
    order, spans = np.empty(len(merge) + 1, np.int64), np.zeros((len(merge), 3), np.int64)
    _order_leaves.select_implementation(10 * len(merge))(
        np.array(merge, np.int64, order="C"), order, spans
    )
    return order, spans


@compile_kernel
def _order_leaves(merge: Array, order: Array, spans: Array) -> None:
    for step in range(len(merge)):
        for side in range(2):
            child = merge[step, side]
            spans[step, side + 1] = spans[step, side] + (spans[child - 1, 2] if child > 0 else 1)
    for step in range(len(merge) - 1, -1, -1):
        for side in range(2):
            child = merge[step, side]
            spans[step, side + 1] += spans[step, 0]
            if child > 0:
                spans[child - 1, 0] = spans[step, side]
            else:
                order[spans[step, side]] = -child - 1


def require_clusterable(d: Dist) -> None:
    if d.size < 2:
        raise InputError(f"must have n >= 2 objects to cluster, not {d.size}")
    if not np.isfinite(d.values.sum()) and not np.isfinite(d.values).all():
        index = int(np.argmin(np.isfinite(d.values)))
        ends = np.cumsum(np.arange(d.size - 1, 0, -1))
        first = int(np.searchsorted(ends, index, side="right"))
        pair = [first, d.size - int(ends[first] - index)]
        one, other = pair if d.labels is None else d.labels[pair]
        raise InputError(f"the distance between rows {one} and {other} is NA, NaN or infinite")
