"""Hierarchical clustering."""

from rparity.catalogue import Suite, get_printed_lines
from rparity.stats import dist, hclust

suite = Suite("stats::hclust")


def _add_method_cases(method: str) -> None:
    suite.add_case(
        f"{method} on copepods",
        f"hclust(dist(copepods), '{method}')",
        lambda copepods: hclust(dist(copepods), method),
    )
    suite.add_case(
        f"{method} on tied distances",
        f"hclust(dist(round(birds[3:4] / 2), 'manhattan'), '{method}')",
        lambda birds: hclust(dist((birds.iloc[:, 2:4] / 2).round(), "manhattan"), method),
    )


for _method in ("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "cen"):
    _add_method_cases(_method)

suite.add_case(
    "centaurea, with gaps",
    "hclust(dist(centaurea[-(1:3)]))",
    lambda centaurea: hclust(dist(centaurea.iloc[:, 3:])),
)
suite.add_case(
    "members",
    "hclust(dist(sites)^2, 'centroid', members = 1:8)",
    lambda sites: hclust(dist(sites) ** 2, "centroid", members=range(1, 9)),
)
suite.add_case("two objects", "hclust(dist(1:2))", lambda: hclust(dist([1, 2])))
suite.add_case(
    "print", "printed(hclust(dist(sites)))", lambda sites: get_printed_lines(hclust(dist(sites)))
)
suite.add_case(
    "CLU-1 ward means ward.D",
    "hclust(dist(c(0, 1, 4, 9, 11)), 'ward')",
    lambda: hclust(dist([0, 1, 4, 9, 11]), "ward"),
)
suite.add_case(
    "CLU-3 a plain matrix",
    "hclust(as.matrix(dist(sites)))",
    lambda sites: hclust(dist(sites).as_matrix()),
    expected_error="missing value",
)
suite.add_case(
    "CLU-3 a missing distance",
    "hclust(dist(c(1, NA, 3)))",
    lambda: hclust(dist([1, None, 3])),
    expected_error="NA/NaN/Inf",
)
suite.add_case("one object", "hclust(dist(1))", lambda: hclust(dist([1])), expected_error="n >= 2")
