"""Information criteria computed from log-likelihoods: `aic` and `bic`."""

from collections.abc import Callable
from typing import Any, overload

import pandas as pd

from rparity._core.conditions import warn
from rparity._core.data.inputs import as_number
from rparity._models.likelihood import LogLik
from rparity._models.term_scope import Selectable
from rparity._registry.ports import register_port
from rparity.errors import InputError


@overload
def aic(object: Selectable | LogLik, *, k: float = 2) -> float: ...
@overload
def aic(
    object: Selectable | LogLik,
    other: Selectable | LogLik,
    /,
    *others: Selectable | LogLik,
    k: float = 2,
) -> pd.DataFrame: ...
@register_port("stats::AIC")
def aic(object: Selectable | LogLik, *others: Selectable | LogLik, k: float = 2) -> Any:
    """Compute Akaike's information criterion, -2 log L + k df.

    Parameters
    ----------
    object : Selectable or LogLik
        A fit or its log-likelihood.
    *others : Selectable or LogLik
        Further fits.
    k : float, default 2
        The penalty per coefficient: 2 for AIC, log(n) for BIC.

    Returns
    -------
    object
        A number, or a table for several fits.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::AIC`.

    References
    ----------
    Akaike (1974). A new look at the statistical model identification. IEEE Transactions on
    Automatic Control 19, 716-723.

    Examples
    --------
    >>> from rparity.stats import lm
    >>> round(aic(lm("y ~ x", {"x": [1, 2, 3, 4], "y": [1, 3, 2, 5]})), 3)
    15.779
    """
    penalty = as_number(k, "k")
    return _compute_criteria(
        "AIC", [object, *others], lambda likelihood: likelihood.compute_criterion(penalty)
    )


@overload
def bic(object: Selectable | LogLik) -> float: ...
@overload
def bic(
    object: Selectable | LogLik, other: Selectable | LogLik, /, *others: Selectable | LogLik
) -> pd.DataFrame: ...
@register_port("stats::BIC")
def bic(object: Selectable | LogLik, *others: Selectable | LogLik) -> Any:
    """Compute the Bayesian information criterion, -2 log L + log(n) df.

    Parameters
    ----------
    object : Selectable or LogLik
        A fit or its log-likelihood.
    *others : Selectable or LogLik
        Further fits.

    Returns
    -------
    object
        A number, or a table for several fits.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::BIC`.

    References
    ----------
    Schwarz (1978). Estimating the dimension of a model. The Annals of Statistics 6, 461-464.

    Examples
    --------
    >>> from rparity.stats import lm
    >>> result = bic(lm("y ~ x", {"x": [1, 2, 3, 4], "y": [1, 3, 2, 5]}))
    """
    return _compute_criteria("BIC", [object, *others], lambda likelihood: likelihood.bic)


def _compute_criteria(name: str, models: list[Any], criterion: Callable[[LogLik], float]) -> Any:
    likelihoods = list(map(_get_likelihood, models))
    if len(models) == 1:
        return criterion(likelihoods[0])
    if len({likelihood.nobs for likelihood in likelihoods}) > 1:
        warn("models are not all fitted to the same number of observations")
    return pd.DataFrame([{"df": model.df, name: criterion(model)} for model in likelihoods])


def _get_likelihood(model: Any) -> LogLik:
    if isinstance(model, LogLik):
        return model
    if not hasattr(model, "log_lik"):
        raise InputError(f"a {type(model).__name__} has no log-likelihood")
    likelihood = model.log_lik()
    return LogLik(float(likelihood), likelihood.df, likelihood.nobs)
