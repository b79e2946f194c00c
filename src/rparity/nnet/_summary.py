"""Standard errors, tests and intervals of a multinomial model."""

from typing import Any

import numpy as np
import pandas as pd
lazy from scipy.special import ndtr, ndtri

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_number
from rparity._core.printing.numbers import format_number, format_numbers
from rparity._core.printing.tables import lay_out_table, print_table
from rparity._core.results import Result, declare_python_field, declare_r_field
from rparity.errors import InputError
from rparity.nnet._solution import Solution

NETWORK = ("n", "nunits", "nconn", "conn", "nsunits", "entropy", "softmax", "censored", "terms")
_FIT = (
    *("decay", "value", "wts", "convergence", "fitted.values", "residuals", "lev", "weights"),
    *("rank", "lab", "coefnames", "vcoefnames", "na.action", "contrasts", "xlevels", "Hessian"),
)


class MultinomSummary(Result, r_class="summary.multinom", omits=(*NETWORK, *_FIT)):
    """The result of `Multinom.summary`.

    Attributes
    ----------
    coefficients : DataFrame
        One row per class but the first.
    standard_errors : DataFrame
        The standard errors of the coefficients.
    wald_ratios : DataFrame or None
        The coefficients divided by their standard errors, if requested.
    correlation : DataFrame or None
        The correlations of the coefficients, if requested.
    deviance : float
        The residual deviance.
    edf : int
        The effective number of coefficients.
    aic : float
        Akaike's information criterion.
    is_binomial : bool
        Whether there are two classes.
    digits : int
        The number of digits to print.
    p_values : DataFrame
        The two-sided Wald p-values.
    """

    coefficients: pd.DataFrame
    standard_errors: pd.DataFrame = declare_r_field("standard.errors")
    wald_ratios: pd.DataFrame | None = declare_r_field("Wald.ratios")
    correlation: pd.DataFrame | None
    deviance: float
    edf: int
    aic: float = declare_r_field("AIC")
    is_binomial: bool = declare_r_field("is.binomial")
    digits: int
    p_values: pd.DataFrame = declare_python_field()

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        tables = {"Coefficients": self.coefficients, "Std. Errors": self.standard_errors}
        if self.wald_ratios is not None:
            tables["Value/SE (Wald statistics)"] = self.wald_ratios
        return {**tables}

    def __repr__(self) -> str:
        tables = self._get_html_tables()
        if self.is_binomial:
            short = {"Coefficients": "Values", "Value/SE (Wald statistics)": "Value/SE"}
            columns = {
                short.get(name, name.replace("Errors", "Err.")): table.iloc[0]
                for name, table in tables.items()
            }
            tables = {"Coefficients": pd.DataFrame(columns)}
        parts = [
            f"{name}:\n{print_table(pd.DataFrame(table), self.digits)}"
            for name, table in tables.items()
        ]
        parts.append(fit_lines(self.deviance, self.aic))
        if self.correlation is not None and len(self.correlation) > 1:
            parts.append(f"Correlation of Coefficients:\n{self._format_triangle(self.correlation)}")
        return "\n\n".join(parts)

    def _format_triangle(self, correlation: pd.DataFrame) -> str:
        labels, values = list(correlation.index), correlation.to_numpy().round(self.digits)
        below = [values[column + 1 :, column] for column in range(len(labels) - 1)]
        texts = format_numbers(np.concatenate(below))
        if len(texts) == 1:
            return f"[1] {texts[0]}"
        cells = (text.rjust(max(map(len, texts))) for text in texts)
        columns = [[""] * n + [next(cells) for _ in part] for n, part in enumerate(below)]
        return lay_out_table(labels[1:], labels[:-1], columns, right=False)


def fit_lines(deviance: float, aic: float) -> str:
    return f"Residual Deviance: {format_number(deviance)} \nAIC: {format_number(aic)} "


def summarise_fit(
    fit: Solution, covariance: Array, correlation: bool, digits: int, wald_ratios: bool
) -> MultinomSummary:
    errors = _compute_standard_errors(covariance)
    return MultinomSummary(
        coefficients=fit.label_by_class(fit.point),
        standard_errors=fit.label_by_class(errors),
        wald_ratios=fit.label_by_class(fit.point / errors) if wald_ratios else None,
        correlation=fit.label_by_pair(covariance / np.outer(errors, errors))
        if correlation
        else None,
        deviance=fit.deviance,
        edf=fit.get_edf(),
        aic=fit.get_aic(),
        is_binomial=fit.layout.logistic,
        digits=digits,
        p_values=fit.label_by_class(_compute_p_values(fit.point / errors)),
    )


def build_coefficient_table(
    fit: Solution, covariance: Array, level: float | None, exponentiate: bool
) -> pd.DataFrame:
    errors = _compute_standard_errors(covariance)
    classes = ["1"] if fit.layout.logistic else fit.layout.classes[1:]
    transform = np.exp if exponentiate else np.copy
    columns: dict[str, Any] = {
        "y.level": np.repeat(classes, len(fit.names)),
        "term": list(fit.names) * len(classes),
        "estimate": transform(fit.point),
        "std.error": errors,
        "statistic": fit.point / errors,
        "p.value": _compute_p_values(fit.point / errors),
    }
    if level is not None:
        columns["conf.low"], columns["conf.high"] = transform(
            compute_wald_intervals(fit, covariance, level).to_numpy().T
        )
    return pd.DataFrame(columns)


def compute_wald_intervals(fit: Solution, covariance: Array, level: float) -> pd.DataFrame:
    if not 0 <= as_number(level, "level") <= 1:
        raise InputError(f"'level' must lie between 0 and 1, not {level!r}")
    tails = np.array([(1 - level) / 2, 1 - (1 - level) / 2])
    headers = [f"{format_number(round(100 * tail, 1))} %" for tail in tails]
    limits = fit.point[:, None] + _compute_standard_errors(covariance)[:, None] * ndtri(tails)
    return pd.DataFrame(limits, index=fit.labels, columns=headers)


def _compute_standard_errors(covariance: Array) -> Array:
    variances = np.diagonal(covariance)
    if (is_negative := variances < 0).any():
        warn(f"NaNs produced: rounding left {is_negative.sum()} of the variances below zero")
    return np.asarray(np.sqrt(variances))


def _compute_p_values(statistics: Array) -> Array:
    return np.asarray(2 * ndtr(-np.abs(statistics)))
