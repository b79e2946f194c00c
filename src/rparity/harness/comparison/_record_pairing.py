"""Pairing of the elements of two lists, or of the columns of two tables."""

import dataclasses
from typing import Any, NamedTuple

import numpy as np

from rparity._core.r_values import RValue
from rparity._registry.ports import to_python_name
from rparity.harness.comparison._alignment import Aligner, Pairing, is_unique
from rparity.harness.comparison._conversions import as_numbers
from rparity.harness.comparison._nodes import Axis, Cells, Record, to_node
from rparity.harness.comparison._rules import join_path

ABSENT: Any = object()


class Pair(NamedTuple):
    """The path of an element, with Python's value and R's. Either may be ABSENT."""

    path: str
    actual: Any
    expected: Any


def pair_items(
    actual: Record, expected: Record, path: str, aligner: Aligner
) -> tuple[list[Pair], list[str]]:
    """Return the pairs, and the names of a fitted model's elements that Python does not provide."""
    actual, expected = _drop_empty_items(actual, expected), _drop_empty_items(expected, actual)
    description = "names" if expected.rows is None else "columns"
    left, right = aligner.reconcile_labels(actual.names, expected.names, description)
    if aligner.strict or not (left and right and is_unique(left) and is_unique(right)):
        pairing = aligner.pair_axes(
            actual.names, len(actual.items), expected.names, len(expected.items), "names"
        )
        return _pair_by_index(actual, expected, pairing, path), []
    python_items, r_items = (
        dict(zip(left, actual.items, strict=True)),
        dict(zip(right, expected.items, strict=True)),
    )
    if expected.rows is None:
        for name in right:
            if (
                name not in python_items
                and (snake_name := to_python_name(name)) in python_items.keys() - r_items
            ):
                python_items[name] = python_items.pop(snake_name)
    elif set(left) == set(right):
        aligner.pair_axes(
            Axis(left), len(left), Axis(right), len(right), description
        )  # called only to add a note if the column order differs
    is_partial = expected.is_model and not actual.is_model
    omitted = [name for name in right if name not in python_items] if is_partial else []
    names = [name for name in r_items | python_items if name not in omitted]
    return [
        Pair(join_path(path, n), python_items.get(n, ABSENT), r_items.get(n, ABSENT)) for n in names
    ], omitted


def _pair_by_index(actual: Record, expected: Record, pairing: Pairing, path: str) -> list[Pair]:
    left, right = (
        range(len(expected.items)) if indices is None else indices.tolist()
        for indices in (pairing.actual_indices, pairing.expected_indices)
    )
    names = expected.names.labels or actual.names.labels
    return [
        Pair(
            join_path(path, names[j]) if names else f"{path}[{j}]",
            actual.items[i],
            expected.items[j],
        )
        for i, j in zip(left, right, strict=True)
    ]


def is_opaque(item: Any) -> bool:
    return isinstance(item, RValue) and item.type == "opaque"


def _is_empty(item: Any) -> bool:
    return item is None or (isinstance(item, RValue) and item.type in ("null", "opaque"))


def _drop_empty_items(record: Record, other: Record) -> Record:
    """Remove the named items of `record` that are None, NULL, opaque or in `extra_names`.

    An item is kept if `other` has a non-empty item of the same name.
    """
    if record.names.labels is None or not (record.extra_names or any(map(_is_empty, record.items))):
        return record
    other_items = zip(other.names.labels or (), other.items, strict=False)
    present = {name for name, item in other_items if not _is_empty(item)}
    retained_items = [
        (name, item)
        for name, item in zip(record.names.labels, record.items, strict=True)
        if name in present or not (_is_empty(item) or name in record.extra_names)
    ]
    names = dataclasses.replace(record.names, labels=[name for name, _ in retained_items])
    return dataclasses.replace(record, items=[item for _, item in retained_items], names=names)


def encode_tables(
    pairs: list[Pair], actual: Record, expected: Record
) -> tuple[Cells | None, Cells | None]:
    """Return the shared columns of two tables as matrices, with text encoded as integers."""
    columns, labels = [], []
    for path, *sides in pairs:
        left, right = (None if side is ABSENT else to_node(side) for side in sides)
        if isinstance(left, Cells) and isinstance(right, Cells) and right.digest is None:
            columns.append(as_numbers(left, right))
            labels.append(path)
    if not columns:
        return None, None
    names = expected.names if len(labels) == len(expected.names.labels or ()) else Axis(labels)
    left_values, right_values = (np.column_stack(side) for side in zip(*columns, strict=True))
    return (
        Cells(left_values, "number", (actual.rows or Axis(), names)),
        Cells(right_values, "number", (expected.rows or Axis(), names)),
    )
