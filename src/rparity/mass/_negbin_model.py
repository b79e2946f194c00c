"""A fitted negative binomial regression and its methods."""

import math
from typing import Literal, cast

import numpy as np
import pandas as pd

from rparity._core.conditions import warn
from rparity._core.numerics.arithmetic import round_as_r
from rparity._core.printing.numbers import format_numbers
from rparity._core.results import declare_r_field
from rparity._models.anova_table import make_row_numbers, make_text_table
from rparity._models.comparison import compute_likelihood_ratios
from rparity._models.likelihood import LogLik
from rparity._models.step_path import Stepped
from rparity._models.term_scope import Selectable
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.stats import Glm, GlmSummary
from rparity.stats.extension import Inference


class NegbinSummary(GlmSummary, r_class="summary.negbin"):
    """Wald tests of the coefficients, and theta with its standard error.

    Attributes
    ----------
    theta : float
        The shape parameter.
    se_theta : float
        Its standard error.
    twologlik : float
        Twice the log-likelihood.
    th_warn : str or None
        The warning from the estimation of theta.
    """

    theta: float
    se_theta: float = declare_r_field("SE.theta")
    twologlik: float
    th_warn: str | None = declare_r_field("th.warn")

    def __repr__(self) -> str:
        known = 0 < self.se_theta < math.inf
        decimals = max(2 - math.floor(math.log10(self.se_theta)), 0) if known else 0
        rounded = [*round_as_r(np.array([self.theta, self.se_theta]), decimals)]
        rounded += [*round_as_r(np.array([self.twologlik]), 3)]
        theta, error, likelihood = (format_numbers([n], nsmall=decimals)[0] for n in rounded)
        problem = f"Warning while fitting theta: {self.th_warn} \n" if self.th_warn else ""
        return (
            f"{super().__repr__()}\n\n\n              Theta:  {theta} \n"
            f"          Std. Err.:  {error} \n{problem}\n 2 x log-likelihood:  {likelihood} "
        )


