"""Search for each query's candidate neighbours, run once for the largest required k.

R scans the training rows in order and accepts a row whose distance is at most the current k-th
smallest, with relative tolerance `FUZZ`. The retained near-ties depend on the scan order, so the
candidates include every accepted row.
A row that is rejected for one k is also rejected for every smaller k.

    found = find_candidates(train, train, 30, excluded_groups=(population, population))
    voters = choose_voters(found, k)  # any k up to 30; consumes no random numbers
    winners, proportions = count_votes(voters, classes, rng)
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.kernels import compile_kernel
from rparity._core.jit.nonallocating import compile_internal
from rparity._core.jit.threads import get_thread_count, map_threaded, split_range
from rparity._core.printing.progress import track_progress
from rparity.errors import InputError

T = TypeVar("T")

# Squared distances within this relative tolerance of each other count as tied.
FUZZ = 1e-4
_MAX_DISTANCE = 0.99 * float(np.finfo(float).max)
# A product of this many queries and training rows fits in the cache and uses one BLAS thread.
_QUERIES, _TILE = 128, 64
_BLOCKS_PER_THREAD = 16
_MIN_PARALLEL_WORK = 200_000


@dataclass(frozen=True, eq=False)
class Candidates:
    """The candidate neighbours of each query.

    For query i, the first `counts[i]` entries of `rows[i]` are training row indices in increasing
    order, and `distances[i]` holds their squared distances.
    """

    rows: Array
    distances: Array
    counts: Array


def find_candidates(
    train: Array, queries: Array, k: int, excluded_groups: tuple[Array, Array] | None = None
) -> Candidates:
    """Return the candidate neighbours in `train` of each row of `queries`.

    `queries` must be finite and non-empty. `excluded_groups` holds integer group IDs for the
    training rows and for the queries. Training rows in a query's own group are excluded, and at
    least `k` rows must remain.
    """
    blocks = list(iterate_candidate_blocks(train, queries, k, excluded_groups, lambda block: block))
    counts = np.concatenate([block.counts for block in blocks])
    shape = len(counts), counts.max()
    result = Candidates(np.zeros(shape, np.int64), np.zeros(shape), counts)
    for (start, stop), block in zip(split_range(len(counts), _QUERIES), blocks, strict=True):
        width = block.counts.max()
        result.rows[start:stop, :width] = block.rows[:, :width]
        result.distances[start:stop, :width] = block.distances[:, :width]
    return result


def iterate_candidate_blocks[T](
    train: Array,
    queries: Array,
    k: int,
    excluded_groups: tuple[Array, Array] | None,
    then: Callable[[Candidates], T],
) -> Iterator[T]:
    """Yield the candidates for one block of queries at a time, to bound memory use with ties.

    `then` is applied to each block in the thread that computed it.
    """
    train, queries = np.array(train, float, order="C"), np.array(queries, float, order="C")
    groups = excluded_groups or (np.zeros(len(train)), np.ones(len(queries)))
    train_groups, query_groups = (np.array(group, np.int64) for group in groups)
    tiles, probes, error_bounds, slope = _build_screening_factors(train, queries)
    scan = _scan_tiles.select_implementation(len(train) * len(queries) * (train.shape[1] + k + 10))

    def search_block(span: tuple[int, int]) -> T:
        block, size = slice(*span), span[1] - span[0]
        nearest, counts = np.full((size, k), _MAX_DISTANCE), np.zeros(size, np.int64)
        capacity = 2 * _TILE + min(10 * k, len(train))
        rows, distances = np.empty((size, capacity), np.int64), np.empty((size, capacity))
        data = train, train_groups, queries[block], query_groups[block]
        screen = tiles, probes[block], error_bounds[block], slope
        tile = 0
        while (tile := scan(*data, *screen, tile, nearest, rows, distances, counts)) < len(tiles):
            rows, distances = np.tile(rows, 2), np.tile(distances, 2)
        if counts.min() < k:
            raise InputError(f"k = {k} exceeds number {counts.min()} of patterns")
        return then(Candidates(rows, distances, counts))

    blocks = split_range(len(queries), _QUERIES)
    large = len(train) * len(queries) > _MIN_PARALLEL_WORK
    batches = split_range(len(blocks), _BLOCKS_PER_THREAD * get_thread_count())
    for start, stop in track_progress(batches, "nearest neighbours"):
        yield from map_threaded(search_block, blocks[start:stop], use_threads=large)


def _build_screening_factors(train: Array, queries: Array) -> tuple[Array, Array, Array, float]:
    """Build float32 factors whose product is positive only for pairs beyond the distance limit.

    A probe (-2q, 1, -limit) times a training row (x, |x|^2, 1) is |q - x|^2 - |q|^2 - limit. For a
    squared distance d the limit is `slope * d + error_bounds`. Each term is reduced by more than
    its rounding error, so this prefilter never changes the result.
    """
    count, width = train.shape
    tolerance = (width + 10) * 2.0**-22
    sample = np.sort(train[:: 1 + count // 64], axis=0)
    centre = sample[len(sample) // 2]
    x, q = train - centre, queries - centre
    bound = max(np.abs(x).max(initial=1e-100), np.abs(q).max(initial=0))
    if bound > 1e150:
        raise InputError("squared distances overflow: rescale the columns")
    x, q = x / bound, q / bound
    tiles = np.zeros((-(-count // _TILE) * _TILE, width + 2), np.float32)
    tiles[:count, :width] = x
    tiles[:count, width] = (1 - tolerance) * np.einsum("ij,ij->i", x, x)
    tiles[:count, width + 1] = 1
    probes = np.empty((len(q), width + 2), np.float32)
    probes[:, :width] = -2 * q
    probes[:, width:] = 1, -8.0 * (width + 1)
    error_bounds = 1e-30 - (1 - tolerance) * np.einsum("ij,ij->i", q, q)
    by_tile = np.ascontiguousarray(tiles.reshape(-1, _TILE, width + 2).transpose(0, 2, 1))
    return by_tile, probes, error_bounds, float((1 + FUZZ) * (1 + tolerance) / bound / bound)


@compile_internal
def _mark_possible(margins: Array, possible: Array) -> None:
    for pair in range(margins.size):
        possible[pair] = not margins[pair] > 0


@compile_kernel
def _scan_tiles(
    train: Array,
    train_groups: Array,
    queries: Array,
    query_groups: Array,
    tiles: Array,
    probes: Array,
    error_bounds: Array,
    slope: float,
    first_tile: int,
    nearest: Array,
    rows: Array,
    distances: Array,
    counts: Array,
) -> int:
    """Append candidates to `rows` and `distances`, starting at `first_tile`.

    Return the index of the next tile if the buffers are full, and otherwise `len(tiles)`.
    """
    k, width = nearest.shape[1], train.shape[1]
    margins = np.empty((len(queries), _TILE), np.float32)
    possible = np.empty(margins.size, np.uint8)
    mask_words = possible.view(np.int64)
    max_count = 0
    for tile in range(first_tile, len(tiles)):
        if tile > first_tile and max_count + _TILE > rows.shape[1]:
            return tile
        np.dot(probes, tiles[tile], margins)
        _mark_possible(margins.reshape(margins.size), possible)
        for word in range(mask_words.size):
            if mask_words[word] == 0:
                continue
            for pair in range(8 * word, 8 * word + 8):
                query, row = pair // _TILE, tile * _TILE + pair % _TILE
                if not possible[pair] or row >= len(train):
                    continue
                if train_groups[row] == query_groups[query]:
                    continue
                distance = 0.0
                for column in range(width):
                    difference = queries[query, column] - train[row, column]
                    distance += difference * difference
                if distance > nearest[query, k - 1] * (1 + FUZZ):
                    continue
                rows[query, counts[query]], distances[query, counts[query]] = row, distance
                counts[query] += 1
                max_count = max(max_count, counts[query])
                if distance < nearest[query, k - 1]:
                    index = k - 1
                    while index > 0 and nearest[query, index - 1] > distance:
                        nearest[query, index] = nearest[query, index - 1]
                        index -= 1
                    nearest[query, index] = distance
                    if nearest[query, k - 1] < _MAX_DISTANCE:
                        limit = slope * nearest[query, k - 1] + error_bounds[query]
                        probes[query, width + 1] = -limit
    return len(tiles)
