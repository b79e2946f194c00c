"""Single term additions."""

from rparity.catalogue import _selection_cases as s
from rparity.stats import add1, lm

suite = s.make_selection_suite("stats::add1")
case = s.make_generic_case_adder(suite, add1, s.TABLE)


def make_scope_arguments(scope: str, test: str = "none") -> tuple[str, dict[str, str]]:
    return f"{scope}, test = '{test}'", {"scope": scope, "test": test}


case(
    "penguins",
    s.BIRDS,
    *make_scope_arguments("~ . + flipper_length_mm + sex:island", "F"),
    "penguins",
)
case("copepods", s.SURVEY, *make_scope_arguments("~ . + I(top^2)", "Chisq"), "survey")
case("centaurea", s.PLANTS, *make_scope_arguments("~ . + ML + AL"), "plants")
case("all pairs", s.LINEAR, *make_scope_arguments("~ .^2 + I(x^2)", "Chisq"))
case("zero weights and an offset", s.WEIGHTED, *make_scope_arguments("~ . * net + s", "F"))
case(
    "labels and Cp",
    s.LINEAR,
    "c('zone:x', 'volume'), 1.2",
    {"scope": ["zone:x", "volume"], "scale": 1.2},
)
case("missing values", s.LINEAR, *make_scope_arguments("~ . + gap + volume", "F"))
case("missing values in a glm", s.TRIALS, *make_scope_arguments("~ . + gap + u", "LRT"))
case(
    "an interaction whose variables are reordered",
    s.make_model(lm, "size ~ net:x + x + net"),
    *make_scope_arguments("~ . + z"),
    shown=s.ITSELF,
    known_difference=(s.LOST_INTERACTION, "t <- add1(lm(size ~ x * net, d), ~ . + z)"),
)
case("tall", s.TALL, *make_scope_arguments("~ .^2", "F"), "tall")
case("nothing to add", s.LINEAR, *make_scope_arguments("~ ."), expected_error="no terms in scope")
case(
    "a scope that lacks the model",
    s.LINEAR,
    *make_scope_arguments("~ volume"),
    expected_error="upper scope",
)
FITS = {"poisson": s.POISSON, "Gamma": s.GAMMA, "negative binomial": s.NEGBIN}
for name, fit in FITS.items():
    for test in ("LRT", "Rao", "F"):
        if (name, test) != ("poisson", "Rao"):
            case(f"{name}, {test}", fit, *make_scope_arguments("~ . + volume + x:zone", test))
case(
    "poisson, Rao", s.make_glm("count ~ x + zone", "poisson"), *make_scope_arguments("~ .^2", "Rao")
)
case(
    "Rao with an offset",
    s.POISSON,
    *make_scope_arguments("~ . + u", "Rao"),
    shown=('t[2, "Rao score"]', lambda table: table["Rao score"].iloc[1]),
    known_difference=(
        "R's add1 subtracts the offset twice in its Rao test.",
        f"fit <- {s.POISSON[0]}\nt <- anova(fit, update(fit, ~ . + u), test = 'Rao')\nt['Rao "
        "score'] <- t$Rao",
    ),
)
case(
    "multinom that loses rows",
    s.MULTINOM,
    *make_scope_arguments("~ . + gap"),
    expected_error="number of rows in use",
)


case(
    "the margin of an interaction",
    s.make_model(lm, "size ~ x:net + z"),
    *make_scope_arguments("~ . + x"),
    shown=("t$RSS", lambda table: table["RSS"].to_numpy()),
    known_difference=(
        "R's add1 loses columns of an interaction when its margin is added.",
        "t <- anova(lm(size ~ x:net + z, d), lm(size ~ x:net + z + x, d))",
    ),
)
