"""Negative binomial regression: properties and bad input."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rparity.errors import ConvergenceWarning, FitError, InputError, UnsupportedError
from rparity.mass import glm_nb, negative_binomial, theta_ml
from rparity.stats import glm

seeds = st.integers(0, 2**32 - 1)


def make_counts(seed=0, rows=120):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=rows)
    counts = rng.poisson(rng.gamma(1.5, np.exp(1.5 + x / 2)))
    return pd.DataFrame({"count": counts, "x": x, "times": rng.integers(1, 4, rows)})


@given(seeds)
def test_theta_maximises_the_negative_binomial_likelihood(seed):
    d = make_counts(seed)
    fit = glm_nb("count ~ x", d)

    def compute_likelihood(theta):
        return stats.nbinom.logpmf(d["count"], theta, theta / (theta + fit.fitted_values)).sum()

    assert fit.log_lik() == pytest.approx(compute_likelihood(fit.theta), rel=1e-10)
    assert (
        compute_likelihood(0.999 * fit.theta)
        < fit.log_lik()
        > compute_likelihood(1.001 * fit.theta)
    )
    assert float(theta_ml(fit)) == pytest.approx(fit.theta, rel=1e-5)


@given(seeds)
def test_weights_count_rows_and_a_known_theta_gives_the_same_fit(seed):
    d = make_counts(seed)
    fit = glm_nb("count ~ x", d, weights="times")
    repeated = glm_nb("count ~ x", d.loc[d.index.repeat(d["times"])])
    assert fit.theta == pytest.approx(repeated.theta, rel=1e-6)
    known = glm("count ~ x", negative_binomial(fit.theta), d, weights="times")
    np.testing.assert_allclose(known.coefficients, fit.coefficients, atol=1e-4)


def test_a_fit_pickles():
    fit = glm_nb("count ~ x", make_counts())
    assert repr(pickle.loads(pickle.dumps(fit)).summary()) == repr(fit.summary())


def test_counts_without_overdispersion_warn():
    with pytest.warns(ConvergenceWarning, match="limit reached"):
        fit = glm_nb("times ~ x", make_counts())
    assert fit.theta > 1000
    assert "Warning while fitting theta" in repr(fit.summary())


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda d: glm_nb("count ~ x", d[:0]), InputError, "no rows"),
        (lambda d: glm_nb("count ~ x", d.assign(x=np.nan)), InputError, "missing value"),
        (lambda d: glm_nb("count ~ x", d.assign(x=np.inf)), InputError, "NA/NaN/Inf"),
        (lambda d: glm_nb("count ~ x", d.assign(count=np.inf)), InputError, "NA/NaN/Inf"),
        (lambda d: glm_nb("count ~ x", d.assign(count="many")), InputError, "count"),
        (lambda d: glm_nb("count ~ x", d.assign(count=0)), FitError, "all be zero"),
        (lambda d: glm_nb("count ~ x", d, weights=[1, 2]), InputError, "lengths differ"),
        (lambda d: glm_nb("count ~ x", d, init_theta=0), InputError, "positive"),
        (lambda d: glm_nb("count ~ x", d, maxit=1), InputError, "at least 2"),
        (lambda d: glm_nb("count ~ x", d, offset="x"), UnsupportedError, "offset"),
        (lambda d: negative_binomial(), InputError, "must be specified"),
        (lambda d: theta_ml(d["count"]), InputError, "'mu'"),
        (lambda d: theta_ml(d["count"], [1, 2]), InputError, "mu"),
        (lambda d: theta_ml([1, None], [1, 2]), InputError, "missing"),
        (lambda d: theta_ml([], []), FitError, "cannot be estimated"),
    ],
)
@pytest.mark.filterwarnings("ignore::rparity.errors.RParityWarning")
def test_invalid_input_error_names_the_cause(call, error, words):
    with pytest.raises(error, match=words):
        call(make_counts())
