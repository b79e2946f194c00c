"""Permutation tests."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
lazy from matplotlib.axes import Axes

from rparity._core.conditions import format_names
from rparity._core.printing.numbers import format_number
from rparity._core.results import Result
from rparity._models.plot_data import (
    HasPermutations,
)
from rparity.errors import InputError
from rparity.plots._canvas import (
    BLUE,
    INK,
    PALE,
    RED,
    blend_with_white,
    check_result_field,
    prepare_axes,
    set_integer_ticks,
)
from rparity.plots._groups import get_colour, split_into_groups
from rparity.plots._smoothing import is_constant
from rparity.plots._text import add_legend, escape_mathtext, set_tick_labels

if TYPE_CHECKING:
    from rparity.vegan import Anosim


def permutations(test: Result, term: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Plot a histogram of the permuted statistics of `test`, and mark the observed statistic.

    `test` is a result of `mrpp`, `anosim`, `mantel`, `adonis2` or `permutest`. `term` selects a row
    of the `adonis2` table or a `permutest` pair; the default is the first test.

    Parameters
    ----------
    test : Result
        The test.
    term : str, optional
        The term or pair to draw.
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
    >>> ax = permutations(vegan.mrpp(counts, stations["season"], 99, rng=1))
    """
    if not isinstance(test, HasPermutations):
        raise InputError(
            "this plot takes the result of mrpp, anosim, mantel, adonis2 or permutest, not "
            f"{type(test).__name__}"
        )
    tests = test._get_permutations()
    if term is not None and term not in tests:
        raise InputError(
            f"'term' should be one of {format_names(tests, max_count=30)}, not {term!r}"
        )
    name, observed, permuted, p_value = tests[term or next(iter(tests))]
    permuted = permuted[np.isfinite(permuted)]
    if not len(permuted):
        raise InputError("the test has no permuted statistics to draw")
    ax = prepare_axes(ax, 6.4, 3.8)
    ends = (permuted[0] - 0.5, permuted[0] + 0.5) if is_constant(permuted) else None
    counts, edges = np.histogram(permuted, int(np.clip(np.sqrt(len(permuted)), 5, 40)), ends)
    bars = ax.stairs(counts, edges, fill=True, facecolor=blend_with_white(BLUE, 0.55))
    line = ax.axvline(observed, color=RED, linewidth=2)
    verdict = f"Observed: {format_number(observed, 4)}, p = {format_number(p_value, 3)}"
    entries = [(bars, f"{len(permuted)} permutations"), (line, verdict)]
    add_legend(ax, entries, loc="lower center", bbox_to_anchor=(0.5, 0.92), ncols=2, borderpad=0)
    # The top tenth is reserved for the legend.
    line.set_ydata([0, 0.9])
    ax.set(xlabel=escape_mathtext(name), ylabel="Permutations", ylim=(0, counts.max() / 0.88))
    set_integer_ticks(ax.yaxis)
    return ax


def rank_boxes(test: Anosim, *, ax: Axes | None = None) -> Axes:
    """Draw box plots of the between-group and within-group distance ranks of `anosim`.

    Parameters
    ----------
    test : Anosim
        The test.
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
    >>> ax = rank_boxes(vegan.anosim(counts, stations["season"], 99, rng=1))
    """
    check_result_field(test, "dis_rank", "anosim")
    groups = split_into_groups(test.class_vec, len(test.dis_rank))
    ax = prepare_axes(ax, max(5, 0.35 * len(groups) + 1), 4.2)
    sizes = np.sqrt([len(group.rows) for group in groups])
    drawn = ax.boxplot(
        [test.dis_rank[group.rows] for group in groups],
        positions=range(len(groups)),
        widths=0.7 * sizes / sizes.max(),
        patch_artist=True,
        medianprops={"color": INK, "linewidth": 1.6},
        flierprops={"markersize": 3},
    )
    for box, group in zip(drawn["boxes"], groups, strict=True):
        box.set_facecolor(
            blend_with_white(get_colour(group.number - 1), 0.55) if group.number else PALE
        )
    set_tick_labels(ax, "x", [group.name for group in groups])
    ax.set_ylabel("Rank of distance")
    ax.set_title(f"R = {test.statistic:.3f}, p = {format_number(test.signif, 3)}")
    return ax
