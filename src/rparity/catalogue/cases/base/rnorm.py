"""Cases for `rnorm`: normal random variates."""

import math

import numpy as np

from rparity.base import rnorm
from rparity.catalogue import Suite

suite = Suite("stats::rnorm")
suite.add_case("RNG-1 one value takes two draws", "rnorm(1)", lambda: rnorm(1))
suite.add_case("mean and sd", "rnorm(20, 100, 15)", lambda: rnorm(20, 100, 15), seed=42)
suite.add_case(
    "the tails", "sort(rnorm(1000))[c(1:3, 1000)]", lambda: np.sort(rnorm(1000))[[0, 1, 2, -1]]
)
suite.add_case(
    "missing, infinite and certain values take no draw",
    "rnorm(7, c(1, NA, Inf), c(0, 2))",
    lambda: rnorm(7, [1, None, math.inf], [0, 2]),
)
suite.add_case("a negative sd", "rnorm(2, 0, -1)", lambda: rnorm(2, 0, -1))
