"""Diagnosis of differences in shape or names, combined with differences in element values."""

import dataclasses
from collections.abc import Iterator

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array
from rparity.harness.comparison import (
    EXACT,
    Aligner,
    AlignmentError,
    Axis,
    Cells,
    Explanation,
    Tolerance,
    as_numbers,
    get_display_axes,
)
from rparity.harness.diagnosis._cells import explain_labels, explain_numbers
from rparity.harness.diagnosis._hypothesis_check import Context, HypothesisCheck, close_digits
from rparity.harness.diagnosis._models import explain_other_reference_level, translate_formula_names

_TRANSPOSED = Explanation(
    "transpose", "Python's table is the transpose of R's.", "Compare `actual.T`."
)


def explain_difference(
    actual: Cells, expected: Cells, tolerance: Tolerance, context: Context
) -> list[Explanation]:
    """Return the causes that together explain the whole difference.

    If there are none, return only the cause of differing term names, if any.
    """
    if actual.values.ndim != expected.values.ndim or not (
        actual.values.size and expected.values.size
    ):
        return []
    is_text = actual.is_textual or expected.is_textual
    match_tolerance = EXACT if is_text else Tolerance(close_digits(tolerance), tolerance.absolute)
    partial: list[Explanation] = []
    with np.errstate(all="ignore"):
        for python_value, r_value, steps in _iterate_layouts(
            actual, expected, match_tolerance, context
        ):
            if not is_text and (
                level := explain_other_reference_level(python_value, r_value, match_tolerance)
            ):
                return [*steps, level]
            aligner = Aligner(source_row_count=max(context.sizes.get("rows", ()), default=0))
            try:
                python_value, r_value = aligner.align(python_value, r_value)
            except AlignmentError:
                continue
            if aligner.mismatches:
                continue
            left, right = as_numbers(python_value, r_value)
            if steps and match_tolerance.accepts(left, right).all():
                return steps
            check = HypothesisCheck(
                left,
                right,
                get_display_axes(python_value, r_value),
                EXACT if is_text else tolerance,
                context,
            )
            causes = explain_labels(python_value, r_value, check)
            if causes := causes or ([] if is_text else explain_numbers(check)):
                return steps + causes
            if [step.kind for step in steps] == ["formula-names"]:
                partial = steps
    return partial


def _iterate_layouts(
    actual: Cells, expected: Cells, close: Tolerance, context: Context
) -> Iterator[tuple[Cells, Cells, list[Explanation]]]:
    views = [(actual, list[Explanation]())]
    if actual.values.ndim == 2:
        transposed = dataclasses.replace(actual, values=actual.values.T, axes=actual.axes[::-1])
        views.append((transposed, [_TRANSPOSED]))
    for view, steps in views:
        if renamed := translate_formula_names(view, expected):
            yield renamed[0], expected, [*steps, renamed[1]]
        else:
            yield view, expected, steps
    if (
        len(actual.values) != len(expected.values)
        and actual.values.shape[1:] == expected.values.shape[1:]
    ):
        yield from _iterate_row_subsets(actual, expected, close, context)


def _iterate_row_subsets(
    actual: Cells, expected: Cells, close: Tolerance, context: Context
) -> Iterator[tuple[Cells, Cells, list[Explanation]]]:
    r_dropped = len(actual.values) > len(expected.values)
    longer, shorter = (actual, expected) if r_dropped else (expected, actual)
    count = len(shorter.values)
    missing_mask = pd.isna(longer.values).reshape(len(longer.values), -1)
    candidates = [~missing_mask.any(axis=1), ~missing_mask.all(axis=1)]
    if count in context.sizes.get("complete", ()) and len(missing_mask) in context.sizes.get(
        "rows", ()
    ):
        candidates.append(_find_subsequence(*as_numbers(longer, shorter), close))
    row_mask = next((rows for rows in candidates if rows.sum() == count), None)
    if row_mask is None:
        return
    side = "R" if r_dropped else "Python"
    step = Explanation(
        "dropped-rows",
        f"{side} dropped {len(missing_mask) - count} rows with missing values (NA) that the other "
        "kept.",
        "Drop them in Python with `dropna()`, or keep their positions in R with "
        "`na.action = na.exclude`."
        if r_dropped
        else "Keep them in Python with `reindex`, or drop them in R with `na.omit`.",
    )
    subset = Cells(longer.values[row_mask], longer.kind, (Axis(), *longer.axes[1:]))
    yield (subset, expected, [step]) if r_dropped else (actual, subset, [step])


def _find_subsequence(longer: Array, shorter: Array, close: Tolerance) -> Array:
    """Return the rows of `longer` that match the longest prefix of `shorter`."""
    row_mask, match_count = np.zeros(len(longer), bool), 0
    for index in range(len(longer)):
        if match_count == len(shorter) or index - match_count > len(longer) - len(shorter):
            break
        if close.accepts(longer[index : index + 1], shorter[match_count : match_count + 1]).all():
            row_mask[index] = True
            match_count += 1
    return row_mask
