import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity.catalogue.data import dozen
from rparity.errors import InputError, UnsupportedError
from rparity.harness import assert_parity
from rparity.stats import glm, lm

seeds = st.integers(0, 10_000)


def simulate_data(seed, rows=30):
    rng = np.random.default_rng(seed)
    x, z, noise = rng.normal(size=(3, rows))
    groups = np.resize(list("abc"), rows)
    return pd.DataFrame({"x": x, "z": z, "g": groups, "y": x + noise, "w": rng.gamma(3, size=rows)})


@given(seeds, st.sampled_from([30, 2_500]))
def test_residuals_are_orthogonal_and_leverages_sum_to_the_rank(seed, rows):
    fit = lm("y ~ x * g + z + I(x + z)", simulate_data(seed, rows), weights="w")
    assert np.abs(fit.model_matrix().T @ (fit.weights * fit.residuals)).max() < 1e-9
    assert fit.hatvalues().sum() == pytest.approx(7)
    assert list(fit.coefficients.index[fit.coefficients.isna()]) == ["I(x + z)"]


@given(seeds, st.integers(0, 29))
def test_influence_is_the_effect_of_leaving_a_row_out(seed, row):
    data = simulate_data(seed)
    fit, rest = lm("y ~ x + g", data), lm("y ~ x + g", data.drop(row))
    moved = np.square(fit.fitted() - rest.predict(data)).sum()
    assert fit.cooks_distance()[row] == pytest.approx(moved / (4 * fit.summary().sigma ** 2))
    outlier = lm("y ~ x + g + own", data.assign(own=1.0 * (data.index == row)))
    assert fit.rstudent()[row] == pytest.approx(outlier.tidy()["statistic"].iloc[-1])


@given(seeds)
def test_terms_add_up_to_the_prediction(seed):
    data = simulate_data(seed)
    fit = lm("y ~ poly(x, 2) + g * z", data)
    terms = fit.predict(data[:7], type="terms")
    np.testing.assert_allclose(terms.sum(axis=1) + terms.attrs["constant"], fit.fitted()[:7])


@given(seeds, st.sampled_from([30, 2_500]))
def test_matrix_response_and_gaussian_glm_equal_single_fits(seed, rows):
    data = simulate_data(seed, rows)
    single, both = (lm(f"{y} ~ I(x + 40) + g", data, weights="w") for y in ("y", "cbind(z, y)"))
    generalised = glm("y ~ I(x + 40) + g", data=data, weights="w")
    for other in (both.summary()["Response y"], generalised.summary()):
        np.testing.assert_allclose(other.coefficients, single.summary().coefficients, rtol=1e-7)
    assert generalised.aic == pytest.approx(single.aic)


@pytest.mark.parametrize("shift", [0, 15, 2_000, 200_000])
def test_tall_fits_equal_r_however_badly_scaled(live_r, shift):
    data = simulate_data(1, 26_000)
    formula = f"y ~ I(x + {shift}) + z * g"
    expected = live_r(f"f <- lm({formula}, d); list(coef(f), vcov(f), hatvalues(f))", d=data)
    fit = lm(formula, data)
    assert_parity([fit.coefficients, fit.vcov(), fit.hatvalues()], expected.value)


def test_rows_keep_their_labels():
    data = dozen().set_axis(list("ABCDEFGHIJKL"))
    data.loc["C", "x"] = np.nan
    fit = lm("y ~ x", data, na_action="na.exclude")
    assert fit.na_action.to_dict() == {"C": 2}
    assert "C" not in fit.residuals
    assert fit.resid().isna().to_dict() == {row: row == "C" for row in data.index}


def test_an_offset_of_values_never_vanishes_from_predictions():
    data = dozen()
    fit = lm("y ~ x", data, offset=data["z"])
    np.testing.assert_allclose(fit.predict(data), fit.fitted())
    with pytest.raises(InputError, match="offset"):
        fit.predict(data[:3])


@pytest.mark.parametrize("response", ["y", "cbind(y, z)"])
def test_fits_and_summaries_pickle(response):
    fit = lm(f"{response} ~ x + b", dozen())
    for result in (fit, fit.summary()):
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    assert "<table" in fit._repr_html_()


def test_no_new_rows_give_no_predictions():
    assert lm("y ~ x + b", dozen()).predict(dozen()[:0], interval="confidence").shape == (0, 3)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda d: lm("y ~ x", d[:0]), InputError, "no rows"),
        (lambda d: lm("y ~ x", d.assign(y=None)), InputError, "missing value"),
        (lambda d: lm("y ~ x", d.assign(y="big")), InputError, "'y' must be numeric"),
        (lambda d: lm("b ~ x", d), InputError, "factor"),
        (lambda d: lm("y ~ x", d, weights="1 / k"), InputError, "weights"),
        (lambda d: lm("y ~ log(k)", pd.concat([d] * 200)), InputError, r"log\(k\)"),
        (lambda d: lm("y ~ x", d.assign(x=np.nan), na_action="na.pass"), InputError, "'x'"),
        (lambda d: lm("y ~ x", d, method="model.frame"), UnsupportedError, "method"),
        (lambda d: lm("y ~ x", d).predict(d[["z"]]), InputError, "'x' not found"),
        (lambda d: lm("y ~ x", d).confint(level=95), InputError, "level"),
        (lambda d: lm("y ~ x", d).confint("z"), InputError, "parm"),
        (lambda d: lm("y ~ x", d).predict(d, interval="p", weights=[1, 2]), InputError, "2 values"),
        (lambda d: lm("y ~ x", d).summary(True, True), UnsupportedError, "symbolic"),
        (lambda d: lm("cbind(y, z) ~ x", d).log_lik(), InputError, "multiple responses"),
    ],
)
def test_invalid_input(call, error, message):
    with pytest.raises(error, match=message):
        call(dozen())
