"""The dissimilarity indices of `vegdist`, from sums over the species of each pair of sites.

Operations keep vegan's order, since rank-based methods and clustering depend on exact ties.
`a` belongs to a pair's later site and `b` to the earlier one.
"""

import math
from collections.abc import Callable

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.numerics.pairwise import (
    Block,
    Fold,
    PerPair,
    add_absolute_difference,
    add_product,
    add_relative_gap,
    add_squared_difference,
    count_shared,
    fold_over_pairs,
    get_pair_values,
)
from rparity.vegan._incidence import compute_mountford_indices, compute_raup_crick_indices

_LOG_2 = math.log(2)
# Cao et al. substitute this for a zero, which has no logarithm.
_CAO_FLOOR = 0.1
_LOG_CAO_FLOOR = math.log(_CAO_FLOOR)


class Community:
    """A site-by-species matrix. A pair's sums exclude species that are NaN at either site."""

    def __init__(self, x: Array) -> None:
        self.x = x
        self.known = ~np.isnan(x)
        self.has_missing = not self.known.all()
        self.compared = count_shared(self.known)

    def fold_pairs(self, fold: Fold) -> PerPair:
        return fold_over_pairs(fold, self.x, skip_nan=self.has_missing)

    def compute_totals(self, cells: Array) -> Callable[[Block], tuple[Array, Array]]:
        """Return a function that sums `cells` at each site of a pair."""
        if not self.has_missing:
            per_site = np.cumsum(cells, axis=1, dtype=float)[:, -1]
            return lambda block: get_pair_values(per_site, block)
        return _sum_in_both_directions(np.where(self.known, cells, 0), self.known)

    def average_over_present(self, fold: Fold, absent: Array) -> PerPair:
        """Return a function that averages `fold` over species not `absent` from both sites."""
        sums, neither = self.fold_pairs(fold), count_shared(absent)
        return lambda block: sums(block) / (self.compared(block) - neither(block))


def _sum_in_both_directions(own: Array, other: Array) -> Callable[[Block], tuple[Array, Array]]:
    """Return the sum of one site's `own` times the other site's `other`, in both directions."""
    later, earlier = (
        fold_over_pairs(add_product, own, other),
        fold_over_pairs(add_product, other, own),
    )
    return lambda block: (later(block), earlier(block))


@Fold
def _add_both(total: float, a: float, b: float) -> float:
    return total + (a + b)


@Fold
def _add_smaller(total: float, a: float, b: float) -> float:
    return total + np.minimum(a, b)  # type: ignore[no-any-return]


@Fold
def _add_gap_if_found(total: float, a: float, b: float) -> float:
    return total + (abs(a - b) if (a > 0) | (b > 0) else 0.0)


@Fold
def _add_root_product(total: float, a: float, b: float) -> float:
    return total + np.sqrt(a * b)  # type: ignore[no-any-return]


@Fold
def _add_squared_relative_gap(total: float, a: float, b: float) -> float:
    ratio = np.inf if a + b <= 0 else (a - b) / (a + b)
    return total if (a == 0) & (b == 0) else total + ratio * ratio


@Fold
def _add_binomial_deviance(total: float, a: float, b: float) -> float:
    both = a + b
    if both == 0:
        return total
    deviance = 0.0
    if a != 0 and b != 0:  # a species at only one site adds a * log(a / a) = 0
        log_both = np.log(both)
        deviance += a * (np.log(a) - log_both) if a > 0 else 0.0
        deviance += b * (np.log(b) - log_both) if b > 0 else 0.0
    return total + (deviance + both * _LOG_2) / both


@Fold
def _add_cao(total: float, a: float, b: float) -> float:
    if a == 0 and b == 0:
        return total
    a, log_a = (_CAO_FLOOR, _LOG_CAO_FLOOR) if a < _CAO_FLOOR else (a, math.log(a))
    b, log_b = (_CAO_FLOOR, _LOG_CAO_FLOOR) if b < _CAO_FLOOR else (b, math.log(b))
    return total + (math.log(a + b) - _LOG_2 - (a * log_b + b * log_a) / (a + b))


def _apply_square_root(measure: PerPair) -> PerPair:
    return lambda block: np.sqrt(measure(block))


def _make_euclidean(sites: Community) -> PerPair:
    return _apply_square_root(sites.fold_pairs(add_squared_difference))


def _make_gower(sites: Community) -> PerPair:
    differences = sites.fold_pairs(add_absolute_difference)
    return lambda block: differences(block) / sites.compared(block)


def _make_bray(sites: Community) -> PerPair:
    differences = sites.fold_pairs(add_absolute_difference)
    if not _has_exact_sums(sites.x):
        both = sites.fold_pairs(_add_both)
        return lambda block: differences(block) / both(block)
    per_site = sites.x.sum(axis=1)
    return lambda block: differences(block) / np.add(*get_pair_values(per_site, block))


def _has_exact_sums(x: Array) -> bool:
    """Return whether `x` holds counts, whose sum is independent of summation order."""
    return bool((x == np.rint(x)).all() and max(x.max(), -x.min()) * x.shape[1] < 2**52)


def _make_jaccard(sites: Community) -> PerPair:
    bray = _make_bray(sites)

    def compute_dissimilarities(block: Block) -> Array:
        value = bray(block)
        return np.asarray(2 * value / (1 + value))

    return compute_dissimilarities


