"""R's family functions, and the conversion of `family` arguments."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

from rparity._core.conditions import format_names
from rparity._models.families import (
    Binomial,
    Family,
    Gamma,
    Gaussian,
    InverseGaussian,
    Poisson,
    Quasi,
    QuasiBinomial,
    QuasiPoisson,
)
from rparity._models.links import Link
from rparity._registry.ports import register_port
from rparity.errors import InputError, UnsupportedError


@register_port("stats::gaussian", role="argument")
def gaussian(link: str | Link = "identity") -> Family:
    """Create the gaussian family, with constant variance.

    Parameters
    ----------
    link : str or Link, default "identity"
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
    Port of R's `stats::gaussian`.

    Examples
    --------
    >>> family = gaussian("log")
    """
    return Gaussian.named("gaussian", link)


@register_port("stats::binomial", role="argument")
def binomial(link: str | Link = "logit") -> Family:
    """Create the binomial family, with variance mu (1 - mu).

    The response is 0 and 1, booleans, a Categorical whose first level is failure, proportions with
    the trials as weights, or `cbind(successes, failures)`.

    Parameters
    ----------
    link : str or Link, default "logit"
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
    Port of R's `stats::binomial`.

    References
    ----------
    McCullagh and Nelder (1989). Generalized Linear Models, 2nd edition. Chapman & Hall.

    Examples
    --------
    >>> binomial(link="probit").link
    'probit'
    """
    return Binomial.named("binomial", link, 1.0)


@register_port("stats::poisson", role="argument")
def poisson(link: str | Link = "log") -> Family:
    """Create the Poisson family, with variance mu.

    Parameters
    ----------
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
    Port of R's `stats::poisson`.

    Examples
    --------
    >>> family = poisson("sqrt")
    """
    return Poisson.named("poisson", link, 1.0)


@register_port("stats::Gamma", role="argument")
def gamma(link: str | Link = "inverse") -> Family:
    """Create the gamma family (R's `Gamma`), with variance proportional to mu^2.

    Parameters
    ----------
    link : str or Link, default "inverse"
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
    Port of R's `stats::Gamma`.

    Examples
    --------
    >>> family = gamma("log")
    """
    return Gamma.named("Gamma", link)


@register_port("stats::inverse.gaussian", role="argument")
def inverse_gaussian(link: str | Link = "1/mu^2") -> Family:
    """Create the inverse gaussian family, with variance proportional to mu^3.

    Parameters
    ----------
    link : str or Link, default "1/mu^2"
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
    Port of R's `stats::inverse.gaussian`.

    Examples
    --------
    >>> family = inverse_gaussian("log")
    """
    return InverseGaussian.named("inverse.gaussian", link)


@register_port("stats::quasibinomial", role="argument")
def quasibinomial(link: str | Link = "logit") -> Family:
    """Create the quasi-binomial family, which has an estimated dispersion and no likelihood.

    Parameters
    ----------
    link : str or Link, default "logit"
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
    Port of R's `stats::quasibinomial`.

    Examples
    --------
    >>> family = quasibinomial("probit")
    """
    return QuasiBinomial.named("quasibinomial", link)


@register_port("stats::quasipoisson", role="argument")
def quasipoisson(link: str | Link = "log") -> Family:
    """Create the quasi-Poisson family, which has an estimated dispersion and no likelihood.

    Parameters
    ----------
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
    Port of R's `stats::quasipoisson`.

    Examples
    --------
    >>> family = quasipoisson()
    """
    return QuasiPoisson.named("quasipoisson", link)


_BY_VARIANCE = {
    "constant": gaussian,
    "mu(1-mu)": binomial,
    "mu": poisson,
    "mu^2": gamma,
    "mu^3": inverse_gaussian,
}


@register_port("stats::quasi", role="argument")
def quasi(
    link: str | Link = "identity",
    variance: Literal["constant", "mu(1-mu)", "mu", "mu^2", "mu^3"] = "constant",
) -> Family:
    """Create a quasi-likelihood family.

    Parameters
    ----------
    link : str or Link, default "identity"
        The link function, by name or as a `Link`.
    variance : {"constant", "mu(1-mu)", "mu", "mu^2", "mu^3"}, default "constant"
        The variance function.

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
    Port of R's `stats::quasi`.

    References
    ----------
    Wedderburn (1974). Quasi-likelihood functions, generalized linear models, and the Gauss-Newton
    method. Biometrika 61, 439-447.

    Examples
    --------
    >>> family = quasi("log", "mu")
    """
    if not isinstance(variance, str):
        raise UnsupportedError("for a variance function of your own, subclass Family")
    name = variance.replace(" ", "")
    if name not in _BY_VARIANCE:
        raise InputError(
            f"'variance' \"{variance}\" is invalid: possible values are "
            f"{format_names(_BY_VARIANCE)}"
        )
    return Quasi.named("quasi", link, varfun=name, _like=_BY_VARIANCE[name]())


_BY_NAME: dict[str, Callable[..., Family]] = {
    "gaussian": gaussian,
    "binomial": binomial,
    "poisson": poisson,
    "Gamma": gamma,
    "inverse.gaussian": inverse_gaussian,
    "quasibinomial": quasibinomial,
    "quasipoisson": quasipoisson,
    "quasi": quasi,
}


def as_family(family: Any) -> Family:
    """Convert `family` to a `Family`.

    Accept a `Family`, a family function, its R or Python name, or an R family object as a dict.
    """
    if isinstance(family, Mapping) and {"family", "link"} <= family.keys():
        variance = [family["varfun"]] if family.get("varfun") else []
        return _find_family_function(family["family"])(family["link"], *variance)
    return family if isinstance(family, Family) else _find_family_function(family)()


def _find_family_function(family: Any) -> Callable[..., Family]:
    for name, factory in _BY_NAME.items():
        if family is factory or (isinstance(family, str) and family in (name, factory.__name__)):
            return factory
    argument = repr(family) if isinstance(family, str) else f"a {type(family).__name__}"
    hint = "" if isinstance(family, str) else "; it comes second, so pass the data as data="
    raise InputError(
        f"'family' not recognized: {argument} is none of {format_names(_BY_NAME, 8)}{hint}"
    )


type FamilyName = Literal[
    "binomial",
    "gaussian",
    "Gamma",
    "gamma",
    "inverse.gaussian",
    "inverse_gaussian",
    "poisson",
    "quasi",
    "quasibinomial",
    "quasipoisson",
]
type FamilyLike = FamilyName | Family | Callable[[], Family]
