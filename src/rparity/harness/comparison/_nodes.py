"""One representation for both operands of a comparison: labelled arrays, tables and records."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array, is_default_index
from rparity._core.data.dates import TIME_OBJECT_TYPES, to_seconds
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_vector, is_logical, to_pandas
from rparity._core.printing.numbers import as_character
from rparity._core.r_values import (
    RValue,
    RValueWrapper,
    convert_posixlt,
    extract_fields,
    flatten_columns,
    get_axis_labels,
    get_axis_names,
    get_flat_values,
    get_row_names,
    get_time_zone,
    is_frame,
    is_nested,
)
from rparity._core.results import Result, RField

# The kind "label" is a factor or an integer too large for a double; it equals text or numbers with
# the same string representation. "label" and "text" values are object arrays. The other kinds are
# float arrays, with times in seconds.
type Kind = Literal["number", "count", "logical", "text", "label", "datetime", "duration"]
_MAX_EXACT_INTEGER = 2**53
_KINDS: dict[str, Kind] = {"O": "text", "f": "number", "M": "datetime", "m": "duration"}


@dataclass(frozen=True)
class Axis:
    """The `labels` of one dimension, their original type (`label_type`), and its `name`."""

    labels: list[str] | None = None
    label_type: Literal["text", "integer", "float", "datetime"] = "text"
    name: str | None = None


@dataclass(frozen=True)
class Cells:
    """A vector, matrix or array. `digest` replaces the values of a recorded input column."""

    values: Array
    kind: Kind
    axes: tuple[Axis, ...]
    levels: tuple[str, ...] | None = None
    is_ordered: bool = False
    time_zone: str | None = None
    digest: str | None = None

    @property
    def is_textual(self) -> bool:
        return self.kind in ("text", "label")

    @property
    def is_temporal(self) -> bool:
        return self.kind in ("datetime", "duration")


@dataclass(frozen=True)
class Record:
    """A list, dict or result object, or a data frame if `rows` is set.

    `is_model` is true for an R list with a class attribute. `extra_names` are the columns that a
    port returns in addition to R's, as listed in the data frame's `attrs["extra"]`.
    """

    items: list[Any]
    names: Axis
    rows: Axis | None = None
    row_count: int = 0
    is_model: bool = False
    extra_names: tuple[str, ...] = ()


type Node = Cells | Record | None


def to_node(value: Any) -> Node:
    """Convert the top level of `value`. A record's items are converted when they are visited."""
    if value is None or isinstance(value, Cells | Record):
        return value
    if isinstance(value, RValue | RValueWrapper):
        return _convert_r_value(value if isinstance(value, RValue) else value.r_value)
    if isinstance(value, Result):
        value = {r.name: get_field_value(value, name, r) for name, r in value.r_fields.items()}
    value = extract_fields(to_pandas(value))
    if isinstance(value, Mapping):
        keys = make_axis(pd.Index(list(value), tupleize_cols=False, dtype=object))
        return Record(list(value.values()), keys if value else Axis([]))
    if isinstance(value, pd.DataFrame):
        columns = [_convert_vector(column) for _, column in value.items()]
        extra_names = tuple(value.attrs.get("extra", ()))
        return Record(
            columns,
            make_axis(value.columns),
            make_axis(value.index),
            len(value),
            extra_names=extra_names,
        )
    if is_nested(value):
        return Record(list(value), Axis())
    if isinstance(value, np.ndarray) and value.ndim > 1:
        flat = (value if np.ma.isMaskedArray(value) else np.asarray(value)).ravel("F")
        return _reshape_cells(_convert_vector(flat), value.shape, [Axis()] * value.ndim)
    cells = _convert_vector(value)
    if isinstance(value, pd.Series):
        return dataclasses.replace(cells, axes=(make_axis(value.index),))
    return cells


def get_field_value(result: Result, name: str, declaration: RField) -> Any:
    """Return the field `name` of `result`, with indices converted to R's 1-based indexing."""
    value = getattr(result, name)
    return value + 1 if declaration.positions and value is not None else value


