"""Cases for `cophenetic`: the pairwise distances that a dendrogram implies."""

from rparity.catalogue import Suite
from rparity.cluster import agnes
from rparity.stats import cophenetic, cor, dist, hclust

suite = Suite("stats::cophenetic", packages=("cluster",))

suite.add_case(
    "agnes of copepods", "cophenetic(agnes(copepods))", lambda copepods: cophenetic(agnes(copepods))
)
suite.add_case(
    "a tree with reversals",
    "cophenetic(hclust(dist(dozen[1:3]), 'centroid'))",
    lambda dozen: cophenetic(hclust(dist(dozen.iloc[:, :3]), "centroid")),
)
suite.add_case(
    "cophenetic correlation",
    "d <- dist(plants[1:6]); cor(d, cophenetic(hclust(d)))",
    lambda plants: cor(d := dist(plants.iloc[:, :6]), cophenetic(hclust(d))),
)
