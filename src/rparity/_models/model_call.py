"""The call that fitted a model, stored so that it can be repeated with changes."""

import contextlib
import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from rparity._core.conditions import format_names
from rparity._core.data.inputs import to_pandas
from rparity._core.results import Result
from rparity._formula import ModelFrame, Terms, build_model_frame, parse_terms
from rparity._formula.editing import expand_dot, update_formula
from rparity._formula.evaluation import Scope
from rparity._formula.frames import select_named_columns
from rparity._formula.parser import parse
from rparity._formula.tree import find_variable_names
from rparity._models.training import resolve_formula_call
from rparity.errors import FormulaError, InputError

_DATA_ARGUMENTS = (
    "x",
    "y",
    "grouping",
    "data",
    "env",
    "subset",
    "weights",
    "strata",
    "xtest",
    "ytest",
)
_EXPRESSION_ARGUMENTS = ("subset", "weights", "offset", "etastart", "mustart", "strata")


@dataclass(frozen=True, eq=False)
class ModelCall:
    """The call `function(**arguments)`, with a snapshot of the arguments.

    Unless `pickles_data` is true, pickling discards the data. `discarded` then names the
    arguments that a refit must supply.
    """

    function: Callable[..., Any]
    arguments: dict[str, Any]
    pickles_data: bool = True
    discarded: tuple[str, ...] = ()

    @classmethod
    def capture(
        cls, function: Callable[..., Any], arguments: Mapping[str, Any], pickles_data: bool = True
    ) -> ModelCall:
        if isinstance(env := arguments.get("env"), Mapping):
            arguments = {**arguments, "env": {k: v for k, v in env.items() if _may_be_data(v)}}
        return cls(function, _copy_argument(arguments), pickles_data)

    @classmethod
    def capture_either_interface(
        cls,
        function: Callable[..., Any],
        arguments: Mapping[str, Any],
        response_name: str,
        *formula_only: str,
    ) -> ModelCall:
        """Capture a call, normalising a formula call to the arguments `formula` and `data`.

        The arguments of a matrix call are stored unchanged.
        """
        formula, data = resolve_formula_call(
            arguments["x"],
            {response_name: arguments[response_name]},
            arguments["data"],
            arguments["formula"],
            **{name: arguments[name] for name in ("env", *formula_only)},
        )
        if formula is not None:
            arguments = {
                **arguments,
                "x": None,
                response_name: None,
                "formula": formula,
                "data": data,
            }
        return cls.capture(function, arguments, pickles_data=False)

    def _discard_data(self) -> ModelCall:
        discarded = [
            name
            for name in _DATA_ARGUMENTS
            if not isinstance(self.arguments.get(name), str | bool | None)
        ]
        arguments = self.arguments | dict.fromkeys(discarded)
        return ModelCall(self.function, arguments, False, (*self.discarded, *discarded))

    def __getstate__(self) -> dict[str, Any]:
        """Return the pickle state, omitting columns and variables that the model does not use."""
        if not self.pickles_data:
            # `_columns` is needed to expand "." when the formula is updated without the data.
            return vars(self._discard_data()) | {"_columns": self._columns}
        arguments, variables = dict(self.arguments), self.terms.variables
        expressions = [
            value for name in _EXPRESSION_ARGUMENTS if isinstance(value := arguments.get(name), str)
        ]
        used = {*expressions, *(name for node in variables for name in find_variable_names(node))}
        for expression in expressions:
            with contextlib.suppress(FormulaError):  # a column's name need not be valid R
                used.update(find_variable_names(parse(expression)))
        code = " ".join([self.formula, *expressions])
        for name in ("data", "env"):
            table = arguments.get(name)
            if isinstance(table, pd.DataFrame):
                arguments[name] = table.loc[:, [str(column) in used for column in table.columns]]
            elif isinstance(table, Mapping):
                arguments[name] = {
                    k: select_named_columns(v, code) for k, v in table.items() if str(k) in used
                }
        return {"function": self.function, "arguments": arguments}

    def __deepcopy__(self, memo: object) -> ModelCall:
        """Return `self`: `arguments` is already a snapshot, and a copied fit needs all of it."""
        return self

    def refit(self, formula: str | None = None, **changes: Any) -> Any:
        """Call `function` again with `changes` applied; a value of None selects the default.

        A "." in `formula` expands to the corresponding side of the original formula.
        """
        if missing := [name for name in self.discarded if name not in changes]:
            raise InputError(
                f"a pickled fit of this kind holds no data: pass {format_names(missing)}"
            )
        if formula is not None:
            if self.arguments["formula"] is None:
                raise InputError("'formula' cannot be updated: the model was fitted without one")
            changes["formula"] = update_formula(self.formula, formula)
        if isinstance(changes.get("env"), Mapping):
            changes["env"] = {**(self.arguments.get("env") or {}), **changes["env"]}
        arguments = self.arguments | changes
        return self.function(
            **{name: value for name, value in arguments.items() if value is not None}
        )

    @functools.cached_property
    def _columns(self) -> tuple[str, ...] | None:
        columns = Scope(self.arguments["data"], None).columns
        return None if columns is None else tuple(columns)

    @property
    def terms(self) -> Terms:
        return parse_terms(self.arguments["formula"], self._columns)

    @property
    def formula(self) -> str:
        """The formula as R deparses it, with the dot expanded."""
        text = self.terms.formula
        return expand_dot(text, self._columns or ()) if "." in text else text

    def build_frame(self, **changes: Any) -> ModelFrame:
        """Build the model frame from the argument snapshot, which the caller cannot mutate."""
        argument = {**self.arguments, **changes}
        options = ("env", "subset", "weights", "offset", "na_action")
        return build_model_frame(
            argument["formula"],
            argument["data"],
            drop_unused_levels=True,
            **{name: argument[name] for name in options if argument.get(name) is not None},
        )


def _copy_argument(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float) or callable(value):
        return value
    value = to_pandas(value)
    if isinstance(value, pd.DataFrame | pd.Series):
        return value.copy(deep=False)
    if isinstance(value, np.ndarray | ExtensionArray):
        return value.copy("K") if isinstance(value, np.ndarray) else value.copy()
    if isinstance(value, Mapping):
        return {key: _copy_argument(item) for key, item in value.items()}
    return list(map(_copy_argument, value)) if isinstance(value, list | tuple) else value


def _may_be_data(value: Any) -> bool:
    """Return whether `value` can be a formula variable.

    This filters out the modules and open files in `env=globals()`.
    """
    if isinstance(value, Mapping):
        return all(not isinstance(item, Mapping) and _may_be_data(item) for item in value.values())
    return (
        isinstance(value, list | tuple | range)
        or pd.api.types.is_scalar(value)
        or hasattr(type(value), "__array__")
    )


class Model(Result):
    """A fitted model that stores its call, so that `update` can refit it."""

    _call: ModelCall
