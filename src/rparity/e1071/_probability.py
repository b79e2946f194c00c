"""Probabilities from decision values: Platt's sigmoid for each pair, then pairwise coupling."""

import math

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.random.generator import RRandom
from rparity.e1071._resampling import draw_folds, train_per_fold
from rparity.e1071._solver import Machine, Settings, list_class_pairs

_FOLDS = 5
_MIN_PROBABILITY = 1e-7


def calibrate_sigmoids(x: Array, y: Array, machine: Machine, rng: RRandom) -> Array:
    """Fit a Platt sigmoid to the cross-validated decision values of each class pair.

    Return the slopes in row 0 and the intercepts in row 1.
    """
    sigmoids = []
    for pair in machine.pairs:
        labels = machine.labels[list(pair)]
        rows = np.concatenate([np.flatnonzero(y == label) for label in labels])
        folds, decisions = draw_folds(len(rows), _FOLDS, rng), np.empty(len(rows))
        machines = train_per_fold(folds, x[rows], y[rows], machine.settings, labels)
        for fold, other in zip(folds, machines, strict=True):
            if len(other.labels) == 2:
                decisions[fold] = other.compute_decision_values(x[rows[fold]])[:, 0]
            else:
                decisions[fold] = 1 if other.labels[0] == labels[0] else -1
        sigmoids.append(_fit_platt_sigmoid(decisions, y[rows] == labels[0]))
    return np.array(sigmoids).T


def estimate_laplace_scale(x: Array, y: Array, settings: Settings, rng: RRandom) -> float:
    """Return the mean absolute cross-validated residual, excluding outliers.

    An outlier exceeds five standard deviations of the fitted Laplace distribution.
    """
    folds = draw_folds(len(x), _FOLDS, rng)
    pairs = zip(folds, train_per_fold(folds, x, y, settings), strict=True)
    sizes = np.abs(np.concatenate([y[fold] - machine.predict(x[fold]) for fold, machine in pairs]))
    return float(sizes[sizes <= 5 * math.sqrt(2) * sizes.mean()].mean())


def compute_class_probabilities(decisions: Array, sigmoids: Array, classes: int) -> Array:
    """Return the class probabilities, with columns in the order of `Machine.labels`."""
    pair_probabilities = _evaluate_sigmoid(decisions * sigmoids[0] + sigmoids[1])
    pair_probabilities = pair_probabilities.clip(_MIN_PROBABILITY, 1 - _MIN_PROBABILITY)
    if classes == 2:
        return np.hstack([pair_probabilities, 1 - pair_probabilities])
    first, second = np.array(list_class_pairs(classes)).T
    pairwise_matrix = np.zeros((len(pair_probabilities), classes, classes))
    pairwise_matrix[:, first, second], pairwise_matrix[:, second, first] = (
        pair_probabilities,
        1 - pair_probabilities,
    )
    return _couple_pairwise_probabilities(pairwise_matrix)


def _evaluate_sigmoid(scores: Array) -> Array:
    return np.asarray(np.exp(-np.logaddexp(0, scores)))


def _fit_platt_sigmoid(decisions: Array, positive: Array) -> Array:
    """Return the slope and intercept of Platt's sigmoid for `decisions`.

    This is Newton's method with backtracking (Lin, Lin and Weng, 2007) and libsvm's stopping
    criteria.
    """
    positives, negatives = positive.sum(), (~positive).sum()
    targets = np.where(positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    design = np.column_stack([decisions, np.ones(len(decisions))])

    def compute_loss(sigmoid: Array) -> float:
        scores = design @ sigmoid
        return float(targets @ scores + np.logaddexp(0, -scores).sum())

    sigmoid = np.array([0, math.log((negatives + 1) / (positives + 1))])
    for _ in range(100):
        scores = design @ sigmoid
        gradient = (targets - _evaluate_sigmoid(scores)) @ design
        if (np.abs(gradient) < 1e-5).all():
            break
        (a, b), (_, c) = (
            design.T * (_evaluate_sigmoid(scores) * _evaluate_sigmoid(-scores)) @ design
        )
        a, c = a + 1e-12, c + 1e-12
        newton = np.array([[-c, b], [b, -a]]) @ gradient / (a * c - b * b)
        current, decrease = compute_loss(sigmoid), 1e-4 * gradient @ newton
        steps = (0.5**halvings for halvings in range(34))
        step = next(
            (s for s in steps if compute_loss(sigmoid + s * newton) < current + s * decrease), 0
        )
        if not step:
            break
        sigmoid = sigmoid + step * newton
    return sigmoid


def _couple_pairwise_probabilities(beats: Array) -> Array:
    """Combine the pairwise probabilities `beats` into class probabilities.

    This is the second method of Wu, Lin and Weng (2004), which minimises p'Qp one class at a time.
    Each row stops iterating once it meets libsvm's tolerance, `0.005 / classes`.
    """
    count, classes, _ = beats.shape
    q = -beats * beats.transpose(0, 2, 1)
    q[:, range(classes), range(classes)] = (beats**2).sum(axis=1)
    proportions, active_rows = np.full((count, classes), 1 / classes), np.arange(count)

    def compute_imbalance(q: Array, p: Array) -> Array:
        q_times_p = np.einsum("rij,rj->ri", q, p)
        return np.asarray((p * q_times_p).sum(axis=1, keepdims=True) - q_times_p)

    for _ in range(max(100, classes)):
        unconverged = (
            np.abs(compute_imbalance(q, proportions[active_rows])).max(axis=1) >= 0.005 / classes
        )
        active_rows, q = active_rows[unconverged], q[unconverged]
        if not len(active_rows):
            break
        p = proportions[active_rows]
        for group in range(classes):
            change = compute_imbalance(q, p)[:, group] / q[:, group, group]
            p[:, group] += change
            p /= 1 + change[:, None]
        proportions[active_rows] = p
    return proportions
