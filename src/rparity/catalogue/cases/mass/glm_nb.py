"""Cases for negative binomial regression, its family object and the estimation of `theta`."""

import numpy as np
import pandas as pd

from rparity.catalogue import Suite
from rparity.catalogue._linear_cases import (
    FIT,
    INFLUENCE,
    LIKELIHOOD,
    PRINTED,
    RESIDUALS,
    SUMMARY,
    Check,
    combine_checks,
    make_model_case_adder,
)
from rparity.catalogue._selection_cases import INPUTS
from rparity.mass import glm_nb, negative_binomial, theta_ml
from rparity.stats import glm


def yeast() -> pd.DataFrame:
    """Return synthetic frequencies of the counts 0 to 5."""
    return pd.DataFrame({"cells": np.arange(6.0), "squares": [190.0, 110, 52, 21, 9, 4]})


suite = Suite("MASS::glm.nb", data=(*INPUTS, yeast))
case = make_model_case_adder(suite, glm_nb)

MAIN: Check = (
    "list(coef(f), c(f$theta, f$SE.theta, f$twologlik, f$null.deviance, f$deviance, f$iter))",
    lambda f, d: [
        f.coefficients,
        [f.theta, f.se_theta, f.twologlik, f.null_deviance, f.deviance, f.iter],
    ],
)
INFERENCE: Check = (
    "list(vcov(f), confint(f), predict(f, d[1:3, ], 'response', TRUE)$se.fit)",
    lambda f, d: [f.vcov(), f.confint(), f.predict(d[:3], "response", True).se_fit],
)

case("penguins", "body_mass_g ~ species + sex", "penguins", combine_checks(MAIN, PRINTED))
case("copepods", "round(top) ~ season", "survey", combine_checks(MAIN, PRINTED))
case("centaurea", "round(LL^3) ~ IL + Taxon", "plants", MAIN)
case("every field", "count ~ x * net + zone", "hauls", combine_checks(FIT, SUMMARY, PRINTED))
case(
    "methods",
    "count ~ x + zone",
    "hauls",
    combine_checks(LIKELIHOOD, INFERENCE, INFLUENCE, RESIDUALS),
)
case(
    "an offset and gaps", "count ~ gap + offset(log(volume))", "hauls", combine_checks(FIT, PRINTED)
)
case(
    "aliased",
    "count ~ x + z + s",
    "hauls",
    combine_checks(MAIN, ("vcov(f)", lambda f, d: f.vcov())),
)
case("no intercept", "count ~ 0 + zone", "hauls", MAIN)
case(
    "frequencies",
    "cells ~ 1",
    "yeast",
    combine_checks(FIT, LIKELIHOOD),
    "weights = squares",
    {"weights": "squares"},
)
OPTIONS: dict[str, dict[str, object]] = {
    "weights = w0": {"weights": "w0"},
    "subset = x > -1": {"subset": "x > -1"},
    "init.theta = 5": {"init_theta": 5},
    "link = sqrt": {"link": "sqrt"},
    "mustart = count + 1": {"mustart": "count + 1"},
    "contrasts = list(net = 'contr.sum')": {"contrasts": {"net": "contr.sum"}},
    "control = glm.control(1e-3)": {"control": {"epsilon": 1e-3}},
}
for r, python in OPTIONS.items():
    case(r, "count ~ z + net", "hauls", MAIN, r, python)
IDENTITY = {"link": "identity", "start": [8, 0]}
case("identity link", "count ~ net", "hauls", MAIN, "link = identity, start = c(8, 0)", IDENTITY)
case(
    "limits reached", "count ~ x", "hauls", combine_checks(MAIN, PRINTED), "maxit = 3", {"maxit": 3}
)
case(
    "no overdispersion",
    "volume ~ x",
    "hauls",
    ("list(coef(f), f$th.warn)", lambda f, d: [f.coefficients, f.th_warn]),
)
case("negative counts", "x ~ z", "hauls", expected_error="negative values not allowed")
case("all zero", "I(0 * count) ~ z", "hauls", expected_error="missing value where")

suite.add_case(
    "a known theta",
    "f <- glm(count ~ x + zone, negative.binomial(1.23456), hauls)\nlist(f, summary(f))",
    lambda hauls: [f := glm("count ~ x + zone", negative_binomial(1.23456), hauls), f.summary()],
)
suite.add_case(
    "theta.ml",
    "with(yeast, theta.ml(cells, rep(0.9, 6), weights = squares, limit = 15))",
    lambda yeast: theta_ml(yeast["cells"], [0.9] * 6, weights=yeast["squares"], limit=15),
)
suite.add_case(
    "theta.ml of a fit, cut short",
    "theta.ml(glm(count ~ x, poisson, hauls), limit = 3)",
    lambda hauls: theta_ml(glm("count ~ x", "poisson", hauls), limit=3),
)
