"""The five requirements of discriminant analysis."""

import numpy as np

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Matrix
from rparity._models.discriminants.groups import Group, split_into_groups
from rparity._models.discriminants.sphering import (
    DEFAULT_TOLERANCE,
    Sphering,
    compute_sphering,
    pool_residuals,
)
from rparity.errors import InputError
from rparity.morphotools._data import Samples, get_character_names

_HIGH_CORRELATION = 0.95


@np.errstate(all="ignore")
def find_unmet_requirements(result: Samples) -> list[str]:
    """Return one message per violation, numbered as in the MorphoTools2 manual."""
    taxon = result.taxon
    groups = split_into_groups(result.values, taxon)
    unmet = []
    if dependent := _find_dependent_characters(result, groups):
        unmet.append(f"(1) a linear combination joins the characters {format_names(dependent)}")
    unmet += _find_correlated_pairs(result)
    for name, group in zip(taxon.levels, groups, strict=True):
        if len(group.rows) > 1 and (
            invariant := get_character_names(result, ~group.residuals.any(axis=0))
        ):
            unmet.append(f"(3) character {format_names(invariant)} is invariant in taxon '{name}'")
    if len(result.characters) >= len(result) - len(groups):
        unmet.append(
            f"(4) {len(result.characters)} characters are too many for {len(result)} samples "
            f"of {len(groups)} taxa"
        )
    if len(groups) < 2:
        unmet.append(f"(5) '{taxon.levels[0]}' is the only taxon")
    if single := [
        name for name, n in zip(taxon.levels, taxon.count_levels(), strict=True) if n < 2
    ]:
        unmet.append(f"(5) taxon {format_names(single)} has one sample")
    return unmet


def compute_pooled_sphering(x: Matrix, groups: list[Group]) -> Sphering:
    """Return the sphering that `lda` computes, except that a constant character counts as
    collinear.
    """
    residuals = pool_residuals(groups)
    spreads = np.hypot.reduce(residuals, axis=0) / np.sqrt(len(x) - 1)
    deviations = residuals / np.sqrt(len(x) - len(groups))
    return compute_sphering(x, deviations, np.where(spreads > 0, spreads, 1), DEFAULT_TOLERANCE)


def _find_dependent_characters(result: Samples, groups: list[Group]) -> list[str]:
    varying = np.any([group.residuals.any(axis=0) for group in groups], axis=0)
    if not varying.any():
        return []
    collinear = compute_pooled_sphering(result.x, groups).collinear
    return [name for name in get_character_names(result, varying) if name in collinear]


def _find_correlated_pairs(result: Samples) -> list[str]:
    centred = result.values - result.values.mean(axis=0)
    norms = np.where(np.ptp(result.values, axis=0) > 0, np.hypot.reduce(centred, axis=0), np.inf)
    correlations = np.triu((centred / norms).T @ (centred / norms), 1)
    return [
        f"(2) characters '{result.characters[one]}' and '{result.characters[other]}' are highly "
        f"correlated (r = {correlations[one, other]:.3f})"
        for one, other in np.argwhere(np.abs(correlations) > _HIGH_CORRELATION)
    ]


def require_variation(result: Samples) -> None:
    if invariant := get_character_names(result, np.ptp(result.values, axis=0) == 0):
        raise InputError(f"Characters {format_names(invariant)} are invariant.")
