"""A fitted linear model and its methods."""

import math
from typing import Any, Literal, cast

import numpy as np
import pandas as pd

from rparity._core.conditions import match_arg, warn
from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_number, as_numbers
from rparity._formula.evaluation import Scope
from rparity._formula.parser import parse
from rparity._models.families import compute_normal_log_likelihood
from rparity._models.likelihood import LogLik, compute_normal_deviance
from rparity._models.step_path import Stepped
from rparity._models.term_scope import Selectable, TermChanges, TermTests
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.stats._linear.anova import compute_lm_anova
from rparity.stats._linear.base import LinearModel
from rparity.stats._linear.inference import (
    Inference,
    compute_t_quantiles,
    compute_tail_probabilities,
)
from rparity.stats._linear.prediction import Prediction, Predictor
from rparity.stats._linear.summary import LmSummary, summarise_lm
from rparity.stats._linear.term_tests import compute_lm_term_tests
from rparity.typing import FrameLike, MatrixLike, NaAction, RowValues, VectorLike

_RESIDUAL_TYPES = ("working", "response", "deviance", "pearson", "partial")


class Lm(LinearModel, r_class="lm"):
    """The result of `lm`.

    Attributes
    ----------
    coefficients : Series
        The estimates. Aliased ones are NaN.
    residuals : Series
        The response minus the fitted values.
    fitted_values : Series
        The fitted means.
    effects : Series or None
        Q'y, from the QR decomposition.
    rank : int
        The rank of the design matrix.
    weights : Series or None
        The weights of the last least-squares fit.
    df_residual : int
        The residual degrees of freedom.
    offset : Series or None
        The sum of all offsets.
    contrasts : dict[str, object] or None
        The coding of each factor.
    xlevels : dict[str, list[str]]
        The levels of each factor.
    na_action : Series or None
        The positions of the dropped rows.
    x : DataFrame or None
        The design matrix, if requested.
    y : Series or None
        The response, if requested.
    formula : str
        The model formula.
    assign : ndarray or None
        Each column's term from 1, and 0 for the intercept.
    """

    assign: Array | None
    _residuals: Array

    @property
    def _weighted_residuals(self) -> Array:
        """Return the weighted residuals, transposed so that a matrix response broadcasts by row."""
        roots = self._problem.roots
        if roots is None:
            return self._residuals.T
        # The residual of a zero-weight row may be infinite, and inf * 0 is NaN.
        return np.where(roots == 0, 0, self._residuals.T * roots)

    @property
    def _squares(self) -> Any:
        residuals = self._weighted_residuals
        return np.einsum("...i,...i->...", residuals, residuals)

    @property
    def _counted_squares(self) -> Any:
        """Return the residual sum of squares without zero-weight rows, which may be infinite."""
        weights = self._prior_weights
        if weights is None or weights.all():
            return self._squares
        return weights[weights > 0] @ self._residuals[weights > 0] ** 2

    @property
    def _variance(self) -> Any:
        return self._squares / self.df_residual

    @property
    def deviance(self) -> Any:
        """Return the weighted residual sum of squares."""
        return float(self._counted_squares)

    @property
    def aic(self) -> float:
        """Return Akaike's information criterion, as R's `AIC` does."""
        return self.log_lik().aic

    def _get_inference(self) -> Inference:
        offset, variance = self._frame.offset, float(self._variance)
        explained = self._fitted if offset is None else self._fitted - offset
        if variance < 1e-30 * (explained @ explained) / len(explained):
            warn("essentially perfect fit: summary may be unreliable")
        estimates = np.where(self._solution.aliased, np.nan, self._coefficients)
        return Inference(
            self._design.columns, estimates, self._solution, variance, self.df_residual
        )

    @register_port("stats::summary.lm")
    def summary(self, correlation: bool = False, symbolic_cor: bool = False) -> Any:
        """Return the t tests of the coefficients, R-squared and the overall F test.

        Parameters
        ----------
        correlation : bool, default False
            Whether to include the correlations of the coefficients.
        symbolic_cor : bool, default False
            Whether to print those correlations as symbols.

        Returns
        -------
        object
            The summary, whose repr has R's layout.

        Notes
        -----
        Port of R's `stats::summary.lm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("body_mass_g ~ bill_length_mm + sex", penguins())
        >>> result = fit.summary()
        """
        return self._build_summary(correlation, symbolic_cor)

    def _build_summary(self, correlation: bool = False, symbolic_cor: bool = False) -> LmSummary:
        residuals = self._weighted_residuals
        return summarise_lm(
            self._get_inference(), self._frame, self._fitted, residuals, correlation, symbolic_cor
        )

    @register_port("stats::vcov.lm")
    def vcov(self, complete: bool = True) -> pd.DataFrame:
        """Return the covariance matrix of the coefficients.

        Parameters
        ----------
        complete : bool, default True
            Whether to keep aliased coefficients, as NaN.

        Returns
        -------
        DataFrame
            The covariance matrix.

        Notes
        -----
        Port of R's `stats::vcov.lm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("body_mass_g ~ bill_length_mm + sex", penguins())
        >>> result = fit.vcov()
        """
        inference = self._get_inference()
        return inference.compute_covariance(inference.dispersion, complete)

    @register_port("stats::confint.lm")
    def confint(
        self, parm: str | int | VectorLike | None = None, level: float = 0.95
    ) -> pd.DataFrame:
        """Return confidence intervals for the coefficients, based on the t distribution.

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
        Port of R's `stats::confint.lm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("body_mass_g ~ bill_length_mm + sex", penguins())
        >>> result = fit.confint()
        """
        return self._compute_wald_intervals(self.df_residual, parm, level)

    @register_port("stats::logLik.lm")
    def log_lik(self, reml: bool = False) -> LogLik:
        """Return the normal log-likelihood; its `df` includes sigma.

        Parameters
        ----------
        reml : bool, default False
            Whether to return the restricted log-likelihood.

        Returns
        -------
        LogLik
            The log-likelihood, with its `df` and `nobs`.

        Notes
        -----
        Port of R's `stats::logLik.lm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("body_mass_g ~ bill_length_mm + sex", penguins())
        >>> result = fit.log_lik()
        """
        weights = np.ones(self.nobs()) if self._prior_weights is None else self._prior_weights
        dropped = self.rank if reml else 0
        value = compute_normal_log_likelihood(self._counted_squares, weights[weights > 0], dropped)
        if reml:
            value -= np.log(np.abs(np.diagonal(self._solution.qr.r))).sum()
        return LogLik(value, self.rank + 1, self.nobs() - dropped)

    @register_port("stats::anova.lm")
    def anova(
        self,
        *others: Selectable,
        scale: float = 0,
        test: Literal["F", "Chisq", "LRT", "Cp"] | None = "F",
    ) -> pd.DataFrame:
        """Test the terms sequentially, or each fit against the one before.

        Parameters
        ----------
        *others : Selectable
            Further fits to compare.
        scale : float, default 0
            The known variance. 0 takes that of the largest model.
        test : {"F", "Chisq", "LRT", "Cp"}, default "F"
            The test between fits.

        Returns
        -------
        DataFrame
            One row per term or model.

        Notes
        -----
        Port of R's `stats::anova.lm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("body_mass_g ~ bill_length_mm + sex", penguins())
        >>> result = fit.anova()
        """
        return compute_lm_anova(self, others, scale, test)

    @property
    def _is_essentially_perfect(self) -> bool:
        roots = self._problem.roots
        fitted = self._fitted if roots is None else self._fitted * roots
        return bool(self._squares < 1e-10 * (fitted @ fitted))

    def _extract_aic(self, scale: float, k: float) -> tuple[float, float]:
        lack_of_fit = compute_normal_deviance(self._squares, len(self._frame), scale)
        return self._edf, float(lack_of_fit + k * self._edf)

    def _try_terms(self, changes: TermChanges) -> TermTests:
        return compute_lm_term_tests(self, changes)

    @register_port("stats::residuals.lm")
    def resid(
        self, type: Literal["working", "response", "deviance", "pearson", "partial"] = "working"
    ) -> Any:
        """Return the residuals: "deviance" and "pearson" are weighted; "partial" adds each term.

        Parameters
        ----------
        type : {"working", "response", "deviance", "pearson", "partial"}, default "working"
            The type of residual.

        Returns
        -------
        object
            One residual per row; one column per term for "partial".

        Notes
        -----
        Port of R's `stats::residuals.lm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("body_mass_g ~ bill_length_mm + sex", penguins())
        >>> result = fit.resid()
        """
        kind = match_arg(type, _RESIDUAL_TYPES, "type")
        if kind == "partial":
            terms = Predictor.from_model(self, None, by_term=True)
            return terms.label_fit(terms.compute_values() + self._residuals[:, None])
        weighted = kind in ("deviance", "pearson")
        return self._pad_rows(self._weighted_residuals.T if weighted else self._residuals)

    @register_port("stats::rstandard.lm")
    def rstandard(self, type: Literal["sd.1", "predictive"] = "sd.1") -> pd.Series:
        """Return the standardised residuals, or the leave-one-out errors for "predictive".

        Parameters
        ----------
        type : {"sd.1", "predictive"}, default "sd.1"
            The type of residual.

        Returns
        -------
        Series
            One value per row.

        Notes
        -----
        Port of R's `stats::rstandard.lm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("body_mass_g ~ bill_length_mm + sex", penguins())
        >>> result = fit.rstandard()
        """
        remaining = 1 - self._leverages
        if match_arg(type, ("sd.1", "predictive"), "type") == "predictive":
            return cast("pd.Series", self._label_diagnostic(self._weighted_residuals / remaining))
        variances = np.multiply.outer(self._variance, remaining)
        return cast(
            "pd.Series", self._label_diagnostic(self._weighted_residuals / np.sqrt(variances))
        )

    @register_port("stats::rstudent.lm")
    def rstudent(self) -> pd.Series:
        """Return the residuals divided by their leave-one-out standard errors.

        Returns
        -------
        Series
            One value per row.

        Notes
        -----
        Port of R's `stats::rstudent.lm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("body_mass_g ~ bill_length_mm + sex", penguins())
        >>> result = fit.rstudent()
        """
        residuals = self._weighted_residuals
        errors = self._compute_leave_one_out_sigma(residuals) * np.sqrt(1 - self._leverages)
        return cast("pd.Series", self._label_diagnostic(residuals / errors))

    @register_port("stats::cooks.distance.lm")
    def cooks_distance(self) -> pd.Series:
        """Return Cook's (1977) distances, e^2 h / (p s^2 (1 - h)^2).

        Returns
        -------
        Series
            One value per row.

        Notes
        -----
        Port of R's `stats::cooks.distance.lm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("body_mass_g ~ bill_length_mm + sex", penguins())
        >>> result = fit.cooks_distance()
        """
        leverages = self._leverages
        scale = np.multiply.outer(self._variance, self.rank * np.square(1 - leverages))
        return cast(
            "pd.Series",
            self._label_diagnostic(np.square(self._weighted_residuals) * leverages / scale),
        )

    @register_port("broom::tidy.lm")
    def tidy(
        self, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
    ) -> pd.DataFrame:
        """Return a table with one row per coefficient, including aliased coefficients.

        Parameters
        ----------
        conf_int : bool, default False
            Whether to add confidence intervals.
        conf_level : float, default 0.95
            The confidence level of the intervals.
        exponentiate : bool, default False
            Whether to exponentiate the estimates and their intervals.

        Returns
        -------
        DataFrame
            The table under broom's column names.

        Notes
        -----
        Port of R's `broom::tidy.lm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("body_mass_g ~ bill_length_mm + sex", penguins())
        >>> result = fit.tidy()
        """
        limits = self.confint(level=conf_level) if conf_int else None
        return self._get_inference().tidy(limits, exponentiate)

    @register_port("broom::glance.lm")
    def glance(self) -> pd.DataFrame:
        """Return the fit statistics as a one-row table.

        Returns
        -------
        DataFrame
            One row of fit statistics under broom's column names.

        Notes
        -----
        Port of R's `broom::glance.lm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("body_mass_g ~ bill_length_mm + sex", penguins())
        >>> result = fit.glance()
        """
        summary, likelihood = self._build_summary(), self.log_lik()
        statistic, df, _ = [math.nan] * 3 if summary.fstatistic is None else summary.fstatistic
        row = {
            "r.squared": summary.r_squared,
            "adj.r.squared": summary.adj_r_squared,
            "sigma": summary.sigma,
            "statistic": statistic,
            "p.value": summary.p_value,
            "df": df,
            "logLik": float(likelihood),
            "AIC": likelihood.aic,
            "BIC": likelihood.bic,
            "deviance": self.deviance,
            "df.residual": self.df_residual,
            "nobs": self.nobs(),
        }
        return pd.DataFrame([row])

    @register_port("stats::predict.lm")
    def predict(
        self,
        newdata: FrameLike | MatrixLike | None = None,
        se_fit: bool = False,
        scale: float | None = None,
        df: float = math.inf,
        interval: Literal["none", "confidence", "prediction"] = "none",
        level: float = 0.95,
        type: Literal["response", "terms"] = "response",
        terms: str | int | VectorLike | None = None,
        na_action: NaAction = "na.pass",
        pred_var: float | VectorLike | None = None,
        weights: float | RowValues | None = None,
        rankdeficient: Literal["warnif", "simple", "non-estim", "NA", "NAwarn"] = "warnif",
        tol: float = 1e-6,
        verbose: bool = False,
    ) -> Any:
        """Predict the response, with optional standard errors and intervals.

        Parameters
        ----------
        newdata : FrameLike or MatrixLike, optional
            The rows to predict. By default, the training rows.
        se_fit : bool, default False
            Whether to return a `Prediction` with standard errors.
        scale : float, optional
            The known residual standard deviation.
        df : float, default inf
            The degrees of freedom of `scale`.
        interval : {"none", "confidence", "prediction"}, default "none"
            The type of interval.
        level : float, default 0.95
            The confidence level.
        type : {"response", "terms"}, default "response"
            Whether to predict the response or each term.
        terms : str or int or VectorLike, optional
            The terms to predict for `type="terms"`. By default, all.
        na_action : NaAction, default "na.pass"
            How to treat rows with missing values: drop them ("na.omit", "na.exclude"), raise
            ("na.fail") or keep them ("na.pass").
        pred_var : float or VectorLike, optional
            The variance of a new observation.
        weights : float or RowValues, optional
            Divisors of the residual variance of a new observation: values, or "~ expression".
        rankdeficient : {"warnif", "simple", "non-estim", "NA", "NAwarn"}, default "warnif"
            How to treat rows that a rank-deficient fit cannot estimate.
        tol : float, default 1e-06
            The tolerance that detects such rows.
        verbose : bool, default False
            Accepted as in R. Nothing is printed.

        Returns
        -------
        object
            A Series; a frame of fit, lwr and upr with an interval; a frame with a column per term;
            or a `Prediction` with `se_fit` or intervals by term.

        Notes
        -----
        Port of R's `stats::predict.lm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("body_mass_g ~ bill_length_mm + sex", penguins())
        >>> result = fit.predict()
        """
        interval = match_arg(interval, ("none", "confidence", "prediction"), "interval")
        by_term = match_arg(type, ("response", "terms"), "type") == "terms"
        rows = Predictor.from_model(
            self,
            newdata,
            na_action,
            by_term=by_term,
            terms=terms,
            rankdeficient=rankdeficient,
            tol=tol,
        )
        values = rows.compute_values()
        if not se_fit and interval == "none":
            return rows.label_fit(values)
        variance = self._variance if scale is None else as_number(scale, "scale") ** 2
        df = self.df_residual if scale is None else as_number(df, "df")
        variances = variance * rows.compute_unscaled_variances()
        lower = upper = None
        if interval == "none":
            fit = rows.label_fit(values)
        else:
            spread = variances
            if interval == "prediction":
                noise = self._compute_prediction_variance(
                    rows, newdata, variance, pred_var, weights
                )
                spread = (variances.T + noise).T
            bound = -compute_t_quantiles(compute_tail_probabilities(level), df)[0] * np.sqrt(spread)
            bounded = [values, values - bound, values + bound]
            if by_term:
                fit, lower, upper = map(rows.label_fit, bounded)
            else:
                fit = rows.label_fit(np.column_stack(bounded), ["fit", "lwr", "upr"])
        if not se_fit and not by_term:
            return fit
        errors, sigma = rows.label(np.sqrt(variances)), math.sqrt(variance)
        return Prediction(fit=fit, se_fit=errors, lwr=lower, upr=upper, df=df, residual_scale=sigma)

    def _compute_prediction_variance(
        self, rows: Predictor, newdata: Any, variance: float, pred_var: Any, weights: Any
    ) -> Array:
        weighted = weights is None and self._prior_weights is not None
        if not rows.is_new:
            warn("predictions on current data refer to _future_ responses")
            if weighted:
                weights = self._prior_weights
                warn(
                    "assuming prediction variance inversely proportional "
                    "to weights used for fitting"
                )
        elif weighted and pred_var is None:
            warn("Assuming constant prediction variance even though model fit is weighted")
        if isinstance(weights, str):
            weights = _evaluate_weights(weights, rows, newdata)
        if pred_var is not None:
            variances = as_numbers(pred_var, "pred_var")
        else:
            variances = variance / as_numbers(1 if weights is None else weights, "weights")
        if len(variances) not in (1, len(rows.x)):
            raise InputError(
                f"'pred_var' or 'weights' has {len(variances)} values for {len(rows.x)} rows"
            )
        return variances

    def __repr__(self) -> str:
        return self._print_coefficients() if self._design.columns else "No coefficients"


def _evaluate_weights(expression: str, rows: Predictor, newdata: Any) -> Array:
    """Evaluate `expression`, a column name or a one-sided formula, on the prediction rows."""
    frame = rows.frame
    if not rows.is_new:
        newdata = dict(zip(frame.terms.variable_names, frame.values, strict=True))
    scope = Scope(newdata, rows.model._call.arguments.get("env"))
    if expression in scope:
        weights = as_numbers(scope.look_up(expression), "weights")
    else:
        weights = as_numbers(scope.evaluate(parse(expression.strip().lstrip("~"))), "weights")
    return weights[frame.kept] if len(weights) == len(frame.all_rows) else weights


class SteppedLm(Lm, Stepped):
    """The final `Lm` of a stepwise search, with its path.

    Attributes
    ----------
    anova : StepPath
        The steps of the search. Calling it gives the analysis of variance.
    keep : DataFrame or None
        The values that the `keep` function returned.
    """
