"""anova, drop1, add1, update, stepwise selection and glm_nb."""

import numpy as np

from benchmarks.workload import Workload, make_measurements
from rparity.mass import glm_nb, step_aic, theta_ml
from rparity.nnet import multinom
from rparity.stats import add1, anova, drop1, extract_aic, glm, lm, step, update

SIZES = (200, 50_000)
_FITS = {
    "lm": ("lm(y ~ ., d)", lambda d: lm("y ~ .", d)),
    "glm": ("glm(y ~ ., poisson, d)", lambda d: glm("y ~ .", "poisson", d)),
    "glm_nb": ("glm.nb(y ~ ., d)", lambda d: glm_nb("y ~ .", d)),
    "multinom": ("multinom(y ~ ., d, trace = FALSE)", lambda d: multinom("y ~ .", d)),
}


def _make_table(kind, columns=12, mixed_types=False):
    """Return an input generator in which half of the predictors affect the response.

    `mixed_types` adds factors but no missing values, since selection needs complete rows.
    """

    def make_inputs(rng, rows):
        table = make_measurements(rng, rows, columns // 2, mixed_types=mixed_types).dropna()
        size = table.pop("size")
        for number in range(columns // 2):
            table[f"noise{number + 1}"] = rng.normal(size=len(table))
        if kind != "multinom":
            means = np.exp(1 + size / 4) * (rng.gamma(2, 1, len(size)) if kind == "glm_nb" else 1)
            table["y"] = size if kind == "lm" else rng.poisson(means)
        return {"d": table.reset_index(drop=True)}

    return make_inputs


def _make_formula(d):
    return f"y ~ {' + '.join(d.columns.drop('y'))}"


def _prepare_anova_lm(kind):
    def prepare_peer(d):
        import statsmodels.api as sm

        fit = sm.OLS.from_formula(_make_formula(d), d).fit()
        return lambda: sm.stats.anova_lm(fit, typ=kind)

    return {"statsmodels": prepare_peer}


def _prepare_negative_binomial(d):
    import statsmodels.api as sm

    return lambda: sm.NegativeBinomial.from_formula(_make_formula(d), d).fit(
        disp=False, maxiter=200
    )


def _make_method_workload(
    name, kind, r, python, *, mixed_types=False, columns=12, rows=SIZES, **options
):
    """Return a workload on a fit `f` that is made before timing starts."""
    code, fit = _FITS[kind]
    return Workload(
        name=f"{name}, {kind}{', messy' * mixed_types}",
        inputs=_make_table(kind, columns, mixed_types),
        rows=rows,
        packages=("MASS", "nnet"),
        prepare=f"f <- {code}",
        prepare_python=lambda d: {"f": fit(d)},
        r=r,
        python=python,
        **options,
    )


_PATH = {"keep": "value$anova", "kept": lambda fit: fit.anova}
_COEFFICIENTS = {"keep": "coef(value)", "kept": lambda fit: fit.coefficients}
_SLOW = {"columns": 6, "rows": (200, 20_000), **_PATH}

WORKLOADS = [
    _make_method_workload(
        "anova", "lm", "anova(f)", lambda f: anova(f), peers=_prepare_anova_lm(1)
    ),
    _make_method_workload("anova", "glm", "anova(f)", lambda f: anova(f), mixed_types=True),
    _make_method_workload(
        "drop1",
        "lm",
        "drop1(f, test = 'F')",
        lambda f: drop1(f, test="F"),
        peers=_prepare_anova_lm(2),
    ),
    _make_method_workload("drop1", "glm", "drop1(f, test = 'LRT')", lambda f: drop1(f, test="LRT")),
    _make_method_workload("add1", "lm", "add1(f, ~ .^2)", lambda f: add1(f, "~ .^2")),
    _make_method_workload("add1", "glm", "add1(f, ~ .^2)", lambda f: add1(f, "~ .^2"), columns=6),
    _make_method_workload(
        "update", "lm", "update(f, ~ . - x1)", lambda f: update(f, "~ . - x1"), **_COEFFICIENTS
    ),
    _make_method_workload("step", "lm", "step(f, trace = 0)", lambda f: step(f), **_PATH),
    _make_method_workload(
        "step", "glm", "step(f, trace = 0)", lambda f: step(f), mixed_types=True, **_PATH
    ),
    _make_method_workload(
        "step_aic", "glm_nb", "stepAIC(f, trace = 0)", lambda f: step_aic(f), **_SLOW
    ),
    _make_method_workload(
        "step_aic", "multinom", "stepAIC(f, trace = 0)", lambda f: step_aic(f), **_SLOW
    ),
    _make_method_workload("extract_aic", "lm", "extractAIC(f)", lambda f: extract_aic(f)),
    _make_method_workload(
        "summary", "glm_nb", "coef(summary(f))", lambda f: f.summary().coefficients
    ),
    _make_method_workload("theta_ml", "glm_nb", "theta.ml(f)", lambda f: theta_ml(f)),
    *(
        Workload(
            name=f"glm_nb{', messy' * mixed_types}",
            inputs=_make_table("glm_nb", mixed_types=mixed_types),
            rows=SIZES,
            packages=("MASS",),
            r="glm.nb(y ~ ., d)",
            python=lambda d: glm_nb("y ~ .", d),
            peers={"statsmodels": _prepare_negative_binomial},
            **_COEFFICIENTS,
        )
        for mixed_types in (False, True)
    ),
]
