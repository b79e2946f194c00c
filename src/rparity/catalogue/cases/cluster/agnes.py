"""Cases for `agnes`: agglomerative hierarchical clustering."""

from rparity.catalogue import Suite, get_printed_lines
from rparity.cluster import agnes
from rparity.stats import as_hclust, dist
from rparity.vegan import vegdist

suite = Suite("cluster::agnes", packages=("cluster", "vegan"))


def _add_method_cases(method: str) -> None:
    suite.add_case(
        f"{method} on Jaccard distances of copepods",
        f"agnes(vegdist(copepods, 'jaccard'), method = '{method}', keep.diss = FALSE)",
        lambda copepods: agnes(vegdist(copepods, "jaccard"), method=method, keep_diss=False),
    )
    suite.add_case(
        f"{method} on tied distances",
        f"agnes(round(birds[3:4] / 2), FALSE, 'manhattan', method = '{method}', keep.diss = FALSE)",
        lambda birds: agnes(
            (birds.iloc[:, 2:4] / 2).round(), False, "manhattan", method=method, keep_diss=False
        ),
    )


for _method in ("average", "single", "complete", "ward", "weighted", "gaverage"):
    _add_method_cases(_method)

suite.add_case(
    "centaurea, standardised, with gaps",
    "agnes(data.frame(centaurea[1:25, 4:14], row.names = NULL), stand = TRUE)",
    lambda centaurea: agnes(centaurea.iloc[:25, 3:14], stand=True),
)
suite.add_case("factors as level numbers", "agnes(dozen)", lambda dozen: agnes(dozen))
suite.add_case(
    "flexible",
    """lapply(list(0.625, c(0.5, 0.5, 0, 0.5)),
              function(p) agnes(sites, method = 'flex', par.method = p))""",
    lambda sites: [agnes(sites, method="flex", par_method=p) for p in (0.625, [0.5, 0.5, 0, 0.5])],
)
suite.add_case(
    "as hclust", "as.hclust(agnes(copepods))", lambda copepods: as_hclust(agnes(copepods))
)
suite.add_case(
    "print",
    "head(capture.output(agnes(copepods))[-1], -4) |> trimws('right')",
    lambda copepods: get_printed_lines(agnes(copepods)),
)
suite.add_case(
    "CLU-1 heights in banner order",
    "agnes(dist(c(0, 1, 4, 9, 11)), method = 'ward')",
    lambda: agnes(dist([0, 1, 4, 9, 11]), method="ward"),
)
suite.add_case(
    "CLU-3 a square matrix is data unless said otherwise",
    "m <- as.matrix(dist(c(0, 1, 4, 9, 11))); c(agnes(m)$height, agnes(m, diss = TRUE)$height)",
    lambda: [
        height
        for diss in (None, True)
        for height in agnes(dist([0, 1, 4, 9, 11]).as_matrix(), diss).height
    ],
)
suite.add_case(
    "a gap",
    "agnes(dist(c(1, NA, 3)))",
    lambda: agnes(dist([1, None, 3])),
    expected_error="NA-values",
)
