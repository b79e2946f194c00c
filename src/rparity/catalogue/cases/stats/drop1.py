"""Single term deletions."""

from rparity.catalogue import _selection_cases as s
from rparity.stats import drop1, glm, lm, step

suite = s.make_selection_suite("stats::drop1")
case = s.make_generic_case_adder(suite, drop1, s.TABLE)

case("penguins", s.BIRDS, "test = 'F'", {"test": "F"}, "penguins")
case("copepods", s.SURVEY, "test = 'Chisq'", {"test": "Chisq"}, "survey")
case("centaurea", s.PLANTS, data="plants")
case("lm, chi-squared", s.LINEAR, "test = 'Chisq', k = 3", {"test": "Chisq", "k": 3})
case("lm, Cp", s.LINEAR, "scale = 1.2, test = 'Chisq'", {"scale": 1.2, "test": "Chisq"})
case("zero weights and an offset", s.WEIGHTED, "test = 'F'", {"test": "F"})
case("aliased", s.ALIASED, "test = 'F'", {"test": "F"})
case("aliased columns kept out", s.ALIASED, "all.cols = FALSE", {"all_cols": False})
case("margins too", s.LINEAR, "~ .", {"scope": "~ ."})
case("labels", s.LINEAR, "c('z', 'x')", {"scope": ["z", "x"]})
case("a stray term", s.LINEAR, "~ volume", {"scope": "~ volume"}, expected_error="not a subset")
case("no terms", s.make_model(lm, "size ~ 1"))
case("the last column", s.make_model(lm, "size ~ 0 + x"))
case("tall", s.TALL, "test = 'F'", {"test": "F"}, "tall")
FITS = {
    "poisson": s.POISSON,
    "quasipoisson": s.QUASI,
    "gaussian": s.GAUSSIAN,
    "weighted trials": s.TRIALS,
    "negative binomial": s.NEGBIN,
}
for name, fit in FITS.items():
    for test in ("LRT", "Rao", "F"):
        case(f"{name}, {test}", fit, f"test = '{test}'", {"test": test})
case("glm with a scale", s.GAMMA, "scale = 0.1, test = 'Chisq'", {"scale": 0.1, "test": "Chisq"})
case("multinom, sorted", s.MULTINOM, "sorted = TRUE", {"sorted": True})


suite.add_case(
    "an aliased term explains exactly nothing",
    "drop1(lm(k ~ x + z + I(0 * z), dozen), ~ I(0 * z))",
    lambda dozen: drop1(lm("k ~ x + z + I(0 * z)", dozen), "~ I(0 * z)"),
)


suite.add_case(
    "dropping it changes no deviance",
    "step(glm(k ~ I(0 * z) + x, binomial, dozen), trace = 0, k = 0)$anova",
    lambda dozen: step(glm("k ~ I(0 * z) + x", "binomial", dozen), k=0).anova,
)


suite.add_case(
    "an F test without residual freedom warns",
    'drop1(glm(k ~ x, binomial, dozen[2:3, ]), test = "F")$Df',
    lambda dozen: drop1(glm("k ~ x", "binomial", dozen[1:3]), test="F")["Df"].to_numpy(),
)
