"""Analysis of variance."""

from rparity.catalogue import Suite, get_printed_lines
from rparity.catalogue._linear_cases import (
    BROOM,
    FIT,
    INPUTS,
    PRINTED,
    Check,
    combine_checks,
    make_model_case_adder,
)
from rparity.stats import Lm, aov

suite = Suite("stats::aov", data=INPUTS)
case = make_model_case_adder(suite, aov)

TABLE: Check = ("summary(f)[[1]]", lambda f, d: f.summary())
MAIN = combine_checks(TABLE, PRINTED, BROOM)

case("penguins", "body_mass_g ~ species * sex + island", "penguins", MAIN)
case("copepods", "top ~ season", "survey", MAIN)
case("centaurea", "LL ~ IL + Taxon", "plants", MAIN)
# Use `log(y)`: with `y`, one sum of squares is 0.035, so its printed rounding depends on the least
# significant bit.
case(
    "balanced",
    "log(y) ~ a * b",
    "dozen",
    MAIN,
    "contrasts = list(a = 'contr.sum', b = 'contr.helmert')",
    {"contrasts": {"a": "contr.sum", "b": "contr.helmert"}},
)
case(
    "weights",
    "y ~ z + text",
    "awkward",
    combine_checks(FIT, TABLE, PRINTED),
    "weights = w0",
    {"weights": "w0"},
)
case("no intercept", "y ~ 0 + b + z", "dozen", combine_checks(TABLE, PRINTED))
case("intercept alone", "y ~ 1", "dozen", combine_checks(TABLE, PRINTED))
case(
    "aliased, as a linear model",
    "y ~ x + z + s + a",
    "awkward",
    combine_checks(
        MAIN,
        ("summary(f, intercept = TRUE)[[1]]", lambda f, d: f.summary(intercept=True)),
        ("list(summary.lm(f), vcov(f))", lambda f, d: [Lm.summary(f), f.vcov()]),
    ),
)
case(
    "matrix response",
    "cbind(y, z) ~ b + x",
    "dozen",
    combine_checks(("unclass(summary(f))", lambda f, d: f.summary()), PRINTED),
)
case("tall", "e ~ factor(u %% 3) * factor(v > 0)", "tall", TABLE)
case(
    "split by contrasts",
    "body_mass_g ~ species * ordered(year)",
    "birds",
    (
        """lapply(list(
        summary(f, FALSE, list(species = list(C = 1, G = 2), "ordered(year)" = list(L = 1, Q = 2))),
        summary(f, split = list("species:ordered(year)" = list(1, 2:4))),
        summary(f, split = list("ordered(year)" = list(linear = 1, all = 1:2))),
        summary(f, TRUE, list(species = list(second = 2)), FALSE, FALSE)
        ), function(s) list(as.matrix(s[[1]]), printed(s)))""",
        lambda f, d: [
            [table, get_printed_lines(table)]
            for table in (
                f.summary(split={"species": {"C": 1, "G": 2}, "ordered(year)": {"L": 1, "Q": 2}}),
                f.summary(split={"species:ordered(year)": [1, [2, 3, 4]]}),
                f.summary(split={"ordered(year)": {"linear": 1, "all": [1, 2]}}),
                f.summary(True, {"species": {"second": 2}}, False, False),
            )
        ],
    ),
)
case("TEST-3 a before b", "y ~ a + b", "dozen", MAIN, "subset = x > 1", {"subset": "x > 1"})
case("TEST-3 b before a", "y ~ b + a", "dozen", MAIN, "subset = x > 1", {"subset": "x > 1"})
case("TEST-3 a numeric group is a slope", "y ~ as.numeric(b)", "dozen", TABLE)
case("TEST-3 saturated", "y ~ factor(x)", "dozen", combine_checks(TABLE, PRINTED))
