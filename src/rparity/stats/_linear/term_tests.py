"""The tables of `drop1` and `add1` for linear models."""

from typing import TYPE_CHECKING

import numpy as np

from rparity._core.conditions import match_arg, warn
from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_numbers
from rparity._core.numerics.least_squares import LeastSquares
from rparity._core.numerics.tail_areas import (
    compute_chi_squared_tail,
    compute_f_tail,
    is_rounding_error,
)
from rparity._models.likelihood import compute_normal_deviance
from rparity._models.term_scope import TermChanges, TermTests
from rparity.stats._linear.term_columns import TermColumns

if TYPE_CHECKING:
    from rparity.stats._linear.model import Lm


def compute_lm_term_tests(fit: Lm, changes: TermChanges) -> TermTests:
    test = match_arg(changes.test, ("none", "Chisq", "F"), "test")
    if fit._is_essentially_perfect:
        warn("attempting model selection on an essentially perfect fit is nonsense")
    candidates = TermColumns.from_fit(fit, changes)
    ranks, squares = _refit_candidates(fit, candidates, changes)
    squares = np.where(
        is_rounding_error(squares - squares[0], squares, ranks - ranks[0]), squares[0], squares
    )
    count, scale = len(candidates.frame), changes.scale
    lack_of_fit = compute_normal_deviance(squares, count, scale)
    df, explained = -compute_gains(ranks, changes), compute_gains(squares, changes)
    columns = {"Df": df + 0.0, "Sum of Sq": explained, "RSS": squares}
    columns["Cp" if scale > 0 else "AIC"] = lack_of_fit + changes.k * ranks
    if test == "Chisq":
        columns["Pr(>Chi)"] = compute_chi_squared_tail(compute_gains(lack_of_fit, changes), df)
    elif test == "F":
        columns |= compute_f_tests(explained, df, squares, fit.df_residual, changes)
    return TermTests(["<none>", *changes.labels], columns, count)


def _refit_candidates(
    fit: Lm, candidates: TermColumns, changes: TermChanges
) -> tuple[Array, Array]:
    """Return the ranks and residual sums of squares of `fit` and of each candidate model.

    They are computed from a triangular factor of the data, without a refit on all rows.
    """
    frame, design = candidates.frame, candidates.design
    if changes.adding:
        y = as_numbers(getattr(frame.response, "values", frame.response), "the response")
        triangle = LeastSquares.from_weights(
            design.values, y, frame.weights, frame.offset
        ).reduce_rows()
        masks = [candidates.base, *candidates.iterate_masks(adding=True)]
        result = [_fit_column_subset(triangle, mask) for mask in masks]
    elif fit.rank == len(design.columns):
        base_deviance = fit.deviance
        dropped = (
            _compute_partial_squares(fit, design.assign == number) for number in candidates.terms
        )
        result = [
            (fit.rank, base_deviance),
            *((fit.rank - df, base_deviance + squares) for df, squares in dropped),
        ]
    else:
        triangle, usable = fit._problem.reduce_rows(), changes.all_cols | ~fit._solution.aliased
        result = [(fit.rank, fit.deviance)]
        result += [
            _fit_column_subset(triangle, mask & usable)
            for mask in candidates.iterate_masks(adding=False)
        ]
    ranks, squares = np.array(result, float).T
    return ranks, squares


def _fit_column_subset(triangle: Array, mask: Array) -> tuple[int, float]:
    qr, effects = LeastSquares(triangle[:, :-1][:, mask], triangle[:, -1]).factorise()
    return qr.rank, float(effects[qr.rank :] @ effects[qr.rank :])


def _compute_partial_squares(fit: Lm, columns: Array) -> tuple[int, float]:
    """Return the partial sum of squares of `columns`, b' V^-1 b, without refitting."""
    rows, estimates = fit._solution.whitener[columns], fit._coefficients[columns]
    if len(rows) == 1:
        return 1, float(estimates[0] ** 2 / (rows[0] @ rows[0]))
    standardised = np.linalg.solve(np.transpose(np.linalg.qr(rows.T, "r")), estimates)
    return len(rows), float(standardised @ standardised)


def compute_gains(values: Array, changes: TermChanges) -> Array:
    """Return the smaller model's value minus the larger one's, with NaN for the fit itself."""
    gains: Array = values[0] - values if changes.adding else values - values[0]
    gains[0] = np.nan
    return gains


def compute_f_tests(
    explained: Array, df: Array, deviances: Array, df_residual: int, changes: TermChanges
) -> dict[str, Array]:
    """Return each term's F test, using the residual mean square of the larger model."""
    residual, degrees_of_freedom = (
        (deviances, df_residual - df) if changes.adding else (deviances[0], df_residual)
    )
    ratios = np.where(df > 0, explained / df / (residual / degrees_of_freedom), np.nan)
    if (np.equal(degrees_of_freedom, 0) & ~np.isnan(ratios)).any():
        warn("NaNs produced: the F test has no residual degrees of freedom")
    return {"F value": ratios, "Pr(>F)": compute_f_tail(ratios, df, degrees_of_freedom)}
