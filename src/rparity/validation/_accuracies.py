"""Accuracies over repetitions, and the baseline of random guessing."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from rparity import base
from rparity._core.conditions import format_names, warn
from rparity._core.data.arrays import Array, make_frame
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_count, as_factor
from rparity._core.limits import check_memory
from rparity._core.printing.numbers import format_number
from rparity._core.printing.tables import print_vector
from rparity._core.random.draws import sample_positions
from rparity._core.random.generator import Rng, resolve_rng
from rparity._core.results import Result
from rparity._models.plot_data import (
    HasConfusionTable,
)
from rparity.errors import AdvisoryWarning, InputError
from rparity.typing import VectorLike
lazy from rparity import plots


class Accuracies(Result, HasConfusionTable):
    """The result of `cross_validate` and `guess`.

    Attributes
    ----------
    accuracies : ndarray
        The proportion of correct rows in each repetition.
    summary : Series
        R's `summary` of `accuracies`.
    baseline : float
        The expected accuracy of guessing in proportion to the classes.
    majority : float
        The accuracy of always predicting the largest class.
    confusion : DataFrame
        The counts over all repetitions, with true classes in rows.
    """

    accuracies: Array
    summary: pd.Series
    baseline: float
    majority: float
    confusion: pd.DataFrame

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:
        """Plot the density of `accuracies`; see `plots.accuracy_densities`.

        Parameters
        ----------
        ax : Axes, optional
            The axes to draw on. By default, those of a new figure.
        **options : object
            Further arguments of the plot function.

        Returns
        -------
        Axes
            The axes that were drawn on.

        Examples
        --------
        >>> from rparity.validation import guess
        >>> fit = guess(list("aabbb"), rng=1)
        >>> ax = fit.plot()
        """
        return plots.accuracy_densities(self, ax=ax, **options)

    def __repr__(self) -> str:
        count = len(self.accuracies)
        return (
            f"Accuracy in {count} repeat{'s' * (count > 1)}:\n{print_vector(self.summary, 4)}\n\n"
            f"Guessing in proportion: {format_number(self.baseline, 4)}\n"
            f"Always the largest class: {format_number(self.majority, 4)}"
        )

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        baselines = {"Guessing in proportion": self.baseline, "Largest class": self.majority}
        return {
            "Accuracy": self.summary,
            "Baselines": pd.Series(baselines),
            "Confusion": self.confusion,
        }

    def _get_confusion_table(self) -> pd.DataFrame:
        return self.confusion


def guess(y: VectorLike, repeats: int = 100, *, rng: Rng = None) -> Accuracies:
    """Compute the accuracy of guessing classes by R's `sample(y, replace = TRUE)`.

    Parameters
    ----------
    y : VectorLike
        The classes.
    repeats : int, default 100
        The number of repetitions.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    Accuracies
        The accuracy of each repetition.

    Raises
    ------
    InputError
        If an argument is invalid.

    Examples
    --------
    >>> guess(list("aaaabbbbbb"), 4, rng=1).baseline
    0.52
    """
    classes, generator = validate_classes(as_factor(y, "y"), "y"), resolve_rng(rng)
    rounds = range(as_count(repeats, "repeats", 1))
    draws = (sample_positions(generator, len(classes), replace=True) for _ in rounds)
    return score_predictions(classes, (classes.codes[drawn] for drawn in draws))


def validate_classes(classes: Factor, name: str) -> Factor:
    if classes.missing.any():
        raise InputError(
            f"'{name}' is missing in {classes.missing.sum()} rows, first at position "
            f"{classes.missing.argmax()}: drop the rows without a class"
        )
    if len(present := classes.drop_unused().levels) < 2:
        raise InputError(
            f"'{name}' needs two classes or more, and has {format_names(present) or 'none'}"
        )
    check_memory(len(classes.levels) ** 2, f"a table of {len(classes.levels):,} classes")
    return classes


def score_predictions(classes: Factor, repeats: Iterable[Array]) -> Accuracies:
    """Compute the accuracy of each array of predicted class codes in `repeats`.

    Missing predictions are excluded, as in R's `table`.
    """
    size = len(classes.levels)
    totals, accuracies, unclassified = np.zeros(size * size, np.int64), [], 0
    for predicted in repeats:
        is_evaluated = predicted >= 0
        if not is_evaluated.any():
            raise InputError("no row got a class, so there is no accuracy")
        truth, predictions = classes.codes[is_evaluated], predicted[is_evaluated]
        totals += np.bincount(truth * size + predictions, minlength=len(totals))
        accuracies.append(np.count_nonzero(truth == predictions) / len(truth))
        unclassified = max(unclassified, len(is_evaluated) - len(truth))
    if unclassified:
        message = f"up to {unclassified} of {len(classes)} rows got no class, and do not count"
        warn(message, AdvisoryWarning)
    counts, names = classes.count_levels(), ("actual", "predicted")
    return Accuracies(
        accuracies=np.array(accuracies),
        summary=base.summary(accuracies),
        baseline=float(counts @ counts / len(classes) ** 2),
        majority=float(counts.max() / len(classes)),
        confusion=make_frame(
            totals.reshape(size, size), *(pd.Index(classes.levels, name=name) for name in names)
        ),
    )
