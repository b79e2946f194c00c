"""Cases for the nine `type` values of `quantile`."""

import math

from rparity.base import quantile
from rparity.catalogue import Suite

suite = Suite("stats::quantile")


def _add_type_case(kind: int) -> None:
    suite.add_case(
        f"type {kind}",
        f"quantile(dozen$y[1:10], c(0, 0.05, 0.25, 0.3, 1/3, 0.35, 0.7, 0.999, 1), type = {kind})",
        lambda dozen: quantile(
            dozen["y"][:10], [0, 0.05, 0.25, 0.3, 1 / 3, 0.35, 0.7, 0.999, 1], type=kind
        ),
    )


for _kind in range(1, 10):
    _add_type_case(_kind)

suite.add_case(
    "missing values left out",
    "quantile(penguins$body_mass_g, na.rm = TRUE)",
    lambda penguins: quantile(penguins["body_mass_g"], na_rm=True),
)
suite.add_case(
    "missing values",
    "quantile(penguins$body_mass_g)",
    lambda penguins: quantile(penguins["body_mass_g"]),
    expected_error="missing values",
)
suite.add_case(
    "infinities", "quantile(c(-Inf, 1, Inf))", lambda: quantile([-math.inf, 1, math.inf])
)
suite.add_case("nothing", "quantile(numeric())", lambda: quantile([]))
suite.add_case(
    "digits and a missing prob",
    "quantile(1:9, c(2/3, NA), digits = 3)",
    lambda: quantile(range(1, 10), [2 / 3, None], digits=3),
)
suite.add_case(
    "a matrix, without names",
    "quantile(sites, names = FALSE)",
    lambda sites: quantile(sites, names=False),
)
suite.add_case(
    "an ordered factor",
    "quantile(as.ordered(dozen$b), type = 1)",
    lambda dozen: quantile(dozen["b"].cat.as_ordered(), type=1),
)
