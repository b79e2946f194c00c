"""Generalised linear models and their methods."""

import itertools
from typing import Any

import numpy as np

from rparity import stats
from rparity.catalogue import KnownDifference, Suite, get_printed_lines
from rparity.catalogue._linear_cases import (
    BROOM,
    FIT,
    INFLUENCE,
    INPUTS,
    LIKELIHOOD,
    PRINTED,
    RESIDUALS,
    SUMMARY,
    Check,
    combine_checks,
    make_model_case_adder,
)
from rparity.stats import binomial, glm, poisson, power, quasi

suite = Suite("stats::glm", data=INPUTS)
_add = make_model_case_adder(suite, glm)


def add_case(
    name: str,
    formula: str,
    family: str | tuple[str, Any],
    check: Check = FIT,
    r: str = "",
    python: dict[str, Any] | None = None,
    data: str = "awkward",
    **options: Any,
) -> None:
    """Add a `glm` case; `family` is a name, or a pair of R code and the Python family object."""
    r_value, python_value = (family, family) if isinstance(family, str) else family
    arguments = f"family = {r_value}{r and ', '}{r}"
    _add(
        name, formula, data, check, arguments, {"family": python_value, **(python or {})}, **options
    )


OUTCOME: Check = (
    "f[c('coefficients', 'deviance', 'null.deviance', 'aic', 'iter', 'converged', 'boundary')]",
    lambda f, d: {
        name: getattr(f, name.replace(".", "_"))
        for name in "coefficients deviance null.deviance aic iter converged boundary".split()  # noqa: SIM905
    },
)
PROFILE: Check = ("confint(f)", lambda f, d: f.confint())
COVARIANCE: Check = ("vcov(f)", lambda f, d: f.vcov())
PREDICTED: Check = (
    "lapply(c('link', 'response', 'terms'), function(k) predict(f, d[1:4, ], k, TRUE))",
    lambda f, d: [f.predict(d[:4], kind, True) for kind in ("link", "response", "terms")],
)
OWN_ROWS: Check = (
    "list(predict(f), predict(f, type = 'response', se.fit = TRUE))",
    lambda f, d: [f.predict(), f.predict(type="response", se_fit=True)],
)
WHOLE = combine_checks(
    FIT, SUMMARY, PRINTED, COVARIANCE, LIKELIHOOD, INFLUENCE, RESIDUALS, PREDICTED, OWN_ROWS
)
BRIEF = combine_checks(OUTCOME, PRINTED, BROOM)

_GENTOO = "species == 'Gentoo'"
_MEASURES = ("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g")
for _count in range(5):
    for _chosen in itertools.combinations(_MEASURES, _count):
        _terms = " + ".join(_chosen) or "1"
        add_case(
            f"penguins: {_terms}",
            f"{_GENTOO} ~ {_terms}",
            "binomial",
            OUTCOME,
            data="penguins",
            measure_floor="bill_depth_mm" in _chosen[:-1],
        )
add_case(
    "penguins in full",
    f"{_GENTOO} ~ bill_length_mm + flipper_length_mm + body_mass_g",
    "binomial",
    combine_checks(PRINTED, BROOM, PROFILE, PREDICTED),
    data="penguins",
)
add_case("penguins' sex", "sex ~ species + body_mass_g", "binomial", data="birds")
add_case(
    "copepods", "richness ~ season + top", "poisson", combine_checks(BRIEF, PROFILE), data="survey"
)
add_case("centaurea", "LL ~ Taxon + IL", "Gamma", combine_checks(BRIEF, PROFILE), data="plants")

