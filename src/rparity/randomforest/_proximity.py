"""Proximity: the proportion of trees in which two rows reach the same leaf."""

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.nonallocating import compile_entry_point
from rparity._core.jit.threads import split_range
from rparity._core.limits import check_memory
from rparity._core.printing.progress import track_progress

_BATCH_CELLS = 4_000_000


def check_proximity_memory(rows: int, columns: int) -> None:
    check_memory(rows * columns, f"a proximity matrix of {rows:,} by {columns:,}")


def count_shared_leaves(leaves: Array, rows: int, counted: Array | None = None) -> Array:
    """Count the trees in which each pair of rows shares a leaf and both are `counted`.

    `leaves` has shape (trees, observations). The result pairs each of the first `rows` observations
    with every observation.
    """
    ntree, count = leaves.shape
    counted = np.ones(leaves.shape, bool) if counted is None else counted
    shared = np.zeros((rows, count))
    latest, earlier = np.empty(int(leaves.max()) + 1, np.int64), np.empty(count, np.int64)
    for first, stop in track_progress(
        split_range(ntree, 50 * _BATCH_CELLS // shared.size), "Proximity"
    ):
        _count_pairs(leaves[first:stop], counted[first:stop], latest, earlier, shared)
    return shared


def compute_proximities(leaves: Array, out_of_bag: Array | None = None) -> Array:
    """Return the proximity matrix of the rows whose leaf indices are in `leaves`.

    With the mask `out_of_bag`, a pair is counted only in trees for which both rows are out of bag.
    """
    ntree, count = leaves.shape
    shared = count_shared_leaves(leaves, count, out_of_bag)
    if out_of_bag is None:
        shared /= ntree
    else:
        oob_indicators = out_of_bag.astype(np.float32 if ntree < 2**24 else float)
        for start, stop in split_range(count, _BATCH_CELLS // count):
            shared[start:stop] /= np.maximum(oob_indicators[:, start:stop].T @ oob_indicators, 1)
    np.fill_diagonal(shared, 1)
    return shared


@compile_entry_point
def _count_pairs(leaves: Array, counted: Array, latest: Array, earlier: Array, out: Array) -> None:
    # The rows of each leaf form a linked list, so pairs in different leaves are never visited.
    for tree in range(len(leaves)):
        for leaf in range(len(latest)):
            latest[leaf] = -1
        for row in range(leaves.shape[1]):
            if counted[tree, row]:
                earlier[row], latest[leaves[tree, row]] = latest[leaves[tree, row]], row
        for row in range(len(out)):
            other = latest[leaves[tree, row]] if counted[tree, row] else -1
            while other >= 0:
                out[row, other] += 1
                other = earlier[other]
