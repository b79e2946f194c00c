"""Replacement of the input data in R's answer by digests, before it is recorded."""

import dataclasses
from collections.abc import Iterator

import numpy as np
import pandas as pd

from rparity._core.r_values import (
    NA_INTEGER,
    RValue,
    flatten_columns,
    get_axis_labels,
    is_frame,
    make_character,
    make_integer,
)
from rparity.harness.comparison import Cells, compute_column_digest, to_node
from rparity.harness.protocol import Answer, Request

_VECTOR_TYPES = ("logical", "integer", "double", "character")
# Names of the list elements in which an R model stores its raw or transformed input data.
_MODEL_DATA_ELEMENTS = ("model", "data", "frame.data", "trainingData", "qr", "SV")
_REGRESSION_DATA_ELEMENTS = ("x", "y")
# The minimum number of distinct values needed to identify a row subset by its values alone; fewer
# could match an input column by chance.
_MIN_DISTINCT_COUNT = 6


def redact_input_data(answer: Answer, request: Request) -> Answer:
    """Replace the input data in `answer` with digests.

    Only model objects are redacted, unless the request is a script without `keep`, in which case
    all values are.
    """
    if not request.detailed:
        return answer
    sources = [*request.r_inputs.values(), *answer.source_tables]
    is_implicit = request.script is not None and request.script.keep is None
    redactor = _Redactor([pair for source in sources for pair in _iterate_columns(source, "")])
    for table in answer.value.values if is_implicit else ():
        redactor.add_selection(table)
    return dataclasses.replace(
        answer, value=redactor.redact(answer.value, is_implicit), source_tables=()
    )


def _iterate_columns(value: RValue, name: str) -> Iterator[tuple[str, pd.Series]]:
    if value.type == "list":
        for element_name, element in zip(
            value.names or [""] * len(value), value.values, strict=True
        ):
            yield from _iterate_columns(element, element_name)
    elif isinstance(cells := to_node(value), Cells) and cells.values.size > 1:
        for column in cells.values.reshape(len(cells.values), -1).T:
            yield name, pd.Series(column, dtype=column.dtype)


class _Redactor:
    def __init__(self, columns: list[tuple[str, pd.Series]]) -> None:
        self.columns = columns

    def add_selection(self, table: RValue) -> None:
        """Add the input-derived columns of `table` to `columns`, so that copies are detected."""
        if is_frame(table):
            self.columns += [
                pair
                for name, column in flatten_columns(table)
                if self._is_input(column, name)
                for pair in _iterate_columns(column, name)
            ]

    def redact(
        self, value: RValue, is_active: bool, name: str = "", is_data: bool = False
    ) -> RValue:
        """Redact input columns if `is_active`, and every column if `is_data`."""
        if value.type == "list":
            return self._redact_list(value, is_active, is_data)
        if value.type == "opaque" and is_active and name == "call":
            return RValue("opaque", ["<call>"])  # do.call() embeds argument values in the call
        if value.type not in _VECTOR_TYPES or not is_active:
            return value
        if len(value.shape) == 2 and len(value):
            table = _convert_matrix_to_frame(value)
            redacted = self._redact_list(table, is_active, is_data)
            return redacted if any(column.type == "digest" for column in redacted.values) else value
        cells = to_node(value)
        if (
            not isinstance(cells, Cells)
            or len(value.shape) > 1
            or not len(value)
            or not (is_data or self._is_input(value, name))
        ):
            return value
        attrs = {"length": make_integer(len(value))}
        attrs |= {"names": make_character(labels)} if (labels := cells.axes[0].labels) else {}
        return RValue("digest", [compute_column_digest(cells)], attrs)

    def _redact_list(self, value: RValue, is_active: bool, is_data: bool) -> RValue:
        is_table = is_frame(value)
        is_model = bool(value.classes) and not is_table
        data_elements = _MODEL_DATA_ELEMENTS + _REGRESSION_DATA_ELEMENTS * ("lm" in value.classes)
        elements = [
            self.redact(
                element,
                is_active or is_model,
                name,
                (is_data and is_table) or ((is_model or is_data) and name in data_elements),
            )
            for name, element in zip(value.names or [""] * len(value), value.values, strict=True)
        ]
        return RValue("list", elements, value.attrs)

    def _is_input(self, value: RValue, name: str) -> bool:
        """Return whether `value` is an input column or a subset of its rows."""
        cells = to_node(value) if value.type in _VECTOR_TYPES else None
        if not isinstance(cells, Cells) or cells.values.ndim != 1:
            return False
        distinct = pd.unique(cells.values[~pd.isna(cells.values)])
        is_distinctive = len(distinct) >= _MIN_DISTINCT_COUNT and not _is_small_integers(cells)
        for source_name, source in self.columns if len(distinct) else ():
            if source.dtype != cells.values.dtype or not (source.to_numpy() == distinct[0]).any():
                continue
            if is_distinctive or (name and name == source_name):
                if pd.Index(distinct).isin(source).all():
                    return True
            elif source.equals(pd.Series(cells.values, dtype=source.dtype)):
                return True
        return False


def _is_small_integers(cells: Cells) -> bool:
    """Return whether `cells` contains only small integers, such as cluster numbers or counts.

    Such values occur by chance in any column of ages or row numbers.
    """
    return not cells.is_textual and bool(
        np.all((cells.values % 1 == 0) & (np.abs(cells.values) <= max(100, len(cells.values))))
    )


def _convert_matrix_to_frame(matrix: RValue) -> RValue:
    row_count, column_count = matrix.shape
    rows, columns = get_axis_labels(matrix)
    attrs = {
        "names": make_character(columns or [""] * column_count),
        "class": make_character(["data.frame"]),
        "row.names": make_character(rows) if rows else make_integer([NA_INTEGER, -row_count]),
    }
    starts = range(0, len(matrix), row_count)
    return RValue(
        "list",
        [RValue(matrix.type, matrix.values[start : start + row_count]) for start in starts],
        attrs,
    )
