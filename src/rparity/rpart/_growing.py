"""Depth-first tree growth, with post-order pruning of splits below the complexity threshold."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.kernels import compile_kernel
from rparity._core.jit.nonallocating import (
    compile_entry_point,
    compile_force_inline,
    compile_inline,
    compile_internal,
)
from rparity.rpart._classification import describe_classes
from rparity.rpart._regression import describe_numbers
from rparity.rpart._routing import get_side_by_split, get_side_by_surrogates
from rparity.rpart._search import rank_primaries
from rparity.rpart._structures import (
    BLOCK,
    LEFT,
    NEITHER,
    NODE,
    PROGRESS,
    RIGHT,
    SPLIT,
    SQUARES,
    Rules,
    Sample,
    Tree,
    Workspace,
)
from rparity.rpart._surrogates import rank_surrogates

_FIRST_CAPACITY = 64


@dataclass(frozen=True, eq=False)
class Growth:
    """A tree, the number of the deepest node that each row reached, and the range of gains."""

    tree: Tree
    node_indices: Array
    largest_gain: float
    smallest_accepted: float


def grow_tree(
    sample: Sample, rules: Rules, order: Array, used: Array, largest_gain: float
) -> Growth:
    """Grow the tree of the rows that the mask `used` selects, given the largest earlier gain."""
    workspace = _allocate_workspace(sample, order, used, rules.reported)
    splits_per_node = rules.primaries + rules.surrogates
    tree = Tree(
        nodes=np.zeros(_FIRST_CAPACITY, NODE),
        class_counts=np.zeros((_FIRST_CAPACITY, len(sample.loss))),
        splits=np.zeros(_FIRST_CAPACITY * splits_per_node, SPLIT),
        sides=np.zeros((_FIRST_CAPACITY * splits_per_node, len(workspace.level_sides)), np.int8),
    )
    progress = np.array([(0, 0, 0, largest_gain, np.inf)], PROGRESS)
    while not _grow_until_full(sample, rules, workspace, tree, progress):
        tree = Tree(*(np.concatenate([part, np.zeros_like(part)]) for part in tree))
    _, nodes, splits, largest, smallest = progress[0].item()
    tree = Tree(
        tree.nodes[:nodes], tree.class_counts[:nodes], tree.splits[:splits], tree.sides[:splits]
    )
    return Growth(tree, workspace.home, largest, smallest)


def _allocate_workspace(sample: Sample, order: Array, used: Array, reported: bool) -> Workspace:
    variables, count = sample.x.shape
    classes, levels = len(sample.loss), int(sample.level_counts.max())
    rows = used.nonzero()[0].astype(np.uint32)
    return Workspace(
        rows=rows,
        order=_filter_order(order, used, len(rows)),
        side=np.empty(count, np.int8),
        home=np.ones(count if reported else 0, np.int32),
        spare=np.empty(len(rows) + 1, np.uint32),
        candidates=np.zeros(variables, SPLIT),
        candidate_sides=np.zeros((variables, levels), np.int8),
        scores=np.empty((max(classes - 1, 1), count), np.int32),
        bounds=np.empty(variables),
        block_bounds=np.empty((variables, count // BLOCK + 1)),
        block_masses=np.empty(count // BLOCK + 1),
        ranking=np.empty(variables + 1, np.int64),
        by_class=np.empty((4, max(classes, 1))),
        by_level=np.empty((4 + classes, levels)),
        level_order=np.empty(levels, np.uint32),
        level_sides=np.empty(levels, np.int8),
    )


@compile_kernel
def _filter_order(order: Array, used: Array, count: int) -> Array:
    kept = np.empty((len(order), count + 1), np.uint32)
    for line in range(len(order)):
        index = 0
        for position in range(order.shape[1]):
            kept[line, index] = row = order[line, position]
            index += used[row]
    return kept


@compile_entry_point
def _grow_until_full(
    sample: Sample, rules: Rules, workspace: Workspace, tree: Tree, state: Array
) -> bool:
    """Grow `tree`, and return whether it is complete.

    On False, the node buffer is full; the caller must enlarge the buffers and call again.
    """
    progress, nodes = state[0], tree.nodes
    if not progress.nodes:
        _add_node(sample, workspace, tree, progress, np.int64(NEITHER), np.inf)
    while progress.at >= 0:
        if progress.nodes == len(nodes):
            return False
        node = nodes[progress.at]
        if node.right:
            _compute_node_complexity(nodes, node, rules.alpha, progress)
        elif node.left or _split_node(sample, rules, workspace, tree, progress):
            side = RIGHT if node.left else LEFT
            _add_node(
                sample,
                workspace,
                tree,
                progress,
                side,
                _bound_complexity(nodes, node) - rules.alpha,
            )
        else:
            node.complexity = rules.alpha
            progress.at = node.parent
    # A node's complexity is at most its parent's.
    for index in range(1, progress.nodes):
        node = nodes[index]
        node.complexity = min(node.complexity, nodes[node.parent].complexity)
    return True


@compile_internal
def _add_node(
    sample: Sample, workspace: Workspace, tree: Tree, progress: Any, side: Any, ceiling: float
) -> None:
    """Append the root or a child node, and set `progress.at` to its index.

    The node's `complexity` is an upper bound until its subtree is complete.
    """
    parent, node = tree.nodes[progress.at], tree.nodes[progress.nodes]
    node.parent, node.number = progress.at, 2 * parent.number + (side == RIGHT)
    if side == NEITHER:
        node.parent, node.number, node.start, node.size = -1, 1, 0, len(workspace.rows)
    elif side == LEFT:
        parent.left, node.start, node.size = progress.nodes, parent.start, parent.left_size
    else:
        parent.right, node.size = progress.nodes, parent.right_size
        node.start = parent.start + parent.left_size
    rows = workspace.order[-1][node.start : node.start + node.size] if side else workspace.rows
    if sample.criterion == SQUARES:
        describe_numbers(sample, rows, node)
    else:
        describe_classes(sample, rows, node, tree.class_counts[progress.nodes])
    if len(workspace.home):
        for row in rows:
            workspace.home[row] = node.number
    node.complexity, node.first_split = ceiling if side else node.risk, progress.splits
    _make_leaf(node)
    progress.at = progress.nodes
    progress.nodes += 1


@compile_force_inline
def _make_leaf(node: Any) -> None:
    node.left = node.right = node.primaries = node.surrogates = node.branch_splits = 0
    node.branch_risk, node.majority, node.divided = node.risk, NEITHER, False


@compile_force_inline
def _bound_complexity(nodes: Array, node: Any) -> float:
    """Return R's upper bound on a node's complexity, from the part of the tree that is grown."""
    saving = node.risk
    if node.left:
        left = nodes[node.left]
        saving = max(
            _compute_risk_reduction(node, left.branch_risk, left.branch_splits),
            node.risk - left.risk,
        )
    return float(min(saving, node.complexity))


@compile_force_inline
def _compute_risk_reduction(node: Any, risk_below: float, splits_below: int) -> float:
    """Return the risk reduction per split of a subtree, including the node's own split."""
    return float((node.risk - risk_below) / (splits_below + 1))


