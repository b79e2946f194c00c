"""Type inference for a table saved as text, based on the other operand of the comparison."""

import re
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.data.sheets import Sheet
from rparity.harness.comparison import Axis, Cells, Record, as_record, make_axis, to_node
from rparity.harness.pairs._text_values import parse_times

_BOOLEANS = {"TRUE": True, "FALSE": False}
_INTEGER = re.compile(r"[-+]?[0-9]+")
_ZERO_PADDED = re.compile(r"0[0-9]+")
_ROW_NAME_HEADERS = ("", "Unnamed: 0")


def convert_sheet(sheet: Sheet, other: Any, is_reference: bool) -> Record:
    """Convert `sheet` to a `Record` with column and row names that correspond to `other`."""
    counterparts = _get_columns(other)
    names = list(sheet.cells.columns)
    casefolded_names = {name.casefold(): name for name in counterparts if name not in names}
    matches = [
        name if name in counterparts else casefolded_names.get(name.casefold(), name)
        for name in names
    ]
    is_headerless_vector = isinstance(other, Sheet) or len(counterparts) == 1
    has_other_row_names = "" in counterparts or (
        not isinstance(other, Sheet) and 0 < len(counterparts) < len(names)
    )
    rows = Axis()
    if len(names) > 1 and (
        names[0] in _ROW_NAME_HEADERS or (has_other_row_names and matches[0] not in counterparts)
    ):
        rows = _make_row_axis(sheet, names[0], is_reference)
        names, matches = names[1:], matches[1:]
    # The default column names in R and pandas for a vector or a matrix without names.
    default_names = (
        [f"V{index + 1}" for index in range(len(names))],
        [str(index) for index in range(len(names))],
    )
    is_unnamed = names in default_names or (names == ["x"] and matches[0] not in counterparts)
    by_position = [column for name, column in counterparts.items() if name not in _ROW_NAME_HEADERS]
    if len(by_position) == len(names) and (
        is_unnamed or (is_headerless_vector and len(names) == 1)
    ):
        matched_columns = by_position
    else:
        matched_columns = [counterparts.get(name) for name in matches]
    columns = [
        _convert_column(sheet, name, column, is_reference)
        for name, column in zip(names, matched_columns, strict=True)
    ]
    keeps_spelling = is_reference and isinstance(other, Sheet)
    return Record(
        columns,
        Axis(None if is_unnamed else names if keeps_spelling else matches),
        rows,
        len(sheet.cells),
    )


type _Counterpart = Cells | tuple[Sheet, str] | None


def _get_columns(value: Any) -> dict[str, _Counterpart]:
    if isinstance(value, Sheet):
        return {name: (value, name) for name in value.cells.columns}
    node = to_node(value)
    if isinstance(node, Cells):
        node = as_record(node) if node.values.ndim == 2 else Record([node], Axis())
    if node is None:
        return {}
    names = node.names.labels or [f"[{index}]" for index in range(len(node.items))]
    columns = map(to_node, node.items)
    return {n: c if isinstance(c, Cells) else None for n, c in zip(names, columns, strict=True)}


def _make_row_axis(sheet: Sheet, name: str, is_reference: bool) -> Axis:
    labels = sheet.cells[name].fillna("NA").tolist()
    axis_name = None if name in _ROW_NAME_HEADERS else name
    if not all(_INTEGER.fullmatch(label) and not _ZERO_PADDED.fullmatch(label) for label in labels):
        return Axis(labels, "datetime" if parse_times(labels) else "text")
    numbers = list(map(int, labels))
    if axis_name is None and numbers == list(range(1, len(labels) + 1)) and is_reference:
        return Axis()
    axis = make_axis(pd.Index(numbers, name=axis_name))
    return Axis(axis.labels, "text" if is_reference else "integer", axis_name)


def _convert_column(sheet: Sheet, name: str, other: _Counterpart, is_reference: bool) -> Cells:
    texts = sheet.cells[name].tolist()
    distinct = list(filter(None, dict.fromkeys(texts)))
    as_labels = Cells(np.array(texts, object), "label", (Axis(),))
    if isinstance(other, Cells) and other.is_textual:
        return as_labels
    values: Any
    if distinct and all(text.upper() in _BOOLEANS for text in distinct):
        values = [text and _BOOLEANS[text.upper()] for text in texts]
    elif times := parse_times(texts, other if isinstance(other, Cells) else None):
        return times
    elif _is_identifier_column(sheet, name) or (
        not sheet.is_numeric(name) and not (isinstance(other, tuple) and _is_number_column(*other))
    ):
        return as_labels
    elif (
        distinct
        and all(map(_INTEGER.fullmatch, distinct))
        and not (is_reference and max(map(len, distinct)) <= 15)
    ):
        # Parse as exact integers. R's values of at most 15 characters are parsed as floats instead,
        # because R also writes 5.000000000000001 as 5.
        values = pd.Series([text and int(text) for text in texts], dtype=object)
    else:
        values = sheet.parse_numbers(name)
    cells = to_node(values)
    assert isinstance(cells, Cells)
    return cells


def _is_identifier_column(sheet: Sheet, name: str) -> bool:
    """Return whether column `name` contains identifiers: zero-padded or quoted numerals."""
    distinct = set(filter(None, sheet.cells[name].tolist()))
    return bool(distinct) and (
        distinct <= sheet.quoted_numerals or any(map(_ZERO_PADDED.fullmatch, distinct))
    )


def _is_number_column(sheet: Sheet, name: str) -> bool:
    return (
        sheet.is_numeric(name)
        and bool(sheet.cells[name].notna().any())
        and not _is_identifier_column(sheet, name)
    )
