"""Stratified folds, partitions and bootstrap samples. Positions count from 0."""

import math
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_count, as_number, as_vector
from rparity._core.random.draws import sample_positions
from rparity._core.random.generator import Rng, resolve_rng
from rparity._models.folds import (
    FoldPlan,
    get_fold_indices,
    get_stratum_indices,
    is_numeric_vector,
    make_strata,
    sort_levels,
)
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.typing import VectorLike


@register_port("caret::createFolds", returns_positions="list")
def create_folds(
    y: VectorLike, k: int = 10, list: bool = True, return_train: bool = False, *, rng: Rng = None
) -> dict[str, Array] | Array:
    """Split rows into stratified folds. Small classes can give fewer than `k` folds.

    Parameters
    ----------
    y : VectorLike
        The classes, or numbers that are grouped by quantile.
    k : int, default 10
        The number of folds.
    list : bool, default True
        If false, return each row's fold number, from 1.
    return_train : bool, default False
        Whether each fold lists the rows outside it.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    dict[str, ndarray] or ndarray
        The positions of each fold, from 0.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `caret::createFolds`.

    Examples
    --------
    >>> create_folds(["a", "a", "b", "b"], 2, rng=1)
    {'Fold1': array([0, 2]), 'Fold2': array([1, 3])}
    """
    numbers = FoldPlan(y, k).draw(resolve_rng(rng))
    return _number_items("Fold", get_fold_indices(numbers, return_train)) if list else numbers


@register_port("caret::createMultiFolds", returns_positions=True)
def create_multi_folds(
    y: VectorLike, k: int = 10, times: int = 5, *, rng: Rng = None
) -> dict[str, Array]:
    """Repeat `create_folds`.

    Parameters
    ----------
    y : VectorLike
        The classes, or numbers that are grouped by quantile.
    k : int, default 10
        The number of folds.
    times : int, default 5
        The number of repetitions.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    dict[str, ndarray]
        The training positions, under names such as "Fold01.Rep1".

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `caret::createMultiFolds`.

    Examples
    --------
    >>> result = create_multi_folds(list("aabbab"), k=2, times=2, rng=1)
    """
    plan, source = FoldPlan(y, k), resolve_rng(rng)
    rounds = [get_fold_indices(plan.draw(source), True) for _ in range(as_count(times, "times", 1))]
    return {
        f"{fold}.{repeat}": rows
        for repeat, folds in _number_items("Rep", rounds).items()
        for fold, rows in _number_items("Fold", folds).items()
    }


@register_port("caret::createDataPartition", returns_positions=True)
def create_data_partition(
    y: VectorLike,
    times: int = 1,
    p: float = 0.5,
    list: bool = True,
    groups: int | None = None,
    *,
    rng: Rng = None,
) -> dict[str, Array] | pd.DataFrame:
    """Draw stratified training sets.

    Parameters
    ----------
    y : VectorLike
        The classes, or numbers that are grouped by quantile.
    times : int, default 1
        The number of repetitions.
    p : float, default 0.5
        The proportion of each class that is drawn, rounded up.
    list : bool, default True
        Whether to return a dict rather than a table.
    groups : int, optional
        The number of quantiles at which numbers are cut.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    dict[str, ndarray] or DataFrame
        The training positions of each repetition, from 0.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `caret::createDataPartition`.

    Examples
    --------
    >>> create_data_partition(["a"] * 4 + ["b"] * 2, rng=1)
    {'Resample1': array([0, 2, 4])}
    """
    vector, source = as_vector(y, "y"), resolve_rng(rng)
    if len(vector) < 2:
        raise InputError("y must have at least 2 data points")
    if not 0 <= as_number(p, "p") <= 1:
        raise InputError(f"'p' must be between 0 and 1, not {p}")
    cuts = min(5, len(vector)) if groups is None else max(as_count(groups, "groups"), 2)
    classes = make_strata(vector, cuts)
    if not is_numeric_vector(vector):
        _warn_of_small_classes(classes)
        classes = classes if classes.count_levels().all() else sort_levels(classes)
    # Rows with a missing class form an additional last stratum.
    members = [*get_stratum_indices(classes), np.flatnonzero(classes.missing)]

    def draw_rows(rows: Array) -> Array:
        size = math.ceil(len(rows) * p)
        return rows if len(rows) < 2 else rows[sample_positions(source, len(rows), size)]

    rounds = range(as_count(times, "times", 1))
    return _label_resamples(
        [np.concatenate([draw_rows(rows) for rows in members]) for _ in rounds], list
    )


@register_port("caret::createResample", returns_positions=True)
def create_resample(
    y: VectorLike, times: int = 10, list: bool = True, *, rng: Rng = None
) -> dict[str, Array] | pd.DataFrame:
    """Draw bootstrap samples of the rows.

    Parameters
    ----------
    y : VectorLike
        The classes, or numbers that are grouped by quantile.
    times : int, default 10
        The number of repetitions.
    list : bool, default True
        Whether to return a dict rather than a table.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    dict[str, ndarray] or DataFrame
        The positions of each sample, from 0.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `caret::createResample`.

    Examples
    --------
    >>> result = create_resample(range(5), times=2, rng=1)
    """
    size, source = len(as_vector(y, "y")), resolve_rng(rng)
    rounds = range(as_count(times, "times", 1))
    return _label_resamples([sample_positions(source, size, replace=True) for _ in rounds], list)


def _label_resamples(samples: list[Array], as_list: bool) -> dict[str, Array] | pd.DataFrame:
    named = _number_items("Resample", [np.sort(rows) for rows in samples])
    return named if as_list else pd.DataFrame(named)


def _number_items(prefix: str, items: list[Any]) -> dict[str, Any]:
    width = len(str(len(items)))
    return {f"{prefix}{number:0{width}}": item for number, item in enumerate(items, 1)}


def _warn_of_small_classes(classes: Factor) -> None:
    for size, has, fate in (
        (0, "no records", "be ignored"),
        (1, "a single record", "be selected for the sample"),
    ):
        if small := [classes.levels[c] for c in np.flatnonzero(classes.count_levels() == size)]:
            warn(f"Some classes have {has} ( {', '.join(small)} ) and these will {fate}")
