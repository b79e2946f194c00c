"""Residuals and influence in linear and generalised linear models."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import ndtri
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_count, as_numbers
from rparity._core.results import Result
from rparity.errors import InputError, UnsupportedError
from rparity.plots._canvas import (
    GREY,
    GUIDE,
    RED,
    check_result_field,
    prepare_axes,
    prepare_panels,
    set_integer_ticks,
)
from rparity.plots._groups import split_into_groups
from rparity.plots._smoothing import fit_lowess, is_constant
from rparity.plots._text import escape_mathtext, label_points

if TYPE_CHECKING:
    from rparity.faraway import Halfnorm


def halfnorm(result: Halfnorm, *, ax: Axes | None = None) -> Axes:
    """Plot the sorted absolute values from `faraway.halfnorm` against half-normal quantiles.

    Parameters
    ----------
    result : Halfnorm
        The result to draw.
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
    >>> from rparity import faraway
    >>> ax = halfnorm(faraway.halfnorm([0.1, -0.4, 2.0, 0.7]))
    """
    check_result_field(result, "quantiles", "halfnorm")
    points = np.column_stack([result.quantiles, result.values])
    ax = prepare_axes(ax, 5.4, 4.2)
    _draw_points(ax, points)
    ax.update_datalim([(0, 0)])
    ax.set(xlabel="Half-normal quantiles", ylabel=escape_mathtext(result._ylab))
    label_points(ax, points[len(points) - len(result.labels) :], result.labels, avoid=points)
    return ax


@dataclass(frozen=True)
class _Rows:
    """Diagnostics of the rows with nonzero weight. For a glm, `fitted` is the linear predictor."""

    names: Array
    fitted: Array
    residuals: Array
    standardised: Array
    deviance: Array | None
    leverages: Array
    cooks: Array
    rank: int
    labelled: int

    @property
    def kind(self) -> str:
        return "residuals" if self.deviance is None else "Pearson residuals"

    @property
    def fitted_name(self) -> str:
        return "Fitted values" if self.deviance is None else "Linear predictor"

    def draw(self, ax: Axes, x: Array, y: Array, smooth: bool = False) -> None:
        _draw_points(ax, np.column_stack([x, y]))
        known = np.isfinite(x + y)
        if smooth and known.any() and not is_constant(x[known]):
            rounds = 3 if self.deviance is None else 0
            ax.plot(*fit_lowess(x[known], y[known], rounds), color=RED, linewidth=1.4)

    def label(self, ax: Axes, x: Array, y: Array, sizes: Array) -> None:
        known = np.flatnonzero(np.isfinite(x + y + sizes))
        top = known[np.argsort(-np.abs(sizes[known]), kind="stable")[: self.labelled]]
        points = np.column_stack([x, y])
        label_points(ax, points[top], self.names[top], avoid=points)


def diagnostics(
    model: Result,
    which: Sequence[int] | int = (1, 2, 3, 5),
    *,
    id_n: int = 3,
    fig: Figure | None = None,
) -> Figure:
    """Draw R's diagnostic plots of an `lm` or `glm`, labelling the `id_n` most extreme rows.

    `which` selects from: 1, residuals against fitted values; 2, Q-Q; 3, scale-location; 4, Cook's
    distance; 5, residuals against leverage; 6, Cook's distance against leverage.

    Parameters
    ----------
    model : Result
        The fit.
    which : Sequence[int] or int, default (1, 2, 3, 5)
        The panels to draw.
    id_n : int, default 3
        The number of extreme rows to label.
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
    >>> from rparity.stats import lm
    >>> fig = diagnostics(lm("y ~ x", {"x": range(5), "y": [1, 3, 2, 6, 5]}))
    """
    check_result_field(model, "cooks_distance", "lm or glm")
    numbers = np.unique(as_numbers(which, "which"))
    if not len(numbers) or not np.isin(numbers, range(1, len(_PANELS) + 1)).all():
        raise InputError("'which' must be in 1:6")
    rows = _read_diagnostics(model, as_count(id_n, "id_n"))
    columns = 2 if len(numbers) == 4 else min(len(numbers), 3)
    fig, panels = prepare_panels(fig, len(numbers), columns, 4, 3.1)
    for ax, number in zip(panels, numbers, strict=True):
        title, draw = _PANELS[int(number) - 1]
        ax.margins(0.07)
        ax.locator_params(axis="x", nbins=5)
        draw(ax, rows)
        ax.set_title(title, fontsize=11)
    return fig


def _read_diagnostics(model: Any, labelled: int) -> _Rows:
    is_glm = "family" in model.r_fields
    residuals = model.resid("pearson" if is_glm else "response")
    if residuals.ndim > 1:
        raise UnsupportedError("'plot.mlm' is not implemented yet: fit one response at a time")
    fitted = np.asarray(model.linear_predictors if is_glm else model.fitted_values)
    weights = model.prior_weights if is_glm else model.weights
    weighted = np.ones(len(fitted), bool) if weights is None else np.asarray(weights) != 0
    # Measures of influence have missing values for the rows of `na.exclude`, and none for zero
    # weights.
    present = residuals.notna().to_numpy()
    listed = np.ones(len(present), bool)
    listed[present] = weighted
    kept = present[listed]
    standardised = model.rstandard(type="pearson") if is_glm else model.rstandard()
    return _Rows(
        names=np.asarray(residuals.index[present & listed]),
        fitted=fitted[weighted],
        residuals=residuals.to_numpy()[present & listed],
        standardised=standardised.to_numpy()[kept],
        deviance=model.rstandard().to_numpy()[kept] if is_glm else None,
        leverages=model.hatvalues().to_numpy()[kept],
        cooks=model.cooks_distance().to_numpy()[kept],
        rank=model.rank,
        labelled=labelled,
    )


def _draw_points(ax: Axes, points: Array) -> None:
    split_into_groups(None, len(points))[0].scatter(ax, points)


def _plot_against_fitted(ax: Axes, rows: _Rows) -> None:
    rows.draw(ax, rows.fitted, rows.residuals, smooth=True)
    ax.axhline(0, **GUIDE)
    ax.set(xlabel=rows.fitted_name, ylabel=rows.kind.capitalize())
    rows.label(ax, rows.fitted, rows.residuals, rows.residuals)


def _plot_quantiles(ax: Axes, rows: _Rows) -> None:
    """Draw a normal Q-Q plot, or a half-normal one for a glm, whose residuals can be skewed."""
    values = rows.standardised if rows.deviance is None else np.abs(rows.deviance)
    known = values[np.isfinite(values)]
    margin = 3 / 8 if len(known) <= 10 else 1 / 2
    indices = np.argsort(np.argsort(values, kind="stable")) + 1
    proportions = np.r_[0.25, 0.75, (indices - margin) / (len(known) + 1 - 2 * margin)]
    scores = np.asarray(ndtri(proportions if rows.deviance is None else (1 + proportions) / 2))
    rows.draw(ax, scores[2:], values)
    if len(known):
        low, high = zip(scores[:2], np.quantile(known, proportions[:2]), strict=True)
        ax.axline(low, high, **GUIDE)
    name = "Std. residuals" if rows.deviance is None else "|Std. deviance residuals|"
    ax.set(xlabel="Theoretical quantiles", ylabel=name)
    rows.label(ax, scores[2:], values, values)


def _plot_scale_location(ax: Axes, rows: _Rows) -> None:
    roots = np.sqrt(np.abs(rows.standardised))
    rows.draw(ax, rows.fitted, roots, smooth=True)
    ax.set(xlabel=rows.fitted_name, ylabel=f"√|Std. {rows.kind}|")
    rows.label(ax, rows.fitted, roots, roots)


def _plot_cooks_by_row(ax: Axes, rows: _Rows) -> None:
    indices = np.arange(len(rows.cooks))
    ax.vlines(indices, 0, rows.cooks, color=GREY, linewidth=1)
    ax.set(xlabel="Position among the fitted rows", ylabel="Cook's distance")
    set_integer_ticks(ax.xaxis)
    rows.label(ax, indices, rows.cooks, rows.cooks)


def _plot_against_leverage(ax: Axes, rows: _Rows) -> None:
    rows.draw(ax, rows.leverages, rows.standardised, smooth=True)
    ax.axhline(0, **GUIDE)
    ax.update_datalim([(0, 0)])
    ax.autoscale_view()
    ax.set(xlim=(0, ax.get_xlim()[1]), ylim=ax.get_ylim())
    ax.set(xlabel="Leverage", ylabel=f"Std. {rows.kind}")
    grid = np.linspace(0, min(ax.get_xlim()[1], 1), 200)[1:]
    for distance, dashes in (0.5, "--"), (1, "-."):
        bound = np.sqrt(distance * rows.rank * (1 - grid) / grid)
        for side in bound, -bound:
            ax.plot(grid, side, dashes, color=GREY, linewidth=0.9)
            if ax.get_ylim()[0] < side[-1] < ax.get_ylim()[1]:
                ax.text(grid[-1], side[-1], f" {distance}", va="center", color=GREY, fontsize=8)
                ax.set_xlabel("Leverage (dashed: Cook's distance)")
    rows.label(ax, rows.leverages, rows.standardised, rows.cooks)


def _plot_cooks_by_leverage(ax: Axes, rows: _Rows) -> None:
    odds = rows.leverages / np.where(rows.leverages < 1, 1 - rows.leverages, np.nan)
    rows.draw(ax, odds, rows.cooks)
    ax.set(xlabel="Leverage h / (1 - h)", ylabel="Cook's distance")
    rows.label(ax, odds, rows.cooks, rows.cooks)


_PANELS = (
    ("Residuals vs fitted", _plot_against_fitted),
    ("Q-Q residuals", _plot_quantiles),
    ("Scale-location", _plot_scale_location),
    ("Cook's distance", _plot_cooks_by_row),
    ("Residuals vs leverage", _plot_against_leverage),
    ("Cook's distance vs leverage", _plot_cooks_by_leverage),
)
