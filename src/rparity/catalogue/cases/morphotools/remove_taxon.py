"""Cases for `removeTaxon`, which drops rows by taxon."""

from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import morphodata, remove_taxon

suite = make_reference_suite("removeTaxon")

suite.add_case(
    "several",
    "removeTaxon(morphodata(gappy), c('ph', 'st', 'hybr'))",
    lambda gappy: remove_taxon(morphodata(gappy), ["ph", "st", "hybr"]),
)
suite.add_case(
    "an unknown name",
    "removeTaxon(morphodata(gappy), 'none')",
    lambda gappy: remove_taxon(morphodata(gappy), "none"),
    expected_error="does not exist",
)
