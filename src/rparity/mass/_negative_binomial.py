"""The negative binomial family, and the likelihood of its shape theta."""

import math
from typing import Any, cast

import numpy as np
import pandas as pd
import scipy

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_count, as_number, as_numbers, require_same_length
from rparity._core.numerics.arithmetic import round_as_r
from rparity._core.printing.numbers import format_number
from rparity._core.results import Result, declare_python_field, declare_r_field
from rparity._models.families import Family, Observations, reject_values
from rparity._models.links import EPSILON, Link
from rparity._registry.ports import register_port
from rparity.errors import ConvergenceWarning, FitError, InputError
from rparity.stats import Glm
from rparity.stats.extension import LinearModel
from rparity.typing import VectorLike

THETA_TOLERANCE = EPSILON**0.25


class NegativeBinomial(Family):
    """The family that `negative_binomial` returns.

    Attributes
    ----------
    theta : float
        The shape parameter.
    """

    theta: float = declare_python_field()

    def variance(self, mu: Array) -> Any:
        return mu + mu * mu / self.theta

    def validmu(self, mu: Array) -> bool:
        return bool(mu.min() > 0)

    def dev_resids(self, y: Array, mu: Array, wt: Array) -> Any:
        shifted = y + self.theta
        response_term = y * np.log(np.maximum(y, 1) / mu)
        return 2 * wt * (response_term - shifted * np.log(shifted / (mu + self.theta)))

    def aic(self, observed: Observations, mu: Array, deviance: float) -> float:
        return -2 * Counts(observed.y, observed.weights).compute_log_likelihood(self.theta, mu)

    def check(self, y: Array, name: str) -> None:
        message = "negative values not allowed for the negative binomial family"
        reject_values(y < 0, y, name, message)

    def starting_means(self, observed: Observations) -> Array:
        means: Array = observed.y + (observed.y == 0) / 6
        return means


@register_port("MASS::negative.binomial", role="argument")
def negative_binomial(theta: float | Theta | None = None, link: str | Link = "log") -> Family:
    """Create the negative binomial family, with variance mu + mu^2 / theta for a known `theta`.

    Use `glm_nb` to estimate theta. As in R, `glm` still estimates a dispersion for its standard
    errors.

    Parameters
    ----------
    theta : float or Theta, optional
        The shape parameter.
    link : str or Link, default "log"
        The link function, by name or as a `Link`.

    Returns
    -------
    Family
        The family.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MASS::negative.binomial`.

    Examples
    --------
    >>> negative_binomial(2).family
    'Negative Binomial(2)'
    """
    if theta is None:
        raise InputError("'theta' must be specified")
    shape = as_number(theta.theta if isinstance(theta, Theta) else theta, "theta")
    if not 0 < shape < math.inf:
        raise InputError(f"'theta' must be positive and finite, not {shape}")
    name = f"Negative Binomial({format_number(float(round_as_r(np.array([shape]), 4)[0]))})"
    return NegativeBinomial.named(name, link, None, theta=shape)


class Theta(Result):
    """The result of `theta_ml`.

    Attributes
    ----------
    theta : float
        The shape parameter.
    se : float
        Its standard error.
    warn : str or None
        The warning from the estimation.
    """

    theta: float = declare_r_field(location="itself")
    se: float = declare_r_field("SE", location="attribute")
    warn: str | None = declare_r_field(location="attribute")

    def __float__(self) -> float:
        return self.theta

    def __repr__(self) -> str:
        lines = [f"[1] {format_number(self.theta)}"]
        lines += ['attr(,"warn")', f'[1] "{self.warn}"'] if self.warn else []
        return "\n".join([*lines, 'attr(,"SE")', f"[1] {format_number(self.se)}"])


