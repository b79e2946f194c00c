"""Negative binomial regression, with theta estimated (Venables and Ripley 2002, section 7.4)."""

import dataclasses
import math
from typing import Literal

import numpy as np

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array
from rparity._core.results import extend_result
from rparity._models.links import Link
from rparity._models.model_call import ModelCall
from rparity._registry.ports import register_port
from rparity.errors import ConvergenceWarning, FitError
from rparity.mass._negative_binomial import Counts, Theta, negative_binomial
from rparity.mass._negbin_model import Negbin
from rparity.stats import (
    poisson,
)
from rparity.stats.extension import GlmFit, GlmProblem, build_glm, fit_glm_call
from rparity.typing import Contrasts, Control, FrameLike, NaAction, RowValues, Variables, VectorLike


@register_port("MASS::glm.nb")
def glm_nb(
    formula: str,
    data: FrameLike | None = None,
    weights: RowValues | None = None,
    subset: RowValues | None = None,
    na_action: NaAction = "na.omit",
    start: VectorLike | None = None,
    etastart: RowValues | None = None,
    mustart: RowValues | None = None,
    control: Control | None = None,
    method: Literal["glm.fit"] = "glm.fit",
    model: bool = True,
    x: bool = False,
    y: bool = True,
    contrasts: Contrasts | None = None,
    *,
    init_theta: float | None = None,
    link: str | Link = "log",
    epsilon: float | None = None,
    maxit: int | None = None,
    trace: bool | None = None,
    env: Variables | None = None,
) -> Negbin:
    """Fit a negative binomial model, with variance mu + mu^2 / theta.

    Parameters
    ----------
    formula : str
        The model in R's formula syntax, such as "y ~ a * log(x)".
    data : FrameLike, optional
        The variables of the formula.
    weights : RowValues, optional
        Case weights: one value per row, a column name or an R expression.
    subset : RowValues, optional
        The rows to use: a boolean mask, positions from 0, a column name or an R expression.
    na_action : NaAction, default "na.omit"
        How to treat rows with missing values, as in `stats.glm`.
    start : VectorLike, optional
        Starting values of the coefficients.
    etastart : RowValues, optional
        Starting values of the linear predictor.
    mustart : RowValues, optional
        Starting values of the means.
    control : Control, optional
        The result of `glm_control`, instead of passing its arguments directly.
    method : {"glm.fit"}, default "glm.fit"
        The fitting method.
    model : bool, default True
        Accepted as in R, where it only saves memory.
    x : bool, default False
        Whether to keep the design matrix as the field `x`.
    y : bool, default True
        Whether to keep the response as the field `y`.
    contrasts : Contrasts, optional
        The coding of each named factor: a name such as "contr.sum", or a matrix.
    init_theta : float, optional
        The starting value of theta. By default, that of a Poisson fit.
    link : str or Link, default "log"
        The link function, by name or as a `Link`.
    epsilon : float, optional
        The convergence tolerance on the relative change in deviance. `glm_control` has the default.
    maxit : int, optional
        The maximum number of iterations.
    trace : bool, optional
        Accepted as in R. Nothing is printed.
    env : Variables, optional
        Variables that the formula uses from outside `data`. A dot never includes them.

    Returns
    -------
    Negbin
        The fitted model.

    Raises
    ------
    InputError
        If an argument is invalid.
    FitError
        If theta has no finite positive estimate.

    Notes
    -----
    Port of R's `MASS::glm.nb`.

    From a Poisson fit, or one at `init_theta`, it alternates between the coefficients and theta,
    and stops where R does. Without overdispersion, the estimate of theta diverges to infinity,
    with a warning. An offset goes in the formula, as `offset(log(volume))`.

    References
    ----------
    Venables and Ripley (2002). Modern Applied Statistics with S, 4th edition. Springer.

    Examples
    --------
    >>> hauls = {"count": [0, 1, 9, 2, 14, 3, 30, 8], "depth": [1, 2, 3, 4, 5, 6, 7, 8]}
    >>> fit = glm_nb("count ~ depth", hauls)
    >>> round(fit.theta, 2), fit.coefficients.round(2).to_dict()
    (1.5, {'(Intercept)': 0.01, 'depth': 0.4})
    """
    call = ModelCall.capture(glm_nb, locals())
    family = poisson(link) if init_theta is None else negative_binomial(init_theta, link)
    frame, design, fit, settings = fit_glm_call(call, family)
    problem = fit.problem
    fit, estimate, likelihood = _alternate_estimates(fit, design.values)
    null_deviance = None
    if frame.terms.intercept and frame.offset is not None:
        null_deviance = _replace_theta(problem, estimate).fit(design.values[:, :1]).deviance
    # R stores the estimated theta in the call as `init_theta`, so that refits start from it.
    restart = {**call.arguments, "init_theta": float(f"{estimate.theta:.10g}")}
    return extend_result(
        build_glm(ModelCall(glm_nb, restart), frame, design, fit, settings, null_deviance),
        Negbin,
        aic=-2 * likelihood + 2 * fit.rank + 2,
        theta=estimate.theta,
        se_theta=estimate.se,
        twologlik=2 * likelihood,
        th_warn=estimate.warn,
    )


def _replace_theta(problem: GlmProblem, estimate: Theta) -> GlmProblem:
    if not 0 < estimate.theta < math.inf:
        raise FitError(
            f"theta was estimated as {estimate.theta:g}: try another 'init_theta', or a Poisson glm"
        )
    return dataclasses.replace(problem, family=negative_binomial(estimate, problem.family._link))


def _alternate_estimates(fit: GlmFit, x: Array) -> tuple[GlmFit, Theta, float]:
    """Estimate the coefficients and theta alternately; return the fit, theta and log-likelihood.

    As in R, each theta is estimated from the fitted means of the previous iteration.
    """
    problem = fit.problem
    counts = Counts(problem.observed.y, problem.observed.weights)
    total, unit = float(counts.weights.sum()), math.sqrt(2 * max(1, fit.df_residual))
    estimate = counts.estimate_theta(fit.mu, total, problem.maxit)
    likelihood = counts.compute_log_likelihood(estimate.theta, fit.mu)
    for round_number in range(1, problem.maxit + 1):
        means, last_theta, last_likelihood = fit.mu, estimate.theta, likelihood
        fit = _replace_theta(problem, estimate).fit(x, etastart=problem.family.linkfun(means))
        if round_number > 1:  # iteration 1 would recompute the initial `estimate`
            estimate = counts.estimate_theta(means, total, problem.maxit)
        likelihood = counts.compute_log_likelihood(estimate.theta, fit.mu)
        change = abs(likelihood - last_likelihood) / unit + abs(estimate.theta - last_theta)
        if np.isnan(change):
            raise FitError(f"the likelihood has no value at theta = {estimate.theta:g}")
        if change <= problem.epsilon and round_number < problem.maxit:
            return fit, estimate, likelihood
    warn("alternation limit reached", ConvergenceWarning)
    return fit, dataclasses.replace(estimate, warn="alternation limit reached"), likelihood
