"""Element-by-element comparison of two aligned arrays."""

from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array
from rparity.harness.comparison._alignment import get_display_axes
from rparity.harness.comparison._conversions import as_numbers, format_element
from rparity.harness.comparison._digits import (
    DEFAULT_DIGITS,
    EXACT,
    MAX_DIGITS,
    Tolerance,
    are_identical,
    count_relative_digits,
    count_shared_digits,
    format_digits,
)
from rparity.harness.comparison._invariances import is_whole
from rparity.harness.comparison._nodes import Cells
from rparity.harness.comparison._results import (
    Cell,
    Comparison,
    Difference,
    Quantity,
    format_cell_value,
)
from rparity.harness.comparison._rounding_noise import is_probability_name

_MAX_REPORTED_CELLS = 20
# The absolute tolerance for times: about one microsecond, the resolution of R's double-precision
# timestamps.
_TIME_RESOLUTION_SECONDS = 0.75e-6
# At or above this magnitude, a computed double is often an integer by chance.
_MAX_INFERRED_COUNT = 1e15
_TYPE_NAMES = {"text": "text", "datetime": "dates or date-times", "duration": "durations"}


def describe_type_mismatch(actual: Cells, expected: Cells) -> str | None:
    """Describe how the types or the level orders differ, if they do."""
    if actual.levels and expected.levels and (actual.is_ordered or expected.is_ordered):
        shared = set(actual.levels) & set(expected.levels)
        left, right = (
            [level for level in side if level in shared]
            for side in (actual.levels, expected.levels)
        )
        if left != right:
            return f"the levels are ordered {' < '.join(left)}, but R has {' < '.join(right)}"
    left_type, right_type = (_TYPE_NAMES.get(side.kind, "numbers") for side in (actual, expected))
    if left_type == right_type or any(
        side.kind == "label" or pd.isna(side.values).all() for side in (actual, expected)
    ):
        return None
    return f"Python has {left_type}, but R has {right_type}"


def adapt_tolerance(
    tolerance: Tolerance, actual: Cells, expected: Cells, has_digits_rule: bool
) -> Tolerance:
    """Return `tolerance` adapted to the kinds of `actual` and `expected`.

    Text is compared exactly and times by absolute error. Counts and logicals use `tolerance.digits`
    only if `has_digits_rule` is true.
    """
    if actual.is_textual or expected.is_textual:
        return EXACT
    if actual.is_temporal or expected.is_temporal:
        return Tolerance(None, max(tolerance.absolute, _TIME_RESOLUTION_SECONDS))
    if expected.kind != "number" and not has_digits_rule:
        return Tolerance(None, tolerance.absolute)
    return tolerance


