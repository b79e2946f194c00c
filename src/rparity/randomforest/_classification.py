"""A forest of classification trees, with its out-of-bag votes (Breiman, 2001)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.nonallocating import compile_entry_point, compile_internal
from rparity._core.random.generator import RRandom
from rparity.errors import FitError
from rparity.randomforest._bagging import Bag, draw_bag, draw_below
from rparity.randomforest._gini import Labels, create_labels, grow_gini_tree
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
from rparity.randomforest._sorting import Sorter, rank_columns
from rparity.randomforest._trees import Trees, find_leaf_indices
from rparity.randomforest._voting import select_majority_class

_BAG_ATTEMPTS = 31


class VoteCounts(NamedTuple):
    """Accumulated votes for a set of rows.

    `judged` and `wrong` count the evaluated and the misclassified rows per class after each tree.
    """

    x: Array
    y: Array
    cutoff: Array
    votes: Array
    voters: Array
    winners: Array
    judged: Array
    wrong: Array
    leaves: Array
    moving: Array
    scores: Array

    def compute_error_rates(self) -> Array:
        with np.errstate(invalid="ignore"):
            overall = self.wrong.sum(axis=1) / self.judged.sum(axis=1)
            return np.column_stack([overall, self.wrong / self.judged])


@dataclass(frozen=True, kw_only=True)
class ClassificationForest:
    trees: Trees | None
    copies: Array
    gains: Array
    losses: Losses
    out_of_bag: VoteCounts
    test: VoteCounts


def _create_vote_counts(x: Array, y: Array, cutoff: Array, ntree: int) -> VoteCounts:
    count, classes = len(y), len(cutoff)
    return VoteCounts(
        x=x,
        y=y.astype(np.uint32),
        cutoff=cutoff,
        votes=np.zeros((count, classes)),
        voters=np.zeros(count),
        winners=np.full(count, -1),
        judged=np.zeros((ntree, classes), np.int64),
        wrong=np.zeros((ntree, classes), np.int64),
        leaves=np.empty(count, np.uint32),
        moving=np.empty(count, np.uint32),
        scores=np.empty(classes),
    )


def compute_class_weights(counts: Array, priors: Array | None) -> Array:
    """Return the per-row weight of each class. Without `priors`, it is 1 up to rounding."""
    proportions = counts / counts.sum() if priors is None else priors / priors.cumsum()[-1]
    weights: Array = proportions * counts.sum() / counts
    return weights


def grow_classification_forest(
    training: tuple[Array, Array],
    test: tuple[Array, Array],
    levels: Array,
    weights: Array,
    cutoff: Array,
    synthetic: bool,
    plan: Plan,
    rng: RRandom,
) -> ClassificationForest:
    """Grow a classification forest. `training` and `test` are `(x, y)` pairs.

    If `synthetic` is true, the second half of the training rows is resampled for each tree.
    """
    vote_counts, test_vote_counts = (
        _create_vote_counts(x, y, cutoff, plan.ntree) for x, y in (training, test)
    )
    builder_input, sorter, tied = create_builder_input(vote_counts.x, levels, plan)
    labels = create_labels(vote_counts.y, len(cutoff), builder_input)
    copies, losses = (
        allocate_bag_counts(len(vote_counts.y), plan),
        create_losses(builder_input.x, len(cutoff) + 1, plan),
    )
    test_rows = np.arange(len(test_vote_counts.y), dtype=np.uint32)
    dropped = np.empty((2, len(cutoff) + 1), np.int64)

    def grow_batch(first: int, nodes: Array, sizes: Array) -> None:
        _grow_trees(
            rng.state, builder_input, labels, sorter, tied, plan.bag, copies, weights, synthetic,
            vote_counts, test_vote_counts, test_rows, losses, dropped, first, nodes, sizes,
        )  # fmt: skip

    return ClassificationForest(
        trees=grow_in_batches(grow_batch, plan, len(vote_counts.y), len(cutoff)),
        copies=copies,
        gains=builder_input.gains,
        losses=losses,
        out_of_bag=vote_counts,
        test=test_vote_counts,
    )


@compile_internal
def _draw_synthetic_half(state: Array, x: Array) -> None:
    """Draw rows with each variable's marginal distribution and independent variables."""
    real = x.shape[1] // 2
    for row in range(real, 2 * real):
        for variable in range(len(x)):
            x[variable, row] = x[variable, draw_below(state, real)]


@compile_internal
def _set_bag_weights(drawn: Array, weights: Array, labels: Labels) -> bool:
    """Set the row weights and the root's class totals.

    Return whether at least two classes are present.
    """
    for row in range(len(labels.weights)):
        labels.weights[row] = 0.0
    for label in range(len(weights)):
        labels.totals[0, label] = 0.0
    mixed = False
    for draw in range(len(drawn)):
        label = labels.classes[drawn[draw]]
        labels.weights[drawn[draw]] += weights[label]
        labels.totals[0, label] += weights[label]
        mixed |= label != labels.classes[drawn[0]]
    return mixed


