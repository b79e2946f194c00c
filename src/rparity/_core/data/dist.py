"""R's `dist`: the lower triangle of a distance matrix, with labels."""

import dataclasses
import math
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.lib.mixins import NDArrayOperatorsMixin

from rparity._core.conditions import match_arg
from rparity._core.data.arrays import Array, Matrix, is_default_index, make_frame
from rparity._core.limits import check_memory
from rparity._core.printing.numbers import format_numbers
from rparity._core.printing.tables import lay_out_table
from rparity._core.results import Result, declare_r_field
from rparity.errors import InputError
from rparity.typing import VectorLike

_MAX_PRINTED = 100


class Dist(Result, NDArrayOperatorsMixin, r_class="dist"):
    """Distances between `size` objects.

    `np.asarray(d)` returns the distances in the condensed order of R and SciPy.

    As in R, arithmetic preserves the labels: `d ** 2` and `np.sqrt(d)` also return a `Dist`.

    Attributes
    ----------
    values : ndarray
        The distances in condensed order.
    size : int
        The number of objects.
    labels : Index or None
        The objects' labels.
    method : str or None
        The name of the distance measure.
    """

    values: Array = declare_r_field(location="itself")
    size: int = declare_r_field("Size", location="attribute")
    labels: pd.Index | None = declare_r_field("Labels", location="attribute")
    method: str | None = declare_r_field(location="attribute")

    @classmethod
    def from_condensed(
        cls, values: VectorLike, labels: VectorLike | None = None, method: str | None = None
    ) -> Dist:
        """Wrap a condensed vector, such as SciPy's `pdist` returns.

        Parameters
        ----------
        values : VectorLike
            The distances in condensed order.
        labels : VectorLike, optional
            The objects' labels.
        method : str, optional
            The name of the distance measure.

        Returns
        -------
        Dist
            The distances.

        Examples
        --------
        >>> result = Dist.from_condensed([1.0, 3.0, 2.0], ["a", "b", "c"])
        """
        values = np.asarray(values, dtype=float)
        size = (1 + math.isqrt(1 + 8 * values.size)) // 2
        if values.ndim != 1 or size * (size - 1) // 2 != values.size:
            raise InputError(f"an array of shape {values.shape} is no condensed distance matrix")
        index = None if labels is None else pd.Index(cast("Any", labels))
        if index is not None and len(index) != size and (values.size or len(index)):
            raise InputError(f"{len(index)} labels were given for {size} objects")
        if index is not None and is_default_index(index):
            size, index = len(index), None
        return cls(values=values, size=size, labels=index, method=method)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        # A Dist is immutable, so `d *= 2` creates a new one.
        if any(isinstance(target, Dist) for target in options.get("out", ())):
            del options["out"]
        arrays = [side.values if isinstance(side, Dist) else side for side in inputs]
        result = getattr(ufunc, method)(*arrays, **options)
        is_compatible = np.shape(result) == self.values.shape and result.dtype == float
        return dataclasses.replace(self, values=result) if is_compatible else result

    def __hash__(self) -> int:
        return id(self)

    def __len__(self) -> int:
        return len(self.values)

    def square(self) -> Array:
        """Return the full symmetric distance matrix.

        Returns
        -------
        ndarray
            A matrix of `size` rows and columns.

        Examples
        --------
        >>> from rparity.stats import dist
        >>> fit = dist([1, 2, 4])
        >>> result = fit.square()
        """
        check_memory(self.size**2, f"a square matrix of {self.size:,} objects")
        full, above = np.zeros((self.size, self.size)), ~np.tri(self.size, dtype=bool)
        full[above] = full.T[above] = self.values
        return full

    def as_matrix(self) -> pd.DataFrame:
        """Return the distances as a labelled square DataFrame, like R's `as.matrix`.

        Returns
        -------
        DataFrame
            The symmetric matrix with its labels.

        Examples
        --------
        >>> from rparity.stats import dist
        >>> fit = dist([1, 2, 4])
        >>> result = fit.as_matrix()
        """
        return make_frame(self.square(), self.labels, self.labels)

    def __repr__(self) -> str:
        return self._format_triangle(diag=False, upper=False)

    def _format_triangle(self, diag: bool, upper: bool) -> str:
        if self.size < 2:
            return "dist(0)"
        if self.size > _MAX_PRINTED:
            return f"<Dist of {self.size:,} objects, method {self.method}>"
        names = list(map(str, range(1, self.size + 1) if self.labels is None else self.labels))
        # R formats the full square matrix to one width, then blanks the cells that it does not
        # print.
        texts = format_numbers(self.square().ravel())
        width = max(map(len, texts))
        cells = np.array([text.rjust(width) for text in texts], object).reshape(self.size, -1)
        if not upper:
            cells[np.triu_indices(self.size, 1)] = ""
        if not diag:
            np.fill_diagonal(cells, "")
        if diag or upper:
            return lay_out_table(names, names, cells.T.tolist())
        return lay_out_table(names[1:], names[:-1], cells[1:, :-1].T.tolist())

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Distances": self.as_matrix()} if self.size <= _MAX_PRINTED else {}


class FormattedDist(Dist):
    """A `Dist` that prints its diagonal if `diag` is true and its upper triangle if `upper` is."""

    diag: bool = declare_r_field("Diag", location="attribute")
    upper: bool = declare_r_field("Upper", location="attribute")

    def __repr__(self) -> str:
        return self._format_triangle(self.diag, self.upper)


def match_method(method: Any, choices: tuple[str, ...]) -> str:
    """Return the element of `choices` that `method` matches. Like R, accept "euclidian"."""
    if isinstance(method, str) and method and "euclidian".startswith(method):
        return "euclidean"
    try:
        return match_arg(method, choices, "method")
    except InputError as error:
        raise InputError(f"invalid distance method: {error}") from None


def get_object_labels(matrix: Matrix) -> pd.Index | None:
    """Return the row labels, or None for a default index."""
    return None if matrix.rows is None or is_default_index(matrix.rows) else matrix.rows
