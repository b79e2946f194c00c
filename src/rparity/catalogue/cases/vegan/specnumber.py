"""Cases for `specnumber`: species richness."""

from rparity.catalogue import Suite
from rparity.catalogue.cases.vegan._inputs import SHARED
from rparity.vegan import specnumber

suite = Suite("vegan::specnumber", data=SHARED)

suite.add_case("copepods", "specnumber(copepods)", lambda copepods: specnumber(copepods))
suite.add_case(
    "frequencies", "specnumber(counts, MARGIN = 2)", lambda counts: specnumber(counts, margin=2)
)
suite.add_case(
    "pooled",
    "specnumber(counts, habitat$season)",
    lambda counts, habitat: specnumber(counts, habitat["season"]),
)
suite.add_case(
    "frequencies among groups",
    "specnumber(counts, habitat$season, 2)",
    lambda counts, habitat: specnumber(counts, habitat["season"], 2),
)
suite.add_case("with gaps", "specnumber(patchy)", lambda patchy: specnumber(patchy))
suite.add_case("a vector", "specnumber(sites[, 1])", lambda sites: specnumber(sites[:, 0]))
