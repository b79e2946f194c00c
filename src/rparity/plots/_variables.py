"""Plots of the raw variables, by group."""

from __future__ import annotations

import itertools
import math
from typing import Any

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_frame, as_numbers
from rparity.errors import InputError, LimitError
from rparity.plots._canvas import INK, prepare_panels
from rparity.plots._groups import Group, get_line_style, split_into_groups
from rparity.plots._smoothing import estimate_density, is_constant
from rparity.plots._text import SMALL, add_legend, escape_mathtext, measure_text
from rparity.typing import MatrixLike, VectorLike

_MAX_PAIRED, _MAX_PANELS, _MAX_CORRELATIONS = 12, 64, 6


def densities(
    data: MatrixLike, groups: VectorLike | None = None, *, fig: Figure | None = None
) -> Figure:
    """Plot each group's density in one panel per numeric column, for up to 64 columns.

    `groups` is a vector or the name of a column. Missing values are dropped.

    Parameters
    ----------
    data : MatrixLike
        The measurements.
    groups : VectorLike, optional
        Each row's group.
    fig : Figure, optional
        The figure to draw on. By default, a new one.

    Returns
    -------
    Figure
        The figure that was drawn on.

    Raises
    ------
    InputError
        If an argument is invalid.

    Examples
    --------
    >>> from rparity.datasets import penguins
    >>> fig = densities(penguins(), "species")
    """
    names, values, members = _read_variables(data, groups, _MAX_PANELS)
    columns = math.ceil(math.sqrt(len(names)))
    size = (3.2, 2.3) if columns < 4 else (2.3, 1.6)
    fig, panels = prepare_panels(fig, len(names), columns, *size)
    for index, ax in enumerate(panels):
        lines = draw_densities(ax, values[:, index], members)
        ax.set(
            xlabel=escape_mathtext(names[index]),
            yticks=[],
            ylabel="" if index % columns else "Density",
        )
    if groups is not None:
        _add_legend_below(fig, lines, members)
    return fig


def pairs(
    data: MatrixLike, groups: VectorLike | None = None, *, fig: Figure | None = None
) -> Figure:
    """Draw each pair of up to 12 numeric columns, with densities and correlations.

    Parameters
    ----------
    data : MatrixLike
        The measurements.
    groups : VectorLike, optional
        Each row's group.
    fig : Figure, optional
        The figure to draw on. By default, a new one.

    Returns
    -------
    Figure
        The figure that was drawn on.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Points are below the diagonal, densities on it, and Pearson's correlations above it, overall and
    within up to six groups. `groups` may name a column. Missing values are dropped pairwise.

    Examples
    --------
    >>> from rparity.datasets import penguins
    >>> fig = pairs(penguins().iloc[:, :4], "species")
    """
    names, values, members = _read_variables(data, groups, _MAX_PAIRED)
    count = len(names)
    side = float(np.clip(7.6 / count, 1.5, 3))
    fig, panels = prepare_panels(fig, count**2, count, side, side)
    size = min(10, 72 * side * 0.9 / max(measure_text(name, 1)[0] for name in names))
    listed = members if groups is not None and len(members) <= _MAX_CORRELATIONS else []
    dots: list[Any] = []
    for row, column in itertools.product(range(count), repeat=2):
        ax, points = panels[row * count + column], values[:, [column, row]]
        if row < column:
            _write_correlations(ax, points, listed)
            continue
        if row == column:
            lines = draw_densities(ax, values[:, row], members)
            ax.set_yticks([])
        else:
            dots = [group.scatter(ax, points, s=5 * side) for group in members]
            ax.sharex(panels[column * count + column])
        ax.locator_params(nbins=4)
        ax.tick_params(labelsize=8, labelbottom=row == count - 1, labelleft=column == 0)
        if row == count - 1:
            ax.set_xlabel(escape_mathtext(names[column]), fontsize=size)
        if column == 0:
            ax.set_ylabel(escape_mathtext(names[row]), fontsize=size)
    fig.align_ylabels(panels[::count])
    if groups is not None:
        _add_legend_below(fig, list(zip(lines, dots, strict=True)) if dots else lines, members)
    return fig


def draw_densities(ax: Axes, values: Array, groups: list[Group], rug: bool = False) -> list[Any]:
    """Draw each group's density curve, or a vertical line if its values are constant."""
    lines = []
    for group in groups:
        own, style = values[group.rows], get_line_style(group.number)
        own = own[np.isfinite(own)]
        if not len(own):
            lines += ax.plot([], [], **style)
        elif is_constant(own):
            lines += ax.plot([own[0]] * 2, [0, 1], transform=ax.get_xaxis_transform(), **style)
        else:
            grid, heights = estimate_density(own)
            ax.fill_between(grid, heights, color=group.colour, alpha=0.2, linewidth=0)
            lines += ax.plot(grid, heights, **style)
        if rug:
            ax.vlines(own, 0, 0.03, colors=group.colour, lw=0.8, transform=ax.get_xaxis_transform())
    ax.set_ylim(bottom=0)
    return lines


def _read_variables(data: Any, groups: Any, most: int) -> tuple[list[str], Array, list[Group]]:
    table = as_frame(data, "data")
    if isinstance(groups, str):
        if groups not in table.columns:
            raise InputError(f"'data' has no column '{groups}'")
        table, groups = table.drop(columns=groups), table[groups]
    table = table.select_dtypes("number")
    if table.empty:
        raise InputError("'data' has no numbers to draw")
    if table.shape[1] > most:
        raise LimitError(f"'data' has {table.shape[1]} numeric columns: choose at most {most}")
    values = np.column_stack([as_numbers(column, str(name)) for name, column in table.items()])
    return [str(name) for name in table.columns], values, split_into_groups(groups, len(table))


def _write_correlations(ax: Axes, points: Array, groups: list[Group]) -> None:
    ax.set(xlim=(0, 1), ylim=(0, 1))
    ax.set_axis_off()
    table = pd.DataFrame(points)
    overall, *heights = 0.5 + 0.13 * (len(groups) / 2 - np.arange(len(groups) + 1))
    style: dict[str, Any] = {"ha": "right", "va": "center", "fontsize": SMALL, "color": INK}
    ax.text(0.75, overall, f"r = {_format_correlation(table)}", fontweight="bold", **style)
    for group, height in zip(groups, heights, strict=True):
        ax.scatter(0.3, height, s=24, color=group.colour, marker=group.marker, linewidths=0)
        ax.text(0.75, height, _format_correlation(table.iloc[group.rows]), **style)


def _format_correlation(table: pd.DataFrame) -> str:
    value = table.corr().to_numpy()[0, 1]
    return "NA" if np.isnan(value) else f"{value:.3f}"


def _add_legend_below(fig: Figure, artists: list[Any], groups: list[Group]) -> None:
    entries = zip(artists, [group.name for group in groups], strict=True)
    add_legend(fig, entries, loc="outside lower center", ncols=min(len(groups), 5), markerscale=1.8)
