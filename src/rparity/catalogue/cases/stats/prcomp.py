"""Principal components."""

from rparity.catalogue import Suite, get_printed_lines
from rparity.stats import prcomp

suite = Suite("stats::prcomp")

suite.add_case("penguins", "prcomp(birds[3:6])", lambda birds: prcomp(birds.iloc[:, 2:6]))
suite.add_case(
    "centaurea, scaled",
    "summary(prcomp(plants[1:6], scale. = TRUE, rank. = 3))",
    lambda plants: prcomp(plants.iloc[:, :6], scale=True, rank=3).summary(),
)
suite.add_case(
    "copepods, more columns than rows",
    "prcomp(copepods, tol = 0.3)",
    lambda copepods: prcomp(copepods, tol=0.3),
)
suite.add_case(
    "uncentred, without scores",
    "prcomp(sites, retx = FALSE, center = FALSE)",
    lambda sites: prcomp(sites, retx=False, center=False),
)
suite.add_case(
    "a formula, padding gaps",
    "prcomp(~ log(body_mass_g) + bill_depth_mm, penguins[1:9, ], na.action = na.exclude)",
    lambda penguins: prcomp(
        "~ log(body_mass_g) + bill_depth_mm", penguins[:9], na_action="na.exclude"
    ),
)
suite.add_case(
    "new rows by name",
    "predict(prcomp(birds[3:6], scale. = TRUE), penguins[1:5, 8:1])",
    lambda birds, penguins: prcomp(birds.iloc[:, 2:6], scale=True).predict(penguins.iloc[:5, ::-1]),
)
suite.add_case(
    "print",
    "fit <- prcomp(plants[1:6]); c(printed(fit), printed(summary(fit)))",
    lambda plants: (
        get_printed_lines(fit := prcomp(plants.iloc[:, :6])) + get_printed_lines(fit.summary())
    ),
)
suite.add_case(
    "a constant column",
    "prcomp(transform(dozen[1:3], z = 1), scale. = TRUE)",
    lambda dozen: prcomp(dozen.iloc[:, :3].assign(z=1), scale=True),
    expected_error="constant/zero column",
)
suite.add_case(
    "gaps",
    "prcomp(penguins[3:6])",
    lambda penguins: prcomp(penguins.iloc[:, 2:6]),
    expected_error="missing values",
)
suite.add_case(
    "a factor",
    "prcomp(~ x + a, dozen)",
    lambda dozen: prcomp("~ x + a", dozen),
    expected_error="numerical",
)
