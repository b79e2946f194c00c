"""Analysis of deviance (McCullagh and Nelder 1989, section 2.3)."""

import itertools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rparity._core.conditions import match_arg, warn
from rparity._core.data.arrays import Array
from rparity._core.known_differences import note_known_difference
from rparity._core.numerics.tail_areas import compute_deviance_differences, compute_differences
from rparity._core.printing.progress import track_progress
from rparity._models.anova_table import make_anova_table, make_row_numbers
from rparity._models.comparison import (
    compute_significance_columns,
    format_model_list,
    get_residual_statistics,
    select_comparable_fits,
)
from rparity.errors import InputError
from rparity.stats._glm.submodels import compute_score_statistic, refit_problem

if TYPE_CHECKING:
    from rparity.stats._glm.model import Glm

_TITLE = "Analysis of Deviance Table\n"


def compute_glm_anova(fit: Glm, others: Sequence[Any], dispersion: Any, test: Any) -> pd.DataFrame:
    if test is not None and test is not False:
        test = match_arg(test, ("Rao", "LRT", "Chisq", "F", "Cp"), "test")
    fits: list[Any] = select_comparable_fits([fit, *(_convert_lm(other, fit) for other in others)])
    if len(fits) == 1:
        return _build_sequential_table(fit, dispersion, test)
    df, deviances = (np.array(values, float) for values in get_residual_statistics(fits))
    columns = {"Resid. Df": df, "Resid. Dev": deviances}
    columns |= {
        "Df": 0 - compute_differences(df),
        "Deviance": 0 - compute_deviance_differences(deviances, df),
    }
    if test == "Rao":
        columns["Rao"] = np.array(
            [np.nan, *itertools.starmap(_compute_score, itertools.pairwise(fits))]
        )
    columns |= _compute_tests(columns, fits[df.argmin()], dispersion, test)
    return make_anova_table(columns, make_row_numbers(len(fits)), [_TITLE, format_model_list(fits)])


def _convert_lm(other: Any, fit: Glm) -> Any:
    """Refit an lm as the equivalent gaussian glm; return any other model unchanged."""
    if getattr(other, "r_class", "") not in ("lm", "aov"):
        return other
    note_known_difference("R's anova leaves an lm out of a comparison that starts with a glm")
    if (fit.family.family, fit.family.link) != ("gaussian", "identity"):
        raise InputError(
            f"anova() cannot compare a {fit.family.family} glm ({fit.family.link} link) with an "
            "lm: "
            "their deviances are on different scales"
        )
    names = ("formula", "data", "env", "subset", "weights", "offset", "na_action", "contrasts")
    arguments = {name: other._call.arguments.get(name) for name in names}
    return fit._call.function(
        **{name: value for name, value in arguments.items() if value is not None}
    )


def _compute_score(before: Glm, after: Glm) -> float:
    """Return the score statistic between two fits, negated if the later model is the smaller."""
    adds_terms = before.df_residual > after.df_residual
    smaller, larger = (before, after) if adds_terms else (after, before)
    score = compute_score_statistic(
        smaller._fit, larger._design.values, smaller._frame.terms.intercept
    )
    return -score if before.df_residual < after.df_residual else score


def _build_sequential_table(fit: Glm, dispersion: Any, test: Any) -> pd.DataFrame:
    terms = fit._frame.terms
    df, deviances, scores = _fit_terms_sequentially(fit, test == "Rao")
    columns = {
        "Df": 0 - compute_differences(df),
        "Deviance": np.maximum(0 - compute_deviance_differences(deviances, df), 0),
    }
    columns |= {"Resid. Df": df, "Resid. Dev": deviances} | (
        {"Rao": scores} if test == "Rao" else {}
    )
    title = (
        f"{_TITLE}\nModel: {fit.family.family}, link: {fit.family.link}\n\n"
        f"Response: {terms.variable_names[0]}\n\nTerms added sequentially (first to last)\n\n"
    )
    columns |= _compute_tests(columns, fit, dispersion, test)
    return make_anova_table(columns, ["NULL", *terms.labels], [title])


def _fit_terms_sequentially(fit: Glm, scoring: bool) -> Array:
    """Fit the terms sequentially, starting from the null model.

    Return an array whose rows are the residual degrees of freedom, deviances and score statistics.
    """
    terms, x = fit._frame.terms, fit._design.values
    count = len(terms.labels)
    ends = np.searchsorted(fit._design.assign, np.arange(count + 1), side="right")
    problem = fit._fit.problem
    if scoring or count > 1:
        problem = refit_problem(problem, fit._frame)
    result = [(fit.df_null, fit.null_deviance, np.nan)]
    previous_fit = problem.fit(x[:, : ends[0]]) if scoring else None
    for number in track_progress(range(1, count + 1), "Adding terms"):
        columns = x[:, : ends[number]]
        refit = problem.fit(columns) if number < count else fit._fit
        score = (
            np.nan
            if previous_fit is None
            else compute_score_statistic(previous_fit, columns, terms.intercept)
        )
        result.append((refit.df_residual, refit.deviance, score))
        previous_fit = refit if scoring else None
    return np.array(result, float).T


def _compute_tests(
    columns: dict[str, Array], largest: Glm, argument: Any, test: Any
) -> dict[str, Array]:
    """Return the significance columns for `test`.

    `test` defaults to "F" if the dispersion is estimated, and to "Chisq" if it is known.
    """
    family_dispersion = largest.family.dispersion
    if test is None and (argument is not None or family_dispersion is not None):
        test = (
            "F"
            if argument is None and family_dispersion is not None and math.isnan(family_dispersion)
            else "Chisq"
        )
    if not test:
        return {}
    dispersion = largest._get_inference(argument).dispersion
    estimated = dispersion != 1 if family_dispersion is None else math.isnan(family_dispersion)
    if test == "F" and estimated and not largest.df_residual:
        return {}
    if test == "F" and not estimated:
        family = largest.family.family
        description = (
            f"'{family}' family" if family in ("binomial", "poisson") else "fixed dispersion"
        )
        warn(f"using F test with a {description} is inappropriate")
    cp = columns["Resid. Dev"] + 2 * dispersion * (len(largest._frame) - columns["Resid. Df"])
    explained = columns["Rao" if test == "Rao" else "Deviance"]
    df = largest.df_residual if estimated else math.inf
    return compute_significance_columns(test, explained, columns["Df"], dispersion, df, cp)
