"""Cross-validation with libsvm's fold assignment and R's random number generator."""

from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.threads import map_threaded
from rparity._core.random.generator import RRandom
from rparity.e1071._solver import Machine, Settings, train_machine

# The row count above which folds run in parallel threads.
_THREADED_ROWS = 300


def draw_folds(count: int, folds: int, rng: RRandom) -> list[Array]:
    """Return the rows of each non-empty fold, after a shuffle that consumes one draw per row."""
    order = list(range(count))
    offsets = (rng.uniform(count) * np.arange(count, 0, -1)).astype(int)
    for index, offset in enumerate(offsets.tolist()):
        order[index], order[index + offset] = order[index + offset], order[index]
    cuts = np.arange(1, folds) * count // folds
    return [rows for rows in np.split(np.array(order), cuts) if len(rows)]


def train_per_fold(
    folds: list[Array], x: Array, y: Array, settings: Settings, labels: Array | None = None
) -> list[Machine]:
    """Train one SVM per fold on the other folds. `labels` fixes the class order."""

    def train_excluding_fold(fold: int) -> Machine:
        rows = np.concatenate(folds[:fold] + folds[fold + 1 :])
        present = None if labels is None else labels[np.isin(labels, y[rows])]
        return train_machine(x[rows], y[rows], settings, present)

    if len(x) > _THREADED_ROWS:
        return map_threaded(train_excluding_fold, range(len(folds)), "svm")
    return [train_excluding_fold(fold) for fold in range(len(folds))]


def cross_validate(
    x: Array, y: Array, settings: Settings, count: int, probability: bool, rng: RRandom
) -> dict[str, Any]:
    """Cross-validate with `count` folds, and return the per-fold and overall scores.

    The scores are accuracies in percent or, for a regression, mean squared errors and the squared
    correlation.
    """
    folds = draw_folds(len(x), count, rng)
    machines = train_per_fold(folds, x, y, settings)
    if probability:
        # R also calibrates each fold's SVM. Only the consumed draws affect the result.
        for machine, fold in zip(machines, folds, strict=True):
            rng.uniform(
                (len(x) - len(fold)) * (len(machine.labels) - 1 if len(machine.labels) else 1)
            )
    predicted = [machine.predict(x[fold]) for machine, fold in zip(machines, folds, strict=True)]
    actual, observed = np.concatenate(predicted), y[np.concatenate(folds)]
    sizes = np.array([len(fold) for fold in folds])
    scores = (actual - observed) ** 2 if settings.regresses else 100.0 * (actual == observed)
    by_fold, overall = np.add.reduceat(scores, sizes.cumsum() - sizes) / sizes, float(scores.mean())
    if not settings.regresses:
        return {"accuracies": by_fold, "tot_accuracy": overall}
    actual, observed = actual - actual.mean(), observed - observed.mean()
    correlation = float((actual @ observed) ** 2 / (actual @ actual) / (observed @ observed))
    return {"mse": by_fold, "tot_mse": overall, "scorrcoeff": correlation}
