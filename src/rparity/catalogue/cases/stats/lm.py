"""Linear models and their methods."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.catalogue import Suite, get_printed_lines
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
from rparity.stats import aic, bic, lm

suite = Suite("stats::lm", data=INPUTS)
case = make_model_case_adder(suite, lm)

INTERVALS: Check = ("list(vcov(f), confint(f))", lambda f, d: [f.vcov(), f.confint()])
PREDICTED: Check = (
    "predict(f, d[1:5, ], se.fit = TRUE, interval = 'confidence')",
    lambda f, d: f.predict(d[:5], se_fit=True, interval="confidence"),
)
SUMMARIES: Check = ("unclass(summary(f))", lambda f, d: f.summary())
COEFFICIENTS: Check = ("coef(f)", lambda f, d: f.coefficients)
WHOLE = combine_checks(
    FIT, SUMMARY, PRINTED, INTERVALS, LIKELIHOOD, INFLUENCE, RESIDUALS, PREDICTED
)
MAIN = combine_checks(FIT, SUMMARY, PRINTED, BROOM)

case("penguins", "body_mass_g ~ species * sex + bill_length_mm", "birds", MAIN)
case(
    "penguins with gaps",
    "log(body_mass_g) ~ .",
    "penguins",
    combine_checks(PRINTED, BROOM, INTERVALS, PREDICTED),
)
case("copepods", "top ~ season + richness", "survey", MAIN)
case("centaurea", "LL ~ . - Taxon", "plants", combine_checks(PRINTED, BROOM, INFLUENCE))
case("numbers and factors", "y ~ x + b", "awkward", WHOLE)
case("weights", "y ~ x + text", "awkward", WHOLE, "weights = w", {"weights": "w"})
case("offsets", "y ~ x + offset(z / 9)", "awkward", WHOLE, "offset = k", {"offset": "k"})
case("intercept alone", "y ~ 1", "dozen", combine_checks(MAIN, INFLUENCE))
case("empty", "y ~ 0 + offset(x)", "dozen", combine_checks(FIT, SUMMARY, PRINTED, LIKELIHOOD))
case("logical response", "x > 4 ~ z", "dozen", MAIN)
case(
    "subset",
    "y ~ x + b",
    "dozen",
    combine_checks(FIT, SUMMARY),
    "subset = x > 5",
    {"subset": "x > 5"},
)
case(
    "saturated",
    "y ~ x + z",
    "dozen",
    combine_checks(MAIN, INFLUENCE),
    "subset = 1:3",
    {"subset": [0, 1, 2]},
)
case("more columns than rows", "y ~ x * z", "dozen", FIT, "subset = 2:4", {"subset": [1, 2, 3]})
case("a leverage of one", "y ~ z + I(x == 5)", "dozen", INFLUENCE)
case(
    "contrasts",
    "y ~ z + b + ordered(text)",
    "awkward",
    combine_checks(MAIN, PREDICTED),
    "contrasts = list(b = 'contr.sum')",
    {"contrasts": {"b": "contr.sum"}},
)
case("x and y", "y ~ z + a", "dozen", FIT, "x = TRUE, y = TRUE", {"x": True, "y": True})
case("tol", "y ~ x + near", "awkward", ("f$rank", lambda f, d: f.rank), "tol = 1e-9", {"tol": 1e-9})
case(
    "correlation",
    "y ~ x + z + a",
    "dozen",
    (
        "{s <- summary(f, correlation = TRUE); list(s, printed(s))}",
        lambda f, d: [s := f.summary(correlation=True), get_printed_lines(s)],
    ),
)
case(
    "options of the methods",
    "y ~ x + z",
    "dozen",
    (
        """list(confint(f, c("z", "x"), 0.999), confint.default(f, 2, 0.9), model.matrix(f),
        broom::tidy(f, TRUE, 0.8, TRUE), c(logLik(f, REML = TRUE)), printed(logLik(f)),
        rstandard(f, type = "predictive"), AIC(f, k = 3))""",
        lambda f, d: [
            f.confint(["z", "x"], 0.999),
            f.confint_default(1, 0.9),
            f.model_matrix(),
            f.tidy(True, 0.8, True),
            f.log_lik(reml=True),
            get_printed_lines(f.log_lik()),
            f.rstandard("predictive"),
            aic(f, k=3),
        ],
    ),
)
suite.add_case(
    "criteria of several models",
    """f <- lm(y ~ x, awkward); g <- lm(y ~ x + gap, awkward)
    data.frame(AIC(f, g), BIC = BIC(f, g)$BIC, row.names = NULL)""",
    lambda awkward: aic(*(fits := [lm(f, awkward) for f in ("y ~ x", "y ~ x + gap")])).assign(
        BIC=bic(*fits)["BIC"]
    ),
)


def _add_prediction_cases(
    name: str, r: str, formula: str = "y ~ x + b", rows: int = 4, **python: Any
) -> None:
    """Add unweighted and weighted `predict` cases on the first `rows` rows, or on no new data."""
    code = f"predict(f, {f'd[1:{rows}, ], ' if rows else ''}{r})"
    check: Check = (code, lambda f, d: f.predict(d[:rows] if rows else None, **python))
    case(f"predict {name}", formula, "awkward", check)
    case(f"predict {name}, weighted", formula, "awkward", check, "weights = w", {"weights": "w"})


_add_prediction_cases(
    "new rows", "interval = 'prediction', level = 0.9", interval="prediction", level=0.9
)
_add_prediction_cases(
    "own rows", "interval = 'pred', se.fit = TRUE", rows=0, interval="pred", se_fit=True
)
_add_prediction_cases("variance", "interval = 'p', pred.var = 2", interval="p", pred_var=2)
_add_prediction_cases("weights", "interval = 'p', weights = ~ n^2", interval="p", weights="~ n^2")
_add_prediction_cases("scale", "TRUE, 2, 7, 'c'", se_fit=True, scale=2, df=7, interval="c")
_add_prediction_cases(
    "terms", "type = 'terms', interval = 'c'", "y ~ x * b", type="terms", interval="c"
)
_add_prediction_cases(
    "one term", "TRUE, type = 't', terms = 'b'", "y ~ 0 + x + b", se_fit=True, type="t", terms="b"
)
_add_prediction_cases("without gaps", "na.action = na.omit", "y ~ gap", na_action="na.omit")
case(
    "the terms' constant",
    "y ~ x + z + s",
    "awkward",
    (
        "{p <- predict(f, type = 'terms'); list(p, attr(p, 'constant'))}",
        lambda f, d: [p := f.predict(type="terms"), p.attrs["constant"]],
    ),
)

case("FAC-3 gaps change the reference level", "late ~ b", "awkward", MAIN)
case(
    "FAC-3 one level",
    "y ~ b",
    "dozen",
    FIT,
    "subset = x < 5",
    {"subset": "x < 5"},
    expected_error="2 or",
)
case("MM-5 a subtracted variable drops rows", "y ~ x + gap - gap", "awkward", FIT)
case(
    "MM-5 exclude pads",
    "y ~ x + gap",
    "awkward",
    combine_checks(WHOLE, ("predict(f, se.fit = TRUE)", lambda f, d: f.predict(se_fit=True))),
    "na.action = na.exclude",
    {"na_action": "na.exclude"},
)
case("MM-5 NaN drops a row", "y ~ log(x - 1.5)", "dozen", COEFFICIENTS)
case("MM-5 -Inf stops", "y ~ log(x - 1)", "dozen", expected_error="NA/NaN/Inf in 'x'")
case("MM-5 -Inf in the response", "log(k) ~ x", "dozen", expected_error="NA/NaN/Inf in 'y'")
case("MM-6 scale and poly remember", "y ~ scale(x) + poly(z, 2)", "dozen", PREDICTED)
case("MM-6 a mean is recomputed", "y ~ I(x - mean(x))", "dozen", PREDICTED)
case(
    "MM-6 new level",
    "y ~ b",
    "dozen",
    ("predict(f, data.frame(b = 'new'))", lambda f, d: f.predict({"b": ["new"]})),
    expected_error="new level",
)
case(
    "LM-1 the later column is aliased", "y ~ s + z + x + a", "awkward", combine_checks(WHOLE, BROOM)
)
case(
    "LM-1 refused",
    "y ~ x + z + s",
    "awkward",
    FIT,
    "singular.ok = FALSE",
    {"singular_ok": False},
    expected_error="singular fit",
)


def _add_nonestimable_case(policy: str) -> None:
    new = pd.DataFrame({"x": [1, 1], "z": [1, 1], "s": [2, 9]})
    code = f"predict(f, data.frame(x = 1, z = 1, s = c(2, 9)), rankdeficient = '{policy}')"
    check: Check = (code, lambda f, d: f.predict(new, rankdeficient=policy))
    case(f"LM-1 not estimable, {policy}", "y ~ x + z + s", "awkward", check)


for _policy in ("warnif", "simple", "non-estim", "NA", "NAwarn"):
    _add_nonestimable_case(_policy)

case("LM-2 tolerance 1e-7", "y ~ x + near", "awkward", COEFFICIENTS)
case("LM-2 relative to each column", "y ~ I(x + 1e9) + I(x * 1e-12)", "dozen", PRINTED)
case("LM-3 zero weights", "y ~ x", "awkward", WHOLE, "weights = w0", {"weights": "w0"})
case(
    "LM-3 negative weights",
    "y ~ x",
    "awkward",
    FIT,
    "weights = w - 2",
    {"weights": "w - 2"},
    expected_error="negative weights",
)
case("LM-4 no intercept", "y ~ 0 + b + z", "dozen", combine_checks(SUMMARY, LIKELIHOOD, PRINTED))
case(
    "LM-4 perfect fit",
    "I(2 * x) ~ x",
    "dozen",
    ("summary(f)$r.squared", lambda f, d: f.summary().r_squared),
)
case(
    "LM-4 matrix response",
    "cbind(y, n) ~ x + z + s",
    "awkward",
    combine_checks(
        FIT,
        SUMMARIES,
        INTERVALS,
        INFLUENCE,
        ("broom::tidy(f)", lambda f, d: f.tidy()),
        ("printed(f)", lambda f, d: get_printed_lines(f)),
        ("predict(f, d[1:3, ])", lambda f, d: f.predict(d[:3])),
        ("deviance(f)", lambda f, d: f.deviance),
    ),
)
case(
    "matrix response without names",
    "cbind(log(y), sqrt(n)) ~ x + gap",
    "awkward",
    combine_checks(FIT, SUMMARIES, ("printed(f)", lambda f, d: get_printed_lines(f))),
    "weights = w0",
    {"weights": "w0"},
)
suite.add_case(
    "a matrix from outside the data",
    "lm(dozen$y ~ m)",
    lambda dozen, m: lm("y ~ m", dozen, env={"m": m}),
    inputs={"m": np.array([[n % 5, n * n % 7] for n in range(12)], float)},
)

TALL: Check = combine_checks(
    ("coef(summary(f))[, 1:3]", lambda f, d: f.summary().coefficients.iloc[:, :3]),
    ("vcov(f)", lambda f, d: f.vcov()),
    ("head(cooks.distance(f))", lambda f, d: f.cooks_distance()[:6]),
    LIKELIHOOD,
)
case("tall", "I(e + u) ~ u * v", "tall", TALL, "weights = abs(v)", {"weights": "abs(v)"})
case("tall and badly scaled", "e ~ I(u + 5000) + v", "tall", TALL)
case("tall and aliased", "e ~ u + v + I(u - v) + I(u^2)", "tall", TALL)


suite.add_case(
    "the row leaves the likelihood and the deviance",
    "fit <- lm(y ~ log(w), d, weights = w); c(logLik(fit), deviance(fit))",
    lambda d: [(fit := lm("y ~ log(w)", d, weights="w")).log_lik(), fit.deviance],
    inputs={"d": pd.DataFrame({"y": [-0.9, -0.3, 1, 3], "w": [0.0, 3, 1, 2]})},
)


suite.add_case(
    "the row leaves the influence measures",
    "rstudent(lm(y ~ log(w), d, weights = w))",
    lambda d: lm("y ~ log(w)", d, weights="w").rstudent(),
    inputs={"d": pd.DataFrame({"y": [-0.9, -0.3, 1, 3, 0.2], "w": [0.0, 3, 1, 2, 5]})},
)
