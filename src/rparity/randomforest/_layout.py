"""Conversion of trees to the matrices of R's `forest` element."""

from typing import Any

import numpy as np

from rparity._core.data.arrays import Array, make_series
from rparity.randomforest._predictors import Predictors
from rparity.randomforest._trees import Trees

_LEAF, _CLASS_SPLIT, _REGRESSION_SPLIT = -1, 1, -3


def build_node_columns(nodes: Array, classifies: bool) -> dict[str, Array]:
    """Build the columns of R's `getTree`, with 1-based nodes, variables and classes (0: none)."""
    splits, left = nodes["left"] > 0, nodes["left"].astype(np.int64)
    prediction = nodes["prediction"].copy()
    return {
        "left daughter": np.where(splits, left + 1, 0),
        "right daughter": np.where(splits, left + 2, 0),
        "split var": np.where(splits, nodes["variable"].astype(np.int64) + 1, 0),
        "split point": nodes["point"].copy(),
        "status": np.where(splits, _CLASS_SPLIT if classifies else _REGRESSION_SPLIT, _LEAF),
        "prediction": np.where(splits, 0, prediction.astype(int) + 1) if classifies else prediction,
    }


def build_forest_element(
    trees: Trees, x: Predictors, by_formula: bool, blank: float, own: dict[str, Any]
) -> dict[str, Any]:
    """Build R's `forest` element, whose matrices have one end-padded column per tree.

    `blank` is the padding value for predictions. `own` holds the class weights and cutoffs.
    """
    sizes = np.diff(trees.edges)
    filled = np.arange(sizes.max()) < sizes[:, None]

    def pad_trees(values: Array, padding: float = 0) -> Array:
        matrix = np.full(filled.shape, padding, values.dtype)
        matrix[filled] = values
        return matrix.T

    columns = build_node_columns(trees.nodes, bool(trees.classes))
    left, right, variable, point, status = map(pad_trees, list(columns.values())[:5])
    prediction, counts = pad_trees(columns["prediction"], blank), x.get_level_counts()
    # R's formula method converts ordered factors to numbers before fitting.
    kinds = ("factor",) if by_formula else ("factor", "ordered")
    levels_by_index = {index: list(c.levels) for index, c in x.codings.items() if c.kind in kinds}
    levels = [levels_by_index.get(index, 0) for index in range(len(counts))]
    parts = {
        "ndbigtree": sizes,
        "nodestatus": status,
        "bestvar": variable,
        "treemap": np.stack([left, right], axis=1),
        "leftDaughter": left,
        "rightDaughter": right,
        "nodepred": prediction,
        "xbestsplit": point,
        "ncat": make_series(counts, x.names),
        "maxcat": int(counts.max()),
        "nrnodes": int(sizes.max()),
        "ntree": len(trees),
        "nclass": trees.classes,
        "xlevels": dict(zip(x.labels, levels, strict=True)) if x.is_frame else levels,
        **own,
    }
    middle = (
        "bestvar treemap nodepred xbestsplit pid cutoff ncat maxcat nrnodes ntree nclass"
        if trees.classes
        else "leftDaughter rightDaughter nodepred bestvar xbestsplit ncat nrnodes ntree"
    )
    return {name: parts[name] for name in ["ndbigtree", "nodestatus", *middle.split(), "xlevels"]}
