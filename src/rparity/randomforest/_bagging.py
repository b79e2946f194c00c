"""Row sampling per tree, and candidate-variable sampling per node."""

from typing import NamedTuple

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.nonallocating import compile_force_inline, compile_internal
from rparity._core.random.generator import draw_uniform


class Bag(NamedTuple):
    """The sampling configuration and the current tree's sample.

    Stratum s is `rows[edges[s]:edges[s + 1]]`, and contributes `sizes[s]` draws. `weights` is
    aligned with `rows`, or is empty. `drawn` and `left_out` hold the in-bag and out-of-bag rows;
    `pool`, `shares` and `bounds` are work buffers.
    """

    rows: Array
    edges: Array
    sizes: Array
    weights: Array
    replace: bool
    drawn: Array
    left_out: Array
    pool: Array
    shares: Array
    bounds: Array


def create_bag(strata: Array, sizes: Array, weights: Array | None, replace: bool) -> Bag:
    count = len(strata)
    rows = np.argsort(strata, kind="stable").astype(np.uint32)
    return Bag(
        rows=rows,
        edges=np.searchsorted(strata[rows], np.arange(len(sizes) + 1)),
        sizes=sizes,
        weights=np.empty(0) if weights is None else weights[rows],
        replace=replace,
        drawn=np.empty(sizes.sum(), np.uint32),
        left_out=np.empty(count, np.uint32),
        pool=np.empty(count, np.uint32),
        shares=np.empty(count),
        bounds=np.empty(count),
    )


@compile_force_inline
def draw_below(state: Array, count: int) -> int:
    """Draw an index by scaling one uniform, as randomForest does; `sample` draws bits instead."""
    return int(count * draw_uniform(state))


@compile_force_inline
def reset_pool(pool: Array) -> None:
    for index in range(len(pool)):
        pool[index] = index


@compile_force_inline
def draw_from(state: Array, pool: Array, taken: int) -> int:
    """Draw from `pool` without replacement; `taken` counts the draws since `reset_pool`."""
    remaining = len(pool) - taken
    index = draw_below(state, remaining)
    selected: int = pool[index]
    pool[index] = pool[remaining - 1]
    return selected


@compile_force_inline
def _find_interval(value: float, bounds: Array) -> int:
    """Return the first index at which `bounds` exceeds `value`, or the last index if none does."""
    index, width = 0, len(bounds)
    while width > 1:
        half = width // 2
        index += half * (bounds[index + half - 1] <= value)
        width -= half
    return index


@compile_internal
def _draw_weighted(state: Array, shares: Array, replace: bool, bounds: Array, out: Array) -> None:
    remaining_mass = 1.0
    for draw_index in range(len(out)):
        if not (draw_index and replace):
            total = 0.0
            for index in range(len(shares)):
                shares[index] /= remaining_mass
                total += shares[index]
                bounds[index] = total
        selected = _find_interval(draw_uniform(state), bounds)
        out[draw_index] = selected
        if not replace:
            remaining_mass, shares[selected] = 1 - shares[selected], 0.0


@compile_internal
def _draw_evenly(state: Array, pool: Array, replace: bool, out: Array) -> None:
    if replace:
        for taken in range(len(out)):
            out[taken] = draw_below(state, len(pool))
        return
    reset_pool(pool)
    for taken in range(len(out)):
        out[taken] = draw_from(state, pool, taken)


@compile_internal
def draw_bag(state: Array, bag: Bag, copies: Array) -> int:
    """Fill `bag.drawn`, `bag.left_out` and `copies`, and return the out-of-bag row count."""
    for row in range(len(copies)):
        copies[row] = 0
    filled = 0
    for stratum in range(len(bag.sizes)):
        start, count = bag.edges[stratum], bag.edges[stratum + 1] - bag.edges[stratum]
        out = bag.drawn[filled : filled + bag.sizes[stratum]]
        if len(bag.weights):
            for index in range(count):
                bag.shares[index] = bag.weights[start + index]
            _draw_weighted(state, bag.shares[:count], bag.replace, bag.bounds[:count], out)
        else:
            _draw_evenly(state, bag.pool[:count], bag.replace, out)
        for taken in range(len(out)):
            out[taken] = bag.rows[start + out[taken]]
            copies[out[taken]] += 1
        filled += len(out)
    oob_count = 0
    for row in range(len(copies)):
        bag.left_out[oob_count] = row
        oob_count += copies[row] == 0
    return oob_count