def compare_elements(
    actual: Cells, expected: Cells, path: str, tolerance: Tolerance, floor: float | None
) -> Comparison:
    """Compare aligned cells under a tolerance from `adapt_tolerance`."""
    left, right = as_numbers(actual, expected)
    is_numeric = not any(side.is_textual or side.is_temporal for side in (actual, expected))
    notes = []
    if not is_numeric:
        digits = (
            Tolerance(None, min(tolerance.absolute, _TIME_RESOLUTION_SECONDS)).accepts(left, right)
            * MAX_DIGITS
        )
    else:
        digits = count_relative_digits(left, right)
        if tolerance.digits is not None and (digits < tolerance.digits).any():
            relative_digits = digits
            digits = count_shared_digits(
                left, right, tolerance.digits, _find_named_probabilities(actual, expected, path)
            )
            if (is_tolerated := digits > relative_digits).any():
                notes.append(
                    _describe_excused(actual, expected, path, np.flatnonzero(is_tolerated))
                )
    agrees = tolerance.accepts(left, right, digits)
    if (
        is_numeric
        and tolerance.digits is not None
        and not are_identical(left, right).all()
        and _are_counts(actual, expected, tolerance)
    ):
        # Counts must be equal, regardless of the required digits.
        exact = Tolerance(None, tolerance.absolute)
        agrees &= exact.accepts(np.rint(left), right)
        tolerance = exact if is_whole(left) else tolerance
    failing_indices = np.flatnonzero(~agrees)
    quantity = Quantity(
        path,
        float(digits.min(initial=MAX_DIGITS)),
        not len(failing_indices),
        digits.size,
        tolerance,
        floor,
    )
    if not len(failing_indices):
        return Comparison(quantities=[quantity], notes=notes)
    worst_indices = failing_indices[
        np.argsort(digits.ravel()[failing_indices], kind="stable")[:_MAX_REPORTED_CELLS]
    ]
    cells = tuple(
        Cell(
            _format_location(actual, expected, index),
            _get_element(actual, index),
            _get_element(expected, index),
            digits.item(index),
        )
        for index in worst_indices.tolist()
    )
    first = cells[0]
    message = f"Python has {format_cell_value(first.python)}, R has {format_cell_value(first.r)}"
    details = [f"{format_digits(first.digits)} digits shared; asked: {tolerance}"] * is_numeric
    spellings = {str(first.python), str(first.r)}
    if len({normalize("NFC", text) for text in spellings}) < len(spellings):
        details.append("the same letters, with their accents composed in another Unicode form")
    if digits.size > 1:
        message = f"at [{first.where}] {message}"
        details.append(f"{len(failing_indices):,} of {digits.size:,} differ")
    difference = Difference(
        path,
        f"{message} ({'; '.join(details)})" if details else message,
        cells,
        left.ravel()[failing_indices].tolist() if is_numeric else (),
    )
    return Comparison(differences=[difference], quantities=[quantity], notes=notes)


def _are_counts(actual: Cells, expected: Cells, tolerance: Tolerance) -> bool:
    """Return whether the values are counts, which must be equal.

    Integer-valued floats in both operands are counts too, unless `tolerance.digits` is below
    `DEFAULT_DIGITS`.
    """
    if expected.kind != "number" or not is_whole(expected.values):
        return expected.kind != "number"
    if actual.kind == "count":
        return True
    is_small = not np.any(np.abs(expected.values) >= _MAX_INFERRED_COUNT)
    return is_small and (tolerance.digits or 0) >= DEFAULT_DIGITS and is_whole(actual.values)


def _find_named_probabilities(actual: Cells, expected: Cells, path: str) -> Array:
    """Return a mask of the elements in [0, 1] whose path or label denotes a probability."""
    is_named = np.full(expected.values.shape, is_probability_name(path))
    for dimension, axis in enumerate(get_display_axes(actual, expected)):
        if axis.labels:
            is_named.swapaxes(0, dimension)[list(map(is_probability_name, axis.labels))] = True
    return np.asarray(is_named & (expected.values >= 0) & (expected.values <= 1))


def _describe_excused(actual: Cells, expected: Cells, path: str, indices: Array) -> str:
    first = int(indices[0])
    return (
        f"{path or 'value'}: {len(indices):,} of {expected.values.size:,} elements near zero were "
        "excused as "
        f"cancellation noise, such as {actual.values.item(first):.6g} against R's "
        f"{expected.values.item(first):.6g} at [{_format_location(actual, expected, first)}]"
    )


def _format_location(actual: Cells, expected: Cells, flat_index: int) -> str:
    indices = zip(
        get_display_axes(actual, expected),
        np.unravel_index(flat_index, expected.values.shape),
        strict=True,
    )
    return ", ".join(axis.labels[index] if axis.labels else str(index) for axis, index in indices)


def _get_element(cells: Cells, flat_index: int) -> Any:
    element = cells.values.item(flat_index)
    if pd.isna(element):
        return None
    if cells.is_temporal:
        return format_element(element, cells.kind)
    return {"logical": bool, "count": int, "number": float}.get(cells.kind, str)(element)
