"""Numeric encoding of predictors, and recoding of new data to the training levels."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.factors import Factor, factorize
from rparity._core.data.inputs import as_frame, as_matrix, require_finite, to_pandas
from rparity._core.known_differences import note_known_difference
from rparity._formula import Terms, Value
from rparity._formula.values import as_value, get_data_class
from rparity.errors import FormulaError, InputError, UnsupportedError

_MISMATCH = "Type of predictors in new data do not match that of the training data"


class Coding(NamedTuple):
    """The type and levels of a categorical predictor.

    `kind` is "factor", "ordered" or "character". Only "factor" is split by level subsets.
    """

    kind: str
    levels: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Predictors:
    """Encoded predictors. `values` is a copy with one row per variable and 1-based level codes."""

    values: Array
    rows: pd.Index | None
    names: tuple[str, ...] | None
    codings: Mapping[int, Coding]
    is_frame: bool

    def __len__(self) -> int:
        return int(self.values.shape[1])

    @property
    def labels(self) -> tuple[str, ...]:
        return self.names or tuple(str(index + 1) for index in range(len(self.values)))

    def get_level_counts(self) -> Array:
        """Return R's `ncat`: the level count of each unordered factor, and otherwise 1."""
        counts = np.ones(len(self.values), np.int64)
        for index, coding in self.codings.items():
            counts[index] = len(coding.levels) if coding.kind == "factor" else 1
        return counts

    def take(self, positions: Array) -> Predictors:
        rows = None if self.rows is None else self.rows[positions]
        return dataclasses.replace(self, values=self.values.take(positions, axis=1), rows=rows)

    def select(self, places: Sequence[int]) -> Predictors:
        return dataclasses.replace(
            self,
            values=self.values[list(places)],
            names=tuple(self.labels[index] for index in places),
            codings={n: self.codings[old] for n, old in enumerate(places) if old in self.codings},
        )

    def require_present(self, message: str) -> None:
        if np.isnan(self.values.sum()):
            missing_mask = np.where(np.isnan(self.values), np.nan, 0)
            require_finite(Matrix(missing_mask.T, self.rows, self.names), message)

    def require_finite(self) -> None:
        require_finite(Matrix(self.values.T, self.rows, self.names), "NA/NaN/Inf in predictors")


def read_predictors(data: Any, name: str) -> Predictors:
    """Encode `data` as numeric predictors, as R's `data.matrix` does."""
    data = to_pandas(data)
    if not isinstance(data, pd.DataFrame | Mapping):
        matrix = as_matrix(data, name)
        return Predictors(np.array(matrix.values.T, order="C"), matrix.rows, None, {}, False)
    table = as_frame(data, name)
    unnamed = isinstance(table.columns, pd.RangeIndex)
    names = None if unnamed else tuple(map(str, table.columns.tolist()))
    if all(isinstance(t, np.dtype) and t.kind in "biuf" for t in set(table.dtypes.tolist())):
        values = np.array(table.to_numpy(float).T, order="C")
        return Predictors(values, table.index, names, {}, not unnamed)
    columns = [as_value(column, str(label)) for label, column in table.items()]
    return from_columns(columns, names, table.index)


def from_columns(
    columns: Sequence[Value], names: tuple[str, ...] | None, rows: pd.Index
) -> Predictors:
    values, codings = np.empty((len(columns), len(rows))), {}
    for index, column in enumerate(columns):
        kind, name = get_data_class(column), names[index] if names else index
        if len(column) != len(rows):
            raise InputError(f"variable '{name}' has {len(column)} values for {len(rows)} rows")
        if isinstance(column, Matrix):
            if column.values.shape[1] != 1:
                raise UnsupportedError(f"'{name}' is a matrix; give each column as a predictor")
            values[index] = column.values[:, 0]
        elif isinstance(column, Factor) or kind == "character":
            factor = column if isinstance(column, Factor) else factorize(column)
            values[index] = np.where(factor.missing, np.nan, factor.codes + 1)
            codings[index] = Coding(kind, factor.levels)
        else:
            values[index] = column
    return Predictors(values, rows, names, codings, True)


