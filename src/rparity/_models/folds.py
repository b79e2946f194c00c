"""Stratified assignment of rows to folds, as in caret."""

from typing import Any

import numpy as np

from rparity import base
from rparity._core.data.arrays import Array
from rparity._core.data.collation import sort_text
from rparity._core.data.factors import Factor, factorize
from rparity._core.data.inputs import as_count, as_factor, as_vector
from rparity._core.random.draws import sample_positions
from rparity._core.random.generator import RRandom
from rparity.errors import InputError


class FoldPlan:
    """The strata of `y`, computed once and reused by every call of `draw`."""

    def __init__(self, y: Any, k: int) -> None:
        self.k = as_count(k, "k", 1)
        vector = as_vector(y, "y")
        self.size = len(vector)
        if not self.size:
            raise InputError("'y' is empty")
        classes = make_strata(vector, min(max(self.size // self.k, 2), 5))
        self.members = get_stratum_indices(sort_levels(classes))

    def draw(self, rng: RRandom) -> Array:
        """Return a random 1-based fold number for each row, or 0 if its class is missing."""
        if self.k >= self.size:
            return np.arange(1, self.size + 1)
        numbers = np.zeros(self.size, np.int64)
        for rows in self.members:
            rounds, remainder = divmod(len(rows), self.k)
            folds = sample_positions(rng, self.k, remainder)
            if rounds:
                folds = np.concatenate([np.arange(rounds * self.k) % self.k, folds])
                folds = folds[sample_positions(rng, len(rows))]
            numbers[rows] = folds + 1
        return numbers


def get_fold_indices(numbers: Array, complement: bool = False) -> list[Array]:
    present = np.flatnonzero(np.bincount(numbers))
    return [np.flatnonzero((numbers == fold) != complement) for fold in present]


def is_numeric_vector(vector: Array | Factor) -> bool:
    return not isinstance(vector, Factor) and vector.dtype.kind in "iuf"


def make_strata(vector: Array | Factor, cuts: int) -> Factor:
    if not is_numeric_vector(vector):
        return vector if isinstance(vector, Factor) else factorize(vector)
    assert not isinstance(vector, Factor)
    breaks = np.unique(base.quantile(vector, np.arange(cuts) * (1 / (cuts - 1)), names=False))
    return as_factor(base.cut(vector, breaks, include_lowest=True), "y")


def sort_levels(classes: Factor) -> Factor:
    """Sort the levels as text, as caret does regardless of the factor's order."""
    return classes.replace_levels(tuple(sort_text(classes.drop_unused().levels)))


def get_stratum_indices(classes: Factor) -> list[Array]:
    order = np.argsort(classes.codes, kind="stable")[np.count_nonzero(classes.missing) :]
    return np.split(order, np.cumsum(classes.count_levels())[:-1])
