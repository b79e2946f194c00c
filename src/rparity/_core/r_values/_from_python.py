"""Conversion of Python values to R values."""

import dataclasses
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array, is_default_index
from rparity._core.data.dates import count_time_units, is_date, to_seconds
from rparity._core.data.dist import Dist
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_vector, is_logical, to_pandas
from rparity._core.printing.numbers import as_character
from rparity._core.r_values._model import (
    NA_INTEGER,
    NA_REAL,
    NULL,
    RValue,
    RValueWrapper,
    make_character,
    make_integer,
    make_list,
)
from rparity._core.results import Result
from rparity.errors import InputError


def to_r(value: object, name: str = "value") -> RValue:
    """Convert a Python value to an R value.

    Parameters
    ----------
    value : object
        A frame becomes a data frame, a 2-d array a matrix, a dict a list, and NaN becomes NA.
    name : str, default "value"
        The name of the value in error messages.

    Returns
    -------
    RValue
        The R value.

    Examples
    --------
    >>> result = to_r({"a": [1, 2]})
    """
    if isinstance(value, RValue):
        return value
    if isinstance(value, RValueWrapper):
        return value.r_value
    if value is None:
        return NULL
    if isinstance(value, Result):
        return _convert_result(value, name)
    value = extract_fields(to_pandas(value))
    if isinstance(value, Mapping):
        return make_list({str(key): to_r(item, f"{name}${key}") for key, item in value.items()})
    if isinstance(value, pd.DataFrame):
        return _convert_frame(value, name)
    if is_nested(value):
        return RValue("list", [to_r(item, f"{name}[{i}]") for i, item in enumerate(value)])
    if isinstance(value, np.ndarray) and value.ndim > 1:
        flat = (value if np.ma.isMaskedArray(value) else np.asarray(value)).ravel("F")
        return _convert_vector(flat, name).add_attrs({"dim": make_integer(value.shape)})
    vector = _convert_vector(value, name)
    if isinstance(value, pd.Series) and not is_default_index(value.index):
        return vector.add_attrs({"names": _convert_labels(value.index)})
    return vector


def extract_fields(value: Any) -> Any:
    """Convert a dataclass, named tuple or namespace to a dict; return other values unchanged."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type | Factor):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return value._asdict()
    return vars(value) if isinstance(value, SimpleNamespace) else value


def is_nested(value: Any) -> bool:
    return isinstance(value, list | tuple) and not all(map(pd.api.types.is_scalar, value))


def _convert_labels(index: pd.Index) -> RValue:
    return make_character(map(str if index.dtype.kind in "iu" else as_character, index.tolist()))


def _convert_vector(value: Any, name: str) -> RValue:
    vector = as_vector(value, name)
    if isinstance(vector, Factor):
        classes = make_character(["ordered", "factor"] if vector.ordered else ["factor"])
        codes = make_integer(np.where(vector.missing, NA_INTEGER, vector.codes + 1))
        return codes.add_attrs({"levels": make_character(vector.levels), "class": classes})
    if is_logical(vector):
        return RValue("logical", np.where(pd.isna(vector), NA_INTEGER, vector).astype(np.int32))
    if vector.dtype.kind == "O":
        return make_character(vector.tolist())
    if vector.dtype.kind in "Mm":
        return _convert_times(vector)
    if vector.dtype.kind in "iu":
        largest = max(int(vector.max(initial=0)), -int(vector.min(initial=0)))
        if largest < 2**31:
            return make_integer(vector)
        if largest > 2**53:
            raise InputError(f"'{name}' holds {largest}, which R cannot hold exactly; pass text")
    numbers = vector.astype(float)
    numbers[np.isnan(numbers)] = NA_REAL
    return RValue("double", numbers)


def _convert_times(times: Array) -> RValue:
    if is_date(times):
        return _convert_vector(count_time_units(times), "date").add_attrs(
            {"class": make_character(["Date"])}
        )
    if times.dtype.kind == "m":
        attrs = {"class": make_character(["difftime"]), "units": make_character(["secs"])}
    else:
        attrs = {"class": make_character(["POSIXct", "POSIXt"]), "tzone": make_character(["UTC"])}
    return _convert_vector(to_seconds(times), "time").add_attrs(attrs)


def _convert_frame(table: pd.DataFrame, name: str) -> RValue:
    columns = [_convert_vector(column, f"{name}${label}") for label, column in table.items()]
    automatic = is_default_index(table.index) or not table.index.is_unique
    attrs = {
        "names": _convert_labels(table.columns),
        "class": make_character(["data.frame"]),
        "row.names": make_integer([NA_INTEGER, -len(table)])
        if automatic
        else _convert_labels(table.index),
    }
    return RValue("list", columns, attrs)


def _convert_result(result: Result, name: str) -> RValue:
    elements: dict[str, RValue] = {}
    attrs: dict[str, RValue] = {}
    primary_value = None
    for field, declared in result.r_fields.items():
        value = getattr(result, field)
        if value is None:
            continue
        converted = to_r(value + 1 if declared.positions else value, f"{name}${declared.name}")
        if declared.location == "itself":
            primary_value = converted
        else:
            (attrs if declared.location == "attribute" else elements)[declared.name] = converted
    if isinstance(result, Dist):
        attrs |= {"Diag": to_r(False), "Upper": to_r(False)}
    if result.r_class:
        attrs["class"] = make_character([result.r_class])
    return (make_list(elements) if primary_value is None else primary_value).add_attrs(attrs)
