"""multinom: the published penguin models, properties, and bad input."""

import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity.catalogue.data import dozen
from rparity.datasets import penguins
from rparity.errors import RParityError, UnsupportedError
from rparity.nnet import _fitting, multinom
from rparity.stats import update

MEASURES = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
# Published (deviance, AIC) pairs, from four predictors down to zero. `None` marks a model that did
# not converge.
PUBLISHED = [
    *(None, (15.3, 31.3), None, (47.9, 59.9), (27.0, 43.0), (78.1, 90.1), (77.6, 89.6)),
    *((332.7, 340.7), (229.5, 245.5), (234.3, 246.3), (271.1, 283.1), (361.4, 369.4)),
    *((268.7, 280.7), (287.7, 295.7), (388.9, 396.9), (721.8, 725.8)),
]
seeds, class_counts = st.integers(0, 2**31 - 1), st.integers(2, 4)


def make_sample(seed, classes, rows=120):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 2))
    y = (x @ rng.normal(size=(2, classes)) / 2 + rng.gumbel(size=(rows, classes))).argmax(axis=1)
    return pd.DataFrame({"u": x[:, 0], "v": x[:, 1], "y": y})


def test_the_sixteen_published_models():
    birds, result = penguins(), []
    for mask in itertools.product([True, False], repeat=4):
        fit = multinom("species ~ .", birds[[*itertools.compress(MEASURES, mask), "species"]])
        result.append(None if fit.convergence else (round(fit.deviance, 1), round(fit.aic, 1)))
    assert result == PUBLISHED


def test_the_published_table_of_the_chosen_model():
    fit = multinom("species ~ bill_length_mm + flipper_length_mm + body_mass_g", penguins())
    table = fit.tidy(hessian_inverse="pseudo")
    digits = {"estimate": 2, "std.error": 3, "statistic": 1, "p.value": 3}
    assert table.round(digits).iloc[:, :6].to_numpy().tolist() == [
        ["Chinstrap", "(Intercept)", -95.24, 0.002, -43113.0, 0],
        ["Chinstrap", "bill_length_mm", 5.73, 0.007, 811.0, 0],
        ["Chinstrap", "flipper_length_mm", -0.31, 0.043, -7.3, 0],
        ["Chinstrap", "body_mass_g", -0.03, 0.002, -11.6, 0],
        ["Gentoo", "(Intercept)", -158.00, 0, -583534.5, 0],
        ["Gentoo", "bill_length_mm", 0.67, 0.286, 2.4, 0.018],
        ["Gentoo", "flipper_length_mm", 0.55, 0.071, 7.7, 0],
        ["Gentoo", "body_mass_g", 0, 0.002, 1.6, 0.115],
    ]


def test_full_inverse_errors_are_those_of_glm():
    summary = multinom("k ~ I(x + 500)", dozen(), reltol=0, maxit=5000).summary()
    # The expected values are from R's `glm` at the likelihood maximum, which `multinom` does not
    # reach with its default tolerance.
    assert summary.standard_errors.iloc[0].tolist() == pytest.approx([108.773, 0.21475], 1e-4)


def test_collinear_columns_have_infinite_full_errors():
    errors = multinom("b ~ z + I(2 * z)", dozen()).summary().standard_errors
    assert np.isinf(errors).to_numpy().tolist() == [[False, True, True]] * 2


@pytest.mark.filterwarnings("error")
@given(seeds, class_counts)
def test_vcov_is_the_inverse_hessian(seed, classes):
    fit = multinom("y ~ .", make_sample(seed, classes), hess=True)
    np.testing.assert_allclose(fit.vcov(), np.linalg.inv(fit.hessian), rtol=1e-7, atol=1e-12)


@given(seeds, class_counts)
def test_a_tight_fit_solves_the_likelihood_equations(seed, classes):
    data = make_sample(seed, classes)
    fit = multinom("y ~ .", data, reltol=1e-15, maxit=1000)
    np.testing.assert_allclose(data[["u", "v"]].T @ fit.residuals, 0, atol=1e-4)


@given(seeds, class_counts)
def test_weights_equal_repeated_rows(seed, classes):
    data, times = make_sample(seed, classes), np.arange(120) % 3 + 1
    weighted, repeated = multinom("y ~ .", data, times), data.loc[data.index.repeat(times)]
    assert weighted.deviance == pytest.approx(multinom("y ~ .", repeated).deviance, rel=1e-7)


@given(seeds, class_counts, st.sampled_from([0, 0.2]), st.sampled_from([1, 300]))
def test_the_screened_search_on_threads_takes_the_same_steps(seed, classes, decay, unit):
    data = make_sample(seed, classes, rows=700).eval(f"u = u * {unit}")
    alone = multinom("y ~ .", data, decay=decay)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_fitting, "_LARGE", 0)
        patch.setenv("RPARITY_THREADS", "3")
        threaded = multinom("y ~ .", data, decay=decay)
    assert (threaded.value, threaded.wts.tolist()) == (alone.value, alone.wts.tolist())


@pytest.mark.parametrize("formula", ["a ~ z + offset(k)", "b ~ z + offset(cbind(k, 0 * k, -k))"])
def test_new_data_get_their_offsets(formula):
    fit = multinom(formula, dozen())
    pd.testing.assert_frame_equal(fit.predict(dozen(), "probs"), fit.fitted_values)


def test_a_fit_keeps_its_own_call_and_pickles():
    data, weights = dozen(), np.arange(12.0)
    fit = multinom("b ~ z + extra", data, weights, decay=0.1, env={"extra": data["k"]})
    data.loc[:, "z"], weights[:] = 0, 1
    again = update(pickle.loads(pickle.dumps(fit)))
    pd.testing.assert_frame_equal(again.coefficients, fit.coefficients)


@pytest.mark.filterwarnings("ignore:group")
@pytest.mark.parametrize(
    ("formula", "change", "more", "message"),
    [
        ("b ~ z", lambda d: d[:0], {}, "two or more classes"),
        ("b ~ z", lambda d: d[:1], {}, "two or more classes"),
        ("b ~ z", lambda d: d.assign(z=np.nan), {}, "0 complete rows"),
        ("b ~ z", lambda d: d.assign(z=np.inf), {}, "column 'z'"),
        ("cbind(x, z) ~ y", lambda d: d[:0], {}, "no complete rows"),
        ("cbind(x, -z) ~ y", None, {}, "negative count"),
        ("b ~ 0", None, {}, "no weights to fit"),
        ("~ z", None, {}, "no response"),
        ("b ~ z", None, {"weights": [1, 2]}, "lengths differ"),
        ("b ~ z", None, {"weights": [1e308] * 12}, "not finite"),
        ("b ~ z", None, {"decay": -1}, "decay"),
        ("b ~ z", None, {"maxit": "many"}, "maxit"),
    ],
)
def test_invalid_input_error_names_the_cause(formula, change, more, message):
    with pytest.raises(RParityError, match=message):
        multinom(formula, change(dozen()) if change else dozen(), **more)


@pytest.mark.parametrize("more", [{"summ": 2}, {"censored": True}, {"model": True}, {"rang": 1}])
def test_unsupported_arguments_are_refused(more):
    with pytest.raises(UnsupportedError, match=next(iter(more))):
        multinom("b ~ z", dozen(), **more)
