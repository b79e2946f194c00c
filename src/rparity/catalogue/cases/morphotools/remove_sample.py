"""Cases for `removeSample`, which drops individual rows."""

from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import morphodata, remove_sample

suite = make_reference_suite("removeSample")

suite.add_case(
    "several",
    "removeSample(morphodata(gappy), c('ps2-13', 'st4-1'))",
    lambda gappy: remove_sample(morphodata(gappy), ["ps2-13", "st4-1"]),
)
suite.add_case(
    "an unknown name",
    "removeSample(morphodata(gappy), 'none')",
    lambda gappy: remove_sample(morphodata(gappy), "none"),
    expected_error="does not exist",
)
suite.add_case(
    "by missing share",
    "removeSample(morphodata(gappy), missingPercentage = 0.25)",
    lambda gappy: remove_sample(morphodata(gappy), missing_percentage=0.25),
)
