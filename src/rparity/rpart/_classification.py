"""Node statistics and per-predictor split search for classification trees.

Rounding breaks ties between mathematically equal splits, so every sum uses R's order.
"""

from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.nonallocating import compile_force_inline, compile_internal
from rparity.rpart._sorting import insertion_sort
from rparity.rpart._structures import (
    BLOCK,
    GINI,
    LEFT,
    NEITHER,
    RIGHT,
    Sample,
    Workspace,
    get_weight,
)

# Rows of `Workspace.by_level`; a row for each class follows them.
_SIZE, _MASS, _RATE, _CLASSES = range(4)


@compile_internal
def describe_classes(sample: Sample, rows: Array, node: Any, counts: Array) -> None:
    """Compute the class `counts` of `rows`, and set the weights, value and risk of `node`.

    The value is the first class with the minimum expected loss, and the risk is that loss.
    """
    counts.fill(0.0)
    weight = prior_weight = 0.0
    for row in rows:
        counts[sample.classes[row]] += get_weight(sample, row)
        weight += get_weight(sample, row)
        prior_weight += get_weight(sample, row) * sample.risk_weights[sample.classes[row]]
    node.weight, node.prior_weight = weight, prior_weight
    for predicted in range(len(counts)):
        risk = 0.0
        for true in range(len(counts)):
            risk += counts[true] * sample.loss[true, predicted] * sample.risk_weights[true]
        if predicted == 0 or risk < node.risk:
            node.value, node.risk = predicted + 1, risk


@compile_force_inline
def _compute_impurity(criterion: int, proportion: float) -> float:
    if criterion == GINI:
        return proportion * (1.0 - proportion)
    return 0.0 if proportion == 0 else -proportion * np.log(proportion)


@compile_force_inline
def _initialise_right_child(
    sample: Sample, rows: Array, left: Array, right: Array
) -> tuple[float, float]:
    """Initialise the class totals `left` and `right` with all `rows` in the right child.

    Return their weight under the altered priors, and their impurity.
    """
    left.fill(0.0)
    right.fill(0.0)
    mass = impurity = 0.0
    for row in rows:
        mass += sample.split_weights[sample.classes[row]] * get_weight(sample, row)
        right[sample.classes[row]] += get_weight(sample, row)
    for k in range(len(right)):
        impurity += mass * _compute_impurity(
            sample.criterion, sample.split_weights[k] * right[k] / mass
        )
    return mass, impurity


@compile_force_inline
def _evaluate_partition(
    sample: Sample, left: Array, right: Array, left_mass: float, right_mass: float
) -> tuple[float, bool]:
    """Return the total impurity, and whether the left child has the lower mean class index."""
    impurity = left_mean = right_mean = 0.0
    for k in range(len(left)):
        left_share = sample.split_weights[k] * left[k] / left_mass
        right_share = sample.split_weights[k] * right[k] / right_mass
        impurity += left_mass * _compute_impurity(sample.criterion, left_share)
        impurity += right_mass * _compute_impurity(sample.criterion, right_share)
        left_mean += left_share * k
        right_mean += right_share * k
    return impurity, left_mean < right_mean


