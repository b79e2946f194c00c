"""Plots of classifier performance."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_matrix, as_number, as_numbers, to_pandas
from rparity._core.printing.numbers import format_number
from rparity._core.results import Result
from rparity._models.plot_data import (
    HasConfusionTable,
)
from rparity.errors import InputError
from rparity.plots._canvas import (
    BLUE,
    GREY,
    GUIDE,
    INK,
    RED,
    check_result_field,
    get_axes_size,
    prepare_axes,
    set_integer_ticks,
)
from rparity.plots._groups import get_colour, get_line_style
from rparity.plots._smoothing import estimate_density, is_constant
from rparity.plots._text import SMALLEST, add_legend, measure_max_width, set_tick_labels
from rparity.typing import MatrixLike

if TYPE_CHECKING:
    from rparity.morphotools import KnnSelection
    from rparity.proc import Roc
    from rparity.validation import HosmerLemeshow


def accuracy_densities(
    accuracies: Result | MatrixLike, *, baseline: float | None = None, ax: Axes | None = None
) -> Axes:
    """Plot the density and mean of each classifier's accuracies, one row per classifier.

    `accuracies` maps names to vectors or to results of `cross_validate`; a data frame, a single
    vector or a single result is also accepted. Each curve is scaled to its own maximum, and
    constant values are drawn as a vertical line. `baseline` defaults to the first result's.

    Parameters
    ----------
    accuracies : Result or MatrixLike
        The accuracies.
    baseline : float, optional
        The chance-level accuracy.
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
    >>> ax = accuracy_densities({"lda": [0.8, 0.9, 0.85]})
    """
    argument = to_pandas(accuracies)
    runs = (
        dict(argument.items()) if isinstance(argument, Mapping | pd.DataFrame) else {"": argument}
    )
    if not runs:
        raise InputError("'accuracies' is empty")
    proportions = [_read_accuracies(run, str(name)) for name, run in runs.items()]
    if baseline is None:
        baseline = next((run.baseline for run in runs.values() if hasattr(run, "baseline")), None)
    ax = prepare_axes(ax, 6.2 + measure_max_width(runs), 1.8 + 0.55 * len(runs))
    for row, values in enumerate(proportions):
        ax.axhline(row, color=GREY, linewidth=0.5, zorder=1)
        if is_constant(values):
            ax.plot([values[0]] * 2, [row, row - 0.8], color=get_colour(row), linewidth=3)
        else:
            grid, heights = estimate_density(values, 0, 1)
            curve = row - 0.8 * heights / heights.max()
            ax.fill_between(grid, row, curve, color=get_colour(row), alpha=0.4, linewidth=0)
            ax.plot(grid, curve, color=get_colour(row), linewidth=1.2)
        beside: dict[str, Any] = {
            "transform": ax.get_yaxis_transform(),
            "va": "center",
            "fontsize": 9,
        }
        ax.text(1.01, row, f"{values.mean():.3f}", color=INK, **beside)
    means = [values.mean() for values in proportions]
    entries = [(ax.scatter(means, range(len(means)), s=18, color=INK, zorder=3), "Mean")]
    if baseline is not None:
        baseline = as_number(baseline, "baseline")
        line: Any = ax.axvline(baseline, 0, 0.9, color=INK, linestyle="--", linewidth=1)
        entries.append((line, f"Guessing: {baseline:.3f}"))
    ax.set(xlabel="Accuracy", ylim=(len(runs) - 0.8, -1 - 0.13 * len(runs)))
    add_legend(ax, entries, loc="upper center", ncols=2, borderaxespad=0, borderpad=0)
    set_tick_labels(ax, "y", runs)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    return ax


def _read_accuracies(run: Any, name: str) -> Array:
    values = as_numbers(getattr(run, "accuracies", run), name or "accuracies")
    values = values[~np.isnan(values)]
    if not len(values) or values.min() < 0 or values.max() > 1:
        raise InputError(f"'{name or 'accuracies'}' must hold accuracies between 0 and 1")
    return values


def knn_selection(result: KnnSelection, *, ax: Axes | None = None) -> Axes:
    """Plot the mean and range of `knn_select`'s correct classification counts for each k.

    Parameters
    ----------
    result : KnnSelection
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
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> ax = knn_selection(morphotools.knn_select(plants, rng=1))
    """
    check_result_field(result, "best_k", "knn_select")
    counts = result.table.to_numpy(float)
    ks, means = np.arange(1, counts.shape[1] + 1), counts.mean(axis=0)
    ax = prepare_axes(ax, 7.2, 4)
    ranges = ax.vlines(ks, counts.min(axis=0), counts.max(axis=0), color=BLUE, alpha=0.35, lw=3)
    (line,) = ax.plot(ks, means, "o-", color=BLUE, markersize=4, linewidth=1)
    best = ax.scatter(result.best_k, means[result.best_k - 1], 70, RED, marker="D", zorder=3)
    ax.set(xlabel="Neighbours (k)", ylabel="Correct classifications")
    set_integer_ticks(ax.xaxis)
    set_integer_ticks(ax.yaxis)
    add_legend(ax, [(line, "Mean"), (ranges, "Range"), (best, f"Best: k = {result.best_k}")])
    return ax


def confusion(result: Result | MatrixLike, *, ax: Axes | None = None) -> Axes:
    """Plot a confusion matrix with true classes in rows, shaded by row percentage.

    `result` comes from `confusion_matrix`, `cross_validate` or a `classif_*` function, or is a
    table with true classes in its rows.

    Parameters
    ----------
    result : Result or MatrixLike
        The classification or its table.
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
    >>> ax = confusion([[5, 1], [2, 7]])
    """
    table = as_matrix(
        result._get_confusion_table() if isinstance(result, HasConfusionTable) else result, "result"
    )
    counts, (rows, columns) = table.values, table.values.shape
    if not counts.size or not (np.isfinite(counts) & (counts >= 0)).all():
        raise InputError("a confusion table must hold counts")
    truths = range(1, rows + 1) if table.rows is None else table.rows
    guesses = table.columns or range(1, columns + 1)
    cell = float(np.clip(3 / max(rows, columns), 0.35, 1.2))
    ax = prepare_axes(ax, cell * columns + 1.9 + measure_max_width(truths), cell * rows + 1.1)
    totals = counts.sum(axis=1, keepdims=True)
    proportions = 100 * counts / np.where(totals > 0, totals, 1)
    image = ax.imshow(proportions, "Blues", vmin=0, vmax=100, aspect="auto")
    ax.figure.colorbar(image, ax=ax, label="% of true class")
    longest = max(len(f"{count:.7g}") for count in counts.flat)
    if (size := min(11, get_axes_size(ax)[0] / columns / (0.65 * longest + 0.7))) >= SMALLEST:
        for (row, column), count in np.ndenumerate(counts):
            ink = "white" if proportions[row, column] > 60 else INK if count else GREY
            ax.text(column, row, f"{count:.7g}", ha="center", va="center", size=size, color=ink)
    set_tick_labels(ax, "x", guesses)
    set_tick_labels(ax, "y", truths)
    ax.set(xlabel="Predicted", ylabel="True")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax


def roc(curve: Roc, *, label: str | None = None, ax: Axes | None = None) -> Axes:
    """Plot a ROC curve and its AUC; as in pROC, specificity decreases from left to right.

    Further curves drawn on the same axes get their own colour, line style and `label`.

    Parameters
    ----------
    curve : Roc
        The result of `proc.roc`.
    label : str, optional
        The curve's name in the legend.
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
    >>> from rparity import proc
    >>> ax = roc(proc.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]))
    """
    check_result_field(curve, "sensitivities", "roc")
    ax = prepare_axes(ax, 4.6, 4.6)
    full, unit = (100, " (%)") if curve.percent else (1, "")
    earlier = [line for line in ax.lines if line.get_gid() == "roc"]
    x, y = curve.specificities, curve.sensitivities
    if not earlier:
        ax.plot([full, 0], [0, full], **GUIDE)
    area = None if curve.auc is None else f"AUC = {format_number(curve.auc, 4)}"
    name = ": ".join(str(part) for part in (label, area) if part is not None)
    lines = earlier + ax.plot(
        x, y, linewidth=1.8, gid="roc", label=name, **get_line_style(len(earlier))
    )
    ax.set(xlim=(1.02 * full, -0.02 * full), ylim=(-0.02 * full, 1.02 * full), aspect="equal")
    ax.set(xlabel=f"Specificity{unit}", ylabel=f"Sensitivity{unit}")
    if entries := [(line, line.get_label()) for line in lines if line.get_label()]:
        add_legend(ax, entries, loc="lower right")
    return ax


def calibration(test: HosmerLemeshow, *, ax: Axes | None = None) -> Axes:
    """Plot observed (± 2 standard errors) against predicted proportions per `hosmer_lemeshow` bin.

    Parameters
    ----------
    test : HosmerLemeshow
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
    >>> from rparity.datasets import penguins
    >>> from rparity.stats import glm
    >>> from rparity.validation import hosmer_lemeshow
    >>> ax = calibration(hosmer_lemeshow(glm("factor(sex) ~ body_mass_g", "binomial", penguins())))
    """
    check_result_field(test, "p_value", "hosmer_lemeshow")
    check_result_field(test, "table", "hosmer_lemeshow")
    predicted, observed, errors = test.table[["predicted", "proportion", "se"]].to_numpy().T
    ax = prepare_axes(ax, 4.6, 4.6)
    ax.plot([0, 1], [0, 1], **GUIDE)
    low, high = np.clip([observed - 2 * errors, observed + 2 * errors], 0, 1)
    ax.vlines(predicted, low, high, color=BLUE, alpha=0.5, linewidth=1.2)
    ax.scatter(predicted, observed, s=28, color=BLUE, zorder=3)
    ax.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), aspect="equal")
    ax.set(xlabel="Predicted probability", ylabel="Observed proportion ± 2 SE")
    return ax
