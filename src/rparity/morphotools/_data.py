"""MorphoTools2's data object, and the plain arrays that analyses take from it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_factor, as_frame, as_matrix, require_same_length
from rparity._core.printing.tables import print_table
from rparity._core.results import Result, declare_r_field
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.typing import FrameLike

LABELS = ("ID", "Population", "Taxon")


class Morphodata(Result, r_class="morphodata"):
    """Each sample's ID, population and taxon, and its characters in `data`, all indexed by ID.

    Values may be edited in place, as in `x.data.loc["RTE1", "LM"] += 1e-6`.

    Attributes
    ----------
    id : Series
        Each sample's ID.
    population : Series
        Each sample's population.
    taxon : Series
        Each sample's taxon.
    data : DataFrame
        The characters, indexed by ID.
    """

    id: pd.Series = declare_r_field("ID")
    population: pd.Series = declare_r_field("Population")
    taxon: pd.Series = declare_r_field("Taxon")
    data: pd.DataFrame

    def to_frame(self) -> pd.DataFrame:
        """Return the values as a DataFrame.

        Returns
        -------
        DataFrame
            The values with their labels.

        Examples
        --------
        >>> from rparity import datasets, morphotools
        >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
        >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
        >>> fit = plants
        >>> result = fit.to_frame()
        """
        labels = label_columns(self.id, self.population, self.taxon)
        return pd.concat([labels, self.data.reset_index(drop=True)], axis=1)

    def __repr__(self) -> str:
        return print_rows(self.to_frame())

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Samples": self.to_frame()}


def label_columns(*labels: pd.Series) -> pd.DataFrame:
    return pd.DataFrame({name: label.array for name, label in zip(LABELS, labels, strict=True)})


def print_rows(table: pd.DataFrame) -> str:
    """Format `table` as R prints a data frame with automatic row names."""
    return print_table(table.set_axis(range(1, len(table) + 1)))


@dataclass(frozen=True, eq=False)
class Samples:
    """A snapshot of a `Morphodata` for one analysis. No factor has an unused level."""

    id: Factor
    population: Factor
    taxon: Factor
    values: Array
    characters: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.values)

    @property
    def x(self) -> Matrix:
        return Matrix(self.values, None, self.characters)

    @property
    def index(self) -> pd.Index:
        return pd.Index(self.id.to_labels())

    def get_labels(self, name: str) -> Factor:
        """Return the ID, Population or Taxon factor; raise if a label is missing."""
        factor: Factor = getattr(self, name.lower())
        if factor.missing.any():
            raise InputError(f"sample '{self.index[int(factor.missing.argmax())]}' has no {name}")
        return factor

    def take(self, rows: Array) -> Samples:
        id_, population, taxon = (
            _drop_unused_levels(f.take(rows)) for f in (self.id, self.population, self.taxon)
        )
        return Samples(id_, population, taxon, self.values[rows], self.characters)

    def iterate_populations(self) -> Iterator[tuple[str, Array]]:
        """Yield each population's name and row mask, in level order."""
        population = self.get_labels("Population")
        return ((name, population.codes == code) for code, name in enumerate(population.levels))

    def to_morphodata(self) -> Morphodata:
        index = self.index
        return Morphodata(
            id=self.id.to_series(index),
            population=self.population.to_series(index),
            taxon=self.taxon.to_series(index),
            data=Matrix(self.values, index, self.characters).to_frame(),
        )


def read_samples(argument: Any, name: str = "object") -> Samples:
    if not isinstance(argument, Morphodata):
        raise InputError(
            f"'{name}' is not of class 'morphodata', but {type(argument).__name__}: "
            "build one with morphodata() or read_morphodata()"
        )
    return _build_samples(argument.id, argument.population, argument.taxon, argument.data)


