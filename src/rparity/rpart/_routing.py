"""Routing of a row through a tree."""

from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.kernels import compile_kernel
from rparity._core.jit.nonallocating import compile_force_inline
from rparity.rpart._structures import LEFT, NEITHER, Tree


@compile_force_inline
def get_side_by_split(tree: Tree, place: int, x: Array, row: int) -> int:
    """Return the side to which the split at index `place` assigns `row`.

    Return NEITHER if the value is missing or is a level that was absent from the node.
    """
    split = tree.splits[place]
    value = x[split.variable, row]
    if np.isnan(value):
        return NEITHER
    if split.below == NEITHER:
        return int(tree.sides[place, int(value) - 1])
    return int(split.below if value < split.cut else -split.below)


@compile_force_inline
def get_side_by_surrogates(tree: Tree, node: Any, x: Array, row: int) -> tuple[int, int]:
    """Return the side and index of the first applicable surrogate, or `(NEITHER, -1)`."""
    first = node.first_split + node.primaries
    for index in range(first, first + node.surrogates):
        side = get_side_by_split(tree, index, x, row)
        if side:
            return side, index
    return NEITHER, -1


@compile_force_inline
def get_side_of_new_row(tree: Tree, node: Any, x: Array, row: int, usesurrogate: int) -> int:
    side = get_side_by_split(tree, node.first_split, x, row)
    if side == NEITHER and usesurrogate > 0:
        return get_side_by_surrogates(tree, node, x, row)[0]
    return side


@compile_kernel
def find_terminal_nodes(tree: Tree, x: Array, usesurrogate: int, node_indices: Array) -> None:
    """Write the index of the last node that each observation in `x` reaches to `node_indices`."""
    nodes = tree.nodes
    for row in range(len(node_indices)):
        at = 0
        while nodes[at].left:
            node = nodes[at]
            side = get_side_of_new_row(tree, node, x, row, usesurrogate)
            if side == NEITHER and usesurrogate == 2:
                side = np.sign(node.right_size - node.left_size)
            if side == NEITHER:
                break
            at = node.left if side == LEFT else node.right
        node_indices[row] = at
