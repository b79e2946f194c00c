"""Cases for `transformCharacter`, which applies a function to a character column."""

import numpy as np

from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import morphodata, transform_character

suite = make_reference_suite("transformCharacter")

suite.add_case(
    "renamed",
    "transformCharacter(morphodata(gappy), 'AL', log, 'logAL')",
    lambda gappy: transform_character(morphodata(gappy), "AL", np.log, "logAL"),
)
suite.add_case(
    "in place",
    "transformCharacter(morphodata(gappy), 'ML', function(v) v^2)$data",
    lambda gappy: transform_character(morphodata(gappy), "ML", lambda v: v**2).data,
)
