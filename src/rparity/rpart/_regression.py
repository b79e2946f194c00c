"""Node statistics and per-predictor split search for regression trees."""

from typing import Any

from rparity._core.data.arrays import Array
from rparity._core.jit.nonallocating import compile_force_inline, compile_internal
from rparity.rpart._classification import propose_grouping
from rparity.rpart._sorting import insertion_sort
from rparity.rpart._structures import BLOCK, LEFT, NEITHER, RIGHT, Sample, Workspace, get_weight


@compile_force_inline
def _compute_weight_and_mean(sample: Sample, rows: Array) -> tuple[float, float]:
    weight = total = 0.0
    for row in rows:
        weight += get_weight(sample, row)
        total += sample.y[row] * get_weight(sample, row)
    return weight, total / weight


@compile_force_inline
def _compute_between_squares(left_excess: float, left_weight: float, right_weight: float) -> float:
    """Return the between-group sum of squares of a split.

    `left_excess` is the left child's weighted sum of deviations from the mean of both children.
    """
    return left_excess * left_excess / left_weight + left_excess * left_excess / right_weight


@compile_internal
def describe_numbers(sample: Sample, rows: Array, node: Any) -> None:
    """Set the `weight`, `value` (mean) and `risk` (sum of squares) of `node` from `rows`."""
    weight, mean = _compute_weight_and_mean(sample, rows)
    risk = 0.0
    for row in rows:
        deviation = sample.y[row] - mean
        risk += deviation * deviation * get_weight(sample, row)
    node.weight, node.value, node.risk = weight, mean, risk


@compile_internal
def cut_numbers(
    sample: Sample, workspace: Workspace, variable: int, rows: Array, minbucket: int, floor: float
) -> float:
    """Store the predictor's best cut as its candidate, and return its gain.

    Cuts whose gain bound is below `floor` are skipped.
    """
    values, split = sample.x[variable], workspace.candidates[variable]
    bounds = workspace.block_bounds[variable]
    right_weight, mean = _compute_weight_and_mean(sample, rows)
    left_weight = left_excess = best = 0.0
    for position in range(len(rows) - minbucket):
        row = rows[position]
        left_weight += get_weight(sample, row)
        right_weight -= get_weight(sample, row)
        left_excess += (sample.y[row] - mean) * get_weight(sample, row)
        if position + 1 < minbucket or (floor > 0 and bounds[position // BLOCK] < floor):
            continue
        gain = _compute_between_squares(left_excess, left_weight, right_weight)
        if gain > best:
            # With minbucket = 0, R also tries the cut beyond the last row.
            following = values[rows[position + 1]] if position + 1 < len(rows) else values[row] + 1
            if following != values[row]:
                best = gain
                split.cut = (values[row] + following) / 2
                split.below = LEFT if left_excess < 0 else RIGHT
    return best


@compile_internal
def group_numbers(
    sample: Sample, workspace: Workspace, variable: int, rows: Array, minbucket: int
) -> float:
    """Return the gain of the best partition of levels, a cut of the levels sorted by mean."""
    count = sample.level_counts[variable]
    sizes, weights = workspace.by_level[0][:count], workspace.by_level[1][:count]
    excesses, means = workspace.by_level[2][:count], workspace.by_level[3]
    sides = workspace.level_sides[:count]
    right_weight, mean = _compute_weight_and_mean(sample, rows)
    for level in range(count):
        sizes[level] = weights[level] = excesses[level] = 0.0
    for row in rows:
        level = int(sample.x[variable, row]) - 1
        sizes[level] += 1
        weights[level] += get_weight(sample, row)
        excesses[level] += (sample.y[row] - mean) * get_weight(sample, row)
    present = 0
    for level in range(count):
        sides[level] = RIGHT if sizes[level] else NEITHER
        if sizes[level]:
            workspace.level_order[present], means[present] = level, excesses[level] / weights[level]
            present += 1
    insertion_sort(means[:present], workspace.level_order[:present])

    left_size = left_weight = left_excess = best = 0.0
    for level in workspace.level_order[:present]:
        sides[level] = LEFT
        left_size += sizes[level]
        left_weight += weights[level]
        right_weight -= weights[level]
        left_excess += excesses[level]
        gain = _compute_between_squares(left_excess, left_weight, right_weight)
        if gain > best and minbucket <= left_size <= len(rows) - minbucket:
            best = gain
            propose_grouping(workspace, variable, sides, left_excess <= 0)
    return best
