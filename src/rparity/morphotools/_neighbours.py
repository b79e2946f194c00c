"""Classification by the nearest neighbours in standardised characters."""

import itertools
from dataclasses import dataclass
from typing import Any, Literal, cast

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from rparity._core.data.arrays import Array, make_frame
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_factor, as_number
from rparity._core.numerics.standardisation import standardise
from rparity._core.random.generator import Rng, RRandom, resolve_rng
from rparity._core.results import Result, declare_r_field
from rparity._models.neighbours.search import Candidates, find_candidates
from rparity._models.neighbours.voting import (
    Neighbours,
    check_neighbour_count,
    choose_voters,
    count_votes,
)
from rparity._registry.ports import register_port
from rparity.class_ import Knn, knn, knn_cv
from rparity.errors import InputError
from rparity.morphotools._classifdata import (
    Classifdata,
    make_classifdata,
    read_cross_validated_samples,
    require_distinct_ids,
    sample_and_training,
    sort_by_population,
)
from rparity.morphotools._data import Morphodata, Samples
lazy from rparity import plots

_SHARE = ("Proportion.of.the.votes.for.the.winning.class",)
_ROUNDS, _MAX_K = 10, 30


class KnnSelection(Result):
    """The result of `knn_select`.

    Attributes
    ----------
    table : DataFrame
        The number of correct classifications in each round (row) for each k (column).
    best_k : int
        The first k with the highest mean.
    best_ks : list[int]
        Every k with the highest mean.
    """

    table: pd.DataFrame
    best_k: int = declare_r_field("best.k")
    best_ks: list[int] = declare_r_field("best.ks")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Plot the correct classifications by k; see `plots.knn_selection`.

        Parameters
        ----------
        ax : Axes, optional
            The axes to draw on. By default, those of a new figure.

        Returns
        -------
        Axes
            The axes that were drawn on.

        Examples
        --------
        >>> from rparity import datasets, morphotools
        >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
        >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
        >>> fit = morphotools.knn_select(plants, rng=1)
        >>> ax = fit.plot()
        """
        return plots.knn_selection(self, ax=ax)

    def __repr__(self) -> str:
        best = " ".join(map(str, self.best_ks))
        return f"The highest number of correct classifications is at k =  {best} ."

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Correct classifications": self.table}


@register_port("MorphoTools2::classif.knn")
def classif_knn(
    object: Morphodata, k: int, crossval: Literal["indiv", "pop"] = "indiv", *, rng: Rng = None
) -> Classifdata:
    """Cross-validate nearest neighbours. Characters are standardised once, on all samples.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.
    k : int
        The number of neighbours.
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
    Port of R's `MorphoTools2::classif.knn`.

    Examples
    --------
    >>> from rparity.datasets import synthetic_centaurea
    >>> from rparity.morphotools import keep_character, morphodata
    >>> x = keep_character(morphodata(synthetic_centaurea()), ["SN", "LL", "IL"])
    >>> classif_knn(x, k=5, rng=1).prob.shape
    (239, 1)
    """
    results, by_population = read_cross_validated_samples(object, crossval)
    require_distinct_ids(results)
    if not by_population:
        result = knn_cv(
            _standardise_characters(results.values, results), cast("Any", results.taxon), k, rng=rng
        )
        return _convert_knn_to_classifdata(results, result, judged=True)
    searches = _build_searches(results, by_population, k)
    predicted_classes, proportions = _collect_votes(
        searches, [search.get_voters(k) for search in searches], resolve_rng(rng)
    )
    results, classes = sort_by_population(results, Factor(predicted_classes, results.taxon.levels))
    return make_classifdata(results, classes, proportions[:, None], _SHARE, "knn", judged=True)


@register_port("MorphoTools2::classifSample.knn")
def classif_sample_knn(
    sample_data: Morphodata, training_data: Morphodata, k: int, *, rng: Rng = None
) -> Classifdata:
    """Classify `sample_data` by the k nearest in `training_data`, on the latter's scale.

    Parameters
    ----------
    sample_data : Morphodata
        The samples to classify.
    training_data : Morphodata
        The training samples, with the same characters.
    k : int
        The number of neighbours.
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
    Port of R's `MorphoTools2::classifSample.knn`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = classif_sample_knn(plants, plants, 3)
    """
    unknown, known = sample_and_training(sample_data, training_data)
    require_distinct_ids(unknown)
    train, test = (_standardise_characters(part.values, known) for part in (known, unknown))
    return _convert_knn_to_classifdata(
        unknown, knn(train, test, cast("Any", known.taxon), k, rng=rng), judged=False
    )


@register_port("MorphoTools2::knn.select")
def knn_select(
    object: Morphodata, crossval: Literal["indiv", "pop"] = "indiv", *, rng: Rng = None
) -> KnnSelection:
    """Cross-validate each k from 1 to 30, in ten rounds, since tied votes are drawn.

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
    KnnSelection
        The counts of correct classifications, and the best k.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::knn.select`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = knn_select(plants, rng=1)
    """
    result, by_population = read_cross_validated_samples(object, crossval)
    searches, draws = _build_searches(result, by_population, _MAX_K), resolve_rng(rng)
    truth = result.taxon.codes[np.concatenate([search.queries for search in searches])]
    ks = range(1, _MAX_K + 1)
    voters = [[search.get_voters(k) for search in searches] for k in ks]
    counts = np.array(
        [
            [(_collect_votes(searches, v, draws)[0] == truth).sum() for v in voters]
            for _ in range(_ROUNDS)
        ]
    )
    totals = counts.sum(axis=0)
    best = [k for k, total in zip(ks, totals, strict=True) if total == totals.max()]
    table = make_frame(counts, None, [f"k{k}" for k in ks])
    return KnnSelection(table=table, best_k=best[0], best_ks=best)


def _standardise_characters(values: Array, known: Samples) -> Array:
    """Standardise by the means and standard deviations of `known`.

    A constant character is only centred.
    """
    _, centres, spreads = standardise(known.values, True, True)
    assert spreads is not None
    spreads[np.ptp(known.values, axis=0) == 0] = 1
    return standardise(values, centres, spreads)[0]


def _convert_knn_to_classifdata(results: Samples, result: Knn, judged: bool) -> Classifdata:
    classes, proportions = as_factor(result.class_, "class"), result.prob.to_numpy()[:, None]
    return make_classifdata(results, classes, proportions, _SHARE, "knn", judged=judged)


@dataclass(frozen=True, eq=False)
class _Search:
    """A neighbour search shared by samples with the same candidate `taxa` and `others` count.

    `ballots` gives each training row's index in `taxa`.
    """

    queries: Array
    candidates: Candidates
    taxa: Array
    ballots: Array
    others: int

    def get_voters(self, k: int) -> Neighbours:
        return choose_voters(self.candidates, check_neighbour_count(k, self.others))


def _build_searches(result: Samples, by_population: bool, k: int) -> list[_Search]:
    """Share one search among consecutive populations.

    A run ends where leaving one out removes a taxon, which changes R's draws, or leaves fewer than
    k samples.
    """
    x, codes = _standardise_characters(result.values, result), result.taxon.codes
    everyone, totals = np.arange(len(result)), result.taxon.count_levels()
    units = result.get_labels("Population").codes if by_population else everyone
    if not np.ptp(units):
        unit = "population" if by_population else "sample"
        raise InputError(f"nothing is left to classify by, since there is only one {unit}")
    enough = max(np.ceil(as_number(k, "k")), 1)

    def get_search_key(rows: Array) -> tuple[int, tuple[int, ...]]:
        left = totals - np.bincount(codes[rows], minlength=len(totals)) * by_population
        others = len(result) - (len(rows) if by_population else 1)
        return int(min(others, enough)), tuple(np.flatnonzero(left))

    folds = (
        [np.flatnonzero(mask) for _, mask in result.iterate_populations()]
        if by_population
        else [everyone]
    )
    searches = []
    for (others, present), run in itertools.groupby(folds, get_search_key):
        queries, taxa = np.concatenate(list(run)), np.array(present)
        candidates = find_candidates(
            x, x[queries], check_neighbour_count(k, others), (units, units[queries])
        )
        searches.append(_Search(queries, candidates, taxa, np.searchsorted(taxa, codes), others))
    return searches


def _collect_votes(
    searches: list[_Search], voters: list[Neighbours], rng: RRandom
) -> tuple[Array, Array]:
    predicted_classes, proportions = [], []
    for search, electorate in zip(searches, voters, strict=True):
        indices, proportion = count_votes(electorate, search.ballots, rng)
        predicted_classes.append(search.taxa[indices])
        proportions.append(proportion)
    return np.concatenate(predicted_classes), np.concatenate(proportions)
