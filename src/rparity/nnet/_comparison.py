"""Comparison of multinomial models, and tests of single terms."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rparity._core.conditions import match_arg
from rparity._core.known_differences import note_known_difference
from rparity._core.numerics.tail_areas import compute_chi_squared_tail
from rparity._models.anova_table import make_row_numbers, make_text_table
from rparity._models.comparison import compute_likelihood_ratios, require_same_size
from rparity._models.term_refits import refit_candidates
from rparity._models.term_scope import TermChanges, TermTests
from rparity.errors import InputError

if TYPE_CHECKING:
    from rparity.nnet._multinom import Multinom


def compute_multinom_anova(fits: Sequence[Any], test: str) -> pd.DataFrame:
    test = match_arg(test, ("Chisq", "none"), "test")
    if len(fits) == 1:
        raise InputError('anova is not implemented for a single "multinom" object: give two')
    if any(getattr(fit, "r_class", "") != "multinom" for fit in fits):
        raise InputError('not all objects are of class "multinom"')
    shapes = [fit.residuals.shape for fit in fits]
    require_same_size([rows for rows, _ in shapes])
    if len(set(shapes)) > 1:
        raise InputError("models were not all fitted to the same size of dataset: classes differ")
    rows, outputs = shapes[0]
    fits = sorted(fits, key=lambda fit: fit.edf)
    # A two-level response has one output, so R's residual degrees of freedom are negative.
    df = np.array([rows * (outputs - 1) - fit.edf for fit in fits], float)
    deviances = np.array([fit.deviance for fit in fits])
    heading, models, tests = compute_likelihood_ratios(fits, "Multinomial", df, deviances)
    columns = {"Model": models, "Resid. df": df, "Resid. Dev": deviances}
    columns |= {"   Df" if name == "df" else name: values for name, values in tests.items()}
    if test == "none":
        del columns["Pr(Chi)"]
    return make_text_table(columns, make_row_numbers(len(fits)), heading)


def compute_multinom_term_tests(fit: Multinom, changes: TermChanges) -> TermTests:
    """Return the single-term tests.

    `Df` is each model's coefficient count; the AIC is NaN if that is unchanged.
    """
    test = match_arg(changes.test, ("none", "Chisq", "LRT"), "test")
    if changes.k != 2 or test != "none":
        note_known_difference("R's drop1, add1 and step ignore 'k' and 'test' for a multinom")
    fits = [fit, *refit_candidates(fit, changes)]
    df, aic = np.array([model._extract_aic(changes.scale, changes.k) for model in fits], float).T
    aic[1:][df[1:] == df[0]] = np.nan
    columns = {"Df": df, "AIC": aic}
    if test != "none":
        gains = np.array([fit.deviance - model.deviance for model in fits]) * (
            1 if changes.adding else -1
        )
        columns["LRT"] = np.where(df == df[0], np.nan, np.maximum(gains, 0))
        columns["Pr(>Chi)"] = compute_chi_squared_tail(columns["LRT"], np.abs(df - df[0]))
    rows = ["<none>", *("+" * changes.adding + label for label in changes.labels)]
    return TermTests(rows, columns, fit.nobs())
