"""Cases for the random baseline that uses `sample`, compared with this project's R code."""

from rparity.catalogue.cases.validation._reference import make_reference_suite
from rparity.validation import guess

suite = make_reference_suite("guess")

suite.add_case(
    "copepod seasons",
    "guess(stations$season, 100)",
    lambda stations: guess(stations["season"]),
)
suite.add_case("numbers", "guess(dozen$k, 5)", lambda dozen: guess(dozen["k"], 5))