class Negbin(Glm, r_class="negbin"):
    """The result of `glm_nb`.

    Attributes
    ----------
    theta : float
        The shape parameter.
    se_theta : float
        Its standard error.
    twologlik : float
        Twice the log-likelihood.
    th_warn : str or None
        The warning from the estimation of theta.
    """

    theta: float
    se_theta: float = declare_r_field("SE.theta")
    twologlik: float
    th_warn: str | None = declare_r_field("th.warn")

    def _get_inference(self, dispersion: float | None = None) -> Inference:
        return super()._get_inference(1.0 if dispersion is None else dispersion)

    @register_port("MASS::summary.negbin")
    def summary(
        self, dispersion: float | None = 1, correlation: bool = False, symbolic_cor: bool = False
    ) -> NegbinSummary:
        """Return Wald tests of the coefficients, treating theta as known.

        Parameters
        ----------
        dispersion : float, default 1
            The dispersion, treated as known. By default, that of the fit.
        correlation : bool, default False
            Whether to include the correlations of the coefficients.
        symbolic_cor : bool, default False
            Whether to print those correlations as symbols.

        Returns
        -------
        NegbinSummary
            The summary, whose repr has R's layout.

        Notes
        -----
        Port of R's `MASS::summary.negbin`.

        Examples
        --------
        >>> from rparity.mass import glm_nb
        >>> fit = glm_nb("y ~ x", {"y": [0, 1, 9, 2, 14, 3, 30, 8], "x": range(8)})
        >>> result = fit.summary()
        """
        theta_fields = {
            name: getattr(self, name) for name in ("theta", "se_theta", "twologlik", "th_warn")
        }
        return NegbinSummary(
            **self._get_summary_fields(dispersion, correlation, symbolic_cor), **theta_fields
        )

    @register_port("MASS::vcov.negbin")
    def vcov(self, complete: bool = False, dispersion: float | None = 1) -> pd.DataFrame:
        """Return the covariance matrix of the coefficients, by default excluding aliased ones.

        Parameters
        ----------
        complete : bool, default False
            Whether to keep aliased coefficients, as NaN.
        dispersion : float, default 1
            The dispersion, treated as known. By default, that of the fit.

        Returns
        -------
        DataFrame
            The covariance matrix.

        Notes
        -----
        Port of R's `MASS::vcov.negbin`.

        Examples
        --------
        >>> from rparity.mass import glm_nb
        >>> fit = glm_nb("y ~ x", {"y": [0, 1, 9, 2, 14, 3, 30, 8], "x": range(8)})
        >>> result = fit.vcov()
        """
        return super().vcov(complete, dispersion)

    @register_port("MASS::logLik.negbin")
    def log_lik(self) -> LogLik:
        """Return the log-likelihood; its `df` includes theta.

        Returns
        -------
        LogLik
            The log-likelihood, with its `df` and `nobs`.

        Notes
        -----
        Port of R's `MASS::logLik.negbin`.

        Examples
        --------
        >>> from rparity.mass import glm_nb
        >>> fit = glm_nb("y ~ x", {"y": [0, 1, 9, 2, 14, 3, 30, 8], "x": range(8)})
        >>> result = fit.log_lik()
        """
        return LogLik(self.twologlik / 2, self.rank + 1, len(self._frame))

    def _extract_aic(self, scale: float, k: float) -> tuple[float, float]:
        return self._edf, -self.twologlik + k * self._edf

    @register_port("MASS::anova.negbin")
    def anova(  # type: ignore[override]
        self, *others: Selectable, test: Literal["Chisq", "LRT", "Rao", "F", "Cp"] = "Chisq"
    ) -> pd.DataFrame:
        """Compute likelihood-ratio tests between fits, ordered by decreasing `df_residual`.

        Each fit uses its own theta. For a single fit, return the analysis of deviance with theta
        fixed, and warn.

        Parameters
        ----------
        *others : Selectable
            Further fits to compare.
        test : {"Chisq", "LRT", "Rao", "F", "Cp"}, default "Chisq"
            The test for a single fit. Fits are always compared by "Chisq".

        Returns
        -------
        DataFrame
            One row per term or model.

        Notes
        -----
        Port of R's `MASS::anova.negbin`.

        Examples
        --------
        >>> from rparity.mass import glm_nb
        >>> fit = glm_nb("y ~ x", {"y": [0, 1, 9, 2, 14, 3, 30, 8], "x": range(8)})
        >>> result = fit.anova(glm_nb("y ~ 1", {"y": [0, 1, 9, 2, 14, 3, 30, 8]}))
        """
        if not others:
            warn("tests made without re-estimating 'theta'")
            return super().anova(test=test)
        if test != "Chisq":
            warn("only Chi-squared LR tests are implemented")
        if not all(isinstance(other, Negbin) for other in others):
            raise InputError('not all objects are of class "negbin"')
        fits = sorted(cast("list[Negbin]", [self, *others]), key=lambda fit: -fit.df_residual)
        df = np.array([fit.df_residual for fit in fits])
        likelihoods = np.array([fit.twologlik for fit in fits])
        heading, models, tests = compute_likelihood_ratios(
            fits, "Negative Binomial", df, -likelihoods
        )
        columns = {"Model": models, "theta": [fit.theta for fit in fits], "Resid. df": df}
        columns["   2 x log-lik."] = likelihoods
        columns |= {"   df" if name == "df" else name: values for name, values in tests.items()}
        return make_text_table(columns, make_row_numbers(len(fits)), heading)


class SteppedNegbin(Negbin, Stepped):
    """The final `Negbin` of a stepwise search, with its path.

    Attributes
    ----------
    anova : StepPath
        The steps of the search. Calling it gives the analysis of deviance.
    keep : DataFrame or None
        The values that the `keep` function returned.
    """
