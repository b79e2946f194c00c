"""Principal components and canonical discriminant analysis."""

from typing import Any

import numpy as np
import pandas as pd
import scipy.linalg
lazy from matplotlib.axes import Axes

from rparity._core.conditions import format_names, warn
from rparity._core.data.arrays import Array, make_frame, make_series
from rparity._core.known_differences import note_known_difference
from rparity._core.numerics.arithmetic import round_as_r
from rparity._core.numerics.eigen import decompose_symmetric
from rparity._core.printing.tables import print_table
from rparity._core.results import Result, declare_r_field, defer_field
from rparity._models.plot_data import (
    HasOrdination,
    OrdinationData,
)
from rparity._registry.ports import register_port
from rparity.errors import FitError, InputError
from rparity.morphotools._data import (
    Morphodata,
    Samples,
    get_character_names,
    read_complete_samples,
)
from rparity.morphotools._editing import validate_names
from rparity.morphotools._means import compute_group_means
from rparity.morphotools._requirements import find_unmet_requirements, require_variation
from rparity.morphotools._scatter import compute_scatter_roots
from rparity.typing import Scalar, VectorLike
lazy from rparity import plots

_PRINTED_AXES = 4
# The square of this bound, an eigenvalue of the within-taxon correlations, is rounding error.
_MIN_SINGULAR_VALUE = 1e-7
_MIN_LOADING = 1e-5


class Ordination(Result, HasOrdination):
    """The fields that `Pcadata` and `Cdadata` share.

    Attributes
    ----------
    objects : dict[str, object]
        The samples' ID, Population, Taxon and scores.
    eigenvalues : Series
        The eigenvalues.
    eigenvalues_as_percentages : Series
        Each eigenvalue's proportion of their sum, from 0 to 1.
    cumulative_percentage_of_eigenvalues : Series
        The running sum of those proportions.
    group_means : DataFrame
        The mean scores of each taxon.
    rank : int
        The number of axes.
    """

    objects: dict[str, Any]
    eigenvalues: pd.Series
    eigenvalues_as_percentages: pd.Series = declare_r_field("eigenvaluesAsPercentages")
    cumulative_percentage_of_eigenvalues: pd.Series = declare_r_field(
        "cumulativePercentageOfEigenvalues"
    )
    group_means: pd.DataFrame = declare_r_field("groupMeans")
    rank: int

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:
        """Plot the scores by taxon; see `plots.scores`.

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
        >>> from rparity import datasets, morphotools
        >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
        >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
        >>> fit = morphotools.pca_calc(plants)
        >>> ax = fit.plot()
        """
        return plots.scores(self, ax=ax, **options)

    def _build_variation_table(self) -> pd.DataFrame:
        rows = {
            "Eigenvalues": self.eigenvalues,
            "Eigenvalues as percentages": self.eigenvalues_as_percentages,
            "Cumulative percentage of eigenvalues": self.cumulative_percentage_of_eigenvalues,
        }
        return make_frame(round_as_r(list(rows.values()), 4), list(rows), self.eigenvalues.index)

    def _format_summary(self, analysis: str) -> str:
        """Format the text of R's `summary`; R has no `print` method for these results."""
        cut = " (listing of axes is truncated)" * (self.rank > _PRINTED_AXES)
        tables = [
            f"{caption}{cut}:\n{print_table(pd.DataFrame(table).iloc[:, :_PRINTED_AXES])}"
            for caption, table in self._get_html_tables().items()
        ]
        heading = f"Object of class '{self.r_class}'; storing results of {analysis}"
        return "\n\n".join([heading, *tables])

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Variation explained by individual axes": self._build_variation_table()}

    def _get_ordination(self) -> OrdinationData:
        proportions = self.eigenvalues_as_percentages.to_numpy()
        return OrdinationData(self.objects["scores"], proportions, self.objects["Taxon"])


class Pcadata(Ordination, r_class="pcadata"):
    """The result of `pca_calc`.

    Attributes
    ----------
    eigenvectors : DataFrame
        The loadings.
    center : Series
        The means that were subtracted.
    scale : Series
        The standard deviations that were divided by.
    """

    eigenvectors: pd.DataFrame
    center: pd.Series
    scale: pd.Series

    def __repr__(self) -> str:
        return self._format_summary("principal component analysis")

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return super()._get_html_tables() | {"Eigenvectors": self.eigenvectors}

    def _get_ordination(self) -> OrdinationData:
        return super()._get_ordination()._replace(loadings=self.eigenvectors)


