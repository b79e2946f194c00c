"""`betadisper`: the multivariate dispersions of groups."""

import functools
from typing import Any, Literal

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from rparity._core.conditions import match_arg, warn
from rparity._core.data.arrays import Array, make_frame, make_series
from rparity._core.data.dist import Dist
from rparity._core.data.factors import Factor
from rparity._core.jit.threads import BLOCK_CELLS, map_threaded
from rparity._core.numerics.arithmetic import compute_r_means, compute_r_sum, compute_r_sums
from rparity._core.numerics.bfgs import minimise
from rparity._core.numerics.eigen import decompose_symmetric
from rparity._core.numerics.tail_areas import compute_f_area
from rparity._core.printing.numbers import format_numbers
from rparity._core.printing.tables import lay_out_named
from rparity._core.results import Result, declare_r_field, defer_field
from rparity._models.anova_table import AnovaTable, make_anova_table
from rparity._registry.ports import register_port
from rparity.errors import FitError, InputError
from rparity.typing import VectorLike
from rparity.vegan._arguments import describe_pair, read_groups, require_dist, subset_distances
from rparity.vegan._euclidify import make_euclidean
from rparity.vegan._standardisations import ROOT_EPSILON
lazy from rparity import plots

_MAX_EIGENVALUES_SHOWN = 8


class Betadisper(Result, r_class="betadisper"):
    """The result of `betadisper`.

    Attributes
    ----------
    eig : Series
        The eigenvalues of the principal coordinates. A negative one marks an imaginary axis.
    vectors : DataFrame
        The sites' principal coordinates.
    distances : Series
        Each site's distance to its group's centre.
    group : Series
        Each site's group.
    centroids : DataFrame
        The centres' principal coordinates.
    group_distances : Series
        The mean of `distances` in each group.
    method : str or None
        The distance measure.
    type : str
        The type of centre.
    bias_adjust : bool
        Whether the distances are corrected for small samples.
    """

    eig: pd.Series
    vectors: pd.DataFrame
    distances: pd.Series
    group: pd.Series
    centroids: pd.DataFrame
    group_distances: pd.Series = declare_r_field("group.distances")
    method: str | None = declare_r_field(location="attribute")
    type: str = declare_r_field(location="attribute")
    bias_adjust: bool = declare_r_field("bias.adjust", location="attribute")
    _groups: Factor

    @register_port("vegan::anova.betadisper")
    def anova(self) -> AnovaTable:
        """Return the one-way ANOVA of the distances (a multivariate Levene's test).

        Returns
        -------
        AnovaTable
            One row per term or model.

        Notes
        -----
        Port of R's `vegan::anova.betadisper`.

        Examples
        --------
        >>> from rparity import datasets, vegan
        >>> counts, stations = datasets.synthetic_copepods(), datasets.synthetic_stations()
        >>> fit = vegan.betadisper(vegan.vegdist(counts), stations["season"])
        >>> result = fit.anova()
        """
        groups, distances = self._groups.drop_unused(), self.distances.to_numpy()
        if len(groups.levels) < 2:
            raise InputError("anova() only applicable to two or more groups")
        known = np.flatnonzero(~np.isnan(distances))
        groups, distances = groups.take(known).drop_unused(), distances[known]
        if len(groups.levels) < 2 or np.isinf(distances).any():
            raise FitError("fewer than two groups have finite distances: see bias_adjust")
        df = np.array([len(groups.levels) - 1, len(groups) - len(groups.levels)])
        sums = np.concatenate(compute_one_way_sums(distances[None], groups))
        if sums[1] < 1e-10 * (distances @ distances):
            warn("ANOVA F-tests on an essentially perfect fit are unreliable")
        means = sums / df
        f = means[0] / means[1]
        tests = {"F value": [f, np.nan], "Pr(>F)": [float(compute_f_area(f, *df)), np.nan]}
        return make_anova_table(
            {"Df": df, "Sum Sq": sums, "Mean Sq": means, **tests},
            ["Groups", "Residuals"],
            ["Analysis of Variance Table\n", "Response: Distances"],
        )

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:
        """Plot the sites around their centres; see `plots.dispersion`.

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
        >>> fit = vegan.betadisper(vegan.vegdist(counts), stations["season"])
        >>> ax = fit.plot()
        """
        return plots.dispersion(self, ax=ax, **options)

    def __repr__(self) -> str:
        def format_values(values: pd.Series) -> str:
            return lay_out_named(list(values.index), format_numbers(values, 4))

        displayed = self.eig.iloc[:_MAX_EIGENVALUES_SHOWN]
        cut = f"(Showing {len(displayed)} of {len(self.eig)} eigenvalues)\n"
        return (
            "\tHomogeneity of multivariate dispersions\n\n"
            f"No. of Positive Eigenvalues: {(self.eig > 0).sum()}\n"
            f"No. of Negative Eigenvalues: {(self.eig < 0).sum()}\n\n"
            f"Average distance to {self.type}:\n{format_values(self.group_distances)}\n\n"
            "Eigenvalues for PCoA "
            f"axes:\n{cut * (len(displayed) < len(self.eig))}{format_values(displayed)}"
        )

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {f"Average distance to {self.type}": self.group_distances}


