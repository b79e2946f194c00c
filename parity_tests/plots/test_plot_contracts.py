"""Contracts of every plot: escaped text, clear errors, and no side effects outside its axes."""

import io
import subprocess
import sys

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

from rparity import faraway, plots, stats, vegan
from rparity.errors import InputError
from rparity.mass import lda
from rparity.rpart import rpart

ODD = r"_$\oops$"
DATA = pd.DataFrame({ODD: np.arange(24.0), "b": np.arange(24.0) ** 2 % 7})
GROUPS = np.repeat([ODD, "y", "z"], 8)
DRAWINGS = {
    "dendrogram": lambda **on: plots.dendrogram(stats.hclust(stats.dist(DATA)), GROUPS, **on),
    "correlations": lambda **on: plots.correlations(stats.cor(DATA), **on),
    "loadings": lambda **on: plots.loadings(lda(DATA, GROUPS), **on),
    "scores": lambda **on: plots.scores(DATA, **on),
    "tree": lambda **on: plots.tree(rpart("g ~ x", {"g": GROUPS, "x": DATA[ODD]}), **on),
    "importance": lambda **on: plots.importance(DATA.sum(), **on),
    "accuracy": lambda **on: plots.accuracy_densities(DATA / 24, **on),
    "halfnorm": lambda **on: faraway.halfnorm([1, 2], labs=["a", ODD]).plot(**on),
}


@pytest.mark.parametrize("name", DRAWINGS)
def test_labels_stay_text_and_only_the_given_axes_change(name):
    settings, ax = matplotlib.rcParams.copy(), Figure().subplots()
    assert DRAWINGS[name](ax=ax) is ax
    assert not pyplot.get_fignums() and matplotlib.rcParams == settings
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(picture := io.StringIO(), format="svg")
    assert f">{ODD}</text>" in picture.getvalue()


@pytest.mark.parametrize("draw", [plots.pairs, plots.densities])
def test_panels_go_in_the_given_figure(draw):
    figure = Figure()
    assert draw(DATA, GROUPS, fig=figure) is figure
    figure.draw_without_rendering()
    assert len(figure.legends[0].get_texts()) == 3 and not pyplot.get_fignums()


def test_matplotlib_loads_only_when_drawing():
    code = "import sys; from rparity.plots import *; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("name", plots.__all__)
@pytest.mark.parametrize("wrong", [None, "text", pd.DataFrame()], ids=["None", "text", "empty"])
def test_the_wrong_object_is_refused(name, wrong):
    with pytest.raises(InputError):
        getattr(plots, name)(wrong)
    assert not pyplot.get_fignums()


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plots.scores(DATA, ["a"]), "'groups' has 1 values"),
        (lambda: plots.scores(DATA, axes=(0, 1)), "between 1 and 2"),
        (lambda: lda(DATA, GROUPS).plot(GROUPS), "must be a matplotlib Axes"),
        (lambda: stats.hclust(stats.dist(DATA)).plot(k=25), "between 1 and 24"),
        (lambda: plots.pairs(DATA, "taxon"), "no column 'taxon'"),
        (lambda: plots.pairs(np.ones((3, 13))), "at most 12"),
        (lambda: plots.correlations(DATA), "square matrix"),
        (lambda: plots.correlations([[1, np.nan], [np.nan, np.nan]]), "of '2' are missing"),
        (lambda: plots.accuracy_densities({"lda": [97.5]}), "'lda' must hold accuracies"),
        (lambda: plots.cp_table(rpart("b ~ .", DATA.set_axis(["a", "b"], axis=1), xval=0)), "xval"),
        (lambda: vegan.mrpp(DATA, GROUPS, permutations=0).plot(), "no permuted"),
    ],
)
def test_errors_name_their_cause(draw, message):
    with pytest.raises(InputError, match=message):
        draw()
