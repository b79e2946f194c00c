"""Inspection of a fitted forest."""

from typing import Any

import numpy as np
import pandas as pd

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array
from rparity._core.data.factors import factorize
from rparity._core.data.inputs import as_count
from rparity._core.printing.numbers import as_character
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.randomforest._forest import RandomForest
from rparity.randomforest._layout import build_node_columns
from rparity.typing import Scalar


def _require_forest(value: Any, name: str) -> None:
    if not isinstance(value, RandomForest):
        raise InputError(f"{name} is not of class randomForest, but {type(value).__name__}")


@register_port("randomForest::importance", "randomForest::importance.randomForest")
def importance(
    x: RandomForest, type: int | None = None, class_: Scalar | None = None, scale: bool = True
) -> pd.DataFrame:
    """Return each variable's importance.

    Parameters
    ----------
    x : RandomForest
        The forest.
    type : int, optional
        1 for the mean loss of accuracy when the variable is permuted out of bag, which needs a fit
        with `importance=True`; 2 for the mean decrease in impurity. By default, both.
    class_ : Scalar, optional
        The class whose accuracy is measured.
    scale : bool, default True
        Whether to divide type 1 by its standard error.

    Returns
    -------
    DataFrame
        One row per variable.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `randomForest::importance`.

    References
    ----------
    Breiman (2001). Random forests. Machine Learning 45, 5-32.

    Examples
    --------
    >>> from rparity.datasets import penguins
    >>> from rparity.randomforest import random_forest
    >>> fit = random_forest("species ~ bill_length_mm + sex", penguins().dropna(), ntree=50, rng=1)
    >>> importance(fit)["MeanDecreaseGini"].idxmax()
    'bill_length_mm'
    """
    _require_forest(x, "x")
    if type not in (None, 1, 2):
        raise InputError(f"Wrong type specified: {type!r} is neither 1 nor 2")
    table = x.importance.copy()
    if type == 2:
        if class_ is not None:
            raise InputError("No class-specific measure for that type")
        return table.iloc[:, -1:]
    if scale and x.importance_sd is not None:
        errors = x.importance_sd.to_numpy().reshape(len(table), -1)
        table.iloc[:, :-1] = table.to_numpy()[:, :-1] / np.where(errors < 2.0**-52, 1, errors)
    if type is None:
        return table
    if class_ is None:
        return table.iloc[:, -2:-1]
    if x.type == "regression":
        return table.iloc[:, :1]
    if as_character(class_) not in table.columns:
        raise InputError(f"Class {class_} not found. There are {format_names(table.columns)}")
    return table[[as_character(class_)]]


@register_port("randomForest::getTree")
def get_tree(rfobj: RandomForest, k: int = 1, label_var: bool = False) -> pd.DataFrame:
    """Return the nodes of one tree. Tree, node, variable and class numbers are 1-based.

    Parameters
    ----------
    rfobj : RandomForest
        The forest.
    k : int, default 1
        The number of the tree.
    label_var : bool, default False
        Whether to show variables and classes by name.

    Returns
    -------
    DataFrame
        One row per node.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `randomForest::getTree`.

    Values up to the split point go left. A factor's split point is a bitmask with one bit for
    each level, least significant first, and levels whose bit is set go left.

    Examples
    --------
    >>> from rparity.datasets import penguins
    >>> from rparity.randomforest import random_forest
    >>> fit = random_forest("species ~ bill_length_mm", penguins().dropna(), maxnodes=2, rng=1)
    >>> get_tree(fit)["status"].tolist()
    [1, -1, -1]
    """
    _require_forest(rfobj, "rfobj")
    trees, number = rfobj._get_predictor().trees, as_count(k, "k", 1)
    if number > len(trees):
        raise InputError(f"There are fewer than {number} trees in the forest: it has {len(trees)}")
    nodes = trees.nodes[trees.edges[number - 1] : trees.edges[number]]
    columns: dict[str, Any] = build_node_columns(nodes, bool(trees.classes))
    if label_var:
        variables = np.array([None, *rfobj.importance.index], object)[columns["split var"]]
        columns["split var"] = factorize(variables).to_series().array
        if rfobj.type == "classification":
            classes = np.array([None, *(rfobj.classes or ())], object)
            columns["prediction"] = classes[columns["prediction"]]
    return pd.DataFrame(columns, index=pd.RangeIndex(1, len(nodes) + 1))


@register_port("randomForest::treesize")
def treesize(x: RandomForest, terminal: bool = True) -> Array:
    """Count the nodes of each tree.

    Parameters
    ----------
    x : RandomForest
        The forest.
    terminal : bool, default True
        Whether to count only leaves.

    Returns
    -------
    ndarray
        One count per tree.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `randomForest::treesize`.

    Examples
    --------
    >>> from rparity.datasets import penguins
    >>> from rparity.randomforest import random_forest
    >>> treesize(random_forest("species ~ .", penguins().dropna(), ntree=2, maxnodes=3, rng=1))
    array([3, 3])
    """
    _require_forest(x, "x")
    sizes = np.diff(x._get_predictor().trees.edges)
    return (sizes + 1) // 2 if terminal else sizes