@compile_force_inline
def _compute_node_complexity(nodes: Array, node: Any, alpha: float, progress: Any) -> None:
    """Compute the complexity at which a node collapses, after any child with a lower one."""
    left, right = nodes[node.left], nodes[node.right]
    min_precedence, stronger = (
        (left, right) if right.complexity > left.complexity else (right, left)
    )
    risk = min_precedence.branch_risk + stronger.branch_risk
    splits = min_precedence.branch_splits + stronger.branch_splits
    if _compute_risk_reduction(node, risk, splits) > min_precedence.complexity:
        risk, splits = min_precedence.risk + stronger.branch_risk, stronger.branch_splits
        if _compute_risk_reduction(node, risk, splits) > stronger.complexity:
            risk, splits = min_precedence.risk + stronger.risk, 0
    node.complexity = _compute_risk_reduction(node, risk, splits)
    node.branch_risk, node.branch_splits = risk, splits + 1
    if node.complexity <= alpha:
        progress.nodes, progress.splits = progress.at + 1, node.first_split
        _make_leaf(node)
    progress.at = node.parent


@compile_inline
def _split_node(
    sample: Sample, rules: Rules, workspace: Workspace, tree: Tree, progress: Any
) -> bool:
    """Split the current node if the rules allow it and a predictor has a positive gain."""
    node = tree.nodes[progress.at]
    too_small = node.size < rules.minsplit or _bound_complexity(tree.nodes, node) <= rules.alpha
    if too_small or node.number > rules.deepest_parent:
        return False
    # Rows are partitioned only when a child needs them, which the deepest splits never do.
    parent = tree.nodes[max(node.parent, 0)]
    if node.parent >= 0 and not parent.divided:
        for variable in range(len(sample.x)):
            _partition_rows(workspace, parent, workspace.order[variable])
        parent.divided = True
    counts = tree.class_counts[progress.at]
    node.primaries = rank_primaries(sample, rules, workspace, node, counts, progress)
    if not node.primaries:
        return False
    _store_ranked_splits(sample, workspace, tree, progress, node.primaries)

    primary = tree.splits[node.first_split].variable
    rows = workspace.order[primary][node.start : node.start + node.size]
    for row in rows:
        workspace.side[row] = get_side_by_split(tree, node.first_split, sample.x, row)
    if rules.surrogates and (rules.reported or _can_leave_unassigned(sample, tree, node)):
        node.surrogates = rank_surrogates(sample, rules, workspace, node, primary)
        _store_ranked_splits(sample, workspace, tree, progress, node.surrogates)
    if rules.usesurrogate and sample.has_missing[primary]:
        _route_missing_rows(sample, rules, workspace, tree, node, rows)
    node.left_size, node.right_size = _partition_rows(workspace, node, workspace.order[-1])
    return True


