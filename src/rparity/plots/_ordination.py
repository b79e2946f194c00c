"""Objects and variables on the axes of an ordination or a discriminant analysis."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
lazy from matplotlib.axes import Axes
lazy from scipy.spatial import ConvexHull

from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_count, as_matrix, as_numbers
from rparity._core.results import Result
from rparity._models.plot_data import (
    HasOrdination,
    OrdinationData,
)
from rparity.errors import InputError, LimitError
from rparity.plots._canvas import (
    BLUE,
    GUIDE,
    INK,
    blend_with_white,
    check_result_field,
    draw_lines,
    prepare_axes,
)
from rparity.plots._groups import Group, split_into_groups
from rparity.plots._text import add_legend, escape_mathtext, label_points, set_tick_labels
from rparity.plots._variables import draw_densities
from rparity.typing import MatrixLike, VectorLike

if TYPE_CHECKING:
    from rparity.vegan import Betadisper

_MAX_LABELS = 300


def scores(
    fit: Result | MatrixLike,
    groups: VectorLike | None = None,
    *,
    axes: Sequence[int] | int | None = None,
    labels: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Plot the scores of `lda`, `cda_calc`, `pca_calc`, `prcomp` or `cmdscale`, or a score matrix.

    `axes` is 1-based and defaults to the first two axes, drawn with an equal aspect ratio. With a
    single axis, each group's density is plotted. `groups` defaults to the groups of `fit`.

    Parameters
    ----------
    fit : Result or MatrixLike
        The fitted model.
    groups : VectorLike, optional
        Each row's group.
    axes : Sequence[int] or int, optional
        One or two axis numbers, from 1.
    labels : bool, default False
        Whether to label the objects.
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
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> ax = scores(morphotools.pca_calc(plants))
    """
    space = _get_ordination(fit)
    if space.scores is None:
        raise InputError("the fit has no scores: use retx=True")
    table = as_matrix(space.scores, "fit")
    selected = _resolve_axes(axes, table.values.shape[1])
    groups = space.groups if groups is None else groups
    members, points = split_into_groups(groups, len(table)), table.values[:, selected]
    if labels and len(table) > _MAX_LABELS:
        raise LimitError(f"{len(table)} objects are too many to label: at most {_MAX_LABELS}")
    ax = prepare_axes(ax, 6.8, 4.8 if len(selected) == 2 else 3.8)
    if len(selected) == 1:
        artists = draw_densities(ax, points[:, 0], members, rug=True)
        ax.set_ylabel("Density")
    else:
        artists = [group.scatter(ax, points) for group in members]
        _draw_origin(ax)
    _label_axes(ax, table.columns, space.shares, selected)
    if groups is not None:
        add_legend(ax, zip(artists, [group.name for group in members], strict=True))
    if labels and len(selected) == 2:
        label_points(ax, points, range(1, len(table) + 1) if table.rows is None else table.rows)
    return ax


def scree(fit: Result | MatrixLike, *, npcs: int = 10, ax: Axes | None = None) -> Axes:
    """Plot the individual and cumulative percentages of variation of the first `npcs` axes.

    Parameters
    ----------
    fit : Result or MatrixLike
        The fitted model.
    npcs : int, default 10
        The number of axes.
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
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> ax = scree(morphotools.pca_calc(plants))
    """
    space = _get_ordination(fit)
    if space.shares is None:
        raise InputError("a scree plot needs a fit with eigenvalues; for cmdscale use eig=True")
    percents = 100 * space.shares[: as_count(npcs, "npcs", 1)]
    ax = prepare_axes(ax, 6.4, 3.8)
    bars = ax.bar(range(len(percents)), percents, color=blend_with_white(BLUE, 0.7))
    (line,) = ax.plot(percents.cumsum(), "o-", color=INK, markersize=4, linewidth=1, clip_on=False)
    set_tick_labels(ax, "x", range(1, len(percents) + 1))
    ax.set(xlabel="Axis", ylabel="Share of variation (%)", ylim=(0, 102))
    add_legend(ax, [(line, "Cumulative"), (bars, "Each axis")])
    return ax


