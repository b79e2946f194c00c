"""The Wisconsin double standardisation."""

from rparity.catalogue import Suite
from rparity.catalogue.cases.vegan._inputs import SHARED
from rparity.vegan import wisconsin

suite = Suite("vegan::wisconsin", data=SHARED)

suite.add_case(
    "copepods", "wisconsin(copepods[1:9])", lambda copepods: wisconsin(copepods.iloc[:, :9])
)
suite.add_case("a matrix", "wisconsin(sites)", lambda sites: wisconsin(sites))
suite.add_case("with gaps", "wisconsin(patchy)", lambda patchy: wisconsin(patchy))
suite.add_case(
    "without the gaps", "wisconsin(patchy, TRUE)", lambda patchy: wisconsin(patchy, True)
)
