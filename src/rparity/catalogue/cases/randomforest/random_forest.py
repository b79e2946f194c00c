"""Cases for fitting random forests, which are small because every node is compared."""

from typing import Any

import numpy as np
import pandas as pd

from rparity._registry.ports import to_python_name
from rparity.catalogue import Suite, get_printed_lines
from rparity.catalogue.data import noise
from rparity.randomforest import get_tree, importance, random_forest, treesize


def tied() -> pd.DataFrame:
    """Return 49 rows with many tied values and with factors of 4 and 12 levels.

    One class has 16 of the 49 rows, so rounding error makes its weight differ from 1.
    """
    values = noise(5, 49, 5, decimals=0)
    rows = np.arange(49)
    return pd.DataFrame(
        {
            "u": values[:, 0],
            "v": values[:, 1] / 10,
            "few": pd.Categorical.from_codes(rows * 7 % 4, list("abcd")),
            "many": pd.Categorical.from_codes(rows * 5 % 12, list("abcdefghijkl")),
            "rank": pd.Categorical.from_codes(rows % 3, ["low", "mid", "high"], ordered=True),
            "flag": values[:, 2] > 0,
            "three": pd.Categorical.from_codes(np.digitize(rows, [16, 43]), list("pqr")),
            "two": pd.Categorical.from_codes((rows % 3 == 0).astype(int), ["no", "yes"]),
            "count": (values[:, 0] + values[:, 3] + 5) / 10,
        }
    )


# `shown` returns the output of `print` without the first three lines, which contain the call.
_SETUP = """
shown <- function(fit) {
  fit$call <- NULL
  printed(structure(capture.output(fit)[-(1:3)], class = "lines"))
}
print.lines <- function(x, ...) writeLines(unclass(x))
"""
suite = Suite("randomForest::randomForest", data=[tied], setup=_SETUP)
_ON_TIED = " ~ u + v + few + many + rank + flag"


def _format_r(value: Any) -> str:
    if isinstance(value, dict):
        return f"c({', '.join(f'{name} = {part}' for name, part in value.items())})"
    if isinstance(value, list):
        return f"c({', '.join(map(str, value))})"
    return str(value).upper()


def _add_tied_case(
    response: str, arguments: dict[str, Any], name: str = "", **options: Any
) -> None:
    """Add a case that fits three trees to `tied`; the keys of `arguments` are R's names."""
    listed = "".join(f", {key} = {_format_r(value)}" for key, value in arguments.items())
    python_arguments = {to_python_name(key): value for key, value in arguments.items()}
    suite.add_case(
        name or response + listed,
        f"randomForest({response}{_ON_TIED}, tied, ntree = 3{listed})",
        lambda tied: random_forest(response + _ON_TIED, tied, ntree=3, **python_arguments),
        **options,
    )


for _response in ("three", "two", "count"):
    _add_tied_case(_response, {})
for _response in ("three", "count"):
    _add_tied_case(_response, {"localImp": True, "nPerm": 2, "keep.forest": False})
    _add_tied_case(_response, {"replace": False, "keep.inbag": True, "nodesize": 8})
    _add_tied_case(_response, {"maxnodes": 4, "mtry": 2.5, "sampsize": 20, "do.trace": False})
_add_tied_case("three", {"classwt": {"r": 5, "p": 1, "q": 2}, "cutoff": [0.5, 0.3, 0.2]})
_add_tied_case("three", {"sampsize": {"q": 5, "p": 6, "r": 4}, "norm.votes": False})
_add_tied_case("count", {"corr.bias": True, "maxnodes": 5})
_add_tied_case("count", {"maxnodes": 1})
_add_tied_case("two", {"mtry": 9, "maxnodes": 60}, "mtry and maxnodes beyond their range")
_add_tied_case("three", {"sampsize": 50}, expected_error="sampsize too large")
_add_tied_case("three", {"sampsize": [5, 5, 7]}, expected_error="larger than class frequency")
_add_tied_case("three", {"sampsize": 1}, expected_error="fewer than two classes")
_add_tied_case("three", {"cutoff": [0.5, 0.5, 0.5]}, expected_error="Incorrect cutoff")
_add_tied_case("three", {"classwt": [1, 2]}, expected_error="length of classwt")
_add_tied_case("count", {"sampsize": [5, 5]}, expected_error="length one")

