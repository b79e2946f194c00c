"""The model frame: a formula's variables on the rows that a model uses."""

import copy
import dataclasses
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.conditions import format_names, match_arg, warn
from rparity._core.data.arrays import Array
from rparity._core.data.factors import Factor, factorize
from rparity._core.data.inputs import as_numbers, is_logical
from rparity._formula.contrasts import ContrastedFactor
from rparity._formula.evaluation import Scope
from rparity._formula.operators import resolve_positions
from rparity._formula.parser import parse
from rparity._formula.terms import Terms, parse_terms
from rparity._formula.times import Times, strip_time_class
from rparity._formula.tree import Name, Node
from rparity._formula.values import Value, as_value, find_missing_rows, get_data_class, to_numbers
from rparity.errors import FormulaError, InputError

_NA_ACTIONS = ("omit", "exclude", "fail", "pass")
_CATEGORICAL = ("factor", "ordered", "character")


@dataclass(frozen=True, eq=False)
class ModelFrameSpec:
    """The information that a fitted model needs to build the same columns from new data."""

    terms: Terms
    recipes: tuple[Node, ...]
    classes: tuple[str, ...]
    xlevels: dict[str, tuple[str, ...]]
    env: dict[str, Any]
    offset: Node | None
    time_classes: tuple[str | None, ...]

    def build_frame(self, newdata: Any, na_action: str = "na.pass") -> ModelFrame:
        """Build the model frame of `newdata`. The response is not evaluated and is set to None."""
        scope = Scope(newdata, self.env)
        first = int(self.terms.has_response)
        values = [
            self._evaluate_variable(scope, index) for index in range(first, len(self.recipes))
        ]
        extras = {} if self.offset is None else {"offset": scope.evaluate(self.offset)}
        rows = _get_row_labels(scope, values, self.terms.variable_names[first:], extras, new=True)
        conformed = [
            self._conform_variable(index, value) for index, value in enumerate(values, first)
        ]
        frame = _assemble_frame(self, [None] * first + conformed, extras, rows)
        return frame.apply_na_action(na_action)

    def _evaluate_variable(self, scope: Scope, index: int) -> Value:
        value, fitted_class = (
            scope.evaluate_with_prediction_expression(self.recipes[index])[0],
            self.time_classes[index],
        )
        if isinstance(value, Times) and fitted_class not in (None, value.r_class):
            raise InputError(
                f"variable '{self.terms.variable_names[index]}' was fitted as {fitted_class} but "
                f"{value.r_class} was supplied: dates count days, and date-times count seconds"
            )
        return value.numbers if isinstance(value, Times) else value

    def _conform_variable(self, place: int, value: Value) -> Value:
        name, fitted = self.terms.variable_names[place], self.classes[place]
        argument = get_data_class(value)
        if fitted in _CATEGORICAL and (argument in _CATEGORICAL or find_missing_rows(value).all()):
            factor = value if isinstance(value, Factor) else factorize(np.asarray(value))
            known = factor.replace_levels(self.xlevels[name])
            if known.missing.sum() > factor.missing.sum():
                unseen = [v for v in factor.drop_unused().levels if v not in known.levels]
                raise InputError(f"factor {name} has new level {format_names(unseen)}")
            return Factor(known.codes, known.levels, fitted == "ordered")
        if fitted != argument and not (fitted == "logical" and find_missing_rows(value).all()):
            raise InputError(
                f"variable '{name}' was fitted with type \"{fitted}\" "
                f'but type "{argument}" was supplied'
            )
        return value


