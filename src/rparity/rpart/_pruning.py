"""The nested subtrees of cost-complexity pruning (Breiman et al. 1984, chapter 3)."""

import numpy as np

from rparity._core.data.arrays import Array
from rparity.rpart._structures import Tree


def compute_complexity_thresholds(tree: Tree, alpha: float) -> Array:
    """Return the complexity thresholds at which the optimal subtree changes, largest first."""
    complexities = tree.nodes["complexity"]
    if len(complexities) == 1:
        return np.array(complexities)
    inner = complexities[tree.nodes["left"] > 0].tolist()
    return np.array(sorted({alpha, *inner}, reverse=True))


def build_subtree_table(tree: Tree, complexity_thresholds: Array) -> tuple[Array, Array]:
    """Return the split count and the risk of the optimal subtree at each threshold."""
    nodes = tree.nodes
    # A node is a leaf in table rows `appears:opens`, and an internal node from row `opens` on.
    opens = np.searchsorted(-complexity_thresholds, -nodes["complexity"], side="right")
    opens[nodes["left"] == 0] = len(complexity_thresholds)
    appears = opens[nodes["parent"]]
    appears[0] = 0
    risks = np.zeros(len(complexity_thresholds))
    for start, stop, risk in zip(appears, opens, nodes["risk"].tolist(), strict=True):
        risks[start:stop] += risk
    return np.bincount(opens, minlength=len(complexity_thresholds))[
        : len(complexity_thresholds)
    ].cumsum(), risks


def collapse_nodes(tree: Tree, collapsing: Array) -> Tree:
    """Convert the nodes in the mask `collapsing` to leaves, and remove their descendants.

    The mask must also include every internal descendant of those nodes.
    """
    nodes = tree.nodes.copy()
    for field in ("left", "right", "primaries", "surrogates"):
        nodes[field][collapsing] = 0
    kept = ~collapsing[nodes["parent"]]
    kept[0] = True
    indices = kept.cumsum() - 1
    for field in ("parent", "left", "right"):
        nodes[field] = indices[nodes[field]]
    nodes["parent"][0] = -1
    return tree._replace(nodes=nodes[kept], class_counts=tree.class_counts[kept])


def find_surviving_nodes(tree: Tree, numbers: Array) -> Array:
    """Map each of `numbers` to the index in `tree` of that node or of its nearest ancestor."""
    index_by_number = {number: index for index, number in enumerate(tree.nodes["number"].tolist())}
    distinct, inverse = np.unique(numbers, return_inverse=True)
    indices = []
    for number in distinct.tolist():
        while number not in index_by_number:
            number //= 2
        indices.append(index_by_number[number])
    return np.array(indices)[inverse]
