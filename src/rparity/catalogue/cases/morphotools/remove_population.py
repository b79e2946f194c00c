"""Cases for `removePopulation`, which drops rows by population."""

from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import morphodata, remove_population

suite = make_reference_suite("removePopulation")

suite.add_case(
    "several",
    "removePopulation(morphodata(gappy), c('ph2', 'st1'))",
    lambda gappy: remove_population(morphodata(gappy), ["ph2", "st1"]),
)
suite.add_case(
    "an unknown name",
    "removePopulation(morphodata(gappy), 'none')",
    lambda gappy: remove_population(morphodata(gappy), "none"),
    expected_error="does not exist",
)
