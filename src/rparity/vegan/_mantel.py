"""`mantel`: the correlation between two sets of distances."""

import operator
from collections.abc import Callable
from typing import Any, Literal, cast

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from rparity._core.conditions import match_arg
from rparity._core.data.arrays import Array
from rparity._core.data.dist import Dist
from rparity._core.data.inputs import as_matrix
from rparity._core.jit.kernels import compile_reordering_kernel
from rparity._core.jit.threads import map_threaded
from rparity._core.numerics.arithmetic import compute_average_ranks
from rparity._core.random.generator import Rng, resolve_rng
from rparity._core.results import Result
from rparity._models.plot_data import (
    HasPermutations,
    PermutationData,
)
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.stats import as_dist, cor
from rparity.typing import MatrixLike, RowValues
from rparity.vegan._arguments import describe_pair, is_symmetric, require_dist
from rparity.vegan._layout import format_four_digits, format_significance, format_upper_quantiles
from rparity.vegan._permutations import (
    Permutations,
    compute_p_value,
    invert_permutations,
    make_permutations,
)
lazy from rparity import plots

_METHODS = {
    "pearson": "Pearson's product-moment correlation",
    "kendall": "Kendall's rank correlation tau",
    "spearman": "Spearman's rank correlation rho",
}


class Mantel(Result, HasPermutations, r_class="mantel", omits=("control",)):
    """The result of `mantel`.

    Attributes
    ----------
    method : str
        The name of the correlation coefficient.
    statistic : float
        The correlation.
    signif : float
        The p-value.
    perm : ndarray
        The permuted statistics.
    permutations : int
        The number of permutations.
    """

    method: str
    statistic: float
    signif: float
    perm: Array
    permutations: int
    _heading: str

    def plot(self, ax: Axes | None = None) -> Axes:
        """Plot the permuted correlations; see `plots.permutations`.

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
        >>> from rparity import datasets, vegan
        >>> counts, stations = datasets.synthetic_copepods(), datasets.synthetic_stations()
        >>> fit = vegan.mantel(vegan.vegdist(counts), vegan.vegdist(counts, "jaccard"), rng=1)
        >>> ax = fit.plot()
        """
        return plots.permutations(self, ax=ax)

    def __repr__(self) -> str:
        text = (
            f"Mantel statistic based on {self.method}\n\n"
            f"Mantel statistic r: {format_four_digits(self.statistic, 'NA')}"
        )
        if self.permutations:
            text += (
                f"\n      Significance: {format_significance(self.signif)}\n\n"
                f"{format_upper_quantiles(self.perm)}\n{self._heading}"
            )
        return text.rstrip()

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {self.method: pd.Series({"r": self.statistic, "Significance": self.signif})}

    def _get_permutations(self) -> dict[str, PermutationData]:
        return {"r": PermutationData("Mantel statistic r", self.statistic, self.perm, self.signif)}


