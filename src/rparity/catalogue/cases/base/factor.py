"""Cases for factor levels and their sort order."""

from rparity.base import factor
from rparity.catalogue import Suite

suite = Suite("base::factor")
suite.add_case(
    "FAC-1 English order",
    "factor(words)",
    lambda words: factor(words),
    inputs={"words": ["b", "A", "a", "Z", "\u00e9t\u00e9", "eta", "_x", "a b", "a.b", "ab", "2"]},
)
suite.add_case(
    "FAC-1 C order",
    'x <- c("b", "A", "a", "Z"); factor(x, sort(x, method = "radix"))',
    lambda: factor(["b", "A", "a", "Z"], collation="C"),
)
suite.add_case(
    "FAC-2 digits as text", 'factor(c("10", "2", "1"))', lambda: factor(["10", "2", "1"])
)
suite.add_case(
    "FAC-2 doubles that print alike",
    "factor(c(0.3, 0.1 + 0.2, 1e5, 2))",
    lambda: factor([0.3, 0.1 + 0.2, 1e5, 2]),
)
suite.add_case(
    "FAC-4 labels follow the sorted values",
    'factor(c(1, 0, 1), labels = c("yes", "no"))',
    lambda: factor([1, 0, 1], labels=["yes", "no"]),
)
suite.add_case("one label", 'factor(3:1, labels = "L")', lambda: factor([3, 2, 1], labels="L"))
suite.add_case(
    "labels that repeat merge",
    'factor(1:3, labels = c("x", "y", "x"))',
    lambda: factor([1, 2, 3], labels=["x", "y", "x"]),
)
suite.add_case(
    "levels, exclusions and order",
    'factor(dozen$b, c("w", "x", "u", "v"), exclude = "v", ordered = TRUE)',
    lambda dozen: factor(dozen["b"], ["w", "x", "u", "v"], exclude="v", ordered=True),
)
suite.add_case("logicals", "factor(c(TRUE, NA, FALSE))", lambda: factor([True, None, False]))
suite.add_case("unused levels go", "factor(dozen$b[1:5])", lambda dozen: factor(dozen["b"][:5]))
suite.add_case(
    "a repeated level", "factor(1, c(1, 1))", lambda: factor(1, [1, 1]), expected_error="duplicated"
)


suite.add_case(
    "0 excludes FALSE",
    "factor(c(TRUE, FALSE), exclude = 0)",
    lambda: factor([True, False], exclude=0),
)


suite.add_case(
    "TRUE excludes the integer 1",
    "factor(0:2, exclude = TRUE)",
    lambda: factor([0, 1, 2], exclude=True),
)


suite.add_case(
    "but not the double",
    "factor(c(0, 1.5, 1), exclude = TRUE)",
    lambda: factor([0, 1.5, 1], exclude=True),
)
