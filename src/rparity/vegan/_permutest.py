"""`permutest` of multivariate dispersions."""

import itertools
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr
lazy from matplotlib.axes import Axes

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array, make_frame, make_series
from rparity._core.data.factors import Factor
from rparity._core.numerics.arithmetic import compute_r_column_means, compute_r_column_variances
from rparity._core.printing.coefficients import print_coefficients
from rparity._core.random.generator import Rng, resolve_rng
from rparity._core.results import Result
from rparity._models.anova_table import AnovaTable, make_anova_table
from rparity._models.plot_data import (
    HasPermutations,
    PermutationData,
)
from rparity._registry.ports import register_port
from rparity.errors import FitError, InputError
from rparity.vegan._betadisper import Betadisper, compute_one_way_sums
from rparity.vegan._permutations import (
    PermutationMatrix,
    Permutations,
    compute_p_value,
    make_permutations,
)
lazy from rparity import plots


class Permutest(Result, HasPermutations, r_class="permutest.betadisper", omits=("control",)):
    """The result of `permutest`.

    Attributes
    ----------
    tab : AnovaTable
        The analysis of variance.
    pairwise : dict[str, Series] or None
        The "observed" (parametric) and "permuted" p-values of each pair of groups.
    groups : list[str]
        The group names.
    statistic : Series
        F, then each pair's t.
    perm : ndarray or DataFrame
        The permuted statistics.
    """

    tab: AnovaTable
    pairwise: dict[str, pd.Series] | None
    groups: list[str]
    statistic: pd.Series
    perm: Array | pd.DataFrame

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:
        """Plot the permuted F statistics; see `plots.permutations`.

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
        >>> dispersions = vegan.betadisper(vegan.vegdist(counts), stations["season"])
        >>> fit = vegan.permutest(dispersions, rng=1)
        >>> ax = fit.plot()
        """
        return plots.permutations(self, ax=ax, **options)

    def __repr__(self) -> str:
        if self.pairwise is None:
            return repr(self.tab)
        return (
            f"{self.tab!r}\n\nPairwise comparisons:\n"
            "(Observed p-value below diagonal, permuted p-value above diagonal)\n"
            + print_coefficients(
                self._build_pairwise_table(), **_get_plain_layout(len(self.groups))
            )
        )

    def _build_pairwise_table(self) -> pd.DataFrame:
        assert self.pairwise is not None
        cells = np.full((len(self.groups),) * 2, np.nan)
        above = np.triu_indices(len(cells), 1)
        cells[above], cells.T[above] = self.pairwise["permuted"], self.pairwise["observed"]
        return make_frame(cells, self.groups, self.groups)

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        pairs = {} if self.pairwise is None else {"Pairwise p-values": pd.DataFrame(self.pairwise)}
        return {"Homogeneity of dispersions": self.tab, **pairs}

    def _get_permutations(self) -> dict[str, PermutationData]:
        permuted, observed = np.column_stack([self.perm]).T, self.statistic.to_numpy()
        tests = {"F": PermutationData("F", observed[0], permuted[0], self.tab["Pr(>F)"].iloc[0])}
        if self.pairwise is not None:
            for index, (pair, p) in enumerate(self.pairwise["permuted"].items(), 1):
                tests[str(pair)] = PermutationData(
                    f"t of {pair}", observed[index], permuted[index], p
                )
        return tests


def _get_plain_layout(columns: int) -> dict[str, Any]:
    """Return the layout that `printCoefmat` uses for a matrix without a p-value column."""
    return {
        "estimates": range(columns - 1),
        "statistics": [columns - 1],
        "p_values": False,
        "missing": "",
    }