@dataclass(frozen=True, eq=False)
class ModelFrame:
    """The evaluated variables of a formula.

    `values` is parallel to `terms.variables`, and may share memory with the caller's data.

    String predictors are converted to factors; a string response is not. `offset` is the sum of
    all offsets. `kept` holds the indices of `rows` in `all_rows`, the row labels before rows with
    missing values were dropped.
    """

    frame_spec: ModelFrameSpec
    values: list[Any]
    weights: Array | None
    offset: Array | None
    all_rows: pd.Index
    kept: Array
    pads: bool = False

    def __len__(self) -> int:
        return len(self.kept)

    @property
    def terms(self) -> Terms:
        return self.frame_spec.terms

    @property
    def rows(self) -> pd.Index:
        return self.all_rows if len(self) == len(self.all_rows) else self.all_rows[self.kept]

    @property
    def response(self) -> Value:
        if not self.terms.has_response:
            raise FormulaError(f"the formula has no response: {self.terms.formula}")
        response: Value = self.values[0]
        return response

    def take(self, positions: Array) -> ModelFrame:
        return dataclasses.replace(
            self,
            values=[None if value is None else value.take(positions) for value in self.values],
            weights=None if self.weights is None else self.weights[positions],
            offset=None if self.offset is None else self.offset[positions],
            kept=self.kept[positions],
        )

    def apply_na_action(self, na_action: str) -> ModelFrame:
        action = normalise_na_action_name(na_action)
        if action == "pass":
            return self
        columns = [*self.values, self.weights, self.offset]
        names = [*self.terms.variable_names, "weights", "offset"]
        missing_mask = {
            n: find_missing_rows(v) for n, v in zip(names, columns, strict=True) if v is not None
        }
        missing_mask = {name: rows for name, rows in missing_mask.items() if np.count_nonzero(rows)}
        if not missing_mask:
            return self
        if action == "fail":
            raise InputError(f"missing values in object: {format_names(missing_mask)}")
        complete = np.flatnonzero(~np.logical_or.reduce(list(missing_mask.values())))
        return dataclasses.replace(self.take(complete), pads=action == "exclude")


def normalise_na_action_name(na_action: Any) -> str:
    """Return the canonical `na_action` name, such as "omit" for "na.omit" or "na_omit"."""
    if isinstance(na_action, str):
        na_action = na_action.removeprefix("na.").removeprefix("na_")
    return match_arg(na_action, _NA_ACTIONS, "na_action")


def build_model_frame(
    formula: str | Terms,
    data: Any = None,
    *,
    env: Mapping[str, Any] | None = None,
    subset: Any = None,
    weights: Any = None,
    offset: Any = None,
    na_action: str = "na.omit",
    drop_unused_levels: bool = False,
) -> ModelFrame:
    """Build the model frame of `formula`, as R's `model.frame` does.

    `subset`, `weights` and `offset` are each a column name, an R expression or an array. `subset`
    is a boolean mask or 0-based indices (1-based in an R expression).
    """
    scope = Scope(data, env)
    terms = formula if isinstance(formula, Terms) else parse_terms(formula, scope.columns)
    evaluated = [scope.evaluate_with_prediction_expression(node) for node in terms.variables]
    values = [strip_time_class(value) for value, _ in evaluated]
    supplied = {"subset": subset, "weights": weights, "offset": offset}
    nodes = {
        k: Name(v) if v in scope else parse(v) for k, v in supplied.items() if isinstance(v, str)
    }
    extras = {
        name: scope.evaluate(nodes[name]) if name in nodes else as_value(argument, name)
        for name, argument in supplied.items()
        if argument is not None
    }
    for name, argument in supplied.items():
        scope.check_row_order(name, argument)
    selected = extras.pop("subset", None)
    rows = _get_row_labels(scope, values, terms.variable_names, extras)
    code = " ".join([terms.formula, *(v for v in supplied.values() if isinstance(v, str))])
    frame_spec = ModelFrameSpec(
        terms=terms,
        recipes=tuple(expression for _, expression in evaluated),
        classes=tuple(map(get_data_class, values)),
        xlevels={},
        env={
            name: copy.copy(select_named_columns(value, code))
            for name, value in scope.used_env.items()
        },
        offset=nodes.get("offset"),
        time_classes=tuple(v.r_class if isinstance(v, Times) else None for v, _ in evaluated),
    )
    frame = _assemble_frame(frame_spec, values, extras, rows)
    if selected is not None:
        in_r_terms = "subset" in nodes and not isinstance(nodes["subset"], Name)
        frame = _apply_subset(frame, selected, in_r_terms, normalise_na_action_name(na_action))
    frame = frame.apply_na_action(na_action)
    for index, value in enumerate(frame.values):
        predictor = index >= terms.has_response
        if isinstance(value, Factor) and drop_unused_levels:
            frame.values[index] = value.drop_unused()
            if isinstance(value, ContrastedFactor) and frame.values[index] is not value:
                name = terms.variable_names[index]
                warn(f"contrasts dropped from factor {name} due to missing levels")
        elif frame_spec.classes[index] == "character" and predictor:
            frame.values[index] = factorize(value)
        if predictor and frame_spec.classes[index] in _CATEGORICAL:
            frame_spec.xlevels[terms.variable_names[index]] = frame.values[index].levels
    return frame


