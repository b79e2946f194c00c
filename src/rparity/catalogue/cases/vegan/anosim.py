"""The analysis of similarities."""

from rparity.catalogue import Suite, get_printed_lines
from rparity.catalogue.cases.vegan._inputs import SHARED
from rparity.vegan import anosim, vegdist

suite = Suite("vegan::anosim", data=SHARED)

suite.add_case(
    "copepods by season",
    "anosim(copepods, stations$season, 199)",
    lambda copepods, stations: anosim(copepods, stations["season"], 199),
)
suite.add_case(
    "penguins by sex within species",
    'anosim(birds[3:5], birds$sex, 99, "euclidean", birds$species)[c("statistic", "perm")]',
    lambda birds: {
        "statistic": (
            test := anosim(birds.iloc[:, 2:5], birds["sex"], 99, "euclidean", birds["species"])
        ).statistic,
        "perm": test.perm,
    },
)
suite.add_case(
    "tied distances",
    'anosim(vegdist(counts, "jaccard", TRUE), habitat$transect, 99)',
    lambda counts, habitat: anosim(vegdist(counts, "jaccard", True), habitat["transect"], 99),
)
suite.add_case(
    "enumerated",
    "anosim(sites[3:7, ], halves[3:7])",
    lambda sites, halves: anosim(sites[2:7], halves[2:7]),
)
suite.add_case(
    "an unused level",
    "anosim(dozen[1:8, 1:3], dozen$b[1:8], 9)",
    lambda dozen: anosim(dozen.iloc[:8, :3], dozen["b"][:8], 9),
)
suite.add_case(
    "a symmetric matrix with negative entries, and no permutations",
    "anosim(tcrossprod(sites) - 20, halves, 0)",
    lambda sites, halves: anosim(sites @ sites.T - 20, halves, 0),
)
suite.add_case(
    "summary printed",
    """lines <- trimws(capture.output(summary(anosim(counts, habitat$season, 99))), "right")
    lines[grep("^Dissimilarity:", lines):(length(lines) - 1)]""",
    lambda counts, habitat: get_printed_lines(anosim(counts, habitat["season"], 99).summary()),
)
suite.add_case(
    "one group",
    "anosim(sites, rep(1, 8))",
    lambda sites: anosim(sites, [1] * 8),
    expected_error="more than one class",
)
suite.add_case(
    "no replicates",
    "anosim(sites, 1:8)",
    lambda sites: anosim(sites, range(8)),
    expected_error="replicates",
)
suite.add_case(
    "a short grouping",
    "anosim(sites, halves[-1])",
    lambda sites, halves: anosim(sites, halves[1:]),
    expected_error="grouping has 7",
)
