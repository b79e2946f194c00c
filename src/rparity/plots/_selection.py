"""Plots of model selection criteria."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
lazy from matplotlib.axes import Axes

from rparity._core.results import Result
from rparity._models.step_path import Stepped
from rparity.errors import InputError
from rparity.plots._canvas import BLUE, GUIDE, RED, check_result_field, get_axes_size, prepare_axes
from rparity.plots._text import SMALL, add_legend, measure_max_width, set_tick_labels

if TYPE_CHECKING:
    from rparity.rpart import Rpart


def cp_table(fit: Rpart, *, ax: Axes | None = None) -> Axes:
    """Plot the cross-validated error of each subtree of an `rpart` fit, like R's `plotcp`.

    Each subtree is labelled with the geometric mean of its `cp` interval. The dotted line is one
    standard error above the minimum error.

    Parameters
    ----------
    fit : Rpart
        The tree.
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
    >>> ax = cp_table(fit)
    """
    check_result_field(fit, "cptable", "rpart")
    table = fit.cptable
    if "xerror" not in table.columns:
        raise InputError("'cptable' does not contain cross-validation results: fit with xval > 0")
    cp, errors, spreads = table[["CP", "xerror", "xstd"]].to_numpy().T
    indices, best = np.arange(len(table)), errors.argmin()
    ax = prepare_axes(ax)
    dots = ax.errorbar(indices, errors, spreads, fmt="o-", color=BLUE, markersize=4, elinewidth=0.8)
    line = ax.axhline(errors[best] + spreads[best], color=RED, linestyle=":")
    typical = ["Inf", *(f"{value:.2g}" for value in np.sqrt(cp[1:] * cp[:-1]))]
    step = int(np.ceil(len(table) * (72 * measure_max_width(typical) + 6) / get_axes_size(ax)[0]))
    ax.set_xticks(indices[::step], typical[::step], fontsize=SMALL)
    ax.set(xlabel="cp", ylabel="Cross-validated relative error", xlim=(-0.5, len(table) - 0.5))
    top = ax.secondary_xaxis("top")
    top.set_ticks(
        indices[::step], [f"{n + 1:.0f}" for n in table["nsplit"]][::step], fontsize=SMALL
    )
    top.set_xlabel("Leaves")
    add_legend(ax, [(dots, "Error ± 1 SE"), (line, "Least error + 1 SE")], loc="best")
    return ax


def step_path(fit: Result, *, ax: Axes | None = None) -> Axes:
    """Plot the selection criterion after each step of `step` or `step_aic`, from top to bottom.

    Parameters
    ----------
    fit : Result
        The result of `step` or `step_aic`.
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
    >>> from rparity.stats import lm, step
    >>> ax = step_path(step(lm("y ~ x", {"x": range(5), "y": [3, 1, 2, 1, 3]})))
    """
    if not isinstance(fit, Stepped):
        raise InputError("this plot takes the result of step or step_aic")
    path = fit.anova
    moves = ["Start", *path["Step"].iloc[1:]]
    ax = prepare_axes(ax, 4.8 + measure_max_width(moves), 1.4 + 0.3 * len(moves))
    ax.plot(path.iloc[:, -1].to_numpy(), range(len(moves)), "o-", color=BLUE)
    ax.set(xlabel=path.columns[-1], ylim=(len(moves) - 0.5, -0.5))
    ax.grid(axis="y", **GUIDE, alpha=0.4)
    set_tick_labels(ax, "y", moves)
    return ax
