"""A fitted generalised linear model and its methods."""

import math
from typing import Any, Literal, cast

import numpy as np
import pandas as pd

from rparity._core.conditions import match_arg, warn
from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_number
from rparity._core.results import declare_r_field, defer_field
from rparity._models.families import Family
from rparity._models.likelihood import LogLik
from rparity._models.step_path import Stepped
from rparity._models.term_scope import Selectable, TermChanges, TermTests
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.stats._glm.anova import compute_glm_anova
from rparity.stats._glm.irls import GlmFit
from rparity.stats._glm.profile import compute_profile_intervals
from rparity.stats._glm.summary import GlmSummary
from rparity.stats._glm.term_tests import compute_glm_term_tests
from rparity.stats._linear.base import LinearModel
from rparity.stats._linear.inference import Inference, resolve_positions
from rparity.stats._linear.labels import format_omission_note
from rparity.stats._linear.prediction import Prediction, Predictor
from rparity.stats._linear.summary import format_significant, make_summary_fields
from rparity.typing import FrameLike, MatrixLike, NaAction, VectorLike

_RESIDUAL_TYPES = ("deviance", "pearson", "working", "response", "partial")


class Glm(LinearModel, r_class="glm", omits=("data",)):
    """The result of `glm`.

    Attributes
    ----------
    coefficients : Series
        The estimates. Aliased ones are NaN.
    residuals : Series
        The working residuals.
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
    r : DataFrame or None
        The triangular factor of the last weighted design matrix.
    family : Family
        The error family and link.
    linear_predictors : Series
        The fitted values on the scale of the link.
    deviance : float
        The residual deviance.
    aic : float
        Akaike's information criterion.
    null_deviance : float
        The deviance of the model with only the intercept and offset.
    iter : int
        The number of iterations.
    prior_weights : Series
        The supplied weights, multiplied by the trial counts of a two-column response.
    df_null : int
        The residual degrees of freedom of the null model.
    converged : bool
        Whether the iteration converged.
    boundary : bool
        Whether the fit lies on the boundary of the valid region.
    control : dict[str, object]
        The convergence settings.
    method : str
        The name of the fitting method.
    """

    r: pd.DataFrame | None = declare_r_field("R")
    family: Family
    linear_predictors: pd.Series = declare_r_field("linear.predictors")
    deviance: float
    aic: float
    null_deviance: float = declare_r_field("null.deviance")
    iter: int
    prior_weights: pd.Series = declare_r_field("prior.weights")
    df_null: int = declare_r_field("df.null")
    converged: bool
    boundary: bool
    control: dict[str, Any]
    method: str
    _fit: GlmFit

    def _get_inference(self, dispersion: float | None = None) -> Inference:
        df = math.inf
        if dispersion is None:
            dispersion = self.family.dispersion
            if dispersion is None or math.isnan(dispersion):
                dispersion, df = self._estimate_dispersion(), self.df_residual
        elif as_number(dispersion, "dispersion") < 0:
            raise InputError(f"'dispersion' must not be negative, and is {dispersion}")
        estimates = np.where(self._solution.aliased, np.nan, self._coefficients)
        return Inference(self._design.columns, estimates, self._solution, dispersion, df)

    def _estimate_dispersion(self) -> float:
        """Return Pearson's statistic, from the working residuals, divided by `df_residual`."""
        if not self.df_residual:
            return math.nan
        weights, residuals = self._fit.working_weights, self._fit.working_residuals
        if not weights.all():
            warn("observations with zero weight not used for calculating dispersion")
            residuals = np.where(weights > 0, residuals, 0)
        return float(weights @ np.square(residuals)) / self.df_residual

    @register_port("stats::summary.glm")
    def summary(
        self, dispersion: float | None = None, correlation: bool = False, symbolic_cor: bool = False
    ) -> GlmSummary:
        """Return Wald tests of the coefficients; an explicit `dispersion` is treated as known.

        Parameters
        ----------
        dispersion : float, optional
            The dispersion, treated as known. By default, that of the fit.
        correlation : bool, default False
            Whether to include the correlations of the coefficients.
        symbolic_cor : bool, default False
            Whether to print those correlations as symbols.

        Returns
        -------
        GlmSummary
            The summary, whose repr has R's layout.

        Notes
        -----
        Port of R's `stats::summary.glm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import glm
        >>> fit = glm("factor(sex) ~ body_mass_g", "binomial", penguins())
        >>> result = fit.summary()
        """
        return GlmSummary(**self._get_summary_fields(dispersion, correlation, symbolic_cor))

    def _get_summary_fields(
        self, dispersion: float | None, correlation: bool, symbolic_cor: bool
    ) -> dict[str, Any]:
        inference = self._get_inference(dispersion)
        copied = ("family", "deviance", "aic", "contrasts", "null_deviance", "iter")
        return {
            **{name: getattr(self, name) for name in (*copied, "df_residual", "df_null")},
            "deviance_resid": defer_field(self.resid),
            "dispersion": inference.dispersion,
            "cov_scaled": defer_field(inference.compute_covariance, inference.dispersion),
            **make_summary_fields(
                inference, self._frame, self.df_residual, correlation, symbolic_cor
            ),
        }

    @register_port("stats::vcov.glm")
    def vcov(self, complete: bool = True, dispersion: float | None = None) -> pd.DataFrame:
        """Return the covariance matrix of the coefficients.

        Parameters
        ----------
        complete : bool, default True
            Whether to keep aliased coefficients, as NaN.
        dispersion : float, optional
            The dispersion, treated as known. By default, that of the fit.

        Returns
        -------
        DataFrame
            The covariance matrix.

        Notes
        -----
        Port of R's `stats::vcov.glm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import glm
        >>> fit = glm("factor(sex) ~ body_mass_g", "binomial", penguins())
        >>> result = fit.vcov()
        """
        inference = self._get_inference(dispersion)
        return inference.compute_covariance(inference.dispersion, complete)

    @register_port("stats::confint.glm")
    def confint(
        self,
        parm: str | int | VectorLike | None = None,
        level: float = 0.95,
        trace: bool = False,
        test: Literal["LRT", "Rao"] = "LRT",
    ) -> pd.DataFrame:
        """Compute profile-likelihood intervals. A limit that the profile never reaches is NaN.

        Parameters
        ----------
        parm : str or int or VectorLike, optional
            The coefficients, by name or by position from 0. By default, all.
        level : float, default 0.95
            The confidence level.
        trace : bool, default False
            Accepted as in R. Nothing is printed.
        test : {"LRT", "Rao"}, default "LRT"
            The test that is inverted: likelihood ratio or score.

        Returns
        -------
        DataFrame
            The lower and upper limit of each coefficient.

        Notes
        -----
        Port of R's `stats::confint.glm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import glm
        >>> fit = glm("factor(sex) ~ body_mass_g", "binomial", penguins())
        >>> result = fit.confint()
        """
        score_test = match_arg(test, ("LRT", "Rao"), "test") == "Rao"
        selected = resolve_positions(parm, self._design.columns, "parm")
        return compute_profile_intervals(
            self._fit, self._get_inference(), selected, level, score_test
        )

    @register_port("stats::logLik.glm")
    def log_lik(self) -> LogLik:
        """Return the log-likelihood; its `df` includes the dispersion if that is estimated.

        Returns
        -------
        LogLik
            The log-likelihood, with its `df` and `nobs`.

        Notes
        -----
        Port of R's `stats::logLik.glm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import glm
        >>> fit = glm("factor(sex) ~ body_mass_g", "binomial", penguins())
        >>> result = fit.log_lik()
        """
        df = self.rank + math.isnan(self.family.dispersion or 0)
        # R includes zero-weight rows in `nobs`. A gaussian fit excludes them here, to match `lm`.
        count = self.nobs() if self.family.family == "gaussian" else len(self._frame)
        return LogLik(df - self.aic / 2, df, count)

    @register_port("stats::anova.glm")
    def anova(
        self,
        *others: Selectable,
        dispersion: float | None = None,
        test: Literal["Chisq", "LRT", "Rao", "F", "Cp", False] | None = None,
    ) -> pd.DataFrame:
        """Compute the analysis of deviance of the terms, or between fits.

        Parameters
        ----------
        *others : Selectable
            Further fits to compare.
        dispersion : float, optional
            The dispersion, treated as known. By default, that of the fit.
        test : {"Chisq", "LRT", "Rao", "F", "Cp", False}, optional
            By default "F" if the dispersion is estimated, and otherwise "Chisq".

        Returns
        -------
        DataFrame
            One row per term or model.

        Notes
        -----
        Port of R's `stats::anova.glm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import glm
        >>> fit = glm("factor(sex) ~ body_mass_g", "binomial", penguins())
        >>> result = fit.anova()
        """
        return compute_glm_anova(self, others, dispersion, test)

    def _extract_aic(self, scale: float, k: float) -> tuple[float, float]:
        return self._edf, self.aic + (k - 2) * self._edf

    def _try_terms(self, changes: TermChanges) -> TermTests:
        return compute_glm_term_tests(self, changes)

    @register_port("stats::residuals.glm")
    def resid(
        self, type: Literal["working", "response", "deviance", "pearson", "partial"] = "deviance"
    ) -> Any:
        """Return the residuals of the given `type`, as R's `residuals()` does.

        Parameters
        ----------
        type : {"working", "response", "deviance", "pearson", "partial"}, default "deviance"
            The type of residual.

        Returns
        -------
        object
            One residual per row; one column per term for "partial".

        Notes
        -----
        Port of R's `stats::residuals.glm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import glm
        >>> fit = glm("factor(sex) ~ body_mass_g", "binomial", penguins())
        >>> result = fit.resid()
        """
        kind = match_arg(type, _RESIDUAL_TYPES, "type")
        if kind != "partial":
            return self._pad_rows(self._compute_residuals(kind))
        terms = Predictor.from_model(self, None, by_term=True)
        return terms.label_fit(terms.compute_values() + self._fit.working_residuals[:, None])

    def _compute_residuals(self, kind: str) -> Array:
        observed, mu = self._fit.problem.observed, self._fit.mu
        errors: Array = observed.y - mu
        if kind == "pearson":
            return np.asarray(errors * np.sqrt(observed.weights / self.family.variance(mu)))
        if kind == "deviance":
            if not self.df_residual:
                return np.zeros(len(mu))
            parts = self.family.dev_resids(observed.y, mu, observed.weights)
            return np.asarray(np.copysign(np.sqrt(np.maximum(parts, 0)), errors))
        return errors if kind == "response" else self._fit.working_residuals

    @register_port("stats::rstandard.glm")
    def rstandard(self, type: Literal["deviance", "pearson"] = "deviance") -> pd.Series:
        """Return the residuals divided by sqrt(dispersion (1 - h)), where h is the leverage.

        Parameters
        ----------
        type : {"deviance", "pearson"}, default "deviance"
            The type of residual.

        Returns
        -------
        Series
            One value per row.

        Notes
        -----
        Port of R's `stats::rstandard.glm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import glm
        >>> fit = glm("factor(sex) ~ body_mass_g", "binomial", penguins())
        >>> result = fit.rstandard()
        """
        residuals = self._compute_residuals(match_arg(type, ("deviance", "pearson"), "type"))
        variances = self._get_inference().dispersion * (1 - self._leverages)
        return cast("pd.Series", self._label_diagnostic(residuals / np.sqrt(variances)))

    @register_port("stats::rstudent.glm")
    def rstudent(self) -> pd.Series:
        """Return the likelihood residuals of Williams (1987).

        Returns
        -------
        Series
            One value per row.

        Notes
        -----
        Port of R's `stats::rstudent.glm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import glm
        >>> fit = glm("factor(sex) ~ body_mass_g", "binomial", penguins())
        >>> result = fit.rstudent()
        """
        leverages, deviance = self._leverages, self._compute_residuals("deviance")
        shift = leverages * np.square(self._compute_residuals("pearson")) / (1 - leverages)
        residuals = np.sign(deviance) * np.sqrt(np.square(deviance) + shift)
        if self.family.family not in ("binomial", "poisson"):
            residuals /= self._compute_leave_one_out_sigma(deviance)
        return cast("pd.Series", self._label_diagnostic(residuals))

    @register_port("stats::cooks.distance.glm")
    def cooks_distance(self) -> pd.Series:
        """Return Cook's distances by the one-step approximation of Pregibon (1981).

        Returns
        -------
        Series
            One value per row.

        Notes
        -----
        Port of R's `stats::cooks.distance.glm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import glm
        >>> fit = glm("factor(sex) ~ body_mass_g", "binomial", penguins())
        >>> result = fit.cooks_distance()
        """
        leverages, scale = self._leverages, self._get_inference().dispersion * self.rank
        predictive = self._compute_residuals("pearson") / (1 - leverages)
        return cast("pd.Series", self._label_diagnostic(np.square(predictive) * leverages / scale))

    @register_port("broom::tidy.glm")
    def tidy(
        self, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
    ) -> pd.DataFrame:
        """Return one row per coefficient, aliased or not, with profile intervals if `conf_int`.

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
        Port of R's `broom::tidy.glm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import glm
        >>> fit = glm("factor(sex) ~ body_mass_g", "binomial", penguins())
        >>> result = fit.tidy()
        """
        limits = self.confint(level=conf_level) if conf_int else None
        return self._get_inference().tidy(limits, exponentiate)

    @register_port("broom::glance.glm")
    def glance(self) -> pd.DataFrame:
        """Return the fit statistics as a one-row table.

        Returns
        -------
        DataFrame
            One row of fit statistics under broom's column names.

        Notes
        -----
        Port of R's `broom::glance.glm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import glm
        >>> fit = glm("factor(sex) ~ body_mass_g", "binomial", penguins())
        >>> result = fit.glance()
        """
        likelihood = self.log_lik()
        row = {
            "null.deviance": self.null_deviance,
            "df.null": self.df_null,
            "logLik": float(likelihood),
            "AIC": likelihood.aic,
            "BIC": likelihood.bic,
            "deviance": self.deviance,
            "df.residual": self.df_residual,
            "nobs": self.nobs(),
        }
        return pd.DataFrame([row])

    @register_port("stats::predict.glm")
    def predict(
        self,
        newdata: FrameLike | MatrixLike | None = None,
        type: Literal["link", "response", "terms"] = "link",
        se_fit: bool = False,
        dispersion: float | None = None,
        terms: str | int | VectorLike | None = None,
        na_action: NaAction = "na.pass",
    ) -> Any:
        """Predict on the scale of the link or the response, or by term.

        Parameters
        ----------
        newdata : FrameLike or MatrixLike, optional
            The rows to predict. By default, the training rows.
        type : {"link", "response", "terms"}, default "link"
            The scale of the predictions.
        se_fit : bool, default False
            Whether to return a `Prediction` with standard errors.
        dispersion : float, optional
            The dispersion, treated as known. By default, that of the fit.
        terms : str or int or VectorLike, optional
            The terms to predict for `type="terms"`. By default, all.
        na_action : NaAction, default "na.pass"
            How to treat rows with missing values: drop them ("na.omit", "na.exclude"), raise
            ("na.fail") or keep them ("na.pass").

        Returns
        -------
        object
            A Series, a frame with a column per term, or a `Prediction` with standard errors by the
            delta method.

        Notes
        -----
        Port of R's `stats::predict.glm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import glm
        >>> fit = glm("factor(sex) ~ body_mass_g", "binomial", penguins())
        >>> result = fit.predict()
        """
        kind = match_arg(type, ("link", "response", "terms"), "type")
        rows = Predictor.from_model(self, newdata, na_action, by_term=kind == "terms", terms=terms)
        eta = rows.compute_values() if rows.is_new or kind == "terms" else self._fit.eta
        fit = rows.label_fit(self.family.linkinv(eta) if kind == "response" else eta)
        if not se_fit:
            return fit
        scale = math.sqrt(self._get_inference(dispersion).dispersion)
        errors = scale * np.sqrt(rows.compute_unscaled_variances())
        if kind == "response":
            errors *= np.abs(self.family.mu_eta(eta))
        return Prediction(
            fit=fit, se_fit=rows.label(errors), lwr=None, upr=None, df=None, residual_scale=scale
        )

    def __repr__(self) -> str:
        omissions, aic = (
            format_omission_note(self._frame),
            format_significant(self.aic, missing="NA"),
        )
        return "\n".join(
            [
                self._print_coefficients() if self._design.columns else "No coefficients\n",
                "",
                f"Degrees of Freedom: {self.df_null} Total (i.e. Null);  "
                f"{self.df_residual} Residual",
                *([f"  ({omissions})"] if omissions else []),
                f"Null Deviance:\t    {format_significant(self.null_deviance)} ",
                f"Residual Deviance: {format_significant(self.deviance)} \tAIC: {aic}",
            ]
        )


class SteppedGlm(Glm, Stepped):
    """The final `Glm` of a stepwise search, with its path.

    Attributes
    ----------
    anova : StepPath
        The steps of the search. Calling it gives the analysis of variance.
    keep : DataFrame or None
        The values that the `keep` function returned.
    """
