"""The types of the arguments that ports accept."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Protocol

import numpy as np

__all__ = [
    "ByLevel",
    "Clustering",
    "Contrasts",
    "Control",
    "FrameLike",
    "MatrixLike",
    "NaAction",
    "RowValues",
    "Scalar",
    "SupportsArray",
    "SupportsColumns",
    "TermScope",
    "Variables",
    "VectorLike",
]


class SupportsArray(Protocol):
    """What NumPy converts to an array: a pandas, Polars or Arrow object, or a `Dist`."""

    def __array__(self) -> np.ndarray[Any, Any]: ...


class SupportsColumns(Protocol):
    """A pandas, Polars or Arrow table."""

    @property
    def columns(self) -> object: ...


class Clustering(Protocol):
    """The result of `hclust` or `agnes`."""

    @property
    def height(self) -> np.ndarray[Any, Any]: ...

    def as_hclust(self) -> Any: ...


#: A single value.
type Scalar = str | float | np.generic
#: A Series, an array, a list, a tuple or a range.
type VectorLike = SupportsArray | Sequence[object]
#: A pandas, Polars or Arrow table, or a dict of vectors and matrices.
type FrameLike = SupportsColumns | Mapping[str, object]
#: A table, a 2-d array or a list of rows. A vector is one column.
type MatrixLike = VectorLike | FrameLike
#: One value per row, the name of a column, or an R expression.
type RowValues = str | VectorLike
#: One number per level of a factor, in level order or by name.
type ByLevel = VectorLike | Mapping[Any, float]
#: Values by variable name.
type Variables = Mapping[str, object]
#: Settings by argument name.
type Control = Mapping[str, object]
#: By factor name, a contrast such as "contr.sum" or a matrix.
type Contrasts = Mapping[str, str | MatrixLike]
#: The largest model as a formula, or a dict of "lower" and "upper" formulas.
type TermScope = str | Mapping[str, str]
#: The name of one of R's missing-value actions.
type NaAction = Literal[
    "na.omit", "na.exclude", "na.fail", "na.pass", "omit", "exclude", "fail", "pass"
]
