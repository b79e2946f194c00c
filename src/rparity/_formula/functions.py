"""The allowlist of R functions that a formula may call. No other function is evaluated."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from rparity import base
from rparity._core.conditions import warn
from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.inputs import is_logical
from rparity._core.numerics.arithmetic import (
    compute_r_mean,
    compute_r_means,
    compute_r_sum,
    compute_r_sums,
    compute_r_var,
    round_as_r,
)
from rparity._core.numerics.extended import sum_cumulatively
from rparity._core.numerics.standardisation import standardise
from rparity._formula.contrasts import CONTRAST_FUNCTIONS
from rparity._formula.factor_functions import FACTOR_FUNCTIONS
from rparity._formula.operators import apply_elementwise, recycle_arrays
from rparity._formula.polynomials import OrthogonalPolynomials
from rparity._formula.times import TIME_FUNCTIONS
from rparity._formula.values import Value, check_vector_length, to_numbers, to_scalar
from rparity._formula.vector_functions import VECTOR_FUNCTIONS
from rparity.errors import FormulaError

_MAX_DEGREE = 100


@dataclass(frozen=True)
class ValueWithParameters:
    """A value, with the arguments that reproduce its transformation on new data."""

    value: Value
    arguments: dict[str, Any]


def _apply_elementwise_math(function: Callable[..., Array], *values: Value) -> Value:
    if len(values) != getattr(function, "nin", len(values)):
        raise TypeError  # NumPy would treat a further argument as `out`
    result = apply_elementwise(function, *values)
    undefined = np.isnan(to_numbers(result))
    if (
        undefined.any()
        and (undefined & ~np.isnan(sum(recycle_arrays(*map(to_numbers, values))))).any()
    ):
        warn("NaNs produced")
    return result


def _wrap_scipy_special(name: str) -> Callable[[Array], Array]:
    def evaluate_special(x: Array) -> Array:
        import scipy.special

        return np.asarray(getattr(scipy.special, name)(x))

    return evaluate_special


def _evaluate_log(x: Value, base: Value | None = None) -> Value:
    if base is None:
        return _apply_elementwise_math(np.log, x)
    exact = {10: np.log10, 2: np.log2}.get(to_scalar(base)) if len(base) == 1 else None
    return (
        _apply_elementwise_math(exact, x)
        if exact
        else _apply_elementwise_math(lambda a, b: np.log(a) / np.log(b), x, base)
    )


def _apply_pooled_summary(
    function: Callable[[Array], Any], *values: Value, na_rm: Any = False
) -> Value:
    pooled = np.concatenate([to_numbers(value).ravel("F") for value in values])
    return np.array([function(pooled[~np.isnan(pooled)] if na_rm else pooled)], float).ravel()


def _apply_summary(function: Callable[[Array], Any], x: Value, *, na_rm: Any = False) -> Value:
    """Apply a summary function to `x` alone.

    Unlike `sum`, it does not pool further arguments: in R, mean(x, z) is a trimmed mean.
    """
    return _apply_pooled_summary(function, x, na_rm=na_rm)


def _make_parallel_extremum(
    strict: np.ufunc, lenient: np.ufunc, *values: Value, na_rm: Any = False
) -> Value:
    return apply_elementwise(
        lambda *all_: functools.reduce(lenient if na_rm else strict, all_), *values
    )


def _evaluate_poly(
    x: Value,
    *more: Value,
    degree: Any = None,
    coefs: Any = None,
    raw: Any = False,
    simple: Any = False,
) -> Value | ValueWithParameters:
    # A single positional scalar is the degree, unless it is the second variable of a one-row
    # prediction.
    single = degree is None and len(more) == 1 and len(more[0]) == 1
    if single and (coefs is None or len(x) != 1 or len(coefs) == to_numbers(x).size):
        degree, more = more[0], ()
    variables = np.column_stack([to_numbers(value) for value in (x, *more)]).T
    max_degree = 1 if degree is None else int(to_scalar(degree))
    if not 1 <= max_degree <= _MAX_DEGREE:
        raise FormulaError(f"'degree' must be at least 1, and at most {_MAX_DEGREE}")
    if raw:
        return _multiply_polynomials(
            [points[:, None] ** np.arange(1, max_degree + 1) for points in variables], max_degree
        )
    if coefs is None:
        if not np.isfinite(variables).all():
            raise FormulaError("missing values are not allowed in 'poly'")
        if any(max_degree >= len(np.unique(points)) for points in variables):
            raise FormulaError("'degree' must be less than number of unique points")
        coefs = [OrthogonalPolynomials.fit(points, max_degree) for points in variables]
    value = _multiply_polynomials(
        [basis.evaluate(points) for basis, points in zip(coefs, variables, strict=True)], max_degree
    )
    return value if simple else ValueWithParameters(value, {"coefs": coefs})


def _multiply_polynomials(bases: list[Array], top: int) -> Matrix:
    """Return all products of one polynomial per variable with total degree at most `top`."""
    rows = len(bases[0])
    check_vector_length((rows + 100) * math.comb(top + len(bases), top))
    products: dict[tuple[int, ...], Array] = {(): np.ones(rows)}
    for basis in bases:
        products = {
            (*degrees, degree): column * basis[:, degree - 1] if degree else column
            for degree in range(top + 1)
            for degrees, column in products.items()
            if sum(degrees) + degree <= top
        }
    del products[(0,) * len(bases)]
    names = tuple(".".join(map(str, degrees)) for degrees in products)
    return Matrix(np.column_stack(list(products.values())), None, names)


def _evaluate_scale(x: Value, center: Any = True, scale: Any = True) -> ValueWithParameters:
    settings = [bool(v) if is_logical(v) and len(v) == 1 else v for v in (center, scale)]
    values, *used = standardise(to_numbers(x).reshape(len(x), -1), *settings)
    center, scale = (False if setting is None else setting for setting in used)
    scaled = Matrix(values, None, x.columns if isinstance(x, Matrix) else None)
    return ValueWithParameters(scaled, {"center": center, "scale": scale})


def _evaluate_quantile(x: Value, probs: Any = (0, 0.25, 0.5, 0.75, 1), **options: Any) -> Any:
    settings = {name: to_scalar(value) for name, value in options.items()} | {"names": False}
    return base.quantile(to_numbers(x), probs, **settings)


def _apply_by_row(function: Callable[[Array, int], Array], x: Matrix) -> Value:
    return function(x.values, 1)


_NUMPY = {
    **{name: getattr(np, name) for name in ("exp", "expm1", "log1p", "log2", "log10", "sqrt")},
    **{name: getattr(np, name) for name in ("abs", "sign", "floor", "trunc")},
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{f"a{n}": getattr(np, f"arc{n}") for n in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "atan2": np.arctan2,
    "ceiling": np.ceil,
}
_SCIPY = {
    "plogis": "expit", "qlogis": "logit", "pnorm": "ndtr", "qnorm": "ndtri",
    "gamma": "gamma", "digamma": "digamma", "lgamma": "gammaln",
}  # fmt: skip
_DESCRIPTIONS: dict[str, Callable[[Array], Any]] = {
    "mean": compute_r_mean,
    "var": compute_r_var,
    "sd": lambda x: np.sqrt(compute_r_var(x)),
    "median": lambda x: np.median(x) if x.size else np.nan,
}
_SUMMARIES: dict[str, Callable[[Array], Any]] = {
    "sum": compute_r_sum,
    "range": lambda x: (x.min(initial=np.inf), x.max(initial=-np.inf)),
    "min": lambda x: x.min(initial=np.inf),
    "max": lambda x: x.max(initial=-np.inf),
}

FUNCTIONS: dict[str, Callable[..., Any]] = {
    **CONTRAST_FUNCTIONS,
    **FACTOR_FUNCTIONS,
    **TIME_FUNCTIONS,
    **VECTOR_FUNCTIONS,
    **{
        name: functools.partial(_apply_elementwise_math, function)
        for name, function in _NUMPY.items()
    },
    **{
        name: functools.partial(_apply_elementwise_math, _wrap_scipy_special(other))
        for name, other in _SCIPY.items()
    },
    **{
        name: functools.partial(_apply_pooled_summary, function)
        for name, function in _SUMMARIES.items()
    },
    **{
        name: functools.partial(_apply_summary, function)
        for name, function in _DESCRIPTIONS.items()
    },
    "I": lambda x: x,
    "offset": lambda x: x,
    "log": _evaluate_log,
    "round": lambda x, digits=None: apply_elementwise(
        round_as_r, x, np.zeros(1) if digits is None else digits
    ),
    "pmin": functools.partial(_make_parallel_extremum, np.minimum, np.fmin),
    "pmax": functools.partial(_make_parallel_extremum, np.maximum, np.fmax),
    "cumsum": lambda x: sum_cumulatively(to_numbers(x).ravel("F")).astype(float),
    "rowMeans": functools.partial(_apply_by_row, compute_r_means),
    "rowSums": functools.partial(_apply_by_row, compute_r_sums),
    "quantile": _evaluate_quantile,
    "polym": _evaluate_poly,
    "poly": _evaluate_poly,
    "scale": _evaluate_scale,
}
