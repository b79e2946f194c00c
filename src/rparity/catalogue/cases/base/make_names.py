"""Cases for `make.names`, which converts strings to syntactically valid names."""

from rparity.base import make_names, make_unique
from rparity.catalogue import Suite


def odd_names() -> list[str | None]:
    return [
        *("1st", "if", "G (s) sp", "a b", "a-b", "a.b", "", "_a", ".1", ".a", "...", "x_y"),
        *("NA", None, "TRUE", "m\u00b2", "\u00b5g/l", "\u00b0C", "d\u00e9j\u00e0"),
    ]


suite = Suite("base::make.names", data=[odd_names])
suite.add_case("READ-2 odd names", "make.names(odd_names)", lambda odd_names: make_names(odd_names))
suite.add_case(
    "READ-2 a valid name wins a clash",
    "make.names(odd_names, unique = TRUE)",
    lambda odd_names: make_names(odd_names, unique=True),
)
suite.add_case(
    "without underscores",
    "make.names(odd_names, allow_ = FALSE)",
    lambda odd_names: make_names(odd_names, allow_=False),
)
suite.add_case(
    "make.unique",
    'make.unique(c("a", "a", "a_1", "b", "a"), "_")',
    lambda: make_unique(["a", "a", "a_1", "b", "a"], "_"),
)
