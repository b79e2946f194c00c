"""Cases for `missingSamplesTable`, a summary of samples with missing values."""

from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import missing_samples_table, morphodata

suite = make_reference_suite("missingSamplesTable")

suite.add_case(
    "by taxon",
    "missingSamplesTable(morphodata(centaurea), 'taxon')",
    lambda centaurea: missing_samples_table(morphodata(centaurea), "taxon"),
)
suite.add_case(
    "by pop",
    "missingSamplesTable(morphodata(centaurea), 'pop')",
    lambda centaurea: missing_samples_table(morphodata(centaurea), "pop"),
)
suite.add_case(
    "by indiv",
    "missingSamplesTable(morphodata(gappy), 'indiv')",
    lambda gappy: missing_samples_table(morphodata(gappy), "indiv"),
)
suite.add_case(
    "numbered populations",
    "missingSamplesTable(morphodata(numbered), 'pop')",
    lambda numbered: missing_samples_table(morphodata(numbered), "pop"),
)