suite.add_case(
    "penguins, 500 trees",
    """
    fit <- randomForest(species ~ ., birds, importance = TRUE)
    list(fit$votes, fit$importance, fit$importanceSD, shown(fit))
    """,
    lambda birds: [
        (fit := random_forest("species ~ .", birds, importance=True)).votes,
        fit.importance,
        fit.importance_sd,
        get_printed_lines(fit),
    ],
)
suite.add_case(
    "penguin mass, with missing values",
    """
    fit <- randomForest(body_mass_g ~ ., penguins, ntree = 30, na.action = na.omit)
    list(fit$mse, fit$rsq, fit$importance, fit$predicted, shown(fit))
    """,
    lambda penguins: [
        (fit := random_forest("body_mass_g ~ .", penguins, ntree=30, na_action="na.omit")).mse,
        fit.rsq,
        fit.importance,
        fit.predicted,
        get_printed_lines(fit),
    ],
)
suite.add_case(
    "copepod seasons, with proximity",
    "randomForest(copepods, stations$season, ntree = 20, importance = TRUE, proximity = TRUE)",
    lambda copepods, stations: random_forest(
        copepods, stations["season"], ntree=20, importance=True, proximity=True
    ),
)
suite.add_case(
    "centaurea taxa, from a matrix",
    "randomForest(unname(as.matrix(plants[1:6])), plants$Taxon, ntree = 4)",
    lambda plants: random_forest(plants.iloc[:, :6].to_numpy(), plants["Taxon"], ntree=4),
)
suite.add_case(
    "unsupervised",
    "randomForest(dozen, ntree = 30, importance = TRUE)",
    lambda dozen: random_forest(dozen, ntree=30, importance=True),
)
suite.add_case(
    "unsupervised by formula, printed",
    "shown(randomForest(~ x + z + b, dozen, ntree = 5))",
    lambda dozen: get_printed_lines(random_forest("~ x + z + b", dozen, ntree=5)),
)
suite.add_case(
    "proximity in all trees, a subset and a changed formula",
    """
    randomForest(sqrt(y) ~ . - z + I(z < 4) + x:k, dozen, subset = x > 1, ntree = 9,
                 proximity = TRUE, oob.prox = FALSE)
    """,
    lambda dozen: random_forest(
        "sqrt(y) ~ . - z + I(z < 4) + x:k",
        dozen,
        subset="x > 1",
        ntree=9,
        proximity=True,
        oob_prox=False,
    ),
)
suite.add_case(
    "strata and weights",
    """
    randomForest(a ~ y + z, dozen, ntree = 9, strata = dozen$b, sampsize = c(2, 3, 3),
                 weights = dozen$x, keep.inbag = TRUE)
    """,
    lambda dozen: random_forest(
        "a ~ y + z", dozen, ntree=9, strata="b", sampsize=[2, 3, 3], weights="x", keep_inbag=True
    ),
)
suite.add_case(
    "weights without replacement",
    "randomForest(dozen[2:5], dozen$y, ntree = 9, weights = dozen$z, replace = FALSE)",
    lambda dozen: random_forest(
        dozen.iloc[:, 1:5], dozen["y"], ntree=9, weights=dozen["z"], replace=False
    ),
)


def _add_test_set_case(response: str, labelled: bool) -> None:
    def fit(tied: pd.DataFrame) -> list[Any]:
        x, y, used, held = tied.iloc[:, :6], tied[response], slice(None, None, 4), slice(1, None, 7)
        ytest = y[held] if labelled else None
        forest = random_forest(
            x[used], y[used].to_numpy() if response == "count" else y[used].array, x[held], ytest,
            ntree=6, proximity=True, corr_bias=True,
        )  # fmt: skip
        return [forest, get_printed_lines(forest)]

    suite.add_case(
        f"{response}, a test set {'with' if labelled else 'without'} its response",
        f"""
        x <- tied[1:6]; y <- tied${response}; used <- seq(1, 49, 4); held <- seq(2, 49, 7)
        fit <- randomForest(x[used, ], y[used], x[held, ], {"y[held]" if labelled else "NULL"},
                            ntree = 6, proximity = TRUE, corr.bias = TRUE)
        list(fit, shown(fit))
        """,
        fit,
    )


