"""Helper functions for `anova` calls that compare several fits."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy

from rparity._core.conditions import match_arg, warn
from rparity._core.data.arrays import Array
from rparity._core.numerics.tail_areas import (
    compute_chi_squared_tail,
    compute_differences,
    compute_f_tail,
)
from rparity._formula.editing import deparse_sides, wrap_formula
from rparity.errors import InputError


def select_comparable_fits(fits: list[Any]) -> list[Any]:
    """Return the fits with the same response as `fits[0]`; raise if their row counts differ."""
    for fit in fits:
        if not hasattr(fit, "df_residual") or not hasattr(fit, "_frame"):
            raise InputError(
                f"anova() cannot compare a linear model with a {type(fit).__name__}; "
                "options go by name, as in test='F'"
            )
    responses = [fit._frame.terms.variable_labels[0] for fit in fits]
    if unmatched := [f'"{name}"' for name in responses if name != responses[0]]:
        names = unmatched[0] if len(unmatched) == 1 else f"c({', '.join(unmatched)})"
        warn(
            f"models with response \u2018{names}\u2019 "
            "removed because response differs from model 1"
        )
    kept = [fit for fit, name in zip(fits, responses, strict=True) if name == responses[0]]
    require_same_size([len(fit._frame) for fit in kept])
    return kept


def require_same_size(sizes: list[int]) -> None:
    if len(set(sizes)) > 1:
        raise InputError(
            "models were not all fitted to the same size of dataset: they use "
            f"{', '.join(map(str, sizes))} rows, perhaps because of missing values"
        )


def get_residual_statistics(fits: Sequence[Any]) -> tuple[list[int], list[float]]:
    return [fit.df_residual for fit in fits], [fit.deviance for fit in fits]


def format_model_list(fits: Sequence[Any]) -> str:
    width = len(str(len(fits)))
    formulas = ("\n".join(wrap_formula(fit._call.formula)) for fit in fits)
    return "\n".join(f"Model {n:>{width}}: {text}" for n, text in enumerate(formulas, 1))


def compute_significance_columns(
    test: Any, explained: Array, df: Array, scale: float, df_scale: float, cp: Array
) -> dict[str, Array]:
    """Return the `test` columns that compare each model with the previous model.

    The previous model may be the larger of the two.
    """
    test = match_arg(test, ("Rao", "LRT", "Chisq", "F", "Cp"), "test")
    if test == "Cp":
        return {"Cp": cp}
    ratios = explained / df / scale
    ratios[(df == 0) | (ratios < 0)] = np.nan
    if test == "F":
        return {"F": ratios, "Pr(>F)": compute_f_tail(ratios, np.abs(df), df_scale)}
    return {"Pr(>Chi)": compute_chi_squared_tail(ratios * np.abs(df), np.abs(df))}


def compute_likelihood_ratios(
    fits: Sequence[Any], kind: str, df_residual: Any, deviances: Any
) -> tuple[list[str], list[str], dict[str, Any]]:
    """Return the heading, model labels and likelihood-ratio test columns in MASS's format.

    `fits` must be sorted by increasing parameter count.
    """
    responses, models = zip(*(deparse_sides(fit._call.formula) for fit in fits), strict=True)
    heading = [f"Likelihood ratio tests of {kind} Models\n"]
    heading += [f"Response: {response}" for response in dict.fromkeys(responses)]
    df, statistics = 0 - compute_differences(df_residual), 0 - compute_differences(deviances)
    # R computes 1 - cdf, so the smallest p-values are 0.
    lower = np.where(df == 0, statistics > 0, scipy.special.chdtr(df, np.maximum(statistics, 0)))
    pairs = ["", *(f"{n} vs {n + 1}" for n in range(1, len(fits)))]
    tests = {"Test": pairs, "df": df, "LR stat.": statistics, "Pr(Chi)": 1 - lower}
    return heading, list(models), tests
