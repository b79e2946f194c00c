"""The tables of `drop1` and `add1` for generalised linear models."""

import dataclasses
from typing import TYPE_CHECKING

import numpy as np

from rparity._core.conditions import match_arg, warn
from rparity._core.data.arrays import Array
from rparity._core.known_differences import note_known_difference
from rparity._core.numerics.tail_areas import compute_chi_squared_tail, is_rounding_error
from rparity._models.likelihood import compute_normal_deviance
from rparity._models.term_scope import TermChanges, TermTests
from rparity.stats._glm.submodels import compute_score_statistic, refit_problem
from rparity.stats._linear.term_columns import TermColumns
from rparity.stats._linear.term_tests import compute_f_tests, compute_gains

if TYPE_CHECKING:
    from rparity.stats._glm.model import Glm


def compute_glm_term_tests(fit: Glm, changes: TermChanges) -> TermTests:
    test = match_arg(changes.test, ("none", "Rao", "LRT", "Chisq", "F"), "test")
    candidates = TermColumns.from_fit(fit, changes)
    ranks, deviances, scores = _refit_candidates(fit, candidates, changes.adding, test == "Rao")
    unused = is_rounding_error(deviances - deviances[0], deviances, ranks - ranks[0])
    deviances = np.where(unused, deviances[0], deviances)
    count, family = len(candidates.frame), fit.family.family
    dispersion = changes.scale or fit._get_inference().dispersion
    if family == "gaussian":
        lack_of_fit = compute_normal_deviance(deviances, count, changes.scale)
    else:
        lack_of_fit = deviances / dispersion
    aic = lack_of_fit + changes.k * ranks
    aic += fit._extract_aic(0, changes.k)[1] - aic[0]
    df = -compute_gains(ranks, changes) + 0.0
    columns = {"Df": df, "Deviance": deviances} | ({} if np.isnan(aic).all() else {"AIC": aic})
    if test == "F":
        if family in ("binomial", "poisson"):
            quote = "" if changes.adding else "'"
            warn(f"F test assumes {quote}quasi{family}{quote} family")
        explained = np.maximum(compute_gains(deviances, changes), 0)
        columns |= compute_f_tests(explained, df, deviances, fit.df_residual, changes)
    elif test != "none":
        statistics = np.maximum(
            scores / dispersion if test == "Rao" else compute_gains(lack_of_fit, changes), 0
        )
        unscaled, scaled = (
            ("Rao score", "scaled Rao sc.") if test == "Rao" else ("LRT", "scaled dev.")
        )
        columns[unscaled if dispersion == 1 else scaled] = statistics
        columns["Pr(>Chi)"] = compute_chi_squared_tail(statistics, df)
    return TermTests(["<none>", *changes.labels], columns, count)


def _refit_candidates(fit: Glm, candidates: TermColumns, adding: bool, scoring: bool) -> Array:
    """Refit `candidates`; return an array whose rows are ranks, deviances and score statistics."""
    frame, x = candidates.frame, candidates.design.values
    problem = fit._fit.problem
    if len(frame) != len(fit._frame):
        observed = problem.family.read_frame(frame)
        problem = dataclasses.replace(problem, observed=observed, offset=frame.offset)
    problem = refit_problem(problem, frame)
    base = problem.fit(x[:, candidates.base]) if adding else fit._fit
    if scoring and adding and frame.offset is not None and frame.offset.any():
        note_known_difference("R's add1 subtracts the offset twice in its Rao test")
    result = [(base.rank, base.deviance, np.nan)]
    for mask in candidates.iterate_masks(adding):
        refit, score = problem.fit(x[:, mask]), np.nan
        if scoring and adding:
            score = compute_score_statistic(base, refit.last_step.x)
        elif scoring:
            score = compute_score_statistic(refit, x)
        result.append((refit.rank, refit.deviance, score))
    return np.array(result, float).T
