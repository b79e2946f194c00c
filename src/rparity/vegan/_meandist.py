"""`meandist`: mean distances within and between groups."""

from typing import Any

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from rparity._core.data.arrays import Array, make_frame, make_series
from rparity._core.data.dist import Dist
from rparity._core.numerics.pairwise import count_pairs_before
from rparity._core.printing.tables import print_table, print_vector
from rparity._core.results import Result, declare_r_field
from rparity._registry.ports import register_port
from rparity.typing import VectorLike
from rparity.vegan._arguments import read_groups, require_dist, warn_if_negative
lazy from rparity import plots


class MeandistSummary(Result, r_class="summary.meandist"):
    """The result of `Meandist.summary`.

    Attributes
    ----------
    w : float
        The mean distance within groups.
    b : float
        The mean distance between groups.
    d : float
        The mean of all distances.
    cs : float
        The classification strength.
    a1 : float
        The A of `mrpp` with weights n.
    a2 : float
        A with weights n - 1.
    a3 : float
        A with weights n(n - 1).
    """

    w: float = declare_r_field("W")
    b: float = declare_r_field("B")
    d: float = declare_r_field("D")
    cs: float = declare_r_field("CS")
    a1: float = declare_r_field("A1")
    a2: float = declare_r_field("A2")
    a3: float = declare_r_field("A3")

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        means = {"within groups": self.w, "between groups": self.b, "overall": self.d}
        statistics = {
            "MRPP A weights n": self.a1,
            "MRPP A weights n-1": self.a2,
            "MRPP A weights n(n-1)": self.a3,
            "Classification strength": self.cs,
        }
        return {
            "Mean distances": pd.DataFrame({"Average": means}),
            "Summary statistics": pd.DataFrame({"Statistic": statistics}),
        }

    def __repr__(self) -> str:
        return "\n\n".join(
            f"{name}:\n{print_table(pd.DataFrame(t))}"
            for name, t in self._get_html_tables().items()
        )


class Meandist(Result, r_class="meandist"):
    """The result of `meandist`.

    Attributes
    ----------
    values : DataFrame
        The mean distances between groups, with those within groups on the diagonal.
    n : Series
        The group sizes.
    """

    values: pd.DataFrame = declare_r_field(location="itself")
    n: pd.Series = declare_r_field(location="attribute")

    def to_frame(self) -> pd.DataFrame:
        """Return the values as a DataFrame.

        Returns
        -------
        DataFrame
            The values with their labels.

        Examples
        --------
        >>> from rparity import datasets, vegan
        >>> counts, stations = datasets.synthetic_copepods(), datasets.synthetic_stations()
        >>> fit = vegan.meandist(vegan.vegdist(counts), stations["season"])
        >>> result = fit.to_frame()
        """
        return self.values

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:
        """Plot the dendrogram of groups; see `plots.mean_distances`.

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
        >>> from rparity import datasets, vegan
        >>> counts, stations = datasets.synthetic_copepods(), datasets.synthetic_stations()
        >>> fit = vegan.meandist(vegan.vegdist(counts), stations["season"])
        >>> ax = fit.plot()
        """
        return plots.mean_distances(self, ax=ax, **options)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.values, dtype=dtype, copy=copy)

    @register_port("vegan::summary.meandist")
    def summary(self) -> MeandistSummary:
        """Return the overall means and Van Sickle's (1997) classification strength.

        Returns
        -------
        MeandistSummary
            The summary, whose repr has R's layout.

        Notes
        -----
        Port of R's `vegan::summary.meandist`.

        Examples
        --------
        >>> from rparity import datasets, vegan
        >>> counts, stations = datasets.synthetic_copepods(), datasets.synthetic_stations()
        >>> fit = vegan.meandist(vegan.vegdist(counts), stations["season"])
        >>> result = fit.summary()
        """
        means, sizes = self.values.to_numpy(), self.n.to_numpy()
        pairs = np.outer(sizes, sizes) - np.diag(sizes)
        apart = ~np.eye(len(sizes), dtype=bool)
        between, overall = (
            _compute_weighted_mean(means[apart], pairs[apart]),
            _compute_weighted_mean(means, pairs),
        )
        deltas = [
            _compute_weighted_mean(means.diagonal(), w)
            for w in (sizes, sizes - 1, pairs.diagonal())
        ]
        a1, a2, a3 = (1 - np.array(deltas) / overall).tolist()
        return MeandistSummary(
            w=deltas[2], b=between, d=overall, cs=between - deltas[0], a1=a1, a2=a2, a3=a3
        )

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Mean distances": self.values, "Group sizes": self.n}

    def __repr__(self) -> str:
        return (
            f'{print_table(self.values)}\nattr(,"class")\n[1] "meandist" "matrix"  \n'
            f'attr(,"n")\ngrouping\n{print_vector(self.n)}'
        )


def _compute_weighted_mean(values: Array, weights: Array) -> float:
    known = ~np.isnan(values)
    return float((values * weights)[known].sum() / weights[known].sum())


@register_port("vegan::meandist")
def meandist(dist: Dist, grouping: VectorLike) -> Meandist:
    """Compute the mean distances within and between groups.

    Parameters
    ----------
    dist : Dist
        The distances.
    grouping : VectorLike
        Each object's group. Missing values form the group "NA".

    Returns
    -------
    Meandist
        The mean distances.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `vegan::meandist`.

    Examples
    --------
    >>> from rparity.vegan import vegdist
    >>> d = vegdist([1, 2, 6, 9], "manhattan")
    >>> meandist(d, ["a", "a", "b", "b"]).values.to_numpy().tolist()
    [[1.0, 6.0], [6.0, 3.0]]
    """
    d = require_dist(dist, "'dist' must be dissimilarity object")
    warn_if_negative(d, "some dissimilarities are negative: is this intentional?")
    groups = read_groups(grouping, d.size, gaps=True).drop_unused()
    levels = (*groups.levels, "NA") if groups.missing.any() else groups.levels
    codes = groups.codes % len(levels)
    sums = np.zeros((len(levels), len(levels)))
    for site in range(d.size - 1):
        to_later = d.values[count_pairs_before(site, d.size) : count_pairs_before(site + 1, d.size)]
        sums[codes[site]] += np.bincount(codes[site + 1 :], to_later, len(levels))
    sizes = np.bincount(codes)
    means = (sums + sums.T) / (np.outer(sizes, sizes) - np.diag(sizes))
    return Meandist(values=make_frame(means, levels, levels), n=make_series(sizes, levels))
