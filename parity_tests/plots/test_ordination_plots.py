import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from rparity import datasets, morphotools, plots, set_seed, stats, vegan
from rparity.base import runif
from rparity.mass import lda


def test_lda_scores_by_true_group_leave_the_stream_unchanged(birds, plot_inspector):
    fit = lda("species ~ bill_length_mm + bill_depth_mm + body_mass_g", birds)
    requested = runif(1, rng=1)
    set_seed(1)
    ax = fit.plot()
    assert runif(1) == requested
    assert plot_inspector.legend(ax) == fit.lev
    for name, points in zip(fit.lev, plot_inspector.points(ax), strict=True):
        assert_allclose(points, fit.predict().x[birds["species"] == name])
    assert ax.get_xlabel() == f"LD1 ({fit.svd[0] ** 2 / (fit.svd**2).sum():.1%})"
    assert len({each.get_paths()[0].vertices.tobytes() for each in ax.collections}) == 3


def test_one_discriminant_gives_densities(birds, plot_inspector):
    ax = lda("sex ~ bill_depth_mm + body_mass_g", birds).plot()
    assert plot_inspector.legend(ax) == ["female", "male"]
    assert [line.get_linestyle() for line in ax.lines] == ["-", "--"]
    for x, y in (line.get_data() for line in ax.lines):
        assert y.sum() * (x[1] - x[0]) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("analyse", [morphotools.pca_calc, morphotools.cda_calc])
def test_morphotools_scores_and_loadings(analyse, plot_inspector):
    plants = morphotools.morphodata(datasets.synthetic_centaurea().dropna())
    fit = analyse(morphotools.keep_character(plants, ["SN", "LL", "IL", "IW", "ML"]))
    first = fit.objects["scores"][fit.objects["Taxon"] == "hybr"]
    assert_allclose(plot_inspector.points(fit.plot(axes=(3, 1)))[0], first.iloc[:, [2, 0]])
    weights = fit.eigenvectors if hasattr(fit, "center") else fit.total_canonical_structure
    labels = plots.loadings(fit).texts
    assert len(labels) == 5
    for label in labels:
        assert_allclose(label.xy, weights.loc[label.get_text()].iloc[:2])


def test_prcomp_scree_and_bars(birds, plot_inspector):
    fit = stats.prcomp(birds.select_dtypes("number"), scale=True)
    assert_allclose([bar.get_height() for bar in fit.plot().patches], 20 * fit.sdev**2)
    ax = plots.loadings(fit, axes=2, n_var=3)
    widths = [bar.get_width() for bar in ax.patches]
    assert_allclose(widths, fit.rotation.loc[plot_inspector.ticks(ax.yaxis), "PC2"])


def test_cmdscale_points_are_labelled(jaccard, season, plot_inspector):
    points = stats.cmdscale(jaccard)
    ax = plots.scores(points, labels=True)
    assert [text.get_text() for text in ax.texts] == list(map(str, points.index))
    assert_allclose(plot_inspector.points(ax)[0], points)
    assert plot_inspector.legend(stats.cmdscale(jaccard, eig=True).plot(groups=season)) == sorted(
        set(season)
    )


def test_betadisper_centres_and_hulls(jaccard, season, plot_inspector):
    fit = vegan.betadisper(jaccard, season)
    ax = fit.plot()
    assert_allclose(np.vstack(plot_inspector.points(ax)[::2]), fit.centroids.iloc[:, :2])
    assert len(ax.patches) == 3
    assert len(vegan.betadisper(jaccard, ["a", "b", "b"] + ["c"] * 31).plot().patches) == 1


def test_permutation_distributions(jaccard, season, plot_inspector):
    stations = datasets.synthetic_stations().assign(place=range(34))
    mrpp, anosim = vegan.mrpp(jaccard, season, 99), vegan.anosim(jaccard, season, 99)
    mantel = vegan.mantel(jaccard, stats.dist(stations[["place"]]), permutations=99)
    adonis = vegan.adonis2(jaccard, "~ season + place", data=stations, permutations=99, by="terms")
    spread = vegan.permutest(vegan.betadisper(jaccard, season), pairwise=True, permutations=99)
    last = spread.pairwise["permuted"].index[-1]
    for ax, observed, permuted in [
        (mrpp.plot(), mrpp.delta, mrpp.boot_deltas),
        (plots.permutations(anosim), anosim.statistic, anosim.perm),
        (mantel.plot(), mantel.statistic, mantel.perm),
        (adonis.plot(term="place"), adonis.table.loc["place", "F"], adonis.f_perm[:, 1]),
        (spread.plot(), spread.statistic.iloc[0], spread.perm.iloc[:, 0]),
        (spread.plot(term=last), spread.statistic.iloc[-1], spread.perm.iloc[:, -1]),
    ]:
        counts, edges, _ = ax.patches[0].get_data()
        assert (counts.sum(), edges[0], edges[-1]) == (99, permuted.min(), permuted.max())
        assert ax.lines[0].get_xdata()[0] == observed
        assert ax.get_xlim()[0] < observed < ax.get_xlim()[1]
    assert plot_inspector.legend(mrpp.plot())[1].endswith("p = 0.01")


def test_anosim_boxes(jaccard, season, plot_inspector):
    test = vegan.anosim(jaccard, season, 9)
    ax = test.plot()
    assert plot_inspector.ticks(ax.xaxis) == ["Between", *sorted(set(season))]
    between = test.dis_rank[test.class_vec == "Between"]
    box = ax.patches[0].get_path().vertices[:, 1]
    assert_allclose([box.min(), box.max()], np.quantile(between, [0.25, 0.75]))


def test_scores_keep_one_scale_on_shared_axes(jaccard):
    figure = Figure()
    for ax in figure.subplots(1, 2, sharex=True, sharey=True):
        plots.scores(stats.cmdscale(jaccard), ax=ax)
    figure.draw_without_rendering()
    assert ax.transData.get_matrix()[0, 0] == pytest.approx(ax.transData.get_matrix()[1, 1])
