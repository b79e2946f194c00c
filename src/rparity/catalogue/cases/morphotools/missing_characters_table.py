"""Cases for `missingCharactersTable`, a summary of missing values."""

from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import missing_characters_table, morphodata

suite = make_reference_suite("missingCharactersTable")

suite.add_case(
    "by taxon",
    "missingCharactersTable(morphodata(centaurea), 'taxon')",
    lambda centaurea: missing_characters_table(morphodata(centaurea), "taxon"),
)
suite.add_case(
    "by pop",
    "missingCharactersTable(morphodata(centaurea), 'pop')",
    lambda centaurea: missing_characters_table(morphodata(centaurea), "pop"),
)
suite.add_case(
    "by indiv",
    "missingCharactersTable(morphodata(gappy), 'indiv')",
    lambda gappy: missing_characters_table(morphodata(gappy), "indiv"),
)
suite.add_case(
    "numbered populations",
    "missingCharactersTable(morphodata(numbered), 'pop')",
    lambda numbered: missing_characters_table(morphodata(numbered), "pop"),
)
