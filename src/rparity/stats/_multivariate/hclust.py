"""Port of `hclust`, and the `Hclust` result type that other clusterings convert to."""

from typing import Any, Literal

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from rparity._core.data.arrays import Array
from rparity._core.data.dist import Dist
from rparity._core.data.inputs import as_numbers
from rparity._core.numerics.agglomeration import (
    compute_leaf_spans,
    require_clusterable,
)
from rparity._core.results import Result, declare_r_field
from rparity._models.hierarchy import (
    build_hierarchy,
    get_child_indices,
    match_linkage,
)
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.typing import Clustering, VectorLike
lazy from rparity import plots


class Hclust(Result, r_class="hclust", omits=("coefficients",)):
    """A hierarchical clustering.

    Attributes
    ----------
    merge : ndarray
        The two parts joined at each step: -i is object i, and s is the cluster of step s, both from
        1.
    height : ndarray
        The distance at each step.
    order : ndarray
        The objects' positions from 0, from left to right.
    labels : Index or None
        The objects' labels.
    method : str
        The linkage.
    dist_method : str or None
        The distance measure.
    """

    merge: Array
    height: Array
    order: Array = declare_r_field(positions=True)
    labels: pd.Index | None
    method: str
    dist_method: str | None = declare_r_field("dist.method")

    def as_hclust(self) -> Hclust:
        """Return the tree as an `Hclust`.

        Returns
        -------
        Hclust
            The tree.

        Examples
        --------
        >>> from rparity.stats import dist, hclust
        >>> fit = hclust(dist([0, 1, 4, 9]))
        >>> result = fit.as_hclust()
        """
        return self

    def to_linkage(self) -> Array:
        """Return the tree as a SciPy linkage matrix, with R's leaf order.

        Returns
        -------
        ndarray
            The linkage matrix.

        Examples
        --------
        >>> from rparity.stats import dist, hclust
        >>> fit = hclust(dist([0, 1, 4, 9]))
        >>> result = fit.to_linkage()
        """
        spans = compute_leaf_spans(self.merge)[1]
        clusters = get_child_indices(self.merge)
        return np.column_stack([clusters, self.height, spans[:, 2] - spans[:, 0]])

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:
        """Draw the dendrogram with `plots.dendrogram`.

        Parameters
        ----------
        ax : Axes, optional
            The axes to draw on. By default, those of a new figure.
        **options : object
            Further arguments of the plot function.

        Returns
        -------
        Axes
            The axes that were drawn on.

        Examples
        --------
        >>> from rparity.stats import dist, hclust
        >>> fit = hclust(dist([0, 1, 4, 9]))
        >>> ax = fit.plot()
        """
        return plots.dendrogram(self, ax=ax, **options)

    def __repr__(self) -> str:
        lines = {
            "Cluster method   ": self.method,
            "Distance         ": self.dist_method,
            "Number of objects": len(self.order),
        }
        return "\n".join(f"{name}: {value} " for name, value in lines.items() if value)


@register_port("stats::hclust")
def hclust(
    d: Dist,
    method: Literal[
        "ward.D",
        "ward.D2",
        "ward",
        "single",
        "complete",
        "average",
        "mcquitty",
        "median",
        "centroid",
    ] = "complete",
    members: VectorLike | None = None,
) -> Hclust:
    """Compute a hierarchical clustering; among tied pairs, the first is merged first.

    Parameters
    ----------
    d : Dist
        The distances.
    method : str, default "complete"
        The linkage. "ward" is "ward.D", whereas the Ward method of SciPy and `agnes` is "ward.D2".
        One of "ward.D", "ward.D2", "ward", "single", "complete", "average", "mcquitty", "median",
        "centroid".
    members : VectorLike, optional
        The sizes of the clusters that the objects represent.

    Returns
    -------
    Hclust
        The tree.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::hclust`.

    References
    ----------
    Murtagh and Legendre (2014). Ward's hierarchical agglomerative clustering method: which
    algorithms implement Ward's criterion? Journal of Classification 31, 274-295.

    Examples
    --------
    >>> from rparity.stats import dist
    >>> hclust(dist([0, 1, 4, 9, 11]), "average").merge.tolist()
    [[-1, -2], [-4, -5], [-3, 1], [2, 3]]
    """
    method = match_linkage(method)
    if not isinstance(d, Dist):
        raise InputError("invalid dissimilarities: hclust takes the result of dist() or as_dist()")
    require_clusterable(d)
    sizes = np.ones(d.size) if members is None else as_numbers(members, "members")
    if len(sizes) != d.size or not np.isfinite(sizes).all():
        raise InputError(f"invalid length of members: {d.size} finite numbers are needed")
    merge, height, order = build_hierarchy(d.values, sizes, method)
    return Hclust(
        merge=merge,
        height=height,
        order=order,
        labels=d.labels,
        method=method,
        dist_method=d.method,
    )


@register_port("stats::as.hclust")
def as_hclust(x: Clustering) -> Hclust:
    """Convert the result of `hclust` or `agnes` to an `Hclust`.

    Parameters
    ----------
    x : Clustering
        The clustering.

    Returns
    -------
    Hclust
        The tree.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::as.hclust`.

    Examples
    --------
    >>> from rparity.cluster import agnes
    >>> result = as_hclust(agnes([[0], [1], [4]]))
    """
    if not hasattr(x, "as_hclust"):
        raise InputError(f"a tree from hclust() or agnes() is needed, not {type(x).__name__}")
    tree: Hclust = x.as_hclust()
    return tree
