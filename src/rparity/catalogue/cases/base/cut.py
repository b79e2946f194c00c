"""Cases for `cut`, which bins numbers into intervals."""

import math

from rparity.base import cut
from rparity.catalogue import Suite

suite = Suite("base::cut")
suite.add_case(
    "equal intervals", "cut(birds$body_mass_g, 4)", lambda birds: cut(birds["body_mass_g"], 4)
)
suite.add_case("constant values", "cut(c(2, 2), 3)", lambda: cut([2, 2], 3))
suite.add_case(
    "values on, beyond and without an end",
    "cut(c(0, 1, 5, 6, NA), c(5, 0, 1))",
    lambda: cut([0, 1, 5, 6, None], [5, 0, 1]),
)
suite.add_case(
    "include the lowest",
    "cut(0:5, c(0, 1, 5), include.lowest = TRUE, ordered_result = TRUE)",
    lambda: cut(range(6), [0, 1, 5], include_lowest=True, ordered_result=True),
)
suite.add_case(
    "closed on the left",
    "cut(0:5, c(0, 1, 5), include.lowest = TRUE, right = FALSE)",
    lambda: cut(range(6), [0, 1, 5], include_lowest=True, right=False),
)
suite.add_case(
    "infinite ends", "cut(1:3, c(-Inf, 2, Inf))", lambda: cut([1, 2, 3], [-math.inf, 2, math.inf])
)
suite.add_case(
    "digits grow until the ends differ",
    "cut(1000.15, c(1000.1, 1000.2, 1e5), dig.lab = 2)",
    lambda: cut(1000.15, [1000.1, 1000.2, 1e5], dig_lab=2),
)
suite.add_case(
    "labels that repeat merge",
    'cut(dozen$x, 3, c("end", "middle", "end"))',
    lambda dozen: cut(dozen["x"], 3, ["end", "middle", "end"]),
)
suite.add_case(
    "numbers as labels", "cut(dozen$y, 3, FALSE)", lambda dozen: cut(dozen["y"], 3, False)
)
suite.add_case(
    "repeated breaks", "cut(1, c(0, 0, 2))", lambda: cut(1, [0, 0, 2]), expected_error="not unique"
)