def compute_one_way_sums(samples: Array, groups: Factor) -> tuple[Array, Array]:
    """Return the sums of squares between and within groups, for each row of `samples`."""
    sizes, order = groups.count_levels(), np.argsort(groups.codes, kind="stable")
    means = np.add.reduceat(samples[:, order], np.cumsum(sizes) - sizes, axis=1) / sizes
    residuals = samples - means[:, groups.codes]
    between = (means - samples.mean(axis=1, keepdims=True)) ** 2 @ sizes
    return between, np.einsum("ij,ij->i", residuals, residuals)


@register_port("vegan::betadisper")
def betadisper(
    d: Dist,
    group: VectorLike,
    type: Literal["median", "centroid"] = "median",
    bias_adjust: bool = False,
    sqrt_dist: bool = False,
    add: bool | Literal["lingoes", "cailliez"] = False,
) -> Betadisper:
    """Compute each site's distance to the centre of its group.

    Parameters
    ----------
    d : Dist
        The distances.
    group : VectorLike
        Each site's group.
    type : {"median", "centroid"}, default "median"
        The centre: the spatial median or the centroid.
    bias_adjust : bool, default False
        Whether to multiply by sqrt(n / (n - 1)).
    sqrt_dist : bool, default False
        Whether to take square roots of the distances.
    add : bool or {"lingoes", "cailliez"}, default False
        The constant that is added to make the distances Euclidean.

    Returns
    -------
    Betadisper
        The dispersions. Test them with the `anova` method or with `permutest`.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `vegan::betadisper`.

    A squared distance is that on the real principal coordinates minus that on the imaginary ones.
    Sites whose group is missing are dropped, and so is the later site of a missing distance.

    References
    ----------
    Anderson (2006). Distance-based tests for homogeneity of multivariate dispersions. Biometrics
    62, 245-253.

    Examples
    --------
    >>> from rparity.stats import dist
    >>> spread = betadisper(dist([1, 2, 3, 10, 20, 30]), list("aaabbb"), "centroid")
    >>> spread.group_distances.round(3).tolist()
    [0.667, 6.667]
    """
    d = require_dist(d, "distances 'd' must be a 'dist' object")
    if (negative := d.values < -ROOT_EPSILON).any():
        pair = describe_pair(d, int(negative.argmax()))
        raise InputError(f"dissimilarities 'd' must be non-negative, unlike that between {pair}")
    type = match_arg(type, ("median", "centroid"), "type")
    groups = read_groups(group, d.size, "group", gaps=True).drop_unused()
    d, groups = _select_complete_sites(make_euclidean(d, sqrt_dist, add), groups)
    eig, vectors = _compute_principal_coordinates(d)

    sizes, real = groups.count_levels(), eig > 0
    centres = np.full((len(sizes), len(eig)), np.nan)

    def locate_centre(code: int) -> None:
        members = vectors[groups.codes == code]
        for axes in (real, ~real):
            part = np.ascontiguousarray(members[:, axes])
            centres[code, axes] = (
                _compute_spatial_median(part) if type == "median" else compute_r_means(part, 0)
            )

    codes = np.flatnonzero(sizes).tolist()
    map_threaded(locate_centre, codes, use_threads=vectors.size > BLOCK_CELLS)
    squares = (vectors - centres[groups.codes]) ** 2 @ np.where(real, 1.0, -1.0)
    if (squares < 0).any():
        warn(f"some squared distances are negative and changed to zero: {(squares < 0).sum()}")
    distances = np.sqrt(np.maximum(squares, 0))
    if bias_adjust:
        distances *= np.sqrt(sizes / (sizes - 1))[groups.codes]
    names = [f"PCoA{axis + 1}" for axis in range(len(eig))]
    means = np.bincount(groups.codes, distances, len(sizes)) / sizes
    return Betadisper(
        eig=defer_field(make_series, eig, names),
        vectors=defer_field(make_frame, vectors, d.labels, names),
        distances=defer_field(make_series, distances, d.labels),
        group=defer_field(groups.to_series, d.labels),
        centroids=defer_field(make_frame, centres, groups.levels, names),
        group_distances=defer_field(make_series, means, groups.levels),
        method=d.method,
        type=type,
        bias_adjust=bool(bias_adjust),
        _groups=groups,
    )


