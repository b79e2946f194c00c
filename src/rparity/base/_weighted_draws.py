"""Draws with unequal probabilities: by inversion, or by Walker's (1977) alias method."""

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.kernels import compile_kernel, compile_subroutine
from rparity._core.random.draws import count_index_bits, draw_index
from rparity._core.random.generator import RRandom, draw_uniform
from rparity.errors import InputError

# R switches to the alias method when more elements than this have a probability above 0.1 / n.
_MAX_BY_INVERSION = 200


def draw_weighted_positions(rng: RRandom, weights: Array, size: int, replace: bool) -> Array:
    """Compute `sample.int(n, size, replace, weights) - 1`."""
    proportions = _normalise_weights(weights, 1 if replace else max(size, 1))
    if replace and np.count_nonzero(len(proportions) * proportions > 0.1) > _MAX_BY_INVERSION:
        return _draw_by_alias(rng, proportions, size)
    order = _sort_descending(proportions)
    if replace:
        bounds = np.cumsum(proportions[order])[:-1]
        return order[np.searchsorted(bounds, rng.uniform(size))]
    out = np.empty(size, np.int64)
    _draw_and_remove.select_implementation(size * len(proportions))(
        proportions[order], order, rng.uniform(size), out
    )
    return out


def _normalise_weights(weights: Array, needed: int) -> Array:
    if not np.isfinite(weights).all():
        raise InputError(f"NA in probability vector, at {np.argmin(np.isfinite(weights))}")
    if (weights < 0).any():
        raise InputError(f"negative probability, at {np.argmax(weights < 0)}")
    if np.count_nonzero(weights) < needed:
        raise InputError(f"too few positive probabilities: {needed} needed")
    return np.asarray(weights / np.cumsum(weights)[-1])


def _sort_descending(shares: Array) -> Array:
    """Sort in descending order. Equal probabilities are left in heapsort's order, as in R."""
    order = np.argsort(-shares)
    if (np.diff(shares[order]) == 0).any():
        order = np.arange(len(shares))
        _heapsort.select_implementation(20 * len(shares))(shares.copy(), order)
    return order


@compile_subroutine
def _sift_down(keys: Array, order: Array, root: int, end: int) -> None:
    key, item = keys[root], order[root]
    while 2 * root + 1 < end:
        child = 2 * root + 1
        if child + 1 < end and keys[child + 1] < keys[child]:
            child += 1
        if key <= keys[child]:
            break
        keys[root], order[root] = keys[child], order[child]
        root = child
    keys[root], order[root] = key, item


@compile_kernel
def _heapsort(keys: Array, order: Array) -> None:
    for root in range(len(keys) // 2 - 1, -1, -1):
        _sift_down(keys, order, root, len(keys))
    for end in range(len(keys) - 1, 0, -1):
        keys[0], keys[end] = keys[end], keys[0]
        order[0], order[end] = order[end], order[0]
        _sift_down(keys, order, 0, end)


@compile_kernel
def _draw_and_remove(shares: Array, order: Array, draws: Array, out: Array) -> None:
    # The drawn element is removed by shifting the preceding ones, which were just scanned.
    total = 1.0
    for taken in range(len(out)):
        target = total * draws[taken]
        index = taken
        proportion, item = shares[index], order[index]
        reached = proportion
        while reached < target and index + 1 < len(shares):
            index += 1
            proportion, shares[index] = shares[index], proportion
            item, order[index] = order[index], item
            reached += proportion
        out[taken] = item
        total -= proportion


def _draw_by_alias(rng: RRandom, shares: Array, size: int) -> Array:
    count = len(shares)
    heights, aliases = shares * count, np.arange(count)
    short = heights < 1
    queue = np.concatenate([aliases[short], aliases[~short][::-1]])
    _build_alias_table.select_implementation(4 * count)(heights, aliases, queue, int(short.sum()))
    if not rng.rounding:
        out = np.empty(size, np.int64)
        _draw_columns.select_implementation(12 * size)(rng.state, heights, aliases, out)
        return out
    # Before R 3.6, one draw chose both the alias-table column and the offset within it.
    points = rng.uniform(size) * count
    columns = points.astype(np.int64)
    return np.where(points < (heights + np.arange(count))[columns], columns, aliases[columns])


@compile_kernel
def _draw_columns(state: Array, heights: Array, aliases: Array, out: Array) -> None:
    bits = count_index_bits(len(heights))
    for taken in range(len(out)):
        column = draw_index(state, len(heights), bits, False)
        out[taken] = column if draw_uniform(state) < heights[column] else aliases[column]


@compile_kernel
def _build_alias_table(heights: Array, aliases: Array, queue: Array, first_tall: int) -> None:
    """Fill each underfull column from an overfull one, which may become underfull itself."""
    for index in range(len(queue) - 1):
        if first_tall == 0 or first_tall == len(queue):
            return
        short, tall = queue[index], queue[first_tall]
        aliases[short] = tall
        heights[tall] += heights[short] - 1
        if heights[tall] < 1:
            first_tall += 1
