"""Reader of delimited text and workbooks that tolerates titles, empty rows and padding."""

import codecs
import csv
import datetime
import io
import os
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, filterfalse
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
lazy import openpyxl

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array
from rparity._core.printing.numbers import as_character
from rparity.errors import InputError

type Source = str | os.PathLike[str] | IO[Any]
# Maps a 1-based row number in the file to the cells of that row.
type _Rows = dict[int, list[str]]

_SEPARATORS = "\t;,|"
_NUMBER = re.compile(
    r"[-+]?(?:(?:\d++[.,]?\d*+|[.,]\d+)(?:e[-+]?\d+)?|inf|infinity|nan)", re.I | re.A
)
_NUMBER_LINES = re.compile(rf"(?:{_NUMBER.pattern}\n)*+", _NUMBER.flags)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_QUOTED_NUMERAL = re.compile(r'"([-+.,\d][-+.,\deE]*)"')
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"


def _are_numbers(lines: str, count: int) -> bool:
    """Return whether `lines` consists of exactly `count` newline-terminated numbers.

    One regex match over the column is faster than one per cell.
    """
    return lines.count("\n") == count and _NUMBER_LINES.fullmatch(lines) is not None


def _parse_floats(texts: list[str]) -> list[float]:
    return list(map(float, texts))


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table read from a file.

    `cells` contains trimmed strings, with None for missing values, indexed by file row number.

    A column with no name, such as R's row names, is named "". `decimal` is the mark that the caller
    specified, if any.
    """

    name: str
    cells: pd.DataFrame
    separator: str | None = None
    decimal: str | None = None
    # Numeric strings that are quoted in the file and so count as text. Empty if all cells are
    # quoted.
    quoted_numerals: frozenset[str] = frozenset()
    # Row numbers of the rows in `cells` that contain only separators.
    empty_rows: tuple[int, ...] = ()

    def parse_numbers(self, column: str, read: Callable[[list[str]], Any] = _parse_floats) -> Array:
        """Parse a column as floats, or raise with the row and column of a non-numeric cell.

        `read` converts texts that are known to be numbers with a decimal point.
        """
        codes, distinct = pd.factorize(self.cells[column].to_numpy())
        cells = distinct.tolist()
        lines = "\n".join([*cells, ""])
        if not _are_numbers(lines, len(cells)):
            unmatched = next(filterfalse(_NUMBER.fullmatch, cells))
            raise InputError(
                f"{self._describe_cell(column, unmatched)}: {unmatched!r} is not a number"
            )
        self._require_clear_marks(cells, lines, column)
        pointed = lines.replace(",", ".").split() if "," in lines else cells
        values: Array = np.append(read(pointed), np.nan)[codes]
        return values

    def is_numeric(self, column: str) -> bool:
        cells = list(filter(None, self.cells[column].tolist()))
        return _are_numbers("\n".join([*cells, ""]), len(cells))

    def _describe_cell(self, column: str, cell: str) -> str:
        return f"{self.name}, row {(self.cells[column] == cell).idxmax()}, column '{column}'"

    @cached_property
    def _unambiguous_decimal_marks(self) -> set[str]:
        """Return `decimal` if set, else the marks in `cells` that cannot separate thousands."""
        if self.decimal:
            return {self.decimal}
        cells = set(self.cells.to_numpy().ravel()) - {None}
        clear = "".join(c for c in cells if _NUMBER.fullmatch(c) and not _GROUPED.fullmatch(c))
        return set(clear) & set(".,")

    def _require_clear_marks(self, cells: list[str], joined: str, column: str) -> None:
        for mark, other in (",.", ".,"):
            if mark not in joined or self.decimal == mark:
                continue
            if not self.decimal and other not in joined:
                if not all(_GROUPED.fullmatch(cell) for cell in cells if mark in cell):
                    continue
                default = {",": self.separator == ";", ".": True}[mark]
                if self._unambiguous_decimal_marks == {mark} or (
                    default and not self._unambiguous_decimal_marks
                ):
                    continue
            cell = next(cell for cell in cells if mark in cell)
            raise InputError(
                f"{self._describe_cell(column, cell)}: in {cell!r}, "
                f"'{mark}' could mark decimals or thousands. Save the file with one decimal mark "
                "and no thousands separator."
            )


def read_sheet(
    source: Source,
    *,
    expected: Sequence[str] = (),
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    missing: Collection[str] = ("NA",),
    encoding: str = "utf-8-sig",
    keep_empty_rows: bool = False,
) -> Sheet:
    """Read the table in `source` as strings.

    The header is the first row that contains all `expected` names, matched case-insensitively and
    returned as spelled in `expected`. `sheet` selects a worksheet. `sheet`, `separator` and
    `decimal` are inferred if None.
    `keep_empty_rows` keeps a row of empty cells, which may be a row of missing values.
    """
    if isinstance(source, str | os.PathLike):
        name, content = os.fspath(source), Path(source).read_bytes()
    else:
        name, content = str(getattr(source, "name", "the table")), source.read()
    if isinstance(content, bytes) and content.startswith((b"PK\x03\x04", _OLD_WORKBOOK)):
        all_rows, separator, text = _read_workbook_rows(content, name, sheet, expected), None, ""
    else:
        text = _decode_text(content, name, encoding)
        separator = separator or _detect_separator(text, name)
        all_rows = _parse_text_rows(text, separator, name)
    if not (rows := {number: row for number, row in all_rows.items() if any(row)}):
        raise InputError(f"{name} is empty")
    header, body, header_row = _split_header(rows, expected, name)
    # If the table has row names, an empty row cannot be a data row.
    keeps_empty = (keep_empty_rows and header[0] != "") or len(header) == 1
    empty_rows = tuple(
        number
        for number in all_rows.keys() - rows.keys()
        if keeps_empty and number > header_row and len(all_rows[number]) >= len(header)
    )
    if empty_rows:
        body = dict(sorted((body | {number: [""] * len(header) for number in empty_rows}).items()))
    cells = np.fromiter(chain.from_iterable(body.values()), object, len(body) * len(header))
    cells[pd.Series(cells, dtype=object, copy=False).isin({"", *missing}).to_numpy()] = None
    index = np.fromiter(body, int, len(body))
    table = pd.DataFrame(cells.reshape(len(body), len(header)), index, header, object, copy=False)
    if "" in header:
        table = table.loc[:, (table.columns != "") | table.notna().any().to_numpy()]
    if repeated := table.columns[table.columns.duplicated()].unique().tolist():
        raise InputError(f"{name} has more than one column named {format_names(repeated)}")
    return Sheet(
        name, table, separator, decimal, _find_quoted_numerals(text), tuple(sorted(empty_rows))
    )


def get_codec(encoding: str) -> str:
    """Return the codec for R's `encoding`. R decodes Latin-1 as Windows-1252, its superset."""
    try:
        return "cp1252" if codecs.lookup(encoding).name == "iso8859-1" else encoding
    except LookupError:
        raise InputError(f"the encoding {encoding!r} is unknown") from None


