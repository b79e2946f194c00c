"""Pairing of Python's elements with R's, by label where both sides have labels."""

import dataclasses
import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array
from rparity.harness.comparison._conversions import expand_integer_label
from rparity.harness.comparison._nodes import Axis, Cells

_ZERO_TIME = re.compile(r"(?<=\d{4}-\d\d-\d\d)[ T]00:00(:00)?$")


class AlignmentError(Exception):
    """The operands cannot be aligned, because their shapes or labels differ."""


@dataclass(frozen=True)
class Pairing:
    """The paired indices of one axis; None means all indices in their original order."""

    actual_indices: Array | None = None
    expected_indices: Array | None = None


@dataclass
class Aligner:
    """An axis aligner that collects label `mismatches` and `notes` about the pairing.

    With `strict`, the labels and their order must equal R's. `source_row_count` is the row count of
    the largest table that R processed, or 0 if unknown.
    """

    strict: bool = False
    source_row_count: int = 0
    mismatches: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def pair_axes(
        self, actual: Axis, actual_size: int, expected: Axis, expected_size: int, description: str
    ) -> Pairing:
        """Pair the labels that both axes have. Raise AlignmentError if nothing can be paired."""
        left, right = self.reconcile_labels(actual, expected, description)
        if left is not None and right is not None and set(left) != set(right):
            unshared = {"Python": set(left) - set(right), "R": set(right) - set(left)}
            clauses = [
                f"only {side} has {format_names(sorted(n))}" for side, n in unshared.items() if n
            ]
            message = f"{description} differ: {'; '.join(clauses)}"
            if not (pairing := _pair_shared_labels(left, right)):
                raise AlignmentError(message)
            self.mismatches.append(message)
            return pairing
        if actual_size != expected_size:
            raise AlignmentError(
                f"{actual_size} {description.replace('labels', 'elements')}, but R has "
                f"{expected_size}"
            )
        if left is None or right is None or left == right:
            if (
                self.strict
                and left is None
                and right
                and is_unique(right)
                and not is_sequence_from_one(right)
            ):
                raise AlignmentError(f"{description} lack R's names {format_names(right)}")
            return Pairing()
        order = f"{description} are in the order {format_names(left)}; R has {format_names(right)}"
        if self.strict or not is_unique(right):
            raise AlignmentError(order)
        self.notes.append(f"paired by label, since {order}")
        return Pairing((_pair_shared_labels(left, right) or Pairing()).actual_indices)

    def reconcile_labels(
        self, actual: Axis, expected: Axis, description: str
    ) -> tuple[list[str] | None, list[str] | None]:
        """Return both label lists, with numbers, dates and row indices in a common format."""
        left, right = actual.labels, expected.labels
        if left is None or right is None or left == right or set(left) == set(right):
            return left, right
        label_types = {actual.label_type, expected.label_type}
        if label_types & {"integer", "float"}:
            left, right = (list(map(expand_integer_label, side)) for side in (left, right))
        elif "datetime" in label_types:
            left, right = ([_ZERO_TIME.sub("", label) for label in side] for side in (left, right))
        if self._holds_row_positions(actual, expected):
            shifted = [str(int(label) + 1) for label in left]
            if set(shifted) == set(right):
                self.notes.append(
                    f"{description} were paired as row positions, from 0 in Python and from 1 in R"
                )
                return shifted, right
        return left, right

    def _holds_row_positions(self, actual: Axis, expected: Axis) -> bool:
        """Return whether `actual` is a filtered or sorted default pandas index."""
        if actual.label_type != "integer" or actual.name or expected.label_type != "text":
            return False
        positions = list(map(int, actual.labels or ()))
        min_position, max_position = min(positions, default=-1), max(positions, default=-1)
        return min_position == 0 or (min_position > 0 and max_position < self.source_row_count)

    def check_axis_names(self, actual: tuple[Axis, ...], expected: tuple[Axis, ...]) -> None:
        """Record a mismatch if a variable names one dimension in Python and another in R."""
        left, right = (
            [(axis.name or "").casefold() for axis in side] for side in (actual, expected)
        )
        if any(
            name and name != other and name in right
            for name, other in zip(left, right, strict=True)
        ):
            left_names, right_names = (
                ", ".join(axis.name or "unnamed" for axis in side) for side in (actual, expected)
            )
            self.mismatches.append(f"the axes are ({left_names}), but R has ({right_names})")

    def align(self, actual: Cells, expected: Cells) -> tuple[Cells, Cells]:
        """Return the paired elements of both sides, in R's order."""
        rank = expected.values.ndim
        if actual.values.ndim != rank:
            raise AlignmentError(f"shape {actual.values.shape}, but R has {expected.values.shape}")
        self.check_axis_names(actual.axes, expected.axes)
        for dimension, (left, right) in enumerate(zip(actual.axes, expected.axes, strict=True)):
            description = (
                "labels" if rank == 1 else ("rows", "columns", "slices")[min(dimension, 2)]
            )
            # No pandas type stores labels for three or more dimensions, so ignore R's labels.
            if rank > 2 and left.labels is None:
                right = Axis()
            pairing = self.pair_axes(
                left,
                actual.values.shape[dimension],
                right,
                expected.values.shape[dimension],
                description,
            )
            actual = take_cells(actual, pairing.actual_indices, dimension)
            expected = take_cells(expected, pairing.expected_indices, dimension)
        return actual, expected


