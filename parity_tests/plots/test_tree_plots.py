import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose

from rparity import datasets, plots
from rparity.randomforest import importance, random_forest
from rparity.rpart import rpart


def index_texts_by_gid(ax):
    return {text.get_gid(): text for text in ax.texts}


def test_nodes_show_class_probabilities_and_share():
    data = pd.DataFrame({"x": range(10000, 10040), "y": ["a"] * 30 + ["b"] * 10})
    texts = index_texts_by_gid(rpart("y ~ x", data).plot())
    assert texts["node-1"].get_text() == "a\n.25\n100%"
    assert texts["split-1"].get_text() == "x < 10029.5"
    assert texts["node-3"].get_text() == "b\n1.00\n25%"


def test_conditions_are_those_that_lead_left(birds):
    fit = rpart("body_mass_g ~ .", birds, cp=0.002)
    texts = index_texts_by_gid(fit.plot())
    printed = dict(zip(fit.frame.index, fit.labels(digits=5, minlength=0), strict=True))
    for number, node in fit.frame.iterrows():
        assert texts[f"node-{number}"].get_text().startswith(f"{node['yval']:.0f}\n")
        if node["var"] != "<leaf>":
            drawn = "".join(texts[f"split-{number}"].get_text().split()).replace("≥", ">=")
            assert drawn == printed[2 * number].replace(" ", "")
            family = (2 * number, number, 2 * number + 1)
            left, own, right = (texts[f"node-{each}"].get_position() for each in family)
            assert left[0] < own[0] < right[0] and own[1] < left[1]


@pytest.mark.parametrize("fallen", [False, True])
def test_a_large_tree_has_no_overlaps(fallen, plot_inspector):
    plants = datasets.synthetic_centaurea().drop(columns="ID")
    fit = rpart("Taxon ~ . - Population", plants, cp=0, minsplit=2, xval=0)
    fit = fit.prune(fit.cptable.query("nsplit >= 25")["CP"].iloc[0] * 1.0001)
    assert len(fit.frame) > 30
    ax = fit.plot(fallen_leaves=fallen)
    plot_inspector.assert_readable(ax.figure, ax.texts)


def test_text_shrinks_to_the_users_axes(birds, plot_inspector):
    figure, ax = pyplot.subplots(figsize=(4, 3))
    assert rpart("bill_length_mm ~ .", birds, cp=0.003).plot(ax) is ax
    plot_inspector.assert_readable(figure, ax.texts)


def test_a_tree_of_one_node(birds):
    ax = rpart("species ~ year", birds, cp=1).plot()
    assert index_texts_by_gid(ax)["node-1"].get_text() == "Adelie\n.44 .20 .36\n100%"


def test_cp_table(birds, plot_inspector):
    fit = rpart("species ~ .", birds)
    ax, (cp, _, _, errors, spreads) = plots.cp_table(fit), fit.cptable.to_numpy().T
    assert_allclose(ax.lines[0].get_ydata(), errors)
    assert ax.lines[-1].get_ydata()[0] == (errors + spreads)[errors.argmin()]
    assert plot_inspector.ticks(ax.xaxis)[:2] == ["Inf", f"{np.sqrt(cp[0] * cp[1]):.2g}"]


def test_forest_plots(birds, plot_inspector):
    fit = random_forest("species ~ .", birds, ntree=20, importance=True)
    ax = fit.plot()
    assert_allclose([line.get_ydata() for line in ax.lines], fit.err_rate.T)
    assert plot_inspector.legend(ax) == ["All classes", "Adelie", "Chinstrap", "Gentoo"]
    table = importance(fit)
    for argument, measure in (fit, None), (table, "MeanDecreaseAccuracy"):
        ax = plots.importance(argument, measure, n_var=4)
        top = table[measure or "MeanDecreaseGini"].nlargest(4)
        assert plot_inspector.ticks(ax.yaxis) == list(top.index) and ax.yaxis_inverted()
        assert_allclose(ax.lines[0].get_xdata(), top)
    regression = random_forest("body_mass_g ~ .", birds, ntree=5)
    assert_allclose(regression.plot().lines[0].get_ydata(), regression.mse)
