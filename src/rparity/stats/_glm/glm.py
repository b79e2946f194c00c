"""Generalised linear models."""

import operator
from typing import Any, Literal, cast

import numpy as np
import pandas as pd

from rparity._core.conditions import format_names, warn
from rparity._core.control import resolve_control
from rparity._core.data.arrays import Array
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_factor, as_numbers
from rparity._core.numerics.least_squares import NotFiniteError
from rparity._core.numerics.qr import get_upper_triangle
from rparity._core.random.generator import RRandom
from rparity._core.results import defer_field
from rparity._formula import Design, ModelFrame, build_design_matrix
from rparity._models.families import Family
from rparity._models.model_call import ModelCall
from rparity._models.specification import ModelSpecification, register_model
from rparity._registry.ports import register_port
from rparity.errors import ConvergenceWarning, FitError, InputError, UnsupportedError
from rparity.stats._glm.family_functions import FamilyLike, as_family, gaussian
from rparity.stats._glm.irls import GlmFit, GlmProblem, glm_control
from rparity.stats._glm.model import Glm
from rparity.stats._linear.base import make_shared_fields, reject_singular, require_rows
from rparity.stats._linear.labels import (
    compute_effects,
    label_rows,
    label_values,
    require_finite_data,
)
from rparity.typing import Contrasts, Control, FrameLike, NaAction, RowValues, Variables, VectorLike


@register_port("stats::glm")
def glm(
    formula: str,
    family: FamilyLike = gaussian,
    data: FrameLike | None = None,
    weights: RowValues | None = None,
    subset: RowValues | None = None,
    na_action: NaAction = "na.omit",
    start: VectorLike | None = None,
    etastart: RowValues | None = None,
    mustart: RowValues | None = None,
    offset: RowValues | None = None,
    control: Control | None = None,
    model: bool = True,
    method: Literal["glm.fit"] = "glm.fit",
    x: bool = False,
    y: bool = True,
    singular_ok: bool = True,
    contrasts: Contrasts | None = None,
    epsilon: float | None = None,
    maxit: int | None = None,
    trace: bool | None = None,
    *,
    env: Variables | None = None,
) -> Glm:
    """Fit a generalised linear model, link(E[y]) = offset + X b, by Fisher scoring.

    Parameters
    ----------
    formula : str
        The model in R's formula syntax, such as "y ~ a * log(x)".
    family : FamilyLike, default gaussian
        The error distribution and link: a name, a family function or its result, such as
        "binomial", `binomial` or `binomial(link="probit")`.
    data : FrameLike, optional
        The variables of the formula.
    weights : RowValues, optional
        Prior weights, which divide the variance; for binomial proportions, the numbers of trials.
        One value per row, a column name or an R expression.
    subset : RowValues, optional
        The rows to use: a boolean mask, positions from 0, a column name or an R expression.
    na_action : NaAction, default "na.omit"
        How to treat rows with missing values: drop them ("na.omit"), drop them but pad per-row
        results ("na.exclude"), raise ("na.fail") or keep them ("na.pass").
    start : VectorLike, optional
        Starting values of the coefficients.
    etastart : RowValues, optional
        Starting values of the linear predictor.
    mustart : RowValues, optional
        Starting values of the means.
    offset : RowValues, optional
        A term of the linear predictor whose coefficient is fixed at 1: one value per row, a column
        name or an R expression.
    control : Control, optional
        The result of `glm_control`, instead of passing its arguments directly.
    model : bool, default True
        Accepted as in R, where it only saves memory.
    method : {"glm.fit"}, default "glm.fit"
        The fitting method.
    x : bool, default False
        Whether to keep the design matrix as the field `x`.
    y : bool, default True
        Whether to keep the response as the field `y`.
    singular_ok : bool, default True
        Whether to allow aliased coefficients, which are NaN.
    contrasts : Contrasts, optional
        The coding of each named factor: a name such as "contr.sum", or a matrix.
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
    Glm
        The fitted model.

    Raises
    ------
    InputError
        If an argument is invalid.
    FitError
        If the iteration finds no valid coefficients.

    Notes
    -----
    Port of R's `stats::glm`.

    The iteration stops where R's does, so check `converged`: separated classes raise no error.

    References
    ----------
    Nelder and Wedderburn (1972). Generalized linear models. Journal of the Royal Statistical
    Society A 135, 370-384.

    Examples
    --------
    >>> trial = {"dose": [1, 2, 3, 4], "dead": [1, 4, 6, 9], "alive": [9, 6, 4, 1]}
    >>> fit = glm("cbind(dead, alive) ~ dose", "binomial", trial)
    >>> fit.coefficients.round(2).to_dict(), fit.converged
    ({'(Intercept)': -3.32, 'dose': 1.33}, True)
    """
    call = ModelCall.capture(glm, locals())
    frame, design, fit, settings = fit_glm_call(call, as_family(family))
    if not singular_ok:
        reject_singular(design, fit.solution)
    return build_glm(call, frame, design, fit, settings)


def fit_glm_call(
    call: ModelCall, family: Family
) -> tuple[ModelFrame, Design, GlmFit, dict[str, Any]]:
    """Fit a call with `glm`'s arguments. Return its frame, design, fit and control settings."""
    arguments = call.arguments
    if arguments["method"] != "glm.fit":
        raise UnsupportedError(f"method = {arguments['method']!r} is not supported, only 'glm.fit'")
    direct = {name: arguments[name] for name in ("epsilon", "maxit", "trace")}
    control = resolve_control(glm_control, arguments["control"], direct)
    frame = call.build_frame()
    require_rows(frame)
    design = build_design_matrix(frame, arguments["contrasts"])
    observed = family.read_frame(frame)
    problem = GlmProblem(observed, family, frame.offset, control["epsilon"], int(control["maxit"]))
    try:
        fit = problem.fit(design.values, **read_starting_values(call, frame, design))
    except FitError, NotFiniteError:
        require_finite_data(frame, design, observed.y)
        raise
    return frame, design, fit, control


