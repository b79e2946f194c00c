"""Conversion of input frames, arrays and lists to NumPy arrays with labels.

Return values may share memory with the input. Do not mutate them, and copy any array that is
stored in a result object.
"""

import numbers
from collections.abc import Mapping
from typing import Any, cast

import numpy as np
import pandas as pd
lazy import narwhals

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.dates import TIME_OBJECT_TYPES, convert_time_objects, to_column
from rparity._core.data.factors import Factor, factorize, from_categorical
from rparity._core.data.pairing import check_row_order
from rparity._core.printing.numbers import as_character
from rparity.errors import InputError

# A Vector is a Factor or a 1-d array. Numeric arrays with missing values are float with NaN. Text
# arrays, and boolean arrays with missing values, have dtype object and use None for NA.
type Vector = Array | Factor
_FLOAT = np.dtype(float)


def to_pandas(data: Any) -> Any:
    """Convert a Polars, Arrow or other non-pandas frame or series; return others unchanged."""
    if isinstance(data, pd.DataFrame | pd.Series | np.ndarray | list | tuple | Mapping | None):
        return data
    if getattr(data, "stands_for_frame", False):
        return data.to_frame()
    if type(data).__module__.partition(".")[0] in ("builtins", "numpy", "pandas", "rparity"):
        return data
    foreign = narwhals.from_native(data, allow_series=True, pass_through=True)
    if isinstance(foreign, narwhals.LazyFrame):
        foreign = foreign.collect()
    if isinstance(foreign, narwhals.Series):
        return _convert_foreign_series(foreign)
    if isinstance(foreign, narwhals.DataFrame):
        return pd.DataFrame(
            {name: _convert_foreign_series(foreign[name]) for name in foreign.columns}
        )
    return data


def _convert_foreign_series(column: Any) -> pd.Series:
    # This avoids `to_pandas`, which would require pyarrow for Polars input.
    if column.dtype.is_numeric():
        return pd.Series(column.to_numpy(), name=column.name)
    values = column.to_list()
    if column.dtype in (narwhals.Enum, narwhals.Categorical):
        # Only an Enum declares a category order; Categorical levels are sorted by collation.
        declared = column.dtype == narwhals.Enum
        text = np.array(values, dtype=object)
        levels = column.dtype.categories if declared else factorize(text).levels
        values = pd.Categorical(values, categories=list(levels))
    return pd.Series(values, name=column.name)


def get_row_labels(data: Any) -> pd.Index | None:
    """Return the index of a DataFrame or Series, or None for any other type."""
    return data.index if isinstance(data, pd.DataFrame | pd.Series) else None


def is_float_vector(data: Any) -> bool:
    """Return whether `data` is a 1-d float64 array, which needs no conversion."""
    return type(data) is np.ndarray and data.ndim == 1 and data.dtype == _FLOAT


def as_vector(data: Any, name: str) -> Vector:
    """Convert a Series, array, list, scalar or single-column matrix to a `Vector`."""
    if isinstance(data, Factor) or is_float_vector(data):
        return data  # type: ignore[no-any-return]
    data = to_pandas(data)
    if isinstance(data, pd.DataFrame) and data.shape[1] == 1:
        data = data.iloc[:, 0]
    if isinstance(data, pd.Series | pd.Index):
        data = data.to_numpy() if isinstance(data.dtype, np.dtype) else data.array
    if isinstance(data, pd.Categorical):
        return from_categorical(data)
    if isinstance(data, pd.arrays.DatetimeArray):
        return np.asarray(data if data.tz is None else data.tz_convert(None))
    if isinstance(data, pd.api.extensions.ExtensionArray):
        if data.dtype.kind in "iuf":
            whole = data.dtype.kind != "f" and not data.isna().any()
            return np.asarray(
                data.to_numpy(np.uint64 if data.dtype.kind == "u" else np.int64)
                if whole
                else data.to_numpy(float, na_value=np.nan)
            )
        data = data.to_numpy(dtype=object, na_value=cast("Any", None))
    array = _to_array(data, name)
    if array.ndim > 1 and array.size != len(array):
        raise InputError(f"'{name}' must be a vector, but has shape {array.shape}")
    return _infer_dtype(array.reshape(-1), name)


