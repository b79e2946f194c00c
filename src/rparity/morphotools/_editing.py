"""Keeping, removing and transforming parts of the data."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_factor, as_number, as_numbers, require_same_length
from rparity._registry.ports import register_port
from rparity.base import make_unique
from rparity.errors import InputError
from rparity.morphotools._data import Morphodata, Samples, read_samples
from rparity.typing import Scalar, VectorLike


def validate_names(names: Any, known: Sequence[str], kind: str) -> list[str]:
    """Convert one or several names to text; a number is converted to its label."""
    argument = list(names) if isinstance(names, set | frozenset) else names
    requested: list[str] = as_factor(argument, f"{kind.lower()}_name").to_labels().tolist()
    if not requested:
        raise InputError(f"no {kind.lower()} is named")
    existing = set(known)
    unknown = [name for name in requested if name not in existing]
    if unknown:
        raise InputError(
            f"{kind} {format_names(unknown)} does not exist; there are {format_names(known)}"
        )
    return requested


def _find_named_rows(labels: Factor, names: Any, kind: str) -> Array:
    """Return the row indices whose label is in `names`, ordered by `names` as in R."""
    code_of = {level: code for code, level in enumerate(labels.levels)}
    order = np.argsort(labels.codes, kind="stable")
    starts = np.searchsorted(labels.codes[order], np.arange(len(code_of) + 1))
    codes = (code_of[name] for name in validate_names(names, labels.levels, kind))
    return np.concatenate([order[starts[code] : starts[code + 1]] for code in codes])


def _drop_rows(result: Samples, rows: Array) -> Morphodata:
    return result.take(np.delete(np.arange(len(result)), rows)).to_morphodata()


@register_port("MorphoTools2::keepTaxon")
def keep_taxon(object: Morphodata, taxon_name: Scalar | VectorLike) -> Morphodata:
    """Keep only the named taxa, in the order of the names.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.
    taxon_name : Scalar or VectorLike
        One taxon name, or several.

    Returns
    -------
    Morphodata
        The reduced data.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::keepTaxon`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = keep_taxon(plants, morphotools.taxa(plants)[:2])
    """
    result = read_samples(object)
    return result.take(_find_named_rows(result.taxon, taxon_name, "Taxon")).to_morphodata()


@register_port("MorphoTools2::removeTaxon")
def remove_taxon(object: Morphodata, taxon_name: Scalar | VectorLike) -> Morphodata:
    """Remove the named taxa.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.
    taxon_name : Scalar or VectorLike
        One taxon name, or several.

    Returns
    -------
    Morphodata
        The reduced data.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::removeTaxon`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = remove_taxon(plants, morphotools.taxa(plants)[0])
    """
    result = read_samples(object)
    return _drop_rows(result, _find_named_rows(result.taxon, taxon_name, "Taxon"))


@register_port("MorphoTools2::keepPopulation")
def keep_population(object: Morphodata, population_name: Scalar | VectorLike) -> Morphodata:
    """Keep only the named populations, in the order of the names.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.
    population_name : Scalar or VectorLike
        One population name, or several.

    Returns
    -------
    Morphodata
        The reduced data.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::keepPopulation`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = keep_population(plants, morphotools.populations(plants)[:2])
    """
    result = read_samples(object)
    return result.take(
        _find_named_rows(result.population, population_name, "Population")
    ).to_morphodata()


@register_port("MorphoTools2::removePopulation")
def remove_population(object: Morphodata, population_name: Scalar | VectorLike) -> Morphodata:
    """Remove the named populations.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.
    population_name : Scalar or VectorLike
        One population name, or several.

    Returns
    -------
    Morphodata
        The reduced data.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::removePopulation`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = remove_population(plants, morphotools.populations(plants)[0])
    """
    result = read_samples(object)
    return _drop_rows(result, _find_named_rows(result.population, population_name, "Population"))


@register_port("MorphoTools2::keepSample")
def keep_sample(
    object: Morphodata,
    sample_name: Scalar | VectorLike | None = None,
    missing_percentage: float | None = None,
) -> Morphodata:
    """Keep only the named samples, or those with at most a proportion of missing characters.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.
    sample_name : Scalar or VectorLike, optional
        One sample ID, or several.
    missing_percentage : float, optional
        A threshold on the proportion of missing characters, from 0 to 1.

    Returns
    -------
    Morphodata
        The reduced data.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::keepSample`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = keep_sample(plants, missing_percentage=0.1)
    """
    result = read_samples(object)
    if _is_selected_by_name(sample_name, missing_percentage):
        return result.take(_find_named_rows(result.id, sample_name, "Sample")).to_morphodata()
    return _drop_rows(result, _find_incomplete_rows(result, missing_percentage))


@register_port("MorphoTools2::removeSample")
def remove_sample(
    object: Morphodata,
    sample_name: Scalar | VectorLike | None = None,
    missing_percentage: float | None = None,
) -> Morphodata:
    """Remove the named samples, or those with more than a proportion of missing characters.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.
    sample_name : Scalar or VectorLike, optional
        One sample ID, or several.
    missing_percentage : float, optional
        A threshold on the proportion of missing characters, from 0 to 1.

    Returns
    -------
    Morphodata
        The reduced data.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::removeSample`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = remove_sample(plants, missing_percentage=0.1)
    """
    result = read_samples(object)
    if _is_selected_by_name(sample_name, missing_percentage):
        return _drop_rows(result, _find_named_rows(result.id, sample_name, "Sample"))
    return _drop_rows(result, _find_incomplete_rows(result, missing_percentage))


def _is_selected_by_name(sample_name: Any, missing_percentage: Any) -> bool:
    if (sample_name is None) == (missing_percentage is None):
        raise InputError("give one of 'sample_name' and 'missing_percentage'")
    return missing_percentage is None


def _find_incomplete_rows(result: Samples, proportion: Any) -> Array:
    proportions = np.isnan(result.values).sum(axis=1) / len(result.characters)
    return np.flatnonzero(proportions > as_number(proportion, "missing_percentage"))


@register_port("MorphoTools2::keepCharacter")
def keep_character(object: Morphodata, character_name: VectorLike) -> Morphodata:
    """Keep only the named characters, in the order of the names.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.
    character_name : VectorLike
        One character name, or several.

    Returns
    -------
    Morphodata
        The reduced data.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::keepCharacter`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = keep_character(plants, ["SN", "LL"])
    """
    result = read_samples(object)
    return _select_characters(
        result, validate_names(character_name, result.characters, "Character")
    )


@register_port("MorphoTools2::removeCharacter")
def remove_character(object: Morphodata, character_name: VectorLike) -> Morphodata:
    """Remove the named characters.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.
    character_name : VectorLike
        One character name, or several.

    Returns
    -------
    Morphodata
        The reduced data.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::removeCharacter`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = remove_character(plants, "SN")
    """
    result = read_samples(object)
    unwanted = validate_names(character_name, result.characters, "Character")
    return _select_characters(result, [name for name in result.characters if name not in unwanted])


def _select_characters(result: Samples, names: list[str]) -> Morphodata:
    values = result.values[:, [result.characters.index(name) for name in names]]
    characters = tuple(make_unique(names)) if names else ()
    return dataclasses.replace(result, values=values, characters=characters).to_morphodata()


@register_port("MorphoTools2::transformCharacter")
def transform_character(
    object: Morphodata,
    character: str,
    fun: Callable[[pd.Series], VectorLike],
    new_name: str | None = None,
) -> Morphodata:
    """Replace one character with a function of it.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.
    character : str
        The name of the character.
    fun : Callable[[Series], VectorLike]
        The transformation.
    new_name : str, optional
        The new name of the character.

    Returns
    -------
    Morphodata
        The transformed data.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::transformCharacter`.

    Examples
    --------
    >>> from rparity.datasets import synthetic_centaurea
    >>> from rparity.morphotools import morphodata
    >>> x = transform_character(morphodata(synthetic_centaurea()), "SN", np.log, "logSN")
    >>> float(x.data.loc["hybr1-1", "logSN"].round(3))
    3.804
    """
    result = read_samples(object)
    name, *others = validate_names(character, result.characters, "Character")
    if others or not callable(fun):
        raise InputError("transform_character takes one character and a function")
    if new_name != name and new_name in result.characters:
        raise InputError(f"there is already a character named '{new_name}'")
    index, names = result.characters.index(name), list(result.characters)
    changed = as_numbers(
        fun(pd.Series(result.values[:, index], result.index, name=name)), "fun(...)"
    )
    require_same_length(**{name: result, "fun(...)": changed})
    result.values[:, index], names[index] = changed, name if new_name is None else str(new_name)
    return dataclasses.replace(result, characters=tuple(names)).to_morphodata()
