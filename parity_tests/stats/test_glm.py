import itertools
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from rparity import datasets
from rparity.catalogue.data import dozen
from rparity.errors import ConvergenceWarning, FitError, InputError, UnsupportedError
from rparity.harness import assert_parity
from rparity.stats import Family, binomial, gamma, glm, poisson, quasi

MEASURES = ("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g")
# Deviance and AIC by row of the published table; the other six models do not converge.
PUBLISHED = {
    4: (30.0, 36.0),
    5: (33.3, 41.3),
    6: (44.8, 50.8),
    7: (115.3, 121.3),
    8: (354.8, 358.8),
    12: (90.2, 94.2),
    13: (38.8, 44.8),
    14: (49.4, 53.4),
    15: (117.9, 121.9),
    16: (449.7, 451.7),
}
seeds = st.integers(0, 10_000)


@pytest.fixture(scope="module")
def penguins():
    birds = datasets.penguins()
    return birds.assign(gentoo=birds["species"] == "Gentoo")


def simulate_data(seed, rows=80):
    rng = np.random.default_rng(seed)
    x, z = rng.normal(size=(2, rows))
    return pd.DataFrame(
        {
            "x": x,
            "z": z,
            "g": rng.choice(list("abc"), rows),
            "hit": rng.random(rows) < 1 / (1 + np.exp(-x)),
            "count": rng.poisson(np.exp(1 + x / 2)),
            "size": rng.gamma(5, np.exp(x / 5)),
            "w": rng.integers(1, 4, rows),
        }
    )


@pytest.mark.filterwarnings("ignore::rparity.errors.ConvergenceWarning")
def test_published_table_of_sixteen_models(penguins):
    result = {}
    for row, mask in enumerate(itertools.product([True, False], repeat=4), 1):
        columns = [*itertools.compress(MEASURES, mask), "gentoo"]
        fit = glm("gentoo ~ .", data=penguins[columns], family="binomial")
        if fit.converged:
            result[row] = (round(fit.deviance, 1), round(fit.aic, 1))
    assert result == PUBLISHED


@pytest.mark.filterwarnings("ignore::rparity.errors.ConvergenceWarning")
@pytest.mark.parametrize(
    "published",
    [
        [
            ["(Intercept)", 49.010, 14.8, 3.3, 0.0009],
            ["bill_length_mm", 0.558, 0.1, 4.1, 0],
            ["bill_depth_mm", -4.532, 1.1, -4.3, 0],
        ],
        [
            ["(Intercept)", -137.761, 33.5, -4.1, 0],
            ["bill_length_mm", -0.302, 0.2, -2.0, 0.0507],
            ["flipper_length_mm", 0.636, 0.2, 3.8, 0.0001],
            ["body_mass_g", 0.005, 0, 2.6, 0.0098],
        ],
    ],
)
def test_published_tidy_tables(penguins, published):
    terms = " + ".join(row[0] for row in published[1:])
    table = glm(f"gentoo ~ {terms}", binomial, penguins).tidy()
    digits = {"estimate": 3, "std.error": 1, "statistic": 1, "p.value": 4}
    assert table.round(digits).to_numpy().tolist() == published


@given(
    seeds,
    st.sampled_from(
        [
            ("hit", binomial()),
            ("hit", binomial("probit")),
            ("count", poisson()),
            ("size", gamma("log")),
            ("size", quasi("log", "mu^3")),
        ]
    ),
)
def test_score_equations_vanish(seed, model):
    response, family = model
    fit = glm(f"{response} ~ x + g", family, simulate_data(seed), "w", epsilon=1e-14, maxit=200)
    assume(fit.converged)
    scores = fit.model_matrix().T @ (fit.weights * fit.residuals)
    assert np.abs(scores).max() < 1e-4


