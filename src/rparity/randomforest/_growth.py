"""The inputs of tree growth that classification and regression share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.threads import split_range
from rparity._core.limits import check_memory
from rparity._core.printing.progress import track_progress
from rparity.randomforest._bagging import Bag
from rparity.randomforest._sorting import Sorter, create_sorter, rank_columns
from rparity.randomforest._trees import NODE, Trees

# The approximate work (rows times variables) per batch; interrupts are handled between batches.
_BATCH_WORK = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The validated arguments of `random_forest`."""

    ntree: int
    mtry: int
    nodesize: int
    max_nodes: int
    bag: Bag
    importance: bool
    local_imp: bool
    keep_trees: bool
    keep_bags: bool


class TreeBuilderInput(NamedTuple):
    """The predictors, size limits and work buffers for growing one tree.

    `x` has one row per variable. `levels` is 1 for a variable that is split by a numeric threshold.
    `gains` accumulates each variable's decrease in impurity. A node's rows are `members[spans[node,
    0]:spans[node, 1]]`.
    """

    x: Array
    levels: Array
    ranks: Array
    mtry: int
    nodesize: int
    gains: Array
    members: Array
    spans: Array
    variables: Array


def create_builder_input(
    x: Array, levels: Array, plan: Plan
) -> tuple[TreeBuilderInput, Sorter, Array]:
    """Return the `TreeBuilderInput` for `x`, a `Sorter`, and a mask of the variables with ties."""
    variables, count = x.shape
    ranks, tied = np.empty(x.shape, np.uint32), np.empty(variables, bool)
    sorter = create_sorter(max(count, levels.max()))
    rank_columns(x, sorter, ranks, tied)
    builder_input = TreeBuilderInput(
        x=x,
        levels=levels,
        ranks=ranks,
        mtry=plan.mtry,
        nodesize=plan.nodesize,
        gains=np.zeros(variables),
        members=np.empty(count, np.uint32),
        spans=np.empty((plan.max_nodes, 2), np.int64),
        variables=np.empty(variables, np.uint32),
    )
    return builder_input, sorter, tied


def allocate_bag_counts(count: int, plan: Plan) -> Array:
    """Allocate the in-bag counts: one row per tree if `plan.keep_bags`, else one reused row."""
    trees = plan.ntree if plan.keep_bags else 1
    check_memory(trees * count, "the record of every tree's bag", 4)
    return np.empty((trees, count), np.int32)


def grow_in_batches(
    grow: Callable[[int, Array, Array], None], plan: Plan, count: int, classes: int
) -> Trees | None:
    """Call `grow` for each batch of trees, and return the trees if `plan.keep_trees` is true.

    `grow(first, nodes, sizes)` writes one tree to `nodes` for each element of `sizes`.
    """
    batch = min(plan.ntree, 1 + _BATCH_WORK // (count * (plan.mtry + 4)))
    nodes = np.empty(batch * plan.max_nodes, NODE)
    sizes, kept = np.zeros(plan.ntree + 1, np.int64), []
    for first, stop in track_progress(split_range(plan.ntree, batch), "Growing trees"):
        grow(first, nodes, sizes[first + 1 : stop + 1])
        if plan.keep_trees:
            # Copy through a byte view, because NumPy copies structured arrays field by field.
            kept.append(nodes[: sizes[first + 1 : stop + 1].sum()].view(np.uint8).copy())
    return Trees(np.concatenate(kept).view(NODE), sizes.cumsum(), classes) if kept else None
