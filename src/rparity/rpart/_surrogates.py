"""Surrogate splits: the splits of other predictors that best agree with a node's chosen one."""

from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.nonallocating import compile_force_inline, compile_internal
from rparity.rpart._search import insert_ranked
from rparity.rpart._sorting import count_present
from rparity.rpart._structures import LEFT, NEITHER, RIGHT, Rules, Sample, Workspace, get_weight

_MIN_ADJUSTED_AGREEMENT = 1e-10


@compile_internal
def rank_surrogates(
    sample: Sample, rules: Rules, workspace: Workspace, node: Any, primary: int
) -> int:
    """Rank the surrogates that outperform the majority rule, and return their count.

    Agreement is measured against the primary split's assignment in `workspace.side`.
    """
    start, stop = node.start, node.start + node.size
    sent_left = sent_right = 0.0
    for row in workspace.order[primary][start:stop]:
        to_left, to_right = _get_weights_by_side(sample, workspace, row)
        sent_left, sent_right = sent_left + to_left, sent_right + to_right
    node.majority = int(np.sign(sent_right - sent_left))
    ranked = np.int64(0)
    for variable in range(len(workspace.candidates)):
        if variable == primary:
            continue
        rows = workspace.order[variable][start:stop]
        rows = rows[: count_present(sample.x[variable], rows)]
        split = workspace.candidates[variable]
        split.variable, split.count, split.below = variable, 0, NEITHER
        if sample.level_counts[variable]:
            agreeing, left, right = _find_factor_surrogate(sample, workspace, variable, rows)
        else:
            agreeing, left, right = _find_numeric_surrogate(
                sample, workspace, variable, rows, sent_left, sent_right
            )
        if rules.surrogatestyle == 0:
            left, right = sent_left, sent_right
        majority = max(left, right) / (left + right)
        split.quality = agreeing / (left + right)
        split.adjusted = (split.quality - majority) / (1.0 - majority)
        if agreeing > 0 and not split.adjusted <= _MIN_ADJUSTED_AGREEMENT:
            ranked = insert_ranked(workspace, ranked, rules.surrogates, variable)
    return int(ranked)


@compile_force_inline
def _get_weights_by_side(sample: Sample, workspace: Workspace, row: int) -> tuple[float, float]:
    # Multiplication avoids an unpredictable branch on the side.
    weight = get_weight(sample, row)
    return weight * (workspace.side[row] == LEFT), weight * (workspace.side[row] == RIGHT)


@compile_force_inline
def _find_numeric_surrogate(
    sample: Sample, workspace: Workspace, variable: int, rows: Array, left: float, right: float
) -> tuple[float, float, float]:
    """Store the best surrogate cut, and return its agreeing, left and right weights.

    The agreeing weight is 0 if no cut qualifies. The other two are the totals that the primary
    split sends to each side.

    At least two rows must lie on each side of the cut. `left` and `right` are the node's totals.
    """
    values, split = sample.x[variable], workspace.candidates[variable]
    counted = int(left + right)
    if sample.weighted or sample.has_missing[variable]:
        left, right, counted = 0.0, 0.0, 0
        for position in range(len(rows) - 1, -1, -1):
            to_left, to_right = _get_weights_by_side(sample, workspace, rows[position])
            left, right = left + to_left, right + to_right
            counted += to_left + to_right > 0
    left_above, right_above, left_below, right_below = left, right, 0.0, 0.0
    best, below = max(left, right), 0
    for position in range(len(rows)):
        reversed_, aligned = left_above + right_below, left_below + right_above
        if (reversed_ > best or aligned > best) and 2 <= below <= counted - 2:
            previous, value = values[rows[position - 1]], values[rows[position]]
            if previous != value:
                split.cut = (value + previous) / 2
                split.below, best = (RIGHT, reversed_) if reversed_ > best else (LEFT, aligned)
        to_left, to_right = _get_weights_by_side(sample, workspace, rows[position])
        left_above, left_below = left_above - to_left, left_below + to_left
        right_above, right_below = right_above - to_right, right_below + to_right
        below += to_left + to_right > 0
    return best if split.below else 0.0, left, right


@compile_force_inline
def _find_factor_surrogate(
    sample: Sample, workspace: Workspace, variable: int, rows: Array
) -> tuple[float, float, float]:
    """Assign each level to the side with most of its weight, and store that as the candidate.

    Return the agreeing, left and right weights, as `_find_numeric_surrogate` does.
    """
    count, table = sample.level_counts[variable], workspace.by_level
    left_weights, right_weights, left_sizes, right_sizes = table[0], table[1], table[2], table[3]
    for level in range(count):
        left_weights[level] = right_weights[level] = left_sizes[level] = right_sizes[level] = 0.0
    for row in rows:
        level = int(sample.x[variable, row]) - 1
        to_left, to_right = _get_weights_by_side(sample, workspace, row)
        left_weights[level] += to_left
        right_weights[level] += to_right
        left_sizes[level] += to_left > 0
        right_sizes[level] += to_right > 0
    left = right = agreeing = hits = misses = 0.0
    for level in range(count):
        left, right = left + left_weights[level], right + right_weights[level]
    for level in range(count):
        lead = left_weights[level] - right_weights[level]
        goes_left = lead > 0 or (lead == 0 and left > right)
        seen = left_sizes[level] + right_sizes[level]
        workspace.candidate_sides[variable, level] = (
            (LEFT if goes_left else RIGHT) if seen else NEITHER
        )
        agreeing += max(left_weights[level], right_weights[level])
        hits += left_sizes[level] if goes_left else right_sizes[level]
        misses += right_sizes[level] if goes_left else left_sizes[level]
    # R requires two disagreements as well as two agreements, so an exact copy of a factor is not a
    # surrogate.
    return agreeing if min(hits, misses) >= 2 else 0.0, left, right