def _pair_shared_labels(left: list[str], right: list[str]) -> Pairing | None:
    """Pair the labels that occur exactly once on each side."""
    left_counts, right_counts = Counter(left), Counter(right)
    left_index = {label: index for index, label in enumerate(left)}
    pairs = [
        (left_index[label], index)
        for index, label in enumerate(right)
        if left_counts[label] == right_counts[label] == 1
    ]
    return Pairing(*np.array(pairs).T) if pairs else None


def take_axis(axis: Axis, indices: Array | None) -> Axis:
    if indices is None or axis.labels is None:
        return axis
    return dataclasses.replace(axis, labels=[axis.labels[index] for index in indices.tolist()])


def take_cells(cells: Cells, indices: Array | None, dimension: int = 0) -> Cells:
    if indices is None:
        return cells
    axes = list(cells.axes)
    axes[dimension] = take_axis(axes[dimension], indices)
    return dataclasses.replace(
        cells, values=cells.values.take(indices, dimension), axes=tuple(axes)
    )


def is_unique(labels: list[str]) -> bool:
    return len(set(labels)) == len(labels)


def is_sequence_from_one(labels: list[str]) -> bool:
    return labels == [str(index + 1) for index in range(len(labels))]


def match_ranks(actual: Cells, expected: Cells) -> tuple[Cells, Cells]:
    """Remove the dimensions of length 1 that only one side has, since R drops them."""
    if actual.values.ndim == expected.values.ndim:
        return actual, expected
    return _squeeze_dimensions(actual, expected), _squeeze_dimensions(expected, actual)


def _squeeze_dimensions(cells: Cells, other: Cells) -> Cells:
    while cells.values.ndim > other.values.ndim and 1 in cells.values.shape:
        singletons = [dimension for dimension, size in enumerate(cells.values.shape) if size == 1]
        # For a single element, keep the dimension whose label the other side kept.
        dropped = next(
            (d for d in singletons if cells.axes[d].labels != other.axes[0].labels), singletons[0]
        )
        axes = cells.axes[:dropped] + cells.axes[dropped + 1 :]
        cells = dataclasses.replace(cells, values=cells.values.squeeze(dropped), axes=axes)
    return cells


def get_display_axes(actual: Cells, expected: Cells) -> tuple[Axis, ...]:
    """Return the axes for messages on aligned cells: R's labels, or else Python's."""
    return tuple(
        right if right.labels else left
        for left, right in zip(actual.axes, expected.axes, strict=True)
    )