def _select_complete_sites(d: Dist, groups: Factor) -> tuple[Dist, Factor]:
    if np.isinf(d.values).any():
        pair = describe_pair(d, int(np.isinf(d.values).argmax()))
        raise InputError(f"infinite or missing values in 'x': the distance between {pair}")
    usable = ~groups.missing
    if np.isnan(d.values.sum()):
        usable &= ~np.tril(np.isnan(d.square()))[:, usable].any(axis=1)
    if usable.all():
        return d, groups
    kept = np.flatnonzero(usable)
    if len(kept) < 2:
        raise InputError(f"at least 2 sites need a group and all distances, and {len(kept)} have")
    return subset_distances(d, kept), groups.take(kept)


def _compute_principal_coordinates(d: Dist) -> tuple[Array, Array]:
    """Return the non-negligible axes.

    The centring is bit-identical to R's, since the signs depend on it.
    """
    centred = d.square() ** 2
    centred -= compute_r_means(centred, 0)
    centred -= compute_r_means(centred.T.copy(), 0)[:, None]
    eig, axes = decompose_symmetric(centred / -2)
    kept = np.abs(eig) > ROOT_EPSILON * max(1, eig[0])
    if not kept.any():
        raise FitError("there is no dispersion to measure: all distances are zero or nearly so")
    return eig[kept], axes[:, kept] * np.sqrt(np.abs(eig[kept]))


def _compute_spatial_median(points: Array) -> Array:
    """Return the point of minimum total distance, as R's `optim` finds it from the coordinate
    medians.
    """
    if not points.size:
        return np.empty(0)

    # R's summation is needed, since a median close to a site amplifies rounding error.
    @functools.lru_cache(maxsize=1)  # the gradient is requested at the same point as the value
    def compute_lengths(centre: bytes) -> Array:
        return np.sqrt(compute_r_sums((np.frombuffer(centre) - points) ** 2, 1))

    return minimise(
        lambda centre: compute_r_sum(compute_lengths(centre.tobytes())),
        lambda centre: compute_r_sums(
            (centre - points) / compute_lengths(centre.tobytes())[:, None], 0
        ),
        np.median(points, axis=0),
    )