_LINKS = {
    "gaussian": ("y", ("identity", "log", "inverse")),
    "binomial": ("cbind(z, n)", ("logit", "probit", "cauchit", "cloglog", "log")),
    "quasibinomial": ("k", ("logit", "probit")),
    "poisson": ("z", ("log", "identity", "sqrt")),
    "quasipoisson": ("y", ("log", "sqrt")),
    "Gamma": ("y", ("inverse", "identity", "log")),
    "inverse.gaussian": ("n", ("1/mu^2", "inverse", "identity", "log")),
}
for _name, (_response, _links) in _LINKS.items():
    for _link in _links:
        _family = (f"{_name}('{_link}')", getattr(stats, _name.lower().replace(".", "_"))(_link))
        _check = WHOLE if _link == _links[0] else combine_checks(OUTCOME, COVARIANCE)
        add_case(
            f"{_name}, {_link} link",
            f"{_response} ~ x + a",
            _family,
            combine_checks(_check, PROFILE),
            "weights = w",
            {"weights": "w"},
        )
for _variance, _link, _response in (
    ("constant", "identity", "y"),
    ("mu(1-mu)", "logit", "I((z - 1) / 8)"),
    ("mu", "log", "I(z - 1)"),
    ("mu^2", "log", "I(z - 1)"),
    ("mu^3", "inverse", "y"),
):
    _family = (f"quasi('{_link}', '{_variance}')", quasi(_link, _variance))
    add_case(
        f"quasi, variance {_variance}", f"{_response} ~ x", _family, combine_checks(FIT, PRINTED)
    )
add_case("power link", "y ~ x", ("quasi(power(1/3), 'mu')", quasi(power(1 / 3), "mu")))
add_case("the family's function", "z ~ x", ("poisson", poisson), BRIEF)
suite.add_case(
    "a family prints",
    "printed(binomial('cloglog'))",
    lambda: get_printed_lines(binomial("cloglog")),
)

add_case(
    "proportions",
    "z / n ~ x",
    "binomial",
    combine_checks(FIT, PROFILE),
    "weights = n",
    {"weights": "n"},
)
add_case("no trials in a row", "cbind(k * z, n * (x > 1)) ~ y", "binomial", WHOLE)
add_case("large counts", "I(1e9 + z * 1e6) ~ x", "poisson", OUTCOME)
add_case("aliased", "k ~ x + z + s + a", "binomial", combine_checks(WHOLE, BROOM, PROFILE))
add_case(
    "aliased, refused",
    "k ~ x + z + s",
    "binomial",
    FIT,
    "singular.ok = FALSE",
    {"singular_ok": False},
    expected_error="singular fit",
)
add_case("intercept alone", "z ~ 1", "poisson", combine_checks(BRIEF, PROFILE))
add_case("empty", "z ~ 0 + offset(log(y))", "poisson", combine_checks(FIT, PRINTED))
add_case(
    "saturated",
    "n ~ x + z",
    "quasipoisson",
    ("coef(summary(f))", lambda f, d: f.summary().coefficients),
    "subset = 1:3",
    {"subset": [0, 1, 2]},
)
add_case("subset", "z ~ x + b", "poisson", FIT, "subset = x > 4", {"subset": "x > 4"})
add_case(
    "MM-5 exclude pads",
    "k ~ gap",
    "binomial",
    WHOLE,
    "na.action = na.exclude",
    {"na_action": "na.exclude"},
)
add_case("MM-5 -Inf stops", "k ~ log(x - 1)", "binomial", expected_error="NA/NaN/Inf in 'x'")
add_case(
    "contrasts",
    "z ~ x + b",
    "poisson",
    combine_checks(FIT, PREDICTED),
    "contrasts = list(b = 'contr.helmert'), x = TRUE, y = FALSE",
    {"contrasts": {"b": "contr.helmert"}, "x": True, "y": False},
)
add_case("start", "z ~ x", "poisson", OUTCOME, "start = c(1, 0.3)", {"start": [1, 0.3]})
add_case(
    "start of the wrong length",
    "z ~ x",
    "poisson",
    FIT,
    "start = 1",
    {"start": [1]},
    expected_error="length of 'start'",
)
add_case(
    "etastart",
    "z ~ gap",
    "poisson",
    OUTCOME,
    "etastart = x / 4, subset = x > 1",
    {"etastart": "x / 4", "subset": "x > 1"},
)
add_case("mustart", "z ~ gap", "poisson", OUTCOME, "mustart = y", {"mustart": "y"})
add_case(
    "control",
    "k ~ x",
    "binomial",
    FIT,
    "control = glm.control(1e-12, 50)",
    {"control": stats.glm_control(1e-12, 50)},
)
add_case("too few iterations", "k ~ x + offset(z / 9)", "binomial", FIT, "maxit = 1", {"maxit": 1})
_LOG_BINOMIAL = ("binomial('log')", binomial("log"))
add_case(
    "steps halved at the boundary",
    "k ~ x + z",
    _LOG_BINOMIAL,
    OUTCOME,
    "start = c(-1, 0, 0)",
    {"start": [-1, 0, 0]},
)
add_case(
    "no valid first step", "x > 3 ~ y", _LOG_BINOMIAL, expected_error="no valid set of coefficients"
)
add_case(
    "steps halved for divergence",
    "I(x^2) ~ x",
    ("poisson('identity')", poisson("identity")),
    OUTCOME,
    "start = c(1, 1)",
    {"start": [1, 1]},
    measure_floor=True,
)
add_case(
    "no valid start",
    "k ~ x",
    ("gaussian('log')", stats.gaussian("log")),
    expected_error="valid starting",
)
add_case("negative counts", "I(z - 2) ~ x", "poisson", expected_error="negative values not allowed")
add_case("zero in a Gamma response", "k ~ x", "Gamma", expected_error="non-positive values")
add_case("rates of zero", "I(9 * (x > 11)) ~ x", "poisson", ("f$iter", lambda f, d: f.iter))
add_case(
    "options of the methods",
    "z ~ x + y",
    "quasipoisson",
    (
        """{s <- summary(f, 2, TRUE); list(s, printed(s), confint(f, c("y", "x"), 0.99),
        confint(f, 2:3, test = "Rao"), broom::tidy(f, TRUE, 0.9, TRUE),
        predict(f, d[1:3, ], se.fit = TRUE, dispersion = 3), rstandard(f, type = "pearson"),
        predict(f, type = "terms", terms = "y"))}""",
        lambda f, d: [
            s := f.summary(2, True),
            get_printed_lines(s),
            f.confint(["y", "x"], 0.99),
            f.confint([1, 2], test="Rao"),
            f.tidy(True, 0.9, True),
            f.predict(d[:3], se_fit=True, dispersion=3),
            f.rstandard("pearson"),
            f.predict(type="terms", terms="y"),
        ],
    ),
)

