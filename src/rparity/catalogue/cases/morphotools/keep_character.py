"""Cases for `keepCharacter`, which selects character columns."""

from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import keep_character, morphodata

suite = make_reference_suite("keepCharacter")

suite.add_case(
    "in the order of the names",
    "keepCharacter(morphodata(gappy), c('AW', 'ML'))",
    lambda gappy: keep_character(morphodata(gappy), ["AW", "ML"]),
)
suite.add_case(
    "an unknown name",
    "keepCharacter(morphodata(gappy), 'none')",
    lambda gappy: keep_character(morphodata(gappy), "none"),
    expected_error="does not exist",
)
