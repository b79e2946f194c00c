"""Cases for `svm`: scaling, factor encoding, class order and random number consumption."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rparity.catalogue import KnownDifference, Suite, get_printed_lines
from rparity.catalogue.data import birds, dozen
from rparity.e1071 import svm


def flock() -> pd.DataFrame:
    """Return every second row of `birds`, reversed so that classes are not in level order."""
    columns = {"bill_length_mm": "length", "bill_depth_mm": "depth", "body_mass_g": "mass"}
    table = birds().iloc[::-2].reset_index(drop=True).rename(columns=columns)
    return table[["species", "sex", "island", *columns.values()]]


def gappy() -> pd.DataFrame:
    """Return `dozen` with missing values in `x` and `y`."""
    table = dozen()
    return table.assign(x=table["x"].where(table["x"] != 2), y=table["y"].where(table["x"] != 7))


suite = Suite(
    "e1071::svm",
    data=[flock, gappy],
    # R 4.5 deprecates arithmetic that e1071 uses to unscale its mean squared errors.
    setup="""quietly <- function(x) withCallingHandlers(x, warning = function(w)
      if (grepl("Recycling array", conditionMessage(w))) invokeRestart("muffleWarning"))""",
)
SPECIES, SEX, MASS = "species ~ length + depth", "sex ~ depth + mass", "mass ~ length + depth"


def _format_r_literal(value: Any) -> str:
    if isinstance(value, dict):
        return f"c({', '.join(f'{name} = {weight}' for name, weight in value.items())})"
    return str(value).upper() if isinstance(value, bool) else repr(value)


def _add_case(
    name: str,
    formula: str,
    then: tuple[str, Callable[[Any, pd.DataFrame], Any]] = ("fit", lambda fit, _: fit),
    expected_error: str = "",
    **arguments: Any,
) -> None:
    """Add a case that fits `flock` and applies `then` in R and in Python."""
    more = "".join(
        f", {key.replace('_', '.')} = {_format_r_literal(v)}" for key, v in arguments.items()
    )
    suite.add_case(
        name,
        f"fit <- quietly(svm({formula}, flock{more}))\n{then[0]}",
        lambda flock: then[1](svm(formula, flock, **arguments), flock),
        expected_error=expected_error,
    )


for _kernel in ("linear", "polynomial", "radial", "sigmoid"):
    _add_case(f"{_kernel} kernel, three classes", SPECIES, kernel=_kernel)
    _add_case(f"{_kernel} kernel, two classes", SEX, kernel=_kernel)
_add_case("degree, gamma and coef0", SPECIES, kernel="poly", degree=2, gamma=0.3, coef0=1)
_add_case("cost, tolerance and no shrinking", SEX, cost=30, tolerance=0.05, shrinking=False)
_add_case("unscaled", SPECIES, scale=False)
_add_case("without fitted values", SPECIES, fitted=False, cachesize=1)
_add_case("class weights", SPECIES, class_weights={"Chinstrap": 4, "Adelie": 0.5})
_add_case("inverse class weights", SPECIES, class_weights="inverse", cost=20)
_add_case("SVM-1 the first factor keeps all its levels", "species ~ length + island + sex")
_add_case("an interaction with a factor is scaled", "species ~ length * sex")
_add_case("RNG-4 cross", SPECIES, cross=5)
_add_case("RNG-4 probability", SPECIES, probability=True)
_add_case("cross and probability", SPECIES, cross=3, probability=True)
_add_case("nu-classification", SEX, type="nu-classification", nu=0.375)
_add_case("one class", "~ length + depth", gamma=0.1, cross=4)
_add_case("SVM-1 numbers are regressed", MASS)
_add_case("regression with cross and probability", MASS, epsilon=0.3, cross=4, probability=True)
_add_case("linear regression, unscaled", "depth ~ length", kernel="linear", scale=False)
_add_case("nu-regression", MASS, type="nu-regression", nu=0.25, cost=2)
_add_case("class weights in regression", MASS, class_weights={"Adelie": 2})
_add_case("a misspelled class", SPECIES, class_weights={"Adele": 2}, expected_error="misspelled")
_add_case("a cost of 0", SPECIES, cost=0, expected_error="C <= 0")
_add_case("an infeasible nu", SPECIES, type="nu-classification", nu=1, expected_error="infeasible")
_add_case("too many folds", SPECIES, cross=99, expected_error="cannot exceed")
_add_case("fractions as classes", "depth ~ mass", type="C", expected_error="factor or integer")
_add_case("no support vectors", MASS, epsilon=9, expected_error="Model is empty")

_DECISIONS = "predict(fit, flock, TRUE)", lambda fit, new: fit.predict(new, True)
_BOTH = "predict(fit, flock, TRUE, TRUE)", lambda fit, new: fit.predict(new, True, True)
_SUMMARY = "printed(summary(fit))", lambda fit, _: get_printed_lines(fit.summary())
_add_case("SVM-2 decision values follow the first class seen", SPECIES, _DECISIONS)
_add_case("predicted numbers", MASS, _DECISIONS)
_add_case("predicted novelty", "~ length + depth", _DECISIONS)
_add_case("probabilities of three classes", SPECIES, _BOTH, probability=True)
_add_case("probabilities of two classes", SEX, _BOTH, probability=True, class_weights={"male": 2})
_add_case("fitted classes", SPECIES, ("predict(fit)", lambda fit, _: fit.predict()))
_add_case("coef", SEX, ("coef(fit)", lambda fit, _: fit.coef()), kernel="linear")
_add_case("coef of a radial kernel", SEX, ("coef(fit)", lambda fit, _: fit.coef()), "linear kernel")
_add_case(
    "print", SPECIES, ("printed(fit)", lambda fit, _: get_printed_lines(fit)), kernel="polynomial"
)
_add_case("printed summary", SPECIES, _SUMMARY, cross=3)
_add_case("printed summary of a regression", MASS, _SUMMARY, cross=3, probability=True)
_add_case("printed summary of one class", "~ length + depth", _SUMMARY, cross=3)
_add_case("summary", SEX, ("summary(fit)", lambda fit, _: fit.summary()))

suite.add_case(
    "SVM-1 a matrix",
    "svm(dozen[2:3], dozen$b)",
    lambda dozen: svm(dozen[["x", "z"]], dozen["b"]),
)
suite.add_case(
    "SVM-1 a constant column turns all scaling off",
    "svm(cbind(dozen[2:3], one = 1), dozen$b)",
    lambda dozen: svm(dozen[["x", "z"]].assign(one=1), dozen["b"]),
)
suite.add_case(
    "some columns scaled, on a subset",
    "svm(sites, c(1, 1, 2, 1, 2, 2, 1, 2), c(TRUE, FALSE, TRUE), 'C', subset = 2:8)",
    lambda sites: svm(
        sites, [1, 1, 2, 1, 2, 2, 1, 2], [True, False, True], "C", subset=range(1, 8)
    ),
)
suite.add_case(
    "a vector of predictors",
    "predict(svm(dozen$x, dozen$y), c(0, 2.5, 7))",
    lambda dozen: svm(dozen["x"], dozen["y"]).predict([0, 2.5, 7]),
)
suite.add_case(
    "an empty class",
    "svm(b ~ x + z, dozen, subset = x > 4)",
    lambda dozen: svm("b ~ x + z", dozen, subset="x > 4"),
)
suite.add_case("missing values", "svm(b ~ x + z, gappy)", lambda gappy: svm("b ~ x + z", gappy))
suite.add_case(
    "a matrix with missing values",
    "svm(gappy[2:3], factor(gappy$y > 5))",
    lambda gappy: svm(
        gappy[["x", "z"]], pd.Categorical(gappy["y"].gt(5).where(gappy["y"].notna()))
    ),
)
suite.add_case(
    "SVM-2 incomplete rows are dropped, whichever the column",
    "predict(svm(b ~ x + z, dozen), gappy)",
    lambda dozen, gappy: svm("b ~ x + z", dozen).predict(gappy),
)
suite.add_case(
    "na.exclude keeps them",
    "unname(predict(svm(b ~ x + z, dozen), gappy, na.action = na.exclude))",
    lambda dozen, gappy: svm("b ~ x + z", dozen).predict(gappy, na_action="na.exclude"),
)
suite.add_case(
    "one class only",
    "svm(b ~ x + z, dozen[1:4, ])",
    lambda dozen: svm("b ~ x + z", dozen[:4]),
    expected_error="Model is empty",
)
suite.add_case(
    "too few columns to predict",
    "predict(svm(dozen[2:3], dozen$b), dozen[2])",
    lambda dozen: svm(dozen[["x", "z"]], dozen["b"]).predict(dozen[["x"]]),
    expected_error="does not match model",
)
suite.add_case(
    "centaurea",
    "predict(svm(Taxon ~ ., plants), plants, decision.values = TRUE)",
    lambda plants: svm("Taxon ~ .", plants).predict(plants, decision_values=True),
)
suite.add_case(
    "copepods, one fold",
    """group <- factor(stations$season); i <- c(2, 12, 30)
    fit <- svm(group[-i] ~ ., copepods[-i, ], type = "C-classification", kernel = "linear")
    predict(fit, copepods[i, ], decision.values = TRUE)""",
    lambda copepods, stations: svm(
        "group[-i] ~ .",
        copepods[~np.isin(range(34), [1, 11, 29])],
        type="C-classification",
        kernel="linear",
        env={"group": stations["season"], "i": [2, 12, 30]},
    ).predict(copepods.iloc[[1, 11, 29]], decision_values=True),
)


suite.add_case(
    "reordered columns",
    "predict(svm(dozen[2:3], dozen$b), dozen[3:2])",
    lambda dozen: svm(dozen[["x", "z"]], dozen["b"]).predict(dozen[["z", "x"]]),
    known_difference=KnownDifference(
        reason="R pairs reordered columns by position, whatever their names.",
        instead="predict(svm(dozen[2:3], dozen$b), dozen[2:3])",
    ),
)


suite.add_case(
    "unscaled values a million from zero",
    "svm(g ~ ., d, scale = FALSE, gamma = 1 / 7)$decision.values",
    lambda d: svm("g ~ .", d, scale=False, gamma=1 / 7).decision_values,
    inputs={
        "d": pd.DataFrame(
            {
                "x1": [
                    0.374953575964395,
                    -0.571660487506903,
                    -2.783529383781212,
                    -0.459527367253868,
                ],
                "x2": [0.83, 2.92, 0.85, 0.76],
                "x3": [1000005.0, 1000006.2, 1000005.0, 1000007.4],
                "g": pd.Categorical(list("aabb")),
            }
        )
    },
)