@given(seeds)
def test_weights_fit_as_repeated_rows(seed):
    data = simulate_data(seed)
    weighted = glm("count ~ x + g", poisson, data, weights="w")
    repeated = glm("count ~ x + g", poisson, data.loc[data.index.repeat(data["w"])])
    np.testing.assert_allclose(weighted.coefficients, repeated.coefficients, atol=1e-9)
    assert weighted.aic == pytest.approx(repeated.aic)


@given(seeds)
def test_binomial_response_forms_agree(seed):
    data = simulate_data(seed).assign(n=lambda d: d["count"] + d["w"])
    counts = glm("cbind(count, w) ~ z", binomial, data)
    proportions = glm("count / n ~ z", binomial, data, weights="n")
    np.testing.assert_allclose(counts.tidy().iloc[:, 1:], proportions.tidy().iloc[:, 1:], atol=1e-9)
    assert counts.aic == pytest.approx(proportions.aic)


@given(seeds)
def test_profile_limits_raise_the_deviance_by_the_chi_squared_quantile(seed):
    data = simulate_data(seed)
    fit = glm("count ~ x + z", poisson, data)
    for limit in fit.confint("x").iloc[0]:
        held = glm("count ~ z", poisson, data, offset=limit * data["x"])
        assert held.deviance - fit.deviance == pytest.approx(3.8415, abs=0.01)


@pytest.mark.parametrize("terms", ["x + z + g", "I(x + 900) + z", "x + z + I(x - z)"])
@pytest.mark.parametrize(("response", "family"), [("hit", binomial), ("count", poisson)])
def test_tall_fits_equal_r(live_r, response, family, terms):
    data = simulate_data(1, 26_000)
    expected = live_r(
        f"""f <- glm({response} ~ {terms}, {family.__name__}, d)
        list(coef(f), vcov(f), f$iter, f$aic, f$null.deviance, fitted(f), hatvalues(f))""",
        d=data,
    )
    f = glm(f"{response} ~ {terms}", family, data)
    actual = [f.coefficients, f.vcov(), f.iter, f.aic, f.null_deviance, f.fitted(), f.hatvalues()]
    assert_parity(actual, expected.value)


def test_tall_fit_equals_its_grouped_form_on_any_number_of_threads(monkeypatch):
    data = simulate_data(2, 60_000).assign(x=lambda d: d["x"].round())
    grouped = data.groupby(["x", "g"], as_index=False)["hit"].agg(["sum", "count"])
    small = glm("cbind(sum, count - sum) ~ x + g", binomial, grouped, epsilon=1e-13)
    fits = []
    for threads in ("1", "3"):
        monkeypatch.setenv("RPARITY_THREADS", threads)
        fits.append(glm("hit ~ x + g", binomial, data, epsilon=1e-13))
    assert fits[0].tidy().equals(fits[1].tidy())
    assert fits[0].deviance == pytest.approx(np.square(fits[0].resid()).sum(), rel=1e-12)
    np.testing.assert_allclose(fits[0].coefficients, small.coefficients, atol=1e-9)
    np.testing.assert_allclose(fits[0].vcov(), small.vcov(), rtol=1e-5)


