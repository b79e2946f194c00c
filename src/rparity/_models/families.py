"""The error families of generalised linear models (McCullagh and Nelder 1989)."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_numbers
from rparity._core.known_differences import note_known_difference
from rparity._core.numerics.log_densities import (
    compute_binomial_log_density,
    compute_gamma_log_density,
    compute_poisson_log_density,
)
from rparity._core.results import Result
from rparity._formula import ModelFrame, Value
from rparity._models.links import Link, are_positive, make_link
from rparity.errors import InputError

# For at least `_LONG` rows, the binomial deviance takes one logarithm per product of `_SHARING`
# probabilities. The product cannot underflow if each is at least `_MIN_PROBABILITY`.
_LONG, _SHARING, _MIN_PROBABILITY = 2_000, 16, 1e-18


@dataclass(frozen=True, eq=False)
class Observations:
    """A numeric response `y` with its prior `weights`.

    `trials` is None unless the response is a two-column binomial matrix.
    """

    y: Array
    weights: Array
    trials: Array | None = None


class Family(Result, r_class="family"):
    """A variance function with its deviance, likelihood and link, under R's names.

    To define a custom family, subclass it, override `variance`, `dev_resids`, `aic` and any other
    method that differs, and instantiate it with `named`. `dispersion` is NaN if it is estimated,
    and None if it is estimated for standard errors but is not a parameter of the likelihood.

    Attributes
    ----------
    family : str
        The name of the family.
    link : str
        The name of the link.
    dispersion : float or None
        The fixed dispersion.
    varfun : str or None
        The name of a quasi family's variance function.
    """

    family: str
    link: str
    dispersion: float | None
    varfun: str | None
    _link: Link

    @classmethod
    def named(
        cls, family: str, link: str | Link, dispersion: float | None = math.nan, **fields: Any
    ) -> Self:
        created = make_link(link)
        fields = {"varfun": None, **fields}
        return cls(family=family, link=created.name, dispersion=dispersion, _link=created, **fields)

    def linkfun(self, mu: Array) -> Any:
        return self._link.linkfun(mu)

    def linkinv(self, eta: Array) -> Any:
        return self._link.linkinv(eta)

    def mu_eta(self, eta: Array) -> Any:
        return self._link.mu_eta(eta)

    def valideta(self, eta: Array) -> bool:
        return self._link.valideta(eta)

    def variance(self, mu: Array) -> Any:
        raise NotImplementedError

    def validmu(self, mu: Array) -> bool:
        return True

    def dev_resids(self, y: Array, mu: Array, wt: Array) -> Any:
        """Return each row's contribution to the deviance."""
        raise NotImplementedError

    def deviance(self, y: Array, mu: Array, wt: Array) -> float:
        """Return the sum of `dev_resids`. `mu` must satisfy `validmu`."""
        return float(self.dev_resids(y, mu, wt).sum())

    def aic(self, observed: Observations, mu: Array, deviance: float) -> float:
        """Return -2 times the log-likelihood, plus 2 if the dispersion is estimated."""
        return math.nan

    def read(self, response: Value, weights: Array, name: str) -> Observations:
        """Validate `response` and convert it to numbers. Error messages refer to it as `name`."""
        y = as_numbers(response.values if isinstance(response, Matrix) else response, name)
        self.check(y, name)
        return Observations(y, weights)

    def read_frame(self, frame: ModelFrame) -> Observations:
        weights = np.ones(len(frame)) if frame.weights is None else frame.weights
        return self.read(frame.response, weights, frame.terms.variable_names[0])

    def check(self, y: Array, name: str) -> None:
        """Raise if `y` is outside the family's support."""

    def starting_means(self, observed: Observations) -> Array:
        return observed.y

    def __repr__(self) -> str:
        return f"Family: {self.family} \nLink function: {self.link} "


def reject_values(invalid: Array, y: Array, name: str, message: str) -> None:
    if invalid.any():
        raise InputError(f"{message}: '{name}' holds {y[invalid][0]:g}")


