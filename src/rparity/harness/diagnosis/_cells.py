"""Diagnosis of differences in element values between arrays of equal shape."""

import re

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array
from rparity.harness.comparison import (
    Cells,
    Explanation,
    Tolerance,
    as_text,
    count_shared_digits,
    find_best_labels,
    find_best_order,
    is_whole,
)
from rparity.harness.diagnosis._factors import explain_signs_and_factor
from rparity.harness.diagnosis._hypothesis_check import HypothesisCheck, close_digits

_RETURNS_POSITIONS = re.compile(r"\b(which|which\.m..|match|max\.col|order|findInterval)\(")
_MAX_CLASSES = 200


def explain_labels(actual: Cells, expected: Cells, check: HypothesisCheck) -> list[Explanation]:
    """Return the explanations for differences in class labels, cluster numbers or indices."""
    if not check.whole:
        return []
    is_text = actual.is_textual or expected.is_textual
    result = (None if is_text else _explain_zero_based(check)) or _explain_relabelled(
        actual, expected, check
    )
    result = result or (_explain_reordered(check) if is_text else None)
    return [result] if result else []


def explain_numbers(check: HypothesisCheck) -> list[Explanation]:
    # A single mismatch among more than 100 nonzero values is too little evidence, so only the
    # missing-value causes are tested.
    unmatched = check.mismatch_mask.sum() == 1 and np.count_nonzero(check.expected) > 100
    result = _explain_missing(check) or (
        None if unmatched else _explain_complement(check) or _explain_reordered(check)
    )
    if result or unmatched:
        return [result] if result else []
    if not check.mismatch_mask.any():  # only the labels differ
        return []
    if causes := explain_signs_and_factor(check) or _explain_shifted(check):
        return causes
    result = _explain_rounded(check) or _explain_single_precision(check)
    return [result] if result else []


def _explain_zero_based(check: HypothesisCheck) -> Explanation | None:
    has_evidence = check.witnesses > 1 or _RETURNS_POSITIONS.search(check.context.code)
    if not (has_evidence and check.is_confirmed(check.actual + 1)) or np.nanmin(check.actual) < 0:
        return None
    return Explanation(
        "zero-based",
        "Each value is 1 less than R's: Python is 0-based and R is 1-based.",
        "Add 1 to Python's positions, codes or cluster numbers.",
    )


def _explain_relabelled(
    actual: Cells, expected: Cells, check: HypothesisCheck
) -> Explanation | None:
    present = ~np.isnan(check.expected)
    count = len(pd.unique(check.expected[present]))
    # Any distinct values can be mapped to any others, so most labels must occur more than once.
    if check.expected.ndim != 1 or not 2 <= count <= min(present.sum() / 2, _MAX_CLASSES):
        return None
    if check.mismatch_mask.sum() <= check.witnesses:
        return None
    codes = find_best_labels(check.actual, check.expected)
    mapped = np.array([codes.get(code, code if code != code else -np.inf) for code in check.actual])
    if not np.array_equal(mapped, check.expected, equal_nan=True):
        return None
    pairs = sorted(find_best_labels(as_text(actual), as_text(expected)).items())
    displayed = ", ".join(
        f"{python_value} is R's {r_value}"
        for python_value, r_value in pairs[:6]
        if python_value != r_value
    )
    return Explanation(
        "labels",
        "The classes or clusters are the same, but "
        f"relabelled{f': {displayed}' if displayed else ''}.",
        "Where the labels are arbitrary, use the rule up_to_labels(); otherwise map them to R's.",
    )


def _explain_reordered(check: HypothesisCheck) -> Explanation | None:
    actual, expected = check.actual, check.expected
    tolerance = Tolerance(close_digits(check.tolerance))
    if expected.ndim > 2 or not check.witnesses:
        return None
    if not tolerance.accepts(
        np.sort(actual[check.mismatch_mask]), np.sort(expected[check.mismatch_mask])
    ).all():
        return None
    for axis, description in enumerate(("rows", "columns")[: expected.ndim]):
        python_value, r_value = actual.swapaxes(0, axis), expected.swapaxes(0, axis)
        # Skip integer data with few distinct rows, whose frequencies are often equal by chance.
        if check.whole and 2 * len(np.unique(r_value, axis=0)) <= len(r_value):
            continue
        order = find_best_order(python_value, r_value, tolerance)
        if check.is_confirmed(actual.take(order, axis)):
            order_description = f" R's are Python's {order.tolist()}." if len(order) <= 12 else ""
            rule = "any_order()" if axis == 0 else 'any_order("columns")'
            return Explanation(
                "order",
                f"The {description if expected.ndim == 2 else 'values'} are the same, but "
                f"reordered.{order_description}",
                "Sort both sides alike, or check the labels if they have any. Where the order "
                f"means nothing, use the rule {rule}.",
            )
    return None


