"""R's algorithms for random indices, permutations and tie-breaks."""

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.kernels import compile_kernel
from rparity._core.jit.nonallocating import compile_internal
from rparity._core.random.generator import RRandom, draw_uniform

_TIE_TOLERANCE = 1e-5


@compile_internal
def count_index_bits(count: int) -> int:
    bits = 0
    while (1 << bits) < count:
        bits += 1
    return bits


@compile_internal
def draw_index(state: Array, count: int, bits: int, rounding: bool) -> int:
    """Draw an index below `count`, where `bits` is `count_index_bits(count)`."""
    if rounding:
        return int(count * draw_uniform(state))
    mask = (1 << bits) - 1
    while True:
        # R uses 16 bits per draw, and one extra draw when `bits` is a multiple of 16.
        candidate = 0
        for _ in range(bits // 16 + 1):
            candidate = (candidate * 65536 + int(draw_uniform(state) * 65536)) & mask
        if candidate < count:
            return candidate


@compile_internal
def _draw_from_shrinking_pool(state: Array, rounding: bool, count: int, selected: Array) -> None:
    """Draw an index below `count`, then one below `count - 1`, and so on."""
    taken = 0
    for bits in range(count_index_bits(count), -1, -1):
        stop = min(count - (1 << bits) // 2, len(selected))
        if rounding or bits >= 16:
            while taken < stop:
                selected[taken] = draw_index(state, count - taken, bits, rounding)
                taken += 1
        # Increment `taken` by the acceptance flag, because a branch would often be mispredicted.
        while taken < stop:
            candidate = int(draw_uniform(state) * 65536) & ((1 << bits) - 1)
            selected[taken] = candidate
            taken += candidate < count - taken


@compile_kernel
def _fill_without_replacement(state: Array, rounding: bool, count: int, out: Array) -> None:
    pool, selected = np.empty(count, out.dtype), np.empty(out.shape[1], np.uint64)
    for row in range(out.shape[0]):
        _draw_from_shrinking_pool(state, rounding, count, selected)
        for position in range(count):
            pool[position] = position
        for taken in range(len(selected)):
            out[row, taken] = pool[selected[taken]]
            pool[selected[taken]] = pool[count - taken - 1]


@compile_kernel
def _fill_with_replacement(state: Array, rounding: bool, count: int, out: Array) -> None:
    bits = count_index_bits(count)
    for taken in range(out.size):
        out[taken] = draw_index(state, count, bits, rounding)


def draw_permutations(rng: RRandom, count: int, times: int, size: int | None = None) -> Array:
    """Return a matrix of `times` rows, each drawn as R's `sample.int(count, size) - 1`."""
    out = np.empty((times, count if size is None else size), np.int64)
    steps = times * count + 8 * out.size
    _fill_without_replacement.select_implementation(steps)(rng.state, rng.rounding, count, out)
    return out


def sample_positions(
    rng: RRandom, count: int, size: int | None = None, replace: bool = False
) -> Array:
    """Return R's `sample.int(count, size, replace) - 1`, without validating the arguments."""
    size = count if size is None else size
    if replace or size < 2:
        out = np.empty(size, np.int64)
        _fill_with_replacement.select_implementation(8 * size)(rng.state, rng.rounding, count, out)
        return out
    positions: Array = draw_permutations(rng, count, 1, size)[0]
    return positions


@compile_kernel
def _break_ties(state: Array, values: Array, out: Array) -> None:
    for row in range(values.shape[0]):
        largest, complete = 0.0, True
        for column in range(values.shape[1]):
            size = abs(values[row, column])
            complete &= size == size
            largest = max(largest, size if size < np.inf else 0.0)
        if not complete:
            continue
        tolerance = _TIE_TOLERANCE * largest
        best, selected, tied = values[row, 0], 0, 1
        for column in range(1, values.shape[1]):
            value = values[row, column]
            # Update the maximum without a branch, which would be mispredicted. Ties are rare.
            leads = value > best + tolerance
            if (value >= best - tolerance) ^ leads:
                tied += 1
                if tied * draw_uniform(state) < 1.0:
                    selected = column
            best = value if leads else best
            selected += leads * (column - selected)
            tied += leads * (1 - tied)
        out[row] = selected


def draw_random_argmax(values: Array, rng: RRandom) -> Array:
    """Return R's `max.col(values) - 1`, with -1 for a row that contains NaN.

    Two values tie if they differ by at most 1e-5 times the row's largest magnitude. Every tie with
    the running maximum consumes a draw, even if a later value is larger.
    """
    values = np.require(values, float, ["C", "W"])
    out = np.full(len(values), -1, np.int64)
    if values.size:
        _break_ties.select_implementation(4 * values.size)(rng.state, values, out)
    return out
