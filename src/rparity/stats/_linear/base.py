"""The base class of linear and generalised linear models."""

import functools
from typing import Any, TypedDict, cast

import numpy as np
import pandas as pd
lazy from matplotlib.figure import Figure

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array
from rparity._core.numerics.least_squares import LeastSquares, Solution
from rparity._core.printing.numbers import format_numbers
from rparity._core.printing.tables import lay_out_named
from rparity._core.results import declare_python_field, declare_r_field, defer_field
from rparity._formula import Design, ModelFrame
from rparity._models.likelihood import LogLik
from rparity._models.model_call import ModelCall
from rparity._models.term_scope import Selectable
from rparity._registry.ports import register_port
from rparity.errors import FitError, InputError
from rparity.stats._linear.inference import Inference, compute_wald_intervals
from rparity.stats._linear.labels import (
    get_factor_levels,
    get_na_action,
    label_padded_rows,
    label_rows,
    label_values,
)
from rparity.typing import VectorLike
lazy from rparity import plots

# As in R, a leverage above this threshold is rounded to 1.
_FULL_LEVERAGE = 1 - 1e-14


class LinearModel(Selectable, omits=("qr", "call", "terms", "model", "formula")):
    """Base class of models fitted by weighted or iteratively reweighted least squares.

    `_call` stores the arguments for refits, `_frame` is the model frame, `_design` is the design
    matrix, and `_problem` is the last least-squares problem. `_responses` holds the column names of
    a matrix response.
    """

    coefficients: pd.Series
    residuals: pd.Series
    fitted_values: pd.Series = declare_r_field("fitted.values")
    effects: pd.Series | None
    rank: int
    weights: pd.Series | None
    df_residual: int = declare_r_field("df.residual")
    offset: pd.Series | None
    contrasts: dict[str, Any] | None
    xlevels: dict[str, list[str]]
    na_action: pd.Series | None = declare_r_field("na.action", positions=True)
    x: pd.DataFrame | None
    y: pd.Series | None
    formula: str = declare_python_field()
    _frame: ModelFrame
    _design: Design
    _problem: LeastSquares
    _first_solution: Solution
    _coefficients: Array
    _fitted: Array
    _prior_weights: Array | None
    _responses: tuple[str, ...] | None

    @functools.cached_property
    def _solution(self) -> Solution:
        """Return the solution, refined to full precision, for standard errors and leverages."""
        return self._problem.refine_solution(self._first_solution)

    def _get_inference(self) -> Inference:
        raise NotImplementedError

    def log_lik(self) -> LogLik:
        """Return the log-likelihood.

        Returns
        -------
        LogLik
            The log-likelihood, with its `df` and `nobs`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("body_mass_g ~ bill_length_mm + sex", penguins())
        >>> result = fit.log_lik()
        """
        raise NotImplementedError

    @property
    def bic(self) -> float:
        """Return the Bayesian information criterion, as R's `BIC` does."""
        return self.log_lik().bic

    @register_port("stats::nobs.lm", "stats::nobs.glm")
    def nobs(self) -> int:
        """Return the number of fitted rows with nonzero weight.

        Returns
        -------
        int
            The row count.

        Notes
        -----
        Port of R's `stats::nobs.lm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("body_mass_g ~ bill_length_mm + sex", penguins())
        >>> result = fit.nobs()
        """
        return self.df_residual + self.rank

    @property
    def _edf(self) -> int:
        """Return the `edf` of R's `extractAIC`: the rank plus the number of zero-weight rows."""
        return len(self._frame) - self.df_residual

    @register_port("stats::fitted.default")
    def fitted(self) -> pd.Series:
        """Return `fitted_values`, padded with NaN for rows dropped by `na_action="exclude"`.

        Returns
        -------
        Series
            One value per row.

        Notes
        -----
        Port of R's `stats::fitted.default`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("body_mass_g ~ bill_length_mm + sex", penguins())
        >>> result = fit.fitted()
        """
        return cast("pd.Series", self._pad_rows(self._fitted))

    @register_port("stats::model.matrix.lm")
    def model_matrix(self) -> pd.DataFrame:
        """Return the design matrix.

        Returns
        -------
        DataFrame
            One column per coefficient.

        Notes
        -----
        Port of R's `stats::model.matrix.lm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("body_mass_g ~ bill_length_mm + sex", penguins())
        >>> result = fit.model_matrix()
        """
        return cast(
            "pd.DataFrame", label_rows(self._frame, self._design.values, self._design.columns)
        )

    @register_port("stats::confint.default")
    def confint_default(
        self, parm: str | int | VectorLike | None = None, level: float = 0.95
    ) -> pd.DataFrame:
        """Return Wald confidence intervals based on the normal distribution.

        Parameters
        ----------
        parm : str or int or VectorLike, optional
            The coefficients, by name or by position from 0. By default, all.
        level : float, default 0.95
            The confidence level.

        Returns
        -------
        DataFrame
            The lower and upper limit of each coefficient.

        Notes
        -----
        Port of R's `stats::confint.default`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("body_mass_g ~ bill_length_mm + sex", penguins())
        >>> result = fit.confint_default()
        """
        return self._compute_wald_intervals(np.inf, parm, level)

    @register_port("stats::hatvalues.lm")
    def hatvalues(self) -> pd.Series:
        """Return the diagonal of the weighted hat matrix, excluding zero-weight rows.

        Returns
        -------
        Series
            One value per row.

        Notes
        -----
        Port of R's `stats::hatvalues.lm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("body_mass_g ~ bill_length_mm + sex", penguins())
        >>> result = fit.hatvalues()
        """
        return cast("pd.Series", self._label_diagnostic(self._leverages, fill=0))

    def plot(self, fig: Figure | None = None, **options: Any) -> Figure:
        """Draw R's diagnostic plots; `options` are passed to `plots.diagnostics`.

        Parameters
        ----------
        fig : Figure, optional
            The figure to draw on. By default, a new one.
        **options : object
            Further arguments of the plot function.

        Returns
        -------
        Figure
            The figure that was drawn on.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("body_mass_g ~ bill_length_mm + sex", penguins())
        >>> fig = fit.plot()
        """
        return plots.diagnostics(self, fig=fig, **options)

    def _compute_wald_intervals(self, df: float, parm: Any, level: float) -> pd.DataFrame:
        inference = self._get_inference()
        errors = inference.standard_errors
        return compute_wald_intervals(inference.names, inference.estimates, errors, df, parm, level)

    @functools.cached_property
    def _leverages(self) -> Array:
        leverages = self._problem.compute_leverages(self._solution)
        return np.where(leverages > _FULL_LEVERAGE, 1.0, leverages)

    def _compute_leave_one_out_sigma(self, residuals: Array) -> Array:
        """Return each row's leave-one-out sigma; the last axis of `residuals` indexes the rows."""
        remaining = 1 - self._leverages
        squares = np.square(residuals)
        removed = np.where(remaining > 0, squares / remaining, 0)
        total = squares.sum(axis=-1, keepdims=True)
        sigmas: Array = np.sqrt((total - removed) / (self.df_residual - 1))
        return sigmas

    def _label_diagnostic(self, values: Array, fill: float = np.nan) -> Any:
        """Add row labels to the influence measure `values`, whose last axis indexes the rows."""
        finite = np.where(np.isinf(values), np.nan, values).T
        result = label_padded_rows(self._frame, finite, self._responses, fill)
        if self._prior_weights is None or self._prior_weights.all():
            return result
        return result[label_padded_rows(self._frame, self._prior_weights).to_numpy() != 0]

    def _pad_rows(self, values: Array) -> Any:
        return label_padded_rows(self._frame, values, self._responses)

    def _print_coefficients(self) -> str:
        cells = format_numbers(self.coefficients, 4)
        return f"Coefficients:\n{lay_out_named(self._design.columns, cells, gap=2)}"

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Coefficients": self.coefficients}