def _to_array(data: Any, name: str) -> Array:
    if data is None or isinstance(data, Mapping | set):
        raise InputError(f"'{name}' must be a vector, matrix or frame, not {type(data).__name__}")
    if isinstance(data, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(data), np.array(None), data.data)
    try:
        array = np.asarray(data)
    except ValueError:
        raise InputError(f"the rows of '{name}' differ in length") from None
    # NumPy would turn the NaN in ["a", nan] into the text "nan".
    return np.array(data, dtype=object) if array.dtype.kind in "US" else array


def _infer_dtype(array: Array, name: str) -> Array:
    if array.dtype.kind == "f":
        return array.astype(float, copy=False)
    if array.dtype.kind in "biuMm":
        return array
    if array.dtype.kind == "c":
        raise InputError(f"'{name}' holds complex numbers")
    array = array.astype(object, copy=False)
    kind = pd.api.types.infer_dtype(array, skipna=True)
    missing = pd.isna(array)
    missing_mask = missing.any()
    if kind in ("boolean", "integer") and not missing_mask:
        return np.array(array.tolist())
    if kind in ("integer", "floating", "mixed-integer-float", "decimal", "empty") or missing.all():
        return np.where(missing, np.nan, array).astype(float)
    if kind in TIME_OBJECT_TYPES:
        return convert_time_objects(array, name)
    if kind not in ("string", "boolean"):
        if not all(map(_is_cell, array)):
            raise InputError(f"'{name}' must hold numbers or text, one value in each cell")
        array = np.array([as_character(value) for value in array], dtype=object)
    return np.where(missing, np.array(None), array) if missing_mask else array


def _is_cell(value: Any) -> bool:
    return bool(pd.api.types.is_scalar(value))


def is_logical(vector: Any) -> bool:
    """Return whether `vector`, a result of `as_vector`, contains booleans."""
    if not isinstance(vector, np.ndarray) or vector.dtype.kind not in "bO":
        return False
    first = next((value for value in vector if value is not None), None)
    return isinstance(first, bool | np.bool_) or vector.dtype.kind == "b"


def is_text(vector: Any) -> bool:
    """Return whether `vector`, a result of `as_vector`, contains strings."""
    return isinstance(vector, np.ndarray) and vector.dtype.kind == "O" and not is_logical(vector)


def as_factor(data: Any, name: str, collation: str | None = None) -> Factor:
    """Convert `data` to a Factor, like R's `as.factor`."""
    if isinstance(data, pd.Series) and isinstance(
        data.dtype, pd.StringDtype | pd.DatetimeTZDtype | pd.PeriodDtype
    ):
        # Factorizing the extension array avoids allocating a Python object per element, and
        # preserves the time zone or period in the labels.
        return factorize(data.array, collation)
    vector = as_vector(data, name)
    return vector if isinstance(vector, Factor) else factorize(vector, collation)


def as_numbers(data: Any, name: str) -> Array:
    """Convert `data` to a float vector, with NaN for missing values."""
    vector = as_vector(data, name)
    if isinstance(vector, Factor):
        raise InputError(f"'{name}' must be numeric, but is a factor")
    if vector.dtype.kind in "Mm":
        raise InputError(f"'{name}' must be numeric, but holds dates or durations")
    if is_text(vector):
        words = pd.isna(pd.to_numeric(vector, errors="coerce")) & ~pd.isna(vector)
        row = int(np.argmax(words if words.any() else ~pd.isna(vector)))
        raise InputError(f"'{name}' must be numeric, but holds the text {vector[row]!r} at {row}")
    return vector.astype(float, copy=False)


