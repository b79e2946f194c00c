"""R's layout of vectors, matrices and data frames on an 80-column console."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.printing.numbers import as_character, format_numbers

WIDTH = 80


def format_column(values: Any, digits: int = 7) -> list[str]:
    """Format each element of `values` as an unpadded string."""
    array = np.asarray(values)
    if array.dtype.kind == "f":
        return format_numbers(array.tolist(), digits)
    return ["<NA>" if pd.isna(value) else as_character(value) for value in array.tolist()]


def print_vector(vector: pd.Series, digits: int = 7, gap: int = 1) -> str:
    """Format a named vector like R's `print`."""
    return lay_out_named(list(map(str, vector.index)), format_column(vector, digits), gap)


def lay_out_named(names: Sequence[str], cells: Sequence[str], gap: int = 1) -> str:
    """Lay out names above their cells, wrapping at the console width."""
    width = max(map(len, [*names, *cells]), default=0)
    per_line = max(WIDTH // (width + gap), 1)
    return "\n".join(
        "".join(text.rjust(width) + " " * gap for text in texts[start : start + per_line])
        for start in range(0, len(cells), per_line)
        for texts in (names, cells)
    )


def print_unnamed(values: Any, digits: int = 7) -> str:
    """Format an unnamed vector like R's `print`, with index prefixes such as `[1]`."""
    cells = format_column(values, digits)
    width, margin = max(map(len, cells), default=0), len(f"[{len(cells)}]")
    per_line = max((WIDTH - margin) // (width + 1), 1)
    return "\n".join(
        f"[{start + 1}]".rjust(margin)
        + "".join(" " + cell.rjust(width) for cell in cells[start : start + per_line])
        for start in range(0, len(cells), per_line)
    )


def print_table(table: pd.DataFrame, digits: int = 7, gap: int = 1) -> str:
    """Format a numeric matrix or a data frame like R's `print`."""
    rows = _format_axis_labels(table.index, "[{},]")
    headers = _format_axis_labels(table.columns, "[,{}]")
    columns = [format_column(column, digits) for _, column in table.items()]
    return lay_out_table(rows, headers, columns, gap=gap)


def print_cross_table(table: pd.DataFrame) -> str:
    """Format a two-way table like R's `print`, with the axis names as headings."""
    down, across = (str(axis.name or "") for axis in table.axes)
    labels = list(map(str, table.index))
    widest = max(map(len, labels), default=0)
    indent = max(len(down) - widest, 2)
    rows = [" " * indent + label for label in labels]
    columns = [format_column(column) for _, column in table.items()]
    body = lay_out_table(rows, list(map(str, table.columns)), columns, corner=down)
    return f"{' ' * (widest + indent)}{across}\n{body}"


def _format_axis_labels(index: pd.Index, unnamed: str) -> list[str]:
    if isinstance(index, pd.RangeIndex) and index.start == 0:
        width = len(unnamed.format(len(index))) if unnamed.endswith(",]") else 0
        return [unnamed.format(position + 1).rjust(width) for position in index]
    return list(map(str, index))


def lay_out_table(
    rows: Sequence[str],
    headers: Sequence[str],
    columns: Sequence[Sequence[str]],
    *,
    gap: int = 1,
    right: bool = True,
    corner: str = "",
) -> str:
    """Lay out `columns` beside the labels in `rows`, wrapping columns that exceed `WIDTH`."""
    margin = max(map(len, [corner, *rows]))
    justify = str.rjust if right else str.ljust
    padded = []
    for header, cells in zip(headers, columns, strict=True):
        width = max(map(len, [header, *cells]))
        padded.append([" " * gap + justify(text, width) for text in [header, *cells]])
    return "\n".join(
        label.ljust(margin) + "".join(column[line] for column in block)
        for block in _split_blocks(padded, WIDTH - margin)
        for line, label in enumerate([corner, *rows])
    )


def _split_blocks(columns: list[list[str]], capacity: int) -> Iterator[list[list[str]]]:
    block: list[list[str]] = []
    used = 0
    for column in columns:
        if block and used + len(column[0]) >= capacity:
            yield block
            block, used = [], 0
        block.append(column)
        used += len(column[0])
    yield block