def select_named_columns(variable: Any, code: str) -> Any:
    """Select the columns of the table `variable` that `code` accesses as `d$x`.

    Return any other `variable` unchanged.
    """
    if "[" in code or "$" not in code or not isinstance(variable, pd.DataFrame | Mapping):
        return variable
    names = [
        name
        for name in variable
        if re.search(rf"\$\s*[`'\"]?{re.escape(str(name))}(?![\w.])", code)
    ]
    if not names:
        return variable
    return (
        variable[names]
        if isinstance(variable, pd.DataFrame)
        else {name: variable[name] for name in names}
    )


def _apply_subset(frame: ModelFrame, selected: Value, in_r_terms: bool, action: str) -> ModelFrame:
    """Return the `selected` rows of `frame`; as in R, an NA in the mask marks a missing row."""
    unknown = np.zeros(len(frame), bool)
    if is_logical(selected):
        mask = to_numbers(selected)
        mask = np.resize(mask, len(frame)) if in_r_terms and len(mask) < len(frame) else mask
        selected_indices = resolve_subset_positions(mask != 0, len(frame))
        unknown = np.isnan(mask)
    elif in_r_terms:
        selected_indices = resolve_positions(selected, len(frame), frame.all_rows.astype(str))
    else:
        selected_indices = resolve_subset_positions(selected, len(frame))
    if unknown.any() and action == "fail":
        raise InputError("missing values in object: 'subset'")
    kept = np.flatnonzero(~unknown[selected_indices])
    pads = action == "exclude" and len(kept) < len(selected_indices)
    return dataclasses.replace(
        frame.take(selected_indices[kept]),
        all_rows=frame.all_rows[selected_indices],
        kept=kept,
        pads=pads,
    )


def resolve_subset_positions(subset: Value, count: int) -> Array:
    """Return the row indices selected by the mask or index array `subset`, ignoring NA."""
    selected = as_numbers(subset, "subset")
    if is_logical(subset):
        if len(selected) != count:
            raise InputError(f"'subset' has {len(selected)} values for {count} rows")
        return np.flatnonzero(selected == 1)
    selected = selected[~np.isnan(selected)]
    if ((selected < 0) | (selected >= count) | (selected % 1 != 0)).any():
        raise InputError(f"'subset' must be a mask, or row positions from 0 to {count - 1}")
    return selected.astype(int)


def _get_row_labels(
    scope: Scope,
    values: list[Value],
    names: tuple[str, ...],
    extras: dict[str, Value],
    new: bool = False,
) -> pd.Index:
    named = [*zip(names, values, strict=True), *extras.items()]
    count = len(named[0][1]) if named else 0 if scope.rows is None else len(scope.rows)
    for name, value in named:
        if len(value) != count:
            raise InputError(
                f"variable lengths differ (found for '{name}'): "
                f"{len(value)} against {count} for '{named[0][0]}'"
            )
    if new and isinstance(scope.data, pd.DataFrame) and len(scope.data) != count:
        raise InputError(
            f"'newdata' has {len(scope.data)} rows, but lacks {format_names(scope.used_env)}"
        )
    return (
        scope.rows if scope.rows is not None and len(scope.rows) == count else pd.RangeIndex(count)
    )


def _assemble_frame(
    frame_spec: ModelFrameSpec, values: list[Any], extras: dict[str, Value], rows: pd.Index
) -> ModelFrame:
    offsets = [to_numbers(values[index]).ravel() for index in frame_spec.terms.offsets]
    if "offset" in extras:
        offsets.append(as_numbers(extras["offset"], "offset"))
    if any(len(offset) != len(rows) for offset in offsets):
        raise InputError("an offset must have one value for each row")
    return ModelFrame(
        frame_spec=frame_spec,
        values=values,
        weights=as_numbers(extras["weights"], "weights").copy() if "weights" in extras else None,
        offset=np.sum(offsets, axis=0) if offsets else None,
        all_rows=rows,
        kept=np.arange(len(rows)),
    )
