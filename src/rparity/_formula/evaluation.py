"""Evaluation of formula expressions against `data` and `env`."""

import difflib
import functools
import inspect
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity._compat.pandas_internals import get_column_values
from rparity._core.data.arrays import Matrix
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import get_row_labels, to_pandas
from rparity._core.data.pairing import check_row_order
from rparity._formula.contrasts import CONTRASTS
from rparity._formula.functions import FUNCTIONS, ValueWithParameters
from rparity._formula.operators import OPERATORS, resolve_positions
from rparity._formula.times import Times, apply_to_times, strip_time_class
from rparity._formula.tree import Call, Constant, Name, Node, deparse, make_constant
from rparity._formula.values import Value, as_operand
from rparity._formula.vector_functions import bind_columns
from rparity._registry.calls import (
    find_partial_match,
    get_positional_names,
    match_unnamed_arguments,
)
from rparity._registry.ports import to_python_name
from rparity.errors import FormulaError, InputError, RParityError, UnsupportedError

_BUILT_IN = {"pi": math.pi, "T": True, "F": False}


class Scope:
    """A variable scope that resolves names in `data` first, then in `env`."""

    def __init__(self, data: Any, env: Mapping[str, Any] | None) -> None:
        data = to_pandas(data)
        if not isinstance(data, pd.DataFrame | Mapping | None):
            raise InputError(f"'data' must be a data frame or a dict, not {type(data).__name__}")
        if not isinstance(env, Mapping | None):
            raise InputError(f"'env' must be a dict, not {type(env).__name__}")
        self.data: Any = data
        self.env = env or {}
        keys = data.columns.tolist() if isinstance(data, pd.DataFrame) else list(data or ())
        self.columns = None if data is None else list(map(str, keys))
        # A frame's columns are looked up by index, and a dict's by key.
        indices = range(len(keys)) if isinstance(data, pd.DataFrame) else keys
        self._keys: dict[str, Any] = dict(zip(self.columns or (), indices, strict=True))
        self._has_repeats = len(self._keys) < len(keys)
        self.rows = get_row_labels(data)
        self._first_labelled: tuple[str, Any] | None = None if self.rows is None else ("data", data)
        self.used_env: dict[str, Any] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._keys or name in self.env

    def look_up(self, name: str) -> Any:
        if name in self._keys:
            if self._has_repeats and (count := (self.columns or []).count(name)) > 1:
                raise FormulaError(f"the data have {count} columns named '{name}'")
            if isinstance(self.data, pd.DataFrame):
                return get_column_values(self.data, self._keys[name])
            result = self.data[self._keys[name]]
        elif name in self.env:
            result = self.used_env[name] = self.env[name]
        elif name in _BUILT_IN:
            return _BUILT_IN[name]
        else:
            close = difflib.get_close_matches(name, [*self._keys, *self.env], 1)
            advice = f"did you mean '{close[0]}'?" if close else "pass it in data or env"
            raise FormulaError(f"object '{name}' not found; {advice}")
        if self.rows is None:
            self.rows = get_row_labels(result)
        self.check_row_order(name, result)
        return result

    def check_row_order(self, name: str, variable: Any) -> None:
        """Compare the row labels of `variable` with those of the first labelled data."""
        if isinstance(variable, pd.Series | pd.DataFrame):
            self._first_labelled = self._first_labelled or (name, variable)
            check_row_order([self._first_labelled, (name, variable)])

    def evaluate(self, node: Node) -> Value:
        value: Value = strip_time_class(self.evaluate_with_prediction_expression(node)[0])
        return value

    def evaluate_with_prediction_expression(self, node: Node) -> tuple[Value | Times, Node]:
        """Return the value of `node`, and the expression that evaluates it on new data."""
        if isinstance(node, Name):
            return as_operand(self.look_up(node.name), node.name), node
        with np.errstate(all="ignore"):
            result = self._evaluate_node(node)
        if isinstance(result, Factor | Matrix):
            return result, node
        if not isinstance(result, ValueWithParameters):
            return as_operand(result, "an expression in the formula"), node
        assert isinstance(node, Call)
        # `poly` retains all its arguments. `scale` retains only the first, and the fitted `center`
        # and `scale` replace the others.
        kept = len(node.arguments) if "coefs" in result.arguments else 1
        arguments = (*node.arguments[:kept], *(Constant(v, "") for v in result.arguments.values()))
        keywords = (*node.keywords[:kept], *result.arguments)
        return result.value, Call(node.function, arguments, keywords)

    def _evaluate_node(self, node: Node) -> Any:
        if isinstance(node, Name):
            return self.look_up(node.name)
        if isinstance(node, Constant):
            return node.value
        name = node.function.rpartition("::")[2]
        values: list[Any] = []
        if name in ("$", "[", "[["):
            container = to_pandas(self._evaluate_node(node.arguments[0]))
            if isinstance(container, pd.DataFrame | Mapping):
                return self._evaluate_subscript(container, node)
            container = container.value if isinstance(container, ValueWithParameters) else container
            values.append(as_operand(container, "what is indexed"))
        function = OPERATORS.get(name) or FUNCTIONS.get(name)
        if function is None and name != "cbind":
            advice = "compute that column first; a formula calls only R's common functions"
            raise UnsupportedError(f"'{node.function}' is not supported in formulas: {advice}")
        arguments = (
            map(self._quote_contrast_name, node.arguments) if name == "C" else node.arguments
        )
        values += [self._evaluate_argument(argument) for argument in list(arguments)[len(values) :]]
        keywords = node.keywords or (None,) * len(values)
        try:
            if function is None:
                names = [a.name if isinstance(a, Name) else "" for a in node.arguments]
                columns = list(map(strip_time_class, values))
                return bind_columns(columns, [k or n for k, n in zip(keywords, names, strict=True)])

            def call_function(operands: list[Any]) -> Any:
                return _apply_function(function, list(zip(keywords, operands, strict=True)))

            has_times = any(isinstance(value, Times) for value in values)
            return (
                apply_to_times(name, values, call_function) if has_times else call_function(values)
            )
        except RParityError as error:
            raise type(error)(f"in {deparse(node)}: {error}") from None
        except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError) as error:
            raise FormulaError(f"{deparse(node)} cannot take these arguments") from error

    def _quote_contrast_name(self, node: Node) -> Node:
        """In `C(f, sum)` and `C(f, contr.sum)`, treat the contrast name as a string."""
        is_contrast = isinstance(node, Name) and node.name.removeprefix("contr.") in CONTRASTS
        return make_constant(deparse(node)) if is_contrast and deparse(node) not in self else node

    def _evaluate_argument(self, node: Node) -> Any:
        if isinstance(node, Constant) and not (node.spelling and np.isscalar(node.value)):
            return node.value  # NULL, an empty index, or a fitted parameter of poly or scale
        return self.evaluate_with_prediction_expression(node)[0]

    def _evaluate_subscript(self, container: Any, node: Call) -> Any:
        """Evaluate `d$x`, `d[["x"]]` or `d[rows, columns]`, where `d` is `container`."""
        names = [str(key) for key in container]
        *rows, requested = node.arguments[1:] or [Constant(None, "")]
        if node.function == "$" and isinstance(requested, Name):
            requested = Constant(requested.name, requested.name)
        try:
            columns = resolve_positions(self._evaluate_argument(requested), len(names), names)
        except FormulaError:
            raise FormulaError(f"{deparse(node)} names a column that is not there") from None
        if isinstance(container, Mapping):
            if rows or len(columns) != 1:
                raise FormulaError(f"{deparse(node)} must pick one element")
            return list(container.values())[columns[0]]
        selected = resolve_positions(
            self._evaluate_argument(rows[0]) if rows else None, len(container)
        )
        return container.iloc[selected, columns[0] if len(columns) == 1 else columns]


def _apply_function(function: Callable[..., Any], arguments: list[tuple[str | None, Any]]) -> Any:
    """Call `function` with (keyword, value) pairs that are matched by R's rules."""
    if not any(keyword for keyword, _ in arguments):
        return function(*(value for _, value in arguments))
    parameters = _get_parameters(function)
    keywords = [
        keyword and (find_partial_match(keyword, parameters) or to_python_name(keyword))
        for keyword, _ in arguments
    ]
    names = match_unnamed_arguments(keywords, parameters)
    bound = list(zip(names, (value for _, value in arguments), strict=True))
    kwargs = {name: value for name, value in bound if name}
    variadic = [value for name, value in bound if not name]
    leading = [kwargs.pop(name) for name in get_positional_names(parameters)] if variadic else []
    return function(*leading, *variadic, **kwargs)


@functools.cache
def _get_parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(function).parameters
