"""Standardisations of community data."""

from typing import Any

import pandas as pd

from rparity.catalogue import Suite
from rparity.catalogue.cases.vegan._inputs import SHARED
from rparity.vegan import decostand

suite = Suite(
    "vegan::decostand", data=SHARED, setup="\nbare <- function(x) structure(x, parameters = NULL)\n"
)


def _add_case(name: str, method: str, r: str = "", expected_error: str = "", **given: Any) -> None:
    suite.add_case(
        name,
        f'bare(decostand(counts[1:6, 1:9], "{method}"{r}))',
        lambda counts: decostand(counts.iloc[:6, :9], method, **given),
        expected_error=expected_error,
    )


def _add_method_cases(method: str) -> None:
    _add_case(method, method)
    _add_case(f"{method} of rows", method, ", 1", margin=1)
    _add_case(f"{method} of columns", method, ", 2", margin=2)
    suite.add_case(
        f"{method} without the gaps",
        f'bare(decostand(patchy, "{method}", na.rm = TRUE))',
        lambda patchy: decostand(patchy, method, na_rm=True),
    )
    suite.add_case(
        f"{method} with gaps",
        f'bare(decostand(patchy[c(1, 2, 7), -5], "{method}"))',
        lambda patchy: decostand(patchy[[0, 1, 6]][:, [0, 1, 2, 3, 5]], method),
        expected_error="missing value" if method in ("rank", "rrank", "rclr") else "",
    )
    suite.add_case(
        f"{method} with negative values",
        f'bare(decostand(signed[-3, ], "{method}"))',
        lambda signed: decostand(signed[[0, 1, 3]], method),
        expected_error="negative data" if method == "rclr" else "",
    )


for _method in (
    *("total", "max", "frequency", "normalize", "range", "rank", "rrank", "standardize", "pa"),
    *("chi.square", "hellinger", "log", "rclr"),
):
    _add_method_cases(_method)

_add_case("log to base 10", "log", ", logbase = 10", logbase=10)
_add_case("log to an infinite base", "log", ", logbase = Inf", logbase=float("inf"))
_add_case("clr", "clr", ", pseudocount = 1", pseudocount=1)
_add_case("clr of zeros", "clr", expected_error="non-positive")
_add_case("alr", "alr", ", pseudocount = 1, reference = 2", pseudocount=1, reference=2)
_add_case(
    "alr of columns, by name",
    "alr",
    ", 2, pseudocount = 1, reference = 'sp4'",
    margin=2,
    pseudocount=1,
    reference="sp4",
)
_add_case(
    "alr by an unknown name", "alr", ", pseudocount = 1, reference = 'x'", "found", reference="x"
)
_add_case("rclr without imputing", "rclr", ", impute = FALSE", impute=False)
_add_case("rclr at rank 2", "rclr", ", ropt = 2, niter = 9", ropt=2, niter=9)
suite.add_case(
    "clr without the gaps",
    'bare(decostand(patchy, "clr", na.rm = TRUE, pseudocount = 1))',
    lambda patchy: decostand(patchy, "clr", na_rm=True, pseudocount=1),
)
suite.add_case(
    "range of other data",
    'bare(decostand(sites[1:3, ], "range", range.global = sites))',
    lambda sites: decostand(sites[:3], "range", range_global=sites),
)
suite.add_case(
    "penguins",
    'bare(decostand(birds[3:6], "stand"))',
    lambda birds: decostand(birds.iloc[:, 2:6], "stand"),
)


suite.add_case(
    "decostand names a lone log-ratio",
    'names(decostand(d, "alr"))',
    lambda d: list(decostand(d, "alr")),
    inputs={"d": pd.DataFrame({"a": [1.0, 2, 3], "b": [2.0, 5, 1]})},
)


suite.add_case(
    "decostand names transposed rows",
    'names(decostand(d, "chi.square", 2))',
    lambda d: list(decostand(d, "chi.square", 2)),
    inputs={"d": pd.DataFrame({"a": [1.0, 2, 3], "b": [2.0, 5, 1]})},
)
