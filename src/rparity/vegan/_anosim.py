"""`anosim`: the analysis of similarities."""

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from rparity._core.data.arrays import Array, make_frame
from rparity._core.data.factors import Factor
from rparity._core.numerics.arithmetic import compute_average_ranks
from rparity._core.numerics.quantiles import compute_quantiles
from rparity._core.printing.tables import print_table
from rparity._core.random.generator import Rng, resolve_rng
from rparity._core.results import Result, declare_python_field, declare_r_field, defer_field
from rparity._models.plot_data import (
    HasPermutations,
    PermutationData,
)
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.typing import MatrixLike, RowValues, VectorLike
from rparity.vegan._arguments import read_distances, read_groups, warn_if_negative
from rparity.vegan._layout import format_four_digits, format_significance, format_upper_quantiles
from rparity.vegan._permutations import Permutations, compute_p_value, make_permutations
from rparity.vegan._within_group_sums import compute_within_sums
lazy from rparity import plots


class Anosim(Result, HasPermutations, r_class="anosim", omits=("control",)):
    """The result of `anosim`.

    Attributes
    ----------
    signif : float
        The p-value.
    perm : ndarray
        The permuted statistics.
    permutations : int
        The number of permutations.
    statistic : float
        R.
    class_vec : Series
        Each pair's group, or "Between".
    dis_rank : ndarray
        The rank of each pair's distance.
    dissimilarity : str or None
        The distance measure.
    """

    signif: float
    perm: Array
    permutations: int
    statistic: float
    class_vec: pd.Series = declare_r_field("class.vec")
    dis_rank: Array = declare_r_field("dis.rank")
    dissimilarity: str | None
    _heading: str

    @register_port("vegan::summary.anosim", role="none")
    def summary(self) -> AnosimSummary:
        """Return the test, with the quartiles of the ranks between groups and within each.

        Returns
        -------
        AnosimSummary
            The summary, whose repr has R's layout.

        Notes
        -----
        Port of R's `vegan::summary.anosim`.

        Examples
        --------
        >>> from rparity import datasets, vegan
        >>> counts, stations = datasets.synthetic_copepods(), datasets.synthetic_stations()
        >>> fit = vegan.anosim(counts, stations["season"], 99, rng=1)
        >>> result = fit.summary()
        """
        classes, quarters = self.class_vec.cat, np.linspace(0, 1, 5)
        codes = classes.codes.to_numpy()
        parts = [self.dis_rank[codes == code] for code in range(len(classes.categories))]
        cells = np.array([compute_quantiles(part, quarters) for part in parts])
        table = make_frame(cells, classes.categories, ["0%", "25%", "50%", "75%", "100%"])
        return AnosimSummary(test=self, ranks=table.assign(N=list(map(len, parts))))

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw box plots of the ranks; see `plots.rank_boxes`.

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
        >>> fit = vegan.anosim(counts, stations["season"], 99, rng=1)
        >>> ax = fit.plot()
        """
        return plots.rank_boxes(self, ax=ax)

    def __repr__(self) -> str:
        text = (
            f"Dissimilarity: {self.dissimilarity or ''}\n\n"
            f"ANOSIM statistic R: {format_four_digits(self.statistic)}"
        )
        if self.permutations:
            text += f"\n      Significance: {format_significance(self.signif)}\n\n{self._heading}"
        return text.rstrip()

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"ANOSIM": pd.Series({"R": self.statistic, "Significance": self.signif})}

    def _get_permutations(self) -> dict[str, PermutationData]:
        return {"R": PermutationData("ANOSIM statistic R", self.statistic, self.perm, self.signif)}


class AnosimSummary(Result):
    """The result of `Anosim.summary`.

    Attributes
    ----------
    test : Anosim
        The test.
    ranks : DataFrame
        The quartiles of the ranks between groups and within each.
    """

    test: Anosim = declare_python_field()
    ranks: pd.DataFrame = declare_python_field()

    def __repr__(self) -> str:
        null_model = format_upper_quantiles(self.test.perm) + "\n" if self.test.permutations else ""
        return (
            f"{self.test!r}\n\n{null_model}\n"
            f"Dissimilarity ranks between and within classes:\n{print_table(self.ranks)}"
        )

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return self.test._get_html_tables() | {"Dissimilarity ranks": self.ranks}


@register_port("vegan::anosim")
def anosim(
    x: MatrixLike,
    grouping: VectorLike,
    permutations: Permutations = 999,
    distance: str = "bray",
    strata: RowValues | None = None,
    parallel: int | None = None,
    *,
    rng: Rng = None,
) -> Anosim:
    """Test whether distances between groups rank above those within groups.

    Parameters
    ----------
    x : MatrixLike
        A `Dist`, a symmetric matrix of distances, or data for `vegdist`.
    grouping : VectorLike
        Each object's group.
    permutations : Permutations, default 999
        The number of permutations, a `how`, or a matrix with one permutation per row, counted from
        0 or from 1. A design with no more permutations than requested is enumerated.
    distance : str, default "bray"
        The `method` of `vegdist`, if the input is not distances.
    strata : RowValues, optional
        Blocks within which to permute.
    parallel : int, optional
        Accepted as in R. RPARITY_THREADS sets the number of threads.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    Anosim
        The test.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `vegan::anosim`.

    R = (mean rank between - mean rank within) / (half the number of pairs).

    References
    ----------
    Clarke (1993). Non-parametric multivariate analyses of changes in community structure.
    Australian Journal of Ecology 18, 117-143.

    Examples
    --------
    >>> test = anosim([[1], [2], [4], [11], [12], [14]], list("aaabbb"), distance="euclidean")
    >>> test.statistic, test.signif
    (1.0, 0.1)
    """
    d = read_distances(x, "x", distance)
    warn_if_negative(d, "some dissimilarities are negative - is this intentional?")
    groups = read_groups(grouping, d.size)
    sizes = groups.count_levels()
    if np.count_nonzero(sizes) < 2:
        raise InputError("there should be more than one class level")
    if sizes.max() < 2:
        raise InputError("there should be replicates within groups")
    if "Between" in groups.levels:
        raise InputError("a group cannot be named 'Between', which stands for pairs across groups")
    permutation_matrix = make_permutations(permutations, d.size, strata, resolve_rng(rng))

    ranks, pairs, within = compute_average_ranks(d.values), len(d), (sizes * (sizes - 1) // 2).sum()

    def compute_statistic(sums: Array) -> Array:
        inside = sums.sum(axis=-1)
        between = (pairs * (pairs + 1) / 2 - inside) / (pairs - within)
        return np.asarray((between - inside / within) / (pairs / 2))

    observed, permuted = map(
        compute_statistic, compute_within_sums(ranks, groups, permutation_matrix)
    )
    return Anosim(
        signif=float(compute_p_value(observed, permuted)) if len(permutation_matrix) else np.nan,
        perm=permuted if len(permutation_matrix) else np.array([np.nan]),
        permutations=len(permutation_matrix),
        statistic=float(observed),
        class_vec=defer_field(_pair_classes, groups),
        dis_rank=ranks,
        dissimilarity=d.method,
        _heading=permutation_matrix.heading,
    )


def _pair_classes(groups: Factor) -> pd.Series:
    codes = groups.codes.astype(np.int32)
    rows = [(codes[site + 1 :] == code) * (code + 1) for site, code in enumerate(codes)]
    return Factor(np.concatenate(rows), ("Between", *groups.levels)).to_series()
