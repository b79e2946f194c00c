"""Cases for distances between rows, and for converting square matrices to distances."""

import numpy as np

from rparity._core.data.arrays import Array
from rparity.catalogue import Suite, get_printed_lines
from rparity.catalogue.data import noise
from rparity.stats import as_dist, dist


def awkward() -> Array:
    """Return a matrix with zeros, negative values, NaNs, an all-NaN row and both infinities."""
    nan, inf = np.nan, np.inf
    return np.array(
        [
            [1, 0, -2.5, 4, 0],
            [0, 0, 2.5, nan, 0],
            [0, 0, 0, 0, 0],
            [0, 0, 0, 0, 0],
            [nan, nan, nan, nan, nan],
            [3, inf, 1, 2, nan],
            [2, inf, 0.5, 2, 1],
            [2, -inf, 0.5, nan, 1],
        ]
    )


def seventy() -> Array:
    """Return a matrix of 70 rows, which exceeds the block size of the distance computation."""
    return noise(3, 70, 5, decimals=1)


suite = Suite("stats::dist", data=[awkward, seventy])


def _add_method_cases(method: str, p: float = 2) -> None:
    name = f"minkowski {p}" if method == "minkowski" else method
    suite.add_case(
        f"{name} on copepods",
        f'dist(copepods[1:12, ], "{method}", p = {p})',
        lambda copepods: dist(copepods.iloc[:12], method, p=p),
    )
    suite.add_case(
        f"{name} with gaps and infinities",
        f'dist(awkward, "{method}", p = {p})',
        lambda awkward: dist(awkward, method, p=p),
    )


for _method in ("euclidean", "maximum", "manhattan", "canberra", "binary"):
    _add_method_cases(_method)
for _p in (0.5, 1, 2, 3):
    _add_method_cases("minkowski", _p)

suite.add_case(
    "ties keep R's bits",
    'order(dist(seventy, "man"))[1:400]',
    lambda seventy: np.argsort(dist(seventy, "man").values, kind="stable")[:400] + 1,
)
suite.add_case(
    "penguins with missing rows",
    "dist(unname(as.matrix(penguins[1:9, 3:6])))",
    lambda penguins: dist(penguins.iloc[:9, 2:6]),
)
suite.add_case("a vector", "dist(sites[, 1])", lambda sites: dist(sites[:, 0]))
suite.add_case("one row", "dist(sites[1, , drop = FALSE])", lambda sites: dist(sites[:1]))
suite.add_case("euclidian", 'dist(sites, "euclidian")', lambda sites: dist(sites, "euclidian"))
suite.add_case(
    "ambiguous method",
    'dist(sites, "ma")',
    lambda sites: dist(sites, "ma"),
    expected_error="invalid",
)
suite.add_case(
    "invalid p",
    'dist(sites, "minkowski", p = 0)',
    lambda sites: dist(sites, "minkowski", p=0),
    expected_error="invalid p",
)
suite.add_case(
    "printed",
    """c(printed(dist(sites)), printed(dist(sites, diag = TRUE)),
      printed(dist(sites, upper = TRUE)))""",
    lambda sites: [
        *get_printed_lines(dist(sites)),
        *get_printed_lines(dist(sites, diag=True)),
        *get_printed_lines(dist(sites, upper=True)),
    ],
)
suite.add_case(
    "as.dist reads the lower triangle",
    "as.dist(copepods[1:5, 1:5])",
    lambda copepods: as_dist(copepods.iloc[:5, :5]),
)
suite.add_case(
    "as.dist takes column names",
    "as.dist(list2DF(lapply(dozen[1:3], head, 3)), diag = TRUE)",
    lambda dozen: as_dist(dozen.iloc[:3, :3], diag=True),
)
suite.add_case("as.dist of a wide matrix", "as.dist(t(sites))", lambda sites: as_dist(sites.T))
suite.add_case(
    "as.dist of distances",
    "as.dist(dist(sites), upper = TRUE)",
    lambda sites: as_dist(dist(sites), upper=True),
)


suite.add_case(
    "every column has the widest cell's width",
    "printed(dist(c(2500.25, 0, 1.5)))",
    lambda: get_printed_lines(dist([2500.25, 0, 1.5])),
)


suite.add_case(
    "so too with the diagonal",
    "printed(dist(c(2500.25, 0, 1.5), diag = TRUE))",
    lambda: get_printed_lines(dist([2500.25, 0, 1.5], diag=True)),
)
