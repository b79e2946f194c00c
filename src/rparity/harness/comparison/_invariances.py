"""Search for the signs, order or labels that best match Python's values to R's.

The invariance rules and the diagnosis call these functions, and then check whether the values
agree.
"""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array
from rparity.harness.comparison._digits import Tolerance


def find_best_signs(actual: Array, expected: Array, along: int | None) -> Array:
    """Return the sign (1 or -1) that best matches each slice of `actual` to `expected`.

    Slices run along the axis `along`; None gives one sign for the whole array. The result
    broadcasts against `actual`.
    """
    weights = np.sign(actual) * expected
    total = weights.sum(axis=along, keepdims=True, where=np.isfinite(weights))
    return np.where(total < 0, -1.0, 1.0)


def find_best_order(actual: Array, expected: Array, tolerance: Tolerance) -> Array:
    """Return, for each row of `expected`, the index of the `actual` row of equal sort rank."""
    count = len(expected)
    if not expected.size:
        return np.arange(count)
    pooled = np.concatenate([actual, expected]).reshape(2 * count, -1).T
    # Values within the tolerance share a rank, so that rounding cannot decide a tie.
    keys = np.array([*(_compute_ranks(column, tolerance) for column in pooled), *pooled])[::-1]
    order = np.empty(count, int)
    order[np.lexsort(keys[:, count:])] = np.lexsort(keys[:, :count])
    return order


def _compute_ranks(values: Array, tolerance: Tolerance) -> Array:
    order = np.argsort(values)
    sorted_values = values[order]
    ranks = np.zeros(len(values))
    ranks[order[1:]] = np.cumsum(~tolerance.accepts(sorted_values[1:], sorted_values[:-1]))
    return ranks


def find_best_labels(actual: Array, expected: Array) -> dict[Any, Any]:
    """Return a one-to-one map from `actual` to `expected` labels, most frequent pairs first."""
    present = ~(pd.isna(actual) | pd.isna(expected))
    overlaps = Counter(zip(actual[present].tolist(), expected[present].tolist(), strict=True))
    labels: dict[Any, Any] = {}
    assigned_labels = set()
    for (python_value, r_value), _ in overlaps.most_common():
        if python_value not in labels and r_value not in assigned_labels:
            labels[python_value] = r_value
            assigned_labels.add(r_value)
    return labels


def is_whole(values: Array) -> bool:
    """Return whether all non-NaN `values` are integers."""
    return bool(np.all((values == np.rint(values)) | np.isnan(values)))
