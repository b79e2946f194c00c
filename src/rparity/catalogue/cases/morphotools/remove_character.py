"""Cases for `removeCharacter`, which drops character columns."""

from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import morphodata, remove_character

suite = make_reference_suite("removeCharacter")

suite.add_case(
    "several",
    "removeCharacter(morphodata(gappy), c('AW', 'ML'))",
    lambda gappy: remove_character(morphodata(gappy), ["AW", "ML"]),
)
suite.add_case(
    "an unknown name",
    "removeCharacter(morphodata(gappy), 'none')",
    lambda gappy: remove_character(morphodata(gappy), "none"),
    expected_error="does not exist",
)
