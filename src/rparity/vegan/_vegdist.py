"""`vegdist`: dissimilarities between communities."""

import math
from typing import Any

import numpy as np

from rparity._core.conditions import format_names, warn
from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.dist import Dist, FormattedDist, get_object_labels, match_method
from rparity._core.data.inputs import as_matrix
from rparity._core.numerics.eigen import decompose_symmetric
from rparity._core.numerics.pairwise import Block, compute_pairwise
from rparity._core.numerics.standardisation import standardise
from rparity._core.results import declare_r_field
from rparity._registry.ports import register_port
from rparity.errors import InputError, UnsupportedError
from rparity.stats import cov
from rparity.typing import MatrixLike
from rparity.vegan._decostand import describe_first_cell, standardise_matrix
from rparity.vegan._indices import INDICES, Community
from rparity.vegan._standardisations import ROOT_EPSILON, are_nearly_equal

_ZERO_BELOW = 1e-15
_ALLOW_EMPTY_ROWS = ("manhattan", "euclidean", "gower", "mahalanobis", "chisq")
_ALLOW_NEGATIVES = (*_ALLOW_EMPTY_ROWS[:4], "canberra", "chord", "hellinger")
_NEED_COUNTS = ("morisita", "chao", "cao")
_UP_TO_ONE = ("canberra", "bray", "kulczynski", "morisita", "horn", "jaccard", "raup", "chao")
_LARGEST = {
    **dict.fromkeys((*_UP_TO_ONE, "clark"), 1.0),
    **dict.fromkeys(("chord", "hellinger"), math.sqrt(2)),
    "mountford": math.log(2),
}


class Vegdist(FormattedDist):
    """The result of `vegdist`.

    Attributes
    ----------
    diag : bool
        Whether the diagonal is printed.
    upper : bool
        Whether the upper triangle is printed.
    maxdist : float
        The index between sites that share no species, or NaN.
    """

    maxdist: float = declare_r_field(location="attribute")


@register_port("vegan::vegdist")
def vegdist(
    x: MatrixLike,
    method: str = "bray",
    binary: bool = False,
    diag: bool = False,
    upper: bool = False,
    na_rm: bool = False,
    **options: object,
) -> Dist:
    """Compute dissimilarities between the sites of a community.

    Parameters
    ----------
    x : MatrixLike
        The community: one row per site, and one column per species.
    method : str, default "bray"
        The index.
    binary : bool, default False
        Whether to reduce the data to presence and absence first.
    diag : bool, default False
        Whether to print the diagonal.
    upper : bool, default False
        Whether to print the upper triangle.
    na_rm : bool, default False
        Whether to omit a species from the pairs in which it is missing, without rescaling.
    **options : object
        Arguments of `decostand`, such as `pseudocount` for "aitchison".

    Returns
    -------
    Dist
        The dissimilarities. Values below 1e-15 become 0.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `vegan::vegdist`.

    - bray: B = sum(abs(a - b)) / sum(a + b)
    - jaccard: 2B / (1 + B): the classic index only with `binary=True`
    - manhattan, euclidean: As in `stats.dist`
    - canberra, clark: Mean, and root mean square, of abs(a - b) / (a + b) where a + b > 0
    - gower, altGower: Mean abs(a - b): after scaling each species to 0..1; where a + b > 0
    - kulczynski: 1 - (sum(min(a, b)) / sum(a) + sum(min(a, b)) / sum(b)) / 2
    - chord, hellinger, chisq, mahalanobis: Euclidean, after that standardisation
    - aitchison, robust.aitchison: Euclidean, after `decostand`'s clr or rclr
    - morisita, horn, binomial, cao, chao: For samples of unequal size
    - mountford, raup: For presence and absence

    References
    ----------
    Legendre and Legendre (2012). Numerical Ecology, 3rd edition, chapter 7. Elsevier.

    Examples
    --------
    >>> vegdist([[4, 1, 0], [1, 1, 2]], "jaccard").values.round(7).tolist()
    [0.7142857]
    """
    name = match_method(method, tuple(INDICES))
    matrix = as_matrix(x, "x")
    if not matrix.values.shape[1]:
        raise InputError("input data must be numeric, and 'x' has no columns")
    if (not na_rm or name == "morisita") and (gaps := np.isnan(matrix.values)).any():
        rule = "in method morisita" if na_rm else "with argument 'na.rm = FALSE'"
        raise InputError(
            f"missing values are not allowed {rule}: {describe_first_cell(matrix, gaps)}"
        )
    if binary:
        matrix = standardise_matrix(matrix, "pa")
    values = _compute_distances(matrix, name, bool(na_rm), options) if len(matrix) else np.empty(0)
    return Vegdist(
        values=values,
        size=len(matrix),
        labels=get_object_labels(matrix),
        method=f"binary {name}" if binary else name,
        diag=bool(diag),
        upper=bool(upper),
        maxdist=_LARGEST.get(name, np.nan),
    )


