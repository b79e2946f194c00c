"""Sums of the distances within groups, for many relabellings at once.

This is the "four Russians" method (Arlazarov et al., 1970). The sums of all 256 subsets of an
object's distances to eight others are tabulated once. Each relabelling then needs one look-up
for those eight pairs, at the byte that marks which of the others share the object's group.
"""

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.data.factors import Factor
from rparity._core.jit.kernels import compile_kernel, compile_subroutine
from rparity.vegan._permutations import PermutationMatrix, invert_permutations

# Eight tables cover 64 objects and fit in the L1 cache.
_TABLES = 8
_STRIP = 8 * _TABLES
# The minimum number of relabellings that amortises building the tables.
_BATCH = 256


def compute_within_sums(
    values: Array, groups: Factor, permutation_matrix: PermutationMatrix, move_objects: bool = False
) -> tuple[Array, Array]:
    """Sum the condensed `values` by group, for the observed and the permuted labels.

    A permutation reorders the labels, or with `move_objects` the objects.
    """
    values = np.ascontiguousarray(values, dtype=float)
    codes, count, levels = groups.codes.astype(np.uint32), len(groups), len(groups.levels)
    visits = count * (count // _STRIP + 1)
    add = _add_within.select_implementation(visits * (4_000 + 20 * len(permutation_matrix)))

    def compute_sums(rows: Array) -> Array:
        slots = np.ascontiguousarray(codes[invert_permutations(rows) if move_objects else rows].T)
        slots += np.arange(len(rows), dtype=np.uint32) * np.uint32(levels)
        out = np.zeros(len(rows) * levels)
        add(values, slots, out)
        return out.reshape(len(rows), levels)

    return permutation_matrix.evaluate(compute_sums, 20 * visits, least=_BATCH)


@compile_kernel
def _add_within(values: Array, slots: Array, out: Array) -> None:
    """Accumulate within-group sums; `slots[object, relabelling]` is the group's index in `out`."""
    count, batch = slots.shape
    tables, members = np.zeros((_TABLES, 256)), np.empty((len(out), _TABLES), np.uint8)
    for start in range(0, count, _STRIP):
        stop = min(start + _STRIP, count)
        members.fill(0)
        for other in range(stop - start):
            for rotation_order in range(batch):
                members[slots[start + other, rotation_order], other // 8] |= 1 << other % 8
        for site in range(stop - 1):
            before = site * (2 * count - site - 1) // 2 - site - 1
            for index in range(_STRIP):
                other = start + index
                distance = values[before + other] if site < other < stop else 0.0
                _extend_subset_sums(tables[index // 8], 1 << index % 8, distance)
            for rotation_order in range(batch):
                slot = slots[site, rotation_order]
                m = members[slot]
                low = (tables[0, m[0]] + tables[1, m[1]]) + (tables[2, m[2]] + tables[3, m[3]])
                high = (tables[4, m[4]] + tables[5, m[5]]) + (tables[6, m[6]] + tables[7, m[7]])
                out[slot] += low + high


@compile_subroutine
def _extend_subset_sums(table: Array, known: int, distance: float) -> None:
    """Extend `table` by adding `distance` to each of its first `known` subset sums."""
    larger = table[known:]
    for subset in range(known):
        larger[subset] = table[subset] + distance
