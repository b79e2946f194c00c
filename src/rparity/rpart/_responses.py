"""The response of a tree, with the priors and losses of a classification."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rparity._core.conditions import match_arg
from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_factor, as_matrix, as_numbers, is_text
from rparity._core.numerics.arithmetic import compute_r_sum
from rparity._core.numerics.extended import sum_by_group
from rparity._formula import ModelFrame
from rparity._formula.values import find_missing_rows
from rparity.errors import FitError, InputError, LimitError, UnsupportedError
from rparity.rpart._structures import GINI, INFORMATION, SQUARES

MAX_CLASSES = 5_000


@dataclass(frozen=True, eq=False)
class Response:
    """The response of a tree and its split criterion.

    `y` holds numeric values or 1-based class codes, as in R. `levels`, `totals`, `prior` and `loss`
    are empty for a regression. `totals`, `prior` and `loss` end at the last observed class;
    `levels` may include trailing unused levels.
    """

    y: Array
    criterion: int
    levels: tuple[str, ...]
    totals: Array
    prior: Array
    loss: Array

    @property
    def method(self) -> str:
        return "anova" if self.criterion == SQUARES else "class"

    def compute_class_weights(self, weights: Array) -> tuple[Array, Array]:
        """Return the weight of one row of each class in a split and in a risk.

        By default both are 1 up to rounding, which decides ties, so the sums follow R's order.
        """
        if self.criterion == SQUARES:
            return self.prior, self.prior
        frequencies = np.bincount(self.y - 1, weights) / weights.cumsum()[-1]
        expected = self.loss * self.prior[:, None]
        altered, occurs = expected.cumsum(axis=1)[:, -1], frequencies > 0
        return (
            np.where(occurs, altered / (expected.cumsum()[-1] * frequencies), altered),
            np.where(occurs, self.prior / frequencies, self.prior),
        )


def read_response(frame: ModelFrame, weights: Array, method: Any, parms: Any) -> Response:
    value, name = frame.response, frame.terms.variable_names[0]
    if isinstance(value, Matrix) and value.values.shape[1] == 1 and method is not None:
        value = value.values[:, 0]
    if method is None:
        categorical = isinstance(value, Factor) or is_text(value)
        method = "class" if categorical else "poisson" if isinstance(value, Matrix) else "anova"
    if isinstance(method, Mapping):
        raise UnsupportedError("user-written split methods are not supported")
    method = match_arg(method, ("anova", "poisson", "class", "exp"), "method")
    if method in ("poisson", "exp"):
        raise UnsupportedError(f"method '{method}' is not supported; 'anova' and 'class' are")
    if isinstance(value, Matrix):
        raise InputError(f"method '{method}' needs a response of one column, unlike '{name}'")
    if (missing := find_missing_rows(value)).any():
        raise InputError(f"'{name}' is missing in row {frame.rows[int(missing.argmax())]}")
    if method == "class":
        if frame.offset is not None:
            raise InputError("No offset allowed in classification models")
        return _read_classes(as_factor(value, name), name, weights, parms)
    y = value.codes + 1.0 if isinstance(value, Factor) else as_numbers(value, name)
    y = y - (0.0 if frame.offset is None else frame.offset)
    return Response(y, SQUARES, (), np.empty(0), np.empty(0), np.empty((0, 0)))


def _read_classes(factor: Factor, name: str, weights: Array, parms: Any) -> Response:
    count = int(factor.codes.max()) + 1
    if count == 1:
        raise FitError(f"'{name}' has only the class '{factor.levels[0]}'; a tree needs two")
    if count > MAX_CLASSES:
        raise LimitError(f"'{name}' has {count:,} classes, and the limit is {MAX_CLASSES:,}")
    totals = sum_by_group(weights, factor.codes, count).astype(float)
    argument = _read_named_parms(parms)
    rule = match_arg(argument.get("split", "gini"), ("gini", "information"), "split")
    return Response(
        y=factor.codes + 1,
        criterion=GINI if rule == "gini" else INFORMATION,
        levels=factor.levels,
        totals=totals,
        prior=_read_prior(argument["prior"], count)
        if "prior" in argument
        else totals / compute_r_sum(totals),
        loss=_read_loss(argument["loss"], count) if "loss" in argument else 1 - np.eye(count),
    )


def _read_named_parms(parms: Any) -> dict[str, Any]:
    if not isinstance(parms, Mapping | None):
        raise InputError(f"Parameter argument must be a list: give 'parms' a dict, not {parms!r}")
    names = ("prior", "loss", "split")
    return {match_arg(n, names, "parms"): v for n, v in (parms or {}).items() if v is not None}


def _read_prior(argument: Any, count: int) -> Array:
    prior = as_numbers(argument, "prior").copy()
    if compute_r_sum(prior) != 1:
        raise InputError(f"Priors must sum to 1, not {compute_r_sum(prior)!r}")
    if (prior < 0).any():
        raise InputError("Priors must be >= 0")
    if len(prior) != count:
        raise InputError(f"Wrong length for priors: {len(prior)} for {count} classes")
    return prior


def _read_loss(argument: Any, count: int) -> Array:
    cells = as_matrix(argument, "loss").values
    if cells.size != count**2:
        raise InputError(f"Wrong length for loss matrix: {cells.size} cells for {count} classes")
    loss = cells.reshape(count, count, order="F").copy()
    if not np.isfinite(loss).all():
        raise InputError("Loss matrix has missing or infinite elements")
    if loss.diagonal().any():
        raise InputError("Loss matrix must have zero on diagonals")
    if (loss < 0).any():
        raise InputError("Loss matrix cannot have negative elements")
    if not loss.any(axis=1).all():
        raise InputError("Loss matrix has a row of zeros")
    return loss