@compile_force_inline
def _can_leave_unassigned(sample: Sample, tree: Tree, node: Any) -> bool:
    """Return whether the primary split can leave a training or held-out row unassigned."""
    primary = tree.splits[node.first_split].variable
    for level in range(sample.level_counts[primary]):
        if tree.sides[node.first_split, level] == NEITHER:
            return True
    return bool(sample.has_missing[primary])


@compile_force_inline
def _route_missing_rows(
    sample: Sample, rules: Rules, workspace: Workspace, tree: Tree, node: Any, rows: Array
) -> None:
    values = sample.x[tree.splits[node.first_split].variable]
    for row in rows:
        if workspace.side[row] == NEITHER and np.isnan(values[row]):
            workspace.side[row], index = get_side_by_surrogates(tree, node, sample.x, row)
            if index >= 0:
                tree.splits[index].count += 1
            elif rules.usesurrogate == 2:
                workspace.side[row] = node.majority


@compile_internal
def _store_ranked_splits(
    sample: Sample, workspace: Workspace, tree: Tree, progress: Any, count: int
) -> None:
    for variable in workspace.ranking[:count]:
        tree.splits[progress.splits] = workspace.candidates[variable]
        for level in range(sample.level_counts[variable]):
            tree.sides[progress.splits, level] = workspace.candidate_sides[variable, level]
        progress.splits += 1


@compile_internal
def _partition_rows(workspace: Workspace, node: Any, line: Array) -> tuple[int, int]:
    """Stably partition the node's slice of `line` by side, and return both children's sizes."""
    rows, scratch, sides = (
        line[node.start : node.start + node.size],
        workspace.spare,
        workspace.side,
    )
    left = right = np.uint64(0)
    for position in range(len(rows)):
        # Write to both sides and advance one, since a branch here would be unpredictable.
        row = rows[position]
        side = sides[row]
        rows[left] = scratch[right] = row
        left += np.uint64(side == LEFT)
        right += np.uint64(side == RIGHT)
    right_rows = rows[left:]
    for position in range(np.int64(right)):
        right_rows[position] = scratch[position]
    return int(np.int64(left)), int(np.int64(right))