def _find_quoted_numerals(text: str) -> frozenset[str]:
    numerals = frozenset(_QUOTED_NUMERAL.findall(text))
    has_unquoted_cell = numerals and re.sub(r'"[^"]*"', "", text).strip(_SEPARATORS + " \r\n")
    return numerals if has_unquoted_cell else frozenset()


def _decode_text(content: bytes | str, name: str, encoding: str) -> str:
    try:
        text = content if isinstance(content, str) else content.decode(get_codec(encoding))
        if "\0" not in text:
            return text.removeprefix("\ufeff")
    except UnicodeError:
        pass
    requested = encoding.removesuffix("-sig").upper()
    raise InputError(f"{name} is in another encoding than {requested}. Save it as {requested}.")


def _detect_separator(text: str, name: str) -> str:
    """Return the separator that splits the most lines into the same number of cells."""
    unquoted = re.sub(r'"[^"]*"', "x", text[:20_000])
    lines = [line for line in unquoted.splitlines() if line.strip(_SEPARATORS + " ")]

    def count_regular_lines(mark: str) -> int:
        counts = Counter(line.count(mark) for line in lines if mark in line)
        default = max(counts, key=counts.__getitem__, default=0)
        # R's write.table writes no header cell for the row names, so the header has one cell fewer.
        return counts[default] + (mark != "," and counts[default - 1] > 0)

    best = max(_SEPARATORS, key=count_regular_lines)
    if name.lower().endswith(".tsv") and lines and best not in lines[0]:
        return "\t"
    # Reject a separator that occurs in few rows: it is cell content in a single-column table.
    if count_regular_lines(best) and (
        best in lines[-1] or 2 * count_regular_lines(best) > len(lines)
    ):
        return best
    # Spaces separate the cells of a .txt file. In a .csv or .tsv they are part of one column.
    is_spaced = all(" " in line.strip() for line in lines) and not name.lower().endswith(
        (".csv", ".tsv")
    )
    return " " if is_spaced else ","


