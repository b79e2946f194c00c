"""Comparing and selecting models: properties, bad input, and which data a refit uses."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity.errors import (
    FormulaError,
    InputError,
    RParityWarning,
    UnsupportedError,
)
from rparity.mass import glm_nb, step_aic
from rparity.nnet import multinom
from rparity.stats import (
    Glm,
    add1,
    aic,
    anova,
    aov,
    drop1,
    extract_aic,
    glm,
    lm,
    prcomp,
    step,
    update,
)

seeds = st.integers(0, 2**32 - 1)


def make_table(seed=0, rows=60):
    rng = np.random.default_rng(seed)
    d = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["x", "z", "u"])
    d["g"] = pd.Categorical(np.resize(["a", "b", "c"], rows))
    signal = 0.6 * d["x"] + 0.5 * d["x"] * (d["g"] == "a")
    d["y"] = signal + rng.normal(size=rows)
    d["count"] = rng.poisson(rng.gamma(1.5, np.exp(1 + signal)))
    return d


FITS = {
    "lm": lambda d: lm("y ~ x * g + z", d),
    "aov": lambda d: aov("y ~ x * g + z", d),
    "glm": lambda d: glm("count ~ x * g + z", "poisson", d),
    "glm_nb": lambda d: glm_nb("count ~ x * g + z", d),
    "multinom": lambda d: multinom("g ~ x + y + z", d),
}
each_fit = pytest.mark.parametrize("make", FITS.values(), ids=FITS)


@given(seeds)
def test_sequential_parts_add_up_to_the_whole(seed):
    d = make_table(seed)
    assert anova(FITS["lm"](d))["Sum Sq"].sum() == pytest.approx(d["y"].var() * (len(d) - 1))
    fit = FITS["glm"](d)
    assert fit.anova()["Deviance"].sum() == pytest.approx(fit.null_deviance - fit.deviance)


@given(seeds, st.sampled_from([30, 2500]))
def test_dropping_one_column_is_its_t_test(seed, rows):
    fit = lm("y ~ x + z + u", make_table(seed, rows))
    t = fit.summary().coefficients["t value"].iloc[1:]
    np.testing.assert_allclose(drop1(fit, test="F")["F value"].iloc[1:], t**2, rtol=1e-8)


@given(seeds, st.sampled_from(["lm", "glm"]), st.sampled_from([40, 2500]))
def test_single_term_tables_equal_whole_refits(seed, kind, rows):
    fit = FITS[kind](make_table(seed, rows))
    for sign, result in (("-", drop1(fit)), ("+", add1(fit, "~ .^2 + u"))):
        refits = [extract_aic(update(fit, f"~ . {sign} {term}"))[1] for term in result.index[1:]]
        np.testing.assert_allclose(result["AIC"].iloc[1:], refits, rtol=1e-9)


@given(seeds, st.sampled_from([step, step_aic]))
def test_a_search_descends_to_a_local_minimum_and_keeps_margins(seed, search):
    scope = "~ (x + z + u + g)^2"
    best = search(lm("y ~ z * u", make_table(seed)), scope)
    assert (best.anova["AIC"].diff().iloc[1:] < 0).all()
    neighbours = pd.concat([drop1(best), add1(best, scope)])
    assert neighbours["AIC"].min() == pytest.approx(extract_aic(best)[1])
    terms = best.formula.split(" ~ ")[1].split(" + ")
    assert {margin for term in terms for margin in term.split(":")} <= set(terms)


@each_fit
def test_refits_use_the_data_as_they_were(make):
    d = make_table()
    fit, expected = make(d), update(make(d.copy()), "~ . + u")
    d.loc[:, ["x", "u"]] = d[["u", "x"]].to_numpy() * 2
    assert aic(update(fit, "~ . + u")) == aic(expected)
    assert aic(update(fit, data=d)) == pytest.approx(aic(make(d)))


@each_fit
def test_a_selected_model_is_a_whole_fit_that_pickles(make, capsys):
    start = make(make_table())
    best = pickle.loads(pickle.dumps(step_aic(start, k=50)))
    assert isinstance(best, type(start))
    assert best.anova["AIC"].iloc[-1] == pytest.approx(extract_aic(best, k=50)[1])
    assert len(best.anova) > 1
    assert repr(best.anova(start)) == repr(anova(best, start))
    assert len(step_aic(best, k=50).anova) == 1
    assert not isinstance(update(best).anova, pd.DataFrame)
    assert capsys.readouterr().out == ""


def test_new_terms_may_come_from_env():
    d = make_table()
    fit = multinom("g ~ x", d, env={"early": d["z"]})
    both = update(fit, "~ . + early + late", env={"late": d["u"]})
    assert both.deviance == multinom("g ~ x + z + u", d).deviance


def test_unusual_column_names_survive_a_search():
    d = (
        make_table()
        .rename(columns={"x": "sea level", "z": "a:b", "u": "1. + x"})
        .drop(columns="count")
    )
    plain = step(lm("y ~ .", make_table().drop(columns="count")), "~ .^2")
    assert step(lm("y ~ .", d), "~ .^2").deviance == pytest.approx(plain.deviance)


def test_a_formula_of_many_terms_updates():
    names = [f"x{n}" for n in range(1500)]
    assert update("y ~ a", f"~ . + {' + '.join(names)} - a") == f"y ~ {' + '.join(names)}"


def test_a_perfect_fit_is_not_valid_for_selection():
    with pytest.warns(RParityWarning, match="essentially perfect"):
        drop1(lm("I(x + z) ~ x + z + u", make_table()))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda f: anova(f, "F"), InputError, "go by name"),
        (lambda f: anova(f, f, test="wald"), InputError, "'test'"),
        (lambda f: anova(f, dispersion=1), UnsupportedError, "dispersion"),
        (lambda f: anova(make_table()), InputError, "DataFrame"),
        (lambda f: anova(lm("cbind(y, z) ~ x", make_table()), test="F"), InputError, "Pillai"),
        (lambda f: step(lm("cbind(y, z) ~ x", make_table())), InputError, "multiple responses"),
        (lambda f: update(prcomp(make_table()[["x", "z"]])), UnsupportedError, "needs a f"),
        (lambda f: update(f, ". + u"), FormulaError, "'~'"),
        (lambda f: update(f, 3), FormulaError, "text"),
        (lambda f: update(f, "~ . + absent"), FormulaError, "absent"),
        (lambda f: update(f, family="poisson"), UnsupportedError, "family"),
        (lambda f: update(f, evaluate=False), UnsupportedError, "evaluate"),
        (lambda f: drop1(f, 3), InputError, "'scope'"),
        (lambda f: drop1(f, scale=-1), InputError, "'scale'"),
        (lambda f: drop1(f, test="Rao"), InputError, "'test'"),
        (lambda f: add1(f), InputError, "no terms in scope"),
        (lambda f: add1(f, "u * z"), InputError, "not one term"),
        (lambda f: add1(f, "I(u / 0)"), InputError, "NA/NaN/Inf"),
        (lambda f: add1(f, "I(u + NA)"), InputError, "no row"),
        (lambda f: step(f, {"top": "~ ."}), InputError, "'lower' and 'upper'"),
        (lambda f: step(f, direction="up"), InputError, "'direction'"),
        (lambda f: step(f, steps=-1), InputError, "'steps'"),
        (lambda f: step(f, k=np.inf), InputError, "'k'"),
        (lambda f: step(f, keep=1), InputError, "'keep'"),
    ],
)
def test_invalid_input_error_names_the_cause(call, error, words):
    with pytest.raises(error, match=words):
        call(FITS["lm"](make_table()))


def test_a_negative_binomial_fit_is_a_glm():
    assert isinstance(step(FITS["glm_nb"](make_table())), Glm)


@pytest.mark.parametrize("offset", [1e4, 1e5, 1e6])
def test_pillais_trace_of_one_degree_of_freedom_cannot_exceed_one(offset):
    # R's Pillai trace exceeds 1 with some processors' BLAS kernels.
    data = pd.DataFrame({"x": [0.6, -1.5, 0.9, -3.8], "y": [2.3, 0, -0.7, -3.4], "k": [3, 2, 4, 1]})
    table = anova(lm("cbind(y, k) ~ x", data.assign(y=data["y"] + offset)))
    assert 1 - 1e-9 < table["Pillai"].iloc[0] <= 1
