"""Extraction of the predictors and the response from a formula and its data."""

import dataclasses
from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.data.factors import Factor
from rparity._formula import ModelFrame, Value, build_model_frame
from rparity._formula.values import find_missing_rows
from rparity.errors import FormulaError, InputError
from rparity.randomforest._predictors import (
    Coding,
    Predictors,
    from_columns,
    get_predictor_indices,
)


def read_model(formula: str, data: Any, env: Any, subset: Any, na_action: str) -> ModelFrame:
    imputes = na_action in ("na.roughfix", "na_roughfix", "roughfix")
    action = "na.pass" if imputes else na_action
    model = build_model_frame(formula, data, env=env, subset=subset, na_action=action)
    return (
        dataclasses.replace(model, values=list(map(_impute_missing, model.values)))
        if imputes
        else model
    )


def _impute_missing(value: Value) -> Value:
    """Impute missing values with the median or the first modal level, as `na.roughfix` does."""
    missing = find_missing_rows(value)
    if missing.all() or not missing.any():
        return value
    if isinstance(value, Factor):
        codes = np.where(missing, value.count_levels().argmax(), value.codes)
        return dataclasses.replace(value, codes=codes)
    if not isinstance(value, np.ndarray) or value.dtype.kind != "f":
        raise InputError("na.roughfix only works for numeric or factor")
    return np.where(missing, np.median(value[~missing]), value)


def read_formula_predictors(model: ModelFrame) -> Predictors:
    terms = model.terms
    indices = get_predictor_indices(terms)
    if terms.has_response and 0 in indices:
        raise FormulaError(f"the response is also a predictor in {terms.formula}")
    names = tuple(terms.variable_names[index] for index in indices)
    predictors = from_columns([model.values[index] for index in indices], names, model.rows)
    # The model frame has converted text to factors, which randomForest does not do.
    codings = {
        n: Coding(model.frame_spec.classes[indices[n]], coding.levels)
        for n, coding in predictors.codings.items()
    }
    return dataclasses.replace(predictors, codings=codings)


def read_formula_response(model: ModelFrame) -> Factor | Array | None:
    if not model.terms.has_response:
        return None
    response = model.response
    return response if isinstance(response, Factor | np.ndarray) else response.values


def resolve_column_argument(value: Any, model: ModelFrame, data: Any, env: Any, subset: Any) -> Any:
    """Resolve a column name to its values on the model's rows; return an array unchanged."""
    if not isinstance(value, str):
        return value
    column = build_model_frame(f"~ `{value}`", data, env=env, subset=subset, na_action="na.pass")
    return column.take(model.kept).values[0]
