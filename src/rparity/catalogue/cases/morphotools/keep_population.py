"""Cases for `keepPopulation`, which selects rows by population."""

from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import keep_population, morphodata

suite = make_reference_suite("keepPopulation")

suite.add_case(
    "in the order of the names",
    "keepPopulation(morphodata(gappy), c('ph2', 'st1'))",
    lambda gappy: keep_population(morphodata(gappy), ["ph2", "st1"]),
)
suite.add_case(
    "an unknown name",
    "keepPopulation(morphodata(gappy), 'none')",
    lambda gappy: keep_population(morphodata(gappy), "none"),
    expected_error="does not exist",
)
