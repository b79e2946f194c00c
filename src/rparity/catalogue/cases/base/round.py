"""Cases for rounding numbers."""

import math

import numpy as np

from rparity import base
from rparity.catalogue import Suite

suite = Suite("base::round")
suite.add_case(
    "NUM-1 neither Python's nor NumPy's",
    "round(c(0.15, 0.45, 0.65), 1)",
    lambda: base.round([0.15, 0.45, 0.65], 1),
)
suite.add_case(
    "NUM-1 halves at three digits",
    "round(seq(1, 199, 2) / 2000, 3)",
    lambda: base.round(np.arange(1, 200, 2) / 2000, 3),
)
suite.add_case(
    "halves go to even",
    "round(c(-1.5, 0.5, 2.5, NA, Inf))",
    lambda: base.round([-1.5, 0.5, 2.5, None, math.inf]),
)
suite.add_case(
    "several digits", "round(1250.555, -2:2)", lambda: base.round(1250.555, range(-2, 3))
)
suite.add_case("a matrix", "round(sites / 7, 2)", lambda sites: base.round(sites / 7, 2))
suite.add_case(
    "a frame", "round(dozen[1:3] / 4, 1)", lambda dozen: base.round(dozen.iloc[:, :3] / 4, 1)
)
suite.add_case(
    "a factor", "round(dozen)", lambda dozen: base.round(dozen), expected_error="non-numeric"
)
