"""R's arithmetic, comparison, logical and subscript operators, with recycling and NA handling."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.collation import sort_text
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import is_logical, is_text
from rparity._formula.factor_functions import cross_factors
from rparity._formula.values import (
    Value,
    check_vector_length,
    flatten_value,
    make_logical,
    to_numbers,
    to_strings,
)
from rparity.errors import FormulaError


def recycle_arrays(*arrays: Array) -> list[Array]:
    """Recycle arrays to one shape, in column-major order."""
    largest = max(arrays, key=lambda array: (array.ndim, array.size))
    if any(array.ndim == 2 and array.shape != largest.shape for array in arrays):
        raise FormulaError("non-conformable arrays")
    if any(not array.size for array in arrays):
        return [array.ravel()[:0] for array in arrays]
    if any(largest.size % array.size for array in arrays):
        warn("longer object length is not a multiple of shorter object length")
    return [
        np.broadcast_to(array, largest.shape)
        if array.size in (1, largest.size) and (array.size == 1 or array.ndim == largest.ndim)
        else np.resize(array, largest.size).reshape(largest.shape, order="F")
        for array in arrays
    ]


def apply_elementwise(function: Callable[..., Array], *values: Value) -> Value:
    """Apply `function` to the recycled numeric `values`, preserving matrix shape and labels."""
    result = function(*recycle_arrays(*map(to_numbers, values)))
    shaped = next((value for value in values if isinstance(value, Matrix)), None)
    return result if shaped is None else Matrix(result, shaped.rows, shaped.columns)


def _apply_plus(left: Value, right: Value | None = None) -> Value:
    return (
        apply_elementwise(np.positive, left)
        if right is None
        else apply_elementwise(np.add, left, right)
    )


def _apply_minus(left: Value, right: Value | None = None) -> Value:
    return (
        apply_elementwise(np.negative, left)
        if right is None
        else apply_elementwise(np.subtract, left, right)
    )


def _compare_values(test: np.ufunc, left: Value, right: Value) -> Value:
    if any(isinstance(side, Factor) or is_text(side) for side in (left, right)):
        sides = _rank_text(left, right, ordering=test not in (np.equal, np.not_equal))
    else:
        sides = [to_numbers(left), to_numbers(right)]
    one, other = recycle_arrays(*sides)
    return _make_logical(test(one, other), np.isnan(one) | np.isnan(other))


def _make_logical(truth: Array, unknown: Array) -> Value:
    return (
        make_logical(truth, unknown)
        if truth.ndim == 1
        else Matrix(np.where(unknown, np.nan, truth))
    )


def _rank_text(left: Value, right: Value, ordering: bool) -> list[Array]:
    """Convert the strings in `left` and `right` to numeric ranks for comparison.

    If `ordering` is true and an operand is an ordered factor, its levels define the ranks.
    Otherwise the sort order of the strings does.
    """
    sides = [to_strings(left), to_strings(right)]
    factor = next((side for side in (left, right) if isinstance(side, Factor)), None)
    if ordering and factor is not None and not factor.ordered:
        raise FormulaError("'<' and '>' are not meaningful for factors that are not ordered")
    if ordering and factor is not None:
        order = list(factor.levels)
    else:
        order = sort_text({text for side in sides for text in pd.unique(side) if text is not None})
    indices = [
        pd.Index(order, dtype=object).get_indexer(pd.Index(side, dtype=object)) for side in sides
    ]
    return [np.where(index < 0, np.nan, index) for index in indices]


def _apply_logical_operator(decisive: bool, left: Value, right: Value) -> Value:
    """Apply `|` or `&` with R's three-valued logic: TRUE | NA is TRUE, and FALSE & NA is FALSE."""
    sides = recycle_arrays(to_numbers(left), to_numbers(right))
    one, other = (~np.isnan(side) & ((side != 0) == decisive) for side in sides)
    unknown = ~(one | other) & (np.isnan(sides[0]) | np.isnan(sides[1]))
    return _make_logical((one | other) == decisive, unknown)


