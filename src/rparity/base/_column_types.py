"""Cells as typed columns, by the rules of R's `type.convert` and `colClasses`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array
from rparity._core.data.cells import Cells
from rparity._core.data.dates import to_column
from rparity._core.data.decimals import (
    BLANK,
    INTEGER,
    OTHER,
    REAL,
    Numbers,
    read_decimals,
    read_word,
)
from rparity._core.data.factors import factorize
from rparity.errors import InputError, UnsupportedError

_TRUE, _FALSE = ["T", "TRUE"], ["F", "FALSE"]
# These spellings are accepted only in a column that is declared logical.
_RESPELT = {"true": "T", "True": "T", "false": "F", "False": "F"}
_NUMERIC = ("integer", "numeric", "double", "real")
_DATES = ("Date", "POSIXct")
_CLASSES = (None, *_NUMERIC, *_DATES, "logical", "character", "factor")
_EXPECTED = {"integer": "an integer", "logical": "a logical", "Date": "a date", "POSIXct": "a time"}


@dataclass(frozen=True)
class Conversion:
    """Conversion state; `where` formats a cell's file location for error messages."""

    dec: str
    na_strings: list[str]
    numerals: str
    try_logical: bool
    where: Callable[[int, int], str]


def convert_columns(
    cells: Cells, classes: list[str | None], as_is: list[bool], how: Conversion
) -> list[Any]:
    """Convert each row of `cells` to a typed column, inferring classes that are None."""
    for requested in classes:
        if requested not in _CLASSES:
            raise UnsupportedError(f"the column class {requested!r} is not supported")
    missing = cells.match_any(how.na_strings)
    tried = np.flatnonzero([required in (None, "logical", *_NUMERIC) for required in classes])
    numbers = read_decimals(cells[tried], how.dec)
    kinds = numbers.kinds
    kinds[missing[tried]], numbers.values[missing[tried]] = BLANK, np.nan
    read = {
        index: Numbers(numbers.values[row], kinds[row], numbers.inexact[row])
        for row, index in enumerate(tried.tolist())
    }
    columns = []
    for position, requested in enumerate(classes):
        column = _Column(position, cells[position], missing[position], how)
        if requested is None:
            columns.append(column.infer_values(read[position], as_is[position]))
        else:
            columns.append(column.convert_to_declared_type(requested, read.get(position)))
    return columns


@dataclass(frozen=True, eq=False)
class _Column:
    place: int
    cells: Cells
    missing: Array
    how: Conversion

    def infer_values(self, numbers: Numbers, as_is: bool) -> Any:
        """Convert to the first type that fits: logical, integer, double or text."""
        maximum = numbers.kinds.max(initial=OTHER)
        if maximum <= BLANK and (self.how.try_logical or numbers.kinds.all()):
            truths, invalid = self._parse_logicals(numbers)
            if invalid is None:
                return truths
        if self._find_first_non_number(numbers) is None and self._may_lose_digits(numbers):
            return _narrow_to_integers(numbers)
        return self._parse_texts() if as_is else self._parse_factor()

    def convert_to_declared_type(
        self, wanted: str, numbers: Numbers | None, tidied: bool = False
    ) -> Any:
        if wanted == "character":
            return self._parse_texts()
        if wanted == "factor":
            return self._parse_factor()
        if numbers is None:
            column, invalid = self._parse_dates(wanted == "Date")
        elif wanted == "logical":
            column, invalid = self._parse_logicals(numbers)
        elif wanted == "integer":
            column = _narrow_to_integers(numbers)
            invalid = _find_first((numbers.kinds != INTEGER) & (numbers.kinds != BLANK))
        else:
            column, invalid = numbers.values, self._find_first_non_number(numbers)
        if invalid is not None and not tidied:
            texts = [text.strip() for text in self.cells.get_texts()]
            texts = ["" if text in self.how.na_strings else text for text in texts]
            cells = Cells.from_texts([_RESPELT.get(text, text) for text in texts])
            numbers = numbers and read_decimals(cells, self.how.dec)
            return replace(self, cells=cells).convert_to_declared_type(wanted, numbers, tidied=True)
        if invalid is not None:
            raise InputError(
                f"scan() expected '{_EXPECTED.get(wanted, 'a real')}', "
                f"got {self.cells.get_text(invalid)!r} {self.how.where(invalid, self.place)}"
            )
        return column

    def _parse_texts(self) -> Array:
        texts = np.array(self.cells.get_texts(), dtype=object)
        texts[self.missing] = None
        return texts

    def _parse_factor(self) -> Any:
        return factorize(self._parse_texts()).to_series().array

    def _parse_dates(self, is_date: bool) -> tuple[Any, int | None]:
        dates = pd.to_datetime(self._parse_texts(), format="ISO8601", errors="coerce")
        return to_column(
            dates.to_numpy().astype("datetime64[D]")
        ) if is_date else dates.array, _find_first(
            dates.isna() & ~self.missing & (self.cells.lengths > 0)
        )

    def _parse_logicals(self, numbers: Numbers) -> tuple[Any, int | None]:
        blank = numbers.kinds == BLANK
        first = _find_first(~blank)
        if first is not None and self.cells.get_text(first) not in _TRUE + _FALSE:
            return None, first
        truths = self.cells.match_any(_TRUE)
        invalid = _find_first(~(blank | truths | self.cells.match_any(_FALSE)))
        return pd.arrays.BooleanArray(truths, blank) if blank.any() else truths, invalid

    def _find_first_non_number(self, numbers: Numbers) -> int | None:
        """Parse tokens such as Inf into `numbers`, and return the index of the first non-numeric
        cell.
        """
        for row in map(int, np.flatnonzero(numbers.kinds == OTHER)):
            value = read_word(self.cells.get_text(row))
            if value is None:
                return row
            numbers.values[row], numbers.kinds[row] = value, REAL
        return None

    def _may_lose_digits(self, numbers: Numbers) -> bool:
        if self.how.numerals == "allow.loss":
            return True
        rows = np.flatnonzero(numbers.inexact & ~self.missing)
        if self.how.numerals == "warn.loss":
            for text in self.cells[rows].get_texts():
                warn(f'accuracy loss in conversion from "{text}" to numeric')
        return self.how.numerals == "warn.loss" or not len(rows)


def _narrow_to_integers(numbers: Numbers) -> Array:
    """Convert to integers if no value is missing."""
    return numbers.values.astype(np.int64) if (numbers.kinds == INTEGER).all() else numbers.values


def _find_first(marks: Array) -> int | None:
    return int(marks.argmax()) if marks.any() else None