add_case("LM-2 tolerance 1e-11", "y ~ x + near", "gaussian", ("f$rank", lambda f, d: f.rank))
add_case("LM-3 zero weights", "z ~ x", "quasipoisson", WHOLE, "weights = w0", {"weights": "w0"})
suite.add_case(
    "LM-3 gaussian AIC with a zero weight",
    "f <- glm(y ~ x, gaussian, awkward, w0); c(AIC(f), BIC(f))",
    lambda awkward: [(f := glm("y ~ x", "gaussian", awkward, "w0")).aic, f.bic],
    known_difference=KnownDifference(
        reason="R's gaussian glm counts rows of zero weight, so its AIC is infinite; lm's is right",
        instead="f <- lm(y ~ x, awkward, weights = w0); c(AIC(f), BIC(f))",
    ),
)
add_case("GLM-1 not converged", "x > 6.5 ~ x", "binomial", OUTCOME, measure_floor=True)
add_case(
    "GLM-1 converged at 0 and 1",
    "x > 2.5 ~ x",
    "binomial",
    OUTCOME,
    "subset = 1:4",
    {"subset": [0, 1, 2, 3]},
)
add_case("GLM-1 separated without a warning", "k * (x > 4) ~ b", "binomial", OUTCOME)
suite.add_case(
    "GLM-1 the inverse logit jumps",
    "log(c(binomial()$linkinv(eta), binomial()$mu.eta(eta)))",
    lambda eta: np.log([*binomial().linkinv(eta), *binomial().mu_eta(eta)]),
    inputs={"eta": np.array([-800, -30.001, -30, 0.5, 30, 30.001])},
)
add_case("GLM-2 first level against the rest", "b ~ z", "binomial")
add_case(
    "GLM-2 unused levels go first",
    "b ~ z",
    "binomial",
    OUTCOME,
    "subset = x > 4",
    {"subset": "x > 4"},
)
add_case("GLM-2 text", "text ~ z", "binomial", expected_error="y values must be 0 <= y <= 1")
add_case(
    "GLM-2 ones and twos", "k + 1 ~ z", "binomial", expected_error="y values must be 0 <= y <= 1"
)
add_case(
    "GLM-3 fractional weights",
    "k ~ x",
    "binomial",
    BRIEF,
    "weights = x^0 / 2",
    {"weights": "x^0 / 2"},
)
add_case("GLM-3 fractional counts", "cbind(y, z) ~ x", "binomial", BRIEF)
add_case("GLM-3 fractional Poisson", "I(z + (x == 1) / 2) ~ x", "poisson", BRIEF)
add_case(
    "GLM-4 errors from the last weights",
    "k ~ x",
    "binomial",
    combine_checks(COVARIANCE, PROFILE, ("confint.default(f)", lambda f, d: f.confint_default())),
)
add_case("GLM-5 offset", "z ~ x + offset(log(y))", "poisson", combine_checks(WHOLE, PROFILE))
add_case(
    "GLM-5 offset as an argument",
    "z ~ x",
    "poisson",
    combine_checks(OUTCOME, PREDICTED),
    "offset = log(n)",
    {"offset": "log(n)"},
)
add_case("GLM-5 no intercept", "k ~ 0 + x", "binomial", combine_checks(FIT, PRINTED))

