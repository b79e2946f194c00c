"""Linear discriminant analysis."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.catalogue import KnownDifference, Suite, get_printed_lines
from rparity.catalogue.cases.mass._inputs import (
    CORRECTED_OUTLIER,
    b,
    bills,
    clouds,
    newcomers,
    outlier,
    xz,
)
from rparity.mass import lda

suite = Suite("MASS::lda", data=[b, bills, newcomers, outlier, xz])
case = suite.add_case

case(
    "penguins, incomplete rows dropped",
    "lda(species ~ . - island - year, penguins)",
    lambda penguins: lda("species ~ . - island - year", data=penguins),
)
case(
    "penguins, printed",
    "printed(lda(species ~ bill_length_mm * sex + log(body_mass_g), penguins))",
    lambda penguins: get_printed_lines(
        lda("species ~ bill_length_mm * sex + log(body_mass_g)", penguins)
    ),
)
case(
    "copepods",
    "f <- lda(copepods[1:12], stations$season); list(f, predict(f))",
    lambda copepods, stations: [f := lda(copepods.iloc[:, :12], stations["season"]), f.predict()],
)
case(
    "copepods, more variables than rows",
    "lda(copepods[colSums(copepods) > 0], stations$season)",
    lambda copepods, stations: lda(copepods.loc[:, copepods.sum() > 0], stations["season"]),
)
case(
    "centaurea, text response",
    "lda(Taxon ~ ., centaurea[-(1:2)])",
    lambda centaurea: lda("Taxon ~ .", centaurea.iloc[:, 2:]),
)
case(
    "centaurea, more groups than variables",
    "lda(Population ~ SN + LL + IL, centaurea)",
    lambda centaurea: lda("Population ~ SN + LL + IL", centaurea),
)
case(
    "centaurea, cross-validated",
    "lda(Taxon ~ ., plants, CV = TRUE)",
    lambda plants: lda("Taxon ~ .", plants, cv=True),
)
case(
    "cross-validated, mle with priors",
    'lda(species ~ ., bills, prior = c(0.2, 0.5, 0.3), method = "mle", CV = TRUE)',
    lambda bills: lda("species ~ .", bills, prior=[0.2, 0.5, 0.3], method="mle", cv=True),
)
case(
    "method t",
    'capture.output(f <- lda(species ~ ., bills, method = "t", nu = 4)); f',
    lambda bills: lda("species ~ .", bills, method="t", nu=4),
)
case(
    "method t cannot cross-validate",
    'lda(xz, b, method = "t", CV = TRUE)',
    lambda xz, b: lda(xz, b, method="t", cv=True),
    expected_error="cannot use leave-one-out CV",
)
case(
    "subset by expression, predicted without new data",
    "predict(lda(b ~ x + z, dozen, subset = z > 1))",
    lambda dozen: lda("b ~ x + z", dozen, subset="z > 1").predict(),
)
case(
    "subset of a matrix",
    "lda(xz, b, subset = c(12, 1:3, 5:10))",
    lambda xz, b: lda(xz, b, subset=[11, 0, 1, 2, 4, 5, 6, 7, 8, 9]),
)
case(
    "na.fail",
    "lda(species ~ bill_length_mm, penguins, na.action = na.fail)",
    lambda penguins: lda("species ~ bill_length_mm", penguins, na_action="na.fail"),
    expected_error="missing values in object",
)
case(
    "no intercept, and variables from outside",
    "lda(b ~ 0 + x + a, dozen[c('x', 'a')])",
    lambda dozen, b: lda("b ~ 0 + x + a", dozen[["x", "a"]], env={"b": b}),
)
case(
    "a factor among a frame's columns counts by its codes",
    "lda(dozen[c('y', 'a')], b)",
    lambda dozen, b: lda(dozen[["y", "a"]], b),
)
case(
    "one axis, printed without names",
    "printed(lda(sites, rep(1:2, each = 4)))",
    lambda sites: get_printed_lines(lda(sites, np.repeat([1, 2], 4))),
)
case(
    "a prior of zero",
    "predict(lda(xz, b, prior = c(0.5, 0, 0.5)))",
    lambda xz, b: lda(xz, b, prior=[0.5, 0, 0.5]).predict(),
)
case(
    "new data keep the fitted polynomial",
    "predict(lda(b ~ poly(y, 2) + a, dozen), dozen[c(2, 7), ])",
    lambda dozen: lda("b ~ poly(y, 2) + a", dozen).predict(dozen.iloc[[1, 6]]),
)


def _add_prediction_case(name: str, arguments: str, **options: Any) -> None:
    case(
        f"predict, {name}",
        f"predict(lda(species ~ ., bills), newcomers, {arguments})",
        lambda bills, newcomers: lda("species ~ .", bills).predict(newcomers, **options),
    )


for _method in ("plug-in", "predictive", "debiased"):
    _add_prediction_case(_method, f'method = "{_method}"', method=_method)
    _add_prediction_case(
        f"{_method}, one axis and other priors",
        f'c(0.1, 0.1, 0.8), 1, "{_method}"',
        prior=[0.1, 0.1, 0.8],
        dimen=1,
        method=_method,
    )
_add_prediction_case("more axes than there are", "dimen = 9", dimen=9)

# LAPACK's code path depends on the matrix shape, and changes above 25 singular values.
for _shape in ((30, 1, 3), (30, 2, 5), (40, 4, 4), (40, 5, 4), (60, 9, 3), (150, 28, 30)):
    case(
        "signs with {} rows, {} variables and {} groups".format(*_shape),
        "f <- lda(x, g); list(f$svd, f$scaling[1, ])",
        lambda x, g: [(f := lda(x, g)).svd, f.scaling.iloc[0]],
        inputs=clouds(sum(_shape), *_shape),
    )
case(
    "signs with all variables on one line",
    "list(lda(b ~ x + I(-2 * x), dozen), lda(b ~ z + I(3 * z), dozen[12:1, ]))",
    lambda dozen: [lda("b ~ x + I(-2 * x)", dozen), lda("b ~ z + I(3 * z)", dozen[::-1])],
)
case("long groups", "lda(x, g)", lambda x, g: lda(x, g), inputs=clouds(7, 15_000, 5, 3))

case("LDA-1 signs", "lda(xz, b)", lambda xz, b: lda(xz, b))
case(
    "LDA-1 reversed levels flip an axis",
    "lda(xz, factor(b, rev(levels(b))))",
    lambda xz, b: lda(xz, b.cat.reorder_categories(["w", "v", "u"])),
)
case(
    "LDA-1 priors rotate the axes, and their names are ignored",
    "lda(xz, b, prior = c(w = 0.8, v = 0.1, u = 0.1))",
    lambda xz, b: lda(xz, b, prior=pd.Series({"w": 0.8, "v": 0.1, "u": 0.1})),
)
case(
    "LDA-1 priors must sum to 1",
    "lda(xz, b, prior = rep(0.333, 3))",
    lambda xz, b: lda(xz, b, prior=[0.333] * 3),
    expected_error="invalid 'prior'",
)
case(
    "LDA-2 small units count as constant",
    "lda(xz * 1e-5, b)",
    lambda xz, b: lda(xz * 1e-5, b),
    expected_error="constant within groups",
)
case(
    "LDA-2 a smaller tolerance",
    "lda(xz * 1e-5, b, tol = 1e-9)",
    lambda xz, b: lda(xz * 1e-5, b, tol=1e-9),
)
case(
    "LDA-2 collinear columns warn",
    "lda(b ~ x + z + I(x + z), dozen)",
    lambda dozen: lda("b ~ x + z + I(x + z)", dozen),
)
case(
    "LDA-2 equal means",
    "lda(cbind(c(1, 3, 0, 4)), c(1, 1, 2, 2))",
    lambda: lda([[1], [3], [0], [4]], [1, 1, 2, 2]),
    expected_error="group means are numerically identical",
)
case(
    "LDA-2 means on a line leave one axis",
    "lda(x, gl(3, 3))",
    lambda x: lda(x, np.repeat([1, 2, 3], 3)),
    inputs={"x": np.array([[1, 2, 3, 2, 3, 4, 3, 4, 5], [2, 1, 3, 3, 2, 4, 4, 3, 5]], float).T},
)
case(
    "LDA-3 cross-validation keeps the priors",
    "lda(xz, rep(1:2, c(4, 8)), CV = TRUE)",
    lambda xz: lda(xz, [1] * 4 + [2] * 8, cv=True),
)
case(
    "LDA-3 a group of one gets no class",
    "lda(xz, rep(c('a', 'b', 'c'), c(6, 5, 1)), CV = TRUE)",
    lambda xz: lda(xz, [*"aaaaaabbbbbc"], cv=True),
)
case(
    "LDA-4 a far outlier",
    'lda(outlier, rep(c("a", "b"), c(5, 6)), CV = TRUE)',
    lambda outlier: lda(outlier, [*"aaaaabbbbbb"], cv=True),
    known_difference=KnownDifference(
        reason="R's posteriors underflow to NaN, and it draws the outlier's class at random.",
        instead=CORRECTED_OUTLIER.format(fit="lda"),
    ),
)
case(
    "LDA-5 an empty group",
    "f <- lda(xz[1:8, ], b[1:8], prior = c(0.3, 0.3, 0.4)); list(f, predict(f, c(1, 3)))",
    lambda xz, b: [f := lda(xz[:8], b[:8], prior=[0.3, 0.3, 0.4]), f.predict([1, 3])],
)
case(
    "LDA-5 reordered columns",
    "predict(lda(xz, b), xz[2:1])",
    lambda xz, b: lda(xz, b).predict(xz[["z", "x"]]),
    known_difference=KnownDifference(
        reason="R pairs reordered columns by position, whatever their names.",
        instead="predict(lda(xz, b), xz)",
    ),
)
case(
    "LDA-5 a formula matches columns by name",
    "predict(lda(b ~ x + z, dozen), xz[2:1])",
    lambda dozen, xz: lda("b ~ x + z", dozen).predict(xz[["z", "x"]]),
)
case(
    "LDA-5 a matrix refuses NA",
    "lda(penguins[3:4], penguins$species)",
    lambda penguins: lda(penguins.iloc[:, 2:4], penguins["species"]),
    expected_error="infinite, NA or NaN values",
)
case(
    "LDA-6 a point at the boundary gets a random class",
    "predict(lda(cbind(c(-3:-1, 1:3)), gl(2, 3)), cbind(rep(1e-6, 12)))",
    lambda: lda(np.c_[[-3, -2, -1, 1, 2, 3]], [1, 1, 1, 2, 2, 2]).predict(np.full((12, 1), 1e-6)),
)
case(
    "LDA-7 mle divides by n",
    'f <- lda(xz, b, method = "mle"); list(f, predict(f))',
    lambda xz, b: [f := lda(xz, b, method="mle"), f.predict()],
)
case(
    "RNG-4 prediction draws between losing groups",
    "predict(lda(species ~ . - sex - year - island, penguins))$class",
    lambda penguins: lda("species ~ . - sex - year - island", penguins).predict().class_,
)
case(
    "a spread just under the tolerance",
    'lda(cbind(c(-1, 1, -1, 1) * 8e-5 + c(0, 0, 1, 1)), c("a", "a", "b", "b"))',
    lambda: lda([[-8e-5], [8e-5], [1 - 8e-5], [1 + 8e-5]], [*"aabb"]),
    expected_error="constant within groups",
)
