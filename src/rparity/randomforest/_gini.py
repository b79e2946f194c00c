"""One classification tree, split by the Gini index (Breiman et al., 1984).

A split's score is the sum over both children of `sum(class_totals ** 2) / sum(class_totals)`.
"""

from typing import NamedTuple

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.nonallocating import ONE, ZERO, compile_force_inline, compile_internal
from rparity._core.random.generator import draw_uniform
from rparity.randomforest._bagging import draw_from, reset_pool
from rparity.randomforest._growth import TreeBuilderInput
from rparity.randomforest._sorting import Sorter, quicksort, sort_by_rank
from rparity.randomforest._trees import has_level, make_leaf, make_split
from rparity.randomforest._voting import NEARLY, break_tie, draw_winner, skip_draws

# Above this many levels, R samples subsets instead of enumerating them.
_FEW_LEVELS = 10
_RANDOM_SUBSETS = 512
_EMPTY = float(np.float32(1e-5))


class Labels(NamedTuple):
    """Each row's class and in-bag weight, and each node's class `totals`.

    `left`, `right`, `by_level` and `orders` are work buffers.
    """

    classes: Array
    weights: Array
    totals: Array
    left: Array
    right: Array
    by_level: Array
    orders: Array


def create_labels(y: Array, classes: int, builder_input: TreeBuilderInput) -> Labels:
    return Labels(
        classes=y,
        weights=np.empty(len(y)),
        totals=np.empty((len(builder_input.spans), classes)),
        left=np.empty(classes),
        right=np.empty(classes),
        by_level=np.empty((builder_input.levels.max(), classes)),
        orders=np.empty((2, len(y)), np.uint32),
    )


@compile_force_inline
def _compute_sums(totals: Array) -> tuple[float, float]:
    """Return the sum of squares and the sum of `totals`."""
    squares = total = 0.0
    for label in range(len(totals)):
        squares += totals[label] * totals[label]
        total += totals[label]
    return squares, total


@compile_force_inline
def _find_best_cut(
    state: Array, values: Array, rows: Array, labels: Labels, totals: Array, best: float
) -> tuple[float, int]:
    """Scan the sorted rows for the best cut.

    Return the best score, and the left row count if a cut improved it or else 0.
    """
    left, right = labels.left, labels.right
    for label in range(len(totals)):
        left[label], right[label] = 0.0, totals[label]
    right_squares, right_total = _compute_sums(totals)
    left_squares = left_total = 0.0
    cut, unused, ties = 0, ZERO, ONE
    for index in range(len(rows) - 1):
        row = rows[index]
        weight, label = labels.weights[row], labels.classes[row]
        left_squares += weight * (2 * left[label] + weight)
        right_squares += weight * (weight - 2 * right[label])
        left_total, right_total = left_total + weight, right_total - weight
        left[label] += weight
        right[label] -= weight
        scaled_score = left_squares * right_total + right_squares * left_total
        if scaled_score < NEARLY * best * (left_total * right_total):
            continue
        if values[row] == values[rows[index + 1]] or min(left_total, right_total) <= _EMPTY:
            continue
        score = left_squares / left_total + right_squares / right_total
        if score > best:
            best, cut, unused = score, index + 1, unused + 1
        elif score == best:
            wins, ties = break_tie(state, unused, ties, True)
            cut, unused = index + 1 if wins else cut, ZERO
    skip_draws(state, unused)
    return best, cut


@compile_force_inline
def _compute_subset_score(subset: int, by_level: Array, totals: Array, total: float) -> float:
    left_squares = right_squares = left_total = 0.0
    for label in range(len(totals)):
        left = 0.0
        for level in range(len(by_level)):
            left += by_level[level, label] * ((subset >> level) & 1)
        left_squares += left * left
        right_squares += (totals[label] - left) * (totals[label] - left)
        left_total += left
    if left_total <= 1e-8 or total - left_total <= 1e-5:
        return -np.inf
    return left_squares / left_total + right_squares / (total - left_total)


@compile_internal
def _search_subsets(
    state: Array, by_level: Array, totals: Array, present: int
) -> tuple[float, int]:
    """Return the best score and the first level bitmask that attains it.

    Up to `_FEW_LEVELS` levels, enumerate the subsets that keep the last level on the right. With
    more levels, sample `_RANDOM_SUBSETS` subsets.
    """
    total, levels = _compute_sums(totals)[1], len(by_level)
    movable = present & ((1 << (levels - 1)) - 1)
    best, selected, subset = -np.inf, ZERO, ZERO
    for _ in range(_RANDOM_SUBSETS):
        if levels > _FEW_LEVELS:
            subset = 0
            for level in range(levels):
                subset |= int(draw_uniform(state) > 0.5) << level
        else:
            subset = (subset - movable) & movable  # the next larger subset
            if not subset:
                break
        score = _compute_subset_score(subset, by_level, totals, total)
        if score > best:
            best, selected = score, subset
    return best, selected


