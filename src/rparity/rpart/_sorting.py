"""Presorting of predictors. Tied rows keep R's order, because it affects rounding."""

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.kernels import compile_kernel
from rparity._core.jit.nonallocating import compile_force_inline, compile_internal
from rparity._core.jit.threads import map_threaded
from rparity.rpart._structures import Sample

_SHORT = 11
_MIN_PARALLEL_ROW_COUNT = 5_000


def presort_predictors(sample: Sample) -> Array:
    """Return the initial `Workspace.order` for all rows of `sample`."""
    variables, count = sample.x.shape
    order = np.empty((variables + 1, count), np.uint32)
    order[:] = np.arange(count, dtype=np.uint32)

    def sort_variable(variable: int) -> None:
        if not sample.level_counts[variable]:
            values = sample.x[variable]
            # The first predictor's missing rows are also summed, so their order matters.
            if variable == 0 or not _sort_if_untied(values, order[variable]):
                _sort_lines(sample.x, sample.level_counts, order, variable, variable + 1)

    if count < _MIN_PARALLEL_ROW_COUNT:
        _sort_lines(sample.x, sample.level_counts, order, 0, variables)
    else:
        map_threaded(sort_variable, range(variables))
    order[-1] = order[0]
    for variable in np.flatnonzero(sample.has_missing):
        rows = order[variable]
        missing = np.isnan(sample.x[variable, rows])
        order[variable] = np.concatenate([rows[~missing], rows[missing]])
    return order


def _sort_if_untied(values: Array, rows: Array) -> bool:
    """Write the argsort of `values` to `rows` if there are no ties, and return whether it did.

    Without ties the order is unique, and NumPy sorts faster than the R-compatible quicksort.
    """
    if _has_ties(np.sort(values[:_MIN_PARALLEL_ROW_COUNT])):
        return False
    ascending = np.argsort(np.fmin(values, np.inf))
    if _has_ties(values[ascending]):
        return False
    rows[:] = ascending
    return True


def _has_ties(ascending: Array) -> bool:
    return bool((ascending[1:] == ascending[:-1]).any())


@compile_kernel
def _sort_lines(x: Array, level_counts: Array, order: Array, first: int, stop: int) -> None:
    keys = np.empty(x.shape[1])
    pending = np.empty((64, 2), np.int64)
    for variable in range(first, stop):
        if level_counts[variable] == 0:
            for row in range(len(keys)):
                keys[row] = 0.0 if np.isnan(x[variable, row]) else x[variable, row]
            _quicksort(keys, order[variable], pending)


@compile_internal
def _quicksort(keys: Array, rows: Array, pending: Array) -> None:
    """Sort `keys` and `rows` in place with Hoare's quicksort and a median-of-three pivot.

    The longer partition of each range is pushed on the stack `pending`.
    """
    pending[0, 0], pending[0, 1] = 0, len(keys)
    pending_count = 1
    while pending_count:
        pending_count -= 1
        start, stop = pending[pending_count, 0], pending[pending_count, 1]
        while stop - start > _SHORT:
            lower, upper = _partition_range(keys[start:stop], rows[start:stop])
            if lower < stop - start - upper:
                pending[pending_count, 0], pending[pending_count, 1] = start + upper, stop
                stop = start + lower
            else:
                pending[pending_count, 0], pending[pending_count, 1] = start, start + lower
                start += upper
            pending_count += 1
        insertion_sort(keys[start:stop], rows[start:stop])


@compile_force_inline
def _partition_range(keys: Array, rows: Array) -> tuple[int, int]:
    """Partition `keys` and `rows`, and return the lower part's stop and the upper part's start."""
    last = len(keys) - 1
    ends = keys[0], keys[last]
    pivot = max(min(ends), min(max(ends), keys[last // 2]))
    low, high = 0, last
    while low < high:
        while keys[low] < pivot:
            low += 1
        while keys[high] > pivot:
            high -= 1
        if low < high:
            if keys[low] != keys[high]:
                keys[low], keys[high] = keys[high], keys[low]
                rows[low], rows[high] = rows[high], rows[low]
            low, high = low + 1, high - 1
    while low > 0 and keys[low] >= pivot:
        low -= 1
    while high < last and keys[high] <= pivot:
        high += 1
    return low + 1, high


@compile_internal
def insertion_sort(keys: Array, items: Array) -> None:
    """Stably sort `keys` and `items` in place by `keys`."""
    for position in range(1, len(keys)):
        key, item, vacant_index = keys[position], items[position], position
        while vacant_index > 0 and keys[vacant_index - 1] > key:
            keys[vacant_index], items[vacant_index] = (
                keys[vacant_index - 1],
                items[vacant_index - 1],
            )
            vacant_index -= 1
        keys[vacant_index], items[vacant_index] = key, item


@compile_force_inline
def count_present(values: Array, rows: Array) -> int:
    """Return the number of a predictor's sorted rows that precede its missing values."""
    count = len(rows)
    while count and np.isnan(values[rows[count - 1]]):
        count -= 1
    return count
