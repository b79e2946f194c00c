"""Plots of variable importance and random forest error rates."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from rparity._core.conditions import format_names
from rparity._core.data.inputs import as_count
from rparity._core.results import Result
from rparity._models.plot_data import (
    HasImportance,
)
from rparity.errors import InputError
from rparity.plots._canvas import (
    BLUE,
    GUIDE,
    INK,
    check_result_field,
    prepare_axes,
    set_integer_ticks,
)
from rparity.plots._groups import get_line_style
from rparity.plots._text import add_legend, escape_mathtext, measure_max_width, set_tick_labels
from rparity.typing import MatrixLike

if TYPE_CHECKING:
    from rparity.randomforest import RandomForest


def importance(
    fit: Result | MatrixLike, measure: str | None = None, *, n_var: int = 30, ax: Axes | None = None
) -> Axes:
    """Plot the `n_var` most important variables in descending order, like R's `varImpPlot`.

    A forest or an `rpart` tree gives the decrease in impurity. For a forest's other measures, pass
    the table from `randomforest.importance`; `measure` names its column, by default the last.

    Parameters
    ----------
    fit : Result or MatrixLike
        The fitted model.
    measure : str, optional
        The column of the table to draw.
    n_var : int, default 30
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
    >>> from rparity.datasets import penguins
    >>> from rparity.rpart import rpart
    >>> fit = rpart("species ~ bill_length_mm + island", penguins(), rng=1)
    >>> ax = importance(fit)
    """
    table = _get_importances(fit)
    if measure is not None and measure not in table.columns:
        raise InputError(
            f"'measure' should be one of {format_names(table.columns)}, not {measure!r}"
        )
    column = table.iloc[:, -1] if measure is None else table[measure]
    top = column.sort_values(ascending=False, kind="stable").head(as_count(n_var, "n_var", 1))
    ax = prepare_axes(ax, 4.6 + measure_max_width(top.index), 1.2 + 0.21 * len(top))
    ax.hlines(range(len(top)), 0, top.to_numpy(), color=BLUE, linewidth=1, alpha=0.5)
    ax.plot(top.to_numpy(), range(len(top)), "o", color=BLUE, markersize=5, clip_on=False)
    ax.set(xlabel=escape_mathtext(column.name), ylim=(len(top) - 0.4, -0.6))
    if top.min() < 0:
        ax.axvline(0, **GUIDE)
    else:
        ax.set_xlim(left=0)
    set_tick_labels(ax, "y", top.index)
    return ax


def _get_importances(fit: Any) -> pd.DataFrame:
    if isinstance(fit, pd.DataFrame | pd.Series):
        if fit.empty:
            raise InputError("the table of importance is empty")
        return pd.DataFrame(fit)
    if not isinstance(fit, HasImportance):
        raise InputError(
            f"this plot takes the result of random_forest or rpart, not {type(fit).__name__}"
        )
    return fit._get_importance()


def forest_error(fit: RandomForest, *, ax: Axes | None = None) -> Axes:
    """Plot the out-of-bag error rates (overall and per class) or MSE against the tree count.

    Parameters
    ----------
    fit : RandomForest
        The forest.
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
    >>> from rparity.randomforest import random_forest
    >>> ax = forest_error(random_forest("species ~ .", penguins().dropna(), ntree=20, rng=1))
    """
    check_result_field(fit, "err_rate", "random_forest")
    if fit.err_rate is None and fit.mse is None:
        raise InputError("no plot for a forest without error rates, such as an unsupervised one")
    errors = pd.DataFrame({"OOB": fit.mse}) if fit.err_rate is None else fit.err_rate
    ax, trees = prepare_axes(ax, 6.8, 4), np.arange(1, len(errors) + 1)
    overall, *classes = errors.to_numpy().T
    lines = ax.plot(trees, overall, color=INK, linewidth=2, zorder=3)
    for number, rates in enumerate(classes):
        lines += ax.plot(trees, rates, linewidth=1.2, **get_line_style(number))
    if classes:
        add_legend(ax, zip(lines, ["All classes", *errors.columns[1:]], strict=True))
    ax.set_xlabel("Trees")
    ax.set_ylabel("Out-of-bag error rate" if classes else "Out-of-bag mean squared error")
    set_integer_ticks(ax.xaxis)
    return ax
