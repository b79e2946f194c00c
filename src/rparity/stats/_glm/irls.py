"""Iteratively reweighted least squares on plain arrays, with R's starting values, step halving and
stopping rule.
"""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_number
from rparity._core.jit.threads import map_threaded, split_range
from rparity._core.numerics.least_squares import SPAN_ROWS, LeastSquares, Solution
from rparity._models.families import Family, Observations
from rparity._models.links import EPSILON
from rparity._registry.ports import register_port
from rparity.errors import ConvergenceWarning, FitError, InputError


@register_port("stats::glm.control", role="argument")
def glm_control(epsilon: float = 1e-8, maxit: int = 25, trace: bool = False) -> dict[str, Any]:
    """Validate the convergence settings of `glm`.

    Parameters
    ----------
    epsilon : float, default 1e-08
        The iteration stops once abs(dev - dev_old) / (abs(dev) + 0.1) is below this.
    maxit : int, default 25
        The maximum number of iterations.
    trace : bool, default False
        Accepted as in R. Nothing is printed.

    Returns
    -------
    dict[str, object]
        The settings, for `control`.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::glm.control`.

    Examples
    --------
    >>> glm_control(maxit=50)
    {'epsilon': 1e-08, 'maxit': 50, 'trace': False}
    """
    if as_number(epsilon, "epsilon") <= 0:
        raise InputError(f"value of 'epsilon' must be > 0, not {epsilon}")
    if not 1 <= as_number(maxit, "maxit") < 2**31:
        raise InputError(f"maximum number of iterations must be > 0, and 'maxit' is {maxit}")
    return {"epsilon": epsilon, "maxit": maxit, "trace": trace}


class _Point(NamedTuple):
    """The IRLS state at `eta`, including the working response and root weights of the next step."""

    eta: Array
    mu: Array
    working_response: Array
    roots: Array
    deviance: float
    valid: bool


@dataclass(frozen=True, eq=False)
class GlmProblem:
    """A generalised linear model without its design matrix, so that any set of columns can be
    fitted.
    """

    observed: Observations
    family: Family
    offset: Array | None = None
    epsilon: float = 1e-8
    maxit: int = 25

    def fit(
        self,
        x: Array,
        *,
        start: Array | None = None,
        etastart: Array | None = None,
        mustart: Array | None = None,
    ) -> GlmFit:
        """Fit the model to the design matrix `x` as R's `glm.fit` does, with the same warnings."""
        if not x.shape[1]:
            return self._fit_offset(x)
        coefficients = start if etastart is None else None
        point = self._compute_initial_point(x, coefficients, etastart, mustart)
        converged = boundary = rough = False
        for iteration in range(1, self.maxit + 1):
            step = self._build_weighted_problem(x, point)
            solution = step.solve(near=coefficients if rough else None)
            rough = solution.rough
            if iteration == self.maxit:  # no later iteration corrects this one's rounding error
                solution = step.refine_solution(solution)
            if not all(map(math.isfinite, solution.coefficients.tolist())):
                raise FitError(f"non-finite coefficients at iteration {iteration}")
            previous = point.deviance
            coefficients, point, boundary = self._take_step(x, coefficients, solution.coefficients)
            converged = abs(point.deviance - previous) / (0.1 + abs(point.deviance)) < self.epsilon
            if converged:
                break
        assert coefficients is not None
        fit = GlmFit(
            problem=self,
            coefficients=coefficients,
            eta=point.eta,
            mu=point.mu,
            deviance=point.deviance,
            iterations=iteration,
            converged=converged,
            boundary=boundary,
            last_step=step,
            solution=solution,
        )
        _emit_fit_warnings(fit)
        return fit

    @np.errstate(all="ignore")
    def compute_null_deviance(self, intercept: bool) -> float:
        """Return the deviance of a constant mean if `intercept`, otherwise of the offset alone."""
        y, weights = self.observed.y, self.observed.weights
        if intercept:
            mu = np.full(len(y), (weights * y).sum() / weights.sum())
        else:
            mu = self.family.linkinv(np.zeros(len(y)) if self.offset is None else self.offset)
        return _compute_deviance(self.family, y, mu, weights, self.family.validmu(mu))

    def _fit_offset(self, x: Array) -> GlmFit:
        point = self._evaluate_coefficients(x, np.zeros(0))
        if not point.valid:
            raise FitError("invalid linear predictor values or fitted means in empty model")
        step = LeastSquares(x, np.zeros(len(x)), point.roots)
        return GlmFit(
            problem=self,
            coefficients=np.zeros(0),
            eta=point.eta,
            mu=point.mu,
            deviance=point.deviance,
            iterations=0,
            converged=True,
            boundary=True,
            last_step=step,
            solution=step.solve(),
        )

    def _compute_initial_point(
        self, x: Array, start: Array | None, eta: Array | None, mu: Array | None
    ) -> _Point:
        if start is not None:
            point = self._evaluate_coefficients(x, start)
        elif eta is not None:
            point = self._evaluate_predictor(lambda rows: eta[rows])
        else:
            means = self.family.starting_means(self.observed) if mu is None else mu
            point = self._evaluate_predictor(lambda rows: self.family.linkfun(means[rows]))
        if not point.valid or not np.isfinite(point.eta).all():
            raise FitError("cannot find valid starting values: please specify some")
        return point

    def _evaluate_coefficients(self, x: Array, coefficients: Array) -> _Point:
        if (offset := self.offset) is None:
            return self._evaluate_predictor(lambda rows: x[rows] @ coefficients)
        return self._evaluate_predictor(lambda rows: x[rows] @ coefficients + offset[rows])

    def _evaluate_predictor(self, eta_of: Callable[[slice], Array]) -> _Point:
        """Evaluate the model in row blocks; `eta_of` maps a row slice to its linear predictor."""
        count = len(self.observed.y)
        if count <= SPAN_ROWS:
            return self._evaluate_rows(slice(None), eta_of(slice(None)))
        vectors = [np.empty(count) for _ in range(4)]

        @np.errstate(all="ignore")
        def evaluate_row_block(span: tuple[int, int]) -> tuple[float, bool]:
            rows = slice(*span)
            part = self._evaluate_rows(rows, eta_of(rows))
            for vector, values in zip(vectors, part[:4], strict=True):
                vector[rows] = values
            return part.deviance, part.valid

        deviances, valid = zip(
            *map_threaded(evaluate_row_block, split_range(count, SPAN_ROWS)), strict=True
        )
        return _Point._make([*vectors, sum(deviances), all(valid)])

    def _evaluate_rows(self, rows: slice, eta: Array) -> _Point:
        family, y, weights = self.family, self.observed.y[rows], self.observed.weights[rows]
        mu, slope = family._link.mean_and_slope(eta)
        explained = eta if self.offset is None else eta - self.offset[rows]
        valid = family.valideta(eta) and family.validmu(mu)
        return _Point(
            eta=eta,
            mu=mu,
            working_response=explained + (y - mu) / slope,
            roots=np.sqrt(weights * (slope * slope) / family.variance(mu)),
            deviance=_compute_deviance(family, y, mu, weights, valid),
            valid=valid,
        )

    def _build_weighted_problem(self, x: Array, point: _Point) -> LeastSquares:
        response, roots = point.working_response, point.roots
        # `sum` is used instead of a BLAS dot product, whose threads would busy-wait and compete
        # with the thread pool.
        if not math.isfinite(response.sum() + roots.sum()):
            weighted = self.observed.weights > 0
            if not self.family.variance(point.mu)[weighted].all():
                raise FitError("0s in V(mu): a fitted mean has no variance")
            informative = weighted & (self.family.mu_eta(point.eta) != 0)
            response, roots = np.where(informative, response, 0), np.where(informative, roots, 0)
        if not (roots[0] or roots.any()):
            raise FitError("no observations informative: every working weight is zero")
        return LeastSquares(x, response, roots, min(1e-7, self.epsilon / 1000))

    def _take_step(self, x: Array, old: Array | None, new: Array) -> tuple[Array, _Point, bool]:
        """Step to `new`, halving towards `old` until the model is valid.

        Return the accepted coefficients, their `_Point`, and whether the step was halved.
        """
        point = self._evaluate_coefficients(x, new)
        halved = False
        for is_acceptable, reason in _ACCEPTANCE:
            if is_acceptable(point):
                continue
            if old is None:
                raise FitError(
                    "no valid set of coefficients has been found: please supply starting values"
                )
            cause = " (NaNs produced in the deviance)" if math.isnan(point.deviance) else ""
            warn(f"step size truncated{reason}{cause}", ConvergenceWarning)
            halved = True
            for _ in range(self.maxit):
                new = (new + old) / 2
                point = self._evaluate_coefficients(x, new)
                if is_acceptable(point):
                    break
            else:
                raise FitError(f"cannot correct step size in {self.maxit} halvings")
        return new, point, halved