def loadings(
    fit: Result | MatrixLike,
    *,
    axes: Sequence[int] | int | None = None,
    n_var: int = 15,
    ax: Axes | None = None,
) -> Axes:
    """Plot the `n_var` largest loadings, as arrows for two axes or as bars for one.

    These are eigenvectors for `prcomp` and `pca_calc`, the total canonical structure for
    `cda_calc`, and `scaling` for `lda`.

    Parameters
    ----------
    fit : Result or MatrixLike
        The fitted model.
    axes : Sequence[int] or int, optional
        One or two axis numbers, from 1.
    n_var : int, default 15
        The number of variables to show.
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
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> ax = loadings(morphotools.pca_calc(plants))
    """
    space = _get_ordination(fit)
    if space.loadings is None:
        raise InputError("loadings need the result of lda, cda_calc, pca_calc or prcomp")
    selected = _resolve_axes(axes, space.loadings.shape[1])
    table = space.loadings.iloc[:, selected]
    longest = np.argsort(-np.linalg.norm(table, axis=1), kind="stable")
    table = table.iloc[longest[: as_count(n_var, "n_var", 1)]]
    tips = table.to_numpy()
    ax = prepare_axes(ax, 6.4, 5.4 if len(selected) == 2 else 1.2 + 0.22 * len(table))
    _label_axes(ax, list(space.loadings.columns), space.shares, selected)
    if len(selected) == 1:
        ax.barh(range(len(tips)), tips[:, 0], color=blend_with_white(BLUE, 0.7))
        ax.axvline(0, **GUIDE)
        ax.invert_yaxis()
        set_tick_labels(ax, "y", table.index)
        return ax
    start = np.zeros(len(tips))
    ax.quiver(
        start, start, *tips.T, angles="xy", scale_units="xy", scale=1, color=BLUE, width=0.003
    )
    ax.update_datalim([*tips, (0, 0)])
    ax.margins(0.18)
    _draw_origin(ax)
    shafts = np.linspace(0, tips, 40).reshape(-1, 2)
    label_points(ax, tips, table.index, avoid=shafts)
    return ax


def dispersion(fit: Betadisper, *, axes: Sequence[int] = (1, 2), ax: Axes | None = None) -> Axes:
    """Plot `betadisper` sites on two principal coordinates, with group centres and convex hulls.

    Parameters
    ----------
    fit : Betadisper
        The result of `betadisper`.
    axes : Sequence[int], default (1, 2)
        One or two axis numbers, from 1.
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
    >>> ax = dispersion(vegan.betadisper(vegan.vegdist(counts), stations["season"]))
    """
    check_result_field(fit, "centroids", "betadisper")
    selected = _resolve_axes(axes, fit.vectors.shape[1])
    if len(selected) != 2:
        raise InputError("'axes' must be two numbers")
    points, centres = fit.vectors.to_numpy()[:, selected], fit.centroids.iloc[:, selected]
    ax, entries = prepare_axes(ax, 6.8, 4.8), []
    for group in split_into_groups(fit.group, len(points)):
        centre = centres.loc[group.name].to_numpy()
        _draw_spider(ax, group, points[group.rows], centre)
        entries.append((group.scatter(ax, points, zorder=3), group.name))
    _draw_origin(ax)
    _label_axes(ax, list(fit.vectors.columns), None, selected)
    add_legend(ax, entries)
    return ax


def _draw_spider(ax: Axes, group: Group, sites: Array, centre: Array) -> None:
    spokes = np.stack([sites, np.broadcast_to(centre, sites.shape)], axis=1)
    draw_lines(ax, spokes, colors=group.colour, linewidths=0.6, alpha=0.6)
    if np.linalg.matrix_rank(sites - sites[0], tol=1e-9 * np.abs(sites).max()) == 2:
        hull = sites[ConvexHull(sites).vertices]
        ax.fill(*hull.T, facecolor=(group.colour, 0.1), edgecolor=group.colour, linewidth=0.8)
    x, y = centre
    ax.scatter(x, y, s=90, marker=group.marker, facecolor="white", edgecolor=INK, zorder=4)


def _get_ordination(fit: Any) -> OrdinationData:
    return fit._get_ordination() if isinstance(fit, HasOrdination) else OrdinationData(fit)


def _resolve_axes(axes: Sequence[int] | int | None, available: int) -> list[int]:
    numbers = as_numbers([1, 2][:available] if axes is None else axes, "axes")
    if len(numbers) not in (1, 2) or not np.isin(numbers, range(1, available + 1)).all():
        raise InputError(f"'axes' must be one or two numbers between 1 and {available}")
    return [int(number) - 1 for number in numbers]


def _label_axes(
    ax: Axes, names: Sequence[str] | None, shares: Array | None, selected: list[int]
) -> None:
    for axis, index in zip((ax.xaxis, ax.yaxis), selected, strict=False):
        name = names[index] if names and isinstance(names[index], str) else f"Axis {index + 1}"
        axis.set_label_text(
            escape_mathtext(name) + ("" if shares is None else f" ({shares[index]:.1%})")
        )


def _draw_origin(ax: Axes) -> None:
    """Draw lines through the origin, and set an equal aspect ratio to preserve distances."""
    ax.axhline(0, **GUIDE)
    ax.axvline(0, **GUIDE)
    # Axes with shared limits can only adjust their box, not their limits.
    shared = ax.get_shared_x_axes().get_siblings(ax) + ax.get_shared_y_axes().get_siblings(ax)
    ax.set_aspect("equal", adjustable="box" if len(shared) > 2 else "datalim")
