"""Common real mismatches, replayed from R's recorded answers through the plugin."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import roc_auc_score

from rparity.datasets import penguins
from rparity.harness import assert_parity, compare, rename, up_to_labels, up_to_sign

MEASURES = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]


@pytest.fixture
def birds():
    return penguins().dropna().iloc[::4].reset_index(drop=True)


def get_causes(actual, expected, **options):
    comparison = compare(actual, expected, **options)
    assert not comparison.ok
    return {result.kind: f"{result.finding} {result.remedy}" for result in comparison.explanations}


def test_numpy_std_against_sd(r, birds):
    mass = birds["body_mass_g"].to_numpy(float)
    expected = r.run("sd(x)", inputs={"x": mass})
    (text,) = get_causes(np.std(mass), expected).values()
    assert f"sqrt((n-1)/n), with n = {len(birds)}" in text
    assert "ddof=1" in text
    assert_parity(np.std(mass, ddof=1), expected)


def test_scikit_learn_lda_scaling_against_mass(r, birds):
    x, species = birds[MEASURES], birds["species"]
    expected = r.run("MASS::lda(x, species)$scaling", inputs={"x": x, "species": species})
    actual = LinearDiscriminantAnalysis().fit(x, species).scalings_
    result = get_causes(actual, expected)
    assert result.keys() - {"signs"} == {"divisor"}
    assert f"sqrt(n/(n-g)), with n = {len(x)}, g = 3" in result["divisor"]
    assert_parity(actual * np.sqrt((len(x) - 3) / len(x)), expected, rules=up_to_sign())


def test_pca_signs(r, birds):
    x = birds[MEASURES]
    expected = r.run("prcomp(x)$rotation", inputs={"x": x})
    components = PCA(svd_solver="full").fit(x).components_
    assert list(get_causes(components.T, expected)) == ["signs"]
    assert list(get_causes(components, expected)) == ["transpose", "signs"]
    assert_parity(components.T, expected, rules=up_to_sign())


def test_statsmodels_coefficient_names(r, birds):
    expected = r.run(
        "coef(lm(body_mass_g ~ bill_depth_mm * sex + species, d))", inputs={"d": birds}
    )
    actual = smf.ols("body_mass_g ~ C(sex) * bill_depth_mm + species", birds).fit().params
    names = {
        "Intercept": "(Intercept)",
        "C(sex)[T.male]": "sexmale",
        "species[T.Chinstrap]": "speciesChinstrap",
        "species[T.Gentoo]": "speciesGentoo",
        "C(sex)[T.male]:bill_depth_mm": "bill_depth_mm:sexmale",
    }
    result = get_causes(actual, expected)
    assert list(result) == ["formula-names"]
    assert f"rename({names})" in result["formula-names"]
    assert_parity(actual, expected, rules=rename(names))


def test_statsmodels_flips_signs_for_a_boolean_response(r, birds):
    birds["male"] = (birds["sex"] == "male").to_numpy(bool)
    expected = r.run("coef(glm(male ~ bill_depth_mm, binomial, d))", inputs={"d": birds})
    actual = smf.glm("male ~ bill_depth_mm", birds, family=sm.families.Binomial()).fit().params
    result = get_causes(actual, expected)
    assert list(result) == ["formula-names", "signs"]
    assert "boolean" in result["signs"]


def test_statsmodels_with_another_reference_level(r, birds):
    expected = r.run("coef(lm(body_mass_g ~ species + sex, d))", inputs={"d": birds})
    actual = smf.ols("body_mass_g ~ C(species, Treatment('Gentoo')) + sex", birds).fit().params
    result = get_causes(actual, expected)
    assert list(result) == ["formula-names", "reference-level"]
    assert "speciesGentoo" in result["reference-level"]


def test_scikit_learn_auc_against_proc_direction(r, birds):
    inputs = {"gentoo": (birds["species"] == "Gentoo").astype(int), "score": birds["bill_depth_mm"]}
    expected = r.run("as.numeric(pROC::auc(gentoo, score, quiet = TRUE))", inputs=inputs)
    result = get_causes(roc_auc_score(*inputs.values()), expected)
    assert list(result) == ["complement"]
    assert "direction" in result["complement"]


def test_scipy_cluster_labels(r, birds):
    x = birds[MEASURES]
    expected = r.run('cutree(hclust(dist(x), "ward.D2"), 4)', inputs={"x": x})
    actual = fcluster(linkage(x, "ward"), 4, "maxclust")
    assert list(get_causes(actual, expected)) == ["labels"]
    assert_parity(actual, expected, rules=up_to_labels())


def test_argmax_against_which_max(r, birds):
    mass = birds["body_mass_g"]
    assert list(get_causes(mass.argmax(), r.run("which.max(x)", {"x": mass}))) == ["zero-based"]


def test_predictions_for_rows_that_r_dropped(r):
    birds = penguins().iloc[:30]
    expected = r.run("fitted(lm(body_mass_g ~ bill_depth_mm, d))", inputs={"d": birds})
    actual = smf.ols("body_mass_g ~ bill_depth_mm", birds).fit().predict(birds)
    assert list(get_causes(actual, expected)) == ["dropped-rows"]


def test_pandas_skips_missing_values(r):
    birds = penguins()[MEASURES].iloc[:30]
    assert list(get_causes(birds.mean(), r.run("colMeans(d)", {"d": birds}))) == ["skipped-missing"]


def test_a_measured_floor_replaces_a_guessed_tolerance(r):
    hilbert = 1 / (np.arange(10)[:, None] + np.arange(10) + 1.0)
    expected = r.run(
        "list(x = solve(h, rep(1, 10)), sum = sum(h))", {"h": hilbert}, measure_floor=True
    )
    assert 1 <= expected.floor["x"] < 6 < 14 <= expected.floor["sum"]
    actual = {"x": expected["x"] * (1 + 1e-7), "sum": hilbert.sum()}
    assert "R keeps" in str(assert_parity(actual, expected))
    assert_parity(actual["x"], expected["x"])
    assert not compare(actual, expected, floor={}).ok
    assert not compare(actual | {"sum": hilbert.sum() * (1 + 1e-7)}, expected).ok


def test_a_fitted_model_reads_by_name(r, birds):
    expected = r.run("lm(body_mass_g ~ bill_depth_mm, d)", inputs={"d": birds.iloc[:6]})
    slope, intercept = np.polyfit(birds["bill_depth_mm"][:6], birds["body_mass_g"][:6], 1)
    assert_parity({"coefficients": [intercept, slope], "df_residual": 4}, expected)
    assert expected["coefficients"]["bill_depth_mm"] == pytest.approx(slope)
    assert float(expected["coefficients"][0]) == pytest.approx(intercept)
    assert np.asarray(expected["residuals"]).shape == (len(expected["residuals"]),) == (6,)
    assert isinstance(expected.value["coefficients"], pd.Series)
    assert expected["rank"] + 1 == 3
    assert "lm: a list of 'coefficients'" in repr(expected)
    with pytest.raises(KeyError, match="'residuals'"):
        expected["resid"]
