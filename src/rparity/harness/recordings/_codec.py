"""Lossless typed JSON for R values: NA is null; NaN and infinities are strings."""

import json
import math
from types import NoneType
from typing import Any

import numpy as np

from rparity._core.r_values import (
    MAX_DEPTH,
    NA_INTEGER,
    NA_REAL,
    NULL,
    RValue,
    is_na_real,
    validate_attributes,
)

_LINE = 200
_SPECIAL = {"NaN": math.nan, "Inf": math.inf, "-Inf": -math.inf}
_CELL_TYPES: dict[str, set[type]] = {
    "logical": {bool, NoneType},
    "integer": {int, NoneType},
    "double": {float, int, str, NoneType},
    "character": {str, NoneType},
    "opaque": {str},
    "digest": {str},
    "list": {dict},
}


def encode(value: RValue) -> dict[str, Any]:
    node: dict[str, Any] = {"type": value.type}
    if value.type != "null":
        node["values"] = _encode_values(value)
    if value.attrs:
        node["attrs"] = {name: encode(attribute) for name, attribute in value.attrs.items()}
    return node


def _encode_values(value: RValue) -> list[Any]:
    if value.type == "list":
        return [encode(element) for element in value.values]
    if value.type in ("character", "opaque", "digest"):
        return list(value.values)
    cells: list[Any] = value.values.tolist()
    if value.type != "double":
        kind = bool if value.type == "logical" else int
        return [None if cell == NA_INTEGER else kind(cell) for cell in cells]
    missing = is_na_real(value.values)
    for index in np.flatnonzero(~np.isfinite(value.values)):
        cell = cells[index]
        text = "NaN" if math.isnan(cell) else "Inf" if cell > 0 else "-Inf"
        cells[index] = None if missing[index] else text
    return cells


def decode(node: Any, depth: int = 0) -> RValue:
    """Invert `encode`. Raises ValueError for input that is not a valid R value."""
    if depth > MAX_DEPTH:
        raise ValueError(f"values nest more than {MAX_DEPTH} deep")
    kind = node.get("type") if isinstance(node, dict) else None
    if kind == "null":
        return NULL
    if not isinstance(kind, str) or kind not in _CELL_TYPES:
        raise ValueError(f"a value has the unknown type {kind!r:.40}")
    cells, attrs = node.get("values"), node.get("attrs", {})
    if not isinstance(cells, list) or not isinstance(attrs, dict):
        raise ValueError("'values' must be a list, and 'attrs' an object")
    if not set(map(type, cells)) <= _CELL_TYPES[kind] or (
        kind in ("opaque", "digest") and len(cells) != 1
    ):
        raise ValueError(f"a value of type {kind} holds cells of another type")
    try:
        values = _decode_values(kind, cells, depth)
    except (KeyError, OverflowError) as cause:
        raise ValueError(f"a value of type {kind} holds {cause!s:.60}") from None
    value = RValue(kind, values, {name: decode(part, depth + 1) for name, part in attrs.items()})
    validate_attributes(value)
    return value


def _decode_values(kind: str, cells: list[Any], depth: int) -> Any:
    if kind == "list":
        return [decode(element, depth + 1) for element in cells]
    if kind in ("character", "opaque", "digest"):
        return cells
    if kind in ("logical", "integer"):
        return np.array([NA_INTEGER if cell is None else cell for cell in cells], np.int32)
    numbers = np.array([_SPECIAL[cell] if isinstance(cell, str) else cell for cell in cells], float)
    numbers[[index for index, cell in enumerate(cells) if cell is None]] = NA_REAL
    return numbers


def format_json(document: Any, indent: str = "") -> str:
    """Format JSON for readability and small diffs, keeping short values on one line."""
    single_line = json.dumps(document, allow_nan=False)
    if len(single_line) <= _LINE or not isinstance(document, dict | list):
        return single_line
    child_indent = indent + " "
    if isinstance(document, dict):
        lines = [
            f"{json.dumps(key)}: {format_json(item, child_indent)}"
            for key, item in document.items()
        ]
    elif any(isinstance(item, dict | list) for item in document):
        lines = [format_json(item, child_indent) for item in document]
    else:
        # Write a fixed number of elements per line, so that changing one element changes one line.
        chunk_size = (
            1
            if len(single_line) > 40 * len(document)
            else 8
            if len(single_line) > 9 * len(document)
            else 32
        )
        chunks = (
            document[start : start + chunk_size] for start in range(0, len(document), chunk_size)
        )
        lines = [json.dumps(chunk, separators=(",", ":"))[1:-1] for chunk in chunks]
    opening, closing = single_line[0], single_line[-1]
    return f"{opening}\n{child_indent}" + f",\n{child_indent}".join(lines) + f"\n{indent}{closing}"
