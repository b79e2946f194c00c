"""Cases for `anova`: sequential tests of terms, and comparisons of fitted models."""

import pandas as pd

from rparity.catalogue import _selection_cases as s
from rparity.catalogue._selection_cases import make_glm, make_model
from rparity.mass import glm_nb
from rparity.nnet import multinom
from rparity.stats import anova, lm

suite = s.make_selection_suite("stats::anova")
case = s.make_generic_case_adder(suite, anova, s.TABLE)

case("penguins", s.BIRDS, data="penguins")
case("copepods", s.SURVEY, data="survey")
case("centaurea", [s.PLANTS, make_model(multinom, "Taxon ~ SN + LL")], data="plants")
case("lm with zero weights and an offset", s.WEIGHTED)
case("aliased aov", s.ALIASED)
case("lm without an intercept", make_model(lm, "size ~ 0 + zone + x"))
case("lm without terms", make_model(lm, "size ~ 1"))
case("lm without residuals", make_model(lm, "y ~ factor(x)"), data="dozen", shown=s.ITSELF)

SMALL, UNRELATED = make_model(lm, "size ~ x"), make_model(lm, "size ~ z")
LONG = make_model(
    lm, "size ~ x + z + u + net + zone + volume + x:net + z:net + u:net + x:z + x:u + z:u"
)
case("several lm", [SMALL, s.LINEAR, LONG])
case("several lm out of order", [s.LINEAR, SMALL, UNRELATED, s.ALIASED])
case("several lm, chi-squared", [SMALL, s.LINEAR], "test = 'Chisq'", {"test": "Chisq"})
case("several lm, Cp", [SMALL, s.LINEAR], "test = 'Cp', scale = 2", {"test": "Cp", "scale": 2})
case("several lm, no test", [SMALL, s.LINEAR], "test = NULL", {"test": None})
case("lm beside glm", [SMALL, s.GAUSSIAN])
case(
    "glm beside lm",
    [s.GAUSSIAN, SMALL],
    known_difference=(
        "R's anova leaves an lm out of a comparison that starts with a glm.",
        f"t <- anova({s.GAUSSIAN[0]}, glm(size ~ x, data = d))",
    ),
)
case("another response", [SMALL, make_model(lm, "log(size) ~ x"), s.LINEAR])
case("other rows", [SMALL, make_model(lm, "size ~ gap")], expected_error="same size of dataset")

FITS = {
    "poisson": s.POISSON,
    "quasipoisson": s.QUASI,
    "weighted trials": s.TRIALS,
    "Gamma": s.GAMMA,
    "known theta": s.KNOWN_THETA,
    "negative binomial": s.NEGBIN,
}
for name, fit in FITS.items():
    case(name, fit)
    for test in ("Rao", "F"):
        case(f"{name}, {test}", fit, f"test = '{test}'", {"test": test})
case("glm, Cp", s.LOGISTIC, "test = 'Cp'", {"test": "Cp"})
case("glm, LRT", s.QUASI, "test = 'LRT'", {"test": "LRT"})
case("glm, no test", s.LOGISTIC, "test = FALSE", {"test": False})
case("glm, dispersion", s.QUASI, "dispersion = 3", {"dispersion": 3})
case("glm without terms", make_glm("count ~ 1", "poisson"))
case(
    "glm without an intercept",
    make_glm("count ~ 0 + x + zone", "poisson"),
    "test = 'Rao'",
    {"test": "Rao"},
)

COUNTS = [make_glm(f"count ~ {terms}", "poisson") for terms in ("x", "x * zone", "x + zone")]
case("several glm", COUNTS)
for test in ("Rao", "F", "Cp"):
    case(f"several glm, {test}", COUNTS, f"test = '{test}'", {"test": test})
case("several quasi glm", [make_glm("count ~ x", "quasipoisson"), s.QUASI])
case("several glm, dispersion", COUNTS, "dispersion = 2.5", {"dispersion": 2.5})

case(
    "several negative binomials",
    [s.NEGBIN, make_model(glm_nb, "count ~ x"), make_model(glm_nb, "count ~ 1")],
)
case(
    "negative binomial beside glm",
    [s.NEGBIN, s.QUASI],
    expected_error="not all objects are of class",
)
PAIR = [s.MULTINOM, make_model(multinom, "stage ~ x")]
case("several multinom, no test", PAIR, "test = 'none'", {"test": "none"})
case(
    "multinom of two classes",
    [make_model(multinom, "net ~ 1"), make_model(multinom, "net ~ x + z")],
)
case("one multinom", s.MULTINOM, expected_error="not implemented for a single")

JOINT = [
    make_model(lm, f"cbind(size, count, u) ~ {terms}") for terms in ("x + zone", "x", "x * zone")
]
for test in ("Pillai", "Wilks", "Hotelling-Lawley", "Roy"):
    case(f"matrix response, {test}", JOINT[0], f"test = '{test}'", {"test": test})
    case(f"several with a matrix response, {test}", JOINT, f"test = '{test}'", {"test": test})
case(
    "two responses, aliased",
    make_model(lm, "cbind(size, u) ~ x + z + s + net"),
    "test = 'W'",
    {"test": "W"},
)
for test in ("Wilks", "Spherical"):
    for name, fits in (("one fit", JOINT[0]), ("several fits", JOINT)):
        case(
            f"repeated measures, {test}, {name}",
            fits,
            f"test = '{test}', X = ~1",
            {"test": test, "x": "~1"},
        )
case(
    "a linear trend",
    JOINT[0],
    "M = ~index, X = ~1, test = 'Sph'",
    {"m": "~index", "x": "~1", "test": "Sph"},
)
case(
    "X outside M",
    JOINT[0],
    "M = ~1, X = ~index",
    {"m": "~1", "x": "~index"},
    expected_error="subspace",
)
case(
    "collinear responses",
    make_model(lm, "cbind(x, z, s) ~ u"),
    expected_error="residuals have rank",
)


suite.add_case(
    "Pillai's trace stays below 1",
    "anova(lm(cbind(y + 1e3, k) ~ x, d))$Pillai",
    lambda d: anova(lm("cbind(y + 1e3, k) ~ x", d))["Pillai"].to_numpy(),
    inputs={
        "d": pd.DataFrame(
            {"x": [0.6, -1.5, 0.9, -3.8], "y": [2.3, 0, -0.7, -3.4], "k": [3, 2, 4, 1]}
        )
    },
)
