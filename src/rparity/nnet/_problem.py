"""Conversion of a formula's variables to the arrays of the likelihood."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_factor, require_finite
from rparity._core.limits import check_memory
from rparity._formula import Design, ModelFrame, Terms, parse_terms
from rparity._formula.evaluation import Scope
from rparity._formula.values import to_numbers
from rparity.errors import InputError
from rparity.nnet._likelihood import Problem

NOT_FINITE = "NA/NaN/Inf in foreign function call"


@dataclass(frozen=True)
class Layout:
    """The structure of the response and the offsets.

    `classes` holds the factor levels, or the column names of a count matrix if `counts` is true.

    `offsets` are the indices of the offsets among the formula's variables.
    """

    classes: tuple[str, ...]
    counts: bool
    offsets: tuple[int, ...]

    @property
    def logistic(self) -> bool:
        return len(self.classes) == 2 and not self.counts


def split_terms_and_offsets(
    formula: str, data: Any, env: Mapping[str, Any] | None
) -> tuple[str | Terms, tuple[int, ...]]:
    """Separate the offsets from the terms.

    They can be matrices, so the model frame holds them as ordinary variables.
    """
    if not isinstance(formula, str) or "offset" not in formula:
        return formula, ()
    terms = parse_terms(formula, Scope(data, env).columns)
    return dataclasses.replace(terms, offsets=()), terms.offsets


def build_problem(
    frame: ModelFrame, design: Design, offsets: tuple[int, ...], decay: float
) -> tuple[Problem, Layout]:
    weights = np.ones(len(frame)) if frame.weights is None else frame.weights
    response = frame.response
    if isinstance(response, Matrix) and response.values.shape[1] > 1:
        classes = response.columns or tuple(str(n + 1) for n in range(response.values.shape[1]))
        layout = Layout(classes, True, offsets)
        targets, sizes = _compute_class_proportions(Matrix(response.values, frame.rows, classes))
        observed = np.tile(np.arange(len(classes)), (len(frame), 1))
        weights, totals = weights * sizes, targets.cumsum(axis=0)[-1]
    else:
        factor = _read_classes(response, frame.terms.variable_names[0])
        layout = Layout(factor.levels, False, offsets)
        check_memory(4 * len(frame) * len(factor.levels), f"{len(factor.levels):,} classes")
        observed = factor.codes.astype(np.int64).reshape(-1, 1)
        targets = (factor.codes == np.arange(len(factor.levels))[:, None]).astype(float)
        totals = np.ones(len(frame))
    if not design.columns:
        raise InputError("no weights to fit: the formula has no terms and no intercept")
    if not (usable := (weights >= 0) & (weights < np.inf)).all():
        row = frame.rows[int(usable.argmin())]
        raise InputError(f"invalid weights vector: negative, missing or infinite in row {row}")
    columns, shifts = get_predictors(frame, design, layout)
    problem = Problem(columns, shifts, targets, totals, observed, weights, decay, layout.logistic)
    return problem, layout


def get_predictors(frame: ModelFrame, design: Design, layout: Layout) -> tuple[Array, Array]:
    """Return the transposed design matrix and the offsets, with one offset row per class."""
    if not np.isfinite(design.values.sum()):
        message = f"missing values in 'x', or infinite ones ({NOT_FINITE})"
        require_finite(Matrix(design.values, frame.rows, design.columns), message)
    shifts = np.zeros((len(layout.classes) if layout.offsets else 0, len(frame)))
    for index in layout.offsets:
        name, offset = frame.terms.variable_names[index], to_numbers(frame.values[index])
        offset = offset[:, None] if offset.ndim == 1 else offset
        if offset.shape[1] != (expected := 1 if layout.logistic else len(layout.classes)):
            raise InputError(f"ncol(offset) is wrong: {name} needs {expected}, one for each output")
        require_finite(Matrix(offset, frame.rows), f"{NOT_FINITE} in {name}")
        shifts[-expected:] += offset.T
    return np.ascontiguousarray(design.values.T), shifts


def _read_classes(response: Any, name: str) -> Factor:
    factor = as_factor(response.values if isinstance(response, Matrix) else response, name)
    if factor.missing.any():
        raise InputError(f"missing values in 'y': '{name}' at {factor.missing.argmax()}")
    counts = factor.count_levels()
    if not counts.all():
        empty = [f"'{level}'" for level, n in zip(factor.levels, counts, strict=True) if not n]
        names = " ".join(empty)
        warn(f"group {names} is empty" if len(empty) == 1 else f"groups {names} are empty")
        factor = factor.drop_unused()
    if len(factor.levels) < 2:
        raise InputError(
            f"need two or more classes to fit a multinom model: '{name}' has "
            f"{len(factor.levels)} in the {len(factor)} complete rows"
        )
    return factor


def _compute_class_proportions(counts: Matrix) -> tuple[Array, Array]:
    """Return each case's class proportions and its total count."""
    assert counts.rows is not None
    if not len(counts):
        raise InputError("there are no complete rows to fit a multinom model to")
    require_finite(counts, "missing values in 'y', or infinite ones")
    if (negative := (counts.values < 0).any(axis=1)).any():
        raise InputError(
            f"the response has a negative count in row {counts.rows[int(negative.argmax())]}"
        )
    sizes = counts.values.cumsum(axis=1)[:, -1]
    if not sizes.all():
        raise InputError(f"some case has no observations: row {counts.rows[int(sizes.argmin())]}")
    return np.ascontiguousarray(counts.values.T / sizes), sizes
