"""Heat map of a correlation matrix."""

from __future__ import annotations

from typing import Literal

import numpy as np
lazy from matplotlib.axes import Axes

from rparity._core.conditions import format_names, match_arg
from rparity._core.data.inputs import as_count, as_matrix
from rparity.errors import InputError
from rparity.plots import _clustering
from rparity.plots._canvas import INK, draw_rectangle, get_axes_size, prepare_axes
from rparity.plots._text import SMALL, measure_max_width, set_tick_labels
from rparity.typing import MatrixLike


def correlations(
    corr: MatrixLike,
    *,
    order: Literal["hclust", "original"] = "hclust",
    addrect: int | None = None,
    hclust_method: str = "complete",
    ax: Axes | None = None,
) -> Axes:
    """Plot `corr` as a heat map, with the coefficients as text if the cells are large enough.

    As in corrplot, `order="hclust"` clusters the variables on `1 - corr`, and `addrect` outlines
    that many clusters. `order="original"` keeps the input order.

    Parameters
    ----------
    corr : MatrixLike
        The correlation matrix.
    order : {"hclust", "original"}, default "hclust"
        The order of the variables.
    addrect : int, optional
        The number of clusters to outline.
    hclust_method : str, default "complete"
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
    >>> ax = correlations([[1, 0.5], [0.5, 1]])
    """
    matrix = as_matrix(corr, "corr")
    values, count = matrix.values, len(matrix)
    if not count or values.shape != (count, count) or (np.abs(values) > 1 + 1e-8).any():
        raise InputError("'corr' must be a square matrix of values in [-1, 1], as cor() gives")
    names = np.array(matrix.columns or range(1, count + 1), dtype=object)
    boxes = []
    if match_arg(order, ("hclust", "original"), "order") == "hclust" and count > 1:
        if (gaps := np.isnan(values).sum(axis=0)).any():
            raise InputError(
                f"correlations of {format_names(names[gaps == gaps.max()])} are missing: "
                "leave these out, or use order='original'"
            )
        tree = _clustering.cluster_matrix(1 - values, hclust_method)
        values, names = values[np.ix_(tree.order, tree.order)], names[tree.order]
        if addrect is not None:
            boxes = _clustering.get_cluster_extents(tree, as_count(addrect, "addrect", 1))
    elif addrect is not None and count > 1:
        raise InputError("'addrect' needs order='hclust'")

    side = float(np.clip(0.16 * count + 2.6, 3.6, 12)) + measure_max_width(names)
    ax = prepare_axes(ax, side + 1.1, side)
    signed = bool((values < 0).any())
    shades, minimum = ("RdBu", -1) if signed else ("Blues", 0)
    image = ax.imshow(values, shades, vmin=minimum, vmax=1, aspect="auto")
    ax.figure.colorbar(image, ax=ax, shrink=0.7, fraction=0.04, pad=0.03, label="Correlation")
    for start, stop in boxes:
        draw_rectangle(
            ax, np.full(2, start), np.full(2, stop), edgecolor=INK, linewidth=1.6, zorder=3
        )
    set_tick_labels(ax, "x", names)
    set_tick_labels(ax, "y", names)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    if (size := min(SMALL, min(get_axes_size(ax)) / count / 3.3)) >= 6:
        for (row, column), value in np.ndenumerate(values):
            ink = "white" if abs(value) > 0.65 else INK
            text = "NA" if np.isnan(value) else f"{value:.2f}"
            ax.text(column, row, text, ha="center", va="center", fontsize=size, color=ink)
    return ax
