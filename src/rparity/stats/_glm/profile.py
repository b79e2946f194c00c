"""Profile-likelihood intervals (Venables and Ripley 2002, section 8.4), on R's grid of refits."""

import dataclasses
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd
import scipy

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array
from rparity._core.numerics.arithmetic import round_as_r
from rparity._core.numerics.least_squares import LeastSquares
from rparity._core.numerics.spline import evaluate_spline
from rparity._core.printing.numbers import as_character
from rparity._core.printing.progress import track_progress
from rparity.errors import FitError
from rparity.stats._glm.irls import GlmFit
from rparity.stats._linear.inference import Inference, compute_tail_probabilities
from rparity.stats._linear.labels import label_values

_MAX_STEPS = 9
_STEPS_TO_REACH = 5
_POINTS_PER_KNOT = 3
# A refit that lowers the scaled deviance by this much shows that the fit had not converged.
_DEVIANCE_TOLERANCE = 1e-3


def compute_profile_intervals(
    fit: GlmFit, inference: Inference, selected: list[int], level: float, score_test: bool
) -> pd.DataFrame:
    """Return the profile confidence limits of the `selected` coefficients.

    At each limit, the signed root of the test statistic equals a normal quantile for `level`.
    """
    probabilities = compute_tail_probabilities(level)
    profile = _Profile(fit, inference, _compute_profile_limit(fit, (1 - level) / 4), score_test)
    limits = np.full((len(selected), 2), np.nan)
    for row, column in enumerate(track_progress(selected, "Profiling")):
        if not inference.solution.aliased[column]:
            limits[row] = profile.find_crossings(column, scipy.special.ndtri(probabilities))
    headers = [f"{as_character(proportion)} %" for proportion in round_as_r(100 * probabilities, 1)]
    return cast(
        "pd.DataFrame",
        label_values(limits, [inference.names[column] for column in selected], headers),
    )


def _compute_profile_limit(fit: GlmFit, alpha: float) -> float:
    """Return the signed root of the test statistic at which profiling stops."""
    if fit.problem.family.family in ("binomial", "poisson"):
        return float(scipy.special.ndtri(1 - alpha / 2))
    rows, columns = fit.last_step.x.shape
    return float(scipy.special.stdtrit(rows - columns, 1 - alpha / 2))


@dataclass(frozen=True, eq=False)
class _Profile:
    fit: GlmFit
    inference: Inference
    reach: float
    score_test: bool

    def find_crossings(self, column: int, cutoffs: Array) -> Array:
        name, estimate = self.inference.names[column], self.inference.estimates[column]
        step_size = self.reach / _STEPS_TO_REACH * self.inference.standard_errors[column]
        if not 0 < step_size < math.inf:
            raise FitError(f"'{name}' cannot be profiled: it has no usable standard error")
        others = ~self.inference.solution.aliased
        others[column] = False
        x = self.fit.last_step.x[:, others]
        traces = (
            point for sign in (-1, 1) for point in self._trace_profile(column, x, sign * step_size)
        )
        values, roots = np.array(sorted([(estimate, 0.0), *traces])).T
        grid = np.linspace(values[0], values[-1], _POINTS_PER_KNOT * len(values))
        curve = evaluate_spline(values, roots, grid)
        # R inverts the curve by sorting it, even if it is not monotonic.
        heights, groups, sizes = np.unique(curve, return_inverse=True, return_counts=True)
        if len(heights) < 2:
            raise FitError(
                f"need at least two non-NA values to interpolate: '{name}' has a flat profile"
            )
        if len(heights) < len(curve):
            warn(f"collapsing to unique 'x' values: the profile of '{name}' is flat in places")
        indices = np.bincount(groups, grid) / sizes
        return np.asarray(np.interp(cutoffs, heights, indices, np.nan, np.nan))

    def _trace_profile(
        self, column: int, others: Array, stride: float
    ) -> Iterator[tuple[float, float]]:
        """Yield pairs of coefficient value and signed root statistic at multiples of `stride`.

        Each refit fixes coefficient `column` and is warm-started from the previous fit.
        """
        problem, refit = self.fit.problem, self.fit
        offset = 0.0 if problem.offset is None else problem.offset
        for step in range(1, _MAX_STEPS + 1):
            value = self.inference.estimates[column] + step * stride
            fixed_offset = offset + self.fit.last_step.x[:, column] * value
            refit = dataclasses.replace(problem, offset=fixed_offset).fit(
                others, etastart=refit.eta
            )
            root = math.sqrt(self._compute_statistic(refit))
            yield value, math.copysign(root, stride)
            if root >= self.reach:
                return

    def _compute_statistic(self, refit: GlmFit) -> float:
        scaled_change = (refit.deviance - self.fit.deviance) / self.inference.dispersion
        if not scaled_change > -_DEVIANCE_TOLERANCE:
            raise FitError(
                "profiling has found a better solution, so original fit had not converged"
            )
        if self.score_test:
            x, roots = self.fit.last_step.x, refit.last_step.roots
            score = LeastSquares(x, refit.working_residuals, roots, refit.last_step.tol)
            scaled_change = score.solve().sequential_squares.sum() / self.inference.dispersion
        return max(scaled_change, 0)
