import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from rparity import datasets, plots, stats, vegan
from rparity.cluster import agnes


def make_line_tree():
    return stats.hclust(stats.dist(pd.Series([0, 10, 1, 13], list("abcd"))), "single")


@pytest.mark.parametrize("horizontal", [False, True])
def test_dendrogram_joins_leaves_at_their_heights(horizontal, plot_inspector):
    ax = make_line_tree().plot(horizontal=horizontal)
    assert plot_inspector.ticks(ax.yaxis if horizontal else ax.xaxis) == list("acbd")
    elbows = np.array(ax.collections[0].get_segments())[..., :: -1 if horizontal else 1]
    assert elbows[:, 0].tolist() == [[0, 0], [1, 0], [2, 0], [3, 0], [0.5, 1], [2.5, 3]]
    assert elbows[::2, 2].tolist() == [[0.5, 1], [2.5, 3], [1.5, 9]]


def test_groups_follow_rows_and_colour_only_pure_branches(plot_inspector):
    ax = plots.dendrogram(make_line_tree(), ["x", "y", "x", None], labels=list("ABCD"))
    assert plot_inspector.legend(ax) == ["x", "y", "NA"]
    assert plot_inspector.ticks(ax.xaxis) == list("ACBD")
    assert [points[:, 0].tolist() for points in plot_inspector.points(ax)] == [[0, 1], [2], [3]]
    a, c, b, d, ac, bd = map(tuple, ax.collections[-1].get_colors())
    assert a == c == ac and len({a, b, d, bd}) == 4


@pytest.mark.parametrize("k", [1, 3, 34])
def test_boxes_and_colours_are_cutrees_clusters(k, jaccard, plot_inspector):
    tree = agnes(jaccard, method="ward")
    ax, clusters = tree.plot(k=k), stats.cutree(tree, k).to_numpy()[tree.order]
    assert plot_inspector.ticks(ax.xaxis) == list(map(str, tree.order_lab))
    for number, points in enumerate(plot_inspector.points(ax), 1):
        assert sorted(points[:, 0]) == np.flatnonzero(clusters == number).tolist()
    assert len(ax.patches) == k
    for box in ax.patches:
        inside = clusters[int(np.ceil(box.get_x())) : int(box.get_x() + box.get_width()) + 1]
        assert len(inside) == np.count_nonzero(clusters == inside[0])


def test_many_leaves_have_no_labels_and_one_marker_row_per_group(birds, plot_inspector):
    ax = plots.dendrogram(stats.hclust(stats.dist(birds[["body_mass_g"]])), birds["species"])
    assert plot_inspector.ticks(ax.xaxis) == []
    assert len({points[0, 1] for points in plot_inspector.points(ax)}) == 3


def test_meandist_leaves_end_at_the_means_within(jaccard, season, plot_inspector):
    means = vegan.meandist(jaccard, season)
    ax = means.plot()
    for index, height in plot_inspector.points(ax)[0]:
        name = plot_inspector.ticks(ax.xaxis)[int(index)]
        assert height == means.values.loc[name, name]


def test_correlations_are_in_hclusts_order_with_its_clusters(plot_inspector):
    corr = stats.cor(datasets.synthetic_copepods()).abs()
    tree = stats.hclust(stats.as_dist(1 - corr))
    ax = plots.correlations(corr, addrect=6)
    assert (
        plot_inspector.ticks(ax.yaxis)
        == plot_inspector.ticks(ax.xaxis)
        == list(corr.index[tree.order])
    )
    assert_allclose(ax.images[0].get_array(), corr.iloc[tree.order, tree.order])
    sizes = stats.cutree(tree, 6).iloc[tree.order].value_counts(sort=False)
    assert [box.get_width() for box in ax.patches] == sizes.tolist()
    plot_inspector.assert_readable(ax.figure, [*ax.get_xticklabels(), *ax.get_yticklabels()])


def test_small_correlations_show_numbers_on_a_signed_scale():
    ax = plots.correlations([[1, -0.5], [-0.5, np.nan]], order="original")
    assert [text.get_text() for text in ax.texts] == ["1.00", "-0.50", "-0.50", "NA"]
    assert ax.images[0].get_clim() == (-1, 1)
