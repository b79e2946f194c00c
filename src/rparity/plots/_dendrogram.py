"""Dendrograms."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
lazy from matplotlib.axes import Axes

from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_count, as_factor
from rparity._models.hierarchy import (
    get_child_indices,
)
from rparity.errors import InputError
from rparity.plots import _clustering
from rparity.plots._canvas import (
    GREY,
    GUIDE,
    INK,
    check_result_field,
    draw_lines,
    draw_rectangle,
    get_axes_size,
    prepare_axes,
)
from rparity.plots._groups import split_into_groups
from rparity.plots._text import add_legend, measure_max_width, set_tick_labels
from rparity.typing import Clustering, VectorLike

if TYPE_CHECKING:
    from rparity.vegan import Meandist

_MAX_LABELS = 150


def dendrogram(
    tree: Clustering,
    groups: VectorLike | None = None,
    *,
    k: int | None = None,
    labels: bool | VectorLike | None = None,
    horizontal: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Plot the dendrogram of an `hclust` or `agnes` result, with the leaves in R's order.

    `groups` and `labels` are in the row order of the data. A branch whose leaves are all in one
    group has that group's colour. `k` outlines the clusters of `cutree`, as `rect.hclust` does, and
    also colours them if `groups` is None. Leaf labels are omitted if `labels=False` or if there are
    too many to be legible.

    Parameters
    ----------
    tree : Clustering
        The clustering.
    groups : VectorLike, optional
        Each row's group.
    k : int, optional
        The number of clusters to outline.
    labels : bool or VectorLike, optional
        The leaf labels, or False for none.
    horizontal : bool, default False
        Whether the leaves are on the right.
    ax : Axes, optional
        The axes to draw on. By default, those of a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Raises
    ------
    InputError
        If an argument is invalid.

    Examples
    --------
    >>> from rparity.stats import dist, hclust
    >>> ax = dendrogram(hclust(dist([0, 1, 4, 9])), k=2)
    """
    check_result_field(tree, "as_hclust", "hclust or agnes")
    tree = tree.as_hclust()
    count, names = len(tree.order), _get_leaf_names(tree, labels)
    key: dict[str, Any] = {"loc": "upper right", "bbox_to_anchor": (0, 1)} if horizontal else {}
    if k is not None:
        k = as_count(k, "k", 1)
        if groups is None:
            groups, key["title"] = _clustering.get_cluster_numbers(tree, k), "Cluster"
    members = split_into_groups(groups, count)
    named = 0 < len(names) <= _MAX_LABELS
    along = float(np.clip(0.15 * count + 2.4, 5, 16)) if named else 9
    across = 4 + (measure_max_width(names) if named else 0)
    ax = prepare_axes(ax, *((across + 2.6, along - 0.8) if horizontal else (along, across)))
    axis_order = slice(None, None, -1 if horizontal else 1)

    links, leaves = _compute_links(tree, np.zeros(count))
    colours = np.full(count, INK, dtype=object)
    top, each = float(tree.height.max()) or 1.0, get_axes_size(ax)[horizontal] / count
    if groups is not None:
        for lane, group in enumerate(members, 1):
            colours[group.rows] = group.colour
            if each < 2:
                # Offset each group's markers, which would otherwise overlap other groups'.
                leaves[group.rows, 1] = -lane * top * min(0.025, 0.3 / len(members))
        style = {"s": np.clip(0.7 * each, 3, 6.5) ** 2, "alpha": 1, "zorder": 3, "clip_on": False}
        entries = [
            (group.scatter(ax, leaves[:, axis_order], **style), group.name) for group in members
        ]
        add_legend(ax, entries, **key)
    draw_lines(
        ax,
        links[..., axis_order],
        colors=_get_link_colours(tree, colours),
        lw=min(1.2, 0.4 + each / 4),
    )

    if k is not None:
        # `cut` is the mean height of the last merge within the `k` clusters and the next merge.
        cut = np.r_[0, tree.height, 1.04 * top][count - k : count - k + 2].mean()
        for start, stop in _clustering.get_cluster_extents(tree, k):
            corners = np.array([[start + 0.1, -0.025 * top], [stop - 0.1, cut]])[:, axis_order]
            draw_rectangle(ax, *corners, edgecolor=GREY, linestyle="--", linewidth=0.8)
    heights = min(tree.height.min(), leaves[:, 1].min()) - 0.03 * top, 1.03 * top
    if horizontal:
        ax.set(xlim=heights[::-1], ylim=(count - 0.3, -0.7), xlabel="Height")
        ax.yaxis.tick_right()
    else:
        ax.set(xlim=(-0.7, count - 0.3), ylim=heights, ylabel="Height")
    _label_leaves(ax, names, horizontal)
    return ax


