"""Conversions between the node types, and between the kinds of values."""

import dataclasses
import math
import re

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array
from rparity._core.printing.numbers import as_character
from rparity.harness.comparison._nodes import Axis, Cells, Kind, Record, to_node

_SCIENTIFIC_NOTATION = re.compile(r"-?\d(\.\d+)?e\+\d\d")


def as_cells(node: Cells | Record) -> Cells | None:
    """Convert a table, or a record of scalars or equally shaped rows, to `Cells`.

    Return None if the items have incompatible kinds, shapes or axes.
    """
    if isinstance(node, Cells):
        return node
    nodes = (to_node(math.nan if item is None else item) for item in node.items)
    parts = [part for part in nodes if isinstance(part, Cells) and part.digest is None]
    if len(parts) < len(node.items) or len({part.values.shape for part in parts}) > 1:
        return None
    kinds: set[Kind] = {part.kind for part in parts if not pd.isna(part.values).all()}
    is_numeric = kinds <= {"number", "count", "logical"}
    if len(kinds) > 1 and not is_numeric and kinds != {"text", "label"}:
        return None
    kind: Kind = kinds.pop() if len(kinds) == 1 else "number" if is_numeric else "text"
    values = np.array(
        [part.values for part in parts], object if kind in ("text", "label") else float
    )
    axes: tuple[Axis, ...]
    if node.rows is not None:
        values, axes = values.T.reshape(node.row_count, len(parts)), (node.rows, node.names)
    elif values.size == len(parts):
        values, axes = values.reshape(-1), (node.names,)
    elif all(part.axes == parts[0].axes for part in parts):
        axes = (node.names, *parts[0].axes)
    else:
        return None
    if len(parts) == 1 and parts[0].kind == kind:  # a single column keeps its levels
        return dataclasses.replace(parts[0], values=values, axes=axes)
    return Cells(values, kind, axes)


def as_record(cells: Cells) -> Record:
    """Convert a vector to a record of its elements, or a matrix to a table of its columns."""
    parts = cells.values[:, None] if cells.values.ndim == 1 else cells.values.T
    items = [dataclasses.replace(cells, values=part, axes=(Axis(),)) for part in parts]
    if cells.values.ndim == 1:
        return Record(items, cells.axes[0])
    return Record(items, cells.axes[1], cells.axes[0], len(cells.values))


def expand_integer_label(label: str) -> str:
    """Convert an integer label such as "1e+05" to "100000"; return other labels unchanged."""
    is_integer = _SCIENTIFIC_NOTATION.fullmatch(label) and float(label).is_integer()
    return str(int(float(label))) if is_integer else label


def format_element(number: float, kind: Kind) -> str:
    """Format the non-missing `number` as a label, without scientific notation for integers."""
    if kind == "datetime":
        return as_character(pd.Timestamp(round(number * 1e6), unit="us"))
    if kind == "duration":
        return str(pd.Timedelta(round(number * 1e6), unit="us"))
    if kind == "logical":
        return as_character(bool(number))
    return str(int(number)) if number.is_integer() else as_character(number)


def as_text(cells: Cells) -> Array:
    """Return the labels of the elements, with None where missing."""
    if cells.is_textual:
        return np.where(pd.isna(cells.values), np.array(None), cells.values)
    codes, distinct = pd.factorize(cells.values.ravel())
    labels = [format_element(number, cells.kind) for number in distinct.tolist()]
    return np.asarray(np.array([*labels, None], object)[codes.reshape(cells.values.shape)])


def as_numbers(actual: Cells, expected: Cells) -> tuple[Array, Array]:
    """Return both operands as float arrays.

    If either is textual, both are encoded as numeric codes, with equal codes for equal labels.
    """
    if not (actual.is_textual or expected.is_textual):
        return actual.values, expected.values
    codes, labels = pd.factorize(
        np.concatenate([as_text(actual).ravel(), as_text(expected).ravel()])
    )
    if "text" not in (actual.kind, expected.kind):
        merged_codes = pd.factorize(np.array(list(map(expand_integer_label, labels)), object))[0]
        codes = np.append(merged_codes, -1)[codes]
    left, right = np.split(np.where(codes < 0, np.nan, codes), [actual.values.size])
    return left.reshape(actual.values.shape), right.reshape(expected.values.shape)