def _compute_distances(matrix: Matrix, name: str, na_rm: bool, options: dict[str, Any]) -> Array:
    _warn_if_unsuited(matrix, name)
    sites = Community(_prepare_matrix(matrix, name, na_rm, options))
    if sites.has_missing and (infinite := np.isinf(sites.x)).any():
        raise InputError(
            "infinite values are not allowed beside missing ones: "
            f"{describe_first_cell(matrix, infinite)}"
        )
    index = INDICES[name](sites)

    def postprocess_block(block: Block) -> Array:
        values = index(block)
        values[values < _ZERO_BELOW] = 0
        return np.where(sites.compared(block) > 0, values, np.nan) if sites.has_missing else values

    values = compute_pairwise(len(matrix), postprocess_block)
    if np.isnan(values.sum()):
        warn(f"missing values in results: {np.isnan(values).sum():,} of {len(values):,} pairs")
    return values


def _prepare_matrix(matrix: Matrix, name: str, na_rm: bool, options: dict[str, Any]) -> Array:
    if name == "gower":
        return standardise_matrix(matrix, "range", na_rm=True, **options).values
    if name == "aitchison":
        return standardise_matrix(matrix, "clr", **options).values
    if name == "robust.aitchison":
        return standardise_matrix(matrix, "rclr", na_rm=na_rm, **options).values
    if options:
        raise UnsupportedError(
            f"vegdist() does not support {format_names(options)} in method {name}"
        )
    if name == "chisq":
        return standardise_matrix(matrix, "chi.square", na_rm=na_rm).values
    return _whiten_columns(matrix.values, na_rm) if name == "mahalanobis" else matrix.values


def _whiten_columns(x: Array, na_rm: bool) -> Array:
    """Centre and decorrelate `x`, scaling each non-constant direction to unit variance."""
    centred = standardise(x, True, False)[0]
    covariances = np.asarray(cov(centred, use="pairwise.complete.obs" if na_rm else "all.obs"))
    if not np.isfinite(covariances).all():
        raise InputError("infinite or missing values in 'x': some covariances cannot be computed")
    variances, axes = decompose_symmetric(covariances)
    kept = variances > ROOT_EPSILON * max(1, variances[0])
    axes = axes[:, kept]
    return np.asarray(centred @ ((axes / np.sqrt(variances[kept])) @ axes.T))


def _warn_if_unsuited(matrix: Matrix, name: str) -> None:
    x, method = matrix.values, f"in method \u201c{name}\u201d"

    def format_rows(marked: Array) -> str:
        return format_names(np.flatnonzero(marked) if matrix.rows is None else matrix.rows[marked])

    if name not in _ALLOW_EMPTY_ROWS and (empty := x.sum(axis=1, where=x == x) == 0).any():
        warn(
            f"you have empty rows: their dissimilarities may be meaningless {method}: "
            f"{format_rows(empty)}"
        )
    if name not in _ALLOW_NEGATIVES and (negative := x < 0).any():
        warn(
            f"results may be meaningless because data have negative entries {method}: "
            f"{describe_first_cell(matrix, negative)}"
        )
    if name in ("raup", "chisq") and (unseen := np.flatnonzero(x.sum(axis=0) == 0)).size:
        species = format_names(map(matrix.get_column_name, unseen.tolist()))
        warn(f"data have empty species which influence the results {method}: {species}")
    if name in _NEED_COUNTS and not are_nearly_equal(x, np.rint(x)):
        warn(f"results may be meaningless with non-integer data {method}")
    if name == "morisita":
        if ((x > 0) & (x < 1)).any():
            warn("results may be meaningless with positive values < 1 in \u201cmorisita\u201d")
        if np.rint(x.max()) == 1:
            warn("results may be meaningless with largest integer 1 in \u201cmorisita\u201d")
        elif (sparse := x.max(axis=1) <= 1).any():
            warn(
                "\u201cmorisita\u201d expects some counts > 1, none in row(s) "
                f"{format_rows(sparse)}"
            )
