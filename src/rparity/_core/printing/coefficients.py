"""Formatting of coefficient tables: R's `printCoefmat`, `format.pval` and significance codes."""

import math
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array
from rparity._core.numerics.arithmetic import round_as_r
from rparity._core.printing.numbers import format_number, format_numbers
from rparity._core.printing.tables import lay_out_table

EPSILON = float(np.finfo(float).eps)
_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))
_LEGEND = (
    "---\nSignif. codes:  0 \u2018***\u2019 0.001 \u2018**\u2019 0.01 \u2018*\u2019 "
    "0.05 \u2018.\u2019 0.1 \u2018 \u2019 1"
)


def zap_small(values: Array, digits: int = 7) -> Array:
    """Round `values` to `digits` significant digits of the largest magnitude, like `zapsmall`."""
    largest = np.abs(values[~np.isnan(values)]).max(initial=0)
    return round_as_r(values, max(0, digits - math.log10(largest)) if largest else digits)


def align_right(texts: Sequence[str]) -> list[str]:
    """Left-pad `texts` to a common width, as R's `format` does for numbers."""
    width = max(map(len, texts), default=0)
    return [text.rjust(width) for text in texts]


def format_p_values(values: Any, digits: int = 5, eps: float = EPSILON) -> list[str]:
    """Format p-values like R's `format.pval`.

    Values below `eps` are shown as "< eps". Values below 1e-4 (1e-3 if `digits` is 1) are formatted
    as a separate group.
    """
    p = np.atleast_1d(np.asarray(values, dtype=float))
    cells = np.full(len(p), "NA", dtype=object)
    displayed = p >= eps
    fixed = p >= (1e-4 if digits > 1 else 1e-3)
    for group in (displayed & fixed, displayed & ~fixed):
        cells[group] = format_numbers(p[group], digits)
    bound_digits = max(1, digits - 2)
    width = max(map(len, cells[displayed]), default=0)
    if width and bound_digits > 1 and bound_digits + 6 > width:
        bound_digits = max(1, width - 7)
    space = "" if bound_digits == 1 and width <= 6 else " "
    cells[p < eps] = f"<{space}{format_number(eps, bound_digits)}"
    return list(cells)


def print_coefficients(
    table: pd.DataFrame,
    digits: int = 5,
    *,
    estimates: Sequence[int] = (0, 1),
    statistics: Sequence[int] = (2,),
    zapped: Collection[int] = (),
    p_values: bool = True,
    missing: str = "NA",
    undefined: Array | None = None,
    eps: float = EPSILON,
) -> str:
    """Format `table` like R's `printCoefmat`.

    The `estimates` columns use a common number of decimals. If `p_values` is true, the last column
    contains p-values.

    NaN prints as `missing`, but as "NaN" in the rows that the mask `undefined` marks.
    """
    values = table.to_numpy(dtype=float, copy=True)
    cells = np.full(values.shape, "", dtype=object)
    test_digits = max(1, min(5, digits - 1))
    numeric = range(values.shape[1] - p_values)
    for column in numeric:
        if column in zapped:
            values[:, column] = zap_small(values[:, column], digits)
        cells[:, column] = format_numbers(values[:, column], digits)
    shared, tests = list(estimates), list(statistics)
    cells[:, shared] = _format_rounded(
        values[:, shared], _count_decimals(values[:, shared], digits), digits
    )
    cells[:, tests] = _format_rounded(values[:, tests], test_digits, digits)
    _restore_small_values(cells, values, [c for c in numeric if c not in tests], max(1, digits - 1))
    if p_values:
        cells[:, -1] = format_p_values(values[:, -1], test_digits, eps)
    cells[np.isnan(values)] = missing
    if undefined is not None:
        cells[np.isnan(values) & undefined[:, None]] = "NaN"
    rows, headers = list(map(str, table.index)), list(map(str, table.columns))
    columns = cells.T.tolist()
    if not (p_values and (values[:, -1] < 0.1).any()):
        return lay_out_table(rows, headers, columns)
    stars = [next((mark for cut, mark in _STARS if p <= cut), " ") for p in values[:, -1]]
    width = max(map(len, stars))
    padded = [mark.ljust(width) for mark in stars]
    return f"{lay_out_table(rows, [*headers, ''], [*columns, padded])}\n{_LEGEND}"


def _count_decimals(estimates: Array, digits: int) -> int:
    """Return the decimal count that gives the smallest estimate `digits` significant digits."""
    sizes = np.abs(estimates[np.isfinite(estimates) & (estimates != 0)])
    return max(1, digits - 1 - (math.floor(math.log10(sizes.min())) if sizes.size else 0))


def _format_rounded(block: Array, decimals: int, digits: int) -> Array:
    texts = format_numbers(round_as_r(block, decimals).ravel(), digits)
    return np.array(texts, dtype=object).reshape(block.shape)


def _restore_small_values(cells: Array, values: Array, columns: list[int], digits: int) -> None:
    """Reformat to `digits` significant digits the nonzero `values` that were rounded to zero."""
    rounded_to_zero = np.zeros(values.shape, dtype=bool)
    rounded_to_zero[:, columns] = np.isfinite(values[:, columns]) & (values[:, columns] != 0)
    rounded_to_zero[rounded_to_zero] = [float(text) == 0 for text in cells[rounded_to_zero]]
    cells[rounded_to_zero] = format_numbers(values[rounded_to_zero], digits)