def get_predictor_indices(terms: Terms) -> list[int]:
    """Return the variables that the formula's terms use.

    Interaction terms are reduced to their variables.
    """
    indices = list(dict.fromkeys(index for term in terms.terms for index in sorted(term)))
    if not indices:
        raise FormulaError(f"the formula has no predictors: {terms.formula}")
    return indices


def match_columns(new: Predictors, training: Predictors) -> Predictors:
    """Select the columns of `training` from `new`, by name if `new` has column names."""
    if new.names is None:
        if len(new.values) != len(training.values):
            raise InputError(
                "number of variables in newdata does not match that in the training data: "
                f"{len(new.values)} against {len(training.values)}"
            )
        return new
    if new.names == training.labels:
        return new
    indices = {name: index for index, name in reversed(list(enumerate(new.names)))}
    if missing_names := [name for name in training.labels if name not in indices]:
        raise InputError(
            f"variables in the training data missing in newdata: {format_names(missing_names)}"
        )
    return new.select([indices[name] for name in training.labels])


def encode_as_training(new: Predictors, training: Predictors, all_levels: bool) -> Array:
    """Recode `new` to the level codes of `training` by level name, and return its values.

    `new` must have no missing values.

    R codes text and ordered factors from each data set on its own, so that a row's prediction
    depends on the other rows of `newdata`. With `all_levels`, a factor must have every level, as R
    requires.
    """
    new.require_finite()
    for index in sorted({*new.codings, *training.codings}):
        name, codes = training.labels[index], new.values[index]
        argument, fitted = new.codings.get(index), training.codings.get(index)
        if argument is None:
            assert fitted is not None
            _require_codes(codes, fitted, name, new.is_frame)
        elif fitted is not None:
            _require_same_type(argument, fitted, name, all_levels)
            if argument.kind != "factor" and argument.levels != fitted.levels:
                note_known_difference("R codes a predictor from each data set on its own")
            codes[:] = _recode_levels(codes, argument, fitted, name)
        elif argument.kind != "ordered":
            raise InputError(f"{_MISMATCH}: '{name}' was numeric, and is now {argument.kind}")
    return new.values


def _require_codes(codes: Array, fitted: Coding, name: str, is_frame: bool) -> None:
    """Check that the numbers in a matrix are valid level codes."""
    count = len(fitted.levels)
    unordered = fitted.kind == "factor" and count > 1
    if unordered and (is_frame or codes.min() < 1 or codes.max() >= count + 1):
        raise InputError(f"{_MISMATCH}: '{name}' was a factor of {count} levels, and is numeric")


def _require_same_type(argument: Coding, fitted: Coding, name: str, all_levels: bool) -> None:
    if argument.kind == "factor" and (unseen := sorted(set(argument.levels) - set(fitted.levels))):
        raise InputError(
            f"New factor levels not present in the training data: {format_names(unseen)} in "
            f"'{name}'"
        )
    widths = [len(coding.levels) if coding.kind == "factor" else 1 for coding in (argument, fitted)]
    if all_levels and widths[0] != widths[1]:
        requested = "an unordered factor" if fitted.kind == "factor" else fitted.kind
        raise InputError(
            f"{_MISMATCH}: '{name}' must be {requested}, with the levels "
            f"{format_names(fitted.levels)}"
        )


def _recode_levels(codes: Array, argument: Coding, fitted: Coding, name: str) -> Array:
    factor = Factor(codes.astype(np.int64) - 1, argument.levels)
    recoded = factor.replace_levels(fitted.levels)
    if recoded.missing.any():
        unseen = format_names(factor.take(recoded.missing).drop_unused().levels)
        raise InputError(
            f"New factor levels not present in the training data: {unseen} in '{name}'"
        )
    return recoded.codes + 1