def make_axis(index: pd.Index) -> Axis:
    """Convert a pandas `index` to an `Axis`.

    A default index produces no labels, unless it is named and is not a RangeIndex, as after
    `groupby`.
    """
    name = None if index.name is None else str(index.name)
    if is_default_index(index) and (name is None or isinstance(index, pd.RangeIndex)):
        return Axis(name=name)
    labels = ["NA" if pd.isna(label) is True else as_character(label) for label in index.tolist()]
    inferred_type = pd.api.types.infer_dtype(getattr(index, "categories", index))
    if inferred_type == "integer" and not index.hasnans:
        return Axis(labels, "integer", name)
    if inferred_type in ("integer", "floating", "mixed-integer-float"):
        return Axis(labels, "float", name)
    return Axis(labels, "datetime" if inferred_type in TIME_OBJECT_TYPES else "text", name)


def _convert_vector(value: Any) -> Cells:
    vector = as_vector(value, f"the compared {type(value).__name__}")
    if isinstance(vector, Factor):
        return Cells(vector.to_labels(), "label", (Axis(),), vector.levels, vector.ordered)
    kind = "logical" if is_logical(vector) else _KINDS.get(vector.dtype.kind, "count")
    if kind in ("datetime", "duration"):
        zone = getattr(getattr(value, "dtype", None), "tz", None)
        return Cells(to_seconds(vector), kind, (Axis(),), time_zone=getattr(zone, "key", None))
    if kind != "logical" and _holds_integers(value, vector):
        numbers = vector.astype(float)
        if not np.any(np.abs(numbers) >= _MAX_EXACT_INTEGER):
            return Cells(numbers, "count", (Axis(),))
        integers = pd.Series(to_pandas(value), dtype=object)
        labels = [None if pd.isna(integer) else str(integer) for integer in integers]
        return Cells(np.array(labels, object), "label", (Axis(),))
    return Cells(vector if kind == "text" else vector.astype(float, copy=False), kind, (Axis(),))


def _holds_integers(value: Any, vector: Array) -> bool:
    """Return whether `value` has an integer type.

    `value` is inspected because `vector` has a float dtype if any integer is missing.
    """
    if vector.dtype.kind in "iu":
        return True
    is_vector = isinstance(
        value, list | tuple | np.ndarray | pd.Series | pd.api.extensions.ExtensionArray
    )
    return pd.api.types.infer_dtype(value if is_vector else [value]) in ("integer", "integer-na")


def _reshape_cells(cells: Cells, shape: tuple[int, ...], axes: list[Axis]) -> Cells:
    return dataclasses.replace(
        cells, values=cells.values.reshape(shape, order="F"), axes=tuple(axes)
    )


def _convert_r_value(value: RValue) -> Node:
    value = convert_posixlt(value)
    if value.type in ("null", "opaque"):
        return None
    if value.type == "digest":
        return Cells(
            np.full(value.shape, np.nan), "number", (Axis(value.names),), digest=value.values[0]
        )
    if is_frame(value):
        row_count, row_labels = get_row_names(value)
        columns = flatten_columns(value)
        names = [name for name, _ in columns]
        return Record(
            [column for _, column in columns],
            Axis(names if any(names) or not names else None),
            Axis(row_labels),
            row_count,
        )
    if "summary.aov" in value.classes and value.type == "list" and len(value) == 1:
        return _convert_r_value(value.values[0])  # R wraps the single table in a list
    if value.type == "list":
        return Record(value.values, Axis(value.names), is_model=bool(value.classes))
    cells = _convert_vector(get_flat_values(value))
    if value.type == "integer" and cells.kind == "number":
        cells = dataclasses.replace(cells, kind="count")
    if value.type == "character" and cells.kind == "number":  # every element is NA
        cells = dataclasses.replace(cells, values=np.full(len(value), None), kind="text")
    if cells.kind == "datetime":
        cells = dataclasses.replace(cells, time_zone=get_time_zone(value))
    axes = zip(get_axis_labels(value), get_axis_names(value), strict=True)
    return _reshape_cells(cells, value.shape, [Axis(labels, name=name) for labels, name in axes])
