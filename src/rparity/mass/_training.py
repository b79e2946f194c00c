"""The training data and new data of a discriminant analysis, from a formula or a matrix."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.conditions import format_names, warn
from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import (
    as_factor,
    as_matrix,
    as_row,
    as_vector,
    require_finite,
    to_pandas,
)
from rparity._core.data.pairing import match_columns_by_name
from rparity._formula import ModelFrameSpec, build_model_frame, build_predictor_matrix
from rparity._formula.frames import normalise_na_action_name, resolve_subset_positions
from rparity._models.model_call import ModelCall
from rparity.errors import InputError


@dataclass(frozen=True, eq=False)
class Training:
    """Training data: finite predictors `x`, which do not alias the input, and their `grouping`."""

    x: Matrix
    grouping: Factor
    frame_spec: ModelFrameSpec | None = None

    def read_predictors(self, newdata: Any) -> Matrix:
        """Return the predictor matrix of `newdata`, matching columns by name or by index."""
        if newdata is None:
            return self.x
        if self.frame_spec is not None:
            return build_predictor_matrix(self.frame_spec.build_frame(newdata))
        new = _read_matrix_or_row(to_pandas(newdata))
        argument, fitted = new.values.shape[1], self.x.values.shape[1]
        if argument != fitted:
            raise InputError(
                f"wrong number of variables: 'newdata' has {argument}, and the model {fitted}"
            )
        new = match_columns_by_name(new, self.x.columns, "newdata")
        if new.columns is not None and new.columns != self.x.columns and not _is_vector(newdata):
            warn(
                "variable names in 'newdata' do not match those in 'object': "
                f"{format_names(new.columns)} are taken by position"
            )
        return new


def read_training(call: ModelCall) -> Training:
    """Read the training data of a call of `lda` or `qda`."""
    arguments = call.arguments
    subset, na_action = arguments["subset"], arguments["na_action"]
    if arguments["formula"] is None:
        training = _from_matrix(arguments["x"], arguments["grouping"], subset, na_action)
    else:
        frame = build_model_frame(
            arguments["formula"],
            arguments["data"],
            env=arguments["env"],
            subset=subset,
            na_action=na_action or "na.omit",
        )
        response = frame.response
        groups = as_factor(
            response.values if isinstance(response, Matrix) else response, "response"
        )
        training = Training(build_predictor_matrix(frame), groups, frame.frame_spec)
    _validate_training_data(training)
    return training


def _from_matrix(x: Any, grouping: Any, subset: Any, na_action: str | None) -> Training:
    matrix = as_matrix(_encode_factors(x), "x")
    if _is_vector(x):
        raise InputError("'x' is not a matrix: give a single variable as a column of a frame")
    groups = as_vector(grouping, "grouping")
    if len(groups) != len(matrix):
        raise InputError(
            f"nrow(x) and length(grouping) are different: {len(matrix)} and {len(groups)}"
        )
    kept = _select_kept_rows(
        matrix, groups, subset, normalise_na_action_name(na_action or "na.pass")
    )
    if kept is not None:
        matrix, groups = matrix.take(kept), groups.take(kept)
    return Training(matrix, as_factor(groups, "grouping"))


def _select_kept_rows(x: Matrix, groups: Array | Factor, subset: Any, action: str) -> Array | None:
    kept = None if subset is None else resolve_subset_positions(as_vector(subset, "subset"), len(x))
    if action == "pass":
        return kept
    kept = np.arange(len(x)) if kept is None else kept
    missing_mask = (np.isnan(x.values).any(axis=1) | as_factor(groups, "grouping").missing)[kept]
    if action == "fail" and missing_mask.any():
        raise InputError(f"missing values in object: first in row {kept[missing_mask][0]}")
    complete: Array = kept[~missing_mask]
    return complete


def _encode_factors(x: Any) -> Any:
    """Replace factors with their codes, as R's `data.matrix` does."""
    if not isinstance(x, pd.DataFrame):
        return x
    coded = x
    for index, kind in enumerate(x.dtypes):
        if isinstance(kind, pd.CategoricalDtype):
            codes = x.iloc[:, index].cat.codes.to_numpy(float)
            coded = coded.copy(deep=False)
            coded.isetitem(index, np.where(codes < 0, np.nan, codes + 1))
    return coded


def _is_vector(data: Any) -> bool:
    return not isinstance(data, Matrix | Mapping) and np.ndim(data) < 2


def _read_matrix_or_row(newdata: Any) -> Matrix:
    return as_row(newdata, "newdata") if _is_vector(newdata) else as_matrix(newdata, "newdata")


def _validate_training_data(training: Training) -> None:
    x = training.x
    require_finite(x, "infinite, NA or NaN values in 'x'")
    rows, columns = x.values.shape
    if rows < 2 or not columns:
        raise InputError(f"too little data: {rows} usable rows of {columns} variables")
    if training.grouping.missing.any():
        raise InputError(
            f"the group is missing in row {get_row_name(x, training.grouping.missing)}"
        )


def get_row_name(x: Matrix, flagged: Array) -> Any:
    """Return the label of the first flagged row, for use in messages."""
    first = int(np.argmax(flagged))
    return first if x.rows is None else x.rows[first]
