"""Assignment of a colour, a marker and a line style to each group of rows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
lazy from matplotlib.axes import Axes

from rparity._core.data.arrays import Array
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_factor
from rparity.errors import InputError

# The palette of Okabe and Ito (2008), without yellow. Its length is coprime with the lengths of
# `_MARKERS` and `_DASHES`, so style combinations rarely repeat.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#444444")
_MARKERS = ("o", "^", "s", "D", "v", "P", "X", "*", "<", ">")
_DASHES = ("-", "--", "-.", ":", (0, (6, 1.5, 1, 1.5, 1, 1.5)))


def get_colour(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)]


def get_line_style(number: int) -> dict[str, Any]:
    return {"color": get_colour(number), "linestyle": _DASHES[number % len(_DASHES)]}


@dataclass(frozen=True, eq=False)
class Group:
    """A group of rows. `number` is the style index, and `rows` holds the row indices."""

    name: str
    number: int
    rows: Array

    @property
    def colour(self) -> str:
        return get_colour(self.number)

    @property
    def marker(self) -> Any:
        return _MARKERS[self.number % len(_MARKERS)]

    def scatter(self, ax: Axes, points: Array, **style: Any) -> Any:
        """Plot the group's rows of `points`; marker size and opacity decrease for many points."""
        size = float(np.clip(400 / np.sqrt(len(points)), 6, 40))
        style = {"s": size, "alpha": 0.85 if len(points) < 100 else 0.7, "linewidths": 0} | style
        x, y = points[self.rows].T
        return ax.scatter(x, y, color=self.colour, marker=self.marker, **style)


def split_into_groups(groups: Any, count: int) -> list[Group]:
    """Return the non-empty groups, with "NA" last. Without `groups`, all rows form one group."""
    if groups is None:
        return [Group("", 0, np.arange(count))]
    factor = groups if isinstance(groups, Factor) else as_factor(groups, "groups")
    if len(factor) != count:
        raise InputError(f"'groups' has {len(factor)} values, and the plot {count} objects")
    codes = np.where(factor.missing, len(factor.levels), factor.codes)
    names = (*factor.levels, "NA")
    # `Group.number` is the level code, so a group keeps its style in a plot of a subset.
    return [Group(names[code], code, np.flatnonzero(codes == code)) for code in np.unique(codes)]
