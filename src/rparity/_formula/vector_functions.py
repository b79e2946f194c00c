"""The functions in a formula that build, convert or rearrange vectors."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.decimals import as_numeric
from rparity._core.data.factors import Factor, factorize
from rparity._core.data.inputs import is_logical, is_text
from rparity._core.numerics.arithmetic import compute_average_ranks
from rparity._formula.operators import make_sequence, recycle_arrays
from rparity._formula.values import (
    Value,
    check_vector_length,
    find_missing_rows,
    flatten_value,
    make_logical,
    to_numbers,
    to_scalar,
    to_strings,
)
from rparity.errors import FormulaError

_TRUTHS = {
    **dict.fromkeys(("T", "TRUE", "true", "True"), 1.0),
    **dict.fromkeys(("F", "FALSE", "false", "False"), 0.0),
}


def _as_numeric(x: Value) -> Array:
    if isinstance(x, Factor):
        return np.where(x.missing, np.nan, x.codes + 1)
    if not is_text(x):
        return to_numbers(x).ravel("F")
    distinct = factorize(np.asarray(x), "C")
    values, failed = as_numeric(list(distinct.levels))
    if failed.any():
        warn("NAs introduced by coercion")
    return np.append(values, np.nan).take(distinct.codes)


def _as_logical(x: Value) -> Array:
    if isinstance(x, Factor) or is_text(x):
        x = np.array([_TRUTHS.get(text, np.nan) for text in to_strings(x)])
    values = to_numbers(x).ravel("F")
    return make_logical(values != 0, np.isnan(values))


def _as_integer(x: Value) -> Array:
    values = np.trunc(_as_numeric(x))
    if (outside := np.abs(values) >= 2**31).any():
        warn("NAs introduced by coercion to integer range")
        values[outside] = np.nan
    return values if np.isnan(values).any() else values.astype(np.int64)


def _coerce_to_common_type(values: list[Value]) -> list[Array]:
    """Coerce the vectors to their common type; convert factors to integer codes."""
    plain = [
        _as_numeric(value) if isinstance(value, Factor) else flatten_value(value)
        for value in values
    ]
    if any(map(is_text, plain)):
        return [to_strings(value) for value in plain]
    # The literal NA has logical type in R, so an all-missing vector counts as logical.
    if any(map(is_logical, plain)) and all(
        is_logical(v) or find_missing_rows(v).all() for v in plain
    ):
        return list(map(_as_logical, plain))
    if all(np.asarray(vector).dtype.kind in "iu" for vector in plain):
        return list(map(np.asarray, plain))
    return list(map(to_numbers, plain))


def _combine_vectors(*values: Value) -> Value:
    factors = [value for value in values if isinstance(value, Factor)]
    if len(factors) < len(values):
        return np.concatenate(
            _coerce_to_common_type([value for value in values if value is not None])
        )
    levels = tuple(dict.fromkeys(level for factor in factors for level in factor.levels))
    ordered = all(factor.ordered and factor.levels == levels for factor in factors)
    return Factor(
        np.concatenate([f.replace_levels(levels).codes for f in factors]), levels, ordered
    )


def _evaluate_ifelse(test: Value, yes: Value, no: Value) -> Value:
    condition = to_numbers(_as_logical(test))
    unknown = np.isnan(condition)
    # A branch that is never selected does not affect the type.
    taken = [yes if (condition == 1).any() else no, no if (condition == 0).any() else yes]
    selected = np.where(
        condition != 0, *(np.resize(v, len(condition)) for v in _coerce_to_common_type(taken))
    )
    if selected.dtype.kind in "bO":
        return make_logical(selected, unknown)
    selected = np.where(unknown, np.nan, selected) if unknown.any() else selected
    if isinstance(test, Matrix):
        return Matrix(
            to_numbers(selected).reshape(test.values.shape, order="F"), None, test.columns
        )
    return selected


def bind_columns(values: list[Value], names: list[str]) -> Value:
    blocks = []
    columns: list[str] = []
    rows = max(map(len, values))
    for value, name in zip(values, names, strict=True):
        if isinstance(value, Matrix):
            blocks.append(value.values)
            columns += value.columns or [""] * value.values.shape[1]
        else:
            column = _as_numeric(value) if isinstance(value, Factor) else to_numbers(value)
            blocks.append(recycle_arrays(column, np.empty(rows))[0])
            columns.append(name)
    return Matrix(np.column_stack(blocks), None, tuple(columns) if any(columns) else None)


def _evaluate_rep(x: Value, times: Any = 1, length_out: Any = None, each: Any = 1) -> Value:
    vector, counts = flatten_value(x), np.asarray(times, float)
    check_vector_length(len(vector) * float(to_scalar(each)))
    indices = np.repeat(np.arange(len(vector)), int(to_scalar(each)))
    if length_out is None and counts.size > 1:
        check_vector_length(counts.sum())
        return vector.take(np.repeat(indices, counts.astype(int)))
    size = len(indices) * int(counts.item()) if length_out is None else int(to_scalar(length_out))
    check_vector_length(size)
    return vector.take(np.resize(indices, size))


def _evaluate_seq(
    from_: Any = None, to: Any = None, by: Any = None, length_out: Any = None
) -> Value:
    one = np.ones(1, int)
    if to is None and by is None and length_out is None:
        return make_sequence(one, from_) if len(from_) == 1 else np.arange(1, len(from_) + 1)
    if by is None and length_out is None:
        return make_sequence(one if from_ is None else from_, to)
    start, step = (1 if value is None else to_scalar(value) for value in (from_, by))
    if length_out is None:
        steps = (to_scalar(to) - start) / step
        if steps < 0:
            raise FormulaError("wrong sign in 'by' argument")
        check_vector_length(steps)
        values = start + np.arange(int(steps + 1e-10) + 1) * step
        return np.asarray((np.minimum if step > 0 else np.maximum)(values, to_scalar(to)))
    count = int(np.ceil(to_scalar(length_out)))
    check_vector_length(count)
    if to is None:
        return np.asarray(start + np.arange(count) * step)
    if from_ is None:
        return np.asarray(to_scalar(to) - np.arange(count)[::-1] * step)
    if by is not None:
        raise FormulaError("too many arguments")
    return np.asarray(np.linspace(start, to_scalar(to), count))


def _evaluate_rank(x: Value) -> Value:
    """Return the ranks of `x`. Ties get their mean rank, and missing values rank last."""
    values = _as_numeric(factorize(np.asarray(x)) if is_text(x) else x)
    present = ~np.isnan(values)
    ranks = present.sum() + np.cumsum(~present, dtype=float)
    ranks[present] = compute_average_ranks(values[present])
    return np.asarray(ranks)


def _evaluate_paste(*values: Value, sep: Any = " ") -> Value:
    parts = recycle_arrays(
        *(np.where(pd.isna(part), "NA", part) for part in map(to_strings, values))
    )
    return np.array(list(map(to_scalar(sep).join, zip(*parts, strict=True))), dtype=object)


def _is_na(x: Value) -> Value:
    return Matrix(1.0 * np.isnan(x.values)) if isinstance(x, Matrix) else find_missing_rows(x)


VECTOR_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "as.character": to_strings,
    "as.double": _as_numeric,
    "as.integer": _as_integer,
    "as.logical": _as_logical,
    "as.matrix": lambda x: x if isinstance(x, Matrix) else Matrix(to_numbers(x)[:, None]),
    "as.numeric": _as_numeric,
    "as.vector": lambda x: x.to_labels() if isinstance(x, Factor) else flatten_value(x),
    "c": _combine_vectors,
    "ifelse": _evaluate_ifelse,
    "is.na": _is_na,
    "length": lambda x: np.array([len(flatten_value(x))]),
    "paste": _evaluate_paste,
    "paste0": functools.partial(_evaluate_paste, sep=""),
    "rank": _evaluate_rank,
    "rep": _evaluate_rep,
    "rev": lambda x: flatten_value(x).take(np.arange(len(flatten_value(x)))[::-1]),
    "seq": _evaluate_seq,
    "seq_along": lambda x: np.arange(1, len(flatten_value(x)) + 1),
    "seq_len": lambda n: _evaluate_seq(length_out=n),
    "unclass": lambda x: _as_integer(x) if isinstance(x, Factor) else x,
}