@register_port("vegan::permutest", "vegan::permutest.betadisper")
def permutest(
    x: Betadisper,
    pairwise: bool = False,
    permutations: Permutations = 999,
    parallel: int | None = None,
    *,
    rng: Rng = None,
) -> Permutest:
    """Test a `betadisper` result for equal dispersions, by permuting residuals.

    Parameters
    ----------
    x : Betadisper
        The dispersions.
    pairwise : bool, default False
        Whether to add a two-sided t-test for each pair of groups.
    permutations : Permutations, default 999
        The number of permutations, a `how`, or a matrix with one permutation per row, counted from
        0 or from 1. A design with no more permutations than requested is enumerated.
    parallel : int, optional
        Accepted as in R. RPARITY_THREADS sets the number of threads.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    Permutest
        The test.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `vegan::permutest`.

    References
    ----------
    Anderson (2006). Distance-based tests for homogeneity of multivariate dispersions. Biometrics
    62, 245-253.

    Examples
    --------
    >>> from rparity.stats import dist
    >>> from rparity.vegan import betadisper
    >>> spread = betadisper(dist([1, 2, 4, 10, 20, 40]), list("aaabbb"), "centroid")
    >>> permutest(spread).tab["N.Perm"].iloc[0].item()
    719.0
    """
    if not isinstance(x, Betadisper):
        raise InputError(f'permutest is only for class "betadisper", not {type(x).__name__}')
    table = x.anova()
    distances, groups = x.distances.to_numpy(), x._groups.drop_unused()
    if np.isnan(distances).any():
        raise FitError("some distances are missing: bias_adjust cannot handle a group of one")
    permutation_matrix = make_permutations(permutations, len(distances), None, resolve_rng(rng))
    residuals = (
        distances - (np.bincount(groups.codes, distances) / groups.count_levels())[groups.codes]
    )
    between_df, within_df = table["Df"]
    if table["Mean Sq"].iloc[1] < 1e-30 * np.mean(np.square(distances - residuals)):
        warn("essentially perfect fit: summary may be unreliable")

    def compute_f_ratios(rows: Array) -> Array:
        between, within = compute_one_way_sums(residuals[rows], groups)
        return np.asarray((between / between_df) / (within / within_df))

    observed, permuted = (
        table["F value"].iloc[0],
        permutation_matrix.evaluate(compute_f_ratios, 60 * len(groups))[1],
    )
    columns: dict[str, Any] = dict(
        zip(["Df", "Sum Sq", "Mean Sq", "F"], (c for _, c in table.items()), strict=False)
    )
    columns |= {
        "N.Perm": [len(permutation_matrix), np.nan],
        "Pr(>F)": [compute_p_value(observed, permuted), np.nan],
    }
    title = "Permutation test for homogeneity of multivariate dispersions"
    tab = make_anova_table(
        columns, table.index, [f"{title}\n{permutation_matrix.heading}", "Response: Distances"]
    )
    names, statistic, tests, levels = ["Overall (F)"], [observed], None, list(x._groups.levels)
    if pairwise:
        t, t_perm, tests = _compute_pairwise_tests(distances, x._groups, permutation_matrix)
        names += [f"{pair} (t)" for pair in tests["observed"].index]
        statistic += t.tolist()
        permuted = make_frame(np.column_stack([permuted, t_perm]), None, names)
    return Permutest(
        tab=tab,
        pairwise=tests,
        groups=levels,
        statistic=make_series(statistic, names),
        perm=permuted,
    )


def _compute_pairwise_tests(
    distances: Array, groups: Factor, permutation_matrix: PermutationMatrix
) -> tuple[Array, Array, dict[str, pd.Series]]:
    sizes, (first, second) = groups.count_levels(), np.triu_indices(len(groups.levels), 1)
    members = [np.flatnonzero(groups.codes == code) for code in range(len(sizes))]
    df = sizes[first] + sizes[second] - 2

    def compute_t_ratios(rows: Array) -> Array:
        moments = [_compute_moments(distances[rows[:, indices]]) for indices in members]
        means, variances = np.array(moments).transpose(1, 2, 0)
        squares = (sizes - 1) * variances
        pooled = np.sqrt((squares[:, first] + squares[:, second]) / df)
        error = pooled * np.sqrt(1 / sizes[first] + 1 / sizes[second])
        return np.asarray((means[:, first] - means[:, second]) / error)

    t, permuted = permutation_matrix.evaluate(compute_t_ratios, 60 * len(groups))
    names = ["-".join(pair) for pair in itertools.combinations(groups.levels, 2)]
    tests = {
        "observed": make_series(2 * stdtr(df, -np.abs(t)), names),
        "permuted": make_series(compute_p_value(np.abs(t), np.abs(permuted), tie=0), names),
    }
    return t, permuted, tests


def _compute_moments(samples: Array) -> tuple[Array, Array]:
    """Return each row's mean and variance. vegan allows no tolerance for a tie between t values, so
    these are summed in long double, as in R, which makes them independent of the sample's order.
    """
    means = compute_r_column_means(samples.T)
    return means, compute_r_column_variances(samples.T, means)
