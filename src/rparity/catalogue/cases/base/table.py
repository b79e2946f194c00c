"""Cases for `table`: frequency and contingency tables."""

from rparity.base import table
from rparity.catalogue import Suite

suite = Suite("base::table")
suite.add_case("one way", "table(penguins$sex)", lambda penguins: table(penguins["sex"]))
suite.add_case(
    "two ways, with missing values",
    'table(penguins$sex, penguins$year, useNA = "ifany")',
    lambda penguins: table(penguins["sex"], penguins["year"], use_na="ifany"),
)
suite.add_case(
    "always a place for NA",
    'table(stations$season, useNA = "always")',
    lambda stations: table(stations["season"], use_na="always"),
)
suite.add_case("a frame", "table(penguins[1:2])", lambda penguins: table(penguins.iloc[:, :2]))
suite.add_case(
    "three ways, in the order of R's cells",
    "as.vector(table(dozen$a, dozen$b, dozen$k))",
    lambda dozen: table(dozen["a"], dozen["b"], dozen["k"]).to_numpy(),
)
suite.add_case(
    "excluding a value counts NA",
    "table(c(1, 2, 2, NA), exclude = 1)",
    lambda: table([1, 2, 2, None], exclude=1),
)
suite.add_case(
    "FAC-4 a value never predicted has no column",
    'table(truth = c("a", "b", "c"), guess = c("a", "c", "c"))',
    lambda: table(truth=["a", "b", "c"], guess=["a", "c", "c"]),
)
suite.add_case("unused levels", "table(dozen$b[1:5])", lambda dozen: table(dozen["b"][:5]))
suite.add_case(
    "unequal lengths", "table(1:2, 1:3)", lambda: table([1, 2], [1, 2, 3]), expected_error="length"
)
