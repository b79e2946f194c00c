"""Figure creation, and the style that all plots share."""

from __future__ import annotations

import math
from typing import Any

lazy from matplotlib import pyplot
lazy from matplotlib.axes import Axes
lazy from matplotlib.collections import LineCollection
lazy from matplotlib.colors import to_rgb
lazy from matplotlib.figure import Figure, FigureBase
lazy from matplotlib.layout_engine import ConstrainedLayoutEngine
lazy from matplotlib.patches import Rectangle
lazy from matplotlib.ticker import MaxNLocator

from rparity._core.data.arrays import Array
from rparity.errors import InputError

INK, GREY, PALE = "#222222", "#777777", "#cccccc"
BLUE, RED = "#0072B2", "#D55E00"
GUIDE: dict[str, Any] = {"color": GREY, "linestyle": ":", "linewidth": 1, "zorder": 1}


def prepare_axes(ax: Axes | None, width: float = 6.4, height: float = 4.4) -> Axes:
    """Return `ax`, or if it is None, the axes of a new figure of `width` by `height` inches."""
    if ax is None:
        ax = _create_figure(width, height).subplots()
    elif not isinstance(ax, Axes):
        raise InputError(
            f"'ax' must be a matplotlib Axes, not {type(ax).__name__}; give other options by name"
        )
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def prepare_panels(
    fig: Figure | None, count: int, columns: int, width: float, height: float
) -> tuple[Figure, list[Axes]]:
    """Return `fig`, or a new figure if it is None, and `count` axes in `columns` columns.

    `width` and `height` are the size of each panel of a new figure, in inches.
    """
    rows = math.ceil(count / columns)
    if fig is None:
        fig = _create_figure(columns * width + 0.6, rows * height + 0.6)
    elif not isinstance(fig, FigureBase):
        raise InputError(
            f"'fig' must be a matplotlib Figure, not {type(fig).__name__}: this plot has panels"
        )
    grid = fig.add_gridspec(rows, columns)
    return fig, [prepare_axes(fig.add_subplot(grid[index])) for index in range(count)]


def _create_figure(width: float, height: float) -> Figure:
    layout = ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.08)
    return pyplot.figure(figsize=(width, height), layout=layout)


def get_axes_size(ax: Axes) -> tuple[float, float]:
    """Return the width and height of `ax` in points."""
    ax.apply_aspect()
    scale = 72 / ax.figure.dpi
    return ax.bbox.width * scale, ax.bbox.height * scale


def set_integer_ticks(axis: Any) -> None:
    """Restrict the major ticks of `axis` to integers."""
    axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))


def draw_lines(ax: Axes, lines: Array, **style: Any) -> None:
    """Draw `lines`, an array of shape (line count, point count, 2), as one `LineCollection`."""
    ax.add_collection(LineCollection(list(lines), **style))
    ax.autoscale_view()


def draw_rectangle(ax: Axes, corner: Array, opposite: Array, **style: Any) -> None:
    """Draw an unfilled rectangle from `corner` to `opposite`."""
    (x, y), (width, height) = corner, opposite - corner
    ax.add_patch(Rectangle((x, y), width, height, fill=False, clip_on=False, **style))


def blend_with_white(colour: str, strength: float) -> tuple[float, ...]:
    """Return the RGB interpolation between white (`strength` 0) and `colour` (`strength` 1)."""
    return tuple(1 - strength * (1 - part) for part in to_rgb(colour))


def check_result_field(result: Any, field: str, factory: str) -> None:
    """Raise InputError unless `result` has `field`."""
    if not hasattr(result, field):
        raise InputError(f"this plot takes the result of {factory}, not {type(result).__name__}")
