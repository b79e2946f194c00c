"""One regression tree, split by least squares (Breiman et al., 1984).

Its members are bootstrap draws, so a row that was drawn twice appears twice.
"""

from typing import NamedTuple

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.nonallocating import ONE, ZERO, compile_force_inline, compile_internal
from rparity.randomforest._bagging import draw_from, reset_pool
from rparity.randomforest._growth import TreeBuilderInput
from rparity.randomforest._sorting import Sorter, quicksort, sort_by_rank
from rparity.randomforest._trees import make_leaf, make_split
from rparity.randomforest._voting import NEARLY, break_tie, skip_draws


class Draws(NamedTuple):
    """The row, response and per-variable rank of each bootstrap draw.

    `ranks` is set only for variables that are not `tied`. `order`, `level_means` and `level_counts`
    are work buffers.
    """

    rows: Array
    y: Array
    ranks: Array
    tied: Array
    order: Array
    level_means: Array
    level_counts: Array


def create_draws(rows: Array, tied: Array, builder_input: TreeBuilderInput) -> Draws:
    return Draws(
        rows=rows,
        y=np.empty(len(rows)),
        ranks=np.empty((len(tied), len(rows)), np.uint32),
        tied=tied | (builder_input.levels > 1),
        order=np.empty(builder_input.x.shape[1], np.uint32),
        level_means=np.empty(builder_input.levels.max()),
        level_counts=np.empty(builder_input.levels.max()),
    )


@compile_internal
def _rank_draws(builder_input: TreeBuilderInput, draws: Draws, copies: Array) -> None:
    """Assign consecutive ranks to the copies of a row. The sums do not depend on their order."""
    next_free = draws.order
    for variable in range(len(builder_input.x)):
        if draws.tied[variable]:
            continue
        ranks, total = builder_input.ranks[variable], 0
        for row in range(len(copies)):
            next_free[ranks[row]] = copies[row]
        for rank in range(len(copies)):
            next_free[rank], total = total, total + next_free[rank]
        for draw in range(len(draws.rows)):
            rank = ranks[draws.rows[draw]]
            draws.ranks[variable, draw] = next_free[rank]
            next_free[rank] += 1


@compile_internal
def _gather_node_values(
    column: Array, levels: int, members: Array, draws: Draws, out: Array
) -> None:
    """Gather the members' values.

    A factor level is replaced with its mean response, or 0 if absent.
    """
    for index in range(len(members)):
        out[index] = column[draws.rows[members[index]]]
    if levels == 1:
        return
    means, counts = draws.level_means, draws.level_counts
    for level in range(levels):
        means[level] = counts[level] = 0.0
    for index in range(len(members)):
        means[int(out[index]) - 1] += draws.y[members[index]]
        counts[int(out[index]) - 1] += 1
    for level in range(levels):
        means[level] /= max(counts[level], 1.0)
    for index in range(len(members)):
        out[index] = means[int(out[index]) - 1]


@compile_force_inline
def _sort_members(
    builder_input: TreeBuilderInput, draws: Draws, sorter: Sorter, members: Array, variable: int
) -> None:
    """Sort `members` by `variable` into `draws.order`, with their values in `sorter.values`."""
    column, order = builder_input.x[variable], draws.order
    if draws.tied[variable]:
        _gather_node_values(column, builder_input.levels[variable], members, draws, sorter.values)
        quicksort(sorter, len(members))
        for index in range(len(members)):
            order[index] = members[sorter.order[index]]
    else:
        sort_by_rank(members, draws.ranks[variable], sorter, order)
        for index in range(len(members)):
            sorter.values[index] = column[draws.rows[order[index]]]


@compile_force_inline
def _find_best_cut(
    state: Array, values: Array, order: Array, y: Array, total: float, point: float
) -> tuple[float, float]:
    """Return the largest decrease in the sum of squares, and the threshold of that cut.

    If no cut is selected, the returned threshold is `point`.
    """
    count = len(order)
    unsplit = total * total / count
    left, right, on_left, on_right, best = 0.0, total, 0.0, float(count), 0.0
    cut, unused, ties = 0, ZERO, ONE
    for index in range(count - 1):
        left, right = left + y[order[index]], right - y[order[index]]
        on_left, on_right = on_left + 1, on_right - 1
        scaled_squares = left * left * on_right + right * right * on_left
        if scaled_squares < NEARLY * (best + unsplit) * (on_left * on_right):
            continue
        if values[index] == values[index + 1]:
            continue
        gain = left * left / on_left + right * right / on_right - unsplit
        if gain > best:
            best, cut, unused = gain, index + 1, unused + 1
        elif gain == best:
            wins, ties = break_tie(state, unused, ties, False)
            cut, unused = index + 1 if wins else cut, ZERO
    skip_draws(state, unused)
    return best, (values[cut - 1] + values[cut]) / 2 if cut else point


