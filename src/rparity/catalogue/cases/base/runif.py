"""Cases for `runif`: uniform random variates."""

from rparity.base import runif
from rparity.catalogue import Suite

suite = Suite("stats::runif")
suite.add_case("RNG-1 the first draws", "runif(2)", lambda: runif(2))
suite.add_case("past a renewal of the state", "runif(1300)[1296:1300]", lambda: runif(1300)[-5:])
suite.add_case("a negative seed", "runif(3, -2, 5)", lambda: runif(3, -2, 5), seed=-77)
suite.add_case("a vector counts as its length", "runif(c(9, 9, 9))", lambda: runif([9, 9, 9]))
suite.add_case(
    "equal and reversed ends take no draw", "runif(7, 1:3, 2)", lambda: runif(7, [1, 2, 3], 2)
)
suite.add_case(
    "a negative count", "runif(-1)", lambda: runif(-1), expected_error="invalid arguments"
)
