"""Wald tests and intervals for the coefficients of a linear or generalised linear model."""

import math
import numbers
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pandas as pd
import scipy

from rparity._core.conditions import format_names, warn
from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_number
from rparity._core.numerics.least_squares import Solution
from rparity.errors import InputError
from rparity.stats._linear.labels import label_values


@dataclass(frozen=True, eq=False)
class Inference:
    """Inputs of Wald tests and intervals.

    Aliased `estimates` are NaN. `df` is infinite if the dispersion is known.
    """

    names: tuple[str, ...]
    estimates: Array
    solution: Solution
    dispersion: float
    df: float

    @property
    def estimable_names(self) -> list[str]:
        return [self.names[index] for index in self.solution.estimable]

    @property
    def standard_errors(self) -> Array:
        variances = np.square(self.solution.whitener).sum(axis=1) * self.dispersion
        return np.where(self.solution.aliased, np.nan, np.sqrt(variances))

    @np.errstate(all="ignore")
    def compute_tests(self) -> Array:
        """Return each coefficient's estimate, standard error, statistic and two-sided p-value."""
        errors = self.standard_errors
        statistics = self.estimates / errors
        if math.isinf(self.df):
            tail = scipy.special.ndtr(-np.abs(statistics))
        else:
            tail = scipy.special.stdtr(self.df, -np.abs(statistics))
        return np.column_stack([self.estimates, errors, statistics, 2 * tail])

    def build_table(self, complete: bool = False) -> pd.DataFrame:
        """Return R's coefficient table; aliased coefficients are included only if `complete`."""
        letter = "z" if math.isinf(self.df) and self.solution.rank else "t"
        columns = ["Estimate", "Std. Error", f"{letter} value", f"Pr(>|{letter}|)"]
        if complete:
            return cast("pd.DataFrame", label_values(self.compute_tests(), self.names, columns))
        return cast(
            "pd.DataFrame",
            label_values(
                self.compute_tests()[self.solution.estimable], self.estimable_names, columns
            ),
        )

    def compute_covariance(self, scale: float, complete: bool = False) -> pd.DataFrame:
        block, estimable = scale * self.solution.unscaled_covariance, self.solution.estimable
        if not complete:
            return cast(
                "pd.DataFrame", label_values(block, self.estimable_names, self.estimable_names)
            )
        covariance = np.full((len(self.names),) * 2, np.nan)
        covariance[np.ix_(estimable, estimable)] = block
        return cast("pd.DataFrame", label_values(covariance, self.names, self.names))

    def compute_correlation(self) -> pd.DataFrame:
        covariance = self.compute_covariance(1)
        spread = np.sqrt(np.diagonal(covariance))
        return cast("pd.DataFrame", covariance / np.outer(spread, spread))

    def tidy(self, limits: pd.DataFrame | None, exponentiate: bool) -> pd.DataFrame:
        """Return the coefficient table with broom's column names."""
        names = ("estimate", "std.error", "statistic", "p.value")
        columns = dict(zip(names, self.compute_tests().T, strict=True))
        if limits is not None:
            columns["conf.low"], columns["conf.high"] = limits.to_numpy().T
        if exponentiate:
            for name in columns.keys() & {"estimate", "conf.low", "conf.high"}:
                columns[name] = np.exp(columns[name])
        return pd.DataFrame({"term": list(self.names), **columns})


def compute_tail_probabilities(level: Any) -> Array:
    """Return the lower and upper quantile probabilities of the central interval at `level`."""
    if not 0 <= as_number(level, "level") <= 1:
        raise InputError(f"'level' must lie between 0 and 1, such as 0.95, not {level}")
    return np.array([(1 - level) / 2, 1 - (1 - level) / 2])


def compute_t_quantiles(probabilities: Array, df: float) -> Array:
    if not df > 0:
        warn("NaNs produced: there are no residual degrees of freedom")
    special = scipy.special
    finite = special.ndtri(probabilities) if df == math.inf else special.stdtrit(df, probabilities)
    return np.where(probabilities == 0, -np.inf, finite)


def compute_wald_intervals(
    names: Sequence[str], estimates: Array, errors: Array, df: float, parm: Any, level: float
) -> pd.DataFrame:
    probabilities, selected = (
        compute_tail_probabilities(level),
        resolve_positions(parm, names, "parm"),
    )
    limits = estimates[:, None] + errors[:, None] * compute_t_quantiles(probabilities, df)
    headers = [f"{text} %" for text in _format_percentages(probabilities)]
    return cast(
        "pd.DataFrame",
        label_values(limits[selected], [names[index] for index in selected], headers),
    )


def _format_percentages(probabilities: Array) -> list[str]:
    """Format `probabilities` as fixed-point percentages with at least three significant digits."""
    formatted = [
        np.format_float_positional(100 * p, 3, fractional=False, trim="-") for p in probabilities
    ]
    decimals = max(len(text.partition(".")[2]) for text in formatted)
    return [f"{100 * p:.{decimals}f}" for p in probabilities]


def resolve_positions(choice: Any, names: Sequence[str], argument: str) -> list[int]:
    """Convert `choice` (names or 0-based indices) to indices into `names`; None selects all."""
    if choice is None:
        return list(range(len(names)))
    positions = []
    for item in choice if pd.api.types.is_list_like(choice) else [choice]:
        if isinstance(item, str) and item in names:
            positions.append(names.index(item))
        elif isinstance(item, numbers.Real) and item in range(len(names)):
            positions.append(int(float(item)))
        else:
            raise InputError(
                f"'{argument}' holds {item!r}, which is neither a position from 0 "
                f"nor one of {format_names(names, 12)}"
            )
    return positions