def test_a_small_fit_loads_neither_numba_nor_scipy_stats():
    script = """
import sys
from rparity.stats import glm
fit = glm("y ~ x", "binomial", {"x": [1, 2, 3, 4], "y": [0, 1, 0, 1]})
fit.predict({"x": [5]}), repr(fit.summary())
print([name for name in ("numba", "scipy.stats") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


class Geometric(Family):
    def variance(self, mu):
        return mu * (1 + mu)

    def dev_resids(self, y, mu, wt):
        return 2 * wt * (y * np.log(np.maximum(y, 1) / mu) - (y + 1) * np.log((y + 1) / (mu + 1)))

    def starting_means(self, observed):
        return observed.y + 0.5


def test_a_custom_family_fits_group_means():
    data = simulate_data(3)
    fit = glm("count ~ 0 + g", Geometric.named("geometric", "log", 1.0), data, epsilon=1e-12)
    np.testing.assert_allclose(np.exp(fit.coefficients), data.groupby("g")["count"].mean())


@pytest.mark.parametrize("family", ["Gamma", "gamma", gamma, gamma("inverse")])
def test_ways_to_name_a_family(family):
    assert repr(glm("y ~ x", family, dozen()).family).split() == [
        *["Family:", "Gamma", "Link", "function:", "inverse"]
    ]


def test_a_fit_pickles_and_is_unaffected_by_changes_to_its_data():
    data, weights = dozen(), np.arange(1.0, 13)
    fit = glm("z ~ x + b", quasi("log", "mu"), data, weights, env=globals())
    expected = glm("z ~ x + b", quasi("log", "mu"), dozen(), weights.copy())
    data.loc[:, ["x", "z"]] = 0.0
    weights[:] = 1
    for each in (pickle.loads(pickle.dumps(fit)), fit._call.refit()):
        assert each.y.equals(expected.y)
        assert each.tidy(conf_int=True).equals(expected.tidy(conf_int=True))


def test_separation_warns_and_reports():
    with pytest.warns(ConvergenceWarning) as caught:
        fit = glm("x > 6 ~ x", binomial, dozen())
    assert (fit.converged, fit.iter, len(caught)) == (False, 25, 2)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"data": dozen()[:0]}, InputError, "no rows"),
        ({"data": dozen().assign(x=np.nan)}, InputError, "missing value"),
        ({"data": dozen().assign(x=np.inf)}, InputError, "column 'x'"),
        ({"data": dozen().assign(k=np.inf), "family": "gaussian"}, InputError, "column 'k'"),
        ({"data": dozen().assign(k=np.inf), "family": "poisson"}, InputError, "column 'k'"),
        ({"data": dozen().assign(k="yes")}, InputError, "Categorical"),
        ({"formula": "b ~ x", "family": "poisson"}, InputError, "'b' must be numeric"),
        ({"formula": "cbind(k, z) ~ x", "family": "poisson"}, InputError, "must be a vector"),
        ({"formula": "cbind(k, z, y) ~ x"}, InputError, "3 columns"),
        ({"formula": "cbind(k, -z) ~ x"}, InputError, "negative"),
        ({"formula": "~ x"}, InputError, "no response"),
        ({"family": "logistic"}, InputError, "not recognized"),
        ({"family": dozen()}, InputError, "data="),
        ({"weights": [1, 2]}, InputError, "lengths differ"),
        ({"weights": "-x"}, InputError, "negative weights"),
        ({"weights": "0 * x"}, InputError, "every weight is zero"),
        ({"offset": np.full(12, np.inf)}, InputError, "offset"),
        ({"mustart": [0.5]}, InputError, "mustart"),
        ({"mustart": "x"}, FitError, "starting values"),
        ({"start": [np.nan, 0]}, FitError, "starting values"),
        ({"control": {"steps": 3}}, InputError, "'control'"),
        ({"maxit": 0}, InputError, "maxit"),
        ({"method": "model.frame"}, UnsupportedError, "method"),
    ],
)
def test_invalid_input(arguments, error, message):
    with pytest.raises(error, match=message):
        glm(**{"formula": "k ~ x", "family": "binomial", "data": dozen(), **arguments})


@pytest.mark.parametrize("control", [{"epsilon": 0}, {"maxit": 2**31}])
def test_a_control_out_of_range_is_refused(control):
    with pytest.raises(InputError, match="must be > 0"):
        glm("y ~ x", data=dozen(), **control)


def test_a_tall_fit_that_stops_early_keeps_the_digits_of_a_qr():
    rng = np.random.default_rng(1)
    x = rng.normal(size=(5_000, 1)) + 1e-3 * rng.normal(size=(5_000, 2))
    y = x.sum(axis=1) + rng.normal(size=len(x))
    with pytest.warns(ConvergenceWarning):
        fit = glm("y ~ 0 + x", data={"x": x, "y": y}, maxit=1)
    assert_parity(fit.coefficients.to_numpy(), np.linalg.lstsq(x, y)[0], digits=11.5)
