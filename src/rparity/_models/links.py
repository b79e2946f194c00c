"""Link functions, which clamp the means to their valid range as R does."""

import math
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_number
from rparity._core.printing.numbers import as_character
from rparity._registry.ports import register_port
from rparity.errors import InputError

EPSILON = sys.float_info.epsilon
_LOGIT_CLAMP = 30


class Link:
    """A link function eta = linkfun(mu), with inverse `linkinv` and its derivative `mu_eta`.

    Subclass it to define a custom link, and pass an instance to a family.
    """

    name: str

    def linkfun(self, mu: Array) -> Any:
        raise NotImplementedError

    def linkinv(self, eta: Array) -> Any:
        raise NotImplementedError

    def mu_eta(self, eta: Array) -> Any:
        raise NotImplementedError

    def valideta(self, eta: Array) -> bool:
        return True

    def mean_and_slope(self, eta: Array) -> tuple[Array, Array]:
        """Return `linkinv(eta)` and `mu_eta(eta)`; subclasses may share intermediate values."""
        return self.linkinv(eta), self.mu_eta(eta)

    def __repr__(self) -> str:
        return f"Link function: {self.name}"


def are_positive(values: Array) -> bool:
    """Return whether all `values` are finite and positive."""
    return bool(values.min() > 0 and values.max() < math.inf)


class _Identity(Link):
    name = "identity"

    def linkfun(self, mu: Array) -> Any:
        return mu

    def linkinv(self, eta: Array) -> Any:
        return eta

    def mu_eta(self, eta: Array) -> Any:
        return np.ones(np.shape(eta))


class _Log(Link):
    name = "log"

    def linkfun(self, mu: Array) -> Any:
        return np.log(mu)

    def linkinv(self, eta: Array) -> Any:
        return np.maximum(np.exp(eta), EPSILON)

    mu_eta = linkinv

    def mean_and_slope(self, eta: Array) -> tuple[Array, Array]:
        mu = self.linkinv(eta)
        return mu, mu


class _Logit(Link):
    name = "logit"

    def linkfun(self, mu: Array) -> Any:
        return np.log(np.divide(mu, np.subtract(1, mu)))

    def linkinv(self, eta: Array) -> Any:
        return self.mean_and_slope(eta)[0]

    def mu_eta(self, eta: Array) -> Any:
        return self.mean_and_slope(eta)[1]

    def mean_and_slope(self, eta: Array) -> tuple[Array, Array]:
        odds = np.exp(eta)
        if np.abs(eta).max(initial=0) <= _LOGIT_CLAMP:
            total = odds + 1
            return odds / total, odds / (total * total)
        extreme = np.abs(eta) > _LOGIT_CLAMP
        # R clamps to machine epsilon here, which determines where a fit with complete separation
        # terminates.
        odds = np.where(extreme, EPSILON ** -np.sign(eta), odds)
        return odds / (odds + 1), np.where(extreme, EPSILON, odds / np.square(odds + 1))


class _Probit(Link):
    name = "probit"

    def linkfun(self, mu: Array) -> Any:
        return scipy.special.ndtri(mu)

    def linkinv(self, eta: Array) -> Any:
        bound = -self.linkfun(np.array(EPSILON))
        return scipy.special.ndtr(np.clip(eta, -bound, bound))

    def mu_eta(self, eta: Array) -> Any:
        return np.maximum(np.exp(-0.5 * np.square(eta)) / math.sqrt(math.tau), EPSILON)


class _Cauchit(Link):
    name = "cauchit"

    def linkfun(self, mu: Array) -> Any:
        centred = np.subtract(mu, 0.5)
        tail = np.minimum(mu, np.subtract(1, mu))
        return np.where(tail < 0, np.nan, np.sign(centred) / np.tan(math.pi * tail))

    def linkinv(self, eta: Array) -> Any:
        bound = 1 / (math.pi * EPSILON)
        eta = np.clip(eta, -bound, bound)
        tail = np.arctan2(1, np.abs(eta)) / math.pi
        return np.where(eta > 0, 1 - tail, tail)

    def mu_eta(self, eta: Array) -> Any:
        return np.maximum(1 / (math.pi * (1 + np.square(eta))), EPSILON)


