"""Cases for `cutree`, which partitions a dendrogram into clusters."""

from rparity.catalogue import Suite
from rparity.cluster import agnes
from rparity.stats import as_hclust, cutree, dist, hclust

suite = Suite("stats::cutree", packages=("cluster",))

suite.add_case(
    "copepods by k",
    "cutree(hclust(dist(copepods)), 4)",
    lambda copepods: cutree(hclust(dist(copepods)), 4),
)
suite.add_case(
    "penguins by several k",
    "cutree(hclust(dist(birds[3:5])), c(1, 5, 2, 67))",
    lambda birds: cutree(hclust(dist(birds.iloc[:, 2:5])), [1, 5, 2, 67]),
)
suite.add_case(
    "centaurea by several heights",
    "cutree(hclust(dist(plants[1:6])), h = c(0, 10.5, 1e3))",
    lambda plants: cutree(hclust(dist(plants.iloc[:, :6])), h=[0, 10.5, 1e3]),
)
suite.add_case(
    "CLU-2 ties in hclust and agnes",
    "list(cutree(hclust(dist(1:3)), 2), cutree(agnes(dist(1:3), method = 'complete'), 2))",
    lambda: [
        cutree(hclust(dist([1, 2, 3])), 2),
        cutree(agnes(dist([1, 2, 3]), method="complete"), 2),
    ],
)
suite.add_case(
    "CLU-2 tied heights",
    "tree <- hclust(dist(1:4), 'single'); list(cutree(tree, 2), cutree(tree, h = 1))",
    lambda: [cutree(hclust(dist(range(4)), "single"), **cut) for cut in ({"k": 2}, {"h": 1})],
)
suite.add_case(
    "agnes by height, converted",
    "cutree(as.hclust(agnes(copepods)), h = 40)",
    lambda copepods: cutree(as_hclust(agnes(copepods)), h=40),
)
suite.add_case(
    "agnes by height",
    "cutree(agnes(sites), h = 3)",
    lambda sites: cutree(agnes(sites), h=3),
    expected_error="not sorted",
)
suite.add_case(
    "too many clusters",
    "cutree(hclust(dist(sites)), 9)",
    lambda sites: cutree(hclust(dist(sites)), 9),
    expected_error="between 1 and 8",
)
