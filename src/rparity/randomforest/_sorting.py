"""Row sorting. Sums use this order, so the order of ties affects their rounding."""

from typing import NamedTuple

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.nonallocating import (
    ZERO,
    compile_entry_point,
    compile_force_inline,
    compile_internal,
)

_SHORT_RANGE = 11
_ONE = np.uint64(1)
_PAIRS, _NIBBLES, _BYTES, _BYTE_SUM = (
    np.uint64(0x0101010101010101 * byte) for byte in (0x55, 0x33, 0x0F, 0x01)
)


class Sorter(NamedTuple):
    """Work buffers shared by `quicksort` and `sort_by_rank`."""

    values: Array
    order: Array
    pending: Array
    marks: Array
    marks_before: Array


def create_sorter(count: int) -> Sorter:
    words = count // 64 + 1
    return Sorter(
        values=np.empty(count),
        order=np.empty(count, np.uint32),
        pending=np.empty((64, 2), np.int64),
        marks=np.empty(words, np.uint64),
        marks_before=np.empty(words, np.uint32),
    )


@compile_force_inline
def _swap_elements(values: Array, order: Array, one: int, other: int) -> None:
    values[one], values[other] = values[other], values[one]
    order[one], order[other] = order[other], order[one]


@compile_force_inline
def _partition_range(
    values: Array, order: Array, first: int, middle: int, last: int
) -> tuple[int, int]:
    """Partition `first..last` around a median-of-three pivot.

    Return the last index of the lower part and the first index of the upper part.
    """
    if values[first] > values[middle]:
        _swap_elements(values, order, first, middle)
    if values[last] < values[middle]:
        _swap_elements(values, order, last, middle)
        if values[first] > values[middle]:
            _swap_elements(values, order, first, middle)
    pivot, left_index, right_index = values[middle], first + 1, last - 1
    while True:
        while values[np.uint64(right_index)] > pivot:
            right_index -= 1
        while values[np.uint64(left_index)] < pivot:
            left_index += 1
        if left_index > right_index:
            return right_index, left_index
        _swap_elements(values, order, left_index, right_index)
        left_index, right_index = left_index + 1, right_index - 1


@compile_force_inline
def _insertion_sort(values: Array, order: Array, first: int, last: int) -> None:
    for inserted_index in range(first + 1, last + 1):
        index = inserted_index
        while index > first and values[index] < values[index - 1]:
            _swap_elements(values, order, index, index - 1)
            index -= 1


@compile_internal
def quicksort(sorter: Sorter, count: int) -> None:
    """Sort `sorter.values[:count]` in place, and write the original indices to `sorter.order`.

    This is Singleton's (1969) quicksort with R's varying pivot position, `sort.int(method =
    "quick")`.
    """
    values, order, pending = sorter.values, sorter.order, sorter.pending
    for index in range(count):
        order[index] = index
    first, last, pending_count, fraction = ZERO, count - 1, 0, 0.375
    while True:
        short = last - first < _SHORT_RANGE
        if first >= last or (short and first > 0):
            _insertion_sort(values, order, first, last)
            if not pending_count:
                return
            pending_count -= 1
            first, last = pending[pending_count, 0], pending[pending_count, 1]
            continue
        if short or last - first == count - 1:
            fraction += 5 / 128 if fraction < 0.5898437 else -7 / 32
        middle = first + int((last - first) * fraction)
        low_end, high_start = _partition_range(values, order, first, middle, last)
        if low_end - first <= last - high_start:
            pending[pending_count, 0], pending[pending_count, 1], last = high_start, last, low_end
        else:
            pending[pending_count, 0], pending[pending_count, 1], first = first, low_end, high_start
        pending_count += 1


@compile_entry_point
def rank_columns(x: Array, sorter: Sorter, ranks: Array, tied: Array) -> None:
    """Write each row's rank per variable to `ranks`, and flag variables with ties in `tied`."""
    count = x.shape[1]
    for variable in range(len(x)):
        for row in range(count):
            sorter.values[row] = x[variable, row]
        quicksort(sorter, count)
        tied[variable] = False
        for index in range(count):
            ranks[variable, sorter.order[index]] = index
            if index and sorter.values[index] == sorter.values[index - 1]:
                tied[variable] = True


@compile_force_inline
def _count_bits(word: np.uint64) -> np.uint64:
    # LLVM compiles this idiom to one instruction.
    word = word - ((word >> _ONE) & _PAIRS)
    word = (word & _NIBBLES) + ((word >> np.uint64(2)) & _NIBBLES)
    return (((word + (word >> np.uint64(4))) & _BYTES) * _BYTE_SUM) >> np.uint64(56)


@compile_force_inline
def sort_by_rank(rows: Array, ranks: Array, sorter: Sorter, out: Array) -> None:
    """Write `rows` to `out` in ascending order of `ranks`, which must be distinct.

    A row's output index is the number of smaller ranks, counted by pairwise comparison for small
    inputs and with a bitmap for large ones. Neither method branches on the data, and only a node's
    candidate variables are sorted.
    """
    count, keys, marks = len(rows), sorter.order, sorter.marks
    for index in range(count):
        keys[index] = ranks[rows[index]]
    if count * (count - 6) < 2 * len(marks):
        for index in range(count):
            smaller = 0
            for other in range(count):
                smaller += keys[other] < keys[index]
            out[np.uint64(smaller)] = rows[index]
        return
    for word in range(len(marks)):
        marks[word] = 0
    for index in range(count):
        marks[keys[index] >> 6] |= _ONE << np.uint64(keys[index] & 63)
    marked = np.uint64(0)
    for word in range(len(marks)):
        sorter.marks_before[word] = marked
        marked += _count_bits(marks[word])
    for index in range(count):
        key = keys[index]
        below = marks[key >> 6] & ((_ONE << np.uint64(key & 63)) - _ONE)
        keys[index] = sorter.marks_before[key >> 6] + _count_bits(below)
    for index in range(count):
        out[keys[index]] = rows[index]