def read_starting_values(call: ModelCall, frame: ModelFrame, design: Design) -> dict[str, Any]:
    """Return the `start`, `etastart` and `mustart` arguments of `call`.

    `etastart` and `mustart` are restricted to the rows in `frame.kept`.
    """
    starts = {}
    if call.arguments.get("start") is not None:
        starts["start"] = as_numbers(call.arguments["start"], "start")
        if len(starts["start"]) != len(design.columns):
            raise InputError(
                f"length of 'start' should equal {len(design.columns)} and correspond to "
                f"initial coefs for {format_names(design.columns, 12)}"
            )
    for name in ("etastart", "mustart"):
        if (argument := call.arguments.get(name)) is not None:
            try:  # evaluated and subset in the same way as weights
                values = call.build_frame(weights=argument, na_action="na.pass").weights
            except InputError as error:
                raise InputError(str(error).replace("'weights'", f"'{name}'")) from None
            assert values is not None
            starts[name] = values[frame.kept]
    return starts


def build_glm(
    call: ModelCall,
    frame: ModelFrame,
    design: Design,
    fit: GlmFit,
    control: dict[str, Any],
    null_deviance: float | None = None,
) -> Glm:
    """Build a `Glm` from `fit`. `null_deviance`, if given, overrides the computed value."""
    observed, intercept = fit.problem.observed, frame.terms.intercept
    estimates = np.where(fit.solution.aliased, np.nan, fit.coefficients)
    if null_deviance is None and intercept and frame.offset is not None:
        null_deviance = _refit_null_deviance(fit)
    elif null_deviance is None:
        null_deviance = defer_field(fit.problem.compute_null_deviance, intercept)
    return Glm(
        residuals=defer_field(_label_fit_attribute, frame, fit, "working_residuals"),
        effects=defer_field(compute_effects, fit.last_step, design),
        r=defer_field(_get_r_factor, fit, design),
        rank=fit.rank,
        family=fit.problem.family,
        linear_predictors=defer_field(label_rows, frame, fit.eta),
        deviance=fit.deviance,
        # The AIC of a perfect fit can warn, so it is computed now rather than deferred.
        aic=fit.aic if fit.deviance <= 0 else defer_field(operator.attrgetter("aic"), fit),
        null_deviance=null_deviance,
        iter=fit.iterations,
        weights=defer_field(_label_fit_attribute, frame, fit, "working_weights"),
        prior_weights=defer_field(label_rows, frame, observed.weights),
        df_residual=fit.df_residual,
        df_null=fit.df_residual + fit.rank - intercept,
        y=defer_field(label_rows, frame, observed.y if call.arguments["y"] else None),
        converged=fit.converged,
        boundary=fit.boundary,
        control=control,
        method="glm.fit",
        _fit=fit,
        _problem=fit.last_step,
        _first_solution=fit.solution,
        _prior_weights=observed.weights,
        **make_shared_fields(call, frame, design, estimates, fit.mu),
    )


def _label_fit_attribute(frame: ModelFrame, fit: GlmFit, name: str) -> pd.Series:
    return cast("pd.Series", label_rows(frame, getattr(fit, name)))


def _refit_null_deviance(fit: GlmFit) -> float:
    """Fit the null model and return its deviance; with an offset it has no closed form."""
    null = fit.problem.fit(np.ones((len(fit.mu), 1)), mustart=fit.mu)
    if not null.converged:
        message = "fitting to calculate the null deviance did not converge -- increase 'maxit'?"
        warn(message, ConvergenceWarning)
    return null.deviance


def _get_r_factor(fit: GlmFit, design: Design) -> pd.DataFrame | None:
    """Return the QR factor R in pivoted column order, padding missing rows from the identity."""
    if not design.columns:
        return None
    qr, _ = fit.last_step.factorise()
    triangle: Array = np.eye(len(design.columns))
    top = get_upper_triangle(qr.packed[: len(triangle)])
    triangle[: len(top)] = top
    names = [design.columns[index] for index in qr.pivot]
    return cast("pd.DataFrame | None", label_values(triangle, names, names))


def _predict_classes(fit: Glm, newdata: Any, rng: RRandom) -> Factor:
    """Classify by a threshold of 0.5 on the probability of the second class."""
    levels = as_factor(fit._frame.response, "response").drop_unused().levels
    if not fit.family.family.endswith("binomial") or len(levels) > 2:
        raise InputError(
            "a glm classifies two classes with a binomial family; here are "
            f"{len(levels)}, and the family is {fit.family.family}"
        )
    probabilities = fit.predict(newdata, type="response").to_numpy()
    codes = np.minimum(probabilities > 0.5, len(levels) - 1)
    return Factor(np.where(np.isnan(probabilities), -1, codes), levels)


register_model(
    glm,
    "glm",
    ModelSpecification(
        name="glm",
        fit=glm,
        accepts_matrix=False,
        predict_classes=_predict_classes,
        predict_probabilities=lambda fit, newdata, rng: fit.predict(newdata, type="response"),
        predict_means=lambda fit, newdata, rng: fit.predict(newdata, type="response"),
        get_resampling_defaults=lambda arguments: {"family": "binomial"},
    ),
)
