"""Validation of the arguments of `random_forest`, with R's defaults."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.conditions import format_names, warn
from rparity._core.data.arrays import Array
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_count, as_factor, as_number, as_numbers, as_vector, is_text
from rparity._core.numerics.arithmetic import compute_r_sum
from rparity._core.printing.numbers import as_character
from rparity.errors import InputError, LimitError
from rparity.randomforest._bagging import Bag, create_bag
from rparity.randomforest._predictors import Predictors

# A level subset is stored as a bitmask in a double, whose significand has 53 bits.
MAX_LEVELS = 53


def read_response(y: Any, name: str, count: int) -> Factor | Array:
    """Validate `y`, and return it as a factor or as a copy of its finite numeric values."""
    vector = as_vector(y, name)
    if is_text(vector):
        raise InputError(
            f"'{name}' holds text: to classify, make it a factor with rparity.base.factor or "
            ".astype('category')"
        )
    if len(vector) != count:
        raise InputError(
            f"length of response must be the same as predictors: '{name}' has {len(vector)} "
            f"values for {count} rows"
        )
    response = vector if isinstance(vector, Factor) else as_numbers(vector, name).copy()
    missing = response.missing if isinstance(response, Factor) else np.isnan(response)
    if missing.any():
        raise InputError(f"NA not permitted in response: '{name}' at {np.argmax(missing)}")
    if not isinstance(response, Factor) and np.isinf(response).any():
        raise InputError(f"NA/NaN/Inf in response: '{name}' at {np.argmax(np.isinf(response))}")
    return response


def check_response(y: Factor | Array) -> None:
    if not isinstance(y, Factor):
        if len(pd.unique(y)) <= 5:
            warn(
                "The response has five or fewer unique values.  "
                "Are you sure you want to do regression?"
            )
        return
    counts = y.count_levels()
    if np.count_nonzero(counts) < 2:
        raise InputError("Need at least two classes to do classification.")
    if not counts.all():
        empty = format_names(
            level for level, count in zip(y.levels, counts, strict=True) if not count
        )
        raise InputError(f"Can't have empty classes in y. No row has {empty}")


def check_predictors(x: Predictors) -> None:
    if not len(x):
        raise InputError("data (x) has 0 rows")
    if not len(x.values):
        raise InputError("data (x) has 0 columns")
    x.require_present("NA not permitted in predictors")
    x.require_finite()
    if over_limit_names := [
        x.labels[index] for index in np.flatnonzero(x.get_level_counts() > MAX_LEVELS)
    ]:
        raise LimitError(
            f"Can not handle categorical predictors with more than {MAX_LEVELS} categories. "
            f"Too many in {format_names(over_limit_names)}"
        )


def validate_mtry(mtry: Any, variables: int, classifies: bool) -> int:
    if mtry is None:
        return math.isqrt(variables) if classifies else max(variables // 3, 1)
    requested = as_number(mtry, "mtry")
    if not 1 <= requested <= variables:
        warn(f"invalid mtry: reset to within valid range, 1 to {variables}")
    return round(max(1, min(variables, requested)))


def get_max_nodes(maxnodes: Any, draws: int, classifies: bool) -> int:
    largest = 2 * draws + 1
    if maxnodes is None:
        return largest
    requested = 2 * as_number(maxnodes, "maxnodes") - 1
    if requested > largest:
        warn(f"maxnodes exceeds its max value. A tree has at most {draws} leaves")
        return largest
    if classifies and requested < 3:
        raise InputError(f"a classification tree needs 'maxnodes' of at least 2, not {maxnodes}")
    if requested % 2 != 1 and requested > 1:
        raise InputError(f"'maxnodes' must be a whole number, not {maxnodes}")
    return int(max(requested, 1))


def read_level_values(argument: Any, levels: Sequence[str], name: str, wrong_length: str) -> Array:
    """Return one positive number per level, matched by position or by dict or Series key."""
    if isinstance(argument, Mapping):
        argument = pd.Series(dict(argument))
    elif isinstance(argument, pd.Series) and isinstance(argument.index, pd.RangeIndex):
        argument = argument.to_numpy()
    numbers = as_numbers(argument, name).copy()
    if len(numbers) != len(levels):
        raise InputError(
            f"{wrong_length}: '{name}' needs one value for each of {format_names(levels)}"
        )
    if isinstance(argument, pd.Series):
        names = [as_character(label) for label in argument.index]
        if set(names) != set(levels):
            raise InputError(
                f"Wrong name(s) for {name}: {format_names(names)}, not {format_names(levels)}"
            )
        numbers = numbers[[names.index(level) for level in levels]]
    if not ((numbers > 0) & (numbers < np.inf)).all():
        raise InputError(f"{name} must be positive and finite, not {numbers.tolist()}")
    return numbers


def validate_cutoff(cutoff: Any, classes: Sequence[str]) -> Array:
    proportions = read_level_values(cutoff, classes, "cutoff", "Incorrect cutoff specified")
    if compute_r_sum(proportions) > 1:
        raise InputError(
            f"Incorrect cutoff specified. Its sum, {compute_r_sum(proportions)}, is above 1"
        )
    return proportions


def is_stratified(sampsize: Any) -> bool:
    return isinstance(sampsize, Mapping) or np.size(sampsize) > 1


def read_bag(y: Factor | Array, sampsize: Any, strata: Any, weights: Any, replace: bool) -> Bag:
    """Validate the sampling arguments, and return the `Bag`.

    As in R, `strata` is used only if `sampsize` has one value per stratum.
    """
    count = len(y)
    proportions = None if weights is None else _validate_weights(weights, count)
    if not is_stratified(sampsize):
        size = count if replace else math.ceil(0.632 * count)
        if sampsize is not None:
            argument = as_numbers(sampsize, "sampsize")
            if argument.size and argument[0] > count:
                raise InputError(f"sampsize too large: {argument[0]:g} for {count} rows")
            size = as_count(float(argument[0]) if argument.size else sampsize, "sampsize", 1)
        return create_bag(np.zeros(count, np.int64), np.array([size]), proportions, replace)
    if not isinstance(y, Factor):
        raise InputError("sampsize should be of length one for regression")
    groups = y if strata is None else as_factor(strata, "strata")
    if len(groups) != count or groups.missing.any():
        raise InputError(f"'strata' must have a value for each of the {count} rows")
    sizes = read_level_values(sampsize, groups.levels, "sampsize", "Bad sampsize specification")
    if sizes.min() < 1:
        raise InputError(f"Bad sampsize specification: {sizes.tolist()} has a value below 1")
    if (excess := sizes > groups.count_levels()).any():
        index = int(np.argmax(excess))
        raise InputError(
            f"sampsize can not be larger than class frequency: {sizes[index]:g} of the "
            f"{groups.count_levels()[index]} rows in '{groups.levels[index]}'"
        )
    if proportions is not None:
        proportions = proportions / np.bincount(groups.codes, proportions)[groups.codes]
    return create_bag(groups.codes, sizes.astype(np.int64), proportions, replace)


def _validate_weights(weights: Any, count: int) -> Array:
    numbers = as_numbers(weights, "weights")
    if len(numbers) != count:
        raise InputError(
            f"length of weights must match number of data points: {len(numbers)} against {count}"
        )
    if (invalid := ~((numbers > 0) & (numbers < np.inf))).any():
        raise InputError(
            f"All weights must be positive and finite; see position {np.argmax(invalid)}"
        )
    return numbers / compute_r_sum(numbers)
