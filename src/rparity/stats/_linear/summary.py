"""`summary` of a linear model, and the parts of its layout that glm shares."""

import math
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array, is_default_index
from rparity._core.numerics.arithmetic import round_as_r
from rparity._core.numerics.tail_areas import compute_f_area
from rparity._core.printing.coefficients import (
    align_right,
    format_p_values,
    print_coefficients,
    zap_small,
)
from rparity._core.printing.numbers import format_number, format_numbers
from rparity._core.printing.tables import lay_out_named, lay_out_table
from rparity._core.results import Result, declare_r_field, defer_field
from rparity._formula import ModelFrame
from rparity.errors import UnsupportedError
from rparity.stats._linear.inference import Inference
from rparity.stats._linear.labels import (
    format_omission_note,
    get_na_action,
    label_rows,
    label_values,
)

DIGITS = 4


class ModelSummary(Result, omits=("call", "terms")):
    """The fields that the summaries of `Lm` and `Glm` share.

    Attributes
    ----------
    coefficients : DataFrame
        The estimates, standard errors, test statistics and p-values.
    aliased : Series
        Which coefficients are aliased.
    df : tuple[int, int, int]
        The rank, the residual degrees of freedom and the number of columns.
    cov_unscaled : DataFrame
        The covariance of the coefficients for a dispersion of 1.
    correlation : DataFrame or None
        The correlations of the coefficients, if requested.
    symbolic_cor : bool or None
        Whether the correlations print as symbols.
    na_action : Series or None
        The positions of the dropped rows.
    """

    coefficients: pd.DataFrame
    aliased: pd.Series
    df: tuple[int, int, int]
    cov_unscaled: pd.DataFrame = declare_r_field("cov.unscaled")
    correlation: pd.DataFrame | None
    symbolic_cor: bool | None = declare_r_field("symbolic.cor")
    na_action: pd.Series | None = declare_r_field("na.action", positions=True)
    _inference: Inference
    _omissions: str

    def _format_coefficient_lines(self) -> list[str]:
        rank, _, count = self.df
        if not count:
            return ["No Coefficients"]
        singular = f" ({count - rank} not defined because of singularities)" * (rank < count)
        table = self._inference.build_table(complete=True)
        undefined = ~self._inference.solution.aliased
        return [f"Coefficients:{singular}", print_coefficients(table, DIGITS, undefined=undefined)]

    def _format_omission_lines(self) -> list[str]:
        return [f"  ({self._omissions})"] if self._omissions else []

    def _format_correlation_lines(self) -> list[str]:
        if self.correlation is None or len(self.correlation) < 2:
            return []
        names, values = list(self.correlation), self.correlation.to_numpy()
        texts = format_numbers(round_as_r(values, 2).ravel(), DIGITS, nsmall=2)
        cells = np.reshape(align_right(texts), values.shape)
        lower = np.where(np.tri(len(names), k=-1, dtype=bool), cells, "")[1:, :-1]
        table = lay_out_table(
            [*map(str, names[1:])], [*map(str, names[:-1])], lower.T.tolist(), right=False
        )
        return ["", "Correlation of Coefficients:", table]

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Coefficients": self.coefficients}


def make_summary_fields(
    inference: Inference, frame: ModelFrame, df_residual: int, correlation: bool, symbolic: bool
) -> dict[str, Any]:
    """Return the constructor arguments of `ModelSummary`."""
    if symbolic:
        raise UnsupportedError("symbolic_cor=True is not supported; read .correlation instead")
    solution = inference.solution
    correlated = correlation and solution.rank > 0
    return {
        "coefficients": defer_field(inference.build_table),
        "aliased": defer_field(label_values, solution.aliased, inference.names),
        "df": (solution.rank, df_residual, len(inference.names)),
        "cov_unscaled": defer_field(inference.compute_covariance, 1),
        "correlation": inference.compute_correlation() if correlated else None,
        "symbolic_cor": False if correlated else None,
        "na_action": defer_field(get_na_action, frame),
        "_inference": inference,
        "_omissions": format_omission_note(frame),
    }


def format_significant(value: float, digits: int = DIGITS, missing: str = "NaN") -> str:
    """Format `value` like R's `format(signif(value, digits))`; return `missing` for NaN."""
    return missing if math.isnan(value) else format_number(float(f"{value:.{digits}g}"))


