"""Levene's test of equal variances."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from rparity._core.conditions import match_arg, warn
from rparity._core.data.arrays import Array
from rparity._core.data.factors import Factor, factorize
from rparity._core.data.inputs import (
    as_number,
    as_numbers,
    as_vector,
    is_logical,
    require_same_length,
)
from rparity._core.numerics.arithmetic import compute_r_mean
from rparity._core.numerics.order_statistics import select_order_statistics
from rparity._core.printing.numbers import as_character
from rparity._formula import ModelFrame, build_model_frame
from rparity._models.anova_table import AnovaTable, compute_f_columns, make_anova_table
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.stats import Lm
from rparity.stats.extension import LinearModel
from rparity.typing import FrameLike, Variables, VectorLike

Center = str | Callable[[Array], Any]


@register_port(
    "car::leveneTest", "car::leveneTest.default", "car::leveneTest.formula", "car::leveneTest.lm"
)
def levene_test(
    y: VectorLike | Lm,
    group: VectorLike | FrameLike | None = None,
    center: Center = "median",
    trim: float | None = None,
    *,
    data: FrameLike | None = None,
    env: Variables | None = None,
) -> AnovaTable:
    """Test for equal variances by an F test on the absolute deviations from group centres.

    Parameters
    ----------
    y : VectorLike or Lm
        The values, a formula of crossed factors, or a fitted `lm`.
    group : VectorLike or FrameLike, optional
        Each value's group. After a formula, the data.
    center : Center, default "median"
        "median", "mean" or a function.
    trim : float, optional
        The fraction that a mean trims from each end.
    data : FrameLike, optional
        The variables of the formula.
    env : Variables, optional
        Variables that the formula uses from outside `data`. A dot never includes them.

    Returns
    -------
    AnovaTable
        The test.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `car::leveneTest`.

    References
    ----------
    Brown and Forsythe (1974). Robust tests for the equality of variances. Journal of the American
    Statistical Association 69, 364-367.

    Examples
    --------
    >>> pots = {"height": [4, 5, 7, 1, 9, 20], "soil": ["clay"] * 3 + ["loam"] * 3}
    >>> table = levene_test("height ~ factor(soil)", pots)
    >>> table.loc["group"].round(3).to_dict()
    {'Df': 1.0, 'F value': 2.56, 'Pr(>F)': 0.185}
    """
    compute_centre, centre_label = _resolve_centre_function(center, trim)
    if isinstance(y, str):
        values, groups = _from_frame(build_model_frame(y, group if data is None else data, env=env))
    elif data is not None:
        raise InputError("'data' requires a formula, such as 'y ~ group'")
    elif isinstance(y, LinearModel):
        values, groups = _from_frame(y._frame)
    else:
        name = getattr(group, "name", None) or "group"
        values, groups = _read_numeric(y, "y"), _as_groups(as_vector(group, "group"), str(name))
        require_same_length(y=values, group=groups)
    deviations = [np.abs(part - compute_centre(part)) for part in _split_by_group(values, groups)]
    tests = _compute_one_way_anova(deviations)
    return make_anova_table(
        {name: tests[name] for name in ("Df", "F value", "Pr(>F)")},
        ["group", " "],
        [f"Levene's Test for Homogeneity of Variance (center = {centre_label})"],
        undefined=["group"],
    )


def _resolve_centre_function(
    center: Center, trim: float | None
) -> tuple[Callable[[Array], Any], str]:
    """Return the centre function for `center` and `trim`, and its name for the table heading."""
    if center is np.mean or center is np.median:
        center = center.__name__
    name = getattr(center, "__name__", "function")
    if not callable(center):
        name = match_arg(center, ("median", "mean"), "center")
        center = _compute_median if name == "median" else compute_r_mean
    if trim is None:
        return center, name
    if center is not compute_r_mean:
        raise InputError("'trim' goes with center='mean'")
    trimmed = functools.partial(_compute_trimmed_mean, as_number(trim, "trim"))
    return trimmed, f"mean: {as_character(trim)}"


def _compute_median(values: Array) -> float:
    return compute_r_mean(
        select_order_statistics(values, np.array([len(values) - 1, len(values)]) // 2)
    )


def _compute_trimmed_mean(trim: float, values: Array) -> float:
    if trim >= 0.5:
        return _compute_median(values)
    trim_count = int(len(values) * max(trim, 0))
    return compute_r_mean(np.sort(values)[trim_count : len(values) - trim_count])


def _read_numeric(y: Any, name: str) -> Array:
    vector = as_vector(y, name)
    if isinstance(vector, Factor) or is_logical(vector):
        raise InputError(f"{name} is not a numeric variable")
    return as_numbers(vector, name)


def _as_groups(group: Array | Factor, name: str) -> Factor:
    if isinstance(group, Factor):
        return group
    warn(f"{name} coerced to factor.")
    return factorize(group)


def _from_frame(frame: ModelFrame) -> tuple[Array, Factor]:
    terms, classes = frame.terms, frame.frame_spec.classes[1:]
    response = frame.response
    values = _read_numeric(getattr(response, "values", response), terms.variable_names[0])
    for name, kind in zip(terms.variable_names[1:], classes, strict=True):
        if kind not in ("factor", "ordered", "character", "logical"):
            raise InputError(
                "Levene's test is not appropriate with quantitative explanatory variables: "
                f"write factor({name})"
            )
    if not classes:
        raise InputError(f"the formula names no groups: {terms.formula}")
    if len(classes) > 1 and "+ " in terms.formula:
        raise InputError("Model must be completely crossed formula only: write a * b, not a + b")
    if classes in (("character",), ("logical",)):
        warn(f"group coerced to factor. It is '{terms.variable_names[1]}'.")
    factors = [v if isinstance(v, Factor) else factorize(v) for v in frame.values[1:]]
    return values, functools.reduce(_cross_factors, factors)


def _cross_factors(one: Factor, other: Factor) -> Factor:
    return factorize(one.codes * len(other.levels) + other.codes)


def _split_by_group(values: Array, groups: Factor) -> list[Array]:
    """Return the non-missing values of each non-empty group."""
    complete = np.flatnonzero(~(np.isnan(values) | groups.missing))
    values, groups = values[complete], groups.take(complete)
    if np.isinf(values).any():
        raise InputError(f"NA/NaN/Inf in 'y', first at {complete[np.argmax(np.isinf(values))]}")
    sizes = groups.count_levels()
    if np.count_nonzero(sizes) < 2:
        raise InputError(
            "contrasts can be applied only to factors with 2 or more levels: "
            f"the complete rows hold {np.count_nonzero(sizes)} of the groups"
        )
    # NumPy sorts narrow integers in linear time.
    order = np.argsort(groups.codes.astype(np.min_scalar_type(len(sizes))), kind="stable")
    return np.split(values[order], np.cumsum(sizes[sizes > 0])[:-1])


def _compute_one_way_anova(groups: list[Array]) -> dict[str, Array]:
    sizes = np.array([len(group) for group in groups])
    means = np.array([group.mean() for group in groups])
    between = sizes @ np.square(means - np.average(means, weights=sizes))
    within = sum(np.square(group - mean).sum() for group, mean in zip(groups, means, strict=True))
    if within < 1e-10 * (sizes @ np.square(means)):
        warn("ANOVA F-tests on an essentially perfect fit are unreliable")
    df = np.array([len(groups) - 1, sizes.sum() - len(groups)])
    return compute_f_columns(df, np.array([between, within]))
