"""Port of `cutree`: cluster assignments from a hierarchical clustering."""

import numpy as np
import pandas as pd

from rparity._core.data.arrays import make_frame, make_series
from rparity._core.data.inputs import as_numbers
from rparity._core.printing.numbers import as_character
from rparity._models.hierarchy import (
    cut_hierarchy,
)
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.stats._multivariate.hclust import as_hclust
from rparity.typing import Clustering, VectorLike


@register_port("stats::cutree")
def cutree(
    tree: Clustering, k: int | VectorLike | None = None, h: float | VectorLike | None = None
) -> pd.Series | pd.DataFrame:
    """Cut a tree into clusters.

    Parameters
    ----------
    tree : Clustering
        The result of `hclust` or `agnes`.
    k : int or VectorLike, optional
        The number of clusters, or several.
    h : float or VectorLike, optional
        The height above which to cut, or several.

    Returns
    -------
    Series or DataFrame
        Each object's cluster, numbered from 1 by first appearance. Several cuts give a column each.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::cutree`.

    Examples
    --------
    >>> from rparity.stats import dist, hclust
    >>> cutree(hclust(dist([50, 1, 2, 20, 21])), 3).tolist()
    [1, 2, 2, 3, 3]
    """
    hclust_tree = as_hclust(tree)
    size = len(hclust_tree.order)
    if k is None and h is None:
        raise InputError("either 'k' or 'h' must be specified")
    if k is not None:
        cuts = np.trunc(as_numbers(k, "k"))
        if not cuts.size or not ((cuts >= 1) & (cuts <= size)).all():
            raise InputError(f"elements of 'k' must be between 1 and {size}")
        counts = cuts.astype(int)
    else:
        cuts = as_numbers(h, "h")
        if not cuts.size or np.isnan(cuts).any():
            raise InputError("'h' must hold heights, none of them missing")
        if (np.diff(tree.height) < 0).any():
            raise InputError(
                "the 'height' component of 'tree' is not sorted (increasingly); "
                "cut by k, or convert the result of agnes with as_hclust"
            )
        counts = size - np.searchsorted(tree.height, cuts, side="right")
    columns = cut_hierarchy(hclust_tree.merge, counts)
    if np.asarray(h if k is None else k).ndim == 0:
        return make_series(columns[0], hclust_tree.labels)
    return make_frame(
        np.column_stack(columns), hclust_tree.labels, [as_character(cut) for cut in cuts]
    )
