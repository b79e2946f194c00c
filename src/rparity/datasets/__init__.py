"""Example data. Each call returns a fresh frame."""

from importlib import resources
from typing import Any, cast

import pandas as pd

__all__ = ["penguins", "synthetic_centaurea", "synthetic_copepods", "synthetic_stations"]


def _read_dataset(name: str, factors: tuple[str, ...] = (), **options: Any) -> pd.DataFrame:
    with (resources.files(__name__) / "data" / f"{name}.csv").open("rb") as file:
        kinds = dict.fromkeys(factors, "category")
        return cast("pd.DataFrame", pd.read_csv(file, dtype=kinds, **options))


def penguins() -> pd.DataFrame:
    """Measurements of 344 penguins near Palmer Station, Antarctica (CC0).

    Collected by Kristen Gorman and the Palmer Station LTER: Gorman, Williams and Fraser (2014),
    PLoS ONE 9(3), e90081. Published as the R package palmerpenguins by Allison Horst, Alison Hill
    and Kristen Gorman (2020).

    Returns
    -------
    DataFrame
        One row per penguin.

    Examples
    --------
    >>> result = penguins()
    """
    return _read_dataset("penguins", ("species", "island", "sex"))


def synthetic_copepods() -> pd.DataFrame:
    """Synthetic: percentages of 40 taxa at 34 stations, with many zeros and ties.

    Returns
    -------
    DataFrame
        One row per station.

    Examples
    --------
    >>> result = synthetic_copepods()
    """
    return _read_dataset("synthetic_copepods", index_col=0).rename_axis(None)


def synthetic_stations() -> pd.DataFrame:
    """Synthetic: the season and environment of the stations in `synthetic_copepods`.

    Returns
    -------
    DataFrame
        One row per station.

    Examples
    --------
    >>> result = synthetic_stations()
    """
    return _read_dataset("synthetic_stations", ("season",), index_col=0).rename_axis(None)


def synthetic_centaurea() -> pd.DataFrame:
    """Synthetic: 14 characters of plants in 16 populations of 4 taxa, laid out for MorphoTools2.

    Some values are missing, population ps4 lacks AL and AW altogether, and each of LM, IV and LBS
    is constant within one taxon.

    Returns
    -------
    DataFrame
        One row per plant.

    Examples
    --------
    >>> result = synthetic_centaurea()
    """
    return _read_dataset("synthetic_centaurea")
