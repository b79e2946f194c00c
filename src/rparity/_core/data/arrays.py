"""Array types and constructors shared by all layers."""

import functools
from dataclasses import dataclass
from typing import Any

import pandas as pd
from numpy.typing import NDArray

type Array = NDArray[Any]
_MAX_REMEMBERED_LABELS = 500


@dataclass(frozen=True, eq=False)
class Matrix:
    """A float matrix with row and column labels, which are None if the input had none."""

    values: Array
    rows: pd.Index | None = None
    columns: tuple[str, ...] | None = None

    def __len__(self) -> int:
        return len(self.values)

    def take(self, positions: Array) -> Matrix:
        rows = None if self.rows is None else self.rows[positions]
        return Matrix(self.values[positions], rows, self.columns)

    def get_column_name(self, position: int) -> str:
        """Return the name of a column for use in messages, or its index if it has none."""
        return str(position) if self.columns is None else self.columns[position]

    def to_frame(self) -> pd.DataFrame:
        return make_frame(self.values, self.rows, self.columns)


def make_series(values: Any, labels: Any = None) -> pd.Series:
    """Return a Series, the equivalent of R's named vector."""
    return pd.Series(values, index=make_axis(labels))


def make_frame(
    values: Array, rows: Any = None, columns: Any = None, *, copy: bool = True
) -> pd.DataFrame:
    """Return a DataFrame with these labels.

    Pass `copy=False` only if `values` has no other owner.
    """
    return pd.DataFrame(values, index=make_axis(rows), columns=make_axis(columns), copy=copy)


def make_axis(labels: Any) -> Any:
    """Convert `labels` to the type from which pandas builds an axis fastest."""
    if not isinstance(labels, tuple | list):
        return labels
    if 0 < len(labels) <= _MAX_REMEMBERED_LABELS and set(map(type, labels)) == {str}:
        # Copy the cached Index so that callers cannot mutate it.
        return _make_text_index(tuple(labels)).copy(deep=True)
    return list(labels)


@functools.lru_cache(maxsize=256)
def _make_text_index(labels: tuple[str, ...]) -> pd.Index:
    # Constructing an Index takes several times as long as constructing the frame.
    return pd.Index(list(labels))


def is_default_index(index: pd.Index) -> bool:
    """Return whether `index` equals `range(len(index))`, like R's automatic row names."""
    return index.dtype.kind in "iu" and bool(index.equals(pd.RangeIndex(len(index))))