class Gaussian(Family):
    def variance(self, mu: Array) -> Any:
        return np.ones(np.shape(mu))

    def dev_resids(self, y: Array, mu: Array, wt: Array) -> Any:
        return wt * np.square(y - mu)

    def aic(self, observed: Observations, mu: Array, deviance: float) -> float:
        if not observed.weights.all():
            note_known_difference(
                "R's gaussian glm counts rows of zero weight, so its AIC is infinite"
            )
        return 2 - 2 * compute_normal_log_likelihood(
            deviance, observed.weights[observed.weights > 0]
        )


def compute_normal_log_likelihood(squares: float, weights: Array, dropped: int = 0) -> float:
    """Return the maximised log-likelihood from the residual sum of squares.

    `dropped` is the number of degrees of freedom that REML subtracts from the row count.
    """
    count = len(weights) - dropped
    spread = np.log(np.divide(math.tau * squares, count))
    return float(np.log(weights).sum() - count * (spread + 1)) / 2


class Binomial(Family):
    def variance(self, mu: Array) -> Any:
        return mu * (1 - mu)

    def validmu(self, mu: Array) -> bool:
        return bool(mu.min() > 0 and mu.max() < 1)

    def dev_resids(self, y: Array, mu: Array, wt: Array) -> Any:
        return 2 * wt * (_compute_y_log_ratio(y, mu) + _compute_y_log_ratio(1 - y, 1 - mu))

    def deviance(self, y: Array, mu: Array, wt: Array) -> float:
        failed = 1 - y
        if np.dot(y, failed):
            return super().deviance(y, mu, wt)
        # A 0/1 response needs one logarithm per row, or one per product of rows if `wt` is
        # constant.
        probabilities = np.abs(np.subtract(failed, mu, out=failed), out=failed)
        if len(y) < _LONG or probabilities.min() < _MIN_PROBABILITY or np.ptp(wt):
            return 2 * float(wt @ np.log(1 / probabilities))
        aligned_count = len(y) - len(y) % _SHARING
        products = probabilities[:aligned_count].reshape(_SHARING, -1).prod(axis=0)
        return -2 * float(
            wt[0] * (np.log(products).sum() + np.log(probabilities[aligned_count:]).sum())
        )

    def aic(self, observed: Observations, mu: Array, deviance: float) -> float:
        y, weights, trials = observed.y, observed.weights, observed.trials
        if trials is None or not (trials > 1).any():
            trials = weights
        if (trials == 1).all() and not np.dot(y, 1 - y):
            return -2 * float(np.log(mu[y == 1]).sum() + np.log1p(-mu[y == 0]).sum())
        densities = compute_binomial_log_density(np.rint(trials * y), np.rint(trials), mu)
        return float(-2 * (np.where(trials > 0, weights / trials, 0) * densities).sum())

    def read(self, response: Value, weights: Array, name: str) -> Observations:
        if isinstance(response, Matrix) and response.values.shape[1] != 1:
            return self._read_counts(response.values, weights, name)
        if isinstance(response, Factor):
            response = np.where(response.missing, np.nan, response.codes > 0)
        try:
            y = super().read(response, weights, name).y
        except InputError as error:
            raise InputError(f"y values must be 0 <= y <= 1, or a Categorical: {error}") from None
        if not weights.all():
            y = np.where(weights == 0, 0, y)
        reject_values((y < 0) | (y > 1), y, name, "y values must be 0 <= y <= 1")
        self._warn_of_fractions(weights * y, "#successes")
        return Observations(y, weights)

    def _read_counts(self, counts: Array, weights: Array, name: str) -> Observations:
        if counts.shape[1] != 2:
            raise InputError(
                f"for the '{self.family}' family, y must be a vector of 0 and 1's or a 2 column "
                f"matrix of successes and failures, and '{name}' has {counts.shape[1]} columns"
            )
        reject_values(counts < 0, counts, name, "successes and failures must not be negative")
        self._warn_of_fractions(counts, "counts")
        trials = counts[:, 0] + counts[:, 1]
        proportions = np.where(trials == 0, 0, counts[:, 0] / trials)
        return Observations(proportions, weights * trials, trials)

    def _warn_of_fractions(self, counts: Array, description: str) -> None:
        if self.family == "binomial" and np.abs(counts - np.rint(counts)).max() > 1e-3:
            warn(f"non-integer {description} in a binomial glm!")

    def starting_means(self, observed: Observations) -> Array:
        trials = observed.weights if observed.trials is None else observed.trials
        means: Array = (trials * observed.y + 0.5) / (trials + 1)
        return means