class Cdadata(Ordination, r_class="cdadata"):
    """The result of `cda_calc`.

    Attributes
    ----------
    coeffs_std : DataFrame
        The coefficients of characters with unit variance within taxa.
    coeffs_raw : DataFrame
        The coefficients of the centred characters.
    total_canonical_structure : DataFrame
        The correlations of the characters with the scores.
    canrsq : Series
        The squared canonical correlations.
    """

    coeffs_std: pd.DataFrame = declare_r_field("coeffs.std")
    coeffs_raw: pd.DataFrame = declare_r_field("coeffs.raw")
    total_canonical_structure: pd.DataFrame = declare_r_field("totalCanonicalStructure")
    canrsq: pd.Series

    def __repr__(self) -> str:
        return self._format_summary("canonical discriminant analysis")

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        structure = {"Total canonical structure coefficients": self.total_canonical_structure}
        return super()._get_html_tables() | structure

    def _get_ordination(self) -> OrdinationData:
        return super()._get_ordination()._replace(loadings=self.total_canonical_structure)


@register_port("MorphoTools2::pca.calc")
def pca_calc(object: Morphodata) -> Pcadata:
    """Compute the principal components of the characters' correlation matrix.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.

    Returns
    -------
    Pcadata
        The axes and scores. As in `princomp`, variances divide by n, and the first character's
        loadings are not negative.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::pca.calc`.

    Examples
    --------
    >>> from rparity.datasets import synthetic_centaurea
    >>> from rparity.morphotools import keep_character, morphodata
    >>> x = keep_character(morphodata(synthetic_centaurea()), ["SN", "LL", "IL"])
    >>> round(float(pca_calc(x).eigenvalues.sum()), 9)
    3.0
    """
    result = read_complete_samples(object)
    require_variation(result)
    if len(result.characters) >= len(result):
        raise InputError(
            "Number of characters should be lower than the number of samples: "
            f"there are {len(result.characters)} for {len(result)}"
        )
    centre = result.values.mean(axis=0)
    centred = result.values - centre
    scale = np.sqrt((centred**2).mean(axis=0))
    if extreme := get_character_names(result, ~np.isfinite(np.log(scale))):
        raise FitError(f"character {format_names(extreme)} is too large or small to square")
    standard = centred / scale
    values, vectors = decompose_symmetric(standard.T @ standard / len(result))
    values, vectors = np.maximum(values, 0), vectors * np.where(vectors[0] < 0, -1, 1)
    axes, proportions = [f"PC{n + 1}" for n in range(len(values))], values / values.sum()
    return Pcadata(
        **_build_score_fields(result, standard @ vectors, axes),
        eigenvalues=defer_field(make_series, values, axes),
        eigenvalues_as_percentages=defer_field(make_series, round_as_r(proportions, 5), axes),
        cumulative_percentage_of_eigenvalues=defer_field(
            make_series, round_as_r(proportions.cumsum(), 5), axes
        ),
        eigenvectors=defer_field(make_frame, vectors, result.characters, axes),
        center=defer_field(make_series, centre, result.characters),
        scale=defer_field(make_series, scale, result.characters),
    )


@register_port("MorphoTools2::cda.calc")
def cda_calc(object: Morphodata, passive_samples: Scalar | VectorLike | None = None) -> Cdadata:
    """Compute a canonical discriminant analysis: the eigenvectors of W^-1 B.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.
    passive_samples : Scalar or VectorLike, optional
        Taxa or populations that get scores but do not influence the axes.

    Returns
    -------
    Cdadata
        The axes and scores.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::cda.calc`.

    The axes get the signs that R is most likely to give. R's own depend on rounding: they can flip
    when the data move in the last bit.

    References
    ----------
    Klecka (1980). Discriminant Analysis. Sage.

    Examples
    --------
    >>> from rparity.datasets import synthetic_centaurea
    >>> from rparity.morphotools import keep_character, morphodata
    >>> x = keep_character(morphodata(synthetic_centaurea()), ["SN", "LL", "IL"])
    >>> cda_calc(x, passive_samples="hybr").rank
    2
    """
    result = read_complete_samples(object)
    require_variation(result)
    if len(result.characters) >= len(result) - len(result.taxon.levels):
        warn(
            "For the number of taxa (g), characters (p) and the total number of samples (n), "
            "the following should hold: 0 < p < (n - g);"
        )
    active = _select_active_samples(result, passive_samples)
    within, between = compute_scatter_roots(active)
    df = len(active) - len(between)
    values, vectors = _compute_canonical_axes(within, between, active)
    raw, proportions = vectors * np.sqrt(df), values / values.sum()
    spreads = np.linalg.norm(within, axis=0)[:, None] / np.sqrt(df)
    total = np.vstack([within, between])
    structure = _normalise_columns(total).T @ _normalise_columns(total @ raw)
    axes = [f"Can{n + 1}" for n in range(len(values))]
    return Cdadata(
        **_build_score_fields(result, (result.values - active.values.mean(axis=0)) @ raw, axes),
        eigenvalues=defer_field(make_series, values, axes),
        eigenvalues_as_percentages=defer_field(make_series, proportions, axes),
        cumulative_percentage_of_eigenvalues=defer_field(make_series, proportions.cumsum(), axes),
        coeffs_std=defer_field(make_frame, spreads * raw, result.characters, axes),
        coeffs_raw=defer_field(make_frame, raw, result.characters, axes),
        total_canonical_structure=defer_field(make_frame, structure, result.characters, axes),
        canrsq=defer_field(make_series, values / (1 + values), axes),
    )