class LmSummary(ModelSummary, r_class="summary.lm"):
    """The result of `Lm.summary`.

    Attributes
    ----------
    residuals : Series
        The weighted residuals.
    weights : Series or None
        The prior weights.
    sigma : float
        The residual standard error.
    r_squared : float
        The proportion of variance explained.
    adj_r_squared : float
        `r_squared`, adjusted for the number of coefficients.
    fstatistic : Series or None
        The overall F statistic and its two degrees of freedom.
    """

    residuals: pd.Series
    weights: pd.Series | None
    sigma: float
    r_squared: float = declare_r_field("r.squared")
    adj_r_squared: float = declare_r_field("adj.r.squared")
    fstatistic: pd.Series | None
    _counts_rows: bool

    @property
    def p_value(self) -> float:
        """Return the p-value of the overall F test, or NaN if `fstatistic` is None."""
        if self.fstatistic is None:
            return math.nan
        return float(compute_f_area(*self.fstatistic))

    def __repr__(self) -> str:
        weighted = self.weights is not None and self.weights.nunique() > 1
        sigma = format_significant(self.sigma)
        return "\n".join(
            [
                "Weighted Residuals:" if weighted else "Residuals:",
                self._print_residuals(),
                "",
                *self._format_coefficient_lines(),
                "",
                f"Residual standard error: {sigma} on {self.df[1]} degrees of freedom",
                *self._format_omission_lines(),
                *self._test_lines(),
                *self._format_correlation_lines(),
            ]
        )

    def _print_residuals(self) -> str:
        rank, df_residual, _ = self.df
        if not df_residual:
            return f"ALL {rank} residuals are 0: no residual degrees of freedom!"
        if df_residual <= 5:
            rows = self.residuals.index + 1 if self._counts_rows else self.residuals.index
            return lay_out_named(list(map(str, rows)), format_numbers(self.residuals, DIGITS))
        quartiles = zap_small(np.quantile(self.residuals, np.linspace(0, 1, 5)), DIGITS + 1)
        names = ["Min", "1Q", "Median", "3Q", "Max"]
        return lay_out_named(names, format_numbers(quartiles, DIGITS))

    def _test_lines(self) -> list[str]:
        if self.fstatistic is None:
            return []
        value, numerator, denominator = self.fstatistic
        return [
            f"Multiple R-squared:  {_format_c_style(self.r_squared)},\t"
            f"Adjusted R-squared:  {_format_c_style(self.adj_r_squared)} ",
            f"F-statistic: {_format_c_style(value)} on {numerator:.0f} and {denominator:.0f} DF,  "
            f"p-value: {format_p_values(self.p_value, DIGITS)[0]}",
        ]


def _format_c_style(value: float) -> str:
    """Format `value` like R's `formatC(value, digits = 4)`."""
    return f"{value:{DIGITS + 1}.{DIGITS}g}".replace("nan", "NaN").replace("inf", "Inf")


def summarise_lm(
    inference: Inference,
    frame: ModelFrame,
    fitted: Array,
    weighted_residuals: Array,
    correlation: bool,
    symbolic_cor: bool,
) -> LmSummary:
    df_residual, intercept = int(inference.df), frame.terms.intercept
    df_model = inference.solution.rank - intercept
    r_squared = adjusted = 0.0
    fstatistic = None
    if df_model > 0:
        explained = fitted if frame.offset is None else fitted - frame.offset
        if intercept:  # without an intercept, R-squared is uncentred
            explained = explained - np.average(explained, weights=frame.weights)
        squares = explained @ (explained if frame.weights is None else frame.weights * explained)
        r_squared = squares / (squares + weighted_residuals @ weighted_residuals)
        adjusted = 1 - (1 - r_squared) * np.divide(df_residual + df_model, df_residual)
        test = np.array([squares / df_model / inference.dispersion, df_model, df_residual])
        fstatistic = defer_field(label_values, test, ("value", "numdf", "dendf"))
    return LmSummary(
        residuals=defer_field(label_rows, frame, weighted_residuals),
        weights=defer_field(label_rows, frame, frame.weights),
        sigma=math.sqrt(inference.dispersion),
        r_squared=float(r_squared),
        adj_r_squared=float(adjusted),
        fstatistic=fstatistic,
        _counts_rows=defer_field(is_default_index, frame.all_rows),
        **make_summary_fields(inference, frame, df_residual, correlation, symbolic_cor),
    )


class ByResponse(dict[str, Any]):
    """One result for each column of a matrix response, printed as R's `listof`."""

    def __repr__(self) -> str:
        return "\n\n".join(f"{name} :\n{result!r}" for name, result in self.items())