TALL = combine_checks(
    OUTCOME, COVARIANCE, ("head(cooks.distance(f))", lambda f, d: f.cooks_distance()[:6])
)
add_case("tall", "e > u ~ u * v", "binomial", TALL, data="tall")
add_case("tall and badly scaled", "abs(e) ~ I(u + 5000) + v", "poisson", TALL, data="tall")
add_case(
    "tall and aliased",
    "e > v ~ u + v + I(u - v)",
    ("binomial('probit')", binomial("probit")),
    TALL,
    data="tall",
)
add_case(
    "a row whose slope underflows sits out a step",
    "ifelse(x == 12, 1e-200, y) ~ z",
    ("gaussian('inverse')", stats.gaussian("inverse")),
    OUTCOME,
)
add_case(
    "a row of zero weight may have no variance",
    "ifelse(w0 == 0, 1e-200, y) ~ x",
    ("Gamma('identity')", stats.gamma("identity")),
    COVARIANCE,
    "weights = w0",
    {"weights": "w0"},
)
add_case(
    "a loose epsilon does not loosen the rank",
    "y ~ x + I(x + z / 1e5)",
    "gaussian",
    ("f$rank", lambda f, d: f.rank),
    "epsilon = 0.1",
    {"epsilon": 0.1},
)
suite.add_case(
    "a rate just above numerically 0",
    "glm(k ~ offset(log(rate)), poisson, list(k = c(1, 0), rate = c(1, 2.33e-15)))$iter",
    lambda: glm("k ~ offset(log(rate))", "poisson", {"k": [1, 0], "rate": [1, 2.33e-15]}).iter,
)


suite.add_case(
    "a flat profile gives no interval",
    "confint(glm(s ~ x, binomial, list(s = c(1, 1, 1, 1), x = c(0.1, 0.4, 0.2, 0.9))))",
    lambda: glm("s ~ x", "binomial", {"s": [1, 1, 1, 1], "x": [0.1, 0.4, 0.2, 0.9]}).confint(),
    expected_error="need at least two non-NA values",
)


suite.add_case(
    "a perfect Gamma fit warns of its AIC",
    "glm(n ~ 1, Gamma, list(n = 1))$deviance",
    lambda: glm("n ~ 1", "Gamma", {"n": [1]}).deviance,
)
