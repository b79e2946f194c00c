"""Cases for random forest prediction, including its consumption of random numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rparity import set_seed
from rparity.base import runif
from rparity.catalogue import KnownDifference, Suite
from rparity.randomforest import random_forest


def gaps() -> pd.DataFrame:
    """Return new rows for a fit to `dozen`, with one incomplete row and reordered levels."""
    return pd.DataFrame(
        {
            "z": [2.0, np.nan, 7.5, 4.0],
            "b": pd.Categorical(list("uvwv"), categories=list("wvu")),
            "x": [1.5, 4.0, 9.0, 20.0],
        },
        index=list("ABCD"),
    )


def words() -> pd.DataFrame:
    """Return a string predictor `s` and a response `y` that is "yes" only where `s` is "c"."""
    return pd.DataFrame(
        {"s": np.repeat(list("abc"), 8), "y": pd.Categorical(np.repeat(["no", "no", "yes"], 8))}
    )


suite = Suite("randomForest::predict.randomForest", data=[gaps, words])


def _add_case(name: str, response: str, r: str, python: Callable[..., Any], **options: Any) -> None:
    """Add a case that fits a four-tree forest and calls `python(fit, dozen, gaps)`."""
    formula = f"{response} ~ x + z + b"
    suite.add_case(
        name,
        f"fit <- randomForest({formula}, dozen, ntree = 4)\n{r}",
        lambda dozen, gaps: python(random_forest(formula, dozen, ntree=4), dozen, gaps),
        **options,
    )


for _response, _kind in (("a", "classes"), ("y", "numbers")):
    _add_case(
        f"RF-2 {_kind} out of bag, and resubstituted",
        _response,
        "list(predict(fit), predict(fit, dozen))",
        lambda fit, dozen, _: [fit.predict(), fit.predict(dozen)],
    )
    _add_case(
        f"{_kind} of every tree",
        _response,
        "predict(fit, dozen, predict.all = TRUE)",
        lambda fit, dozen, _: fit.predict(dozen, predict_all=True),
    )
    _add_case(
        f"{_kind} with proximity",
        _response,
        "predict(fit, dozen, predict.all = TRUE, proximity = TRUE)",
        lambda fit, dozen, _: fit.predict(dozen, predict_all=True, proximity=True),
    )
    _add_case(
        f"{_kind} with nodes",
        _response,
        "predict(fit, dozen, nodes = TRUE)",
        lambda fit, dozen, _: fit.predict(dozen, nodes=True),
    )
    _add_case(
        f"{_kind} of incomplete rows",
        _response,
        "unname(predict(fit, gaps))",
        lambda fit, _, gaps: fit.predict(gaps),
    )
_add_case(
    "shares and counts of votes",
    "a",
    """list(predict(fit, gaps, "prob"), predict(fit, gaps, "vote"),
     predict(fit, gaps, "vote", norm.votes = FALSE), predict(fit, type = "prob"))""",
    lambda fit, _, gaps: [
        fit.predict(gaps, "prob"),
        fit.predict(gaps, "vote"),
        fit.predict(gaps, "vote", norm_votes=False),
        fit.predict(type="prob"),
    ],
)
_add_case(
    "a cutoff",
    "a",
    "predict(fit, dozen, cutoff = c(q = 0.1, p = 0.9))",
    lambda fit, dozen, _: fit.predict(dozen, cutoff={"q": 0.1, "p": 0.9}),
)
_add_case(
    "proximity that was not kept",
    "a",
    "predict(fit, proximity = TRUE)",
    lambda fit, _, __: fit.predict(proximity=True),
)
_add_case(
    "shares of a regression",
    "y",
    'predict(fit, dozen, "prob")',
    lambda fit, dozen, _: fit.predict(dozen, "prob"),
    expected_error="not meaningful for regression",
)


def _predict_repeatedly(fit: Any, dozen: pd.DataFrame, _: Any) -> list[Any]:
    def predict_three_times() -> list[Any]:
        return [fit.predict(dozen) for _ in range(3)]

    results = [predict_three_times(), runif(1), predict_three_times()]
    for _ in range(2):
        set_seed(5)
        results.append(predict_three_times())
    return results


_add_case(
    "RF-2 tied votes run on from each other, and leave the stream where it was",
    "a",
    """thrice <- function() lapply(1:3, function(i) predict(fit, dozen))
