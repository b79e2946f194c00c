"""Cases for `keepSample`, which selects individual rows."""

from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import keep_sample, morphodata

suite = make_reference_suite("keepSample")

suite.add_case(
    "in the order of the names",
    "keepSample(morphodata(gappy), c('ps2-13', 'st4-1'))",
    lambda gappy: keep_sample(morphodata(gappy), ["ps2-13", "st4-1"]),
)
suite.add_case(
    "an unknown name",
    "keepSample(morphodata(gappy), 'none')",
    lambda gappy: keep_sample(morphodata(gappy), "none"),
    expected_error="does not exist",
)
suite.add_case(
    "by missing share",
    "keepSample(morphodata(gappy), missingPercentage = 0.25)",
    lambda gappy: keep_sample(morphodata(gappy), missing_percentage=0.25),
)