def _explain_missing(check: HypothesisCheck) -> Explanation | None:
    if (
        not check.expected[check.mismatch_mask].size
        or not np.isnan(check.expected[check.mismatch_mask]).all()
    ):
        return None
    if (check.actual[check.mismatch_mask] == 0).all():
        return Explanation(
            "zero-for-missing",
            "Python has 0 wherever they differ, and R has NA.",
            "Look for `fillna(0)`, or a sum that skips missing values.",
        )
    if not check.context.sizes.get("complete"):
        return None
    return Explanation(
        "skipped-missing",
        "They differ only where R has NA, and R's data have missing values.",
        "pandas skips missing values and R does not: use `skipna=False`, or `na.rm = TRUE` in R.",
    )


def _explain_rounded(check: HypothesisCheck) -> Explanation | None:
    if check.whole or not np.array_equal(np.isnan(check.actual), np.isnan(check.expected)):
        return None
    for side, rounded, full in (
        ("Python", check.actual, check.expected),
        ("R", check.expected, check.actual),
    ):
        finite = np.isfinite(full)
        if not np.array_equal(rounded[~finite], full[~finite], equal_nan=True):
            continue
        rounded, full = rounded[finite], full[finite]
        if 2 * np.sum(rounded != full) <= np.count_nonzero(full) or not (
            precision := _find_precision(rounded, full)
        ):
            continue
        return Explanation(
            "rounded",
            f"{side}'s values are the other's, rounded to {precision}.",
            "Compare the values before they are rounded, printed or saved, or ask for less with "
            "the rule digits(n) or absolute(tolerance).",
        )
    return None


def _find_precision(rounded: Array, full: Array) -> str | None:
    powers = np.floor(np.log10(np.abs(np.where(full == 0, 1, full))))
    for description, offsets in (
        ("decimal places", 0 * powers),
        ("significant digits", powers + 1),
    ):
        for digits in range(13):
            scale = 10.0 ** (digits - offsets)
            units = rounded * scale
            if np.any(np.abs(units - np.rint(units)) > 1e-15 * np.abs(units)):
                continue
            # Rounding changes values by up to half a unit. A much smaller maximum change indicates
            # floating-point noise instead.
            max_error = np.abs(units - full * scale).max()
            is_plausible = 0.5 * 0.02 ** (1 / len(units)) <= max_error <= 0.5 + 1e-6
            # One digit is weak evidence, and with many digits every double appears rounded.
            if is_plausible and 10 <= np.abs(units).max() < 1e10:
                return f"{digits} {description}"
            break
    return None


def _explain_single_precision(check: HypothesisCheck) -> Explanation | None:
    def is_single(values: Array) -> bool:
        return np.array_equal(values.astype(np.float32), values, equal_nan=True)

    if check.whole or not is_single(check.actual) or is_single(check.expected):
        return None
    if is_whole(np.frexp(check.actual)[0] * 2**16):
        return None  # small integers and halves are exact in both float32 and float64
    # Single-precision error is relative to the largest value, not to each value.
    offset = 2 * np.abs(check.expected[np.isfinite(check.expected)]).max(initial=0)
    if count_shared_digits(check.actual + offset, check.expected + offset).min() < 4:
        return None
    return Explanation(
        "single-precision",
        "Python's values are in single precision (float32), which holds about 7 digits.",
        "Convert the inputs with `astype('float64')`, or ask for fewer digits.",
    )


def _explain_complement(check: HypothesisCheck) -> Explanation | None:
    if np.any((check.expected < 0) | (check.expected > 1)) or not check.is_confirmed(
        1 - check.actual
    ):
        return None
    return Explanation(
        "complement",
        "Python has the complement of R's values, 1 - p.",
        "The sides differ on which class is the event, or which tail counts. R's glm models the "
        'second level. pROC picks the direction itself: fix it with `direction = "<"`.',
    )


def _explain_shifted(check: HypothesisCheck) -> list[Explanation]:
    differences = (check.actual - check.expected)[check.mismatch_mask]
    if not differences.size:
        return []
    shift = float(np.median(differences))
    is_constant = np.ptp(differences) <= 1e-3 * abs(shift)
    if (
        check.witnesses < 3
        or not is_constant
        or not check.is_confirmed(check.actual - shift, fitted=1)
    ):
        return []
    return [
        Explanation(
            "offset",
            f"Python's values are R's plus a constant, {shift:.8g}.",
            "Look for centring, an offset, or a constant that one side's likelihood leaves out.",
        )
    ]
