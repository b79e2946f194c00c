"""Record dtypes and array containers for tree growth and traversal."""

from typing import NamedTuple

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.nonallocating import compile_force_inline

LEFT, NEITHER, RIGHT = -1, 0, 1
SQUARES, GINI, INFORMATION = 0, 1, 2
# The number of consecutive cuts that share one upper bound on their gain.
BLOCK = 16

NODE = np.dtype(
    [
        ("number", "i8"),  # the children of node k are 2k and 2k + 1
        ("parent", "i8"),  # `parent`, `left` and `right` are node indices; 0 means no child
        ("left", "i8"),
        ("right", "i8"),
        ("start", "i8"),  # the node's rows are `Workspace.order[:, start : start + size]`
        ("size", "i8"),
        ("left_size", "i8"),
        ("right_size", "i8"),
        ("divided", "i8"),  # whether `Workspace.order` is partitioned between the children
        ("first_split", "i8"),  # index of the primary split; competitors and surrogates follow
        ("primaries", "i8"),
        ("surrogates", "i8"),
        ("majority", "i8"),
        ("branch_splits", "i8"),  # split count of the subtree just before this node is pruned
        ("branch_risk", "f8"),
        ("weight", "f8"),
        ("prior_weight", "f8"),
        ("risk", "f8"),
        ("value", "f8"),  # the mean response, or the 1-based class code
        ("complexity", "f8"),
    ]
)
SPLIT = np.dtype(
    [
        ("variable", "i8"),
        ("count", "i8"),
        ("below", "i8"),  # the side for values less than `cut`; NEITHER for an unordered factor
        ("cut", "f8"),
        ("quality", "f8"),  # a primary's improvement or a surrogate's agreement
        ("adjusted", "f8"),
    ]
)
PROGRESS = np.dtype(
    [
        ("at", "i8"),
        ("nodes", "i8"),
        ("splits", "i8"),
        ("largest_gain", "f8"),
        ("smallest_accepted", "f8"),
    ]
)


class Sample(NamedTuple):
    """The training data. `x` has one row per predictor, with 1-based level codes."""

    x: Array
    level_counts: Array  # 0 unless the predictor is an unordered factor
    has_missing: Array
    costs: Array
    weights: Array
    weighted: bool
    heaviest: float
    masses: Array  # the weights under the altered priors
    even_masses: bool  # whether all `masses` equal 1 within rounding error
    criterion: int
    y: Array
    classes: Array
    split_weights: Array  # by class: the altered prior divided by the class frequency
    risk_weights: Array  # by class: the prior divided by the class frequency
    loss: Array


class Rules(NamedTuple):
    """The growth settings of one tree. `alpha` is the penalty per split, in units of risk."""

    minsplit: int
    minbucket: int
    deepest_parent: int
    alpha: float
    primaries: int
    surrogates: int
    usesurrogate: int
    surrogatestyle: int
    reported: bool  # if False, skip unneeded surrogates and do not record each row's node


class Tree(NamedTuple):
    """Nodes in depth-first order. `sides` gives each split's side for each level."""

    nodes: Array
    class_counts: Array
    splits: Array
    sides: Array


class Workspace(NamedTuple):
    """The per-row state and the scratch buffers of one growing tree.

    `order` holds the rows sorted by each predictor, missing values last, and in its last row the
    order in which R sums over a node's rows.
    """

    rows: Array
    order: Array
    side: Array
    home: Array
    spare: Array
    candidates: Array
    candidate_sides: Array
    scores: Array
    bounds: Array
    block_bounds: Array
    block_masses: Array
    ranking: Array
    by_class: Array
    by_level: Array
    level_order: Array
    level_sides: Array


@compile_force_inline
def get_weight(sample: Sample, row: int) -> float:
    """Return a row's weight, avoiding a cache miss if the sample is unweighted."""
    weight: float = sample.weights[row] if sample.weighted else 1.0
    return weight
