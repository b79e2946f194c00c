"""Labelling of linear-model results: vectors become Series, and matrices DataFrames."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array, Matrix, make_frame, make_series
from rparity._core.data.inputs import require_finite
from rparity._core.numerics.least_squares import LeastSquares
from rparity._formula import Design, ModelFrame
from rparity._models.rows import RowMask


def label_values(values: Array, rows: Any, columns: Sequence[str] | None = None) -> Any:
    return (
        make_series(values.copy(), rows) if values.ndim == 1 else make_frame(values, rows, columns)
    )


def label_rows(
    frame: ModelFrame, values: Array | None, columns: Sequence[str] | None = None
) -> Any:
    return None if values is None else label_values(values, frame.rows, columns)


def label_padded_rows(
    frame: ModelFrame, values: Array, columns: Sequence[str] | None = None, fill: float = np.nan
) -> Any:
    """Label `values` by row, inserting `fill` for the rows dropped by `na_action="exclude"`."""
    mask = RowMask.from_frame(frame)
    return label_values(mask.pad(values, float(fill)), mask.result_labels, columns)


def get_na_action(frame: ModelFrame) -> pd.Series | None:
    """Return R's `na.action`: the indices of the incomplete rows, indexed by row label."""
    return RowMask.from_frame(frame).get_na_action()


def format_omission_note(frame: ModelFrame) -> str:
    count = len(frame.all_rows) - len(frame)
    return f"{count} observation{'s' * (count > 1)} deleted due to missingness" if count else ""


def get_factor_levels(frame: ModelFrame) -> dict[str, list[str]]:
    return {name: list(levels) for name, levels in frame.frame_spec.xlevels.items()}


@np.errstate(all="ignore")
def compute_effects(
    problem: LeastSquares, design: Design, columns: Sequence[str] | None = None
) -> Any:
    """Return Q'y, with its leading values named after the estimable columns."""
    if not design.columns:
        return None
    qr, effects = problem.factorise()
    names = [design.columns[index] for index in qr.pivot[: qr.rank]]
    return label_values(effects, names + [""] * (len(effects) - qr.rank), columns)


def require_finite_data(frame: ModelFrame, design: Design, y: Array) -> None:
    """Raise R's error for a value that is not finite, with its column and row."""
    require_finite(Matrix(design.values, frame.rows, design.columns), "NA/NaN/Inf in 'x'")
    response = frame.terms.variable_names[0]
    for name, values in ((response, y), ("offset", frame.offset), ("weights", frame.weights)):
        if values is not None:
            table = values.reshape(len(frame), -1)
            names = (name,) * table.shape[1]
            require_finite(Matrix(table, frame.rows, names), "NA/NaN/Inf in 'y'")