def as_matrix(data: Any, name: str) -> Matrix:
    """Convert `data` to a float Matrix like R's `as.matrix`; a vector becomes one column."""
    if isinstance(data, Matrix):
        return data
    data = to_pandas(data)
    if isinstance(data, Mapping):
        data = as_frame(data, name)
    if isinstance(data, pd.DataFrame):
        unnamed = isinstance(data.columns, pd.RangeIndex)
        columns = None if unnamed else tuple(map(str, np.asarray(data.columns, object).tolist()))
        kinds = set(data.dtypes.tolist())
        if all(isinstance(kind, np.dtype) and kind.kind in "biuf" for kind in kinds):
            return Matrix(data.to_numpy(dtype=float), data.index, columns)
        values = [as_numbers(column, str(label)) for label, column in data.items()]
        return Matrix(np.column_stack(values), data.index, columns)
    if isinstance(data, pd.Series | pd.Categorical):
        return Matrix(as_numbers(data, name)[:, None], get_row_labels(data))
    array = _to_array(data, name)
    if array.ndim > 2:
        raise InputError(f"'{name}' must be a matrix, but has {array.ndim} dimensions")
    if array.ndim < 2:
        array = array.reshape(-1, 1)
    if array.dtype.kind in "biuf" or not array.size:
        return Matrix(array.astype(float, copy=False))
    values = [as_numbers(column, f"{name}[:, {index}]") for index, column in enumerate(array.T)]
    return Matrix(np.column_stack(values))


def as_row(data: Any, name: str) -> Matrix:
    """Convert a vector to a matrix of one row. The text labels of a Series name its columns."""
    has_names = isinstance(data, pd.Series) and data.index.inferred_type == "string"
    return Matrix(as_matrix(data, name).values.T, None, tuple(data.index) if has_names else None)


def as_frame(data: Any, name: str) -> pd.DataFrame:
    """Convert a frame of any library, a dict of vectors or a matrix to a pandas DataFrame."""
    data = to_pandas(data)
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, pd.Series):
        return data.to_frame()
    if not isinstance(data, Mapping):
        return as_matrix(data, name).to_frame()
    check_row_order((str(key), value) for key, value in data.items())
    vectors = {key: as_vector(value, str(key)) for key, value in data.items()}
    require_same_length(**{str(key): vector for key, vector in vectors.items()})
    columns = {
        k: v.to_series().array if isinstance(v, Factor) else to_column(v)
        for k, v in vectors.items()
    }
    labelled = (labels for labels in map(get_row_labels, data.values()) if labels is not None)
    return pd.DataFrame(columns, index=next(labelled, None))


def require_same_length(**vectors: Any) -> None:
    lengths = {name: len(vector) for name, vector in vectors.items()}
    if len(set(lengths.values())) > 1:
        sizes = ", ".join(f"'{name}' has {length}" for name, length in lengths.items())
        raise InputError(f"lengths differ: {sizes}")


def require_finite(matrix: Matrix, message: str) -> None:
    """Raise InputError with `message` and the column names if `matrix` has non-finite values."""
    if np.isfinite(matrix.values.sum()):
        return
    invalid = ~np.isfinite(matrix.values)
    if invalid.any():
        row = int(np.argmax(invalid.any(axis=1)))
        columns = format_names(
            map(matrix.get_column_name, np.flatnonzero(invalid.any(axis=0)).tolist())
        )
        label = row if matrix.rows is None else matrix.rows[row]
        raise InputError(f"{message}: column {columns}, first in row {label}")


def as_number(value: Any, name: str) -> float:
    """Convert `value` to a float, or raise if it is NaN or not a number."""
    if not isinstance(value, numbers.Real | np.bool_) or value != value:
        raise InputError(f"'{name}' must be a number, not {value!r}")
    return float(value)


def as_count(value: Any, name: str, least: int = 0) -> int:
    """Convert `value` to an integer of at least `least`. As in R, a fraction is truncated."""
    number = as_number(value, name)
    if not least <= number < 2**53:
        raise InputError(f"'{name}' must be a finite number of at least {least}, not {value!r}")
    return int(number)
