"""Training with scikit-learn's libsvm under e1071's class order, and the decision values."""

import functools
import itertools
import operator
from dataclasses import dataclass

import numpy as np

from rparity._compat.sklearn_internals import fit_libsvm
from rparity._core.data.arrays import Array
from rparity._core.interruption import run_in_process, run_in_thread
from rparity._core.jit.kernels import compile_kernel
from rparity._core.jit.threads import map_threaded, split_range
from rparity.e1071._kernels import RADIAL, apply_kernel, compute_gram_matrix, sum_over_columns
from rparity.errors import FitError

TYPES = (
    "C-classification",
    "nu-classification",
    "one-classification",
    "eps-regression",
    "nu-regression",
)
C_CLASSIFICATION, NU_CLASSIFICATION, ONE_CLASS, EPS_REGRESSION, NU_REGRESSION = range(5)
_SOLVER_KERNELS = ("linear", "poly", "rbf", "sigmoid")
# scikit-learn's kernels use BLAS and differ from R's in the last bit, which can change the solver's
# iterations. The kernel matrix is therefore precomputed if it fits in 200 MB.
_MAX_TABULATED_ROWS = 5_000
# The threshold on row count times `cost` for running the solver in a thread. Below it, thread
# startup would take a large fraction of the solver's time.
_MIN_INTERRUPTIBLE_WORK = 500
_NONE = np.empty(0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Settings:
    """The solver parameters.

    `type` and `kernel` are indices into TYPES and KERNELS. `class_weights` is indexed by class
    code.
    """

    type: int
    kernel: int
    degree: int
    gamma: float
    coef0: float
    cost: float
    nu: float
    epsilon: float
    tolerance: float
    cachesize: float
    shrinking: bool
    class_weights: Array | None

    @property
    def classifies(self) -> bool:
        return self.type < ONE_CLASS

    @property
    def kernel_parameters(self) -> tuple[int, int, float, float]:
        return self.kernel, self.degree, self.gamma, self.coef0

    @property
    def regresses(self) -> bool:
        return self.type > ONE_CLASS


@dataclass(frozen=True, eq=False)
class Machine:
    """A trained SVM.

    `vectors` holds the support vectors, which are the training rows at `index`. They are grouped by
    class in the order of `labels`, and `counts` holds the group sizes. For regression and novelty
    detection, `labels` is empty and each row has one decision value.
    """

    settings: Settings
    labels: Array
    counts: Array
    index: Array
    vectors: Array
    coefs: Array
    rho: Array

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list_class_pairs(len(self.labels))

    def compute_decision_values(self, x: Array) -> Array:
        """Return one column of decision values per class pair; positive favours the first class."""
        settings, out = self.settings, np.empty((len(x), len(self.rho)))
        counts = self.counts.tolist() if settings.classifies else [len(self.index), 0]
        edges = np.array([0, *itertools.accumulate(counts)])
        model = np.ascontiguousarray(self.vectors.T), self.coefs, edges, self.rho
        x, work = np.require(x, float, ["C", "W"]), self.vectors.size + 10 * len(self.index) + 1
        decide = _fill_decision_values.select_implementation(len(x) * work)
        map_threaded(
            lambda span: decide(
                x[slice(*span)], *model, *settings.kernel_parameters, out[slice(*span)]
            ),
            split_range(len(x), 4_000_000 // work),
            "svm",
        )
        return out

    def compute_outcomes(self, decisions: Array) -> Array:
        """Convert `decisions` to class codes, regression values or novelty-detection flags.

        The class is the majority vote, with ties resolved to the earliest class in `labels`.
        """
        if self.settings.regresses:
            return decisions[:, 0]
        if not self.settings.classifies:
            return decisions[:, 0] > 0
        votes = np.zeros((len(self.labels), len(decisions)), int)
        for (first, second), won in zip(self.pairs, decisions.T > 0, strict=True):
            votes[first] += won
            votes[second] += ~won
        predicted_classes: Array = self.labels[votes.argmax(axis=0)]
        return predicted_classes

    def predict(self, x: Array) -> Array:
        return self.compute_outcomes(self.compute_decision_values(x))


def list_class_pairs(count: int) -> list[tuple[int, int]]:
    return [(first, second) for first in range(count) for second in range(first + 1, count)]


def get_order_of_appearance(codes: Array) -> Array:
    return np.array(list(dict.fromkeys(codes.tolist())), np.int64)


def train_machine(x: Array, y: Array, settings: Settings, labels: Array | None = None) -> Machine:
    """Train an SVM on `x` and `y`, which holds class codes or numeric responses.

    Classes are ordered by `labels` if it is given, and otherwise by first appearance in `y`.
    """
    weights = _NONE
    if settings.classifies:
        labels = get_order_of_appearance(y) if labels is None else labels
        if len(labels) == 1:
            empty_index = np.empty(0, np.int64)
            return Machine(
                settings, labels, labels * 0, empty_index, x[:0], np.empty((0, 0)), _NONE
            )
        # scikit-learn sorts the classes, so they are renumbered in the required order.
        indices = np.empty(labels.max() + 1)
        indices[labels] = np.arange(len(labels))
        y = indices[y]
        weights = _NONE if settings.class_weights is None else settings.class_weights[labels]
    x, tabulated = np.require(x, float, ["C", "W"]), len(x) <= _MAX_TABULATED_ROWS
    solve = functools.partial(
        fit_libsvm,
        compute_gram_matrix(x, *settings.kernel_parameters) if tabulated else x,
        np.ascontiguousarray(y, float),
        svm_type=settings.type,
        kernel="precomputed" if tabulated else _SOLVER_KERNELS[settings.kernel],
        degree=settings.degree,
        gamma=settings.gamma,
        coef0=settings.coef0,
        tol=settings.tolerance,
        C=settings.cost,
        nu=settings.nu,
        epsilon=settings.epsilon,
        class_weight=weights,
        shrinking=settings.shrinking,
        cache_size=settings.cachesize,
        max_iter=min(max(10_000_000, 100 * len(x)), 2**31 - 1),  # e1071's limit
    )
    may_be_slow = len(x) * max(settings.cost, 1) > _MIN_INTERRUPTIBLE_WORK
    run = run_in_process if not tabulated else run_in_thread if may_be_slow else operator.call
    try:
        index, _, counts, coefs, intercepts, *_ = run(solve)
    except ValueError as error:
        raise FitError(f"{error}!") from None
    if not (np.isfinite(coefs).all() and np.isfinite(intercepts).all()):
        raise FitError("NA/NaN/Inf in the solution: rescale the data, or change nu or the kernel")
    classes = np.empty(0, np.int64) if labels is None else labels
    return Machine(
        settings, classes, counts.astype(np.int64), index.astype(int), x[index], coefs, -intercepts
    )


@compile_kernel
def _fill_decision_values(
    x: Array,
    columns: Array,
    coefs: Array,
    edges: Array,
    rho: Array,
    shape: int,
    degree: int,
    gamma: float,
    coef0: float,
    out: Array,
) -> None:
    """Compute decision values.

    The support vectors of class c are `edges[c]:edges[c + 1]`. Sums follow libsvm's order.
    """
    similarity = np.empty(columns.shape[1])
    for row in range(len(x)):
        sum_over_columns(x[row], columns, shape == RADIAL, similarity)
        apply_kernel(similarity, shape, degree, gamma, coef0)
        pair = 0
        for first in range(len(edges) - 1):
            for second in range(first + 1, len(edges) - 1):
                total = 0.0
                for vector in range(edges[first], edges[first + 1]):
                    total += coefs[second - 1, vector] * similarity[vector]
                for vector in range(edges[second], edges[second + 1]):
                    total += coefs[first, vector] * similarity[vector]
                out[row, pair] = total - rho[pair]
                pair += 1
