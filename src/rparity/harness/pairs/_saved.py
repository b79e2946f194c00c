"""Saved results: tables, JSON and R's data files."""

import json
import math
from pathlib import Path
from typing import Any

import pandas as pd

from rparity._core.conditions import format_names
from rparity._core.data.sheets import read_sheet
from rparity._core.r_values import MAX_DEPTH, read_r_file
from rparity.errors import InputError
from rparity.harness.pairs._operands import Side

_TABLES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls")
R_FILES = (".rds", ".rda", ".rdata")
_MISSING = ("NA", "NaN", "nan", "NaT", "<NA>", "#N/A")
# The strings that jsonlite writes for values that JSON cannot represent.
_JSON_WORDS = {"NA": math.nan, "NaN": math.nan, "Inf": math.inf, "-Inf": -math.inf}


def read_saved(path: Path) -> Side:
    """Read a saved result.

    A table is returned as a Sheet, since its typing depends on the other operand.
    """
    suffix = path.suffix.lower()
    if suffix in _TABLES:
        return Side(value=read_sheet(path, missing=_MISSING, keep_empty_rows=True))
    if suffix == ".json":
        try:
            return Side(
                value=_from_json(
                    json.loads(path.read_bytes(), object_pairs_hook=_build_json_object)
                ),
                is_json=True,
            )
        except (ValueError, RecursionError) as cause:
            raise InputError(f"{path} cannot be read as JSON: {cause}") from None
    if suffix in R_FILES:
        value, workspace = read_r_file(path)
        variables = dict(zip(value.names or [], value.values, strict=False))
        return Side(value=variables if workspace else value, workspace=workspace)
    supported_suffixes = format_names([".R", ".py", *_TABLES[:5], ".json", *R_FILES], max_count=20)
    raise InputError(
        f"cannot tell what {path} holds: its name must end in one of {supported_suffixes}"
    )


def _build_json_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        names = [name for name, _ in pairs]
        raise ValueError(f"the key {max(result, key=names.count)!r} occurs twice")
    return result


def _from_json(node: Any, depth: int = 0) -> Any:
    if depth > MAX_DEPTH:
        raise ValueError(f"it nests more than {MAX_DEPTH} deep")
    if isinstance(node, dict):
        return {name: _from_json(item, depth + 1) for name, item in node.items()}
    if not isinstance(node, list):
        return _JSON_WORDS.get(node, node) if isinstance(node, str) else node
    items = [_from_json(item, depth + 1) for item in node]
    flat_rows = (
        isinstance(row, dict) and all(map(pd.api.types.is_scalar, row.values())) for row in items
    )
    if not items or not all(flat_rows):
        return items
    # The object dtype prevents the lossy conversion of integers to float in columns with missing
    # values.
    table = pd.DataFrame(items, dtype=object)
    return table.set_index("_row").rename_axis(None) if "_row" in table else table