@compile_internal
def _add_votes(
    state: Array, tree: Array, number: int, vote_counts: VoteCounts, rows: Array
) -> None:
    """Add the votes of `tree` for `rows`, then repeat tie-breaking for all rows, as R does."""
    find_leaf_indices(tree, vote_counts.x, rows, vote_counts.leaves, vote_counts.moving)
    for index in range(len(rows)):
        row = rows[index]
        vote_counts.votes[row, int(tree[vote_counts.leaves[row]].prediction)] += 1
        vote_counts.voters[row] += 1
    select_majority_class(
        state,
        vote_counts.votes,
        vote_counts.voters,
        vote_counts.cutoff,
        vote_counts.scores,
        vote_counts.winners,
    )
    for row in range(len(vote_counts.y)):
        label, best_class = vote_counts.y[row], vote_counts.winners[row]
        vote_counts.judged[number, label] += best_class >= 0
        vote_counts.wrong[number, label] += (best_class >= 0) & (best_class != label)


@compile_internal
def _accumulate_accuracy_loss(
    tree: Array, vote_counts: VoteCounts, rows: Array, variable: int, losses: Losses, counts: Array
) -> None:
    """Add the per-class and overall accuracy decrease from permuting `variable` to `losses`."""
    dropped, is_evaluated, overall = counts[0], counts[1], len(vote_counts.cutoff)
    for measure in range(overall + 1):
        dropped[measure] = is_evaluated[measure] = 0
    for index in range(len(rows)):
        row = rows[index]
        label = vote_counts.y[row]
        before, after = (
            tree[vote_counts.leaves[row]].prediction,
            tree[losses.leaves[row]].prediction,
        )
        change = int(before == label) - int(after == label)
        dropped[label], is_evaluated[label] = dropped[label] + change, is_evaluated[label] + 1
        dropped[overall], is_evaluated[overall] = (
            dropped[overall] + change,
            is_evaluated[overall] + 1,
        )
        if len(losses.local) and before != after:
            losses.local[variable, row] += -1.0 if after == label else 1.0
    for measure in range(overall + 1):
        if is_evaluated[measure]:
            add_loss(losses, variable, measure, dropped[measure] / is_evaluated[measure])


@compile_internal
def _measure_importance(
    state: Array, tree: Array, vote_counts: VoteCounts, rows: Array, losses: Losses, counts: Array
) -> None:
    mark_used(tree, losses.used)
    for variable in range(len(vote_counts.x)):
        if losses.used[variable]:
            copy_rows(vote_counts.x[variable], rows, losses.original)
            shuffle_rows(state, vote_counts.x[variable], rows)
            find_leaf_indices(tree, vote_counts.x, rows, losses.leaves, vote_counts.moving)
            _accumulate_accuracy_loss(tree, vote_counts, rows, variable, losses, counts)
            copy_rows(losses.original, rows, vote_counts.x[variable])


@compile_entry_point
def _grow_trees(
    state: Array,
    builder_input: TreeBuilderInput,
    labels: Labels,
    sorter: Sorter,
    tied: Array,
    bag: Bag,
    copies: Array,
    weights: Array,
    synthetic: bool,
    vote_counts: VoteCounts,
    test: VoteCounts,
    test_rows: Array,
    losses: Losses,
    counts: Array,
    first: int,
    nodes: Array,
    sizes: Array,
) -> None:
    for number in range(first, first + len(sizes)):
        if synthetic:
            _draw_synthetic_half(state, builder_input.x)
            rank_columns(builder_input.x, sorter, builder_input.ranks, tied)
        size = oob_count = unmixed = unsplit = 0
        # R redraws after a bag of one class, and (without limit) after a root that is not split.
        while size < 2:
            if unmixed == _BAG_ATTEMPTS:
                raise FitError(
                    "Still have fewer than two classes in the in-bag sample after 30 attempts."
                )
            if unsplit > 1000 + 50 * len(builder_input.x) // builder_input.mtry:
                raise FitError("no tree can be grown: the predictors do not vary within a bag")
            oob_count = draw_bag(state, bag, copies[number % len(copies)])
            if _set_bag_weights(bag.drawn, weights, labels) or len(bag.sizes) > 1:
                size = grow_gini_tree(state, builder_input, labels, sorter, nodes)
                unmixed, unsplit = 0, unsplit + 1
            else:
                unmixed += 1
        tree, nodes, oob_rows = nodes[:size], nodes[size:], bag.left_out[:oob_count]
        sizes[number - first] = size
        if len(test_rows):
            _add_votes(state, tree, number, test, test_rows)
        _add_votes(state, tree, number, vote_counts, oob_rows)
        if losses.wanted:
            _measure_importance(state, tree, vote_counts, oob_rows, losses, counts)