_add_test_set_case("three", True)
_add_test_set_case("two", False)
_add_test_set_case("count", True)


def _inspect_forest(fit: Any, class_: str) -> list[Any]:
    return [
        importance(fit),
        importance(fit, 1),
        importance(fit, 1, class_, scale=False),
        importance(fit, 2),
        get_tree(fit, 2),
        get_tree(fit, 3, label_var=True),
        treesize(fit),
        treesize(fit, terminal=False),
    ]


def _add_inspection_case(response: str) -> None:
    suite.add_case(
        f"importance, getTree and treesize of {response}",
        f"""
        fit <- randomForest({response}{_ON_TIED}, tied, ntree = 9, importance = TRUE)
        list(importance(fit), importance(fit, 1), importance(fit, 1, "q", scale = FALSE),
             importance(fit, 2), getTree(fit, 2), getTree(fit, 3, labelVar = TRUE),
             treesize(fit), treesize(fit, terminal = FALSE))
        """,
        lambda tied: _inspect_forest(
            random_forest(response + _ON_TIED, tied, ntree=9, importance=True), "q"
        ),
    )


_add_inspection_case("three")
_add_inspection_case("count")

suite.add_case(
    "RF-1 an unused response level",
    "randomForest(b ~ x + z, dozen[1:8, ], ntree = 5)",
    lambda dozen: random_forest("b ~ x + z", dozen[:8], ntree=5),
    expected_error="Can't have empty classes",
)
suite.add_case(
    "RF-1 a 0/1 response is regressed",
    "randomForest(k ~ x + z, dozen, ntree = 5)",
    lambda dozen: random_forest("k ~ x + z", dozen, ntree=5),
)
suite.add_case(
    "RF-1 a missing value",
    "randomForest(species ~ ., penguins, ntree = 5)",
    lambda penguins: random_forest("species ~ .", penguins, ntree=5),
    expected_error="missing values in object",
)
suite.add_case(
    "RF-1 54 levels",
    "randomForest(data.frame(f = gl(54, 1)), gl(2, 27), ntree = 5)",
    lambda: random_forest({"f": pd.Categorical(range(54))}, pd.Categorical([1] * 27 + [2] * 27)),
    expected_error="more than 53 categories",
)
suite.add_case(
    "53 levels",
    "getTree(randomForest(data.frame(f = gl(53, 1)), gl(2, 1, 53), ntree = 3))[, 4] %% 1000",
    lambda: (
        get_tree(
            random_forest(
                {"f": pd.Categorical(range(53))}, pd.Categorical(np.arange(53) % 2), ntree=3
            )
        )["split point"]
        % 1000
    ),
)
suite.add_case(
    "a text response",
    "suppressWarnings(randomForest(dozen[1:3], as.character(dozen$b)))",
    lambda dozen: random_forest(dozen.iloc[:, :3], dozen["b"].astype(str)),
    expected_error="non-numeric argument",
)
suite.add_case(
    "RF-2 importance changes the forest, and proximity does not",
    """
    votes <- function(...) randomForest(a ~ x + z, dozen, ntree = 51, ...)$votes
    lapply(list(list(), list(importance = TRUE), list(proximity = TRUE)), function(extra) {
      set.seed(1)
      do.call(votes, extra)
    })
    """,
    lambda dozen: [
        random_forest("a ~ x + z", dozen, ntree=51, rng=1).votes,
        random_forest("a ~ x + z", dozen, ntree=51, importance=True, rng=1).votes,
        random_forest("a ~ x + z", dozen, ntree=51, proximity=True).votes,
    ],
)
suite.add_case(
    "gaps filled by na.roughfix",
    "randomForest(species ~ ., penguins, ntree = 9, na.action = na.roughfix)$importance",
    lambda penguins: (
        random_forest("species ~ .", penguins, ntree=9, na_action="na.roughfix").importance
    ),
)
suite.add_case(
    "incomplete rows omitted",
    "randomForest(sex ~ body_mass_g + year, penguins[1:20, ], ntree = 3, na.action = na.omit)",
    lambda penguins: random_forest(
        "sex ~ body_mass_g + year", penguins[:20], ntree=3, na_action="na.omit"
    ),
)
