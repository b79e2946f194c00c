"""Grouping of fields into table rows, as in R's `read.table`."""

import re
from dataclasses import dataclass

import numpy as np

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array
from rparity._core.data.cells import Cells
from rparity._core.known_differences import note_known_difference
from rparity._core.limits import check_memory
from rparity.base._fields import Dialect, Lines
from rparity.errors import AdvisoryWarning, InputError

# R takes the number of columns from this many lines.
HEAD_LINES = 5


@dataclass(frozen=True)
class Shape:
    """Layout; `names` is None without a header. A header one field short implies row names."""

    names: list[str] | None
    width: int
    has_row_names: bool


def find_shape(
    lines: Lines, head: Array, header: bool | None, col_names: list[str] | None
) -> Shape:
    if not len(head):
        if col_names is None:
            raise InputError("no lines available in input")
        return Shape(col_names, len(col_names), False)
    counts = lines.counts[head].tolist()
    named = counts[0] if col_names is None else len(col_names)
    width = max([named, *counts[1:]])
    has_row_names = width == named + 1 and (header is None or header)
    names = col_names
    if header or has_row_names:
        if col_names is None:
            names = lines.get_fields(head[0])
        elif named != counts[0]:
            warn("header and 'col.names' are of different lengths")
    if names is not None and named + has_row_names < width:
        widest = lines.get_line_number(head[counts.index(width, 1)])
        raise InputError(
            f"more columns than column names: line {widest} has {width} fields, and line "
            f"{lines.get_line_number(head[0])} has {counts[0]}; pass skip= if a title comes first"
        )
    return Shape(names, width, has_row_names)


@dataclass(frozen=True, eq=False)
class Records:
    """Parsed records: `cells` has one row per column; `lines` holds each record's line."""

    cells: Cells
    lines: Array


def split_records(
    lines: Lines, body: Array, width: int, *, fill: bool, flush: bool, skip_blank: bool, most: int
) -> Records:
    """Split the lines indexed by `body` into records."""
    firsts, counts = lines.firsts[body], lines.counts[body]
    if flush:
        counts = np.minimum(counts, width)
    if skip_blank:
        # An empty last field starts no record, so a separator may end a full line.
        counts = counts - ((counts == width + 1) & (lines.cells.lengths[firsts + counts - 1] == 0))
    per_line = -(-counts // width)
    source = np.repeat(np.arange(len(body)), per_line)
    offsets = (np.arange(len(source)) - (np.cumsum(per_line) - per_line)[source]) * width
    if most > 0:
        source, offsets = source[:most], offsets[:most]
    present = counts[source] - offsets
    if not fill and (present < width).any():
        line = source[np.argmax(present < width)]
        raise InputError(
            f"line {lines.get_line_number(body[line])} did not have {width} elements, but "
            f"{counts[line]}"
        )
    if offsets.any():
        line = source[np.argmax(offsets > 0)]
        note_known_difference("R makes a row of its own from the surplus fields of a long line")
        raise InputError(
            f"line {lines.get_line_number(body[line])} has {counts[line]} fields for {width} "
            "columns. "
            "Quote a cell that holds the separator, or name every column in col_names."
        )
    check_memory(8 * width * len(source), f"a table of {len(source):,} by {width:,} cells")
    columns = np.arange(width)[:, None]
    indices = firsts[source] + offsets + columns
    if (present < width).any():
        indices[columns >= present] = -1
    return Records(lines.cells[indices], body[source])


def warn_of_commented_rows(data: bytes, lines: Lines, dialect: Dialect, width: int) -> None:
    """Warn about a comment line that has as many fields as a row."""

    def count_fields(text: bytes) -> int:
        return len(text.split(dialect.sep or None))

    if dialect.comment and dialect.comment in data and width > 1:
        # This matches a line such as "#4 12.5" after the file's leading comments.
        mark = re.escape(dialect.comment)
        first = re.search(rb"(?m)^[^%s\n]" % mark, data)
        for comment in re.compile(rb"\n(%s\w.*)" % mark).finditer(
            data, first.end() if first else 0
        ):
            if count_fields(comment[1]) == width:
                line = lines.skipped + data.count(b"\n", 0, comment.end()) + 1
                remark = f"line {line} is read as a comment; if it is a row, pass comment_char=''"
                warn(remark, AdvisoryWarning)
                break
