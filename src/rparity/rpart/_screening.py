"""Upper bounds on cut gains, which restrict the exact search to cuts that can be optimal.

If `d` is the sum of deviations from the mean on one side of a cut, and `w` of the weight `W` lies
on that side, the sum of squares falls by `d^2 W / (w (W - w))`. The fall in the Gini index is the
sum of such terms over orthogonal contrasts of the classes. So is chi-squared, which bounds the
information gain. Deviations are rounded to integers, which add up fast, and cuts are bounded in
blocks; both only widen a bound.
"""

from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.nonallocating import compile_force_inline, compile_internal
from rparity.rpart._sorting import count_present
from rparity.rpart._structures import BLOCK, INFORMATION, SQUARES, Sample, Workspace, get_weight

_MAX_SCORE = 2.0**30
# Within this many rows of either end, `w (W - w)` varies too much to bound a whole block.
_NEAR_AN_END = 16 * BLOCK
# An upper bound on the relative error that each row adds to R's running sums.
_ROUNDING_PER_ROW = 1e-15

# Rows of `Workspace.by_class` after the two that an exact search uses, indexed by contrast.
_UNIT, _TOTAL, _SCRATCH = 2, 3, 0


@compile_internal
def score_rows(sample: Sample, workspace: Workspace, node: Any, counts: Array, rows: Array) -> None:
    """Write each row's scaled, weighted deviation in each contrast to `workspace.scores`."""
    by_class = workspace.by_class[_SCRATCH]
    for contrast in range(len(workspace.scores)):
        if sample.criterion == SQUARES:
            bound = np.sqrt(node.risk * sample.heaviest)
        else:
            bound = _apply_class_contrast(sample, counts, contrast, by_class) * sample.heaviest
        scale = _MAX_SCORE / bound if bound > 0 else 0.0
        scores, total = workspace.scores[contrast], 0
        for row in rows:
            if sample.criterion == SQUARES:
                deviation = sample.y[row] - node.value
            else:
                deviation = by_class[sample.classes[row]]
            scores[row] = score = int(deviation * get_weight(sample, row) * scale)
            total += score
        workspace.by_class[_UNIT, contrast], workspace.by_class[_TOTAL, contrast] = (
            bound / _MAX_SCORE,
            total,
        )


@compile_force_inline
def _sum_class_weights(sample: Sample, counts: Array, first: Any) -> float:
    """Return the total weight, under the altered priors, of the classes with index >= `first`."""
    mass = 0.0
    for k in range(first, len(counts)):
        mass += sample.split_weights[k] * counts[k]
    return mass


@compile_force_inline
def _apply_class_contrast(sample: Sample, counts: Array, first: int, deviations: Array) -> float:
    """Compute the Helmert contrast of class `first` against all later classes.

    Write each class's deviation to `deviations`, and return the largest absolute value.
    """
    mass, rest = (
        _sum_class_weights(sample, counts, np.int64(0)),
        _sum_class_weights(sample, counts, first + 1),
    )
    own_share, rest_share = sample.split_weights[first] * counts[first] / mass, rest / mass
    own, others = 1.0, len(counts) - first - 1.0
    if sample.criterion == INFORMATION:
        own, others = own_share, rest_share
    size = np.sqrt(own * others / (own + others))
    high, low = (size / own, -size / others) if size > 0 else (0.0, 0.0)
    mean, bound = own_share * high + rest_share * low, 0.0
    for k in range(len(counts)):
        score = 0.0 if k < first else high if k == first else low
        deviations[k] = (score - mean) * sample.split_weights[k]
        bound = max(bound, abs(deviations[k]))
    return bound


