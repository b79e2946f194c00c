"""Quadratic discriminant analysis."""

from typing import Any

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
from rparity.catalogue.data import copepods
from rparity.mass import qda


def level() -> pd.DataFrame:
    """Return `xz` with `z` constant in the first group."""
    return xz().assign(z=lambda rows: rows["z"].mask(rows.index < 4, 7.0))


def nudged() -> pd.DataFrame:
    return level().assign(z=lambda rows: rows["z"].mask(rows.index == 0, 7.000001))


suite = Suite(
    "MASS::qda",
    data=[b, bills, level, newcomers, nudged, outlier, xz],
)
case = suite.add_case

case(
    "penguins, incomplete rows dropped",
    "qda(species ~ . - island - year, penguins)",
    lambda penguins: qda("species ~ . - island - year", data=penguins),
)
case(
    "penguins, printed",
    "printed(qda(species ~ ., bills))",
    lambda bills: get_printed_lines(qda("species ~ .", bills)),
)
case(
    "copepods",
    "f <- qda(sqrt(copepods[top]), stations$season); list(f, predict(f))",
    lambda copepods, stations, top: [
        f := qda(copepods[top] ** 0.5, stations["season"]),
        f.predict(),
    ],
    inputs={"top": list(copepods().gt(0).sum().sort_values(kind="stable").index[-3:])},
)
case(
    "centaurea, cross-validated",
    "qda(Taxon ~ ., plants, CV = TRUE)",
    lambda plants: qda("Taxon ~ .", plants, cv=True),
)
case(
    "cross-validated, mle with priors",
    'qda(species ~ ., bills, prior = c(0.2, 0.5, 0.3), method = "mle", CV = TRUE)',
    lambda bills: qda("species ~ .", bills, prior=[0.2, 0.5, 0.3], method="mle", cv=True),
)
case(
    "method t",
    'qda(species ~ ., bills, method = "t", nu = 4)',
    lambda bills: qda("species ~ .", bills, method="t", nu=4),
)
case(
    "subset, predicted without new data",
    "predict(qda(b ~ x + z, dozen, subset = x != 3))",
    lambda dozen: qda("b ~ x + z", dozen, subset="x != 3").predict(),
)
case(
    "one variable without a name",
    "f <- qda(x, g); list(f, predict(f, 0.5), printed(f))",
    lambda x, g: [f := qda(x, g), f.predict(0.5), get_printed_lines(f)],
    inputs=clouds(3, 20, 1, 2),
)
case(
    "long groups keep R's signs",
    "qda(x, g)",
    lambda x, g: qda(x, g),
    inputs=clouds(7, 15_000, 5, 3),
)


def _add_prediction_case(name: str, arguments: str, **options: Any) -> None:
    case(
        f"predict, {name}",
        f"predict(qda(species ~ ., bills), newcomers, {arguments})",
        lambda bills, newcomers: qda("species ~ .", bills).predict(newcomers, **options),
    )


for _method in ("plug-in", "predictive", "debiased"):
    _add_prediction_case(_method, f'method = "{_method}"', method=_method)
    _add_prediction_case(
        f"{_method} with other priors",
        f'c(0.1, 0.1, 0.8), "{_method}"',
        prior=[0.1, 0.1, 0.8],
        method=_method,
    )
case(
    "predict, looCV",
    'predict(qda(xz, b), method = "looCV")',
    lambda xz, b: qda(xz, b).predict(method="looCV"),
)
case(
    "predict, looCV after mle",
    'predict(qda(b ~ x + z, dozen, method = "mle"), method = "looCV")',
    lambda dozen: qda("b ~ x + z", dozen, method="mle").predict(method="looCV"),
)
case(
    "predict, looCV takes no new data",
    'predict(qda(xz, b), xz, method = "looCV")',
    lambda xz, b: qda(xz, b).predict(xz, method="looCV"),
    expected_error="cannot have leave-one-out CV",
)
case(
    "predict, debiased with groups smaller than their number",
    'predict(qda(x, g), x[1:2, , drop = FALSE], method = "debiased")',
    lambda x, g: qda(x, g).predict(x[:2], method="debiased"),
    inputs=clouds(5, 14, 1, 4),
)
case(
    "LDA-4 a far outlier",
    'qda(outlier, rep(c("a", "b"), c(5, 6)), CV = TRUE)',
    lambda outlier: qda(outlier, [*"aaaaabbbbbb"], cv=True),
    known_difference=KnownDifference(
        reason="R's posteriors underflow to NaN, and it gives the outlier no class.",
        instead=CORRECTED_OUTLIER.format(fit="qda"),
    ),
)
case(
    "LDA-7 mle divides by the group's size",
    'f <- qda(xz, b, method = "mle"); list(f, predict(f))',
    lambda xz, b: [f := qda(xz, b, method="mle"), f.predict()],
)
case(
    "QDA-1 a group needs more rows than variables",
    "qda(xz[1:10, ], b[1:10])",
    lambda xz, b: qda(xz[:10], b[:10]),
    expected_error="some group is too small",
)
case(
    "QDA-1 so does an unused level",
    "qda(xz[1:8, ], b[1:8])",
    lambda xz, b: qda(xz[:8], b[:8]),
    expected_error="some group is too small",
)
case(
    "QDA-1 constant within a group",
    "qda(level, b)",
    lambda level, b: qda(level, b),
    expected_error="rank deficiency in group u",
)
case(
    "QDA-1 a nudge lets it fit, and costs that row its group",
    "list(qda(nudged, b)$ldet, qda(nudged, b, CV = TRUE))",
    lambda nudged, b: [qda(nudged, b).ldet, qda(nudged, b, cv=True)],
)
case("QDA-1 small units", "qda(xz * 1e-5, b)", lambda xz, b: qda(xz * 1e-5, b))
case(
    "RNG-4 prediction draws between losing groups",
    "predict(qda(species ~ . - sex - year - island, penguins))$class",
    lambda penguins: qda("species ~ . - sex - year - island", penguins).predict().class_,
)
