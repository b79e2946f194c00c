"""The Shapiro-Wilk test."""

from rparity.catalogue import Suite, get_printed_lines
from rparity.catalogue.data import noise
from rparity.stats import shapiro_test

suite = Suite("stats::shapiro.test")


def _add_size_case(size: int) -> None:
    values = {"x": noise(size, size)}
    suite.add_case(f"{size} values", "shapiro.test(x)", lambda x: shapiro_test(x), inputs=values)


for _size in (3, 4, 5, 6, 11, 12, 5000):
    _add_size_case(_size)

suite.add_case(
    "penguins, with gaps",
    "shapiro.test(penguins$body_mass_g)",
    lambda penguins: shapiro_test(penguins["body_mass_g"]),
)
suite.add_case(
    "every copepod",
    "sapply(copepods[1:20], function(x) shapiro.test(x)$p.value)",
    lambda copepods: copepods.iloc[:, :20].apply(lambda x: shapiro_test(x).p_value),
)
suite.add_case(
    "print",
    "grep('^data:', printed(shapiro.test(plants$SN)), invert = TRUE, value = TRUE)",
    lambda plants: get_printed_lines(shapiro_test(plants["SN"])),
)
suite.add_case("TEST-1 the smallest W", "shapiro.test(c(0, 0, 1))", lambda: shapiro_test([0, 0, 1]))
suite.add_case(
    "TEST-1 tiny units",
    "shapiro.test(c(1e-12, 2e-12, 4e-12))",
    lambda: shapiro_test([1e-12, 2e-12, 4e-12]),
)
suite.add_case(
    "TEST-1 constant",
    "shapiro.test(rep(2, 5))",
    lambda: shapiro_test([2] * 5),
    expected_error="identical",
)
suite.add_case(
    "TEST-1 too few",
    "shapiro.test(1:2)",
    lambda: shapiro_test([1, 2]),
    expected_error="sample size",
)
suite.add_case(
    "TEST-1 too many",
    "shapiro.test(1:5001)",
    lambda: shapiro_test(range(5001)),
    expected_error="sample size",
)
