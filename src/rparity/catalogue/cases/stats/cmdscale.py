"""Principal coordinates, on inputs where R's signs are stable under a 1-ulp perturbation."""

from rparity.catalogue import Suite
from rparity.stats import cmdscale, dist

suite = Suite("stats::cmdscale")

suite.add_case(
    "copepods",
    "cmdscale(dist(copepods, 'maximum'))",
    lambda copepods: cmdscale(dist(copepods, "maximum")),
)
suite.add_case(
    "with eigenvalues",
    "cmdscale(dist(birds[3:5], 'manhattan'), eig = TRUE)",
    lambda birds: cmdscale(dist(birds.iloc[:, 2:5], "manhattan"), eig=True),
)
suite.add_case(
    "penguins from a square matrix",
    "cmdscale(as.matrix(dist(birds[3:5])), 3)",
    lambda birds: cmdscale(dist(birds.iloc[:, 2:5]).as_matrix(), 3),
)
suite.add_case(
    "centaurea with an additive constant",
    "cmdscale(dist(plants[1:12, 1:6], 'manhattan'), add = TRUE, x.ret = TRUE)",
    lambda plants: cmdscale(dist(plants.iloc[:12, :6], "manhattan"), add=True, x_ret=True),
)
suite.add_case(
    "too many axes",
    "cmdscale(dist(sites), 8)",
    lambda sites: cmdscale(dist(sites), 8),
    expected_error="'k' must",
)
suite.add_case(
    "a gap",
    "cmdscale(dist(c(1, NA, 3)), 1)",
    lambda: cmdscale(dist([1, None, 3]), 1),
    expected_error="NA values",
)
