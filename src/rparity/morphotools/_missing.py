"""Tables of missing values."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from rparity._core.conditions import match_arg
from rparity._core.data.arrays import Array
from rparity._core.data.collation import sort_text
from rparity._core.data.factors import Factor
from rparity._core.numerics.arithmetic import round_as_r
from rparity._registry.ports import register_port
from rparity.base import make_names
from rparity.morphotools._data import LABELS, Morphodata, Samples, read_samples
from rparity.morphotools._means import compute_group_means

LEVELS = ("indiv", "pop", "taxon")


@register_port("MorphoTools2::missingCharactersTable")
def missing_characters_table(
    object: Morphodata, level: Literal["taxon", "pop", "indiv"]
) -> pd.DataFrame:
    """Tabulate the proportion (0 to 1) and number of missing values.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.
    level : {"taxon", "pop", "indiv"}
        The unit of each row of the table.

    Returns
    -------
    DataFrame
        One row per unit.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::missingCharactersTable`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = missing_characters_table(plants, "taxon")
    """
    result = read_samples(object)
    names = LABELS[LEVELS.index(match_arg(level, LEVELS, "level")) :]
    groups = _sort_levels_as_text(result.get_labels(names[0]))
    return pd.DataFrame(
        _build_label_columns(result, groups, names) | _compute_totals(result, groups)
    )


@register_port("MorphoTools2::missingSamplesTable")
def missing_samples_table(
    object: Morphodata, level: Literal["taxon", "pop", "indiv"]
) -> pd.DataFrame:
    """Tabulate the proportion of samples in which each character is missing.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.
    level : {"taxon", "pop", "indiv"}
        The unit of each row of the table.

    Returns
    -------
    DataFrame
        One row per unit, with the totals of `missing_characters_table`.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::missingSamplesTable`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = missing_samples_table(plants, "taxon")
    """
    result = read_samples(object)
    name = LABELS[LEVELS.index(match_arg(level, LEVELS, "level"))]
    groups = _sort_levels_as_text(result.get_labels(name))
    missing_mask = np.zeros((len(groups.levels), len(result.characters)))
    rows, columns = np.nonzero(np.isnan(result.values))
    np.add.at(missing_mask, (groups.codes[rows], columns), 1)
    proportions = round_as_r(missing_mask / groups.count_levels()[:, None], 2)
    parts = [
        pd.DataFrame(_build_label_columns(result, groups, (name,))),
        pd.DataFrame(proportions, columns=list(make_names(result.characters, unique=True))),
        pd.DataFrame(_compute_totals(result, groups)),
    ]
    return pd.concat(parts, axis=1)


def _sort_levels_as_text(labels: Factor) -> Factor:
    """Sort the levels of `labels` as strings, as R's `merge` does for numeric groups."""
    return labels.replace_levels(tuple(sort_text(labels.levels)))


def _build_label_columns(result: Samples, groups: Factor, names: tuple[str, ...]) -> dict[str, Any]:
    first = np.unique(groups.codes, return_index=True)[1]
    labels = {name: getattr(result, name.lower()).take(first).to_series() for name in names}
    return labels | {"N": groups.count_levels()}


def _compute_totals(result: Samples, groups: Factor) -> dict[str, Array]:
    missing_mask, count = np.isnan(result.values).sum(axis=1), len(groups.levels)
    proportions = compute_group_means(
        missing_mask[:, None] / len(result.characters), groups.codes, count
    )
    return {
        "missing.percentage": round_as_r(proportions[:, 0], 2),
        "missing.values": np.bincount(groups.codes, missing_mask, count).astype(int),
    }
