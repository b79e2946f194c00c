"""Classification by linear and quadratic discriminant analysis, with equal priors."""

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any, Literal

import numpy as np
import pandas as pd

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array, make_frame
from rparity._core.data.factors import Factor
from rparity._core.random.generator import Rng, RRandom, resolve_rng
from rparity._core.results import defer_field
from rparity._models.discriminants.groups import split_into_groups
from rparity._registry.ports import register_port
from rparity.errors import FitError
from rparity.mass import lda, qda
from rparity.morphotools._classifdata import (
    Classifdata,
    make_classifdata,
    read_cross_validated_samples,
    require_distinct_ids,
    sample_and_training,
    sort_by_population,
)
from rparity.morphotools._data import Morphodata, Samples
from rparity.morphotools._requirements import compute_pooled_sphering, find_unmet_requirements

_ANALYSES: dict[str, Callable[..., Any]] = {"lda": lda, "qda": qda}


@register_port("MorphoTools2::classif.lda")
def classif_lda(
    object: Morphodata, crossval: Literal["indiv", "pop"] = "indiv", *, rng: Rng = None
) -> Classifdata:
    """Cross-validate a linear discriminant analysis.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.
    crossval : {"indiv", "pop"}, default "indiv"
        The unit that is left out: one sample, or its population.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    Classifdata
        The classification.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::classif.lda`.

    Under "pop", the rows come in the order of the populations. A sample belongs to the taxon whose
    classification function x'W^-1 m - m'W^-1 m / 2 is highest, for taxon means m and pooled
    covariance W (Šlenker, Koutecký and Marhold 2022). Under "pop", `classif_funs` holds their mean
    over the populations left out.

    Examples
    --------
    >>> from rparity.datasets import synthetic_centaurea
    >>> from rparity.morphotools import keep_character, morphodata
    >>> x = keep_character(morphodata(synthetic_centaurea()), ["SN", "LL", "IL"])
    >>> classif_lda(x, crossval="pop").classif_funs.index.tolist()
    ['constant', 'SN', 'LL', 'IL']
    """
    result, by_population = read_cross_validated_samples(object, crossval)
    _require_functions(result)
    functions = defer_field(_compute_mean_functions, result, by_population)
    return _cross_validate("lda", result, by_population, resolve_rng(rng), functions)


@register_port("MorphoTools2::classif.qda")
def classif_qda(
    object: Morphodata, crossval: Literal["indiv", "pop"] = "indiv", *, rng: Rng = None
) -> Classifdata:
    """Cross-validate a quadratic discriminant analysis. No character may be constant in a taxon.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.
    crossval : {"indiv", "pop"}, default "indiv"
        The unit that is left out: one sample, or its population.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    Classifdata
        The classification.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::classif.qda`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = classif_qda(plants)
    """
    result, by_population = read_cross_validated_samples(object, crossval)
    return _cross_validate("qda", result, by_population, resolve_rng(rng))


@register_port("MorphoTools2::classifSample.lda")
def classif_sample_lda(
    sample_data: Morphodata, training_data: Morphodata, *, rng: Rng = None
) -> Classifdata:
    """Classify `sample_data` by an `lda` of `training_data`, which has the same characters.

    Parameters
    ----------
    sample_data : Morphodata
        The samples to classify.
    training_data : Morphodata
        The training samples, with the same characters.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    Classifdata
        The classification.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::classifSample.lda`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = classif_sample_lda(plants, plants)
    """
    return _classify_samples("lda", sample_data, training_data, rng)


@register_port("MorphoTools2::classifSample.qda")
def classif_sample_qda(
    sample_data: Morphodata, training_data: Morphodata, *, rng: Rng = None
) -> Classifdata:
    """Classify `sample_data` by a `qda` of `training_data`, which has the same characters.

    Parameters
    ----------
    sample_data : Morphodata
        The samples to classify.
    training_data : Morphodata
        The training samples, with the same characters.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    Classifdata
        The classification.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::classifSample.qda`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = classif_sample_qda(plants, plants)
    """
    return _classify_samples("qda", sample_data, training_data, rng)


