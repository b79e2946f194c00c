"""Search over all predictors for a node's primary split and its competitors."""

from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.nonallocating import compile_force_inline, compile_inline
from rparity.rpart._classification import cut_classes, group_classes
from rparity.rpart._regression import cut_numbers, group_numbers
from rparity.rpart._screening import bound_gains, score_rows
from rparity.rpart._sorting import count_present
from rparity.rpart._structures import NEITHER, SQUARES, Rules, Sample, Workspace

# A gain is accepted only if it exceeds this fraction of `progress.largest_gain`.
NEGLIGIBLE = 1e-10
_NEAR_THE_BOUND = 0.8


@compile_inline
def rank_primaries(
    sample: Sample, rules: Rules, workspace: Workspace, node: Any, counts: Array, progress: Any
) -> int:
    """Store the best predictors in `workspace.ranking`, and return their count."""
    _search_by_bound(sample, rules, workspace, node, counts)
    ranked = np.int64(0)
    for variable in range(len(workspace.candidates)):
        split = workspace.candidates[variable]
        gain = split.quality / node.risk if sample.criterion == SQUARES else split.quality
        if gain > progress.largest_gain:
            progress.largest_gain = gain
        if gain > progress.largest_gain * NEGLIGIBLE:
            progress.smallest_accepted = min(progress.smallest_accepted, gain)
            split.quality = gain / sample.costs[variable]
            ranked = insert_ranked(workspace, ranked, rules.primaries, variable)
    return int(ranked)


@compile_inline
def _search_by_bound(
    sample: Sample, rules: Rules, workspace: Workspace, node: Any, counts: Array
) -> None:
    """Search predictors in descending order of their bounds, until enough gains exceed all
    remaining bounds.
    """
    # A ranking of two also depends on the rejected candidates: see `insert_ranked`.
    screens = rules.minbucket > 0 and rules.primaries != 2
    score_rows(
        sample, workspace, node, counts, workspace.order[-1][node.start : node.start + node.size]
    )
    for variable in range(len(workspace.bounds)):
        workspace.candidates[variable].quality = 0.0
        bound = np.inf
        if screens and not sample.level_counts[variable]:
            bound = bound_gains(sample, workspace, node, counts, variable, rules.minbucket)
        workspace.bounds[variable] = bound / sample.costs[variable] if bound < np.inf else np.inf
    for _ in range(len(workspace.bounds)):
        variable = _find_highest_bound(sample, rules, workspace)
        if variable < 0:
            break
        workspace.candidates[variable].quality = _search_variable(
            sample, workspace, node, variable, rules.minbucket
        )
        workspace.bounds[variable] = -1.0


@compile_force_inline
def _find_highest_bound(sample: Sample, rules: Rules, workspace: Workspace) -> int:
    """Return the unsearched predictor with the highest bound, or -1 if it cannot be ranked."""
    best = preceding_count = 0
    for variable in range(len(workspace.bounds)):
        if workspace.bounds[variable] > workspace.bounds[best]:
            best = variable
    for variable in range(len(workspace.bounds)):
        preceding_count += (
            workspace.candidates[variable].quality / sample.costs[variable] > workspace.bounds[best]
        )
    return best if preceding_count < rules.primaries else -1


@compile_inline
def _search_variable(
    sample: Sample, workspace: Workspace, node: Any, variable: int, minbucket: int
) -> float:
    """Return the best gain of `variable` on the rows with a value and a positive weight."""
    values, ordered = (
        sample.x[variable],
        workspace.order[variable][node.start : node.start + node.size],
    )
    present = ordered[: count_present(values, ordered)]
    count = len(present)
    if sample.weighted:
        count = 0
        for row in present:
            workspace.spare[count] = row
            count += sample.weights[row] > 0
    rows, split = (
        workspace.spare[:count] if sample.weighted else present,
        workspace.candidates[variable],
    )
    split.variable, split.count, split.below, split.adjusted = variable, count, NEITHER, 0.0
    if not count:
        return 0.0
    if sample.level_counts[variable]:
        if sample.criterion == SQUARES:
            return group_numbers(sample, workspace, variable, rows, minbucket)
        return group_classes(sample, workspace, variable, rows, minbucket)
    if values[rows[0]] == values[rows[-1]]:
        return 0.0
    # Search the blocks near the bound first. If their best gain is lower, search every block that
    # could exceed it.
    bound = workspace.bounds[variable] * sample.costs[variable]
    floor = _NEAR_THE_BOUND * bound if bound < np.inf and count == len(present) else 0.0
    while True:
        if sample.criterion == SQUARES:
            gain = cut_numbers(sample, workspace, variable, rows, minbucket, floor)
        else:
            gain = cut_classes(sample, workspace, variable, rows, minbucket, floor)
        if not (floor > 0 and gain < floor):
            return gain
        floor = gain


@compile_force_inline
def insert_ranked(workspace: Workspace, ranked: Any, most: int, variable: int) -> Any:
    """Insert `variable` into `workspace.ranking`, and return the new length, at most `most`.

    It is inserted after candidates of equal quality.
    """
    quality, index = workspace.candidates[variable].quality, ranked
    while index and quality > workspace.candidates[workspace.ranking[index - 1]].quality:
        workspace.ranking[index] = workspace.ranking[index - 1]
        index -= 1
    workspace.ranking[index] = variable
    if ranked == most == 2 and index == 0:
        return 1  # R discards both entries of a full two-entry ranking on inserting a new maximum
    return min(ranked + 1, most)