def _select_active_samples(result: Samples, passive_samples: Any) -> Samples:
    if passive_samples is not None and np.size(passive_samples):
        known = (*result.taxon.levels, *result.population.levels)
        names = tuple(dict.fromkeys(validate_names(passive_samples, known, "Taxon or population")))
        outside = [
            labels.replace_levels(names).missing for labels in (result.taxon, result.population)
        ]
        result = result.take(np.flatnonzero(outside[0] & outside[1]))
    if min(len(result.taxon.levels), len(result.characters)) < 2:
        raise FitError(
            "cda_calc needs two active taxa and two characters, and has "
            f"{len(result.taxon.levels)} "
            f"and {len(result.characters)}"
        )
    return result


def _compute_canonical_axes(within: Array, between: Array, active: Samples) -> tuple[Array, Array]:
    """Solve the two symmetric eigenproblems that determine R's signs."""
    if not within.any(axis=0).all():
        raise FitError(f"system is singular: {'; '.join(find_unmet_requirements(active)[:12])}")
    _, singular_values, directions = np.linalg.svd(_normalise_columns(within))
    null_space = directions[np.count_nonzero(singular_values > _MIN_SINGULAR_VALUE) :]
    variances, rotation = _decompose_with_stable_signs(within.T @ within)
    if len(null_space) or variances[-1] <= 0:
        note_known_difference("MorphoTools2 inverts a singular matrix, and returns rounding noise")
        loadings = np.abs(null_space if len(null_space) else rotation.T[-1:]).max(axis=0)
        names = format_names(get_character_names(active, loadings > _MIN_LOADING), 20)
        raise FitError(
            f"system is singular: the characters {names} are collinear within taxa, or on very "
            "different scales. Remove or rescale one of them."
        )
    roots = np.sqrt(variances)
    sphered = between @ rotation / roots
    values, vectors = _decompose_with_stable_signs(sphered.T @ sphered)
    rank = min(len(between) - 1, int((values > 0).sum()))
    if not rank:
        raise FitError("the taxa have identical means")
    return values[:rank], rotation / roots @ vectors[:, :rank]


def _decompose_with_stable_signs(matrix: Array) -> tuple[Array, Array]:
    """Compute R's `eigen` of `matrix`, with processor-independent eigenvector signs.

    LAPACK makes one element of each vector positive in the basis where the matrix is tridiagonal.
    It selects the largest element, but rounding error can change the selection.
    """
    values, vectors = decompose_symmetric(matrix)
    if len(matrix) < 3:
        return values, vectors
    reduced = scipy.linalg.hessenberg(matrix, calc_q=True, check_finite=False)[1].T @ vectors
    largest = reduced[np.abs(reduced).argmax(axis=0), np.arange(len(matrix))]
    return values, vectors * np.sign(largest)


def _normalise_columns(matrix: Array) -> Array:
    scaled: Array = matrix / np.linalg.norm(matrix, axis=0)
    return scaled


def _build_score_fields(result: Samples, scores: Array, axes: list[str]) -> dict[str, Any]:
    return {
        "objects": defer_field(_build_objects, result, scores, axes),
        "group_means": defer_field(_compute_taxon_means, result, scores, axes),
        "rank": len(axes),
    }


def _build_objects(result: Samples, scores: Array, axes: list[str]) -> dict[str, Any]:
    labelled = result.to_morphodata()
    return {
        "ID": labelled.id,
        "Population": labelled.population,
        "Taxon": labelled.taxon,
        "scores": make_frame(scores.copy(), result.index, axes),
    }


def _compute_taxon_means(result: Samples, scores: Array, axes: list[str]) -> pd.DataFrame:
    levels = result.taxon.levels
    means = make_frame(compute_group_means(scores, result.taxon.codes, len(levels)), None, axes)
    means.insert(0, "Taxon", pd.Series(pd.Categorical(levels, levels), means.index))
    return means
