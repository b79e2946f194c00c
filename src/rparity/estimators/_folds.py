"""caret's folds, as a scikit-learn splitter."""

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils.validation import check_consistent_length

from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_count, as_factor, as_vector
from rparity._core.random.generator import RRandom
from rparity._formula.values import find_missing_rows
from rparity._models.folds import FoldPlan, get_fold_indices
from rparity.errors import InputError
from rparity.estimators._base import resolve_random_state
from rparity.typing import MatrixLike, VectorLike


class CaretFolds(BaseCrossValidator):  # type: ignore[misc]
    """The folds of `createFolds(y, k)`, or of `createMultiFolds(y, k, times)`.

    As in caret, a numeric `y` is stratified by quantile; `factor=True` treats it as class labels,
    as `createFolds(factor(y))` does. Very small classes can result in fewer than `k` folds.

    Parameters
    ----------
    k : int
        The number of folds.
    times : int
        The number of repetitions.
    factor : bool
        Whether to treat a numeric `y` as class labels.
    random_state : object
        A seed, an `RRandom` or a NumPy `RandomState`. None uses the shared generator.

    Examples
    --------
    >>> folds = CaretFolds(2, random_state=1).split(range(4), list("aabb"))
    >>> [test.tolist() for train, test in folds]
    [[0, 2], [1, 3]]
    """

    def __init__(
        self, k: int = 10, times: int = 1, *, factor: bool = False, random_state: object = None
    ) -> None:
        self.k = k
        self.times = times
        self.factor = factor
        self.random_state = random_state

    def split(
        self, X: MatrixLike, y: VectorLike | None = None, groups: VectorLike | None = None
    ) -> Iterator[tuple[Array, Array]]:
        """Return an iterator over the training and test indices of each fold.

        All folds are drawn before any model is fitted.

        Parameters
        ----------
        X : MatrixLike
            The predictors.
        y : VectorLike, optional
            The response.
        groups : VectorLike, optional
            Ignored.

        Returns
        -------
        Iterator[tuple[ndarray, ndarray]]
            The training and test indices of each fold.

        Examples
        --------
        >>> from rparity.estimators import CaretFolds
        >>> fit = CaretFolds(2, random_state=1)
        >>> result = fit.split(range(4), list("aabb"))
        """
        check_consistent_length(X, y)
        rounds = self._draw_folds(y, resolve_random_state(self.random_state))
        return (
            pair
            for numbers in rounds
            for pair in zip(get_fold_indices(numbers, True), get_fold_indices(numbers), strict=True)
        )

    def get_n_splits(
        self,
        X: MatrixLike | None = None,
        y: VectorLike | None = None,
        groups: VectorLike | None = None,
    ) -> int:
        """Return the fold count of the next `split` call, or its upper bound if `y` is None.

        Parameters
        ----------
        X : MatrixLike, optional
            The predictors.
        y : VectorLike, optional
            The response.
        groups : VectorLike, optional
            Ignored.

        Returns
        -------
        int
            The number of folds.

        Examples
        --------
        >>> from rparity.estimators import CaretFolds
        >>> fit = CaretFolds(2, random_state=1)
        >>> result = fit.get_n_splits()
        """
        if y is None:
            return as_count(self.k, "k", 2) * as_count(self.times, "times", 1)
        lookahead = resolve_random_state(copy.deepcopy(self.random_state)).copy()
        return sum(len(np.unique(numbers)) for numbers in self._draw_folds(y, lookahead))

    def _draw_folds(self, y: Any, rng: RRandom) -> list[Array]:
        vector = as_factor(y, "y") if self.factor else as_vector(y, "y")
        if (missing_mask := find_missing_rows(vector)).any():
            raise InputError(f"'y' is missing at position {missing_mask.argmax()}")
        plan = FoldPlan(vector, as_count(self.k, "k", 2))
        return [plan.draw(rng) for _ in range(as_count(self.times, "times", 1))]