@compile_internal
def _search_ordered_levels(by_level: Array, totals: Array, sorter: Sorter) -> tuple[float, int]:
    """Return the best score and level bitmask for a two-class response.

    The optimal subset is a cut of the levels sorted by the proportion of the first class.
    """
    proportions, order = sorter.values, sorter.order
    for level in range(len(by_level)):
        weight = by_level[level, 0] + by_level[level, 1]
        proportions[level] = by_level[level, 0] / weight if weight else 0.0
    quicksort(sorter, len(by_level))
    left_first = left_second = left_total = 0.0
    right_first, right_second, right_total = totals[0], totals[1], totals[0] + totals[1]
    best, point = -np.inf, 0.0
    for index in range(len(by_level) - 1):
        first, second = by_level[order[index], 0], by_level[order[index], 1]
        left_first, right_first = left_first + first, right_first - first
        left_second, right_second = left_second + second, right_second - second
        left_total, right_total = left_total + (first + second), right_total - (first + second)
        score = (left_first * left_first + left_second * left_second) / left_total
        score += (right_first * right_first + right_second * right_second) / right_total
        distinct = proportions[index] < proportions[index + 1]
        if score > best and distinct and min(left_total, right_total) > 1e-5:
            best, point = score, 0.5 * (proportions[index] + proportions[index + 1])
    subset = 0
    for index in range(len(by_level)):
        subset |= int(proportions[index] < point) << int(order[index])
    return best, subset


@compile_internal
def _find_best_subset(
    state: Array, codes: Array, levels: int, rows: Array, labels: Labels, node: int, sorter: Sorter
) -> tuple[float, int]:
    by_level, totals = labels.by_level[:levels], labels.totals[node]
    for level in range(levels):
        for label in range(len(totals)):
            by_level[level, label] = 0.0
    present = ZERO
    for index in range(len(rows)):
        row = rows[index]
        level = int(codes[row]) - 1
        by_level[level, labels.classes[row]] += labels.weights[row]
        present |= 1 << level
    if not present & (present - 1):
        return -np.inf, 0
    if len(totals) == 2 and levels > _FEW_LEVELS:
        return _search_ordered_levels(by_level, totals, sorter)
    return _search_subsets(state, by_level, totals, present)


@compile_force_inline
def _partition_by_levels(codes: Array, subset: int, rows: Array, out: Array) -> int:
    filled = on_left = 0
    for side in (1, 0):
        on_left = filled
        for index in range(len(rows)):
            if has_level(subset, codes[rows[index]]) == side:
                out[filled] = rows[index]
                filled += 1
    return on_left


@compile_internal
def _split_node(
    state: Array, builder_input: TreeBuilderInput, labels: Labels, sorter: Sorter, node: int
) -> tuple[int, float, int]:
    """Try `mtry` variables, and partition the node's rows by the best split.

    Return its variable, its threshold and the left row count, which is 0 if there is no split.
    """
    rows, totals = (
        builder_input.members[builder_input.spans[node, 0] : builder_input.spans[node, 1]],
        labels.totals[node],
    )
    best, selected, point, on_left, scratch = -np.inf, 0, 0.0, 0, 0
    reset_pool(builder_input.variables)
    for tried in range(builder_input.mtry):
        variable = draw_from(state, builder_input.variables, tried)
        values, order = builder_input.x[variable], labels.orders[scratch, : len(rows)]
        if builder_input.levels[variable] > 1:
            levels = builder_input.levels[variable]
            score, subset = _find_best_subset(state, values, levels, rows, labels, node, sorter)
            if score <= best:
                continue
            point, on_left = float(subset), _partition_by_levels(values, subset, rows, order)
        else:
            sort_by_rank(rows, builder_input.ranks[variable], sorter, order)
            score, cut = _find_best_cut(state, values, order, labels, totals, best)
            if not cut:
                continue
            point, on_left = 0.5 * (values[order[cut - 1]] + values[order[cut]]), cut
        best, selected, scratch = score, variable, 1 - scratch
    if on_left:
        squares, total = _compute_sums(totals)
        builder_input.gains[selected] += max(best - squares / total, 0.0)
        for index in range(len(rows)):
            rows[index] = labels.orders[1 - scratch, index]
    return selected, point, on_left


@compile_force_inline
def _open_node(
    builder_input: TreeBuilderInput, labels: Labels, node: int, start: int, stop: int
) -> None:
    builder_input.spans[node, 0], builder_input.spans[node, 1] = start, stop
    for label in range(labels.totals.shape[1]):
        labels.totals[node, label] = 0.0
    for index in range(stop - start):
        row = builder_input.members[np.uint64(start + index)]
        labels.totals[node, labels.classes[row]] += labels.weights[row]


@compile_force_inline
def _is_pure(totals: Array) -> bool:
    total, largest = _compute_sums(totals)[1], 0.0
    for label in range(len(totals)):
        largest = max(largest, totals[label])
    return largest == total


@compile_internal
def grow_gini_tree(
    state: Array, builder_input: TreeBuilderInput, labels: Labels, sorter: Sorter, tree: Array
) -> int:
    """Grow a classification tree from the rows of positive weight, and return its node count.

    `labels.totals[0]` must hold the class totals of those rows.
    """
    in_bag = 0
    for row in range(len(labels.weights)):
        builder_input.members[in_bag] = row
        in_bag += labels.weights[row] > 0
    builder_input.spans[0, 0], builder_input.spans[0, 1] = 0, in_bag
    node, size = ZERO, ONE
    while node < size:
        make_leaf(tree[node], 0.0)
        start, stop = builder_input.spans[node, 0], builder_input.spans[node, 1]
        is_terminal = node > 0 and (
            stop - start <= builder_input.nodesize or _is_pure(labels.totals[node])
        )
        if not is_terminal and size < len(builder_input.spans):
            variable, point, left_count = _split_node(state, builder_input, labels, sorter, node)
            if left_count:
                make_split(tree[node], variable, point, builder_input.levels[variable] > 1, size)
                _open_node(builder_input, labels, size, start, start + left_count)
                _open_node(builder_input, labels, size + 1, start + left_count, stop)
                size += 2
        node += 1
    for node in range(size):
        if not tree[node].left:
            tree[node].prediction = draw_winner(state, labels.totals[node], True)
    return size
