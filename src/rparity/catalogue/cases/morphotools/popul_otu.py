"""Population means."""

from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import morphodata, popul_otu

suite = make_reference_suite("populOTU")

suite.add_case(
    "missing values",
    "populOTU(morphodata(centaurea))",
    lambda centaurea: popul_otu(morphodata(centaurea)),
)
suite.add_case(
    "numbered populations",
    "populOTU(morphodata(numbered))",
    lambda numbered: popul_otu(morphodata(numbered)),
)
