"""Refits of a generalised linear model on other design columns, and their score tests."""

import dataclasses

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.numerics.least_squares import LeastSquares
from rparity._formula import ModelFrame
from rparity.stats._glm.irls import GlmFit, GlmProblem


def refit_problem(problem: GlmProblem, frame: ModelFrame) -> GlmProblem:
    """Return the problem for refits.

    R refits with proportions and weights, so a two-column binomial response gets different starting
    values.
    """
    observed, name = problem.observed, frame.terms.variable_names[0]
    read = problem.family.read(observed.y, observed.weights, name)
    return dataclasses.replace(problem, observed=read)


def compute_score_statistic(smaller: GlmFit, x: Array, intercept: bool = True) -> float:
    """Return Rao's (1948) score statistic: the regression sum of squares of the working residuals
    on `x`.
    """
    weights = smaller.working_weights
    residuals = np.where(weights > 0, smaller.working_residuals, 0)
    centred = residuals - (weights @ residuals / weights.sum() if intercept else 0)
    regression = LeastSquares.from_weights(x, residuals, weights, None, tol=1e-11)
    regression_residuals = regression.compute_residuals(
        regression.refine_solution(regression.solve())
    )
    return float(weights @ np.square(centred) - weights @ np.square(regression_residuals))
