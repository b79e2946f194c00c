"""Permutation tests of multivariate dispersions."""

from rparity.catalogue import Suite, get_printed_lines
from rparity.catalogue.cases.vegan._inputs import SHARED
from rparity.stats import dist
from rparity.vegan import betadisper, how, permutest, vegdist

suite = Suite("vegan::permutest", data=SHARED)

suite.add_case(
    "copepods",
    "permutest(betadisper(vegdist(copepods), stations$season), permutations = 199)",
    lambda copepods, stations: permutest(
        betadisper(vegdist(copepods), stations["season"]), permutations=199
    ),
    measure_floor=True,  # the spatial median amplifies rounding error
)
suite.add_case(
    "centaurea, pairwise",
    'permutest(betadisper(dist(plants[1:6]), plants$Taxon, "centroid"), TRUE, 49)',
    lambda plants: permutest(
        betadisper(dist(plants.iloc[:, :6]), plants["Taxon"], "centroid"), True, 49
    ),
)
suite.add_case(
    "penguins in blocks",
    """fit <- betadisper(dist(birds[3:5]), birds$sex, "centroid")
    permutest(fit, permutations = how(blocks = birds$species, nperm = 49))""",
    lambda birds: permutest(
        betadisper(dist(birds.iloc[:, 2:5]), birds["sex"], "centroid"),
        permutations=how(blocks=birds["species"], nperm=49),
    ),
)
suite.add_case(
    "tied t values",
    'permutest(betadisper(dist(sites[2:7, ]), halves[2:7], "centroid"), TRUE)$pairwise',
    lambda sites, halves: (
        permutest(betadisper(dist(sites[1:7]), halves[1:7], "centroid"), True).pairwise
    ),
)
suite.add_case(
    "printed",
    "printed(permutest(betadisper(vegdist(copepods), stations$season), TRUE, 99))",
    lambda copepods, stations: get_printed_lines(
        permutest(betadisper(vegdist(copepods), stations["season"]), True, 99)
    ),
)


suite.add_case(
    "both warnings of a perfect fit",
    'permutest(betadisper(dist(c(0, 2, 5, 9)), c(1, 1, 2, 2), "centroid"))$tab$Df',
    lambda: permutest(betadisper(dist([0, 2, 5, 9]), [1, 1, 2, 2], "centroid")).tab["Df"].tolist(),
)
