"""A forest of regression trees, with its out-of-bag predictions (Breiman, 2001)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.nonallocating import compile_entry_point, compile_internal
from rparity._core.random.generator import RRandom
from rparity.randomforest._bagging import Bag, draw_bag
from rparity.randomforest._growth import (
    Plan,
    TreeBuilderInput,
    allocate_bag_counts,
    create_builder_input,
    grow_in_batches,
)
from rparity.randomforest._permutation import (
    Losses,
    add_loss,
    copy_rows,
    create_losses,
    mark_used,
    shuffle_rows,
)
from rparity.randomforest._regression_splitter import Draws, create_draws, grow_squares_tree
from rparity.randomforest._sorting import Sorter
from rparity.randomforest._trees import Trees, find_leaf_indices


class Average(NamedTuple):
    """The mean prediction for a set of rows, and its squared error after each tree."""

    x: Array
    y: Array
    means: Array
    voters: Array
    mse: Array
    leaves: Array
    moving: Array


@dataclass(frozen=True, kw_only=True)
class RegressionForest:
    """A fitted regression forest.

    `line` holds the intercept and slope of the bias correction, or 0 and 1 if it is disabled.
    """

    trees: Trees | None
    copies: Array
    gains: Array
    losses: Losses
    out_of_bag: Average
    test: Average
    line: Array


def _create_average(x: Array, y: Array, ntree: int) -> Average:
    return Average(
        x=x,
        y=y,
        means=np.zeros(len(y)),
        voters=np.zeros(len(y)),
        mse=np.empty(ntree),
        leaves=np.empty(len(y), np.uint32),
        moving=np.empty(len(y), np.uint32),
    )


def grow_regression_forest(
    training: tuple[Array, Array],
    test: tuple[Array, Array],
    levels: Array,
    permutation_count: int,
    correct_bias: bool,
    plan: Plan,
    rng: RRandom,
) -> RegressionForest:
    """Grow a regression forest. `training` and `test` are `(x, y)` pairs."""
    average, test_average = (_create_average(x, y, plan.ntree) for x, y in (training, test))
    builder_input, sorter, tied = create_builder_input(average.x, levels, plan)
    draws = create_draws(plan.bag.drawn, tied, builder_input)
    copies, losses = (
        allocate_bag_counts(len(average.y), plan),
        create_losses(builder_input.x, 1, plan),
    )
    test_rows, line = np.arange(len(test_average.y), dtype=np.uint32), np.array([0.0, 1.0])

    def grow_batch(first: int, nodes: Array, sizes: Array) -> None:
        _grow_trees(
            rng.state, builder_input, draws, sorter, plan.bag, copies, average,
            test_average, test_rows,
            losses, permutation_count, correct_bias, line, first, nodes, sizes,
        )  # fmt: skip

    return RegressionForest(
        trees=grow_in_batches(grow_batch, plan, len(average.y), 0),
        copies=copies,
        gains=builder_input.gains,
        losses=losses,
        out_of_bag=average,
        test=test_average,
        line=line,
    )


@compile_internal
def _add_predictions(tree: Array, average: Average, rows: Array) -> None:
    find_leaf_indices(tree, average.x, rows, average.leaves, average.moving)
    for index in range(len(rows)):
        row = rows[index]
        previous_count, prediction = average.voters[row], tree[average.leaves[row]].prediction
        average.means[row] = (previous_count * average.means[row] + prediction) / (
            previous_count + 1
        )
        average.voters[row] = previous_count + 1


@compile_internal
def _fit_line(average: Average, line: Array) -> None:
    """Regress `y` on the mean prediction over rows with `voters`, and store the fit in `line`."""
    count = centre = mean_y = squares = products = 0.0
    for row in range(len(average.y)):
        if average.voters[row]:
            count, centre, mean_y = count + 1, centre + average.means[row], mean_y + average.y[row]
    centre, mean_y = centre / count, mean_y / count
    for row in range(len(average.y)):
        if average.voters[row]:
            deviation = average.means[row] - centre
            squares += deviation * deviation
            products += deviation * (average.y[row] - mean_y)
    line[1] = products / squares
    line[0] = mean_y - line[1] * centre


@compile_internal
def _compute_mean_square(average: Average, line: Array) -> float:
    squares = count = 0.0
    for row in range(len(average.y)):
        if average.voters[row]:
            residual = average.y[row] - (line[0] + line[1] * average.means[row])
            squares, count = squares + residual * residual, count + 1
    return squares / count


@compile_internal
def _compute_squared_error(tree: Array, leaves: Array, y: Array, row: int) -> float:
    residual: float = tree[leaves[row]].prediction - y[row]
    return residual * residual


@compile_internal
def _measure_importance(
    state: Array,
    tree: Array,
    average: Average,
    rows: Array,
    losses: Losses,
    permutation_count: int,
) -> None:
    baseline_error = 0.0
    for index in range(len(rows)):
        baseline_error += _compute_squared_error(tree, average.leaves, average.y, rows[index])
    mark_used(tree, losses.used)
    for variable in range(len(average.x)):
        if not losses.used[variable]:
            continue
        copy_rows(average.x[variable], rows, losses.original)
        shuffled = 0.0
        for _ in range(permutation_count):
            shuffle_rows(state, average.x[variable], rows)
            find_leaf_indices(tree, average.x, rows, losses.leaves, average.moving)
            for index in range(len(rows)):
                row = rows[index]
                error = _compute_squared_error(tree, losses.leaves, average.y, row)
                shuffled += error
                if len(losses.local):
                    error_increase = error - _compute_squared_error(
                        tree, average.leaves, average.y, row
                    )
                    losses.local[variable, row] += error_increase / permutation_count
        add_loss(losses, variable, 0, (shuffled / permutation_count - baseline_error) / len(rows))
        copy_rows(losses.original, rows, average.x[variable])


@compile_entry_point
def _grow_trees(
    state: Array,
    builder_input: TreeBuilderInput,
    draws: Draws,
    sorter: Sorter,
    bag: Bag,
    copies: Array,
    average: Average,
    test: Average,
    test_rows: Array,
    losses: Losses,
    permutation_count: int,
    correct_bias: bool,
    line: Array,
    first: int,
    nodes: Array,
    sizes: Array,
) -> None:
    for number in range(first, first + len(sizes)):
        bag_counts = copies[number % len(copies)]
        oob_rows = bag.left_out[: draw_bag(state, bag, bag_counts)]
        for draw in range(len(draws.rows)):
            draws.y[draw] = average.y[draws.rows[draw]]
        size = grow_squares_tree(state, builder_input, draws, sorter, bag_counts, nodes)
        tree, nodes, sizes[number - first] = nodes[:size], nodes[size:], size
        _add_predictions(tree, average, oob_rows)
        _add_predictions(tree, test, test_rows)
        if correct_bias:
            _fit_line(average, line)
        average.mse[number] = _compute_mean_square(average, line)
        test.mse[number] = _compute_mean_square(test, line)
        if losses.wanted:
            _measure_importance(state, tree, average, oob_rows, losses, permutation_count)