def read_complete_samples(argument: Any, name: str = "object") -> Samples:
    """Read `argument` as `Samples`; raise if a value is missing."""
    result = read_samples(argument, name)
    if not result.values.size:
        raise InputError(
            f"'{name}' has {len(result)} samples and {len(result.characters)} characters"
        )
    for flagged, description in (
        (np.isnan(result.values), "NA"),
        (np.isinf(result.values), "Infinite"),
    ):
        if flagged.any():
            row = int(flagged.any(axis=1).argmax())
            names = format_names(get_character_names(result, flagged.any(axis=0)))
            raise InputError(
                f"{description} values in '{name}': character {names}, "
                f"first in sample '{result.index[row]}' of taxon '{result.taxon.to_labels()[row]}'"
            )
    return result


def get_character_names(result: Samples, flags: Any) -> list[str]:
    """Return the names of the flagged characters."""
    return [name for name, flag in zip(result.characters, flags, strict=True) if flag]


def _as_labels(labels: pd.Series, name: str) -> Factor:
    # There are as many IDs as samples, so those that are text already are not converted again.
    if isinstance(labels.dtype, pd.CategoricalDtype):
        categories = labels.dtype.categories
        if categories.inferred_type == "string":
            return Factor(labels.array.codes.astype(np.int64), tuple(categories.tolist()))
    return as_factor(labels, name)


def _drop_unused_levels(labels: Factor) -> Factor:
    return labels if labels.count_levels().all() else labels.drop_unused()


def _build_samples(id_: Any, population: Any, taxon: Any, data: pd.DataFrame) -> Samples:
    require_same_length(ID=id_, data=data)
    characters = tuple(map(str, data.columns.tolist()))
    if len(set(characters)) < len(characters):
        repeated = dict.fromkeys(name for name in characters if characters.count(name) > 1)
        raise InputError(f"more than one character is named {format_names(repeated)}")
    ids, populations, taxa = (
        _drop_unused_levels(_as_labels(labels, name))
        for name, labels in zip(LABELS, (id_, population, taxon), strict=True)
    )
    if ids.missing.any():
        raise InputError(f"the sample at position {ids.missing.argmax()} has no ID")
    values = np.array(as_matrix(data, "data").values, order="C")
    return Samples(ids, populations, taxa, values, characters)


def morphodata(frame: FrameLike) -> Morphodata:
    """Create morphometric data from a frame.

    Parameters
    ----------
    frame : FrameLike
        The columns ID, Population and Taxon, and numeric characters.

    Returns
    -------
    Morphodata
        The data.

    Examples
    --------
    >>> from rparity.datasets import synthetic_centaurea
    >>> taxa(morphodata(synthetic_centaurea()))
    ['hybr', 'ph', 'ps', 'st']
    """
    table = as_frame(frame, "frame")
    missing_names = [name for name in LABELS if list(table.columns).count(name) != 1]
    if missing_names:
        raise InputError(
            f"Input do not contain required columns: one {format_names(missing_names)} is needed"
        )
    data = table.drop(columns=list(LABELS))
    if not data.size:
        raise InputError(
            f"Incorrect data format: {len(data)} samples and {data.shape[1]} characters"
        )
    return _build_samples(table["ID"], table["Population"], table["Taxon"], data).to_morphodata()


@register_port("MorphoTools2::samples")
def samples(object: Morphodata) -> list[str]:
    """Return the IDs, in the order of their levels.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.

    Returns
    -------
    list[str]
        The IDs.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::samples`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = samples(plants)
    """
    return list(read_samples(object).id.levels)


@register_port("MorphoTools2::populations")
def populations(object: Morphodata) -> list[str]:
    """Return the names of the populations.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.

    Returns
    -------
    list[str]
        The names.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::populations`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = populations(plants)
    """
    return list(read_samples(object).population.levels)


@register_port("MorphoTools2::taxa")
def taxa(object: Morphodata) -> list[str]:
    """Return the names of the taxa.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.

    Returns
    -------
    list[str]
        The names.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::taxa`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = taxa(plants)
    """
    return list(read_samples(object).taxon.levels)


@register_port("MorphoTools2::characters")
def characters(object: Morphodata) -> list[str]:
    """Return the names of the characters.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.

    Returns
    -------
    list[str]
        The names.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::characters`.

    Examples
    --------
    >>> from rparity import datasets, morphotools
    >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
    >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
    >>> result = characters(plants)
    """
    return list(read_samples(object).characters)
