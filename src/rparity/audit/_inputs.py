"""Conversion of evaluated R arguments to the Python values that ports accept."""

import math
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.data.pairing import mark_positional
from rparity._core.r_values import get_row_names, is_frame
from rparity._core.results import Result
from rparity.errors import UnsupportedError
from rparity.harness import RValue, to_python

_MAX_WRITTEN_OUT = 8


def to_argument(value: RValue) -> Any:
    """Convert the R `value` to an argument for a port.

    Unlike `to_python`, this keeps matrix columns as matrices and converts an integer-valued scalar
    to `int`.
    """
    if value.type == "opaque":
        kind = value.values[0]
        raise UnsupportedError(f"an R {kind[1:-1]}" if kind[0] == "<" else f"the R code {kind}")
    if value.classes == ["rparity_unsupported"]:
        raise UnsupportedError(value.values[0])
    value = _strip_time_units(value)
    if is_frame(value):
        if any(len(column.shape) == 2 or is_frame(column) for column in value.values):
            return _convert_matrix_columns(value)
    elif value.type == "list":
        if value.classes and value.classes != ["list"]:
            return _rebuild_result(value)
        items = list(map(to_argument, value.values))
        names = value.names
        return dict(zip(names, items, strict=True)) if names and all(names) else items
    result = to_python(value)
    is_whole = isinstance(result, float) and result.is_integer() and abs(result) < 2**31
    return int(result) if is_whole else mark_positional(result)


def _strip_time_units(value: RValue) -> RValue:
    """Convert a difftime, and a Date with a fraction, to the number that R's models use."""
    if is_frame(value):
        return RValue("list", list(map(_strip_time_units, value.values)), value.attrs)
    is_fractional_date = (
        "Date" in value.classes
        and value.type == "double"
        and np.any(np.nan_to_num(value.values) % 1)
    )
    if not is_fractional_date and "difftime" not in value.classes:
        return value
    return RValue(value.type, value.values, {n: a for n, a in value.attrs.items() if n != "class"})


def _convert_matrix_columns(table: RValue) -> dict[str, Any]:
    rows = get_row_names(table)[1]
    columns = {}
    for name, column in zip(table.names or [], table.values, strict=True):
        cells = to_python(column)
        labelled = pd.DataFrame(cells) if np.ndim(cells) == 2 else pd.Series(cells)
        columns[name] = mark_positional(labelled.set_axis(rows or range(len(labelled))))
        if np.ndim(cells) == 2 and not isinstance(cells, pd.DataFrame):
            columns[name] = cells
    return columns


def _rebuild_result(value: RValue) -> Result:
    """Rebuild a result from an R value, if the result class has only public fields."""
    result_class = Result.by_r_class.get(value.classes[0])
    if (
        result_class is None
        or result_class.r_fields.keys() != getattr(result_class, "__dataclass_fields__", {}).keys()
    ):
        raise UnsupportedError(f"an object of class {value.classes[0]} that no watched call made")
    fields = {}
    for name, declared in result_class.r_fields.items():
        element = value.get_element(declared.name)
        field = None if element is None else to_python(element)
        fields[name] = field - 1 if declared.positions and field is not None else field
    return result_class(**fields)


def format_literal(value: Any) -> str | None:
    """Return `value` as a Python literal, or None if its type or length rules that out."""
    if isinstance(value, float) and not math.isfinite(value):
        return f"float({str(value)!r})"
    if isinstance(value, str):
        text = repr(value)
        return text if '"' in value or "'" in value else f'"{text[1:-1]}"'
    if value is None or isinstance(value, int | float):
        return repr(value)
    if not isinstance(value, list | dict) or len(value) > _MAX_WRITTEN_OUT:
        return None
    if isinstance(value, list):
        items = [format_literal(item) for item in value]
        return None if None in items else f"[{', '.join(map(str, items))}]"
    pairs = {format_literal(key): format_literal(item) for key, item in value.items()}
    if None in pairs.values():
        return None
    return "{" + ", ".join(f"{key}: {item}" for key, item in pairs.items()) + "}"


def convert_short_vectors(value: Any) -> Any:
    """Convert arrays of at most `_MAX_WRITTEN_OUT` elements to lists for `format_literal`."""
    if isinstance(value, dict):
        short = {key: convert_short_vectors(item) for key, item in value.items()}
        return short if format_literal(short) else value
    is_vector = isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind in "fiubO"
    return value.tolist() if is_vector and 0 < len(value) <= _MAX_WRITTEN_OUT else value