@compile_internal
def _choose_split(
    state: Array,
    builder_input: TreeBuilderInput,
    draws: Draws,
    sorter: Sorter,
    members: Array,
    mean: float,
) -> tuple[int, float, int]:
    """Return (best variable or -1, threshold, last variable tried).

    As in R, a zero-gain variable can be selected, with the previous variable's threshold.
    """
    count = len(members)
    best, selected, chosen_point, point, ties, variable = 0.0, -1, 0.0, 0.0, ONE, 0
    reset_pool(builder_input.variables)
    for tried in range(builder_input.mtry):
        variable = draw_from(state, builder_input.variables, tried)
        _sort_members(builder_input, draws, sorter, members, variable)
        if sorter.values[0] >= sorter.values[count - 1]:
            continue
        order = draws.order[:count]
        gain, point = _find_best_cut(state, sorter.values, order, draws.y, count * mean, point)
        wins = gain > best
        if wins:
            skip_draws(state, ONE)
            ties = 2
        elif gain == best:
            wins, ties = break_tie(state, ZERO, ties, False)
        if wins:
            best, selected, chosen_point = gain, variable, point
    if selected >= 0:
        builder_input.gains[selected] += best
    return selected, chosen_point, variable


@compile_force_inline
def _partition_by_cut(values: Array, point: float, members: Array, spare: Array) -> int:
    low = high = 0
    for index in range(len(members)):
        members[low] = spare[high] = members[index]
        goes_left = values[index] <= point
        low, high = low + goes_left, high + 1 - goes_left
    for index in range(high):
        members[low + index] = spare[index]
    return low


@compile_internal
def _fill_empty_left(
    builder_input: TreeBuilderInput,
    draws: Draws,
    sorter: Sorter,
    members: Array,
    start: int,
    last_tried: int,
) -> None:
    """Reproduce R's handling of a split that assigns no member to the left child.

    R drops the last member and assigns an unrelated draw to the left child. That draw's number is
    the array index of the member that sorts first on the variable `last_tried`.
    """
    _gather_node_values(
        builder_input.x[last_tried], builder_input.levels[last_tried], members, draws, sorter.values
    )
    quicksort(sorter, len(members))
    for index in range(len(members) - 1, 0, -1):
        members[index] = members[index - 1]
    members[0] = start + sorter.order[0]


@compile_force_inline
def _encode_levels_below(means: Array, point: float) -> float:
    subset = 0
    for level in range(len(means)):
        subset |= int(means[level] < point) << level
    return float(subset)


@compile_force_inline
def _open_node(
    builder_input: TreeBuilderInput, y: Array, tree: Array, node: int, start: int, stop: int
) -> None:
    builder_input.spans[node, 0], builder_input.spans[node, 1] = start, stop
    mean = 0.0
    for seen in range(stop - start):
        mean = (seen * mean + y[builder_input.members[start + seen]]) / (seen + 1)
    make_leaf(tree[node], mean)


@compile_internal
def grow_squares_tree(
    state: Array,
    builder_input: TreeBuilderInput,
    draws: Draws,
    sorter: Sorter,
    copies: Array,
    tree: Array,
) -> int:
    """Grow a regression tree from `draws` into `tree`, and return its node count.

    `copies` holds the number of times that each row was drawn.
    """
    _rank_draws(builder_input, draws, copies)
    reset_pool(builder_input.members)
    _open_node(builder_input, draws.y, tree, ZERO, ZERO, len(draws.rows))
    node, size = -ONE, ONE
    while node + 1 < size < len(builder_input.spans):
        node += 1
        start, stop = builder_input.spans[node, 0], builder_input.spans[node, 1]
        if node > 0 and stop - start <= builder_input.nodesize:
            continue
        members, mean = builder_input.members[start:stop], tree[node].prediction
        variable, point, last_tried = _choose_split(
            state, builder_input, draws, sorter, members, mean
        )
        if variable < 0:
            continue
        levels = builder_input.levels[variable]
        _gather_node_values(builder_input.x[variable], levels, members, draws, sorter.values)
        on_left = _partition_by_cut(sorter.values, point, members, draws.order)
        if levels > 1:
            point = _encode_levels_below(draws.level_means[:levels], point)
        if not on_left:
            _fill_empty_left(builder_input, draws, sorter, members, start, last_tried)
        middle = start + min(max(on_left, 1), len(members) - 1)
        make_split(tree[node], variable, point, levels > 1, size)
        _open_node(builder_input, draws.y, tree, size, start, middle)
        _open_node(builder_input, draws.y, tree, size + 1, middle, stop)
        size += 2
    return size
