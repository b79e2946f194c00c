"""Storage of trees, and routing of rows to leaves."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.nonallocating import (
    compile_entry_point,
    compile_force_inline,
    compile_internal,
)
from rparity._core.jit.threads import map_threaded, split_range
from rparity._core.limits import check_memory

# Nodes are indexed breadth first within their tree. The right child's index is `left + 1`; `left`
# is 0 in a leaf. Values <= `point` go left. For a factor split, `left_levels` is the bitmask of the
# levels that go left.
NODE = np.dtype(
    [
        ("point", np.float64),
        ("left_levels", np.int64),
        ("variable", np.uint32),
        ("left", np.uint32),
        ("prediction", np.float64),
    ],
    align=True,
)
_BATCH_ROWS = 1024


@dataclass(frozen=True, eq=False)
class Trees:
    """Concatenated trees: tree t is `nodes[edges[t]:edges[t + 1]]`.

    `classes` is the class count, or 0 for regression.
    """

    nodes: Array
    edges: Array
    classes: int

    def __len__(self) -> int:
        return len(self.edges) - 1

    def predict_rows(self, x: Array, keep_leaves: bool) -> tuple[Array, Array]:
        """Return each row's votes or summed predictions, and its leaf index in each tree.

        The array of leaf indices is empty unless `keep_leaves` is true.
        """
        count = x.shape[1]
        totals = np.zeros((count, self.classes or 1))
        check_memory(len(self) * keep_leaves * count, "every row's leaf in every tree")
        all_leaves = np.empty((len(self) * keep_leaves, count), np.uint32)

        def predict_block(span: tuple[int, int]) -> None:
            block = slice(*span)
            rows = np.arange(span[1] - span[0], dtype=np.uint32)
            leaves = np.empty((len(self) if keep_leaves else 1, len(rows)), np.uint32)
            values = np.ascontiguousarray(x[:, block])
            _accumulate_predictions(
                self.nodes, self.edges, values, rows, leaves, rows.copy(), totals[block]
            )
            all_leaves[:, block] = leaves

        map_threaded(predict_block, split_range(count, _BATCH_ROWS), "Predicting")
        return totals, all_leaves


@compile_force_inline
def make_leaf(node: Any, prediction: float) -> None:
    node.point, node.left_levels, node.variable, node.left = 0.0, 0, 0, 0
    node.prediction = prediction


@compile_force_inline
def make_split(node: Any, variable: int, point: float, by_level: bool, left: int) -> None:
    node.point, node.variable, node.left = point, variable, left
    node.left_levels = int(point) if by_level else 0


@compile_force_inline
def has_level(levels: int, code: float) -> int:
    """Return 1 if the bitmask `levels` contains the 1-based level `code`, and otherwise 0."""
    return (levels >> (int(code) - 1)) & 1


@compile_internal
def find_leaf_indices(tree: Array, x: Array, rows: Array, leaves: Array, moving: Array) -> None:
    """Set `leaves[row]` for each of `rows`.

    All rows descend one level per pass, so the CPU can pipeline them without branch mispredictions.
    """
    for index in range(len(rows)):
        moving[index], leaves[rows[index]] = rows[index], 0
    count = len(rows) if tree[0].left else 0
    while count:
        still = 0
        for index in range(count):
            row = moving[index]
            node = tree[leaves[row]]
            value = x[node.variable, row]
            right = np.uint32(value > node.point)
            if node.left_levels:
                right = np.uint32(1 - has_level(node.left_levels, value))
            child = node.left + right
            leaves[row], moving[np.uint64(still)] = child, row
            still += tree[child].left != 0
        count = still


@compile_entry_point
def _accumulate_predictions(
    nodes: Array, edges: Array, x: Array, rows: Array, leaves: Array, moving: Array, totals: Array
) -> None:
    for number in range(len(edges) - 1):
        tree, reached = nodes[edges[number] :], leaves[number % len(leaves)]
        find_leaf_indices(tree, x, rows, reached, moving)
        for row in range(len(rows)):
            prediction = tree[reached[row]].prediction
            if totals.shape[1] > 1:
                totals[row, int(prediction)] += 1.0
            else:
                totals[row, 0] += prediction
