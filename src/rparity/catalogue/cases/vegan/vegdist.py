"""Dissimilarities between communities."""

from typing import Any

import numpy as np

from rparity.catalogue import Suite, get_printed_lines
from rparity.catalogue.cases.vegan._inputs import SHARED
from rparity.vegan import vegdist

suite = Suite("vegan::vegdist", data=SHARED)


def _add_case(
    name: str, rows: list[list[float]], r: str = "", expected_error: str = "", **given: Any
) -> None:
    inputs = {"m": np.array(rows, dtype=float)}
    suite.add_case(
        name,
        f"vegdist(m{r})",
        lambda m: vegdist(m, **given),
        inputs=inputs,
        expected_error=expected_error,
    )


def _add_method_cases(method: str) -> None:
    suite.add_case(
        f"{method} on counts",
        f'vegdist(counts, "{method}")',
        lambda counts: vegdist(counts, method),
    )
    suite.add_case(
        f"{method} with gaps and empty rows",
        f'vegdist(patchy, "{method}", na.rm = TRUE)',
        lambda patchy: vegdist(patchy, method, na_rm=True),
        expected_error={"morisita": "missing value"}.get(method, ""),
    )
    suite.add_case(
        f"{method} with negative values",
        f'vegdist(signed, "{method}")',
        lambda signed: vegdist(signed, method),
        expected_error={"robust.aitchison": "negative data"}.get(method, ""),
    )


for _method in (
    *("manhattan", "euclidean", "canberra", "clark", "bray", "kulczynski", "jaccard", "gower"),
    *("altGower", "morisita", "horn", "mountford", "raup", "binomial", "chao", "cao"),
    *("mahalanobis", "chisq", "chord", "hellinger", "robust.aitchison"),
):
    _add_method_cases(_method)

suite.add_case(
    "aitchison with a pseudocount",
    'vegdist(counts, "aitchison", pseudocount = 0.5)',
    lambda counts: vegdist(counts, "aitchison", pseudocount=0.5),
)
suite.add_case(
    "aitchison of zeros",
    'vegdist(counts, "aitchison")',
    lambda counts: vegdist(counts, "aitchison"),
    expected_error="non-positive",
)
suite.add_case("bray on copepods", "vegdist(copepods)", lambda copepods: vegdist(copepods))
suite.add_case(
    "ties keep R's bits",
    'order(vegdist(copepods, "jaccard"))',
    lambda copepods: np.argsort(vegdist(copepods, "jaccard").values, kind="stable") + 1,
)
suite.add_case(
    "gower on centaurea with gaps",
    'vegdist(unname(as.matrix(centaurea[1:14, 4:12])), "gower", na.rm = TRUE)',
    lambda centaurea: vegdist(centaurea.iloc[:14, 3:12], "gower", na_rm=True),
)
suite.add_case(
    "mahalanobis on penguins",
    'vegdist(unname(as.matrix(birds[1:14, 3:6])), "mahalanobis")',
    lambda birds: vegdist(birds.iloc[:14, 2:6], "mahalanobis"),
)
suite.add_case(
    "binary",
    'vegdist(counts, "raup", binary = TRUE)',
    lambda counts: vegdist(counts, "raup", binary=True),
)
suite.add_case(
    "printed with both triangles",
    "printed(vegdist(sites, diag = TRUE, upper = TRUE))",
    lambda sites: get_printed_lines(vegdist(sites, diag=True, upper=True)),
)

_TWO: list[list[float]] = [[4, 1, 0], [1, 1, 2]]
_EMPTY: list[list[float]] = [[0, 0], [0, 0], [1, 3]]
_GAP: list[list[float]] = [[1, np.nan, 3], [2, 5, 7]]
_add_case("VEG-1 jaccard is quantitative", _TWO, ', "jac"', method="jac")
_add_case("VEG-1 binary jaccard", _TWO, ', "jaccard", TRUE', method="jaccard", binary=True)
_add_case("VEG-1 canberra is a mean", _TWO, ', "canberra"', method="canberra")
_add_case("VEG-1 ambiguous name", _TWO, ', "ch"', "invalid distance", method="ch")
_add_case("VEG-2 empty rows", _EMPTY)
_add_case("VEG-2 empty rows in hellinger", _EMPTY, ', "hellinger"', method="hellinger")
suite.add_case(
    "VEG-2 empty rows in morisita",
    'vegdist(m, "morisita")',
    lambda m: vegdist(m, "morisita"),
    inputs={"m": np.array(_EMPTY)},
    warns={"none in row(s) 1, 2": "none in row(s) '0', '1'"},
)
_add_case("VEG-3 a negative result is zero", [[-1, -2], [-3, -1]])
_add_case("VEG-3 bray above one", [[-1, 2], [3, -1]])
_add_case("VEG-4 missing values", _GAP, expected_error="missing values are not allowed")
_add_case("VEG-4 no scaling up", _GAP, ', "man", na.rm = TRUE', method="man", na_rm=True)
_add_case("VEG-4 a constant column", [[1, 2], [1, 5], [1, 3]], ', "gower"', method="gower")
_add_case("morisita of presences", [[1, 0, 1], [1, 1, 0], [0, 1, 0]], ', "mor"', method="mor")
_add_case("infinite values", [[1, np.inf], [2, 3], [0, np.inf]], ', "man"', method="man")
_add_case("one row", [[1, 2]])
