"""The `levels`, `labels` and `exclude` arguments of R's `factor`."""

import math
from collections import Counter
from typing import Any

import numpy as np

from rparity._core.data.factors import Factor, copy_level_types
from rparity._core.data.inputs import as_factor
from rparity.errors import InputError


def recode(
    coded: Factor,
    levels: Any = None,
    labels: Any = None,
    exclude: Any = math.nan,
    ordered: Any = None,
) -> Factor:
    """Apply the `levels`, `labels`, `exclude` and `ordered` arguments of R's `factor`."""
    selected: list[Any]
    if levels is None:
        selected = [*coded.drop_unused().levels, *[None] * bool(coded.missing.any())]
    else:
        selected = to_strings(levels, "levels")
    excluded = {None} if exclude is math.nan else to_strings(exclude, "exclude")
    selected = [level for level in selected if level not in excluded]
    if labels is None and len(set(selected)) < len(selected):
        raise InputError(f"factor level '{Counter(selected).most_common(1)[0][0]}' is duplicated")
    names = (
        selected if labels is None else _expand_labels(len(selected), to_strings(labels, "labels"))
    )
    first_index = {level: index for index, level in reversed(list(enumerate(selected)))}
    indices = np.array([first_index.get(level, -1) for level in (*coded.levels, None)])
    is_ordered = coded.ordered if ordered is None else bool(ordered)
    recoded = relabel(Factor(indices[coded.codes], (), is_ordered), names)
    return (
        recoded.replace_levels(copy_level_types(recoded.levels, coded.levels))
        if labels is None
        else recoded
    )


def to_strings(values: Any, name: str) -> list[Any]:
    """Convert `values` to strings like R's `as.character`, with None for missing values."""
    return [] if values is None else list(as_factor(values, name).to_labels())


def relabel(coded: Factor, labels: list[Any]) -> Factor:
    """Replace the level labels. Levels with the same new label are merged."""
    names = tuple("NA" if label is None else label for label in labels)
    return Factor(coded.codes, names, coded.ordered).replace_levels(tuple(dict.fromkeys(names)))


def _expand_labels(count: int, labels: list[Any]) -> list[Any]:
    if len(labels) == count:
        return labels
    if len(labels) != 1:
        raise InputError(f"invalid 'labels'; length {len(labels)} should be 1 or {count}")
    return [f"{labels[0]}{number + 1}" for number in range(count)]
