"""Inputs that any case can reference by name. Changing one invalidates its recordings."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rparity import datasets
from rparity._core.data.arrays import Array
from rparity._core.data.factors import factorize
from rparity._core.random.generator import RRandom


@functools.cache
def get_cached(make: Callable[[], Any]) -> Any:
    return make()


def penguins() -> pd.DataFrame:
    """Return all 344 rows of the penguins data set, some with missing values."""
    return datasets.penguins()


def birds() -> pd.DataFrame:
    """Return every fifth complete row of `penguins`; the subset keeps recordings small."""
    return penguins().dropna().iloc[::5].reset_index(drop=True)


def copepods() -> pd.DataFrame:
    """Return the percentage abundances of 40 taxa at 34 stations."""
    return datasets.synthetic_copepods()


def stations() -> pd.DataFrame:
    """Return the season and environmental variables of the copepod stations."""
    return datasets.synthetic_stations()


def centaurea() -> pd.DataFrame:
    """Return plant measurements, with missing values, for populations nested in taxa."""
    return datasets.synthetic_centaurea()


def plants() -> pd.DataFrame:
    """Return the taxon and six measurements of every third complete row of `centaurea`."""
    complete = centaurea().dropna().iloc[::3].reset_index(drop=True)
    measured = complete[["SN", "LL", "IL", "IW", "ML", "AL"]]
    return measured.assign(Taxon=factorize(complete["Taxon"].to_numpy(object)).to_series())


def dozen() -> pd.DataFrame:
    """Return 12 rows with numeric `y`, `x` and `z`, factors `a` and `b`, and a 0/1 outcome `k`."""
    return pd.DataFrame(
        {
            "y": [2.1, 3.4, 1.9, 5.2, 4.4, 6.3, 5.1, 7.9, 6.2, 8.8, 7.1, 9.6],
            "x": np.arange(1.0, 13.0),
            "z": np.array([3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8], float),
            "a": pd.Categorical(["p", "q"] * 6),
            "b": pd.Categorical(np.repeat(["u", "v", "w"], 4)),
            "k": np.array([0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1], float),
        }
    )


def sites() -> Array:
    """Return counts of three species at eight sites, in two clusters of four consecutive rows."""
    species = [[4, 5, 3, 6, 0, 1, 0, 2], [1, 0, 2, 1, 5, 7, 4, 6], [2, 3, 0, 1, 3, 1, 6, 2]]
    return np.array(species, float).T


def noise(seed: int, *shape: int, decimals: int = 2) -> Array:
    """Return approximately normal random values that are bitwise identical on every platform."""
    draws = RRandom(seed).uniform(3 * int(np.prod(shape))).reshape(3, *shape)
    values: Array = np.round(2 * draws.sum(axis=0) - 3, decimals) + 0.0
    return values
