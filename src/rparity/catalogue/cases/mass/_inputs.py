"""Inputs that the lda and qda cases share."""

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array
from rparity.catalogue.data import birds, dozen, noise, penguins


def xz() -> pd.DataFrame:
    return dozen()[["x", "z"]]


def b() -> pd.Series:
    return dozen()["b"]


def bills() -> pd.DataFrame:
    """Return the `species` column and three measurement columns of `birds`."""
    return birds()[["species", "bill_length_mm", "bill_depth_mm", "body_mass_g"]]


def newcomers() -> pd.DataFrame:
    """Return penguin rows for prediction; the first row has missing measurements."""
    return penguins().iloc[3::31].reset_index(drop=True)


def outlier() -> Array:
    """Return a one-column matrix with two groups of five rows and one extreme outlier."""
    return np.array([[1, 2, 3, 4, 5, 11, 12, 13, 14, 15, 500.0]]).T


def clouds(seed: int, rows: int, columns: int, groups: int) -> dict[str, Array]:
    """Return an unlabelled matrix `x` and 1-based group codes `g`; the group means differ."""
    g = np.arange(rows) % groups
    return {"x": noise(seed, rows, columns) + noise(seed + 1, groups, columns)[g], "g": g + 1}


# R code that computes the outlier's posterior by refitting without it, with the priors of the full
# data.
CORRECTED_OUTLIER = """
    g <- rep(c("a", "b"), c(5, 6))
    left_out <- {fit}(outlier, g, CV = TRUE)
    state <- mget(".Random.seed", globalenv())
    refit <- predict({fit}(outlier[-11, , drop = FALSE], g[-11], prior = c(5, 6) / 11), 500)
    list2env(state, globalenv())
    left_out$class[11] <- refit$class
    left_out$posterior[11, ] <- refit$posterior
    left_out
"""
