"""Inputs that vegan's suites share."""

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array
from rparity.catalogue.data import copepods, stations


def counts() -> pd.DataFrame:
    """Return integer counts of 16 taxa at 12 stations, with singletons and many zeros."""
    return (copepods().iloc[::3, :16] * 2.5).round()


def habitat() -> pd.DataFrame:
    """Return season, depth and temperature for the rows of `counts`, plus a crossed `transect`."""
    selected = stations().iloc[::3][["season", "Depth", "Temperature"]]
    return selected.assign(transect=["north", "south", "mid"] * 4)


def patchy() -> Array:
    """Return counts with NaNs, all-zero rows, a zero column and two rows with disjoint data."""
    nan = np.nan
    return np.array(
        [
            [4, 1, 0, 2, 0, 7],
            [1, nan, 2, 1, 0, 3],
            [0, 0, 0, 0, 0, 0],
            [0, 0, 0, 0, 0, 0],
            [nan, nan, nan, 5, 0, 1],
            [2, 3, 1, nan, nan, nan],
            [9, 2, 2, 0, 0, 1],
        ]
    )


def signed() -> Array:
    return np.array([[-1, 2, 0.5, 3], [3, -1, 0, 1], [-2, -2, 4, 0.25], [1, 0, 0, 2]])


def halves() -> list[str]:
    """Return the group label, "a" or "b", of each row of `sites`."""
    return list("aaaabbbb")


SHARED = (counts, habitat, patchy, signed, halves)