class Counts:
    """Weighted counts. The gamma functions are evaluated once per distinct value."""

    def __init__(self, y: Array, weights: Array) -> None:
        self.y, self.weights = y, weights
        self._codes, self._distinct = pd.factorize(y)

    def compute_log_likelihood(self, theta: float, mu: Array) -> float:
        log_gamma, y = scipy.special.gammaln, self.y
        shared = log_gamma(theta + self._distinct) - log_gamma(theta)
        shared = shared - log_gamma(self._distinct + 1) + theta * np.log(theta)
        parts = shared[self._codes] + y * np.log(mu + (y == 0)) - (theta + y) * np.log(theta + mu)
        return float(self.weights @ parts)

    def _compute_score_and_information(self, theta: float, mu: Array) -> tuple[Any, Any]:
        digamma, zeta = scipy.special.digamma, scipy.special.zeta
        shifted, total = theta + self._distinct, theta + mu
        ratios = (self.y + theta) / total
        slope = (digamma(shifted) - digamma(theta) + np.log(theta) + 1)[self._codes]
        curvature = (zeta(2, theta) - zeta(2, shifted) - 1 / np.float64(theta))[self._codes]
        return (
            self.weights @ (slope - np.log(total) - ratios),
            self.weights @ (curvature + (2 - ratios) / total),
        )

    def estimate_theta(
        self, mu: Array, count: float, limit: int, eps: float = THETA_TOLERANCE
    ) -> Theta:
        """Estimate theta by at most `limit` - 1 Newton steps, starting from a moment estimate."""
        if limit < 2:
            raise InputError(f"theta needs a limit of at least 2 iterations, not {limit}")
        theta = count / (self.weights @ np.square(self.y / mu - 1))
        for iteration in range(2, limit + 1):
            score, information = self._compute_score_and_information(abs(theta), mu)
            change = score / information
            theta = abs(theta) + change
            if math.isnan(theta):
                raise FitError(
                    f"theta cannot be estimated (missing value at iteration {iteration - 1}): "
                    "the counts may all be zero, or vary no more than Poisson counts"
                )
            if abs(change) <= eps:
                break
        problems = {
            "estimate truncated at zero": theta < 0,
            "iteration limit reached": iteration == limit,
        }
        messages = [problem for problem, occurred in problems.items() if occurred]
        if information < 0:
            warn("NaNs produced: theta has no standard error", ConvergenceWarning)
        for failure in messages:
            warn(failure, ConvergenceWarning)
        error = float(np.sqrt(1 / information))
        return Theta(
            theta=max(float(theta), 0.0), se=error, warn=messages[-1] if messages else None
        )


@register_port("MASS::theta.ml")
def theta_ml(
    y: VectorLike | Glm,
    mu: VectorLike | None = None,
    n: float | None = None,
    weights: VectorLike | None = None,
    limit: int = 10,
    eps: float = THETA_TOLERANCE,
    trace: bool = False,
) -> Theta:
    """Estimate the negative binomial theta by maximum likelihood.

    Parameters
    ----------
    y : VectorLike or Glm
        The counts, or a fit.
    mu : VectorLike, optional
        The means.
    n : float, optional
        The sample size, which only sets the starting value. By default, the sum of the weights.
    weights : VectorLike, optional
        Case weights.
    limit : int, default 10
        The iteration limit.
    eps : float, default 2 ** -13
        The convergence tolerance.
    trace : bool, default False
        Accepted as in R. Nothing is printed.

    Returns
    -------
    Theta
        The estimate and its standard error.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MASS::theta.ml`.

    Examples
    --------
    >>> round(theta_ml([0, 1, 9, 2, 14, 0, 4, 2], [4] * 8).theta, 3)
    0.742
    """
    if isinstance(y, LinearModel):
        mu = y._fitted
        y = cast("Array", y._frame.response)
    if mu is None:
        raise InputError("'mu' is missing: give the fitted means, or a fit in place of 'y'")
    counts, means = as_numbers(y, "y"), as_numbers(mu, "mu")
    means = np.resize(means, len(counts)) if len(means) == 1 else means
    sizes = np.ones(len(counts)) if weights is None else as_numbers(weights, "weights")
    require_same_length(y=counts, mu=means, weights=sizes)
    for name, values in (("y", counts), ("mu", means), ("weights", sizes)):
        reject_values(~np.isfinite(values), values, name, "missing or infinite values")
    total = sizes.sum() if n is None else as_number(n, "n")
    return Counts(counts, sizes).estimate_theta(
        means, total, as_count(limit, "limit"), as_number(eps, "eps")
    )