def _parse_text_rows(text: str, separator: str, name: str) -> _Rows:
    lines = list(io.StringIO(text, newline=None))
    if separator == " ":
        lines = [f"{line.strip()}\n" for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: _Rows = {}
    start = 0
    try:
        for row in reader:
            if '"' in lines[start] and _has_unbalanced_quote(
                row, separator, reader.line_num - start
            ):
                raise InputError(
                    f'{name}, row {start + 1}: a quote (") opens a cell that takes in the cells '
                    "or rows "
                    "after it. If it is a ditto mark, write the value instead."
                )
            start = reader.line_num
            rows[start] = list(map(str.strip, row))
    except csv.Error as cause:
        raise InputError(f"{name}, row {start + 1}: {cause}. Is a quote left open?") from None
    # Excel's "sep=" line is not a data row.
    return {number: row for number, row in rows.items() if row and row[0] != "sep="}


def _has_unbalanced_quote(row: list[str], separator: str, line_count: int) -> bool:
    """Return whether a cell of `row` appears to result from an unclosed quote.

    Such a cell starts or ends at a cell boundary, or spans lines and contains as many separators as
    a whole row.
    """
    return any(
        (cell.startswith((separator, "\n")) and (line_count > 1 or not cell.strip(separator + " ")))
        or (
            line_count > 1
            and "\n" in cell
            and (cell.endswith(("\n", separator)) or cell.count(separator) >= max(len(row) - 1, 1))
        )
        for cell in row
    )


def _read_workbook_rows(
    content: bytes, name: str, sheet: str | None, expected: Sequence[str]
) -> _Rows:
    try:
        book = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
        formulas = openpyxl.load_workbook(io.BytesIO(content), read_only=True)
    except zipfile.BadZipFile, KeyError, OSError, ValueError, SyntaxError:
        raise InputError(f"{name} is not a readable .xlsx workbook. Save it as one.") from None
    pages = {page.title: _read_worksheet_rows(page) for page in book.worksheets}
    if sheet is not None and sheet not in pages:
        raise InputError(f"{name} has no sheet '{sheet}', only {format_names(pages)}")
    nonempty = [title for title, rows in pages.items() if any(map(any, rows.values()))]
    matching = [
        t for t in nonempty if any(_contains_headers(row, expected) for row in pages[t].values())
    ]
    if sheet is None and len(matching) > 1:
        raise InputError(
            f"{name} has tables on the sheets {format_names(matching)}. Keep or choose one."
        )
    title = sheet or next(iter(matching or nonempty or pages))
    _check_formula_results(book[title], formulas[title], name)
    return pages[title]


def _check_formula_results(values: Any, formulas: Any, name: str) -> None:
    """Raise InputError if a formula cell has no cached value.

    Programs that write formulas without evaluating them produce such cells, which would otherwise
    be read as missing values.
    """
    formulas.reset_dimensions()
    for cell in chain.from_iterable(formulas.iter_rows()):
        result = values[cell.coordinate] if cell.data_type == "f" else None
        if result is not None and result.value is None and result.data_type == "n":
            raise InputError(
                f"{name}, cell {cell.coordinate}: the formula has no stored value. "
                "Open the workbook in a spreadsheet program and save it."
            )


def _read_worksheet_rows(page: Any) -> _Rows:
    grid = [
        [_format_workbook_cell(cell) for cell in row] for row in page.iter_rows(values_only=True)
    ]
    used = [index for index, column in enumerate(zip(*grid, strict=True)) if any(column)]
    # Rows below the last cell with content, including pandas's empty strings, carry only
    # formatting.
    last_row = max(
        (
            row[0].row
            for row in page.iter_rows()
            if any(c.value is not None or c.data_type != "n" for c in row)
        ),
        default=0,
    )
    return {number: [row[index] for index in used] for number, row in enumerate(grid[:last_row], 1)}


def _format_workbook_cell(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return as_character(value)
    return "" if value is None else str(value).strip()


def _contains_headers(row: list[str], expected: Sequence[str]) -> bool:
    return {name.casefold() for name in expected} <= {cell.casefold() for cell in row}


def _split_header(rows: _Rows, expected: Sequence[str], name: str) -> tuple[list[str], _Rows, int]:
    if expected:
        start = next(
            (number for number, row in rows.items() if _contains_headers(row, expected)), 0
        )
        if not start:
            raise InputError(
                f"{name} has no header with the columns {format_names(expected)}; "
                f"it starts with {format_names(next(iter(rows.values())))}"
            )
    else:
        start = _find_first_table_row(rows)
    spelling = {column.casefold(): column for column in expected}
    header = [spelling.get(cell.casefold(), cell) for cell in rows[start]]
    if all(map(_NUMBER.fullmatch, header)) and not all(map(str.isdigit, header)):
        header, start = [f"V{index + 1}" for index in range(len(header))], start - 1
    body = {number: row for number, row in rows.items() if number > start}
    if body and all(len(row) == len(header) + 1 for row in body.values()):
        has_row_names = len(header) > 1 and any(row[-1] for row in body.values())
        header = ["", *header] if has_row_names else header
    for number, row in body.items():
        if len(row) == len(header):
            continue
        if any(row[len(header) :]) or any(header[len(row) :]):
            raise InputError(
                f"{name}, row {number}: {len(row)} cells, but the header has {len(header)}. "
                "Look for a missing or stray separator, a decimal comma or a note among the rows."
            )
        body[number] = (row + [""] * len(header))[: len(header)]
    return header, body, start


def _get_row_width(row: list[str]) -> int:
    count = len(row)
    while count and not row[count - 1]:
        count -= 1
    return count


def _find_first_table_row(rows: _Rows) -> int:
    """Return the header's row number, skipping leading title rows narrower than the table."""
    bound = {number: _get_row_width(row) for number, row in rows.items()}
    default = Counter(count for count in bound.values() if count > 1)
    width = max(default, key=lambda count: (default[count], count), default=1)
    full = next(number for number in rows if bound[number] >= width)
    above = max((number for number in rows if number < full), default=0)
    # A row with `width - 1` cells is the header if the next row contains a number.
    if above and bound[above] == width - 1 and any(map(_NUMBER.fullmatch, rows[full])):
        return above
    return full
