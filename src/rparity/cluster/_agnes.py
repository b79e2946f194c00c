"""`agnes`: agglomerative nesting (Kaufman and Rousseeuw, 1990, chapter 5)."""

import dataclasses
from typing import Any, Literal, cast

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from rparity import base
from rparity._core.conditions import match_arg
from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.dist import Dist
from rparity._core.data.inputs import (
    as_factor,
    as_matrix,
    as_numbers,
    as_vector,
    is_text,
    to_pandas,
)
from rparity._core.numerics.agglomeration import (
    Update,
    agglomerate,
    compute_leaf_spans,
    require_clusterable,
)
from rparity._core.numerics.arithmetic import compute_r_mean, compute_r_means
from rparity._core.printing.numbers import format_number
from rparity._core.printing.tables import print_unnamed, print_vector
from rparity._core.results import Result, declare_r_field, defer_field
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.stats import Hclust, as_dist, dist
from rparity.typing import MatrixLike, VectorLike
lazy from rparity import plots

_UPDATES = {
    "average": Update.FLEXIBLE_BY_SIZE,
    "single": Update.SINGLE,
    "complete": Update.COMPLETE,
    "ward": Update.WARD_OF_ROOTS,
    "weighted": Update.MIDWAY,
    "flexible": Update.FLEXIBLE,
    "gaverage": Update.FLEXIBLE_BY_SIZE,
}


class Agnes(Result, r_class="agnes", omits=("coefficients",)):
    """The result of `agnes`.

    Attributes
    ----------
    order : ndarray
        The objects' positions from 0, from left to right.
    height : ndarray
        `height[i]` is the level at which `order[i]` and `order[i + 1]` join.
    ac : float
        The agglomerative coefficient.
    merge : ndarray
        The merges, as in `Hclust`.
    diss : Dist or None
        The dissimilarities, if kept.
    method : str
        The linkage.
    order_lab : ndarray or None
        The labels in the order of `order`.
    data : DataFrame or None
        The data, if kept.
    """

    order: Array = declare_r_field(positions=True)
    height: Array
    ac: float
    merge: Array
    diss: Dist | None
    method: str
    order_lab: Array | None = declare_r_field("order.lab")
    data: pd.DataFrame | None
    _labels: pd.Index | None
    _metric: str | None

    def as_hclust(self) -> Hclust:
        """Return the tree as an `Hclust`.

        Returns
        -------
        Hclust
            The tree.

        Examples
        --------
        >>> from rparity.cluster import agnes
        >>> fit = agnes([[0], [1], [4], [9]])
        >>> result = fit.as_hclust()
        """
        return Hclust(
            merge=self.merge,
            height=np.sort(self.height),
            order=self.order,
            labels=self._labels,
            method=self.method,
            dist_method=self._metric,
        )

    def to_linkage(self) -> Array:
        """Return the tree as SciPy's linkage matrix, with R's order of leaves.

        Returns
        -------
        ndarray
            The linkage matrix.

        Examples
        --------
        >>> from rparity.cluster import agnes
        >>> fit = agnes([[0], [1], [4], [9]])
        >>> result = fit.to_linkage()
        """
        return self.as_hclust().to_linkage()

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:
        """Plot the dendrogram; see `plots.dendrogram`.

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
        >>> from rparity.cluster import agnes
        >>> fit = agnes([[0], [1], [4], [9]])
        >>> ax = fit.plot()
        """
        return plots.dendrogram(self, ax=ax, **options)

    def __repr__(self) -> str:
        if self.order_lab is None:
            order = print_unnamed(self.order + 1)
        else:
            labels = [str(label) for label in self.order_lab]
            order = print_unnamed([label.ljust(max(map(len, labels))) for label in labels])
        return (
            f"Agglomerative coefficient:  {format_number(self.ac)} \nOrder of objects:\n{order}\n"
            f"Height (summary):\n{print_vector(base.summary(self.height), 4)}"
        )


