"""Application of the invariance rules `any_order`, `up_to_sign` and `up_to_labels`."""

import dataclasses

import numpy as np
import pandas as pd

from rparity.harness.comparison._alignment import Aligner, AlignmentError, is_unique
from rparity.harness.comparison._conversions import as_numbers, as_text
from rparity.harness.comparison._digits import Tolerance
from rparity.harness.comparison._invariances import (
    find_best_labels,
    find_best_order,
    find_best_signs,
    is_whole,
)
from rparity.harness.comparison._nodes import Axis, Cells
from rparity.harness.comparison._rules import ActiveRules


def is_reorderable(actual: Axis, expected: Axis) -> bool:
    """Return whether `any_order` applies to the axis; unique labels are paired by name instead."""
    if actual.labels is None or expected.labels is None or actual.label_type == "integer":
        return True
    return not is_unique(expected.labels)


def align_under_rules(
    actual: Cells, expected: Cells, rules: ActiveRules, tolerance: Tolerance, aligner: Aligner
) -> tuple[Cells, Cells]:
    """Align `actual` with `expected` and apply the invariance `rules`.

    Each rule that changed the values appends a note to `aligner.notes`.
    """
    free_dimension = None
    may_flip = "up_to_sign" in rules and not any(
        side.is_textual or side.is_temporal for side in (actual, expected)
    )
    if "any_order" in rules and actual.values.ndim == expected.values.ndim:
        dimension = int(rules["any_order"].argument == "columns" and expected.values.ndim > 1)
        if is_reorderable(actual.axes[dimension], expected.axes[dimension]):
            free_dimension = dimension
            actual = dataclasses.replace(
                actual, axes=(*actual.axes[:dimension], Axis(), *actual.axes[dimension + 1 :])
            )
    actual, expected = aligner.align(actual, expected)
    if free_dimension is not None:
        keys = (np.abs(side) if may_flip else side for side in as_numbers(actual, expected))
        left, right = (side.swapaxes(0, free_dimension) for side in keys)
        order = find_best_order(left, right, tolerance)
        if (order != np.arange(len(order))).any():
            actual = dataclasses.replace(actual, values=actual.values.take(order, free_dimension))
            aligner.notes.append(f"{rules['any_order'].argument} were reordered (any_order)")
    if may_flip:
        dimension = int(rules["up_to_sign"].argument == "rows" and expected.values.ndim > 1)
        signs = find_best_signs(actual.values, expected.values, dimension)
        if flip_count := int((signs < 0).sum()):
            actual = dataclasses.replace(actual, values=actual.values * signs)
            aligner.notes.append(f"{flip_count} of {signs.size} signs were flipped (up_to_sign)")
    if "up_to_labels" in rules and all(
        side.is_textual or is_whole(side.values) for side in (actual, expected)
    ):
        actual, changes = _relabel_cells(actual, expected)
        if changes:
            aligner.notes.append(f"labels were paired as {changes} (up_to_labels)")
    return actual, expected


def _relabel_cells(actual: Cells, expected: Cells) -> tuple[Cells, dict[str, str]]:
    left, right = as_text(actual), as_text(expected)
    mapping = find_best_labels(left, right)
    changes = {old: new for old, new in sorted(mapping.items()) if old != new}
    if changes and len(mapping) == np.count_nonzero(~pd.isna(right)):
        raise AlignmentError("no label occurs twice, so up_to_labels() would accept any values")
    labels = [
        None if old is None else mapping.get(old, f"{old} (unpaired)") for old in left.ravel()
    ]
    return Cells(np.array(labels, object).reshape(left.shape), "label", actual.axes), changes
