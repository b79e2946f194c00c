import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from scipy.stats import gaussian_kde

from rparity import datasets, plots


def test_pairs_put_points_below_and_correlations_above(plot_inspector):
    birds = datasets.penguins()[["species", "bill_length_mm", "body_mass_g", "island"]]
    figure = plots.pairs(birds, "species")
    _, above, below, _ = figure.axes
    groups = [rows.iloc[:, 1:3].dropna() for _, rows in birds.groupby("species", observed=True)]
    for points, rows in zip(plot_inspector.points(below), groups, strict=True):
        assert_allclose(points[np.isfinite(points).all(axis=1)], rows)
    requested = [f"{np.corrcoef(rows.T)[0, 1]:.3f}" for rows in (pd.concat(groups), *groups)]
    assert [text.get_text().removeprefix("r = ") for text in above.texts] == requested
    assert (below.get_xlabel(), below.get_ylabel()) == ("bill_length_mm", "body_mass_g")


def test_densities_use_silvermans_bandwidth():
    values = np.array([1.0, 2, 4, 5, 30])
    (ax,) = plots.densities({"x": values}).axes
    grid, heights = ax.lines[0].get_data()
    width = 0.9 * (5 - 2) / 1.34 * 5**-0.2
    assert_allclose(heights, gaussian_kde(values, width / values.std(ddof=1))(grid), atol=1e-12)


def test_groups_that_are_constant_single_or_missing():
    data = {"x": [1, 1, 5, np.nan, 2, 3], "g": list("aabcdd")}
    (ax,) = plots.densities(data, "g").axes
    assert [list(line.get_xdata()) for line in ax.lines[:3]] == [[1, 1], [5, 5], []]
