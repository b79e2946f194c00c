"""Centring and scaling of matrix columns, as in R's `scale`."""

from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_numbers
from rparity._core.jit.threads import BLOCK_CELLS, map_threaded, split_range
from rparity._core.numerics.arithmetic import compute_r_means, compute_r_sums
from rparity.errors import InputError


def standardise(x: Array, center: Any, scale: Any) -> tuple[Array, Array | None, Array | None]:
    """Return a centred and scaled copy of `x`, and the centres and scales that were applied."""
    count = x.shape[1]
    argument = (
        _read_column_setting(center, "center", count),
        _read_column_setting(scale, "scale", count),
    )
    centres, spreads = (np.empty(count) if setting is True else setting for setting in argument)
    values = np.array(x, order="F") if centres is None else np.empty(x.shape, order="F")

    def standardise_columns(span: tuple[int, int]) -> None:
        columns = slice(*span)
        part = values[:, columns]
        if argument[0] is True:
            centres[columns] = _compute_means_of_present(x[:, columns])
        if centres is not None:
            np.subtract(x[:, columns], centres[columns], out=part)
        if argument[1] is True:
            counts = len(part) - np.count_nonzero(np.isnan(part), axis=0)
            squares = compute_r_sums(np.fmax(part * part, 0), 0)
            spreads[columns] = np.sqrt(squares / np.maximum(counts - 1, 1))
        if spreads is not None:
            part /= spreads[columns]

    map_threaded(standardise_columns, split_range(count, BLOCK_CELLS // max(len(x), 1)))
    return values, centres, spreads


def _compute_means_of_present(x: Array) -> Array:
    means = compute_r_means(x, 0)
    for column in np.flatnonzero(np.isnan(means)):
        means[column] = compute_r_means(x[~np.isnan(x[:, column]), column], 0)
    return means


def _read_column_setting(setting: Any, name: str, count: int) -> Any:
    if isinstance(setting, bool | np.bool_):
        return True if setting else None
    values = as_numbers(setting, name)
    if len(values) != count:
        raise InputError(f"length of '{name}' must equal the number of columns of 'x', {count}")
    return values.copy()
