"""Selection of the k nearest neighbours and majority voting, with R's random tie-breaking."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array
from rparity._core.data.inputs import (
    as_number,
)
from rparity._core.jit.kernels import compile_kernel, compile_subroutine
from rparity._core.random.generator import RRandom, draw_uniform
from rparity._models.neighbours.search import FUZZ, Candidates
from rparity.errors import InputError


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The `k` nearest neighbours of each query, plus those tied with the k-th.

    For query i, the first `counts[i]` entries of `rows[i]` are training row indices sorted by
    distance. The first `clear[i]` are nearer than the k-th by more than the tolerance `FUZZ`.
    """

    k: int
    rows: Array
    counts: Array
    clear: Array


def choose_voters(candidates: Candidates, k: int) -> Neighbours:
    """Select the `k` nearest neighbours; `k` must not exceed the k of the candidate search."""
    counts, clear = np.empty((2, len(candidates.counts)), np.int64)
    rows = np.empty_like(candidates.rows)
    kernel = _select_neighbours.select_implementation(int(candidates.counts.sum()) * (k + 5))
    kernel(candidates.rows, candidates.distances, candidates.counts, k, rows, counts, clear)
    return Neighbours(k, rows[:, : counts.max()].copy(), counts, clear)


def count_votes(
    voters: Neighbours, classes: Array, rng: RRandom, least: int = 0, use_all: bool = True
) -> tuple[Array, Array]:
    """Return each query's majority class and that class's proportion of the votes.

    The class is -1 if it has fewer than `least` votes. `classes` holds the 0-based class codes of
    the training rows. Queries consume random numbers from `rng` in row order.
    """
    neighbour_classes = np.asarray(classes, np.int64)[voters.rows]
    # Class codes above the largest code with a vote consume no random numbers, so `counts` omits
    # them.
    counts = np.empty(neighbour_classes.max() + 1, np.int64)
    predicted_classes, proportions = (
        np.empty(len(neighbour_classes), np.int64),
        np.empty(len(neighbour_classes)),
    )
    count = _count_votes.select_implementation(
        neighbour_classes.size + 8 * len(neighbour_classes) * len(counts)
    )
    rules = voters.k, least, use_all
    count(
        rng.state,
        neighbour_classes,
        voters.counts,
        voters.clear,
        *rules,
        counts,
        predicted_classes,
        proportions,
    )
    return predicted_classes, proportions


@compile_kernel
def _select_neighbours(
    rows: Array, distances: Array, result: Array, k: int, kept: Array, counts: Array, clear: Array
) -> None:
    """Write each query's neighbours to `kept`, sorted by distance.

    As in R, the buffer has capacity 2k - 1, and grows by one whenever a row that exactly ties with
    the k-th would be evicted.

    A row that ties only within the tolerance is evicted.
    """
    ranked = np.empty(rows.shape[1])
    for query in range(len(rows)):
        size, capacity = 0, 2 * k - 1
        for candidate in range(result[query]):
            distance = distances[query, candidate]
            if size >= k and distance > ranked[k - 1] * (1 + FUZZ):
                continue
            index = size
            while index > 0 and ranked[index - 1] > distance:
                ranked[index], kept[query, index] = ranked[index - 1], kept[query, index - 1]
                index -= 1
            ranked[index], kept[query, index] = distance, rows[query, candidate]
            size += 1
            while size > k and ranked[size - 1] > ranked[k - 1] * (1 + FUZZ):
                size -= 1
            if size > capacity:
                if ranked[size - 1] == ranked[k - 1]:
                    capacity += 1
                size = capacity
        nearer = 0
        while ranked[nearer] < ranked[k - 1] * (1 - FUZZ):
            nearer += 1
        counts[query], clear[query] = size, nearer
        for unused in range(size, kept.shape[1]):
            kept[query, unused] = 0


@compile_subroutine
def _sample_tied(state: Array, neighbour_classes: Array, count: int, clear: int, k: int) -> None:
    """Reservoir-sample the tied neighbours into the first `k` entries of `neighbour_classes`.

    Two deviations of R from reservoir sampling are reproduced: R does not sample when `free_slots`
    is 1, and it adds `clear` twice to the replacement index, so some replacements have no effect.
    """
    free_slots = k - clear
    if free_slots == 1:
        return
    for voter in range(k, count):
        if (voter + 1 - clear) * draw_uniform(state) < free_slots:
            slot_index = 2 * clear + int(draw_uniform(state) * free_slots)
            if slot_index < k:
                neighbour_classes[slot_index] = neighbour_classes[voter]


@compile_kernel
def _count_votes(
    state: Array,
    neighbour_classes: Array,
    counts: Array,
    clear: Array,
    k: int,
    least: int,
    use_all: bool,
    vote_counts: Array,
    winners: Array,
    shares: Array,
) -> None:
    for query in range(len(neighbour_classes)):
        voter_count = counts[query]
        if not use_all:
            _sample_tied(state, neighbour_classes[query], voter_count, clear[query], k)
            voter_count = k
        for group in range(len(vote_counts)):
            vote_counts[group] = 0
        for voter in range(voter_count):
            vote_counts[neighbour_classes[query, voter]] += 1
        # Each neighbour beyond `k` raises the required vote count by one. Each tie with the running
        # maximum consumes one random number.
        max_votes = least - 1 + voter_count - k if least > 0 else 0
        best_class, tied = -1, 1
        for group in range(len(vote_counts)):
            if vote_counts[group] > max_votes:
                best_class, max_votes, tied = group, vote_counts[group], 1
            elif vote_counts[group] == max_votes and max_votes >= least:
                tied += 1
                if tied * draw_uniform(state) < 1.0:
                    best_class = group
        winners[query], shares[query] = best_class, max_votes / voter_count


def check_neighbour_count(k: Any, patterns: int) -> int:
    requested = as_number(k, "k")
    if requested > patterns:
        warn(f"k = {requested:.0f} exceeds number {patterns} of patterns")
        requested = patterns
    if requested < 1:
        raise InputError(f"k = {requested:g} must be at least 1")
    return int(requested)
