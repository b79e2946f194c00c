"""The input data of a cross-validation, parsed once from a formula call or a matrix call."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import Vector, as_factor, as_frame, as_vector, to_pandas
from rparity._core.data.pairing import check_row_order
from rparity._formula import ModelFrame, build_model_frame
from rparity._formula.tree import Name
from rparity._formula.values import as_value, get_data_class
from rparity._models.training import resolve_formula_call
from rparity.errors import InputError
from rparity.validation._accuracies import validate_classes


@dataclass(frozen=True, eq=False)
class Sample:
    """The validated input data of a cross-validation.

    In a matrix call, `data` holds the predictors and `y` the classes. In a formula call, `data`
    holds the variables and `y` is None. `plain` is the predictor matrix if all predictors are
    finite, numeric and untransformed, and otherwise None.
    """

    data: Any
    y: Any
    response: Vector
    classes: Factor
    plain: Matrix | None
    frame: ModelFrame | None

    def __len__(self) -> int:
        return len(self.classes)


def read_sample(x: Any, y: Any, data: Any, env: Mapping[str, Any] | None) -> Sample:
    formula, data = resolve_formula_call(x, {"y": y}, data, env=env)
    if formula is not None:
        return _from_formula(formula, to_pandas(data), env)
    x, y = to_pandas(x), to_pandas(y)
    check_row_order([("x", x), ("y", y)])
    table, response = as_frame(x, "x"), as_vector(y, "y")
    if len(table) != len(response):
        raise InputError(f"'x' has {len(table)} rows, and 'y' {len(response)} values")
    columns = [as_value(column, str(name)) for name, column in table.items()]
    unnamed = isinstance(table.columns, pd.RangeIndex)
    plain = _stack_numeric_columns(columns, None if unnamed else tuple(map(str, table.columns)))
    if not columns:
        raise InputError("'x' has no columns")
    argument = x if isinstance(x, np.ndarray) and x.ndim == 2 else table
    labels = y if isinstance(y, pd.Series | pd.Categorical) else response
    return Sample(argument, labels, response, _read_classes(response, "y"), plain, None)


def _from_formula(formula: str, data: Any, env: Mapping[str, Any] | None) -> Sample:
    frame = build_model_frame(formula, data, env=env, na_action="na.pass")
    if isinstance(data, Mapping):
        constants = {key: value for key, value in data.items() if not has_rows(value, len(frame))}
        if constants:
            variables = {key: value for key, value in data.items() if key not in constants}
            return _from_formula(formula, variables, {**(env or {}), **constants})
    terms, response = frame.terms, frame.response
    name = terms.variable_names[0]
    if isinstance(response, Matrix):
        raise InputError(f"'{name}' must be one class for each row, and is a matrix")
    indices = [index for term in terms.terms for index in term]
    plain = None
    if terms.intercept and indices == list(range(1, len(terms.variables))):
        additive = len(indices) == len(terms.terms)
        if additive and all(isinstance(node, Name) for node in terms.variables[1:]):
            plain = _stack_numeric_columns(frame.values[1:], terms.variable_names[1:])
    return Sample(data, None, response, _read_classes(response, name), plain, frame)


def _stack_numeric_columns(columns: list[Any], names: tuple[str, ...] | None) -> Matrix | None:
    if not columns or any(get_data_class(column) != "numeric" for column in columns):
        return None
    values = np.column_stack(columns).astype(float)
    return Matrix(values, None, names) if np.isfinite(values).all() else None


def _read_classes(response: Vector, name: str) -> Factor:
    if not isinstance(response, Factor) and response.dtype.kind == "f":
        is_invalid = np.isinf(response) | (np.floor(response) < response)
        if is_invalid.any():
            raise InputError(
                f"'{name}' must hold classes, but has {response[is_invalid.argmax()]:g}"
            )
    return validate_classes(as_factor(response, name), name)


def take_rows(value: Any, rows: Array) -> Any:
    """Select the indices `rows` from a DataFrame, a dict of variables, a matrix or a vector."""
    if value is None:
        return None
    if isinstance(value, Mapping):
        return {name: take_rows(part, rows) for name, part in value.items()}
    if isinstance(value, list | tuple | range):
        return [value[row] for row in rows]
    value = to_pandas(value)
    return value[rows] if isinstance(value, np.ndarray) else value.take(rows)


def has_rows(value: Any, count: int) -> bool:
    """Return whether `value` is array-like with `count` rows."""
    return not isinstance(value, str | Mapping) and np.shape(value)[:1] == (count,)
