"""The values of formula expressions, and R's coercions between their types."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.dates import count_time_units
from rparity._core.data.factors import Factor, factorize, from_categorical
from rparity._core.data.inputs import as_matrix, as_vector, is_logical, is_text, to_pandas
from rparity._formula.times import Times, strip_time_class
from rparity.errors import FormulaError, LimitError

# An `Array` value is a vector in the form that `rparity._core.data.inputs.as_vector` returns.
type Value = Array | Factor | Matrix

_MAX_ELEMENTS = 10**8


def as_value(data: Any, name: str) -> Value:
    """Convert `data` to a `Value`: dates to days, and date-times and durations to seconds."""
    value: Value = strip_time_class(as_operand(data, name))
    return value


def as_operand(data: Any, name: str) -> Value | Times:
    """Convert `data` as `as_value` does, but return dates and date-times as `Times`."""
    if type(data) is np.ndarray and data.ndim == 1 and data.dtype.char in "dl?":
        return data
    if type(data) is pd.Categorical:
        return from_categorical(data)
    if isinstance(data, Times):
        return data
    data = to_pandas(data)
    if _is_nested(data) or isinstance(data, Matrix | Mapping) or getattr(data, "ndim", 1) == 2:
        return as_matrix(data, name)
    vector = as_vector(data, name)
    if isinstance(vector, Factor) or vector.dtype.kind not in "Mm":
        return vector
    if vector.dtype.kind == "m":
        return count_time_units(vector)
    return Times.from_array(vector, getattr(pd.Series(data).infer_objects().dtype, "tz", None))


def _is_nested(data: Any) -> bool:
    return isinstance(data, list | tuple) and len(data) > 0 and isinstance(data[0], list | tuple)


def to_numbers(value: Value) -> Array:
    """Convert `value` to a float vector or matrix; logical values convert to 0 and 1."""
    if isinstance(value, Matrix):
        return value.values
    if isinstance(value, Factor) or is_text(value):
        raise FormulaError(f"a number is needed where there is a {get_data_class(value)} variable")
    return value.astype(float, copy=False)


def to_scalar(value: Any) -> Any:
    """Convert a one-element array to a Python scalar; return any other `value` unchanged."""
    return value.item() if isinstance(value, np.ndarray) and value.size == 1 else value


def flatten_value(value: Value) -> Array | Factor:
    return value.values.ravel("F") if isinstance(value, Matrix) else value


def check_vector_length(length: float) -> None:
    """Raise `LimitError` if `length` exceeds `_MAX_ELEMENTS`.

    Callers count a factor level as 100 elements.
    """
    if not length <= _MAX_ELEMENTS:
        raise LimitError(f"a formula may build {_MAX_ELEMENTS:,} values or a million levels")


def make_logical(truth: Array, unknown: Array) -> Array:
    return np.where(unknown, np.array(None), truth) if unknown.any() else truth


def to_strings(value: Value) -> Array:
    """Convert `value` to an array of strings, as R's `as.character` does."""
    value = flatten_value(value)
    return (value if isinstance(value, Factor) else factorize(value)).to_labels()


def find_missing_rows(value: Value) -> Array:
    if isinstance(value, Factor):
        return value.missing
    if isinstance(value, Matrix):
        return np.asarray(np.isnan(value.values).any(axis=1))
    return np.asarray(np.isnan(value) if value.dtype.kind == "f" else pd.isna(value))


def get_data_class(value: Value) -> str:
    """Return the type name of `value` as it appears in R's `dataClasses`."""
    if isinstance(value, Factor):
        return "ordered" if value.ordered else "factor"
    if isinstance(value, Matrix):
        return f"nmatrix.{value.values.shape[1]}"
    if value.dtype.kind in "fiu":
        return "numeric"
    return "logical" if is_logical(value) else "character"
