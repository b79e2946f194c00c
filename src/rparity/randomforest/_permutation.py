"""Permutation importance: the accuracy lost by permuting a variable in the out-of-bag rows."""

from typing import NamedTuple

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.nonallocating import compile_force_inline, compile_internal
from rparity.randomforest._bagging import draw_below
from rparity.randomforest._growth import Plan


class Losses(NamedTuple):
    """Accumulators of permutation importance over trees.

    `sums` and `squares` are indexed by variable and measure. `local` is indexed by variable and
    row, and is empty unless local importance is requested.
    """

    wanted: bool
    sums: Array
    squares: Array
    local: Array
    used: Array
    original: Array
    leaves: Array

    def compute_mean_and_error(self, ntree: int) -> tuple[Array, Array]:
        mean = self.sums / ntree
        return mean, np.sqrt((self.squares / ntree - mean * mean) / ntree)


def create_losses(x: Array, measures: int, plan: Plan) -> Losses:
    variables, count = x.shape
    return Losses(
        wanted=plan.importance,
        sums=np.zeros((variables, measures)),
        squares=np.zeros((variables, measures)),
        local=np.zeros((variables * plan.local_imp, count)),
        used=np.empty(variables, bool),
        original=np.empty(count),
        leaves=np.empty(count, np.uint32),
    )


@compile_internal
def mark_used(tree: Array, used: Array) -> None:
    for variable in range(len(used)):
        used[variable] = False
    for node in range(len(tree)):
        if tree[node].left:
            used[tree[node].variable] = True


@compile_force_inline
def copy_rows(source: Array, rows: Array, target: Array) -> None:
    for index in range(len(rows)):
        target[rows[index]] = source[rows[index]]


@compile_internal
def shuffle_rows(state: Array, values: Array, rows: Array) -> None:
    for remaining in range(len(rows), 0, -1):
        last, other = rows[remaining - 1], rows[draw_below(state, remaining)]
        values[last], values[other] = values[other], values[last]


@compile_force_inline
def add_loss(losses: Losses, variable: int, measure: int, loss: float) -> None:
    losses.sums[variable, measure] += loss
    losses.squares[variable, measure] += loss * loss
