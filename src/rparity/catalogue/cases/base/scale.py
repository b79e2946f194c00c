"""Cases for `scale`: centring and scaling of columns."""

from rparity.base import scale
from rparity.catalogue import Suite, get_printed_lines

suite = Suite("base::scale")
suite.add_case(
    "a frame with gaps",
    "scale(penguins[1:20, 3:6])",
    lambda penguins: scale(penguins.iloc[:20, 2:6]),
)
suite.add_case("root mean squares", "scale(sites, FALSE)", lambda sites: scale(sites, False))
suite.add_case(
    "centred only", "scale(sites, scale = FALSE)", lambda sites: scale(sites, scale=False)
)
suite.add_case(
    "given values",
    "scale(sites, c(1, 2, 3), c(2, 4, 8))",
    lambda sites: scale(sites, [1, 2, 3], [2, 4, 8]),
)
suite.add_case("NUM-2 a constant gives NaN", "scale(rep(0.1, 3))", lambda: scale([0.1] * 3))
suite.add_case("printed", "printed(scale(sites))", lambda sites: get_printed_lines(scale(sites)))
suite.add_case(
    "too few centres", "scale(sites, 1)", lambda sites: scale(sites, 1), expected_error="must equal"
)
