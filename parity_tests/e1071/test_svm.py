"""Property and invalid-input tests for `svm`."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity.catalogue.data import dozen
from rparity.e1071 import svm
from rparity.errors import RParityError, RParityWarning, UnsupportedError

seeds, kernels = st.integers(0, 2**31 - 1), st.sampled_from(["linear", "polynomial", "radial"])


def make_sample(seed, classes):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(60) % classes)
    return rng.normal(size=(60, 3)) + y[:, None], pd.Categorical(y)


@given(seeds, kernels)
def test_the_solution_meets_the_optimality_conditions(seed, kernel):
    x, y = make_sample(seed, 2)
    fit = svm(x, y, kernel=kernel, cost=2)
    margins = fit.decision_values.to_numpy()[:, 0] * np.where(y == y[0], 1, -1)
    alphas = np.zeros(60)
    alphas[fit.index] = fit.coefs[0].abs()
    assert fit.coefs[0].sum() == pytest.approx(0, abs=1e-9)
    assert (margins[alphas < 2] > 1 - 2e-3).all()
    assert (margins[alphas > 0] < 1 + 2e-3).all()


@given(seeds, kernels)
def test_the_units_of_the_columns_do_not_matter(seed, kernel):
    x, y = make_sample(seed, 3)
    plain, converted = svm(x, y, kernel=kernel), svm(x * [1, 64, 0.125], y, kernel=kernel)
    pd.testing.assert_frame_equal(plain.decision_values, converted.decision_values)


@given(seeds, st.integers(2, 4))
def test_probabilities_sum_to_one_and_decide_the_class(seed, classes):
    x, y = make_sample(seed, classes)
    result = svm(x, y, probability=True, rng=seed).predict(x, probability=True)
    np.testing.assert_allclose(result.probabilities.sum(axis=1), 1)
    assert result.probabilities.idxmax(axis=1).tolist() == result.class_.astype(str).tolist()


def test_probabilities_without_training_warn_and_leave_the_classes_unchanged():
    fit = svm("b ~ x + z", dozen())
    with pytest.warns(RParityWarning, match="has not been trained"):
        result = fit.predict(dozen(), probability=True)
    assert (result.class_.tolist(), result.probabilities) == (fit.fitted.tolist(), None)


def test_text_is_classified_like_a_factor():
    as_text = svm("b ~ x + z", dozen().astype({"b": str}))
    assert as_text.fitted.tolist() == svm(formula="b ~ x + z", data=dozen()).fitted.tolist()


def test_linear_coefficients_are_named_by_column_and_give_the_decision_values():
    fit = svm("a ~ b + x", dozen(), kernel="linear")
    by_hand = fit.sv @ fit.coefficients[1:] + fit.coefficients["(Intercept)"]
    np.testing.assert_allclose(by_hand, fit.decision_values.iloc[fit.index, 0], atol=1e-12)


def test_a_fit_does_not_follow_later_changes_to_the_data_and_pickles():
    x, y = make_sample(1, 3)
    fit, before = svm(x, y, scale=False), x.copy()
    x[:] = 0
    restored = pickle.loads(pickle.dumps(fit.summary()))
    pd.testing.assert_series_equal(restored.fitted, restored.predict(before))


def test_new_rows_that_are_all_incomplete_give_an_empty_result():
    assert svm("b ~ x", dozen()).predict({"x": [np.nan]}).empty


def test_inexact_nu_raises_unsupported_error():
    with pytest.raises(UnsupportedError, match="102/1024"):
        svm("~ x + z", dozen(), nu=0.1)


@pytest.mark.parametrize(
    ("x", "y", "more", "message"),
    [
        ([], [], {}, "nothing to fit"),
        ([1], ["a"], {}, "two or more complete rows"),
        ([np.nan, np.nan], ["a", "b"], {}, "0 complete rows"),
        ([1, np.inf], ["a", "b"], {}, "NA/NaN/Inf"),
        ([1, 2], [1, np.inf], {}, "response in row 1"),
        ([1, 2], [3, 3], {}, "response is constant"),
        ([["u"], ["v"]], ["a", "b"], {}, "must be numeric"),
        ([1, 2, 3], ["a", "b"], {}, "don't match"),
        ([1, 2], [True, False], {}, "Need numeric"),
        ([1, 2], None, {"type": "C"}, "there is none"),
        ([1, 2], ["a", "b"], {"kernel": "rbf"}, "'radial'"),
        ([1, 2], ["a", "b"], {"gamma": -1}, "gamma < 0"),
        ([1, 2], ["a", "b"], {"cross": 1}, "two or more folds"),
        ([1, 2], ["a", "b"], {"scale": [True, False]}, "2 values for 1 columns"),
        ([1, 2], ["a", "b"], {"class_weights": [1, 2]}, "level names"),
        ([1e200, -1e200], ["a", "b"], {"scale": False, "kernel": "linear"}, "rescale"),
    ],
)
def test_invalid_input_error_names_the_cause(x, y, more, message):
    with pytest.raises(RParityError, match=message):
        svm(x, y, **more)
