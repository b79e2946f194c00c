"""`cmdscale`: principal coordinates (Gower, 1966)."""

from typing import Any

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array, Matrix, make_frame
from rparity._core.data.dist import Dist
from rparity._core.data.inputs import as_count, as_matrix
from rparity._core.numerics.eigen import (
    compute_cailliez_constant,
    decompose_symmetric,
    double_centre,
)
from rparity._core.results import Result, declare_r_field
from rparity._models.plot_data import (
    HasOrdination,
    OrdinationData,
)
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.typing import MatrixLike
lazy from rparity import plots


class Cmdscale(Result, HasOrdination):
    """The result of `cmdscale` when more than the points is requested.

    Attributes
    ----------
    points : DataFrame
        The coordinates.
    eig : ndarray or None
        The eigenvalues.
    x : ndarray or None
        The doubly centred matrix.
    ac : float
        The additive constant.
    gof : ndarray
        Two measures of goodness of fit.
    """

    points: pd.DataFrame
    eig: Array | None
    x: Array | None
    ac: float
    gof: Array = declare_r_field("GOF")

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:
        """Plot `points` with `plots.scores`.

        Parameters
        ----------
        ax : Axes, optional
            The axes to draw on. By default, those of a new figure.
        **options : object
            Further arguments of the plot function.

        Returns
        -------
        Axes
            The axes that were drawn on.

        Examples
        --------
        >>> from rparity.stats import cmdscale, dist
        >>> fit = cmdscale(dist([[0, 0], [1, 0], [0, 2], [3, 3]]), eig=True)
        >>> ax = fit.plot()
        """
        return plots.scores(self, ax=ax, **options)

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Points": self.points}

    def _get_ordination(self) -> OrdinationData:
        positive = None if self.eig is None else self.eig[self.eig > 0]
        return OrdinationData(self.points, None if positive is None else positive / positive.sum())


@register_port("stats::cmdscale", renamed={"list.": "list_"})
def cmdscale(
    d: MatrixLike,
    k: int = 2,
    eig: bool = False,
    add: bool = False,
    x_ret: bool = False,
    list_: bool | None = None,
) -> pd.DataFrame | Cmdscale:
    """Compute principal coordinates by classical multidimensional scaling.

    Parameters
    ----------
    d : MatrixLike
        A `Dist` or a square matrix of distances.
    k : int, default 2
        The number of dimensions.
    eig : bool, default False
        Whether to return the eigenvalues.
    add : bool, default False
        Whether to add Cailliez's constant, which makes the distances Euclidean.
    x_ret : bool, default False
        Whether to return the doubly centred matrix.
    list_ : bool, optional
        Whether to return a `Cmdscale`. By default, if `eig`, `add` or `x_ret` is true.

    Returns
    -------
    DataFrame or Cmdscale
        The points, or a `Cmdscale`.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::cmdscale`.

    Signs are R's, except that an axis which R itself flips when a distance moves by one ulp (about
    one in ten) can follow the processor and the BLAS build.

    References
    ----------
    Gower (1966). Some distance properties of latent root and vector methods used in multivariate
    analysis. Biometrika 53, 325-338.

    Examples
    --------
    >>> from rparity.stats import dist
    >>> cmdscale(dist([0, 1, 5]), k=1)[0].abs().round(7).tolist()
    [2.0, 1.0, 3.0]
    """
    square = Matrix(d.square(), d.labels) if isinstance(d, Dist) else as_matrix(d, "d")
    distances, size = square.values, len(square)
    if not np.isfinite(distances).all():
        raise InputError("NA values not allowed in 'd', nor infinite ones")
    if distances.shape != (size, size):
        raise InputError("distances must be result of 'dist' or a square matrix")
    if not 1 <= (k := as_count(k, "k")) < size:
        raise InputError(f"'k' must be in {{1, 2, ..  n - 1}}, where n is {size}")
    returns_list = eig or add or x_ret if list_ is None else list_
    for name in [
        n for n, requested in (("eig", eig), ("x.ret", x_ret)) if requested and not returns_list
    ]:
        warn(f"{name}=TRUE is disregarded when list.=FALSE")

    constant = compute_cailliez_constant(distances) if add else 0.0
    if add:
        distances = (distances + constant) * (1 - np.eye(size))
    centred = double_centre(distances**2)
    values, vectors = decompose_symmetric(-centred / 2)
    kept = int((values[:k] > 0).sum())
    if kept < k:
        warn(f"only {kept} of the first {k} eigenvalues are > 0")
    points = make_frame(vectors[:, :kept] * np.sqrt(values[:kept]), square.rows)
    if not returns_list:
        return points
    totals = np.array([np.abs(values).sum(), np.maximum(values, 0).sum()])
    return Cmdscale(
        points=points,
        eig=values if eig else None,
        x=centred if x_ret else None,
        ac=constant,
        gof=values[:kept].sum() / totals,
    )
