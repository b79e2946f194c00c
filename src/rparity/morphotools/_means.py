"""Group means, and imputation and aggregation by population means."""

import dataclasses

import numpy as np

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array
from rparity._core.numerics.arithmetic import round_as_r
from rparity._core.numerics.extended import sum_by_group
from rparity._registry.ports import register_port
from rparity.base import make_names
from rparity.morphotools._data import Morphodata, Samples, get_character_names, read_samples


def compute_group_means(values: Array, codes: Array, count: int) -> Array:
    """Return R's `mean(na.rm = TRUE)` by group and column, bit-identical because it is rounded
    later.
    """
    width = values.shape[1]
    present = ~np.isnan(values) & (codes >= 0)[:, None]
    cells = (codes[:, None] * width + np.arange(width))[present]
    terms, sizes = values[present], np.bincount(cells, None, count * width)
    estimates = sum_by_group(terms, cells, count * width) / sizes
    means = (
        estimates + sum_by_group(terms - estimates[cells], cells, count * width) / sizes
    ).astype(float)
    return np.reshape(np.where(np.isnan(means), estimates.astype(float), means), (count, width))


@register_port("MorphoTools2::naMeanSubst")
def na_mean_subst(object: Morphodata) -> Morphodata:
    """Replace each missing value with its population's mean.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.

    Returns
    -------
    Morphodata
        The completed data. As in R, every value is rounded to 3 decimals.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::naMeanSubst`.

    Examples
    --------
    >>> from rparity.morphotools import morphodata
    >>> rows = {"ID": [1, 2, 3], "Population": ["p"] * 3, "Taxon": ["t"] * 3, "x": [1, None, 2]}
    >>> na_mean_subst(morphodata(rows)).data["x"].tolist()
    [1.0, 1.5, 2.0]
    """
    result = read_samples(object)
    population = result.get_labels("Population")
    means = compute_group_means(result.values, population.codes, len(population.levels))
    for name, unknown in zip(population.levels, np.isnan(means), strict=True):
        if unknown.any():
            warn(
                "Unable to replace NAs in characters "
                f"{', '.join(get_character_names(result, unknown))} in "
                f"population {name}. Probably all values of that character are NA."
            )
    filled = np.where(np.isnan(result.values), means[population.codes], result.values)
    return dataclasses.replace(result, values=round_as_r(filled, 3)).to_morphodata()


@register_port("MorphoTools2::populOTU")
def popul_otu(object: Morphodata) -> Morphodata:
    """Replace each population with its means.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.

    Returns
    -------
    Morphodata
        One sample per population and taxon.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::populOTU`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = popul_otu(plants)
    """
    result = read_samples(object)
    population, taxon = result.get_labels("Population"), result.get_labels("Taxon")
    pairs = population.codes * len(taxon.levels) + taxon.codes
    _, first, codes = np.unique(pairs, return_index=True, return_inverse=True)
    means, names = compute_group_means(result.values, codes, len(first)), population.take(first)
    characters = tuple(make_names(result.characters, unique=True))
    averaged = Samples(names, names, taxon.take(first), means, characters)
    _warn_of_gaps(averaged)
    return averaged.to_morphodata()


def _warn_of_gaps(averaged: Samples) -> None:
    missing_mask = np.isnan(averaged.values)
    if missing_mask.any():
        warn(
            "Unable to calculate the means of characters "
            f"{' '.join(get_character_names(averaged, missing_mask.any(0)))}"
            f" in populations {' '.join(averaged.index[missing_mask.any(1)])}. Values are NA."
        )
