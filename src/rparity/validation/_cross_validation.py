"""Repeated k-fold cross-validation."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_count
from rparity._core.printing.progress import track_progress
from rparity._core.random.generator import Rng, resolve_rng
from rparity._models.folds import FoldPlan
from rparity.errors import InputError, UnsupportedError
from rparity.typing import FrameLike, MatrixLike, Variables, VectorLike
from rparity.validation._accuracies import Accuracies, score_predictions
from rparity.validation._classifiers import Classifier
from rparity.validation._sample import read_sample


def cross_validate(
    fit: Callable[..., object] | str,
    x: MatrixLike,
    y: VectorLike | FrameLike | None = None,
    *,
    folds: int = 10,
    repeats: int = 10,
    data: FrameLike | None = None,
    env: Variables | None = None,
    predict: Callable[[Any, Any], Any] | None = None,
    rng: Rng = None,
    **arguments: object,
) -> Accuracies:
    """Estimate a classifier's accuracy by repeated stratified cross-validation.

    Parameters
    ----------
    fit : Callable[..., object] or str
        `lda`, `qda`, `rpart`, `multinom`, `svm`, `random_forest`, `knn` or `glm` (binomial, with a
        threshold of 0.5), or its name. A custom function is called as `fit(x, y)` or `fit(formula,
        data)`, with `rng` if it has that parameter.
    x : MatrixLike
        The predictors, or a formula.
    y : VectorLike or FrameLike, optional
        The classes. After a formula, the data.
    folds : int, default 10
        The number of folds.
    repeats : int, default 10
        The number of repetitions.
    data : FrameLike, optional
        The variables of the formula.
    env : Variables, optional
        Variables that the formula uses from outside `data`. A dot never includes them.
    predict : Callable[[Any, Any], Any], optional
        A function of a model and new data that returns classes. By default, the model's `predict`
        method.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.
    **arguments : object
        Further arguments of `fit`. Weights and offsets are split with the rows.

    Returns
    -------
    Accuracies
        The accuracy of each repetition.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    It consumes the same draws, in the same order, as this R loop::

        for (j in 1:repeats) for (i in createFolds(y, folds))
          predict(fit(x[-i, ], y[-i], ...), x[i, ])

    As in R, numeric class labels produce different folds from the equivalent factor, and rows with
    a missing prediction are excluded. A long run shows a progress bar on a terminal.

    Examples
    --------
    >>> from rparity.datasets import penguins
    >>> from rparity.mass import lda
    >>> birds = penguins().dropna()
    >>> result = cross_validate(lda, "species ~ bill_length_mm + bill_depth_mm", birds, rng=1)
    >>> round(float(result.summary["Mean"]), 2), round(result.baseline, 2)
    (0.96, 0.36)
    """
    if "subset" in arguments:
        raise UnsupportedError("cross_validate() does not support 'subset': pass only those rows")
    if not (predict is None or callable(predict)):
        raise InputError(f"'predict' must be a function, not {type(predict).__name__}")
    sample, generator = read_sample(x, y, data, env), resolve_rng(rng)
    plan = FoldPlan(sample.response, as_count(folds, "folds", 2))
    classifier = Classifier(fit, sample, arguments, predict, generator)
    count, per_repeat = as_count(repeats, "repeats", 1), min(plan.k, len(sample))

    def iterate_predictions() -> Iterator[Array]:
        predicted = np.empty(len(sample), np.int64)
        for step in track_progress(
            range(count * per_repeat), f"Cross-validating {classifier.name}"
        ):
            repeat, fold = divmod(step, per_repeat)
            if not fold:
                numbers = plan.draw(generator)
            held_out = numbers == fold + 1
            if held_out.any():
                try:
                    result = classifier.classify(
                        np.flatnonzero(~held_out), np.flatnonzero(held_out)
                    )
                except Exception as error:
                    error.add_note(f"This was in fold {fold + 1} of repeat {repeat + 1}.")
                    raise
                predicted[held_out] = result
            if fold == per_repeat - 1:
                yield predicted

    return score_predictions(sample.classes, iterate_predictions())