@compile_internal
def cut_classes(
    sample: Sample, workspace: Workspace, variable: int, rows: Array, minbucket: int, floor: float
) -> float:
    """Store the predictor's best cut as its candidate, and return its gain.

    Cuts whose gain bound is below `floor` are skipped.
    """
    values, split = sample.x[variable], workspace.candidates[variable]
    bounds = workspace.block_bounds[variable]
    left, right = workspace.by_class[0], workspace.by_class[1]
    right_mass, whole = _initialise_right_child(sample, rows, left, right)
    left_mass, minimum = 0.0, whole
    for position in range(len(rows) - max(minbucket, 1)):
        row = rows[position]
        k, weight = sample.classes[row], get_weight(sample, row)
        left_mass += sample.split_weights[k] * weight
        right_mass -= sample.split_weights[k] * weight
        left[k] += weight
        right[k] -= weight
        if position + 1 < minbucket or (floor > 0 and bounds[position // BLOCK] < floor):
            continue
        following = values[rows[position + 1]]
        if following != values[row]:
            impurity, in_order = _evaluate_partition(sample, left, right, left_mass, right_mass)
            if impurity < minimum:
                minimum = impurity
                split.cut, split.below = (values[row] + following) / 2, LEFT if in_order else RIGHT
    return whole - minimum


@compile_internal
def group_classes(
    sample: Sample, workspace: Workspace, variable: int, rows: Array, minbucket: int
) -> float:
    """Store the best partition of levels as the predictor's candidate, and return its gain.

    With two classes, the optimum is a cut of the levels sorted by class proportion (Breiman et al.
    1984, theorem 4.5). With more, a Gray code enumerates every partition by moving one level at a
    time.
    """
    left, right, table = workspace.by_class[0], workspace.by_class[1], workspace.by_level
    sides = workspace.level_sides[: sample.level_counts[variable]]
    right_mass, whole = _initialise_right_child(sample, rows, left, right)
    movable = _tabulate_levels(sample, workspace, sample.x[variable], rows, sides)
    exhaustive = len(left) > 2
    left_mass, left_size, minimum = 0.0, 0.0, whole
    for move in range(1, 1 << movable if exhaustive else movable + 1):
        level = workspace.level_order[_count_trailing_zeros(move) if exhaustive else move - 1]
        leftward = -1 if sides[level] == LEFT else 1
        sides[level] = LEFT * leftward
        left_size += leftward * table[_SIZE, level]
        left_mass += leftward * table[_MASS, level]
        right_mass -= leftward * table[_MASS, level]
        for k in range(len(left)):
            left[k] += leftward * table[_CLASSES + k, level]
            right[k] -= leftward * table[_CLASSES + k, level]
        if minbucket <= left_size <= len(rows) - minbucket:
            impurity, in_order = _evaluate_partition(sample, left, right, left_mass, right_mass)
            if impurity < minimum:
                minimum = impurity
                propose_grouping(workspace, variable, sides, in_order)
    return whole - minimum


@compile_force_inline
def _tabulate_levels(
    sample: Sample, workspace: Workspace, levels: Array, rows: Array, sides: Array
) -> int:
    """Tabulate classes by level, fill `workspace.level_order`, and return its level count."""
    table, two_classes = workspace.by_level, len(sample.split_weights) == 2
    for line in range(len(table)):
        table[line][: len(sides)].fill(0.0)
    for row in rows:
        level, k = int(levels[row]) - 1, sample.classes[row]
        table[_SIZE, level] += 1
        table[_MASS, level] += sample.split_weights[k] * get_weight(sample, row)
        table[_CLASSES + k, level] += get_weight(sample, row)
    movable = 0
    for level in range(len(sides)):
        sides[level] = RIGHT if table[_MASS, level] else NEITHER
        # Fixing the last level skips the complement of each grouping.
        if table[_SIZE, level] and (two_classes or level < len(sides) - 1):
            workspace.level_order[movable] = level
            table[_RATE, movable] = table[_CLASSES, level] / table[_MASS, level]
            movable += 1
    if two_classes:
        insertion_sort(table[_RATE][:movable], workspace.level_order[:movable])
    return movable


@compile_force_inline
def _count_trailing_zeros(number: int) -> int:
    count = 0
    while not (number >> count) & 1:
        count += 1
    return count


@compile_force_inline
def propose_grouping(workspace: Workspace, variable: int, sides: Array, in_order: bool) -> None:
    """Store `sides` as the candidate of `variable`, with the lower-mean group on the left."""
    for level in range(len(sides)):
        workspace.candidate_sides[variable, level] = sides[level] if in_order else -sides[level]
