"""Selection of the maximum score with randomForest's tie-breaking draws.

Every score that is at least the running maximum consumes a draw. A new maximum counts as a tie with
itself, so the first equal score replaces it with probability 1/3. The draw for a new maximum has no
effect, so loops count these draws and skip them in one call.
"""

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.nonallocating import (
    ONE,
    ZERO,
    compile_entry_point,
    compile_force_inline,
    compile_internal,
)
from rparity._core.random.generator import draw_uniform

# Threshold for the division-free screening of cuts. A cut that scores below this fraction of the
# best score cannot become the maximum through rounding error.
NEARLY = 1 - 1e-9


@compile_force_inline
def skip_draws(state: Array, count: int) -> None:
    words = len(state) - 1  # the last word is the position in the state
    while state[words] + count > words:
        count -= words - state[words] + 1
        state[words] = words
        draw_uniform(state)
    state[words] += count


@compile_internal
def break_tie(state: Array, unused: int, ties: int, single_precision: bool) -> tuple[bool, int]:
    """Return whether an equal score replaces the maximum, and the updated `ties` count.

    `ties` starts at 1.
    """
    skip_draws(state, unused)
    ties = 3 if unused else ties + 1
    probability = float(np.float32(1 / ties)) if single_precision else 1 / ties
    return draw_uniform(state) < probability, ties


@compile_internal
def _resolve_tie(state: Array, scores: Array, single_precision: bool) -> int:
    best_class, best, unused, ties = 0, 0.0, ZERO, ONE
    for candidate in range(len(scores)):
        if scores[candidate] > best:
            best_class, best, unused = candidate, scores[candidate], unused + 1
        elif scores[candidate] == best:
            wins, ties = break_tie(state, unused, ties, single_precision)
            best_class, unused = candidate if wins else best_class, ZERO
    return best_class


@compile_force_inline
def draw_winner(state: Array, scores: Array, single_precision: bool) -> int:
    best_class = last_equal = unused = 0
    best = 0.0
    for candidate in range(len(scores)):
        score = scores[candidate]
        unused += score >= best
        best_class = max(best_class, candidate * (score > best))
        last_equal = max(last_equal, candidate * (score == best))
        best = max(best, score)
    if last_equal > best_class:
        return _resolve_tie(state, scores, single_precision)
    skip_draws(state, unused)
    return best_class


@compile_entry_point
def select_majority_class(
    state: Array, votes: Array, voters: Array, cutoff: Array, scores: Array, winners: Array
) -> None:
    """Write the class with the highest ratio of vote proportion to `cutoff` to `winners`.

    Rows whose `voters` count is 0 are skipped.
    """
    for row in range(len(votes)):
        if voters[row]:
            for candidate in range(len(cutoff)):
                scores[candidate] = votes[row, candidate] / voters[row] / cutoff[candidate]
            winners[row] = draw_winner(state, scores, False)
