"""Checks on arguments that are paired by position, as R pairs them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array, Matrix
from rparity._core.known_differences import note_known_difference
from rparity.errors import InputError

_POSITIONAL_ATTRIBUTE = "rparity_pairs_by_position"


def mark_positional[T](data: T) -> T:
    """Mark a Series or frame whose order is deliberate, so that its index is not checked."""
    if isinstance(data, pd.Series | pd.DataFrame):
        data.attrs[_POSITIONAL_ATTRIBUTE] = True
    return data


def check_row_order(arguments: Iterable[tuple[str, Any]]) -> None:
    """Raise InputError if two `arguments` have the same row labels in different orders."""
    checked: list[tuple[str, pd.Index]] = []
    for name, data in arguments:
        if isinstance(data, pd.Series | pd.DataFrame):
            index = None if _POSITIONAL_ATTRIBUTE in data.attrs else data.index
        else:
            index = data.labels if getattr(type(data), "r_class", "") == "dist" else None
        if index is None:
            continue
        for other_name, other in checked:
            if (
                len(index) == len(other)
                and not index.equals(other)
                and _have_same_labels(index, other)
            ):
                raise InputError(
                    f"'{other_name}' and '{name}' have the same row labels in different orders. "
                    "To pair them by label, reorder one with .reindex(other.index); to pair them "
                    "by position, drop one's labels with .to_numpy()."
                )
        checked.append((name, index))


def _have_same_labels(left: pd.Index, right: pd.Index) -> bool:
    return left.nlevels == right.nlevels and bool(left.isin(right).all() and right.isin(left).all())


def find_column_order(
    names: Sequence[str] | None, fitted_names: Sequence[str] | None, argument: str
) -> list[int] | None:
    """Return the indices that reorder `names` to `fitted_names`, or None if no reordering applies.

    Columns are matched by position unless `names` and `fitted_names` share at least one name.
    """
    if names is None or fitted_names is None or len(names) != len(fitted_names):
        return None
    moved = [
        name
        for name, fitted in zip(names, fitted_names, strict=True)
        if name != fitted and name in fitted_names
    ]
    if not moved:
        return None
    note_known_difference("R pairs reordered columns by position, whatever their names")
    if set(names) != set(fitted_names) or len(set(names)) < len(names):
        raise InputError(
            f"'{argument}' has the columns {format_names(moved)} in other positions than the "
            f"training data, whose columns are {format_names(fitted_names, 20)}"
        )
    return [names.index(name) for name in fitted_names]


def match_columns_by_name(
    matrix: Matrix, fitted_names: tuple[str, ...] | None, argument: str
) -> Matrix:
    order = find_column_order(matrix.columns, fitted_names, argument)
    return matrix if order is None else Matrix(matrix.values[:, order], matrix.rows, fitted_names)


class RowNumbers(np.ndarray[Any, Any]):
    """The 1-based indices that `sample(n)` returns. Arithmetic returns a plain ndarray."""

    counts_from_one = True

    def __array_finalize__(self, source: Array | None) -> None:
        self.counts_from_one = getattr(source, "counts_from_one", True)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        for target in options.get("out", ()):
            if isinstance(target, RowNumbers):
                target.counts_from_one = False
        if "out" in options:
            options["out"] = tuple(map(_strip_class, options["out"]))
        return getattr(ufunc, method)(*map(_strip_class, inputs), **options)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def _strip_class(value: Any) -> Any:
    return np.asarray(value) if isinstance(value, RowNumbers) else value


def check_zero_based(positions: Any, name: str) -> None:
    if isinstance(positions, RowNumbers) and positions.counts_from_one:
        raise InputError(
            f"'{name}' takes positions from 0, but sample() counts from 1, as in R. "
            "Pass sample(...) - 1."
        )
