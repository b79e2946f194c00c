"""`shapiro.test`, by the approximations of Royston (1992, 1995)."""

import functools
import math

import numpy as np
import pandas as pd
from scipy.special import ndtri

from rparity._core.data.arrays import Array, make_series
from rparity._core.data.inputs import as_numbers
from rparity._core.printing.numbers import format_number
from rparity._core.results import Result, declare_r_field, defer_field
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.typing import VectorLike

# Coefficients of Royston's polynomials, in order of increasing degree.
_OUTER_WEIGHTS = (
    (0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056),
    (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)
_SMALL_BOUND = (-2.273, 0.459)
_SMALL_MEAN, _SMALL_LOG_SD = (
    (0.544, -0.39978, 0.025054, -6.714e-4),
    (1.3822, -0.77857, 0.062767, -0.0020322),
)
_LARGE_MEAN, _LARGE_LOG_SD = (
    (-1.5861, -0.31082, -0.083751, 0.0038915),
    (-0.4803, -0.082676, 0.0030302),
)


class HypothesisTest(Result, r_class="htest", omits=("data.name",)):
    """The result of a classical test.

    Attributes
    ----------
    statistic : Series
        The test statistic.
    p_value : float
        The p-value.
    method : str
        The name of the test.
    """

    statistic: pd.Series
    p_value: float = declare_r_field("p.value")
    method: str

    def tidy(self) -> pd.DataFrame:
        """Return the test as a table of one row.

        Returns
        -------
        DataFrame
            The table under broom's column names.

        Examples
        --------
        >>> from rparity.stats import shapiro_test
        >>> fit = shapiro_test([1, 2, 4, 8])
        >>> result = fit.tidy()
        """
        row = {"statistic": self.statistic.iloc[0], "p.value": self.p_value, "method": self.method}
        return pd.DataFrame([row])

    def __repr__(self) -> str:
        is_below_epsilon = self.p_value < np.finfo(float).eps
        p_value = "< 2.2e-16" if is_below_epsilon else f"= {format_number(self.p_value, 4)}"
        statistic = f"{self.statistic.index[0]} = {format_number(self.statistic.iloc[0], 5)}"
        return f"\t{self.method}\n\n{statistic}, p-value {p_value}"


@register_port("stats::shapiro.test")
def shapiro_test(x: VectorLike) -> HypothesisTest:
    """Test normality by the Shapiro-Wilk statistic.

    Parameters
    ----------
    x : VectorLike
        From 3 to 5,000 numbers. Missing values are dropped.

    Returns
    -------
    HypothesisTest
        W and its p-value.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::shapiro.test`.

    References
    ----------
    Royston (1995). Remark AS R94: A remark on algorithm AS 181: The W-test for normality. Applied
    Statistics 44, 547-551.

    Examples
    --------
    >>> round(shapiro_test([1, 2, 4]).p_value, 7)
    0.6368868
    """
    values = np.sort(as_numbers(x, "x"))
    values = values[: np.searchsorted(values, np.nan)]
    if not 3 <= len(values) <= 5000:
        raise InputError(f"sample size must be between 3 and 5000, not {len(values)}")
    spread = values[-1] - values[0]
    if spread == 0 or values[0] == values[-1]:
        raise InputError("all 'x' values are identical")
    deviations = values / spread
    deviations -= deviations.sum() / len(values)
    explained, total = (
        _compute_unit_weights(len(values)) @ deviations,
        np.sqrt(deviations @ deviations),
    )
    # Computed as a difference of squares, 1 - W stays accurate when W is near 1.
    lack_of_fit = float((total - explained) * (total + explained) / total**2)
    return HypothesisTest(
        statistic=defer_field(make_series, [1 - lack_of_fit], ["W"]),
        p_value=_compute_p_value(lack_of_fit, len(values)),
        method="Shapiro-Wilk normality test",
    )


def _evaluate_polynomial(coefficients: tuple[float, ...], x: float) -> float:
    return functools.reduce(lambda total, c: total * x + c, reversed(coefficients))


@functools.lru_cache(maxsize=32)
def _compute_unit_weights(n: int) -> Array:
    upper = -ndtri((np.arange(1, n // 2 + 1) - 0.375) / (n + 0.25))
    upper /= np.sqrt(2 * upper @ upper)
    if n > 3:
        outer = 2 if n > 5 else 1
        upper[:outer] += [_evaluate_polynomial(c, n**-0.5) for c in _OUTER_WEIGHTS[:outer]]
        remaining_squares = 0.5 - upper[:outer] @ upper[:outer]
        upper[outer:] *= np.sqrt(remaining_squares / (upper[outer:] @ upper[outer:]))
    return np.concatenate([-upper, np.zeros(n % 2), upper[::-1]])


def _compute_p_value(lack_of_fit: float, n: int) -> float:
    if math.isnan(lack_of_fit):
        return math.nan
    if n == 3:
        # R's pi/3 has 15 digits, which makes the p-value of the smallest W exactly 0.
        return max(
            6 / math.pi * (math.asin(math.sqrt(min(1 - lack_of_fit, 1))) - 1.0471975511966), 0.0
        )
    normalised = float(np.log(lack_of_fit))
    if n <= 11:
        bound = _evaluate_polynomial(_SMALL_BOUND, n)
        if normalised >= bound:
            return 1e-99
        normalised = -math.log(bound - normalised)
        mean, log_sd = _evaluate_polynomial(_SMALL_MEAN, n), _evaluate_polynomial(_SMALL_LOG_SD, n)
    else:
        mean, log_sd = (_evaluate_polynomial(c, math.log(n)) for c in (_LARGE_MEAN, _LARGE_LOG_SD))
    return math.erfc((normalised - mean) / math.exp(log_sd) / math.sqrt(2)) / 2