def _compute_deviance(family: Family, y: Array, mu: Array, weights: Array, valid: bool) -> float:
    """Return the deviance. If not `valid`, use `Family.deviance`, which yields NaN where R does."""
    return family.deviance(y, mu, weights) if valid else Family.deviance(family, y, mu, weights)


def _has_deviance(point: _Point) -> bool:
    return math.isfinite(point.deviance)


def _is_in_bounds(point: _Point) -> bool:
    return point.valid


_ACCEPTANCE = ((_has_deviance, " due to divergence"), (_is_in_bounds, ": out of bounds"))


@dataclass(frozen=True, eq=False, kw_only=True)
class GlmFit:
    """The result of `GlmProblem.fit`.

    Aliased `coefficients` are 0. As in R, `last_step` and `solution` use the weights from before
    the last update, and the standard errors are computed from them.
    """

    problem: GlmProblem
    coefficients: Array
    eta: Array
    mu: Array
    deviance: float
    iterations: int
    converged: bool
    boundary: bool
    last_step: LeastSquares
    solution: Solution

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def df_residual(self) -> int:
        return int(np.count_nonzero(self.problem.observed.weights)) - self.rank

    @functools.cached_property
    def aic(self) -> float:
        problem = self.problem
        with np.errstate(all="ignore"):
            return problem.family.aic(problem.observed, self.mu, self.deviance) + 2 * self.rank

    @functools.cached_property
    def working_weights(self) -> Array:
        assert self.last_step.roots is not None
        weights: Array = np.square(self.last_step.roots)
        return weights

    @functools.cached_property
    def working_residuals(self) -> Array:
        with np.errstate(all="ignore"):
            slope = self.problem.family.mu_eta(self.eta)
            residuals: Array = (self.problem.observed.y - self.mu) / slope
        return residuals


def _emit_fit_warnings(fit: GlmFit) -> None:
    family, tolerance = fit.problem.family.family, 10 * EPSILON
    problems = {
        "algorithm did not converge": not fit.converged,
        "algorithm stopped at boundary value": fit.boundary,
        "fitted probabilities numerically 0 or 1 occurred": family == "binomial"
        and (fit.mu.max() > 1 - tolerance or fit.mu.min() < tolerance),
        "fitted rates numerically 0 occurred": family == "poisson" and fit.mu.min() < tolerance,
    }
    for problem, occurred in problems.items():
        if occurred:
            warn(f"glm.fit: {problem}", ConvergenceWarning)
