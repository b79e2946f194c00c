"""`scale`."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array, make_frame, make_series
from rparity._core.data.inputs import as_matrix
from rparity._core.numerics.standardisation import standardise
from rparity._core.printing.tables import print_table, print_unnamed, print_vector
from rparity._core.results import Result, declare_r_field, defer_field
from rparity._registry.ports import register_port
from rparity.typing import MatrixLike, VectorLike


class Scaled(Result):
    """The result of `scale`. Ports and `np.asarray` accept it in place of `values`.

    Attributes
    ----------
    values : DataFrame
        The scaled columns.
    center : Series or None
        The values that were subtracted.
    scale : Series or None
        The values that were divided by.
    """

    values: pd.DataFrame = declare_r_field(location="itself")
    center: pd.Series | None = declare_r_field("scaled:center", location="attribute")
    scale: pd.Series | None = declare_r_field("scaled:scale", location="attribute")

    stands_for_frame: ClassVar[bool] = True

    def to_frame(self) -> pd.DataFrame:
        """Return the values as a DataFrame.

        Returns
        -------
        DataFrame
            The values with their labels.

        Examples
        --------
        >>> from rparity.base import scale
        >>> fit = scale([1, 2, 3])
        >>> result = fit.to_frame()
        """
        return self.values

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        show = print_unnamed if isinstance(self.values.columns, pd.RangeIndex) else print_vector
        parts = [print_table(self.values)]
        for name, used in (("center", self.center), ("scale", self.scale)):
            if used is not None:
                parts += [f'attr(,"scaled:{name}")', show(used)]
        return "\n".join(parts)

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Scaled values": self.values}


@register_port("base::scale", "base::scale.default", role="everyday")
def scale(
    x: MatrixLike, center: bool | VectorLike = True, scale: bool | VectorLike = True
) -> Scaled:
    """Centre and scale the columns of a matrix, ignoring missing values.

    Parameters
    ----------
    x : MatrixLike
        The matrix.
    center : bool or VectorLike, default True
        Whether to subtract the column means, or the values to subtract.
    scale : bool or VectorLike, default True
        Whether to divide by sqrt(sum(x^2) / (n - 1)) after centring, or the divisors.

    Returns
    -------
    Scaled
        The scaled columns, with their centres and scales.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `base::scale`.

    Examples
    --------
    >>> scale([1, 2, 3]).values[0].tolist()
    [-1.0, 0.0, 1.0]
    """
    argument = as_matrix(x, "x")
    values, centres, spreads = standardise(argument.values, center, scale)
    return Scaled(
        values=defer_field(make_frame, values, argument.rows, argument.columns, copy=False),
        center=None if centres is None else defer_field(make_series, centres, argument.columns),
        scale=None if spreads is None else defer_field(make_series, spreads, argument.columns),
    )