@register_port("cluster::agnes")
def agnes(
    x: MatrixLike,
    diss: bool | None = None,
    metric: Literal["euclidean", "manhattan"] = "euclidean",
    stand: bool = False,
    method: Literal[
        "average", "single", "complete", "ward", "weighted", "flexible", "gaverage"
    ] = "average",
    par_method: float | VectorLike | None = None,
    keep_diss: bool | None = None,
    keep_data: bool | None = None,
    trace_lev: int = 0,
) -> Agnes:
    """Cluster hierarchically. Of tied pairs, the last is joined first.

    Parameters
    ----------
    x : MatrixLike
        A `Dist`, or a matrix whose rows are clustered.
    diss : bool, optional
        Whether `x` holds dissimilarities. By default, only if it is a `Dist`.
    metric : {"euclidean", "manhattan"}, default "euclidean"
        The distance between rows.
    stand : bool, default False
        Whether to divide each column by its mean absolute deviation.
    method : str, default "average"
        The linkage. One of "average", "single", "complete", "ward", "weighted", "flexible",
        "gaverage".
    par_method : float or VectorLike, optional
        The Lance-Williams coefficients of "flexible" and "gaverage".
    keep_diss : bool, optional
        Whether to keep the dissimilarities.
    keep_data : bool, optional
        Whether to keep the data.
    trace_lev : int, default 0
        Accepted as in R. Nothing is printed.

    Returns
    -------
    Agnes
        The tree.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `cluster::agnes`.

    References
    ----------
    Kaufman and Rousseeuw (1990). Finding Groups in Data. Wiley.

    Examples
    --------
    >>> agnes([0, 1, 4, 9, 11], method="ward").height.round(6).tolist()
    [1.0, 4.041452, 12.909944, 2.0]
    """
    method = match_arg(method, tuple(_UPDATES), "method")
    coefficients = _read_coefficients(method, par_method)
    table = None
    if isinstance(x, Dist) if diss is None else diss:
        metric = "unspecified"
        distances = (
            as_dist(x)
            if isinstance(x, Dist) or np.asarray(x).ndim == 2
            else Dist.from_condensed(cast("Any", x))
        )
    else:
        metric = match_arg(metric, ("euclidean", "manhattan"), "metric")
        table = _standardise_table(_read_data_matrix(x)) if stand else _read_data_matrix(x)
        distances = Dist.from_condensed(dist(table, cast("Any", metric)).values, table.rows)
    require_clusterable(distances)

    merges = agglomerate(
        distances.values,
        np.ones(distances.size),
        _UPDATES[method],
        last_tie_wins=True,
        coefficients=coefficients,
    )
    order, spans = compute_leaf_spans(merges.pairs)
    banner = np.empty(distances.size - 1)
    banner[spans[:, 1] - 1] = merges.heights
    first_joined = np.minimum(np.append(banner, np.inf), np.append(np.inf, banner))
    keep_diss = distances.size < 100 if keep_diss is None else keep_diss
    kept = None if table is None or keep_data is False else table.take(np.arange(len(table)))
    return Agnes(
        order=order,
        height=banner,
        ac=float(np.mean(1 - first_joined / max(banner.max(), 0))),
        merge=merges.pairs,
        diss=Dist.from_condensed(distances, distances.labels, distances.method)
        if keep_diss
        else None,
        method=method,
        order_lab=None if distances.labels is None else distances.labels.to_numpy()[order],
        data=None if kept is None else defer_field(kept.to_frame),
        _labels=distances.labels,
        _metric=metric if keep_diss else None,
    )


def _read_coefficients(method: str, par_method: Any) -> tuple[float, ...]:
    """Return the Lance-Williams coefficients: two alphas, beta and gamma."""
    if method not in ("flexible", "gaverage"):
        return (1, 1, 0, 0)
    if par_method is None and method == "flexible":
        raise InputError("the flexible method needs 'par_method'")
    argument = as_numbers(-0.1 if par_method is None else par_method, "par_method").tolist()
    if len(argument) not in (1, 3, 4) or not np.isfinite(argument).all():
        raise InputError("'par.method' must be of length 1, 3, or 4, and finite")
    if len(argument) > 1:
        return (*argument, 0)[:4]
    (one,) = argument
    return (one, one, 1 - 2 * one, 0) if method == "flexible" else (1 - one, 1 - one, one, 0)


def _read_data_matrix(x: Any) -> Matrix:
    """Convert as R's `data.matrix` does: factor and text columns become their level codes."""
    x = to_pandas(x)
    if not isinstance(x, pd.DataFrame):
        return as_matrix(x, "x")
    x = x.copy(deep=False)
    for index, kind in enumerate(x.dtypes):
        column = x.iloc[:, index] if kind.kind not in "biuf" else None
        if column is not None and (kind == "category" or is_text(as_vector(column, "x"))):
            factor = as_factor(column, "x")
            x.isetitem(index, np.where(factor.missing, np.nan, factor.codes + 1))
    return as_matrix(x, "x")


def _standardise_table(table: Matrix) -> Matrix:
    values = np.empty_like(table.values)
    for index, column in enumerate(table.values.T):
        present = column[~np.isnan(column)]
        deviation = compute_r_mean(np.abs(present - compute_r_mean(present)))
        values[:, index] = (column - compute_r_means(present, 0)) / deviation
    return dataclasses.replace(table, values=values)
