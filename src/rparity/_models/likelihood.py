"""Log-likelihood values."""

import math
from typing import Self

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.printing.numbers import format_number


class LogLik(float):
    """A log-likelihood, as a float with attributes.

    Parameters
    ----------
    value : float
        The log-likelihood.
    df : float
        The number of parameters.
    nobs : float
        The number of observations.
    """

    df: float
    nobs: float

    def __new__(cls, value: float, df: float = math.nan, nobs: float = math.nan) -> Self:
        created = super().__new__(cls, value)
        created.df, created.nobs = df, nobs
        return created

    def __repr__(self) -> str:
        return f"'log Lik.' {format_number(self)} (df={format_number(self.df)})"

    def compute_criterion(self, k: float) -> float:
        """Return -2 log L + k df.

        Parameters
        ----------
        k : float
            The penalty per coefficient: 2 for AIC, log(n) for BIC.

        Returns
        -------
        float
            The information criterion.

        Examples
        --------
        >>> from rparity.stats import LogLik
        >>> fit = LogLik(-10.0, df=2, nobs=20)
        >>> result = fit.compute_criterion(2)
        """
        return -2 * self + k * self.df

    @property
    def aic(self) -> float:
        return self.compute_criterion(2)

    @property
    def bic(self) -> float:
        return self.compute_criterion(math.log(self.nobs) if self.nobs else math.nan)


def compute_normal_deviance(squares: Array | float, count: int, scale: float) -> Array:
    """Return -2 log L up to a constant, from the residual sum of squares `squares`.

    If `scale` is positive, it is the known variance, and the result has the form used in Mallows's
    Cp.
    """
    return np.asarray(squares / scale - count if scale > 0 else count * np.log(squares / count))