def _make_kulczynski(sites: Community) -> PerPair:
    smaller, totals = sites.fold_pairs(_add_smaller), sites.compute_totals(sites.x)

    def compute_dissimilarities(block: Block) -> Array:
        common, (a, b) = smaller(block), totals(block)
        return np.asarray(1 - common / a / 2 - common / b / 2)

    return compute_dissimilarities


def _make_overlap(sites: Community, taken: int) -> PerPair:
    """Return Morisita's index for `taken` = 1 (sampling without replacement), or Horn's for 0."""
    products, totals = sites.fold_pairs(add_product), sites.compute_totals(sites.x)
    matches = sites.compute_totals(sites.x * (sites.x - taken))

    def compute_dissimilarities(block: Block) -> Array:
        product, (a, b), (in_a, in_b) = products(block), totals(block), matches(block)
        simpson = in_a / a / (a - taken) + in_b / b / (b - taken)
        value = 1 - 2 * product / simpson / a / b
        return np.where(product <= 0, 1.0, value) if taken else value

    return compute_dissimilarities


def _make_chord(products: PerPair, sizes: Callable[[Block], tuple[Array, Array]]) -> PerPair:
    def compute_dissimilarities(block: Block) -> Array:
        size = np.multiply(*sizes(block))
        # vegan turns a NaN into 0 along with the negative rounding errors.
        square = np.fmax(2 * (1 - products(block) / np.sqrt(size)), 0)
        return np.where(size <= 0, np.nan, np.sqrt(square))

    return compute_dissimilarities


def _make_binomial(sites: Community) -> PerPair:
    sums = sites.fold_pairs(_add_binomial_deviance)
    # A zero sum implies that both sites are empty only if no value is negative.
    sizes = sites.fold_pairs(_count_nonzero_sum) if (sites.x < 0).any() else None
    totals = sites.compute_totals(sites.x)

    def compute_dissimilarities(block: Block) -> Array:
        size = np.add(*totals(block)) if sizes is None else sizes(block)
        return np.where(size > 0, sums(block), np.nan)

    return compute_dissimilarities


@Fold
def _count_nonzero_sum(total: float, a: float, b: float) -> float:
    return total + (abs(a + b) > 0)


def _make_chao(sites: Community) -> PerPair:
    """Build Jaccard's index adjusted for unobserved shared species (Chao et al., 2005)."""
    result = sites.x > 0
    counts = np.where(result, sites.x, 0)
    once, twice = (np.abs(sites.x - times) < 0.01 for times in (1, 2))
    totals = sites.compute_totals(sites.x)
    parts = [(counts, result), (counts, once), (result, once), (result, twice)]
    sums = [_sum_in_both_directions(own, other) for own, other in parts]

    def estimate_shared_abundance(
        own: Array, other: Array, shared: Array, rare: Array, singles: Array, doubles: Array
    ) -> Array:
        unseen = (other - 1) / other * singles / np.maximum(doubles, 1) / 2 * rare / own
        return np.asarray(np.minimum(shared / own + np.where(rare > 0, unseen, 0), 1))

    def compute_dissimilarities(block: Block) -> Array:
        (a, b), (of_a, of_b) = totals(block), zip(*(part(block) for part in sums), strict=True)
        u, v = estimate_shared_abundance(a, b, *of_a), estimate_shared_abundance(b, a, *of_b)
        return np.where((u <= 0) | (v <= 0), 1.0, 1 - u * v / (u + v - u * v))

    return compute_dissimilarities


def _from_incidence(sites: Community, indices: Callable[[Array], Array]) -> PerPair:
    result = sites.x > 0
    shared, richness = fold_over_pairs(add_product, result), sites.compute_totals(result)

    def compute_dissimilarities(block: Block) -> Array:
        counts = np.broadcast_arrays(shared(block), *richness(block), sites.compared(block))
        return indices(np.array(counts, np.int64).reshape(4, -1)).reshape(counts[0].shape)

    return compute_dissimilarities


type Index = Callable[[Community], PerPair]

# The last five indices are applied to standardised data.
INDICES: dict[str, Index] = {
    "manhattan": lambda sites: sites.fold_pairs(add_absolute_difference),
    "euclidean": _make_euclidean,
    "canberra": lambda sites: sites.average_over_present(add_relative_gap, sites.x == 0),
    "bray": _make_bray,
    "kulczynski": _make_kulczynski,
    "morisita": lambda sites: _make_overlap(sites, taken=1),
    "horn": lambda sites: _make_overlap(sites, taken=0),
    "mountford": lambda sites: _from_incidence(sites, compute_mountford_indices),
    "jaccard": _make_jaccard,
    "raup": lambda sites: _from_incidence(sites, compute_raup_crick_indices),
    "binomial": _make_binomial,
    "chao": _make_chao,
    "altGower": lambda sites: sites.average_over_present(_add_gap_if_found, sites.x <= 0),
    "cao": lambda sites: sites.average_over_present(_add_cao, sites.x == 0),
    "clark": lambda sites: _apply_square_root(
        sites.average_over_present(_add_squared_relative_gap, sites.x == 0)
    ),
    "chord": lambda sites: _make_chord(
        sites.fold_pairs(add_product), sites.compute_totals(sites.x * sites.x)
    ),
    "hellinger": lambda sites: _make_chord(
        sites.fold_pairs(_add_root_product), sites.compute_totals(sites.x)
    ),
    "gower": _make_gower,
    "mahalanobis": _make_euclidean,
    "chisq": _make_euclidean,
    "aitchison": _make_euclidean,
    "robust.aitchison": _make_euclidean,
}
