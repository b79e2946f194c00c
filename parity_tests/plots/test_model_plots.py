import numpy as np
import pytest
from numpy.testing import assert_allclose

from rparity import caret, datasets, faraway, morphotools, plots, proc, stats, validation
from rparity.base import factor
from rparity.harness import to_python
from rparity.mass import lda


@pytest.fixture(scope="module")
def model(birds):
    return stats.glm("sex ~ bill_depth_mm + body_mass_g", "binomial", birds)


def test_accuracy_rows(plot_inspector):
    ax = plots.accuracy_densities({"a": [0.8, 0.9, 1.0], "sure": [1, 1]}, baseline=0.3)
    assert plot_inspector.ticks(ax.yaxis) == ["a", "sure"]
    assert_allclose(plot_inspector.points(ax)[0], [[0.9, 0], [1, 1]])
    assert max(max(line.get_xdata()) for line in ax.lines) == 1
    assert plot_inspector.legend(ax) == ["Mean", "Guessing: 0.300"]


def test_cross_validation_supplies_its_baseline_and_confusion(birds, plot_inspector):
    run = validation.cross_validate(lda, birds[["body_mass_g"]], birds["species"], repeats=3)
    assert run.plot().lines[-1].get_xdata()[0] == run.baseline
    cells = [int(text.get_text()) for text in plots.confusion(run).texts]
    assert cells == run.confusion.to_numpy().ravel().tolist()


def test_confusion_has_true_classes_in_rows(plot_inspector):
    ax = caret.confusion_matrix(factor(list("aabbb")), factor(list("aaaab"))).plot()
    assert [text.get_text() for text in ax.texts] == ["2", "2", "0", "1"]
    assert_allclose(ax.images[0].get_array(), [[50, 50], [0, 100]])


def test_morphotools_classifiers(plot_inspector):
    plants = morphotools.morphodata(datasets.synthetic_centaurea().dropna().iloc[::3])
    plants = morphotools.keep_character(plants, ["SN", "LL", "IL"])
    result = morphotools.classif_lda(plants)
    counts = morphotools.classif_matrix(result).filter(like="as.").to_numpy()[:4]
    assert [int(text.get_text()) for text in result.plot().texts] == counts.ravel().tolist()
    selection = morphotools.knn_select(plants)
    ax = selection.plot()
    assert_allclose(ax.lines[0].get_ydata(), selection.table.mean())
    assert_allclose(
        plot_inspector.points(ax)[0], [[selection.best_k, selection.table.mean().max()]]
    )


def test_roc_curves_share_axes(plot_inspector):
    first = proc.roc([0, 0, 1, 1], [1, 3, 2, 4])
    ax = proc.roc([0, 0, 1, 1], [1, 2, 3, 4]).plot(first.plot(label="A"), label="B")
    assert_allclose(ax.lines[1].get_data(), [first.specificities, first.sensitivities])
    assert plot_inspector.legend(ax) == ["A: AUC = 0.75", "B: AUC = 1"]
    assert ax.xaxis_inverted() and ax.lines[1].get_linestyle() != ax.lines[2].get_linestyle()


def test_halfnorm_labels_the_largest(plot_inspector):
    ax = faraway.halfnorm([0.1, -3, 0.4, 2], labs=list("abcd")).plot()
    assert plot_inspector.points(ax)[0][:, 1].tolist() == [0.1, 0.4, 2, 3]
    assert {text.get_text(): text.xy[1] for text in ax.texts} == {"d": 2, "b": 3}


def test_calibration(model, plot_inspector):
    test = validation.hosmer_lemeshow(model)
    assert_allclose(plot_inspector.points(test.plot())[0], test.table[["predicted", "proportion"]])


def test_glm_diagnostics(model, plot_inspector):
    fitted, _, _, leverage = plots.diagnostics(model).axes
    assert_allclose(
        plot_inspector.points(fitted)[0].T, [model.linear_predictors, model.resid("pearson")]
    )
    assert_allclose(
        plot_inspector.points(leverage)[0].T, [model.hatvalues(), model.rstandard("pearson")]
    )
    named = [text.get_text() for text in leverage.texts[-3:]]
    assert named == list(map(str, model.cooks_distance().nlargest(3).index))


def test_diagnostics_skip_excluded_and_zero_weight_rows(plot_inspector):
    birds = datasets.penguins().iloc[:30].assign(w=[0, 1, 2] * 10)
    formula, usable = "body_mass_g ~ bill_length_mm", birds.query("w > 0 and body_mass_g > 0")
    birds.loc[4, "bill_length_mm"] = np.nan
    fits = [
        stats.lm(formula, birds, weights="w", na_action="na.exclude"),
        stats.lm(formula, usable.drop(4), weights="w"),
    ]
    panels = [plots.diagnostics(fit, (1, 2, 3, 5, 6)).axes for fit in fits]
    for messy, clean in zip(*panels, strict=True):
        assert_allclose(plot_inspector.points(messy), plot_inspector.points(clean))
        assert [text.get_text() for text in messy.texts] == [t.get_text() for t in clean.texts]


@pytest.mark.parametrize("family", [None, "Gamma"])
def test_diagnostics_match_r(family, live_r, birds, plot_inspector):
    few = birds.iloc[::8].reset_index(drop=True)
    formula = "body_mass_g ~ bill_length_mm + bill_depth_mm"
    call = f"glm({formula}, {family}, d)" if family else f"lm({formula}, d)"
    code = f"""
        drawn <- list(); pdf(NULL); dev.control("enable")
        for (panel in c(1, 2, 3, 5)) {{
            plot({call}, panel)
            calls <- Filter(function(e) identical(e[[2]][[1]]$name, "C_plotXY"), recordPlot()[[1]])
            for (e in calls) if (e[[2]][[3]] != "n")
                drawn[[paste0(e[[2]][[3]], panel)]] <- c(drawn[[paste0(e[[2]][[3]], panel)]],
                                                         list(e[[2]][[2]][c("x", "y")]))
        }}
        dev.off(); lapply(drawn, function(all) lapply(all[[1]], as.vector))"""
    drawn = to_python(live_r(code, d=few).value)
    fit = stats.glm(formula, family, few) if family else stats.lm(formula, few)
    for panel, ax in zip((1, 2, 3, 5), plots.diagnostics(fit).axes, strict=True):
        assert_allclose(
            plot_inspector.points(ax)[0].T, list(drawn[f"p{panel}"].values()), atol=1e-9
        )
        if panel != 2:
            x, y = drawn[f"l{panel}"].values()
            # R interpolates between points that lie close together.
            assert_allclose(np.interp(x, *ax.lines[0].get_data()), y, atol=0.02 * np.ptp(y))


def test_step_path(birds, plot_inspector):
    best = stats.step(stats.lm("body_mass_g ~ flipper_length_mm * year + bill_depth_mm", birds))
    ax = plots.step_path(best)
    assert plot_inspector.ticks(ax.yaxis) == ["Start", *best.anova["Step"][1:]] != ["Start"]
    assert_allclose(ax.lines[0].get_xdata(), best.anova["AIC"])