list(thrice(), runif(1), thrice(), {set.seed(5); thrice()}, {set.seed(5); thrice()})""",
    _predict_repeatedly,
)
_add_case(
    "RF-1 fewer levels",
    "a",
    'predict(fit, data.frame(b = factor("v"), x = 1, z = 1))',
    lambda fit, _, __: fit.predict({"b": pd.Categorical(["v"]), "x": [1], "z": [1]}),
    expected_error="Type of predictors",
)
_add_case(
    "RF-1 a new level",
    "a",
    'predict(fit, data.frame(b = factor("new"), x = 1, z = 1))',
    lambda fit, _, __: fit.predict({"b": pd.Categorical(["new"]), "x": [1], "z": [1]}),
    expected_error="New factor levels",
)

suite.add_case(
    "na.exclude pads what is out of bag",
    """
    fit <- randomForest(b ~ x + z, rbind(dozen[names(gaps)], gaps, make.row.names = FALSE),
                        ntree = 9, na.action = na.exclude)
    list(predict(fit), predict(fit, type = "prob"))
    """,
    lambda dozen, gaps: [
        (
            fit := random_forest(
                "b ~ x + z",
                pd.concat([dozen, gaps], ignore_index=True).astype({"b": dozen["b"].dtype}),
                ntree=9,
                na_action="na.exclude",
            )
        ).predict(),
        fit.predict(type="prob"),
    ],
)
suite.add_case(
    "copepods, with the columns reversed, and one row as a vector",
    """
    fit <- randomForest(copepods[-(1:5), ], stations$season[-(1:5)])
    list(predict(fit, rev(copepods[1:5, ]), "prob"), predict(fit, unlist(copepods[1, ])))
    """,
    lambda copepods, stations: [
        (fit := random_forest(copepods[5:], stations["season"][5:])).predict(
            copepods.iloc[:5, ::-1], "prob"
        ),
        fit.predict(copepods.iloc[0].to_numpy()),
    ],
)
suite.add_case(
    "penguin mass, corrected for bias",
    """
    fit <- randomForest(body_mass_g ~ ., birds, ntree = 50, corr.bias = TRUE)
    predict(fit, penguins[1:20, ])
    """,
    lambda birds, penguins: random_forest(
        "body_mass_g ~ .", birds, ntree=50, corr_bias=True
    ).predict(penguins[:20]),
)
suite.add_case(
    "missing values without a formula",
    'predict(randomForest(dozen[c("x", "z")], dozen$a, ntree = 3), gaps)',
    lambda dozen, gaps: random_forest(dozen[["x", "z"]], dozen["a"], ntree=3).predict(gaps),
    expected_error="missing values in newdata",
)

_FIT_WORDS = "fit <- randomForest(y ~ s, words, ntree = 25)\n"
_NEWDATA_ROW_DEPENDENCE = (
    "R codes a predictor from each data set on its own, so that a row's prediction depends on "
    "the other rows. Values are matched to the training data's by name."
)
suite.add_case(
    "RF-3 text with all its values",
    _FIT_WORDS + "list(fit, predict(fit, words))",
    lambda words: [fit := random_forest("y ~ s", words, ntree=25), fit.predict(words)],
)
suite.add_case(
    "RF-3 text alone",
    _FIT_WORDS + 'predict(fit, data.frame(s = "c"))',
    lambda words: random_forest("y ~ s", words, ntree=25).predict({"s": ["c"]}),
    known_difference=KnownDifference(
        reason=_NEWDATA_ROW_DEPENDENCE, instead=_FIT_WORDS + "unname(predict(fit, words)[24])"
    ),
)
suite.add_case(
    "RF-3 text that was never seen",
    _FIT_WORDS + 'predict(fit, data.frame(s = "d"))',
    lambda words: random_forest("y ~ s", words, ntree=25).predict({"s": ["d"]}),
    known_difference=KnownDifference(reason=_NEWDATA_ROW_DEPENDENCE, refuses="'d' in 's'"),
)


def _add_levels_case(name: str, ordered: bool, levels: str) -> None:
    def encode_levels(words: pd.DataFrame, order: str) -> pd.DataFrame:
        return words.assign(s=pd.Categorical(words["s"], list(order), ordered))

    fit = (
        f"coded <- function(order) transform(words, s = factor(s, strsplit(order, '')[[1]], "
        f"ordered = {str(ordered).upper()}))\n"
        "fit <- randomForest(y ~ s, coded('abc'), ntree = 25)\n"
    )
    suite.add_case(
        name,
        fit + f"predict(fit, coded('{levels}'))",
        lambda words: random_forest("y ~ s", encode_levels(words, "abc"), ntree=25).predict(
            encode_levels(words, levels)
        ),
        known_difference=KnownDifference(
            reason=_NEWDATA_ROW_DEPENDENCE, instead=fit + "predict(fit, coded('abc'))"
        ),
    )


_add_levels_case("RF-3 a factor whose levels are rotated", False, "bca")
_add_levels_case("RF-3 an ordered factor with other levels", True, "cba")
