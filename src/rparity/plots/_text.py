"""Text labels: escaping, measurement and placement without overlap."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
lazy from matplotlib import rcParams
lazy from matplotlib.axes import Axes
lazy from matplotlib.font_manager import FontProperties
lazy from matplotlib.textpath import text_to_path

from rparity._core.data.arrays import Array
from rparity.plots._canvas import INK, PALE, get_axes_size

SMALL = 9.0
SMALLEST = 4.5
_LINE_SPACING = 1.25


def escape_mathtext(label: object) -> str:
    """Escape `$`, which matplotlib would interpret as mathtext."""
    return str(label).replace("$", r"\$") if rcParams["text.parse_math"] else str(label)


def measure_text(text: str, size: float = SMALL) -> tuple[float, float]:
    """Return the width and height of `text` in points, at font size `size`."""
    font, lines = FontProperties(size=size), text.split("\n")
    widths = (text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines)
    return max(widths), len(lines) * size * _LINE_SPACING


def measure_max_width(labels: Iterable[object], size: float = SMALL) -> float:
    """Return the approximate width of the widest of `labels`, in inches."""
    longest = sorted(map(str, labels), key=len)[-5:]
    return max((measure_text(label, size)[0] for label in longest), default=0) / 72


def set_tick_labels(ax: Axes, side: str, labels: Iterable[object], start: int = 0) -> None:
    """Set `labels` at integer ticks of the `side` axis, with a font size and rotation that fit.

    The ticks are removed if the font size would be below `SMALLEST`.
    """
    names = [str(label) for label in labels]
    axis = ax.xaxis if side == "x" else ax.yaxis
    each = get_axes_size(ax)[side == "y"] / max(len(names), 1)
    size = min(SMALL, 0.85 * each)
    if size < SMALLEST:
        axis.set_ticks([])
        return
    turned = side == "x" and 72 * measure_max_width(names, size) > 0.85 * each
    indices = np.arange(len(names)) + start
    axis.set_ticks(indices, map(escape_mathtext, names), fontsize=size, rotation=90 * turned)


def label_points(
    ax: Axes, points: Array, labels: Iterable[object], avoid: Array | None = None
) -> None:
    """Annotate `points` with `labels`, minimising overlap, overflow of `ax` and label distance."""
    ax.autoscale_view()
    limits = np.array(get_axes_size(ax))
    drawn = points if avoid is None else np.vstack([points, avoid[:: 1 + len(avoid) // 2000]])
    centres = (ax.transData - ax.transAxes).transform(drawn) * limits
    anchors, centres = centres[: len(points)], centres[np.isfinite(centres).all(axis=1)]
    halves, size = np.full_like(centres, 2.0), 8
    turns = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    gaps = np.repeat([4, 10, 18, 28, 40, 55], len(turns))
    directions = np.resize(np.column_stack([np.cos(turns), np.sin(turns)]), (len(gaps), 2))
    for point, anchor, label in zip(points, anchors, labels, strict=True):
        half = np.array(measure_text(str(label), size)) / 2 + [1.5, 0]
        offsets = directions * gaps[:, None] + np.clip(2 * directions, -1, 1) * half
        candidate_positions = anchor + offsets
        shared = np.maximum(half + halves - np.abs(candidate_positions[:, None] - centres), 0)
        outside = np.maximum(
            half - np.minimum(candidate_positions, limits - candidate_positions), 0
        ).sum(axis=1)
        covered = np.minimum(shared, 2 * halves).prod(axis=2).sum(axis=1)
        best = np.argmin(covered + 20 * outside + 0.3 * gaps)
        leader: dict[str, Any] = {"arrowstyle": "-", "color": PALE, "linewidth": 0.7, "shrinkA": 0}
        ax.annotate(
            escape_mathtext(label),
            tuple(point),
            tuple(offsets[best]),
            textcoords="offset points",
            ha="center",
            va="center",
            fontsize=size,
            color=INK,
            arrowprops=leader if gaps[best] > gaps[0] else None,
            in_layout=False,
        )
        centres, halves = np.vstack([centres, candidate_positions[best]]), np.vstack([halves, half])


def add_legend(owner: Any, entries: Iterable[tuple[Any, object]], **options: Any) -> None:
    """Add a legend of (artist, label) `entries` to `owner`, by default right of the axes."""
    artists, labels = zip(*entries, strict=True)
    if "loc" not in options:
        options |= {"loc": "upper left", "bbox_to_anchor": (1.01, 1), "borderaxespad": 0}
    options.setdefault("ncols", 1 + (len(labels) - 1) // 18)
    # Labels are set afterwards, as matplotlib drops those that start with an underscore.
    box = owner.legend(artists, [" "] * len(labels), frameon=False, fontsize=SMALL, **options)
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set_text(escape_mathtext(label))
    for handle in box.legend_handles:
        if hasattr(handle, "set_sizes"):
            handle.set(sizes=[32], alpha=1)