@register_port("vegan::mantel")
def mantel(
    xdis: MatrixLike,
    ydis: MatrixLike,
    method: Literal["pearson", "spearman", "kendall"] = "pearson",
    permutations: Permutations = 999,
    strata: RowValues | None = None,
    na_rm: bool = False,
    parallel: int | None = None,
    *,
    rng: Rng = None,
) -> Mantel:
    """Test for a positive correlation between two sets of distances.

    Parameters
    ----------
    xdis : MatrixLike
        A `Dist` or a symmetric matrix. Its objects are permuted.
    ydis : MatrixLike
        The other distances.
    method : {"pearson", "spearman", "kendall"}, default "pearson"
        The correlation coefficient.
    permutations : Permutations, default 999
        The number of permutations, a `how`, or a matrix with one permutation per row, counted from
        0 or from 1. A design with no more permutations than requested is enumerated.
    strata : RowValues, optional
        Blocks within which to permute.
    na_rm : bool, default False
        Whether to ignore missing values.
    parallel : int, optional
        Accepted as in R. RPARITY_THREADS sets the number of threads.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    Mantel
        The test.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `vegan::mantel`.

    References
    ----------
    Mantel (1967). The detection of disease clustering and a generalized regression approach. Cancer
    Research 27, 209-220.

    Examples
    --------
    >>> from rparity.stats import dist
    >>> test = mantel(dist([1, 2, 4, 8, 16]), dist([1, 3, 4, 9, 15]))
    >>> test.permutations, test.signif == 1 / 120
    (119, True)
    """
    x, y = _read_distances(xdis, "xdis", na_rm), _read_distances(ydis, "ydis", na_rm)
    if x.size != y.size:
        raise InputError(f"incompatible dimensions: 'xdis' has {x.size} objects, 'ydis' {y.size}")
    method = match_arg(method, tuple(_METHODS), "method")
    use = "complete.obs" if na_rm else "all.obs"
    preparations: list[Callable[[], Any]] = [
        lambda: make_permutations(permutations, x.size, strata, resolve_rng(rng)),
        lambda: (
            None if method == "kendall" else _make_dot_product_statistic(x.values, y.values, method)
        ),
    ]
    permutation_matrix, quick = map_threaded(operator.call, preparations, use_threads=x.size > 400)
    statistic = quick or _make_general_statistic(x, y, method, use)
    # Large batches reuse the cache, but Ctrl-C is only handled between batches.
    batch = int(np.clip(2**26 // len(x), 16, 125))
    observed, permuted = permutation_matrix.evaluate(statistic, len(x), quick is not None, batch)
    return Mantel(
        method=_METHODS[method],
        statistic=float(observed),
        signif=float(compute_p_value(observed, permuted)) if len(permutation_matrix) else np.nan,
        perm=permuted,
        permutations=len(permutation_matrix),
        _heading=permutation_matrix.heading,
    )


def _read_distances(data: Any, name: str, na_rm: bool) -> Dist:
    if not isinstance(data, Dist) and is_symmetric((matrix := as_matrix(data, name)).values):
        data = as_dist(matrix)
    d = require_dist(data, f"'{name}' must be a 'dist' object or a symmetric square matrix")
    if not na_rm and np.isnan(d.values.min()):
        pair = describe_pair(d, int(d.values.argmin()))
        raise InputError(f"missing observations in cov/cor: '{name}' lacks {pair}; see na_rm")
    return d


def _make_unit_vector(values: Array) -> Array:
    """Centre `values` and scale them to unit norm. Both are invariant under permutation."""
    centred: Array = values - values.mean()
    centred *= 1 / np.sqrt(np.einsum("i,i", centred, centred))
    return centred


def _make_general_statistic(x: Dist, y: Dist, method: str, use: Any) -> Callable[[Array], Array]:
    square, (first, second) = x.square(), np.triu_indices(x.size, 1)
    return lambda rows: np.array(
        [
            cor(square[order[first], order[second]], y.values, use, cast("Any", method))
            for order in rows
        ]
    )


def _make_dot_product_statistic(x: Array, y: Array, method: str) -> Callable[[Array], Array] | None:
    """Build the dot-product statistic; return None if `x` or `y` is constant or has NaN."""
    if method == "spearman":
        x, y = compute_average_ranks(x), compute_average_ranks(y)
    if not all(0 < np.ptp(side) < np.inf for side in (x, y)):
        return None
    square, y = Dist.from_condensed(_make_unit_vector(x)).square(), _make_unit_vector(y)
    position = np.uint16 if len(square) <= 2**16 else np.uint32

    def compute_correlations(rows: Array) -> Array:
        out = np.zeros(len(rows))
        add = _add_products.select_implementation(len(rows) * (len(y) + 10 * len(square)))
        add(square, y, rows.astype(position), invert_permutations(rows), out)
        return np.clip(out, -1, 1)

    return compute_correlations


@compile_reordering_kernel
def _add_products(square: Array, y: Array, rows: Array, places: Array, out: Array) -> None:
    """Accumulate products in `out`; the batch reuses each randomly accessed row of `square` while
    it is cached.
    """
    count = len(square)
    for site in range(count):
        to_others = square[site]
        for rotation_order in range(len(rows)):
            index = places[rotation_order, site]
            later = rows[rotation_order, index + 1 :]
            paired = y[index * (2 * count - index - 1) // 2 :]
            total = 0.0
            for pair in range(len(later)):
                total += to_others[later[pair]] * paired[pair]
            out[rotation_order] += total
