"""Fitting of the full tree and the cross-validation trees, and computation of `cptable`."""

from collections.abc import Sequence

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.kernels import compile_kernel
from rparity._core.jit.nonallocating import compile_force_inline
from rparity._core.jit.threads import map_threaded
from rparity._core.printing.progress import track_progress
from rparity.rpart._growing import Growth, grow_tree
from rparity.rpart._pruning import build_subtree_table, compute_complexity_thresholds
from rparity.rpart._routing import get_side_of_new_row
from rparity.rpart._search import NEGLIGIBLE
from rparity.rpart._sorting import presort_predictors
from rparity.rpart._structures import LEFT, NEITHER, SQUARES, Rules, Sample, Tree

_MIN_PARALLEL_WORK = 10_000


def fit_tree(
    sample: Sample, rules: Rules, cp: float, folds: Array, fold_count: int
) -> tuple[Growth, Array]:
    """Return the full tree and its `cptable`. `folds` labels rows from 1 to `fold_count`."""
    order = presort_predictors(sample)
    everyone = np.ones(len(folds), bool)
    root = grow_tree(sample, rules._replace(deepest_parent=0), order[:0], everyone, 0.0).tree
    root_risk = root.nodes["risk"][0]
    rules = rules._replace(alpha=float(cp * root_risk))

    # The complexity penalty scales with a fold's weight. R rescales it from fold to fold.
    labels = range(1, fold_count + 1) if fold_count > 1 else range(0)
    weights = np.array(
        [
            _sum_sequentially(sample.weights),
            *(_sum_sequentially(sample.weights * (folds != k)) for k in labels),
        ]
    )
    ratios = weights[1:] / weights[:-1]
    alphas = np.cumprod([rules.alpha, *ratios]).tolist()
    lean = rules._replace(primaries=1, reported=False)
    plans = [rules, *(lean._replace(alpha=alpha) for alpha in alphas[1:])]
    whole, *fold_growths = _grow_full_and_fold_trees(sample, plans, order, folds)

    listed = compute_complexity_thresholds(whole.tree, rules.alpha)
    sizes, risks = build_subtree_table(whole.tree, listed)
    columns = [listed, sizes, risks]
    if labels:
        sums = _compute_held_out_errors(sample, rules, fold_growths, folds, listed, ratios)
        columns += [sums[0], np.sqrt(sums[1] - sums[0] * sums[0] / weights[0])]
    table = np.array(columns).T * (1 / root_risk)
    table[:, 1] = sizes
    return whole, table


def _sum_sequentially(values: Array) -> float:
    return float(values.cumsum()[-1])


def _grow_full_and_fold_trees(
    sample: Sample, plans: Sequence[Rules], order: Array, folds: Array
) -> list[Growth]:
    """Grow the full tree and, if it has a split, one cross-validation tree per fold.

    R passes `largest_gain` from each tree to the next. Trees grown in parallel start from 0
    instead, and a tree is regrown in the rare case that the passed value would make one of its
    accepted gains negligible.
    """

    def grow_without(fold: int, largest_gain: float = 0.0) -> Growth:
        used = folds != fold if fold else np.ones(len(folds), bool)
        return grow_tree(sample, plans[fold], order, used, largest_gain)

    numbers, label = range(len(plans)), "Growing trees"
    speculative = (
        map_threaded(grow_without, numbers, label) if sample.x.size > _MIN_PARALLEL_WORK else []
    )
    growths, largest = [], 0.0
    for fold in track_progress(numbers, label):
        stands = speculative and speculative[fold].smallest_accepted > largest * NEGLIGIBLE
        growths.append(speculative[fold] if stands else grow_without(fold, largest))
        largest = max(largest, growths[-1].largest_gain)
        if len(growths[0].tree.nodes) == 1:
            break
    return growths


def _compute_held_out_errors(
    sample: Sample,
    rules: Rules,
    growths: Sequence[Growth],
    folds: Array,
    listed: Array,
    ratios: Array,
) -> Array:
    """Return the weighted sums of held-out errors and their squares per `listed` threshold."""
    typical = np.concatenate([10 * listed[:1], np.sqrt(listed[:-1] * listed[1:])])
    errors, sums = np.zeros(len(listed)), np.zeros((2, len(listed)))
    for fold, (growth, ratio) in enumerate(zip(growths, ratios, strict=False), 1):
        typical *= ratio
        rows = (folds == fold).nonzero()[0]
        _add_errors(sample, growth.tree, rules.usesurrogate, rows, typical, errors, sums)
    return sums


@compile_kernel
def _add_errors(
    sample: Sample,
    tree: Tree,
    usesurrogate: int,
    rows: Array,
    complexity_thresholds: Array,
    errors: Array,
    sums: Array,
) -> None:
    for row in rows:
        _update_errors(sample, tree, usesurrogate, row, complexity_thresholds, errors)
        for line in range(len(complexity_thresholds)):
            sums[0, line] += errors[line] * sample.weights[row]
            sums[1, line] += errors[line] * errors[line] * sample.weights[row]


@compile_force_inline
def _update_errors(
    sample: Sample,
    tree: Tree,
    usesurrogate: int,
    row: int,
    complexity_thresholds: Array,
    errors: Array,
) -> None:
    """Compute a row's error at each complexity threshold.

    As in R, a row that cannot be routed keeps the previous row's errors.
    """
    node = tree.nodes[0]
    for line in range(len(complexity_thresholds)):
        while complexity_thresholds[line] < node.complexity:
            if not node.left:
                return
            side = get_side_of_new_row(tree, node, sample.x, row, usesurrogate)
            if side == NEITHER and usesurrogate < 2:
                return
            node = tree.nodes[node.left if (side or node.majority) == LEFT else node.right]
        if sample.criterion == SQUARES:
            errors[line] = (sample.y[row] - node.value) * (sample.y[row] - node.value)
        else:
            # Only here does R index the loss matrix with the true class as the column.
            true = sample.classes[row]
            errors[line] = sample.risk_weights[true] * sample.loss[int(node.value) - 1, true]
