"""Plot of a classification or regression tree."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
lazy from matplotlib.axes import Axes

from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_count
from rparity.errors import LimitError
from rparity.plots._canvas import (
    BLUE,
    GREY,
    INK,
    blend_with_white,
    check_result_field,
    draw_lines,
    get_axes_size,
    prepare_axes,
)
from rparity.plots._groups import get_colour
from rparity.plots._text import SMALL, escape_mathtext, measure_text

if TYPE_CHECKING:
    from rparity.rpart import Rpart

_MAX_LEAVES, _MAX_FALLEN, _MAX_SHARES, _MAX_LEVELS = 128, 8, 4, 30
_CENTRED: dict[str, Any] = {"ha": "center", "va": "center", "color": INK}
# Lengths are in points.
_PADDING, _GAP, _BRANCH, _ANSWER = 3.0, 9.0, 10.0, 24.0


@dataclass
class _Node:
    """A node of the plotted tree. `question` is the split condition, and is empty for a leaf."""

    text: str
    fill: tuple[float, ...]
    question: str
    level: int
    x: float = 0.0


def tree(
    fit: Rpart, *, digits: int = 4, fallen_leaves: bool | None = None, ax: Axes | None = None
) -> Axes:
    """Plot an `rpart` tree.

    Rows that satisfy a node's condition go to its left child.

    A node shows its class and class probabilities, or its mean, and its percentage of the rows.
    `fallen_leaves` aligns the leaves at the bottom, by default if there are at most eight. A new
    figure is sized to fit the tree; if `ax` is given, the text is scaled to fit it.

    Parameters
    ----------
    fit : Rpart
        The tree.
    digits : int, default 4
        The number of significant digits to print.
    fallen_leaves : bool, optional
        Whether to align the leaves at the bottom.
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
    >>> from rparity.datasets import penguins
    >>> from rparity.rpart import rpart
    >>> fit = rpart("species ~ bill_length_mm + island", penguins(), rng=1)
    >>> ax = tree(fit)
    """
    check_result_field(fit, "cptable", "rpart")
    leaves = (len(fit.frame) + 1) // 2
    if leaves > _MAX_LEAVES:
        raise LimitError(f"the tree has {leaves} leaves: prune it to at most {_MAX_LEAVES}")
    nodes, key = _build_nodes(fit, as_count(digits, "digits", 1))
    depth = max(node.level for node in nodes.values())
    if leaves <= _MAX_FALLEN if fallen_leaves is None else fallen_leaves:
        for node in nodes.values():
            node.level = node.level if node.question else depth
    sides = _lay_out_subtree(nodes, 1, depth)
    left, right = sides[0].min() - _GAP, sides[1].max() + _GAP
    box_rows, question_rows, fork_rows, height = _compute_level_offsets(nodes, depth)

    width = max(right - left, 300)
    key = textwrap.fill(key, int(width / 4.2))
    height += measure_text(key, 8)[1] + _GAP
    own = ax is None
    ax = prepare_axes(ax, 1.08 * width / 72 + 0.15, 1.05 * height / 72 + 0.4)
    scale = 1.0 if own else min(1.3, *(np.array(get_axes_size(ax)) / (width, height)))
    middle = (left + right) / 2
    ax.set(xlim=(middle - width / 2, middle + width / 2), ylim=(height, -_GAP / 2))
    ax.set_axis_off()

    def write_text(x: float, y: float, text: str, size: float = SMALL, **style: Any) -> None:
        ax.text(
            x, y, escape_mathtext(text), fontsize=size * scale, in_layout=False, **_CENTRED | style
        )

    branches = []
    for number, node in nodes.items():
        box = {"boxstyle": "round,pad=0.3", "fc": node.fill, "ec": GREY, "lw": 0.7 * scale}
        write_text(node.x, box_rows[node.level], node.text, bbox=box, gid=f"node-{number}")
        if not node.question:
            continue
        y = question_rows[node.level]
        blank = {"boxstyle": "square,pad=0.2", "fc": "white", "ec": "none"}
        write_text(node.x, y, node.question, bbox=blank, gid=f"split-{number}")
        fork = fork_rows[node.level]
        branches.append([(node.x, box_rows[node.level]), (node.x, y), (node.x, fork)])
        for child, answer in (nodes[2 * number], "yes"), (nodes[2 * number + 1], "no"):
            branches.append([(node.x, fork), (child.x, fork), (child.x, box_rows[child.level])])
            if number == 1:
                x = child.x - np.sign(child.x) * _ANSWER / 2
                write_text(x, fork - 1, answer, 8, va="bottom", style="italic", color=GREY)
    draw_lines(ax, np.array(branches), colors=GREY, linewidths=scale, zorder=1)
    write_text(middle, height, key, 8, va="bottom", color=GREY)
    return ax


def _build_nodes(fit: Any, digits: int) -> tuple[dict[int, _Node], str]:
    """Return the nodes by number, and the text of the legend."""
    frame = fit.frame
    texts, fills, key = _build_class_boxes(fit) if fit.ylevels else _build_mean_boxes(fit, digits)
    proportions = (frame["wt"] / frame["wt"].iloc[0]).map(
        lambda p: f"{p:.0%}" if p > 0.005 else "<1%"
    )
    rows = zip(
        frame.index.tolist(),
        texts,
        proportions,
        fills,
        _format_conditions(fit, digits),
        strict=True,
    )
    nodes = {
        number: _Node(f"{text}\n{proportion}", fill, request, number.bit_length() - 1)
        for number, text, proportion, fill, request in rows
    }
    return nodes, f"Each node: {key}; % of rows."


def _build_class_boxes(fit: Any) -> tuple[list[str], list[tuple[float, ...]], str]:
    details = fit.frame.filter(like="yval2.V").to_numpy()
    count = details.shape[1] // 2
    probabilities, predicted_classes = details[:, -count:], fit.frame["yval"].to_numpy(int) - 1
    max_probability = probabilities[np.arange(len(predicted_classes)), predicted_classes]
    if count == 2:
        displayed, key = probabilities[:, 1:], f"probability of {fit.ylevels[1]}"
    elif count <= _MAX_SHARES:
        displayed, key = probabilities, f"probabilities of {', '.join(fit.ylevels[:count])}"
    else:
        displayed, key = max_probability[:, None], "its probability"
    texts = [
        f"{fit.ylevels[best_class]}\n"
        + " ".join(f"{probability:.2f}".removeprefix("0") for probability in row)
        for best_class, row in zip(predicted_classes, displayed, strict=True)
    ]
    fills = [
        blend_with_white(get_colour(w), 0.05 + 0.45 * p**2)
        for w, p in zip(predicted_classes, max_probability, strict=True)
    ]
    return texts, fills, f"class; {key}"


def _build_mean_boxes(fit: Any, digits: int) -> tuple[list[str], list[tuple[float, ...]], str]:
    means = fit.frame["yval"].to_numpy()
    depths = (means - means.min()) / (np.ptp(means) or 1)
    fills = [blend_with_white(BLUE, 0.06 + 0.46 * depth) for depth in depths]
    return [_format_number(mean, digits) for mean in means], fills, "mean"


def _format_conditions(fit: Any, digits: int) -> list[str]:
    """Return the condition for each node's left child, or an empty string for a leaf."""
    conditions, line = [], 0
    numbers = set(fit.frame.index)
    for number, name, competitors, surrogate_count in fit.frame[
        ["var", "ncompete", "nsurrogate"]
    ].itertuples():
        if 2 * number not in numbers:
            conditions.append("")
            continue
        kind, index = fit.splits[["ncat", "index"]].iloc[line]
        line += 1 + competitors + surrogate_count
        if abs(kind) == 1:
            # One extra digit is kept, since cuts between integers end in .5.
            indices = max(digits, len(f"{abs(index):.0f}") + 1)
            condition = f"{'<' if kind < 0 else '≥'} {_format_number(index, indices)}"
        else:
            directions = zip(fit.xlevels[name], fit.csplit.iloc[int(index) - 1], strict=False)
            levels = [level for level, direction in directions if direction == 1]
            rest = f" and {len(levels) - _MAX_LEVELS} more" * (len(levels) > _MAX_LEVELS)
            listed = f"= {', '.join(levels[:_MAX_LEVELS])}{rest}"
            condition = textwrap.fill(listed, 24, break_long_words=False)
        conditions.append(name + ("\n" if len(name + condition) > 26 else " ") + condition)
    return conditions


