"""Cases for `summary`: descriptive statistics."""

from rparity.base import summary
from rparity.catalogue import Suite, get_printed_lines

suite = Suite("base::summary")
suite.add_case("six numbers", "summary(dozen$y)", lambda dozen: summary(dozen["y"]))
suite.add_case(
    "with gaps",
    "summary(penguins$bill_length_mm)",
    lambda penguins: summary(penguins["bill_length_mm"]),
)
suite.add_case(
    "digits and type",
    "summary(plants$SN, digits = 3, quantile.type = 6)",
    lambda plants: summary(plants["SN"], digits=3, quantile_type=6),
)
suite.add_case("NUM-3 nothing", "summary(numeric())", lambda: summary([]))
suite.add_case(
    "NUM-2 a long double sum", "summary(c(1e16, 1, -1e16))", lambda: summary([1e16, 1, -1e16])
)
suite.add_case("a factor", "summary(penguins$sex)", lambda penguins: summary(penguins["sex"]))
suite.add_case(
    "the rarer levels pooled",
    "summary(penguins$island, maxsum = 2)",
    lambda penguins: summary(penguins["island"], maxsum=2),
)
suite.add_case("logicals", "summary(c(TRUE, NA, TRUE))", lambda: summary([True, None, True]))
suite.add_case("text", 'summary(c("a", "b"))', lambda: summary(["a", "b"]))
suite.add_case("a frame", "summary(penguins)", lambda penguins: summary(penguins))
suite.add_case(
    "a frame with text", "summary(centaurea[1:7])", lambda centaurea: summary(centaurea.iloc[:, :7])
)
suite.add_case("a matrix", "summary(sites)", lambda sites: summary(sites))
suite.add_case(
    "printed", "printed(summary(penguins))", lambda penguins: get_printed_lines(summary(penguins))
)