def _apply_not(value: Value) -> Value:
    return _make_logical(to_numbers(value) == 0, np.isnan(to_numbers(value)))


def _is_in(values: Value, table: Value) -> Value:
    textual = any(isinstance(side, Factor) or is_text(side) for side in (values, table))
    convert = to_strings if textual else to_numbers
    return np.asarray(pd.Index(convert(values).ravel("F")).isin(convert(table).ravel()))


def make_sequence(first: Value, last: Value) -> Value:
    if isinstance(first, Factor) and isinstance(last, Factor):
        return cross_factors(first, last, ":", right_fastest=True)
    start, stop = (float(to_numbers(end).flat[0]) for end in (first, last))
    if len(first) > 1 or len(last) > 1:
        maximum = max(len(first), len(last))
        warn(f"numerical expression has {maximum} elements: only the first used")
    check_vector_length(abs(stop - start))
    steps = np.arange(int(abs(stop - start) + 1e-10) + 1) * (1 if stop >= start else -1)
    return steps + (int(start) if start.is_integer() else start)


def resolve_positions(index: Value | None, size: int, names: Any = None) -> Array:
    """Convert the R subscript `index` to 0-based indices.

    `index` holds 1-based indices, negative indices to exclude, a logical mask or names.
    """
    if index is None:
        return np.arange(size)
    if is_text(index):
        result = pd.Index([] if names is None else names).get_indexer(to_strings(index))
    else:
        selected = index.codes + 1.0 if isinstance(index, Factor) else to_numbers(index).ravel()
        if np.isnan(selected).any():
            raise FormulaError("an index in a formula holds NA")
        if is_logical(index):
            return np.flatnonzero(np.resize(selected, size))
        selected = np.clip(selected, -size - 1, size + 1).astype(int)
        if (selected < 0).any() and (selected <= 0).all():
            return np.setdiff1d(np.arange(size), -selected - 1)
        result = selected[selected != 0] - 1
    if ((result < 0) | (result >= size)).any():
        raise FormulaError("subscript out of bounds")
    return np.asarray(result)


def _apply_subscript(value: Value, *indexes: Value | None) -> Value:
    if isinstance(value, Matrix) and len(indexes) == 2:
        rows = resolve_positions(indexes[0], len(value), value.rows)
        columns = resolve_positions(indexes[1], value.values.shape[1], value.columns)
        block = value.values[np.ix_(rows, columns)]
        names = value.columns and tuple(value.columns[column] for column in columns)
        return block.ravel() if 1 in block.shape else Matrix(block, None, names)
    if not indexes:
        return value
    if len(indexes) != 1:
        raise FormulaError("incorrect number of dimensions")
    cells = flatten_value(value)
    return cells.take(resolve_positions(indexes[0], len(cells)))


_ARITHMETIC = {
    "*": np.multiply, "/": np.divide, "^": np.power, "%%": np.mod, "%/%": np.floor_divide,
}  # fmt: skip
_COMPARISONS = {
    "==": np.equal, "!=": np.not_equal, "<": np.less,
    ">": np.greater, "<=": np.less_equal, ">=": np.greater_equal,
}  # fmt: skip

OPERATORS: dict[str, Callable[..., Any]] = {
    "(": lambda value: value,
    "+": _apply_plus,
    "-": _apply_minus,
    "!": _apply_not,
    "&": functools.partial(_apply_logical_operator, False),
    "|": functools.partial(_apply_logical_operator, True),
    "%in%": _is_in,
    ":": make_sequence,
    "[": _apply_subscript,
    "[[": _apply_subscript,
    **{
        sign: functools.partial(apply_elementwise, function)
        for sign, function in _ARITHMETIC.items()
    },
    **{sign: functools.partial(_compare_values, test) for sign, test in _COMPARISONS.items()},
}
