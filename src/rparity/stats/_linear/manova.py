"""Multivariate tests of a linear model with a matrix response (Rencher 2002, section 6.1)."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rparity._core.conditions import match_arg
from rparity._core.data.arrays import Array
from rparity._core.numerics.qr import compute_pivoted_qr
from rparity._core.numerics.tail_areas import compute_differences, compute_f_tail
from rparity._models.anova_table import make_anova_table, make_row_numbers
from rparity._models.comparison import format_model_list, select_comparable_fits
from rparity.errors import FitError, InputError
from rparity.stats._linear.anova import TITLE
from rparity.stats._linear.sums_of_squares import group_columns_by_term
from rparity.stats._linear.within_subjects import (
    compute_spherical_tests,
    compute_within_contrasts,
    format_contrast_note,
)

if TYPE_CHECKING:
    from rparity.stats._linear.multiple_response import Mlm

_TESTS = ("Pillai", "Wilks", "Hotelling-Lawley", "Roy", "Spherical")
_UNTESTED = (math.nan,) * 4


def compute_mlm_anova(
    fit: Mlm, others: Sequence[Any], test: str, tol: float, m: Any, x: Any, idata: Any
) -> pd.DataFrame:
    test = match_arg(test, _TESTS, "test")
    fits: list[Any] = select_comparable_fits([fit, *others])
    if any(model.weights is not None for model in fits):
        raise InputError("'mlm' objects with weights are not supported, as in R")
    contrasts = compute_within_contrasts(fit._residuals.shape[1], m, x, idata)
    basis, triangle = np.linalg.qr(contrasts.T)
    residuals = [model._residuals @ basis for model in fits]
    errors = np.array([part.T @ part for part in residuals])
    df = np.array([model.df_residual for model in fits], float)
    error, df_error = errors[df.argmin()], df.min()
    untested = np.full_like(error, math.nan)
    if len(fits) == 1:
        solution, terms = fit._solution, group_columns_by_term(fit)
        effects = solution.qr.r @ solution.coefficients[solution.estimable] @ basis
        parts = [effects[indices] for indices in terms.values()]
        hypotheses = [*(part.T @ part for part in parts), untested]
        changes = np.array([*map(len, parts), math.nan])
        columns = {"Df": np.append(changes[:-1], df_error)}
        labels, heading = [*terms, "Residuals"], [TITLE]
    else:
        hypotheses, changes = [untested, *np.diff(errors, axis=0)], compute_differences(df)
        # The tests are basis-invariant, but R computes the generalised variance from `contrasts`.
        volumes = np.linalg.slogdet(errors)[1] + 2 * np.linalg.slogdet(triangle)[1]
        columns = {"Res.Df": df, "Df": changes, "Gen.var.": np.exp(volumes / len(error)) / df}
        labels, heading = list(make_row_numbers(len(fits))), [TITLE, format_model_list(fits)]
    heading += format_contrast_note(m, x)
    if test == "Spherical":
        traces = np.trace(hypotheses, axis1=1, axis2=2)
        tests, note = compute_spherical_tests(traces, changes, error, df_error)
        return make_anova_table(columns | tests, labels, heading + note)
    _require_full_rank(error, tol)
    nested = len(fits) == 1
    result = [
        _UNTESTED
        if math.isnan(change)
        else _approximate_f(
            test, np.sign(change) * hypothesis, abs(change), error, df_error, nested
        )
        for change, hypothesis in zip(changes, hypotheses, strict=True)
    ]
    return make_anova_table(columns | _test_columns(test, result), labels, heading)


def _require_full_rank(error: Array, tol: float) -> None:
    lengths = np.sqrt(np.diagonal(error))
    lengths = np.where(lengths > 0, lengths, 1)
    if (rank := compute_pivoted_qr(error / np.outer(lengths, lengths), tol).rank) < len(error):
        raise FitError(f"residuals have rank {rank} < {len(error)}: the responses are collinear")


def _approximate_f(
    test: str, hypothesis: Array, df: float, error: Array, df_error: float, nested: bool
) -> tuple[float, ...]:
    """Return the `test` statistic, its approximate F, and the two degrees of freedom of F.

    The statistic is a function of the eigenvalues of `error`^-1 `hypothesis`.
    """
    whitener = np.linalg.inv(np.linalg.cholesky(error))
    roots = np.linalg.eigvalsh(whitener @ hypothesis @ whitener.T)
    count = len(roots)
    if nested:
        # At most `df` eigenvalues are nonzero. If one is very large, rounding error in the others
        # could make Pillai's statistic exceed 1.
        roots[: max(count - int(df), 0)] = 0
    min_dimension, max_dimension = np.sort([count, float(df)])
    if test == "Pillai":
        statistic = (roots / (1 + roots)).sum()
        ratio, degrees_of_freedom = (
            statistic / (min_dimension - statistic),
            min_dimension * (df_error - count + min_dimension),
        )
    elif test == "Wilks":
        statistic, spread = 1 / (1 + roots).prod(), count**2 + df**2 - 5
        power = np.sqrt(((count * df) ** 2 - 4) / spread) if spread > 0 else 1
        ratio = statistic ** (-1 / power) - 1
        degrees_of_freedom = (df_error - (count - df + 1) / 2) * power - count * df / 2 + 1
    elif test == "Hotelling-Lawley":
        statistic = roots.sum()
        ratio, degrees_of_freedom = (
            statistic / min_dimension,
            min_dimension * (df_error - count - 1) + 2,
        )
    else:
        statistic = ratio = roots.max()
        degrees_of_freedom = df_error - max_dimension + df
    tested = max_dimension if test == "Roy" else min_dimension * max_dimension
    return statistic, ratio * degrees_of_freedom / tested, tested, degrees_of_freedom


def _test_columns(test: str, rows: list[tuple[float, ...]]) -> dict[str, Array]:
    statistics, ratios, tested, degrees_of_freedom = np.array(rows, float).T
    p = np.where(ratios >= 0, compute_f_tail(ratios, tested, degrees_of_freedom), np.nan)
    return {
        test: statistics,
        "approx F": ratios,
        "num Df": tested,
        "den Df": degrees_of_freedom,
        "Pr(>F)": p,
    }
