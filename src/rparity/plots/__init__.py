"""Plots of results, drawn with matplotlib.

Each function draws on the `ax` or `fig` that it is given, or on a new pyplot figure, and returns
it. No function shows a figure, changes matplotlib's settings or advances the RNG state.
"""

lazy from rparity.plots._accuracy import (
    accuracy_densities,
    calibration,
    confusion,
    knn_selection,
    roc,
)
lazy from rparity.plots._correlations import correlations
lazy from rparity.plots._dendrogram import dendrogram, mean_distances
lazy from rparity.plots._diagnostics import diagnostics, halfnorm
lazy from rparity.plots._forest import forest_error, importance
lazy from rparity.plots._ordination import dispersion, loadings, scores, scree
lazy from rparity.plots._permutations import permutations, rank_boxes
lazy from rparity.plots._selection import cp_table, step_path
lazy from rparity.plots._tree import tree
lazy from rparity.plots._variables import densities, pairs

__all__ = [
    "accuracy_densities",
    "calibration",
    "confusion",
    "correlations",
    "cp_table",
    "dendrogram",
    "densities",
    "diagnostics",
    "dispersion",
    "forest_error",
    "halfnorm",
    "importance",
    "knn_selection",
    "loadings",
    "mean_distances",
    "pairs",
    "permutations",
    "rank_boxes",
    "roc",
    "scores",
    "scree",
    "step_path",
    "tree",
]
