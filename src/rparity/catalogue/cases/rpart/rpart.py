"""Cases for fitting and cross-validating `rpart` trees."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.catalogue import KnownDifference, Suite
from rparity.catalogue.cases.rpart._inputs import levelled, lopsided, survey, twins
from rparity.catalogue.data import copepods, noise, stations
from rparity.rpart import rpart, rpart_control

_PREDICTORS = "u + v + soil + grade + wet"


def habitat() -> pd.DataFrame:
    """Return 12 taxa and the station variables; candidate splits outnumber rows, so gains tie."""
    return copepods().iloc[:, :12].join(stations().drop(columns="season"))


def crowd() -> pd.DataFrame:
    """Return 2000 rows, enough for blockwise bounds on splits and for multithreaded folds."""
    x = noise(32, 2000, 7, decimals=1)
    table = pd.DataFrame(x[:, :6], columns=list("abcdef"))
    size = np.round(x[:, 0] + x[:, 1] * x[:, 2] + x[:, 6], 1)
    classes = pd.Categorical.from_codes(np.digitize(size, [-1, 0, 1]), list("pqrs"))
    return table.assign(b=table["b"].mask(table.index % 9 == 0), size=size, kind=classes)


suite = Suite("rpart::rpart", data=[survey, twins, lopsided, levelled, habitat, crowd])


def _add_survey_case(
    name: str, response: str, r: str = "", expected_error: str = "", **options: Any
) -> None:
    formula = response if "~" in response else f"{response} ~ {_PREDICTORS}"
    suite.add_case(
        name,
        f"rpart({formula}, survey{', ' + r if r else ''})",
        lambda survey: rpart(formula, survey, **options),
        expected_error=expected_error,
    )


suite.add_case(
    "penguin species",
    "rpart(species ~ ., penguins)",
    lambda penguins: rpart("species ~ .", penguins),
)
suite.add_case(
    "penguin mass",
    "rpart(body_mass_g ~ ., penguins, y = FALSE)",
    lambda penguins: rpart("body_mass_g ~ .", penguins, y=False),
)
suite.add_case(
    "centaurea taxa",
    "rpart(Taxon ~ ., plants, minsplit = 8)",
    lambda plants: rpart("Taxon ~ .", plants, minsplit=8),
)
suite.add_case(
    "copepod seasons",
    "group <- stations$season; rpart(group ~ ., habitat, control = rpart.control(minsplit = 5))",
    lambda habitat, stations: rpart(
        "group ~ .", habitat, control=rpart_control(minsplit=5), env={"group": stations["season"]}
    ),
)
suite.add_case(
    "copepod seasons without a fold",
    "group <- stations$season; i <- c(2, 15, 30); rpart(group[-i] ~ ., habitat[-i, ])",
    lambda habitat, stations: rpart(
        "group[-i] ~ .",
        habitat.drop(habitat.index[[1, 14, 29]]),
        env={"group": stations["season"], "i": [1, 14, 29]},
    ),
)

for _response in ("size", "kind", "sick"):
    _add_survey_case(f"{_response} by default", _response)
    _add_survey_case(
        f"{_response} with weights", _response, "weights = w, minsplit = 8", weights="w", minsplit=8
    )
for _name, _value in (
    ("minbucket", 2),
    ("cp", 0.2),
    ("maxcompete", 0),
    ("maxcompete", 1),
    ("maxcompete", -1),
    ("maxsurrogate", 0),
    ("maxsurrogate", 2),
    ("usesurrogate", 0),
    ("usesurrogate", 1),
    ("surrogatestyle", 1),
    ("maxdepth", 1),
    ("xval", 0),
    ("xval", 1),
    ("xval", 100),
):
    _options: dict[str, Any] = {_name: _value}
    _add_survey_case(f"{_name} = {_value}", "size", f"{_name} = {_value}", **_options)

_add_survey_case("a full tree", "kind", "minsplit = 1, cp = 0", minsplit=1, cp=0)
_add_survey_case(
    "information", "kind", 'parms = list(split = "information")', parms={"split": "information"}
)
_add_survey_case(
    "priors", "sick", "parms = list(prior = c(.65, .35))", parms={"prior": [0.65, 0.35]}
)
_add_survey_case(
    "a loss matrix",
    "kind",
    "parms = list(loss = rbind(c(0, 1, 4), c(2, 0, 1), c(1, 3, 0)))",
    parms={"loss": [[0, 1, 4], [2, 0, 1], [1, 3, 0]]},
)
_add_survey_case("costs", "size", "cost = c(9, 1, 2, 0.5, 1)", cost=[9, 1, 2, 0.5, 1])
_add_survey_case("a subset", "kind", "subset = size > 8", subset="size > 8")
_add_survey_case("incomplete rows omitted", "size", "na.action = na.omit", na_action="na.omit")
_add_survey_case("inputs kept", "size ~ u + soil", "model = TRUE, x = TRUE", model=True, x=True)
_add_survey_case("an offset", "size ~ soil + grade + offset(w)")
_add_survey_case("a matrix and expressions", "log(size) ~ cbind(u, v) + I(w > 1) + I(1 / v)")
_add_survey_case("text", "as.character(kind) ~ as.character(soil) + u")
_add_survey_case("numbers as classes", "v ~ u + size", 'method = "class"', method="class")
_add_survey_case("a removed variable", "size ~ . - u")
_add_survey_case("no intercept costs the first predictor", "size ~ u + v - 1")
suite.add_case(
    "a setting beside control",
    "rpart(y ~ x, dozen, cp = 0, control = list(minsplit = 2))$cptable",
    lambda dozen: rpart("y ~ x", dozen, cp=0, control={"minsplit": 2}).cptable,
    known_difference=KnownDifference(
        reason="R ignores a setting that is given beside 'control'.", refuses="'cp' is given beside"
    ),
)
_add_survey_case("folds of all rows", "size ~ u", "xval = rep(1:4, 15)", xval=[1, 2, 3, 4] * 15)
_add_survey_case("too few folds", "size", "xval = 1:7", "Wrong length for 'xval'", xval=range(1, 8))
_add_survey_case("too few costs", "size", "cost = 1:2", "wrong length", cost=[1, 2])
_add_survey_case("negative weights", "size", "weights = w - 1", "negative weights", weights="w - 1")
_add_survey_case("an offset for classes", "kind ~ u + offset(w)", expected_error="No offset")
_add_survey_case(
    "priors beyond 1", "sick", "parms = list(prior = c(1, 1))", "sum to 1", parms={"prior": [1, 1]}
)

for _formula, _split in (
    ("size ~ . - kind", "gini"),
    ("kind ~ . - size", "gini"),
    ("kind ~ . - size", "information"),
):
    suite.add_case(
        f"2,000 rows, {_formula}, {_split}",
        f'fit <- rpart({_formula}, crowd, parms = list(split = "{_split}"))\n'
        'fit[c("frame", "splits", "cptable")]',
        lambda crowd, formula=_formula, split=_split: {
            name: getattr(fit, name)
            for fit in [rpart(formula, crowd, parms={"split": split})]
            for name in ("frame", "splits", "cptable")
        },
    )

suite.add_case(
    "RP-1 nineteen rows never split",
    "rpart(y ~ u, twins[1:19, ])",
    lambda twins: rpart("y ~ u", twins[:19]),
)
_add_survey_case("RP-1 a logical response is a regression", "wet ~ u + v")
_add_survey_case(
    "RP-1 interactions", "size ~ u * v", expected_error="cannot handle interaction terms"
)
for _cp in (0, -1):
    suite.add_case(
        f"RP-2 a split that mends no error at cp = {_cp}",
        f"rpart(factor(u %in% c(12, 15, 18)) ~ u, twins, cp = {_cp}, minbucket = 5, xval = 0)",
        lambda twins, cp=_cp: rpart(
            "factor(u %in% c(12, 15, 18)) ~ u", twins, cp=cp, minbucket=5, xval=0
        ),
    )
suite.add_case(
    "RP-3 the first variable wins, and its copy is as important",
    "rpart(y ~ v + u, twins)",
    lambda twins: rpart("y ~ v + u", twins),
)
suite.add_case(
    "RP-3 the lowest cut wins",
    "rpart(factor(u > 7 & u < 14) ~ u, twins, maxdepth = 1, cp = -1)",
    lambda twins: rpart("factor(u > 7 & u < 14) ~ u", twins, maxdepth=1, cp=-1),
)
suite.add_case(
    "RP-4 only a missing response or wholly missing predictors drop a row",
    "rpart(ifelse(w > 2, NA, size) ~ u + grade, survey)",
    lambda survey: rpart("ifelse(w > 2, NA, size) ~ u + grade", survey),
)
for _seed in (2, 3):
    suite.add_case(
        f"RP-5 xerror under seed {_seed}",
        "rpart(species ~ ., birds)$cptable",
        lambda birds: rpart("species ~ .", birds).cptable,
        seed=_seed,
    )
suite.add_case(
    "RP-6 a level that never occurs",
    "rpart(y ~ f, levelled)",
    lambda levelled: rpart("y ~ f", levelled),
)
suite.add_case(
    "RP-6 an ordered factor splits along its order",
    "rpart(y ~ ordered(f), levelled, maxdepth = 1)",
    lambda levelled: rpart("y ~ ordered(f)", levelled, maxdepth=1),
)
suite.add_case(
    "RP-6 one class",
    "rpart(y ~ u, twins[1:10, ])",
    lambda twins: rpart("y ~ u", twins[:10]),
    expected_error="number of rows of matrices must match",
)
suite.add_case(
    "RP-6 only the second class",
    "rpart(y ~ u, twins[11:20, ])",
    lambda twins: rpart("y ~ u", twins[10:]),
)
suite.add_case(
    "RNG-4 a tree without a split still draws its folds",
    "rpart(y ~ u, twins, minsplit = 50)$cptable",
    lambda twins: rpart("y ~ u", twins, minsplit=50).cptable,
)
