"""Diversity indices."""

import pandas as pd

from rparity.catalogue import KnownDifference, Suite
from rparity.catalogue.cases.vegan._inputs import SHARED
from rparity.vegan import diversity

suite = Suite("vegan::diversity", data=SHARED)


def _add_index_cases(index: str) -> None:
    suite.add_case(
        f"{index} on copepods",
        f'diversity(copepods, "{index}")',
        lambda copepods: diversity(copepods, index),
    )
    suite.add_case(
        f"{index} with gaps and empty rows",
        f'diversity(patchy, "{index}")',
        lambda patchy: diversity(patchy, index),
    )


for _index in ("shannon", "simpson", "inv"):
    _add_index_cases(_index)

suite.add_case(
    "bits for each species",
    "diversity(counts, MARGIN = 2, base = 2)",
    lambda counts: diversity(counts, margin=2, base=2),
)
suite.add_case(
    "pooled",
    "diversity(counts, groups = habitat$season)",
    lambda counts, habitat: diversity(counts, groups=habitat["season"]),
)
suite.add_case(
    "pooled with equal weights, less a missing group",
    'diversity(sites, "simpson", c(NA, halves[-1]), TRUE)',
    lambda sites, halves: diversity(sites, "simpson", [None, *halves[1:]], True),
)
suite.add_case(
    "columns pooled",
    "diversity(sites, groups = c(1, 2, 1), MARGIN = 2)",
    lambda sites: diversity(sites, groups=[1, 2, 1], margin=2),
)
suite.add_case(
    "all pooled", "diversity(sites, groups = 1)", lambda sites: diversity(sites, groups=1)
)
suite.add_case("a vector", "diversity(sites[, 1])", lambda sites: diversity(sites[:, 0]))
suite.add_case(
    "one column is one community",
    "diversity(sites[, 1, drop = FALSE])",
    lambda sites: diversity(sites[:, :1]),
)
suite.add_case(
    "negative values",
    "diversity(signed)",
    lambda signed: diversity(signed),
    expected_error="non-negative",
)


suite.add_case(
    "diversity of a single row in a group",
    'diversity(d[1, ], groups = "all")',
    lambda d: diversity(d[:1], groups="all"),
    known_difference=KnownDifference(
        reason="R takes the species of a table with one row for sites, and pools them.",
        instead="c(all = diversity(d[1, ]))",
    ),
    inputs={"d": pd.DataFrame({"a": [1.0, 2, 3], "b": [2.0, 5, 1]})},
)