def _format_number(value: float, digits: int) -> str:
    whole = len(f"{abs(value):.0f}")
    return f"{value:.{max(digits, whole) if whole < 10 else digits}g}"


def _lay_out_subtree(nodes: dict[int, _Node], number: int, depth: int) -> Array:
    """Lay out node `number` at x = 0 with minimal subtree spacing (Reingold and Tilford, 1981).

    Returns the subtree's left and right edge on each level.
    """
    node, top = nodes[number], number.bit_length() - 1
    sides = np.repeat([[np.inf], [-np.inf]], depth + 1, axis=1)
    half = max(measure_text(node.text)[0], measure_text(node.question)[0]) / 2 + _PADDING
    if node.question:
        left, right = (
            _lay_out_subtree(nodes, 2 * number + direction, depth) for direction in (0, 1)
        )
        shift = ((left[1] - right[0]).max() + _GAP) / 2
        if number == 1:
            shift = max(shift, measure_text(node.question)[0] / 2 + _ANSWER + _GAP)
        _shift_subtree(nodes, 2 * number, -shift)
        _shift_subtree(nodes, 2 * number + 1, shift)
        sides[0] = np.minimum(left[0] - shift, right[0] + shift)
        sides[1] = np.maximum(left[1] - shift, right[1] + shift)
        half = max(half, shift)
    sides[:, top : node.level] = 0  # the vertical line down to a bottom-aligned leaf
    sides[:, node.level] = -half, half
    return sides


def _shift_subtree(nodes: dict[int, _Node], number: int, shift: float) -> None:
    nodes[number].x += shift
    if nodes[number].question:
        _shift_subtree(nodes, 2 * number, shift)
        _shift_subtree(nodes, 2 * number + 1, shift)


def _compute_level_offsets(
    nodes: dict[int, _Node], depth: int
) -> tuple[Array, Array, Array, float]:
    """Return the vertical offsets of each level's boxes, conditions and branches, and the total
    height.
    """
    heights = np.zeros((depth + 1, 3))
    heights[:, 2] = _BRANCH
    for node in nodes.values():
        own = np.array([measure_text(node.text)[1], measure_text(node.question)[1]]) + 2 * _PADDING
        heights[node.level, :2] = np.maximum(heights[node.level, :2], own)
    bottoms = heights.cumsum().reshape(-1, 3)
    centres = bottoms - heights / 2
    return centres[:, 0], centres[:, 1], centres[:, 2] - _PADDING, float(bottoms[-1, 0])
