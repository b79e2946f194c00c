"""Cases for `keepTaxon`, which selects rows by taxon."""

from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import keep_taxon, morphodata

suite = make_reference_suite("keepTaxon")

suite.add_case(
    "in the order of the names",
    "keepTaxon(morphodata(gappy), c('ph', 'st', 'hybr'))",
    lambda gappy: keep_taxon(morphodata(gappy), ["ph", "st", "hybr"]),
)
suite.add_case(
    "an unknown name",
    "keepTaxon(morphodata(gappy), 'none')",
    lambda gappy: keep_taxon(morphodata(gappy), "none"),
    expected_error="does not exist",
)
