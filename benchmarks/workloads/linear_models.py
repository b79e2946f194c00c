"""lm, glm, aov and Levene's test."""

import numpy as np

from benchmarks.external_peers import ExternalPeer, prepare_estimator, prepare_glum
from benchmarks.workload import Workload, make_measurements
from rparity.car import levene_test
from rparity.stats import aic, aov, bic, glm, lm

SIZES = (200, 200_000)


def _make_table(response, mixed_types=False, columns=20):
    """Return an input generator whose response `y` is categorical, continuous or a count."""

    def make_inputs(rng, rows):
        table = make_measurements(rng, rows, columns, classes=2, mixed_types=mixed_types)
        size = table.pop("size")
        if response == "number":
            table["y"] = size
        elif response == "count":
            table["y"] = rng.poisson(np.exp(1 + size / 4))
        return {"d": table}

    return make_inputs


def _make_groups(rng, rows):
    table = make_measurements(rng, rows, 4, classes=5, mixed_types=True)
    return {"d": table[["size", "y", "x1"]]}


def _make_formula_data(d):
    terms = " + ".join(d.columns.drop("y"))
    return f"y ~ {terms}", d.assign(y=d["y"].cat.codes) if d["y"].dtype == "category" else d


def _prepare_statsmodels(family=None, then=lambda fit, d: fit.params):
    def prepare_peer(d):
        import statsmodels.api as sm

        formula, data = _make_formula_data(d)
        if family is None:
            return lambda: then(sm.OLS.from_formula(formula, data).fit(), data)
        selected = getattr(sm.families, family)()
        return lambda: then(sm.GLM.from_formula(formula, data, family=selected).fit(), data)

    return prepare_peer


def _make_linear_regression():
    from sklearn.linear_model import LinearRegression

    return LinearRegression()


def _make_glm_peers(family):
    return {
        "statsmodels": _prepare_statsmodels(family.title()),
        "glum": ExternalPeer(prepare_glum, family=family),
    }


def _prepare_anova_peer(d):
    import statsmodels.api as sm

    return lambda: sm.stats.anova_lm(sm.OLS.from_formula("size ~ y * x1", d).fit())


def _prepare_levene_peer(d):
    from scipy.stats import levene

    return lambda: levene(*(part for _, part in d["size"].groupby(d["y"], observed=True)))


def _make_glm_fit(name, family, inputs, target=2):
    return Workload(
        name=name,
        inputs=inputs,
        rows=SIZES,
        r=f"glm(y ~ ., {family}, d)",
        python=lambda d: glm("y ~ .", family, d),
        keep="list(coef(value), value$deviance, value$iter)",
        kept=lambda fit: [fit.coefficients, fit.deviance, fit.iter],
        peers=_make_glm_peers(family),
        target=target,
    )


def _make_lm_fit(name, inputs):
    return Workload(
        name=name,
        inputs=inputs,
        rows=SIZES,
        r="lm(y ~ ., d)",
        python=lambda d: lm("y ~ .", d),
        keep="coef(value)",
        kept=lambda fit: fit.coefficients,
        peers={
            "statsmodels": _prepare_statsmodels(),
            "scikit-learn": prepare_estimator(_make_linear_regression),
        },
    )


_FITS = {
    "lm": ("number", "lm(y ~ ., d)", lambda d: lm("y ~ .", d)),
    "glm": ("class", "glm(y ~ ., binomial, d)", lambda d: glm("y ~ .", "binomial", d)),
}


def _make_method(model, name, r, python, rows=SIZES, columns=20):
    response, r_fit, fit = _FITS[model]
    return Workload(
        name=f"{model} {name}",
        inputs=_make_table(response, mixed_types=True, columns=columns),
        rows=rows,
        prepare=f"f <- {r_fit}",
        prepare_python=lambda d: {"f": fit(d), "d": d},
        r=r,
        python=python,
    )


def _make_methods(model):
    return [
        _make_method(model, "predict", "predict(f, d)", lambda f, d: f.predict(d)),
        _make_method(
            model,
            "predict with standard errors",
            "predict(f, d, se.fit = TRUE)$se.fit",
            lambda f, d: f.predict(d, se_fit=True).se_fit,
        ),
        _make_method(model, "summary", "coef(summary(f))", lambda f, d: f.summary().coefficients),
        _make_method(model, "cooks_distance", "cooks.distance(f)", lambda f, d: f.cooks_distance()),
        _make_method(model, "vcov", "vcov(f)", lambda f, d: f.vcov()),
        _make_method(model, "rstudent", "rstudent(f)", lambda f, d: f.rstudent()),
        _make_method(model, "tidy", "broom::tidy(f)", lambda f, d: f.tidy()),
        _make_method(model, "glance", "broom::glance(f)", lambda f, d: f.glance()),
        _make_method(model, "aic and bic", "c(AIC(f), BIC(f))", lambda f, d: [aic(f), bic(f)]),
        _make_method(model, "confint", "confint(f)", lambda f, d: f.confint(), (200, 10_000), 6),
    ]


def _predict_rows(fit, d):
    return fit.predict(d)


WORKLOADS = [
    _make_glm_fit("glm", "binomial", _make_table("class"), target=24),
    _make_glm_fit("glm with factors and gaps", "binomial", _make_table("class", mixed_types=True)),
    _make_glm_fit("glm of counts", "poisson", _make_table("count")),
    _make_lm_fit("lm", _make_table("number")),
    _make_lm_fit("lm with factors and gaps", _make_table("number", mixed_types=True)),
    Workload(
        name="glm fit and predict",
        inputs=_make_table("class", columns=6),
        rows=SIZES,
        r="predict(glm(y ~ ., binomial, d), d, 'response')",
        python=lambda d: glm("y ~ .", "binomial", d).predict(d, "response"),
        peers={
            "statsmodels": _prepare_statsmodels("Binomial", _predict_rows),
            "glum": ExternalPeer(prepare_glum, family="binomial", predict=True),
        },
    ),
    Workload(
        name="lm fit and predict",
        inputs=_make_table("number", columns=6),
        rows=SIZES,
        r="predict(lm(y ~ ., d), d)",
        python=lambda d: lm("y ~ .", d).predict(d),
        peers={
            "statsmodels": _prepare_statsmodels(then=_predict_rows),
            "scikit-learn": prepare_estimator(_make_linear_regression, predict=True),
        },
    ),
    *_make_methods("lm"),
    *_make_methods("glm"),
    Workload(
        name="aov",
        inputs=_make_groups,
        rows=SIZES,
        r="summary(aov(size ~ y * x1, d))[[1]]",
        python=lambda d: aov("size ~ y * x1", d).summary(),
        peers={"statsmodels": _prepare_anova_peer},
    ),
    Workload(
        name="levene_test",
        inputs=_make_groups,
        rows=SIZES,
        packages=("car",),
        r="leveneTest(size ~ y, d)",
        python=lambda d: levene_test("size ~ y", d),
        peers={"scipy": _prepare_levene_peer},
    ),
]