def mean_distances(result: Meandist, cluster: str = "average", *, ax: Axes | None = None) -> Axes:
    """Plot a dendrogram of the groups of `meandist`, clustered by mean between-group distance.

    As in vegan, each leaf ends at the mean distance within its group.

    Parameters
    ----------
    result : Meandist
        The result to draw.
    cluster : str, default "average"
        The linkage of `hclust`.
    ax : Axes, optional
        The axes to draw on. By default, those of a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Raises
    ------
    InputError
        If an argument is invalid.

    Examples
    --------
    >>> from rparity import datasets, vegan
    >>> counts, stations = datasets.synthetic_copepods(), datasets.synthetic_stations()
    >>> ax = mean_distances(vegan.meandist(vegan.vegdist(counts), stations["season"]))
    """
    check_result_field(result, "n", "meandist")
    table = result.to_frame()
    tree, within = _clustering.cluster_matrix(table.to_numpy(float), cluster), np.diag(table)
    ax = prepare_axes(ax, max(4.5, 0.3 * len(table) + 1), 4.2)
    # A singleton group's `within` is NaN, so its leaf ends at the minimum of `table`.
    links, leaves = _compute_links(tree, np.where(np.isnan(within), np.nanmin(table), within))
    draw_lines(ax, links, colors=INK, linewidths=1.2)
    split_into_groups(None, len(table))[0].scatter(
        ax, np.c_[leaves[:, 0], within], alpha=1, zorder=3
    )
    ax.set(xlim=(-0.6, len(table) - 0.4), ylabel="Mean distance between and (dots) within groups")
    ax.grid(axis="x", **GUIDE, alpha=0.4)
    _label_leaves(ax, list(table.index[tree.order]), horizontal=False)
    return ax


def _get_leaf_names(tree: Any, labels: Any) -> list[object]:
    count = len(tree.order)
    if labels is False:
        return []
    if labels is None or labels is True:
        names = np.arange(1, count + 1) if tree.labels is None else tree.labels
    elif len(names := as_factor(labels, "labels").to_labels()) != count:
        raise InputError(f"'labels' has {len(names)} values, and the tree {count} leaves")
    return ["NA" if name is None else name for name in names[tree.order]]


def _label_leaves(ax: Axes, names: list[object], horizontal: bool) -> None:
    set_tick_labels(ax, "y" if horizontal else "x", names)
    (ax.yaxis if horizontal else ax.xaxis).set_tick_params(length=0)
    ax.spines["left" if horizontal else "bottom"].set_visible(False)


def _compute_links(tree: Any, leaf_heights: Array) -> tuple[Array, Array]:
    """Return the polyline from each child to its merge, and each leaf's coordinates."""
    children, indices = get_child_indices(tree.merge), np.argsort(tree.order).tolist()
    for left, right in children:
        indices.append((indices[left] + indices[right]) / 2)
    points = np.column_stack([indices, np.r_[leaf_heights, tree.height]])
    parts, joins = points[children.ravel()], points[len(leaf_heights) :].repeat(2, axis=0)
    bends = np.column_stack([parts[:, 0], joins[:, 1]])
    return np.stack([parts, bends, joins], axis=1), points[: len(leaf_heights)]


def _get_link_colours(tree: Any, leaf_colours: Array) -> list[str]:
    children, colours = get_child_indices(tree.merge), list(leaf_colours)
    for left, right in children:
        colours.append(colours[left] if colours[left] == colours[right] else INK)
    return [colours[child] for child in children.ravel()]
