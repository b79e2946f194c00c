"""`summary` of a generalised linear model."""

from typing import Any

import pandas as pd

from rparity._core.printing.coefficients import align_right
from rparity._core.printing.numbers import format_number, format_numbers
from rparity._core.results import declare_r_field
from rparity._models.families import Family
from rparity.stats._linear.summary import DIGITS, ModelSummary, format_significant


class GlmSummary(ModelSummary, r_class="summary.glm"):
    """Wald tests of the coefficients: z where the dispersion is known, t where it is estimated.

    Attributes
    ----------
    family : Family
        The error family and link.
    deviance : float
        The residual deviance.
    aic : float
        Akaike's information criterion.
    contrasts : dict[str, object] or None
        The coding of each factor.
    df_residual : int
        The residual degrees of freedom.
    null_deviance : float
        The deviance of the model with only the intercept and offset.
    df_null : int
        The degrees of freedom of that model.
    iter : int
        The number of iterations.
    deviance_resid : Series
        The deviance residuals.
    dispersion : float
        The dispersion that the tests use.
    cov_scaled : DataFrame
        The covariance of the coefficients.
    """

    family: Family
    deviance: float
    aic: float
    contrasts: dict[str, Any] | None
    df_residual: int = declare_r_field("df.residual")
    null_deviance: float = declare_r_field("null.deviance")
    df_null: int = declare_r_field("df.null")
    iter: int
    deviance_resid: pd.Series = declare_r_field("deviance.resid")
    dispersion: float
    cov_scaled: pd.DataFrame = declare_r_field("cov.scaled")

    def __repr__(self) -> str:
        dispersion = format_significant(self.dispersion, 7)
        deviances = format_numbers([self.null_deviance, self.deviance], DIGITS + 1)
        deviances = align_right([text.replace("NA", "NaN") for text in deviances])
        degrees_of_freedom = align_right([str(self.df_null), str(self.df_residual)])
        return "\n".join(
            [
                *self._format_coefficient_lines(),
                "",
                f"(Dispersion parameter for {self.family.family} family taken to be {dispersion})",
                "",
                *(
                    f"{model:>8} deviance: {deviance}  on {df}  degrees of freedom"
                    for model, deviance, df in zip(
                        ("Null", "Residual"), deviances, degrees_of_freedom, strict=True
                    )
                ),
                *self._format_omission_lines(),
                f"AIC: {format_number(self.aic, DIGITS + 1)}",
                "",
                f"Number of Fisher Scoring iterations: {self.iter}",
                *self._format_correlation_lines(),
            ]
        )
