"""`confusionMatrix`."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, cast

import numpy as np
import pandas as pd
from scipy import special
lazy from matplotlib.axes import Axes

from rparity._core.conditions import format_names, warn
from rparity._core.data.arrays import Array, make_frame, make_series
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_matrix, as_number, as_vector, require_same_length
from rparity._core.numerics.arithmetic import round_as_r
from rparity._core.printing.coefficients import format_p_values
from rparity._core.printing.numbers import as_character, format_numbers
from rparity._core.printing.tables import print_cross_table, print_table
from rparity._core.results import Result, declare_r_field, defer_field
from rparity._models.plot_data import (
    HasConfusionTable,
)
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.typing import MatrixLike, VectorLike
lazy from rparity import plots

_OVERALL = (
    "Accuracy", "Kappa", "AccuracyLower", "AccuracyUpper",
    "AccuracyNull", "AccuracyPValue", "McnemarPValue",
)  # fmt: skip
_HIDDEN_BY_MODE = {
    "sens_spec": ["Precision", "Recall", "F1"],
    "prec_recall": ["Sensitivity", "Specificity", "Pos Pred Value", "Neg Pred Value"],
    "everything": [],
}


class ConfusionMatrix(Result, HasConfusionTable, r_class="confusionMatrix", omits=("dots",)):
    """The result of `confusion_matrix`.

    Attributes
    ----------
    positive : str or None
        The positive class.
    table : DataFrame
        The counts, with predictions in rows.
    overall : Series
        Accuracy, kappa and their tests.
    by_class : Series or DataFrame
        The rates of the positive class, or with more than two classes a row for each.
    mode : str
        Which rates are printed.
    """

    positive: str | None
    table: pd.DataFrame
    overall: pd.Series
    by_class: pd.Series | pd.DataFrame = declare_r_field("byClass")
    mode: str

    def plot(self, ax: Axes | None = None) -> Axes:
        """Plot the confusion matrix as a heat map; see `plots.confusion`.

        Parameters
        ----------
        ax : Axes, optional
            The axes to draw on. By default, those of a new figure.

        Returns
        -------
        Axes
            The axes that were drawn on.

        Examples
        --------
        >>> from rparity.caret import confusion_matrix
        >>> from rparity.base import factor
        >>> fit = confusion_matrix(factor(list("aabb")), factor(list("abbb")))
        >>> ax = fit.plot()
        """
        return plots.confusion(self, ax=ax)

    def __repr__(self) -> str:
        head = f"Confusion Matrix and Statistics\n\n{print_cross_table(self.table)}"
        if isinstance(self.by_class, pd.DataFrame):
            displayed = self.by_class.drop(columns=_HIDDEN_BY_MODE[self.mode]).T
            return (
                f"{head}\n\nOverall Statistics\n{_align_lines(self._format_overall_lines())}\n\n"
                f"Statistics by Class:\n\n{print_table(displayed, 4)}"
            )
        displayed = self.by_class.drop(_HIDDEN_BY_MODE[self.mode])
        numbers = format_numbers(displayed, 4)
        padded = [number.rjust(max(map(len, numbers))) for number in numbers]
        rates = zip(displayed.index, padded, strict=True)
        lines = [
            *self._format_overall_lines(),
            None,
            *rates,
            None,
            ("'Positive' Class", self.positive),
        ]
        return f"{head}\n{_align_lines(lines)}"

    def _format_overall_lines(self) -> list[Any]:
        texts = ("NA" if np.isnan(v) else as_character(v) for v in round_as_r(self.overall, 4))
        accuracy, kappa, lower, upper, null, _, _ = texts
        above_null, mcnemar = format_p_values(self.overall.iloc[-2:], 4)
        return [
            ("Accuracy", accuracy),
            ("95% CI", f"({lower}, {upper})"),
            ("No Information Rate", null),
            ("P-Value [Acc > NIR]", above_null),
            None,
            ("Kappa", kappa),
            None,
            ("Mcnemar's Test P-Value", mcnemar),
        ]

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Counts": self.table, "Overall": self.overall, "By class": self.by_class}

    def _get_confusion_table(self) -> pd.DataFrame:
        return self.table.T


def _align_lines(lines: list[Any]) -> str:
    width = max(len(line[0]) for line in lines if line) + 1
    return "".join(f"\n{line[0]:>{width}} : {line[1]}" if line else "\n" for line in lines)


@register_port("caret::confusionMatrix")
def confusion_matrix(
    data: MatrixLike,
    reference: VectorLike | None = None,
    positive: str | None = None,
    dnn: Sequence[str] = ("Prediction", "Reference"),
    prevalence: float | Mapping[str, float] | VectorLike | None = None,
    mode: Literal["sens_spec", "prec_recall", "everything"] = "sens_spec",
) -> ConfusionMatrix:
    """Compare predicted classes with the true ones.

    Parameters
    ----------
    data : MatrixLike
        The predictions, or a square table of counts.
    reference : VectorLike, optional
        The true classes.
    positive : str, optional
        The positive one of two classes. By default, the first level.
    dnn : Sequence[str], default ("Prediction", "Reference")
        The names of the table's dimensions.
    prevalence : float or Mapping[str, float] or VectorLike, optional
        The prevalence of the positive class, or of each class by name.
    mode : {"sens_spec", "prec_recall", "everything"}, default "sens_spec"
        Which rates are printed.

    Returns
    -------
    ConfusionMatrix
        The table and its statistics.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `caret::confusionMatrix`.

    Accuracy has the interval of Clopper and Pearson (1934), and kappa is Cohen's (1960).

    Examples
    --------
    >>> from rparity.base import factor
    >>> float(confusion_matrix(factor([0, 0, 1, 1]), factor([0, 1, 1, 1])).overall["Accuracy"])
    0.75
    """
    if mode not in _HIDDEN_BY_MODE:
        raise InputError(f"`mode` should be one of {format_names(_HIDDEN_BY_MODE)}, not {mode!r}")
    if reference is None:
        counts, levels = _read_table(data)
        dnn = [axis.name for axis in data.axes] if isinstance(data, pd.DataFrame) else ["", ""]
    else:
        counts, levels = _cross_tabulate(data, reference)
    if len(levels) < 2:
        raise InputError("there must be at least 2 factors levels in the data")
    if positive is not None and positive not in levels:
        raise InputError(f"positive argument must be character, one of {format_names(levels)}")
    rates = _compute_rates_by_class(counts, _read_prevalences(prevalence, levels))
    values, names = np.array(list(rates.values())), list(rates)
    if len(levels) == 2:
        positive = positive or levels[0]
        by_class = defer_field(make_series, values[:, levels.index(positive)], names)
    else:
        by_class = defer_field(make_frame, values.T, [f"Class: {level}" for level in levels], names)
    return ConfusionMatrix(
        positive=positive,
        table=defer_field(_label_counts, counts, levels, cast("tuple[str, ...]", tuple(dnn))),
        overall=defer_field(make_series, _compute_overall(counts), _OVERALL),
        by_class=by_class,
        mode=mode,
    )


def _label_counts(counts: Array, levels: tuple[str, ...], dnn: tuple[str, ...]) -> pd.DataFrame:
    return make_frame(counts, *(pd.Index(levels, name=name or None) for name in dnn))


def _read_table(data: Any) -> tuple[Array, tuple[str, ...]]:
    table = as_matrix(data, "data")
    size = len(table)
    if table.values.shape != (size, size):
        raise InputError("give a square table of counts, or both 'data' and 'reference'")
    if not (np.isfinite(table.values) & (table.values >= 0)).all():
        raise InputError("all entries of the table must be nonnegative and finite")
    levels = table.columns or tuple(chr(ord("A") + index) for index in range(size))
    if table.columns and table.rows is not None and tuple(map(str, table.rows)) != levels:
        raise InputError("the table must have the same classes in the same order on both sides")
    whole = (table.values % 1 == 0).all()
    return table.values.astype(int if whole else float), levels


def _cross_tabulate(data: Any, reference: Any) -> tuple[Array, tuple[str, ...]]:
    predicted, truth = as_vector(data, "data"), as_vector(reference, "reference")
    if not isinstance(predicted, Factor) or not isinstance(truth, Factor):
        raise InputError(
            "`data` and `reference` should be factors with the same levels; use base.factor"
        )
    require_same_length(data=predicted, reference=truth)
    if foreign := [level for level in predicted.levels if level not in truth.levels]:
        used = set(predicted.drop_unused().levels)
        if used & set(foreign) or len(predicted.levels) > len(truth.levels):
            raise InputError(
                f"the data have levels that the reference lacks: {format_names(foreign)}"
            )
        warn(
            "The data contains levels not found in the data, but they are empty and will be "
            f"dropped. They are {format_names(foreign)}."
        )
    if predicted.levels != truth.levels:
        warn("Levels are not in the same order for reference and data. Refactoring data to match.")
    side = len(truth.levels) + 1
    cells = (predicted.replace_levels(truth.levels).codes + 1) * side + truth.codes + 1
    return np.bincount(cells, minlength=side**2).reshape(side, side)[1:, 1:], truth.levels


def _read_prevalences(argument: Any, levels: tuple[str, ...]) -> Array | None:
    if argument is None:
        return None
    if len(levels) == 2:
        return np.full(2, as_number(argument, "prevalence"))
    if not isinstance(argument, Mapping | pd.Series) or set(argument.keys()) != set(levels):
        raise InputError(f"with >2 classes, prevalence must have the names {format_names(levels)}")
    return np.array([as_number(argument[level], "prevalence") for level in levels])


def _compute_rates_by_class(counts: Array, prevalence: Array | None) -> dict[str, Array]:
    """Compute the one-versus-rest rates of each class."""
    total, hits = counts.sum(), np.diagonal(counts)
    called, actual = counts.sum(axis=1), counts.sum(axis=0)
    sensitivity, precision = hits / actual, hits / called
    specificity = (total - actual - called + hits) / (total - actual)
    common = actual / total if prevalence is None else prevalence
    true_positive, false_positive = sensitivity * common, (1 - specificity) * (1 - common)
    true_negative, false_negative = specificity * (1 - common), (1 - sensitivity) * common
    return {
        "Sensitivity": sensitivity,
        "Specificity": specificity,
        "Pos Pred Value": true_positive / (true_positive + false_positive),
        "Neg Pred Value": true_negative / (true_negative + false_negative),
        "Precision": precision,
        "Recall": sensitivity,
        "F1": 2 * precision * sensitivity / (precision + sensitivity),
        "Prevalence": common,
        "Detection Rate": hits / total,
        "Detection Prevalence": called / total,
        "Balanced Accuracy": (sensitivity + specificity) / 2,
    }


def _compute_overall(counts: Array) -> list[float]:
    total, right = counts.sum(), np.trace(counts)
    accuracy, proportions = right / total, counts.sum(axis=0) / total
    by_chance = (counts.sum(axis=1) / total) @ proportions
    exact = [np.nan] * 4
    if total and right % 1 == 0 and total % 1 == 0:
        exact = [
            special.betaincinv(right, total - right + 1, 0.025) if right else 0,
            special.betaincinv(right + 1, total - right, 0.975) if right < total else 1,
            proportions.max(),
            special.betainc(right, total - right + 1, proportions.max()) if right else 1,
        ]
    return [accuracy, (accuracy - by_chance) / (1 - by_chance), *exact, _compute_mcnemar(counts)]


def _compute_mcnemar(counts: Array) -> float:
    """Return the p-value of symmetry, with a continuity correction for two classes."""
    upper = np.triu_indices(len(counts), 1)
    imbalance, discordant = np.abs(counts - counts.T)[upper], (counts + counts.T)[upper]
    if len(counts) == 2 and imbalance.any():
        imbalance = imbalance - 1
    return float(special.chdtrc(len(imbalance), (imbalance**2 / discordant).sum()))