class SharedFields(TypedDict):
    coefficients: pd.Series
    fitted_values: pd.Series
    offset: pd.Series | None
    contrasts: dict[str, Any] | None
    xlevels: dict[str, list[str]]
    na_action: pd.Series | None
    x: pd.DataFrame | None
    formula: str
    _call: ModelCall
    _frame: ModelFrame
    _design: Design
    _coefficients: Array
    _fitted: Array
    _responses: tuple[str, ...] | None


def make_shared_fields(
    call: ModelCall,
    frame: ModelFrame,
    design: Design,
    estimates: Array,
    fitted: Array,
    responses: tuple[str, ...] | None = None,
) -> SharedFields:
    """Return the fields that `Lm` and `Glm` compute in the same way."""
    x = design.values if call.arguments.get("x") else None
    return {
        "coefficients": defer_field(label_values, estimates, design.columns, responses),
        "fitted_values": defer_field(label_rows, frame, fitted, responses),
        "offset": defer_field(label_rows, frame, frame.offset),
        "contrasts": dict(design.contrasts) if design.contrasts and design.columns else None,
        "xlevels": get_factor_levels(frame),
        "na_action": defer_field(get_na_action, frame),
        "x": defer_field(label_rows, frame, x, design.columns),
        "formula": frame.terms.formula,
        "_call": call,
        "_frame": frame,
        "_design": design,
        "_coefficients": np.where(np.isnan(estimates), 0, estimates),
        "_fitted": fitted,
        "_responses": responses,
    }


def require_rows(frame: ModelFrame) -> None:
    """Raise `InputError` if `frame` is empty, a weight is negative or NaN, or all weights are 0."""
    if not len(frame):
        cause = "each has a missing value" if len(frame.all_rows) else "there are no rows"
        raise InputError(f"0 (non-NA) cases: {cause}")
    if frame.weights is not None and not (frame.weights >= 0).all():
        row = frame.rows[int(np.argmin(frame.weights >= 0))]
        raise InputError(f"missing or negative weights not allowed, first in row {row}")
    if frame.weights is not None and not frame.weights.any():
        raise InputError("no observations informative: every weight is zero")


def reject_singular(design: Design, solution: Solution) -> None:
    if solution.aliased.any():
        aliased = format_names(design.columns[index] for index in np.flatnonzero(solution.aliased))
        raise FitError(f"singular fit encountered: {aliased} can be made from earlier columns")