def _compute_y_log_ratio(y: Array, mu: Array) -> Any:
    """Return `y * log(y / mu)`, defined as 0 where `y` is 0."""
    return y * np.log(np.where(y == 0, 1, y / mu))


class Poisson(Family):
    def variance(self, mu: Array) -> Any:
        return mu

    def validmu(self, mu: Array) -> bool:
        return are_positive(mu)

    def dev_resids(self, y: Array, mu: Array, wt: Array) -> Any:
        return 2 * wt * (_compute_y_log_ratio(y, mu) - (y - mu))

    def aic(self, observed: Observations, mu: Array, deviance: float) -> float:
        densities = np.where(
            _is_fractional(observed.y), -np.inf, compute_poisson_log_density(observed.y, mu)
        )
        return float(-2 * (observed.weights * densities).sum())

    def check(self, y: Array, name: str) -> None:
        reject_values(y < 0, y, name, "negative values not allowed for the 'Poisson' family")
        if self.family == "poisson" and (fractional := _is_fractional(y)).any():
            warn(f"non-integer x = {y[fractional][0]:f} in '{name}', so the AIC is infinite")

    def starting_means(self, observed: Observations) -> Array:
        return observed.y + 0.1


def _is_fractional(y: Array) -> Any:
    return np.abs(y - np.rint(y)) > 1e-9 * np.maximum(y, 1)


class Gamma(Family):
    def variance(self, mu: Array) -> Any:
        return mu * mu

    def validmu(self, mu: Array) -> bool:
        return are_positive(mu)

    def dev_resids(self, y: Array, mu: Array, wt: Array) -> Any:
        return -2 * wt * (np.log(y / mu) - (y - mu) / mu)

    def aic(self, observed: Observations, mu: Array, deviance: float) -> float:
        if deviance <= 0:
            warn("NaNs produced: a perfect Gamma fit has no AIC")
            return np.nan
        shape = observed.weights.sum() / deviance
        return float(
            2
            - 2
            * (observed.weights * compute_gamma_log_density(observed.y, shape, mu / shape)).sum()
        )

    def check(self, y: Array, name: str) -> None:
        reject_values(y <= 0, y, name, "non-positive values not allowed for the 'Gamma' family")


class InverseGaussian(Family):
    def variance(self, mu: Array) -> Any:
        return mu * mu * mu

    def dev_resids(self, y: Array, mu: Array, wt: Array) -> Any:
        return wt * np.square(y - mu) / (y * np.square(mu))

    def aic(self, observed: Observations, mu: Array, deviance: float) -> float:
        total, logs = observed.weights.sum(), observed.weights @ np.log(observed.y)
        return float(total * (1 + np.log(math.tau * deviance / total)) + 3 * logs + 2)

    def check(self, y: Array, name: str) -> None:
        message = "positive values only are allowed for the 'inverse.gaussian' family"
        reject_values(y <= 0, y, name, message)


class QuasiBinomial(Binomial):
    aic = Family.aic


class QuasiPoisson(Poisson):
    aic = Family.aic


class Quasi(Family):
    """A family that uses the variance and deviance of `_like`.

    It has no likelihood and does not validate the response.
    """

    _like: Family

    def variance(self, mu: Array) -> Any:
        return self._like.variance(mu)

    def validmu(self, mu: Array) -> bool:
        return self._like.validmu(mu) and (self.varfun != "mu^3" or are_positive(mu))

    def dev_resids(self, y: Array, mu: Array, wt: Array) -> Any:
        if self.varfun != "mu^2":
            return self._like.dev_resids(y, mu, wt)
        # Unlike the Gamma deviance, this deviance is defined at y = 0.
        return np.maximum(-2 * wt * (np.log(np.where(y == 0, 1, y) / mu) - (y - mu) / mu), 0)

    def starting_means(self, observed: Observations) -> Array:
        y = observed.y
        if self.varfun == "mu(1-mu)":
            return np.clip(y, 0.001, 0.999)
        return y if self.varfun == "constant" else np.where(y == 0, 0.1, y)
