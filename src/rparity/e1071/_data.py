"""e1071's preprocessing: factor coding, missing values and scaling."""

import dataclasses
import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array, Matrix, make_series
from rparity._core.data.inputs import (
    as_frame,
    as_matrix,
    as_numbers,
    as_vector,
    require_finite,
    to_pandas,
)
from rparity._core.data.pairing import match_columns_by_name
from rparity._core.numerics.arithmetic import compute_r_means, compute_r_sums
from rparity._formula import (
    ModelFrameSpec,
    Terms,
    build_design_matrix,
    build_model_frame,
    parse_terms,
)
from rparity._formula.evaluation import Scope
from rparity._formula.frames import normalise_na_action_name, resolve_subset_positions
from rparity._formula.values import find_missing_rows
from rparity._models.rows import RowMask
from rparity.errors import InputError

NOT_FINITE = "NA/NaN/Inf in foreign function call"


@dataclass(frozen=True, eq=False)
class Cases(RowMask):
    """The predictor matrix `x` of the kept rows."""

    x: Array
    columns: tuple[str, ...] | None

    def require_finite(self) -> None:
        if not np.isfinite(self.x.sum()):
            require_finite(Matrix(self.x, self.kept_labels, self.columns), NOT_FINITE)


@dataclass(frozen=True, eq=False)
class Training:
    """The training data.

    `scored` are the rows that get fitted values; for a matrix, they include rows whose `y` is
    missing.
    """

    cases: Cases
    y: Any
    scalable: Array
    scored: Cases
    frame_spec: ModelFrameSpec | None = None


@dataclass(frozen=True, eq=False)
class Scaling:
    """The centre and scale of the `chosen` columns."""

    chosen: Array
    centre: Array
    spread: Array

    @classmethod
    def from_columns(cls, x: Array, selected: Array) -> Scaling:
        columns = np.ascontiguousarray(x[:, selected])
        centre = compute_r_means(columns, 0)
        return cls(
            selected, centre, np.sqrt(compute_r_sums((columns - centre) ** 2, 0) / (len(x) - 1))
        )

    def apply(self, x: Array) -> Array:
        scaled = np.array(x, order="C")
        scaled[:, self.chosen] = (x[:, self.chosen] - self.centre) / self.spread
        return scaled

    def get_attributes(self, columns: tuple[str, ...] | None = None) -> dict[str, pd.Series]:
        names = np.array(columns or np.arange(1, len(self.chosen) + 1).astype(str))[self.chosen]
        return {
            "scaled:center": make_series(self.centre.copy(), names),
            "scaled:scale": make_series(self.spread.copy(), names),
        }


def compute_column_scaling(cases: Cases, column_mask: Array) -> Scaling | None:
    """Return the scaling of the `column_mask` columns, or None if there is none or one
    is constant.
    """
    if not column_mask.any():
        return None
    if len(cases.x) < 2:
        raise InputError("scaling needs two or more complete rows, and there is one")
    constant = np.flatnonzero(column_mask & (cases.x == cases.x[0]).all(axis=0))
    if not len(constant):
        return Scaling.from_columns(cases.x, column_mask)
    names = (cases.columns[index] if cases.columns else index + 1 for index in constant)
    warn(f"Variable(s) {' and '.join(map(repr, map(str, names)))} constant. Cannot scale data.")
    return None


def from_formula(
    formula: str, data: Any, env: Mapping[str, Any] | None, scale: Any, subset: Any, na_action: str
) -> Training:
    """Build the training data from `formula` and `data`.

    The design matrix has no intercept, so the first factor keeps all its levels. Factor columns are
    not scaled.
    """
    terms = _remove_intercept(parse_terms(formula, Scope(data, env).columns))
    frame = build_model_frame(terms, data, env=env, subset=subset, na_action=na_action)
    design = build_design_matrix(frame)
    flags = _read_scale_flags(scale)
    if len(flags) == 1:
        flags = flags.repeat(len(terms.labels))
    # R reads the flags term by term, and scales any terms beyond the last flag.
    by_term = [
        label not in design.contrasts and (index >= len(flags) or flags[index])
        for index, label in enumerate(terms.labels)
    ]
    scalable = np.array(by_term, bool)[design.assign - 1] & flags.any()
    cases = Cases(frame.all_rows, frame.kept, frame.pads, design.values, design.columns)
    response = frame.response if terms.has_response else None
    y = as_vector(response.values, "y") if isinstance(response, Matrix) else response
    return Training(cases, y, scalable, cases, frame.frame_spec)


def from_matrix(x: Any, y: Any, scale: Any, subset: Any, na_action: str) -> Training:
    matrix, response = as_matrix(x, "x"), None if y is None else as_vector(y, "y")
    if response is not None and len(response) != len(matrix):
        raise InputError(f"x and y don't match: {len(matrix)} rows and {len(response)} values")
    if subset is not None:
        selected = resolve_subset_positions(as_vector(subset, "subset"), len(matrix))
        matrix, response = (
            matrix.take(selected),
            None if response is None else response.take(selected),
        )
    flags, width = _read_scale_flags(scale), matrix.values.shape[1]
    if len(flags) not in (1, width):
        raise InputError(f"'scale' has {len(flags)} values for {width} columns")
    cases = scored = _select_complete_cases(matrix, na_action)
    if response is not None:
        if (missing_mask := find_missing_rows(response)).any():
            cases = _select_complete_cases(matrix, na_action, missing_mask)
        response = response.take(cases.kept)
    return Training(cases, response, np.resize(flags, width), scored)


def read_new_cases(
    newdata: Any, frame_spec: ModelFrameSpec | None, columns: tuple[str, ...] | None, na_action: str
) -> Cases:
    """Build the predictor matrix of `newdata`, applying `na_action`.

    A missing value in any DataFrame column makes its row incomplete, even if the model does not use
    that column.
    """
    if frame_spec is None:
        return _select_complete_cases(
            match_columns_by_name(as_matrix(newdata, "newdata"), columns, "newdata"), na_action
        )
    table = to_pandas(newdata)
    if not isinstance(table, Mapping):
        table = as_frame(table, "newdata")
        if isinstance(table.columns, pd.RangeIndex) and table.shape[1] == len(columns or ()):
            table = table.set_axis(list(columns or ()), axis=1)
    frame = frame_spec.build_frame(table)
    design = build_design_matrix(frame)
    missing_mask = table.isna().to_numpy().any(axis=1) if isinstance(table, pd.DataFrame) else None
    return _select_complete_cases(
        Matrix(design.values, frame.all_rows, design.columns), na_action, missing_mask
    )


@functools.lru_cache(maxsize=256)
def _remove_intercept(terms: Terms) -> Terms:
    return dataclasses.replace(terms, intercept=False)


def _read_scale_flags(scale: Any) -> Array:
    return np.array([scale]) if isinstance(scale, bool) else as_numbers(scale, "scale") != 0


def _select_complete_cases(
    matrix: Matrix, na_action: str, other_gaps: Array | None = None
) -> Cases:
    action, rows = normalise_na_action_name(na_action), matrix.rows
    rows = pd.RangeIndex(len(matrix)) if rows is None else rows
    missing_mask = np.isnan(matrix.values).any(axis=1)
    missing_mask = missing_mask if other_gaps is None else missing_mask | other_gaps
    if action == "fail" and missing_mask.any():
        raise InputError(
            f"missing values in object, first in row {rows[int(missing_mask.argmax())]}"
        )
    kept = np.flatnonzero(~missing_mask | (action == "pass"))
    return Cases(rows, kept, action == "exclude", matrix.values[kept], matrix.columns)
