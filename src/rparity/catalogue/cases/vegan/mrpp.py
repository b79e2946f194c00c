"""The multi-response permutation procedure, and the permutations that all tests share."""

import numpy as np

from rparity._core.data.arrays import Array
from rparity.catalogue import KnownDifference, Suite, get_printed_lines
from rparity.catalogue.cases.vegan._inputs import SHARED
from rparity.stats import dist
from rparity.vegan import how, mrpp, vegdist

suite = Suite("vegan::mrpp", data=SHARED)

suite.add_case(
    "copepods by season",
    'mrpp(vegdist(copepods, "jaccard"), stations$season)',
    lambda copepods, stations: mrpp(vegdist(copepods, "jaccard"), stations["season"]),
)
suite.add_case(
    "penguins by island, weights n - 1",
    "mrpp(birds[3:5], birds$island, 99, weight.type = 2)",
    lambda birds: mrpp(birds.iloc[:, 2:5], birds["island"], 99, weight_type=2),
)
suite.add_case(
    "centaurea by taxon, weights n(n - 1)",
    'mrpp(plants[1:6], plants$Taxon, 49, "gower", 3)',
    lambda plants: mrpp(plants.iloc[:, :6], plants["Taxon"], 49, "gower", 3),
)
suite.add_case(
    "strata",
    "mrpp(copepods, stations$Depth > 50, 99, strata = stations$season)",
    lambda copepods, stations: mrpp(
        copepods, stations["Depth"] > 50, 99, strata=stations["season"]
    ),
)
suite.add_case(
    "how with blocks, one of them a single site",
    "mrpp(counts, habitat$season, how(blocks = c(rep(2:1, 5), 1, 3), nperm = 49))",
    lambda counts, habitat: mrpp(
        counts, habitat["season"], how(blocks=[2, 1] * 5 + [1, 3], nperm=49)
    ),
)
suite.add_case(
    "how, complete",
    "mrpp(sites[3:7, ], halves[3:7], how(nperm = 9, complete = TRUE))",
    lambda sites, halves: mrpp(sites[2:7], halves[2:7], how(nperm=9, complete=True)),
)
suite.add_case(
    "how, never listed",
    "mrpp(sites[3:7, ], halves[3:7], how(nperm = 19, minperm = 0))",
    lambda sites, halves: mrpp(sites[2:7], halves[2:7], how(nperm=19, minperm=0)),
)
suite.add_case(
    "how, too many to list",
    "mrpp(sites, halves, how(complete = TRUE))",
    lambda sites, halves: mrpp(sites, halves, how(complete=True)),
    expected_error="maxperm",
)
_ORDERS = {"orders": np.array([[8, 1, 2, 7, 3, 6, 4, 5], [2, 5, 1, 3, 4, 8, 7, 6]])}
suite.add_case(
    "a matrix counting from 1",
    "mrpp(sites, halves, orders)",
    lambda sites, halves, orders: mrpp(sites, halves, orders),
    inputs=_ORDERS,
)
suite.add_case(
    "a matrix counting from 0",
    "mrpp(sites, halves, orders)",
    lambda sites, halves, orders: mrpp(sites, halves, orders - 1),
    inputs=_ORDERS,
)
suite.add_case(
    "a matrix of the wrong width",
    "mrpp(sites, halves, orders[, -1])",
    lambda sites, halves, orders: mrpp(sites, halves, orders[:, 1:]),
    inputs=_ORDERS,
    expected_error="columns",
)
suite.add_case(
    "printed",
    """c(printed(mrpp(counts, habitat$season, 99, weight.type = 3)),
      printed(mrpp(sites, halves, 0)), printed(mrpp(sites, halves, 9, strata = rep(1:2, 4))))""",
    lambda counts, habitat, sites, halves: [
        *get_printed_lines(mrpp(counts, habitat["season"], 99, weight_type=3)),
        *get_printed_lines(mrpp(sites, halves, 0)),
        *get_printed_lines(mrpp(sites, halves, 9, strata=[1, 2] * 4)),
    ],
)
suite.add_case(
    "negative distances",
    "mrpp(-dist(sites), halves)",
    lambda sites, halves: mrpp(-vegdist(sites, "euclidean").square(), halves),
    expected_error="non-negative",
)
suite.add_case(
    "VEG-2 distances between empty rows",
    'mrpp(sites * (1:8 > 2), halves, distance = "bray")',
    lambda sites, halves: mrpp(sites * (np.arange(8) > 1)[:, None], halves, distance="bray"),
    expected_error="missing value where TRUE/FALSE needed",
)
suite.add_case(
    "MRPP-1 distance is ignored for a dist",
    'mrpp(vegdist(sites), halves, 99, "manhattan")',
    lambda sites, halves: mrpp(vegdist(sites), halves, 99, "manhattan"),
)
suite.add_case(
    "MRPP-1 the tolerance is absolute",
    "mrpp(sites * 1e-9, halves, 99)",
    lambda sites, halves: mrpp(sites * 1e-9, halves, 99),
)
suite.add_case(
    "MRPP-1 ties among huge distances",
    "mrpp(sites * 1e12, halves)$Pvalue",
    lambda sites, halves: mrpp(sites * 1e12, halves).pvalue,
)
suite.add_case(
    "MRPP-1 no permutations", "mrpp(sites, halves, 0)", lambda sites, halves: mrpp(sites, halves, 0)
)
suite.add_case(
    "MRPP-2 six sites are enumerated",
    "mrpp(sites[2:7, ], halves[2:7])",
    lambda sites, halves: mrpp(sites[1:7], halves[1:7]),
)
suite.add_case(
    "MRPP-2 seven sites are sampled from the list",
    "mrpp(sites[1:7, ], halves[1:7], 99)",
    lambda sites, halves: mrpp(sites[:7], halves[:7], 99),
)
suite.add_case(
    "MRPP-2 eight sites are shuffled",
    "mrpp(sites, halves, 99)",
    lambda sites, halves: mrpp(sites, halves, 99),
)
suite.add_case(
    "MRPP-2 strata bring back enumeration",
    "mrpp(sites, halves, strata = c(3, 1, 2, 1, 2, 1, 3, 2))",
    lambda sites, halves: mrpp(sites, halves, strata=[3, 1, 2, 1, 2, 1, 3, 2]),
)
suite.add_case(
    "MRPP-3 a group of one",
    'mrpp(sites, c(halves[-8], "c"), 99)',
    lambda sites, halves: mrpp(sites, [*halves[:7], "c"], 99),
)
suite.add_case(
    "MRPP-3 unused levels vanish",
    "mrpp(dozen[1:8, 1:3], dozen$b[1:8], 9)",
    lambda dozen: mrpp(dozen.iloc[:8, :3], dozen["b"][:8], 9),
)
suite.add_case(
    "MRPP-3 a single group",
    "mrpp(sites, rep(1, 8), 9)[c('delta', 'Pvalue')]",
    lambda sites: {"delta": (test := mrpp(sites, [1] * 8, 9)).delta, "Pvalue": test.pvalue},
)
suite.add_case(
    "MRPP-3 a missing label",
    "mrpp(sites, c(halves[-8], NA), 9)",
    lambda sites, halves: mrpp(sites, [*halves[:7], None], 9),
    known_difference=KnownDifference(
        reason="R returns NA without a warning", refuses="missing in row 7"
    ),
)
suite.add_case(
    "MRPP-3 a short grouping",
    "mrpp(sites, halves[3:6], 9)",
    lambda sites, halves: mrpp(sites, halves[2:6], 9),
    known_difference=KnownDifference(
        reason="R recycles the labels without a warning", refuses="grouping has 4"
    ),
)
suite.add_case(
    "MRPP-4 a symmetric matrix holds distances",
    "mrpp(tcrossprod(sites), halves, 9)",
    lambda sites, halves: mrpp(sites @ sites.T, halves, 9),
)
suite.add_case(
    "MRPP-4 any other square matrix holds data",
    "mrpp(tcrossprod(sites) + upper.tri(diag(8)), halves, 9)",
    lambda sites, halves: mrpp(sites @ sites.T + np.tri(8, k=-1).T, halves, 9),
)
suite.add_case(
    "two objects", "mrpp(dist(c(1, 4)), c(1, 1), 0)", lambda: mrpp(dist([1, 4]), [1, 1], 0)
)
suite.add_case(
    "a single group agrees exactly as chance does",
    "sapply(3:6, function(k) mrpp(copepods[1:k], rep(1, 34), 1)$A)",
    lambda copepods: [mrpp(copepods.iloc[:, :k], [1] * 34, 1).a for k in range(3, 7)],
)


def _make_asymmetric_matrix(first_row: int, other: int, elsewhere: int) -> Array:
    """Return unit distances with the given ulp counts added above the diagonal.

    `first_row` applies to cell (0, 1), `other` to cell (5, 7), and `elsewhere` to the remaining
    cells outside row 0.
    """
    steps = np.triu(np.full((12, 12), elsewhere), 1)
    steps[0], steps[5, 7] = 0, other
    steps[0, 1] = first_row
    return np.asarray(1 + steps * np.finfo(float).eps - np.eye(12))


for _steps in ((0, 100, 0), (0, 101, 0), (850, 1, 1)):
    suite.add_case(
        f"nearly symmetric by {_steps} steps",
        "mrpp(square, rep(1:2, 6), 0)$distance",
        lambda square: mrpp(square, [1, 2] * 6, 0).distance,
        inputs={"square": _make_asymmetric_matrix(*_steps)},
    )
