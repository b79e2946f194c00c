"""`mrpp`: the multi-response permutation procedure."""

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from rparity._core.data.arrays import Array, make_series
from rparity._core.numerics.arithmetic import compute_r_sums
from rparity._core.printing.tables import lay_out_table
from rparity._core.random.generator import Rng, resolve_rng
from rparity._core.results import Result, declare_r_field, defer_field
from rparity._models.plot_data import (
    HasPermutations,
    PermutationData,
)
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.typing import MatrixLike, RowValues, VectorLike
from rparity.vegan._arguments import read_distances, read_groups, require_non_negative
from rparity.vegan._layout import format_four_digits, format_significance
from rparity.vegan._permutations import Permutations, compute_p_value, make_permutations
from rparity.vegan._within_group_sums import compute_within_sums
lazy from rparity import plots

_WEIGHT_NAMES = {1: "n", 2: "n-1", 3: "n(n-1)"}


class Mrpp(Result, HasPermutations, r_class="mrpp", omits=("control",)):
    """The result of `mrpp`.

    Attributes
    ----------
    delta : float
        The weighted mean of `classdelta`.
    e_delta : float
        The mean of all distances.
    cs : float
        NaN, as in R. `meandist` gives the classification strength.
    n : Series
        The group sizes.
    classdelta : Series
        The mean distance within each group.
    pvalue : float
        The p-value.
    a : float
        The chance-corrected agreement, 1 - delta / e_delta.
    distance : str or None
        The distance measure.
    weight_type : int
        The weighting of the groups.
    boot_deltas : ndarray
        The permuted deltas.
    permutations : int
        The number of permutations.
    """

    delta: float
    e_delta: float = declare_r_field("E.delta")
    cs: float = declare_r_field("CS")
    n: pd.Series
    classdelta: pd.Series
    pvalue: float = declare_r_field("Pvalue")
    a: float = declare_r_field("A")
    distance: str | None
    weight_type: int = declare_r_field("weight.type")
    boot_deltas: Array = declare_r_field("boot.deltas")
    permutations: int
    _heading: str

    def plot(self, ax: Axes | None = None) -> Axes:
        """Plot the permuted deltas; see `plots.permutations`.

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
        >>> fit = vegan.mrpp(counts, stations["season"], 99, rng=1)
        >>> ax = fit.plot()
        """
        return plots.permutations(self, ax=ax)

    def __repr__(self) -> str:
        cells = [
            [format_four_digits(mean), str(size)]
            for mean, size in zip(self.classdelta, self.n, strict=True)
        ]
        table = lay_out_table(["delta", "n"], list(self.n.index), cells, right=False)
        tested = f"Significance of delta: {format_significance(self.pvalue)}\n" * bool(
            self.permutations
        )
        return (
            f"Dissimilarity index: {self.distance or ''}\n"
            f"Weights for groups:  {_WEIGHT_NAMES[self.weight_type]}\n\n"
            f"Class means and counts:\n\n{table}\n\n"
            f"Chance corrected within-group agreement A: {format_four_digits(self.a, 'NA')}\n"
            f"Based on observed delta {format_four_digits(self.delta)} "
            f"and expected delta {format_four_digits(self.e_delta)}\n\n{tested}{self._heading}"
        ).rstrip()

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        test = {"delta": self.delta, "E.delta": self.e_delta, "A": self.a, "Pvalue": self.pvalue}
        classes = pd.DataFrame({"delta": self.classdelta, "n": self.n})
        return {"Class means and counts": classes, "Test": pd.Series(test)}

    def _get_permutations(self) -> dict[str, PermutationData]:
        label = "Mean distance within groups (delta)"
        return {"delta": PermutationData(label, self.delta, self.boot_deltas, self.pvalue)}


@register_port("vegan::mrpp")
def mrpp(
    dat: MatrixLike,
    grouping: VectorLike,
    permutations: Permutations = 999,
    distance: str = "euclidean",
    weight_type: int = 1,
    strata: RowValues | None = None,
    parallel: int | None = None,
    *,
    rng: Rng = None,
) -> Mrpp:
    """Test whether distances within groups are smaller than expected by chance.

    Parameters
    ----------
    dat : MatrixLike
        A `Dist`, a symmetric matrix of distances, or data for `vegdist`.
    grouping : VectorLike
        Each object's group.
    permutations : Permutations, default 999
        The number of permutations, a `how`, or a matrix with one permutation per row, counted from
        0 or from 1. A design with no more permutations than requested is enumerated.
    distance : str, default "euclidean"
        The `method` of `vegdist`, if the input is not distances.
    weight_type : int, default 1
        The weight w of a group of size n: 1 for n, 2 for n - 1, and 3 for n(n - 1) / 2.
    strata : RowValues, optional
        Blocks within which to permute.
    parallel : int, optional
        Accepted as in R. RPARITY_THREADS sets the number of threads.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    Mrpp
        The test.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `vegan::mrpp`.

    delta = sum(w * mean distance within the group) / sum(w). A group of one has no mean and is left
    out.

    References
    ----------
    Mielke and Berry (2001). Permutation Methods: A Distance Function Approach. Springer.

    Examples
    --------
    >>> test = mrpp([[1], [2], [4], [11], [12], [14]], ["a", "a", "a", "b", "b", "b"])
    >>> test.delta, test.permutations, test.pvalue
    (2.0, 719, 0.1)
    """
    d = read_distances(dat, "dat", distance)
    require_non_negative(d)
    groups = read_groups(grouping, d.size).drop_unused()
    if weight_type not in tuple(_WEIGHT_NAMES):
        raise InputError(f"'weight_type' must be 1, 2 or 3, not {weight_type!r}")
    permutation_matrix = make_permutations(permutations, d.size, strata, resolve_rng(rng))

    sizes = groups.count_levels()
    pairs = sizes * (sizes - 1) / 2
    observed, permuted = (
        sums / pairs for sums in compute_within_sums(d.values, groups, permutation_matrix)
    )
    weights = (sizes, sizes - 1, pairs)[int(weight_type) - 1]
    delta, deltas = (
        _compute_weighted_mean(means, weights, pairs > 0) for means in (observed, permuted)
    )
    expected = d.values.mean() if len(sizes) > 1 else observed[0]  # so that A is exactly 0
    tested = len(permutation_matrix) > 0
    return Mrpp(
        delta=float(delta),
        e_delta=float(expected),
        cs=np.nan,
        n=defer_field(make_series, sizes, groups.levels),
        classdelta=defer_field(make_series, observed, groups.levels),
        pvalue=float(compute_p_value(-delta, -deltas)) if tested else np.nan,
        a=float(1 - delta / expected) if tested else np.nan,
        distance=d.method,
        weight_type=int(weight_type),
        boot_deltas=deltas if tested else np.array([np.nan]),
        permutations=len(permutation_matrix),
        _heading=permutation_matrix.heading,
    )


def _compute_weighted_mean(means: Array, weights: Array, used: Array) -> Array:
    # Long double, as in R, so that swapping the labels of equal groups gives an exact tie.
    total = compute_r_sums((means * weights)[..., used], -1)
    return np.asarray(total / weights[used].sum())
