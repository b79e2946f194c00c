"""Port of `halfnorm`: sorted absolute values against half-normal quantiles, to detect outliers."""

import numpy as np
import pandas as pd
from scipy.special import ndtri
lazy from matplotlib.axes import Axes

from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_count, as_factor, as_numbers, require_same_length
from rparity._core.results import Result
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.typing import VectorLike
lazy from rparity import plots


class Halfnorm(Result):
    """The result of `halfnorm`.

    Attributes
    ----------
    quantiles : ndarray
        The half-normal quantiles.
    values : ndarray
        The sorted absolute values.
    labels : ndarray
        The labels of the largest values.
    """

    quantiles: Array
    values: Array
    labels: Array
    _ylab: str

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the half-normal plot with `plots.halfnorm`.

        Parameters
        ----------
        ax : Axes, optional
            The axes to draw on. By default, those of a new figure.

        Returns
        -------
        Axes
            The axes that were drawn on.

        Examples
        --------
        >>> from rparity.faraway import halfnorm
        >>> fit = halfnorm([0.1, -0.4, 2.0, 0.7])
        >>> ax = fit.plot()
        """
        return plots.halfnorm(self, ax=ax)

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {
            "Largest": pd.Series(self.values[len(self.values) - len(self.labels) :], self.labels)
        }


@register_port("faraway::halfnorm", role="none")
def halfnorm(
    x: VectorLike, nlab: int = 2, labs: VectorLike | None = None, ylab: str = "Sorted Data"
) -> Halfnorm:
    """Compute the points of a half-normal plot.

    Parameters
    ----------
    x : VectorLike
        The values. Missing ones are dropped.
    nlab : int, default 2
        The number of largest points to label.
    labs : VectorLike, optional
        The labels. By default, row numbers from 1.
    ylab : str, default "Sorted Data"
        The label of the vertical axis.

    Returns
    -------
    Halfnorm
        The points, which `.plot()` draws.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `faraway::halfnorm`.

    Examples
    --------
    >>> halfnorm([0.1, -3, 0.4], nlab=1).labels.tolist()
    ['2']
    """
    sizes = np.abs(as_numbers(x, "x"))
    order = np.argsort(sizes, kind="stable")[: np.count_nonzero(~np.isnan(sizes))]
    count = len(order)
    if not count or np.isinf(sizes).any():
        raise InputError("'x' must hold finite values")
    largest = order[max(count - as_count(nlab, "nlab"), 0) :]
    if labs is None:
        labels = np.array([str(row + 1) for row in largest], dtype=object)
    else:
        names = as_factor(labs, "labs")
        require_same_length(x=sizes, labs=names)
        labels = names.take(largest).to_labels()
    quantiles = ndtri((count + np.arange(1, count + 1)) / (2 * count + 1))
    return Halfnorm(quantiles=quantiles, values=sizes[order], labels=labels, _ylab=ylab)