@compile_internal
def bound_gains(
    sample: Sample, workspace: Workspace, node: Any, counts: Array, variable: int, minbucket: int
) -> float:
    """Compute `workspace.block_bounds[variable]`, and return its maximum."""
    rows = workspace.order[variable][node.start : node.start + node.size]
    present = count_present(sample.x[variable], rows)
    bounds = workspace.block_bounds[variable][: (present + BLOCK - 1) // BLOCK]
    bounds.fill(0.0)
    whole = (
        node.weight
        if sample.criterion == SQUARES
        else _sum_class_weights(sample, counts, np.int64(0))
    )
    mass, rounding = whole, _ROUNDING_PER_ROW * (len(rows) + 1000)
    for row in rows[present:]:
        mass -= sample.masses[row]
    # Rounding error accumulates along the rows, both in R's means and in these scores.
    drift = rounding * abs(node.value) * whole if sample.criterion == SQUARES else 0.0
    for contrast in range(len(workspace.scores)):
        scores, unit = workspace.scores[contrast], workspace.by_class[_UNIT, contrast]
        total = workspace.by_class[_TOTAL, contrast]
        for row in rows[present:]:
            total -= scores[row]
        scan = mass - rounding * whole, total / mass, unit, 2 * len(rows) * unit + drift
        _add_contrast(
            sample, scores, rows[:present], scan, minbucket, bounds, workspace.block_masses
        )
    if sample.criterion == INFORMATION:
        _bound_information(sample, workspace, counts, rows[present:], whole, mass, bounds)
    margin = 10 * rounding * (node.risk if sample.criterion == SQUARES else whole)
    largest = 0.0
    for block in range(len(bounds)):
        bounds[block] = bounds[block] + margin if bounds[block] >= 0 else np.inf
        largest = max(largest, bounds[block])
    return largest


@compile_force_inline
def _add_contrast(
    sample: Sample,
    scores: Array,
    rows: Array,
    scan: tuple[float, float, float, float],
    minbucket: int,
    bounds: Array,
    lesser_masses: Array,
) -> None:
    """Add one contrast's term to each block's entry in `bounds`.

    Write a lower bound on the weight of the smaller partition to `lesser_masses`.
    """
    mass, mean, unit, slack = scan
    running, side = 0, 0.0
    for block in range(len(bounds)):
        start, before, largest = block * BLOCK, side, 0.0
        if _NEAR_AN_END <= start < len(rows) - _NEAR_AN_END:
            low = high = running
            for offset in range(BLOCK):
                running += scores[rows[np.uint64(start + offset)]]
                low, high = min(low, running), max(high, running)
            if sample.even_masses:
                side += BLOCK
            else:
                for offset in range(BLOCK):
                    side += sample.masses[rows[np.uint64(start + offset)]]
            expected = before * mean, side * mean
            excess = max(high - min(expected), max(expected) - low) * unit + slack
            balance = min(before * (mass - before), side * (mass - side))
            largest = excess * excess / max(balance, 0.0)
        else:
            for position in range(start, min(start + BLOCK, len(rows) - minbucket)):
                row = rows[np.uint64(position)]
                running += scores[row]
                side += 1.0 if sample.even_masses else sample.masses[row]
                excess = abs(running - side * mean) * unit + slack
                gain = excess * excess / max(side * (mass - side), 0.0)
                largest = max(largest, gain if position + 1 >= minbucket else 0.0)
        bounds[block] += largest * mass * (1 + 1e-6)
        lesser_masses[block] = min(before, mass - side)


@compile_force_inline
def _bound_information(
    sample: Sample,
    workspace: Workspace,
    counts: Array,
    absent: Array,
    whole: float,
    mass: float,
    bounds: Array,
) -> None:
    """Convert the chi-squared `bounds` in place to bounds on the information gain.

    For small deviations, the information gain is half of chi-squared.

    A count with relative deviation `u` from its expectation adds at most `u^2 / (2 - |u|)` of that
    expectation to the information, and `u^2` of it to chi-squared.
    """
    present = workspace.by_class[_SCRATCH]
    for k in range(len(counts)):
        present[k] = counts[k]
    for row in absent:
        present[sample.classes[row]] -= sample.weights[row]
    # The scores divide by the class proportions in the whole node, not by those among the present
    # rows.
    rarest = segment = 1.0
    for k in range(len(counts)):
        if present[k] * sample.split_weights[k] > 0:
            rarest = min(rarest, present[k] * sample.split_weights[k] / mass)
            segment = max(segment, counts[k] / whole * mass / present[k])
    for block in range(len(bounds)):
        chi_squared, least_expected = (
            bounds[block] * segment,
            workspace.block_masses[block] * rarest,
        )
        fraction = np.sqrt(chi_squared / least_expected) if chi_squared < least_expected else 1.0
        bounds[block] = chi_squared / (2 - fraction)