def _fit_discriminant(method: str, known: Samples, without: str = "", **options: Any) -> Any:
    taxa = len(known.taxon.levels)
    try:
        return _ANALYSES[method](known.x, known.taxon, np.full(taxa, 1 / taxa), **options)
    except FitError as error:
        raise _make_fit_error(f"{error}{without}", known) from None


def _make_fit_error(failure: str, result: Samples) -> FitError:
    unmet = find_unmet_requirements(result)[:12]
    return FitError(f"{failure}. Unmet requirements: {'; '.join(unmet)}" if unmet else failure)


def _classify_samples(method: str, sample_data: Any, training_data: Any, rng: Rng) -> Classifdata:
    unknown, known = sample_and_training(sample_data, training_data)
    result = _fit_discriminant(method, known).predict(unknown.x, rng=rng)
    outcome = result._classes, result._posterior, known.taxon.levels
    unmet = defer_field(find_unmet_requirements, known)
    return make_classifdata(unknown, *outcome, method, judged=False, unmet=unmet)


def _cross_validate(
    method: str, output: Samples, by_population: bool, rng: RRandom, functions: Any = None
) -> Classifdata:
    require_distinct_ids(output)
    taxa, unmet = output.taxon.levels, defer_field(find_unmet_requirements, output)
    if by_population:
        _require_two_populations(output)
        results = [
            _fit_discriminant(method, known, f", without population '{name}'").predict(
                left_out, rng=rng
            )
            for name, known, left_out in _iterate_folds(output)
        ]
        posterior = np.vstack([result._posterior for result in results])
        codes = np.concatenate([result._classes.codes for result in results])
        output, classes = sort_by_population(output, Factor(codes, taxa))
    else:
        result = _fit_discriminant(method, output, cv=True, rng=rng)
        classes, posterior = result._classes, result._posterior
    return make_classifdata(
        output, classes, posterior, taxa, method, judged=True, functions=functions, unmet=unmet
    )


def _iterate_folds(result: Samples) -> Iterator[tuple[str, Samples, Array]]:
    """Yield each population's name, training samples (all ID levels kept) and test values."""
    for name, inside in result.iterate_populations():
        others = np.flatnonzero(~inside)
        known = dataclasses.replace(
            result,
            id=result.id.take(others),
            population=result.population.take(others),
            taxon=result.taxon.take(others),
            values=result.values[others],
        )
        yield name, known, result.values[inside]


def _require_two_populations(result: Samples) -> None:
    populations = result.get_labels("Population").codes
    for code, name in enumerate(result.taxon.levels):
        if not np.ptp(populations[result.taxon.codes == code]):
            raise FitError(
                f"'prior' is of incorrect length: taxon '{name}' has one population, "
                "and crossval='pop' needs two or more"
            )


def _require_functions(result: Samples) -> None:
    """Raise where R cannot compute the classification functions."""
    if len(result.characters) < 2:
        raise FitError(
            f"classif_lda needs two characters, and has only {format_names(result.characters)}"
        )
    if len(result.taxon.levels) < 2:
        raise _make_fit_error("classif_lda needs two taxa or more", result)
    first_with: dict[bytes, str] = {}
    for name, column in zip(result.characters, result.values.T, strict=True):
        twin = first_with.setdefault(column.tobytes(), name)
        if twin != name:
            raise FitError(f"system is exactly singular: character '{name}' duplicates '{twin}'")


def _compute_mean_functions(result: Samples, by_population: bool) -> pd.DataFrame:
    folds = (known for _, known, _ in _iterate_folds(result)) if by_population else [result]
    functions = np.mean([_compute_classification_functions(known) for known in folds], axis=0)
    return make_frame(functions, ("constant", *result.characters), result.taxon.levels)


def _compute_classification_functions(known: Samples) -> Array:
    groups = split_into_groups(known.values, known.taxon)
    sphering = compute_pooled_sphering(known.x, groups)
    if sphering.collinear:
        raise FitError(
            "there are no classification functions, since the characters "
            f"{format_names(sphering.collinear)} are collinear: remove one of them"
        )
    sphered = np.array([group.mean for group in groups]) @ sphering.matrix
    return np.vstack([-0.5 * (sphered**2).sum(axis=1), sphering.matrix @ sphered.T])
