"""Numeric encoding of a model frame's predictors, and removal of unusable rows."""

import re
from dataclasses import dataclass

import numpy as np

from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.factors import Factor
from rparity._formula import ModelFrame, Value
from rparity._formula.values import find_missing_rows
from rparity.errors import FormulaError


@dataclass(frozen=True)
class Predictor:
    """The name and factor levels of a predictor. `levels` is empty if it is numeric."""

    name: str
    levels: tuple[str, ...] = ()
    ordered: bool = False

    @property
    def unordered_levels(self) -> int:
        return 0 if self.ordered else len(self.levels)


def _get_variable_indices(frame: ModelFrame) -> list[int]:
    terms = frame.terms
    if any(len(term) > 1 for term in terms.terms):
        crossed = next(n for n, t in zip(terms.labels, terms.terms, strict=True) if len(t) > 1)
        raise FormulaError(f"Trees cannot handle interaction terms, such as {crossed}")
    return [index for term in terms.terms for index in term]


def _get_first_column(frame: ModelFrame) -> int:
    # R drops the first column of the model matrix, whether or not it is the intercept.
    return 0 if frame.terms.intercept else 1


def describe_predictors(frame: ModelFrame) -> tuple[Predictor, ...]:
    """Return one description per row of `get_predictor_values`."""
    predictors = []
    for index in _get_variable_indices(frame):
        name, value = frame.terms.variable_names[index], frame.values[index]
        if isinstance(value, Factor):
            predictors.append(Predictor(name, value.levels, value.ordered))
        elif isinstance(value, Matrix) and value.values.shape[1] > 1:
            suffixes = value.columns or range(1, value.values.shape[1] + 1)
            label = re.sub("^`(.*)`$", r"\1", frame.terms.variable_labels[index])
            predictors += [Predictor(f"{label}{suffix}") for suffix in suffixes]
        else:
            predictors.append(Predictor(name))
    if len(predictors) <= _get_first_column(frame):
        raise FormulaError(f"a tree needs a predictor: {frame.terms.formula}")
    return tuple(predictors[_get_first_column(frame) :])


def get_predictor_values(frame: ModelFrame) -> Array:
    """Return a new array with one row per predictor. Level codes are 1-based; NaN is missing."""
    lines: list[Array] = []
    for index in _get_variable_indices(frame):
        value = frame.values[index]
        if isinstance(value, Factor):
            lines.append(np.where(value.missing, np.nan, value.codes + 1))
        elif isinstance(value, Matrix):
            lines.extend(value.values.T)
        else:
            lines.append(value)
    return np.array(lines[_get_first_column(frame) :], float)


def drop_unusable_rows(frame: ModelFrame) -> ModelFrame:
    """Drop the rows that lack the response or all other variables, as R's `na.rpart` does.

    The weights count as one of the other variables.
    """
    empty = np.full(len(frame), True) if frame.weights is None else np.isnan(frame.weights)
    for value in frame.values[1:]:
        if not empty.any():
            break
        empty &= _find_all_missing(value)
    unusable = empty | find_missing_rows(frame.response)
    if not unusable.any():
        return frame
    frame = frame.take(np.flatnonzero(~unusable))
    # Drop the levels of character predictors that no remaining row uses.
    for index, kind in enumerate(frame.frame_spec.classes):
        if index and kind == "character":
            frame.values[index] = factor = frame.values[index].drop_unused()
            frame.frame_spec.xlevels[frame.terms.variable_names[index]] = factor.levels
    return frame


def _find_all_missing(value: Value) -> Array:
    if isinstance(value, Matrix):
        return np.asarray(np.isnan(value.values).all(axis=1))
    return find_missing_rows(value)
