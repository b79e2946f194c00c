"""Mean distances within and between groups."""

from rparity.catalogue import Suite, get_printed_lines
from rparity.catalogue.cases.vegan._inputs import SHARED
from rparity.vegan import meandist, vegdist

suite = Suite("vegan::meandist", data=SHARED)

suite.add_case(
    "copepods by season",
    "meandist(vegdist(copepods), stations$season)",
    lambda copepods, stations: meandist(vegdist(copepods), stations["season"]),
)
suite.add_case(
    "summary on centaurea",
    'summary(meandist(vegdist(plants[1:6], "gower"), plants$Taxon))',
    lambda plants: meandist(vegdist(plants.iloc[:, :6], "gower"), plants["Taxon"]).summary(),
)
suite.add_case(
    "a group of one",
    "m <- meandist(vegdist(sites), c(0, 1, 1, 1, 2, 2, 2, 2)); list(m, summary(m))",
    lambda sites: [m := meandist(vegdist(sites), [0, 1, 1, 1, 2, 2, 2, 2]), m.summary()],
)
suite.add_case(
    "missing labels form a group",
    "meandist(vegdist(sites), c(NA, 1, 1, 1, 2, NA, 2, 2))",
    lambda sites: meandist(vegdist(sites), [None, 1, 1, 1, 2, None, 2, 2]),
)
suite.add_case(
    "printed",
    "m <- meandist(vegdist(counts), habitat$season); c(printed(m), printed(summary(m)))",
    lambda counts, habitat: [
        *get_printed_lines(m := meandist(vegdist(counts), habitat["season"])),
        *get_printed_lines(m.summary()),
    ],
)
suite.add_case(
    "data in place of distances",
    "meandist(sites, halves)",
    lambda sites, halves: meandist(sites, halves),
    expected_error="must be dissimilarity",
)
