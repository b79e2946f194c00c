"""Cases for `update`, which refits a model with a modified formula or arguments."""

from rparity.catalogue import _selection_cases as s
from rparity.stats import lm, update

suite = s.make_selection_suite("stats::update")
case = s.make_generic_case_adder(suite, update, ("coef(t)", lambda fit: fit.coefficients))

EDITS = [
    ("y ~ a * b + offset(w)", "~ . - a + c:a"),
    ("y ~ a + b", "log(.) ~ .:c - 1"),
    ("y ~ 0 + a", "~ . - a"),
    ("y ~ a - 1", ". ~ . + 1"),
    ("y ~ a + b", "~ I(.) + .^2"),
    ("y + z ~ a", ". * 2 ~ b / ."),
    ("y ~ a + offset(w)", "~ . - offset(w)"),
    ("y ~ `a b` + c", "~ c * ."),
    ("~ a + b", "y ~ -."),
]
suite.add_case(
    "formulas",
    f"c({', '.join(f'deparse1(update({old}, {new}))' for old, new in EDITS)})",
    lambda: [update(old, new) for old, new in EDITS],
)
case("penguins", s.BIRDS, "log(.) ~ . - year", {"formula": "log(.) ~ . - year"}, "penguins")
case(
    "a dot in the fit",
    s.make_model(lm, "y ~ ."),
    "~ . - b + x:a",
    {"formula": "~ . - b + x:a"},
    "dozen",
)
case("nothing", s.WEIGHTED)
case("an argument removed", s.WEIGHTED, "weights = NULL", {"weights": None})
case("a subset", s.LINEAR, "subset = x > -1", {"subset": "x > -1"})
case("a family", s.QUASI, "family = gaussian", {"family": "gaussian"})
case("rows that return", s.make_model(lm, "size ~ x + gap"), "~ x", {"formula": "~ x"})
case("negative binomial", s.NEGBIN, "~ . - u", {"formula": "~ . - u"}, shown=s.ITSELF)
case("multinom", s.MULTINOM, "~ . - u, decay = 0.1", {"formula": "~ . - u", "decay": 0.1})
case(
    "a comparison as a term",
    s.make_model(lm, "size ~ z + (x > 0)"),
    "~ . + u",
    {"formula": "~ . + u"},
    known_difference=(
        "R's update drops the brackets of a term, and so fits another model.",
        "t <- lm(size ~ z + (x > 0) + u, d)",
    ),
)