class _Cloglog(Link):
    name = "cloglog"

    def linkfun(self, mu: Array) -> Any:
        return np.log(-np.log(np.subtract(1, mu)))

    def linkinv(self, eta: Array) -> Any:
        return np.clip(-np.expm1(-np.exp(eta)), EPSILON, 1 - EPSILON)

    def mu_eta(self, eta: Array) -> Any:
        hazard = np.exp(np.minimum(eta, 700))
        return np.maximum(hazard * np.exp(-hazard), EPSILON)


class _Inverse(Link):
    name = "inverse"

    def linkfun(self, mu: Array) -> Any:
        return np.divide(1, mu)

    def linkinv(self, eta: Array) -> Any:
        return np.divide(1, eta)

    def mu_eta(self, eta: Array) -> Any:
        return -1 / np.square(eta)

    def valideta(self, eta: Array) -> bool:
        return are_positive(np.abs(eta))


class _PositiveLink(Link):
    def valideta(self, eta: Array) -> bool:
        return are_positive(eta)


class _Sqrt(_PositiveLink):
    name = "sqrt"

    def linkfun(self, mu: Array) -> Any:
        return np.sqrt(mu)

    def linkinv(self, eta: Array) -> Any:
        return np.square(eta)

    def mu_eta(self, eta: Array) -> Any:
        return np.multiply(2, eta)


class _InverseSquare(_PositiveLink):
    name = "1/mu^2"

    def linkfun(self, mu: Array) -> Any:
        return 1 / np.square(mu)

    def linkinv(self, eta: Array) -> Any:
        return 1 / np.sqrt(eta)

    def mu_eta(self, eta: Array) -> Any:
        return -0.5 / (eta * np.sqrt(eta))


@dataclass(repr=False)
class _Power(_PositiveLink):
    exponent: float
    name: str

    def linkfun(self, mu: Array) -> Any:
        return np.power(mu, self.exponent)

    def linkinv(self, eta: Array) -> Any:
        return np.maximum(np.power(eta, 1 / self.exponent), EPSILON)

    def mu_eta(self, eta: Array) -> Any:
        return np.maximum(np.power(eta, 1 / self.exponent - 1) / self.exponent, EPSILON)


_KINDS = (_Logit, _Probit, _Cauchit, _Cloglog, _Identity, _Log, _Sqrt, _InverseSquare, _Inverse)
_BY_NAME = {kind.name: kind() for kind in _KINDS}


def make_link(link: str | Link) -> Link:
    """Return the `Link` with the given name.

    Parameters
    ----------
    link : str or Link
        The link function, by name or as a `Link`.

    Returns
    -------
    Link
        The link.

    Examples
    --------
    >>> float(make_link("logit").linkinv(0.0))
    0.5
    """
    if isinstance(link, Link):
        return link
    if not isinstance(link, str) or link not in _BY_NAME:
        raise InputError(f"{link!r} link not recognised; the links are {format_names(_BY_NAME, 9)}")
    return _BY_NAME[link]


@register_port("stats::power", role="argument")
def power(lambda_: float = 1) -> Link:
    """Return the power link eta = mu^lambda, or the log link if `lambda_` <= 0.

    Parameters
    ----------
    lambda_ : float, default 1
        The exponent.

    Returns
    -------
    Link
        The link.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::power`.

    Examples
    --------
    >>> power(1 / 3)
    Link function: mu^0.333
    """
    exponent = as_number(lambda_, "lambda_")
    if exponent <= 0 or exponent == 1:
        return _BY_NAME["identity" if exponent == 1 else "log"]
    return _Power(exponent, f"mu^{as_character(round(exponent, 3))}")
