"""`runif` and `rnorm`."""

import math
from typing import Any

import numpy as np

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_count, as_numbers
from rparity._core.jit.kernels import compile_kernel, compile_subroutine
from rparity._core.limits import check_memory
from rparity._core.random.generator import Rng, RRandom, resolve_rng
from rparity._registry.ports import register_port
from rparity.typing import VectorLike

# Small enough that the uniform draws for one block fit in the cache.
_BLOCK = 16_384

# Wichura (1988), Applied Statistics 37, 477-484: numerators, then denominators, highest power
# first, for the centre and for the near and far tails.
_CENTRE = (
    (2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
     13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608),
    (5226.495278852854561, 28729.085735721942674, 39307.89580009271061, 21213.794301586595867,
     5394.1960214247511077, 687.1870074920579083, 42.313330701600911252, 1.0),
)  # fmt: skip
_NEAR_TAIL = (
    (7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177,
     1.27045825245236838258, 3.64784832476320460504, 5.7694972214606914055,
     4.6303378461565452959, 1.42343711074968357734),
    (1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966,
     0.14810397642748007459, 0.68976733498510000455, 1.6763848301838038494,
     2.05319162663775882187, 1.0),
)  # fmt: skip
_FAR_TAIL = (
    (2.01033439929228813265e-7, 2.71155556874348757815e-5, 0.0012426609473880784386,
     0.026532189526576123093, 0.29656057182850489123, 1.7848265399172913358,
     5.4637849111641143699, 6.6579046435011037772),
    (2.04426310338993978564e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5,
     7.868691311456132591e-4, 0.0148753612908506148525, 0.13692988092273580531,
     0.59983220655588793769, 1.0),
)  # fmt: skip


@register_port("stats::runif", role="everyday")
def runif(
    n: float | VectorLike,
    min: float | VectorLike = 0,
    max: float | VectorLike = 1,
    *,
    rng: Rng = None,
) -> Array:
    """Draw uniform deviates.

    Parameters
    ----------
    n : float or VectorLike
        The number of draws. A vector stands for its length.
    min : float or VectorLike, default 0
        The lower limits, which are recycled.
    max : float or VectorLike, default 1
        The upper limits, which are recycled.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    ndarray
        The draws.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::runif`.

    Examples
    --------
    >>> runif(2, rng=1).round(7).tolist()
    [0.2655087, 0.3721239]
    """
    count = _read_draw_count(n)
    low, high = _read_parameter(min, "min", count), _read_parameter(max, "max", count)
    valid = (-math.inf < low) & (low <= high) & (high < math.inf)
    drawn = valid & (low < high)
    draws = resolve_rng(rng).uniform(count if drawn is True else _count_draws(drawn, count))
    return _shift_and_scale(draws, low, high - low, drawn, valid, count)


@register_port("stats::rnorm", role="everyday")
def rnorm(
    n: float | VectorLike,
    mean: float | VectorLike = 0,
    sd: float | VectorLike = 1,
    *,
    rng: Rng = None,
) -> Array:
    """Draw normal deviates, by inversion of two uniform draws each.

    Parameters
    ----------
    n : float or VectorLike
        The number of draws. A vector stands for its length.
    mean : float or VectorLike, default 0
        The means, which are recycled.
    sd : float or VectorLike, default 1
        The standard deviations, which are recycled.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    ndarray
        The draws.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::rnorm`.

    References
    ----------
    Wichura (1988). Algorithm AS 241: The percentage points of the normal distribution. Applied
    Statistics 37, 477-484.

    Examples
    --------
    >>> rnorm(2, rng=1).round(7).tolist()
    [-0.6264538, 0.1836433]
    """
    count = _read_draw_count(n)
    centre, standard_deviation = (
        _read_parameter(mean, "mean", count),
        _read_parameter(sd, "sd", count),
    )
    valid = (centre == centre) & (standard_deviation >= 0) & (standard_deviation < math.inf)
    drawn = valid & (standard_deviation > 0) & (abs(centre) < math.inf)
    draws = _draw_standard_normal(
        resolve_rng(rng), count if drawn is True else _count_draws(drawn, count)
    )
    return _shift_and_scale(draws, centre, standard_deviation, drawn, valid, count)


def _read_draw_count(n: Any) -> int:
    if type(n) is not int or n < 0:
        argument = as_numbers(n, "n")
        n = as_count(argument.item(), "n") if len(argument) == 1 else len(argument)
    check_memory(2 * n, "these draws")
    return int(n)


def _read_parameter(value: Any, name: str, count: int) -> Any:
    """Parse `value` as a scalar float or as one float per draw."""
    if isinstance(value, int | float):
        return float(value)
    values = as_numbers(value, name)
    return np.resize(values, count) if len(values) else math.nan


def _count_draws(drawn: Any, count: int) -> int:
    return int(np.count_nonzero(np.broadcast_to(drawn, count)))


def _shift_and_scale(
    draws: Array, start: Any, standard_deviation: Any, drawn: Any, valid: Any, count: int
) -> Array:
    """Scale and shift `draws`. As in R, invalid or degenerate parameters consume no draw."""
    if len(draws) == count:
        if type(standard_deviation) is not float or standard_deviation != 1:
            draws *= standard_deviation
        if type(start) is not float or start != 0:
            draws += start
        return draws
    if not np.all(valid):
        warn("NAs produced")
    spread_out = np.zeros(count)
    spread_out[np.broadcast_to(drawn, count)] = draws
    return np.where(drawn, start + standard_deviation * spread_out, np.where(valid, start, np.nan))


def _draw_standard_normal(rng: RRandom, count: int) -> Array:
    out = np.empty(count)
    invert = _invert_normal.select_implementation(20 * count)
    for start in range(0, count, _BLOCK):
        block = out[start : start + _BLOCK]
        invert(rng.uniform(2 * len(block)), block)
    return out


@compile_subroutine
def _evaluate_polynomial(coefficients: tuple[float, ...], x: float) -> float:
    total = 0.0
    for coefficient in coefficients:
        total = total * x + coefficient
    return total


@compile_kernel
def _invert_normal(draws: Array, out: Array) -> None:
    for index in range(len(out)):
        # The first draw gives the leading 27 bits of the probability, the second the rest.
        probability = (int(2.0**27 * draws[2 * index]) + draws[2 * index + 1]) / 2.0**27
        offset = probability - 0.5
        if abs(offset) <= 0.425:
            x = 0.180625 - offset * offset
            out[index] = (
                offset * _evaluate_polynomial(_CENTRE[0], x) / _evaluate_polynomial(_CENTRE[1], x)
            )
        else:
            depth = math.sqrt(-math.log(min(probability, 1 - probability)))
            ratio, x = (_NEAR_TAIL, depth - 1.6) if depth <= 5 else (_FAR_TAIL, depth - 5)
            out[index] = math.copysign(
                _evaluate_polynomial(ratio[0], x) / _evaluate_polynomial(ratio[1], x), offset
            )
